//! The verdict on single methods that begin with the read and end with the write.

use hotglass_classfile::{BasicType, BinaryOp, Code, Condition, InvokeKind, Kind, Member, Op, Symbol};
use hotglass_trace::ids::MethodId;

use super::super::flow::{Activation, Position, Program, Routine, Stretch, Value};
use super::{Values, is_lost};

const METHOD: MethodId = MethodId(1);
/// Nothing is known of the local at first.
const LOAD_LOCAL: Op = Op::Load(Kind::Int, 0);
const STORE_LOCAL: Op = Op::Store(Kind::Int, 0);
const LOAD_UNKNOWN: Op = Op::Load(Kind::Int, 1);
const CALL_UNKNOWN: Op = Op::Invoke(InvokeKind::Static, 1);

struct OneMethod;

impl<'a> Program<'a> for OneMethod {
    fn read(&self) -> Position {
        (METHOD, 0)
    }

    fn shares_the_load(&self, _: Position) -> bool {
        false
    }

    fn callee(&self, _: Routine<'a>, _: InvokeKind, _: &Member) -> Option<Routine<'a>> {
        None
    }
}

/// The read is op 0, so `between` begins at index 1.
fn loses(between: &[Op], [read, theirs, written]: [u64; 3]) -> bool {
    let ops = [&[Op::GetStatic(0)], between, &[Op::PutStatic(0), Op::Return(None)]].concat();
    let symbols = vec![Symbol::Field(Member::new("C", "x", "I")), Symbol::Method(Member::new("C", "f", "(I)I"))];
    let code = Code { max_stack: 4, max_locals: 2, ops, symbols, ..Code::default() };
    let routine = Routine { id: METHOD, code: &code, argument_slots: 0 };
    let start = vec![Activation { routine, index: 0, slots: vec![Value::default(); 2] }];
    let stretch = Stretch { start, route: vec![(routine, between.len() as u32 + 1)] };
    is_lost(&OneMethod, &stretch, Values { basic_type: BasicType::Int, read, theirs, written })
}

fn binary(op: BinaryOp) -> Op {
    Op::Binary(Kind::Int, op)
}

#[test]
fn an_increment_is_lost_even_if_both_threads_write_the_same() {
    assert!(loses(&[STORE_LOCAL, LOAD_LOCAL, Op::int(1), binary(BinaryOp::Add)], [0, 1, 1]));
    assert!(loses(&[CALL_UNKNOWN], [0, 1, 1]));
}

#[test]
fn a_value_that_is_put_back_or_not_used_loses_nothing() {
    assert!(!loses(&[STORE_LOCAL, LOAD_LOCAL], [3, 4, 3]));
    assert!(!loses(&[CALL_UNKNOWN], [3, 4, 3]));
    assert!(!loses(&[STORE_LOCAL, LOAD_UNKNOWN, CALL_UNKNOWN], [3, 4, 5]));
}

#[test]
fn a_write_that_the_read_cannot_explain_came_from_elsewhere() {
    assert!(!loses(&[Op::int(1), binary(BinaryOp::Add)], [0, 1, 7]));
}

#[test]
fn setting_a_bit_loses_only_the_changes_to_other_bits() {
    for mask in [Op::int(1), LOAD_UNKNOWN] {
        let set = [mask, binary(BinaryOp::Or)];
        assert_eq!([[0, 1, 1], [0, 2, 1], [2, 0, 3]].map(|values| loses(&set, values)), [false, true, true]);
    }
}

#[test]
fn a_cache_that_is_filled_twice_must_get_the_same_value() {
    let skip_if_set = Op::If(Kind::Int, Condition::NotEqual, 7);
    let fill = [STORE_LOCAL, LOAD_LOCAL, skip_if_set, LOAD_LOCAL, CALL_UNKNOWN];
    assert!(!loses(&fill, [0, 9, 9]));
    assert!(loses(&fill, [0, 8, 9]));
}

#[test]
fn a_value_that_only_chooses_between_constants_counts() {
    let toggle = [Op::If(Kind::Int, Condition::NotEqual, 4), Op::int(1), Op::Goto(5), Op::int(0)];
    assert!(loses(&toggle, [0, 1, 1]));
    assert!(!loses(&toggle, [1, 2, 0]));
}

#[test]
fn a_loop_of_unknown_length_is_followed_to_its_end() {
    let again = Op::If(Kind::Int, Condition::NotEqual, 2);
    assert!(loses(&[STORE_LOCAL, Op::Increment(0, 1), LOAD_UNKNOWN, again, LOAD_LOCAL], [0, 1000, 1000]));
}
