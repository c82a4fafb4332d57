//! Each pass, on small methods that are written as ops.

mod numbers;
mod objects;

use hotglass_classfile::BinaryOp::{Add, Div, Mul, Sub};
use hotglass_classfile::Kind::{Int, Reference};
use hotglass_classfile::{
    BasicType, ClassAccessFlags, ClassFile, Code, Condition, FieldAccessFlags, FieldDefinition, InvokeKind, Member,
    MethodAccessFlags, MethodDefinition, Op, Symbol,
};
use hotglass_trace::event::{Register, TrapReason};
use hotglass_trace::settings::Settings;

use super::flow::Flow;
use super::graph::{Graph, Operator, Value};
use super::liveness::Liveness;
use super::loops::Dominators;
use super::{allocator, cleanup, hoisting, loops, numbering, parser};
use crate::Application;
use crate::code::{Location, Task};
use crate::jit::compilation::{Compilation, Purpose};
use crate::jit::fast_lock::LockCode;
use crate::jit::{Aot, CompileEnv, Compilers};
use crate::oops::klass::{INIT_STATE_OFFSET, InitState};
use crate::oops::{Definition, Level, LoaderId, Recipe};
use crate::universe::Universe;

/// The symbols that every method has: two static ints, a small method, a native one, the class itself with its one
/// instance field and a static reference, and `int[]`.
const PLAIN: u32 = 0;
const VOLATILE: u32 = 1;
const TWICE: Op = Op::Invoke(InvokeKind::Static, 2);
const UNKNOWN: Op = Op::Invoke(InvokeKind::Static, 3);
const NEW: Op = Op::New(4);
const CONSTRUCT: Op = Op::Invoke(InvokeKind::Special, 8);
const FIELD: u32 = 5;
const SHARED: u32 = 6;
const NEW_ARRAY: Op = Op::NewArray(7, 1);

/// The method under test is `static int subject(int x, int y, int[] array)`, with one more local.
const X: Op = Op::Load(Int, 0);
const Y: Op = Op::Load(Int, 1);
const ARRAY: Op = Op::Load(Reference, 2);
const RETURN: Op = Op::Return(Some(Int));

fn compiling<T>(ops: &[Op], has_schedule: bool, test: impl FnOnce(&Compilation) -> T) -> T {
    let universe = Universe::new(&Application::default(), &Settings::default(), None).unwrap();
    let Universe { flags, memory, metaspace, code_cache, .. } = &universe;
    let klass = metaspace
        .define(Definition { class: class_with(ops), loader: LoaderId::APP, recipe: Recipe::ClassPath(0), file: None })
        .unwrap();
    memory.write(klass.id.address().offset(INIT_STATE_OFFSET), InitState::Initialized as u8);
    metaspace.verified(metaspace.method(klass.methods[0])).unwrap();
    let lock_code = LockCode::of(&universe);
    let compilers = &Compilers::new(|_| unreachable!("no thread runs"), Aot::Off);
    let records_barriers = false;
    let env = CompileEnv {
        records_calls: false,
        flags,
        memory,
        metaspace,
        code_cache,
        compilers,
        lock_code,
        universe: &universe,
        has_schedule,
        records_barriers,
    };
    let task = Task { method: klass.methods[0], level: Level::Optimized, osr_index: None };
    test(&Compilation::new(env, task, Purpose::ThisVm, false))
}

fn class_with(ops: &[Op]) -> ClassFile {
    let member = |name, descriptor| Member::new("Test", name, descriptor);
    let symbols = vec![
        Symbol::Field(member("plain", "I")),
        Symbol::Field(member("volatile", "I")),
        Symbol::Method(member("twice", "(I)I")),
        Symbol::Method(member("unknown", "()V")),
        Symbol::Class("Test".into()),
        Symbol::Field(member("field", "I")),
        Symbol::Field(member("shared", "Ljava/lang/Object;")),
        Symbol::Class("[I".into()),
        Symbol::Method(Member::new("java/lang/Object", "<init>", "()V")),
    ];
    let field = |name: &str, flags| FieldDefinition {
        name: name.into(),
        descriptor: "I".into(),
        flags: FieldAccessFlags::STATIC | flags,
        constant: None,
    };
    let method = |name: &str, descriptor: &str, ops: Option<&[Op]>| MethodDefinition {
        name: name.into(),
        descriptor: descriptor.into(),
        flags: MethodAccessFlags::STATIC | ops.map_or(MethodAccessFlags::NATIVE, |_| MethodAccessFlags::empty()),
        marks: Default::default(),
        code: ops.map(|ops| {
            Code { max_stack: 20, max_locals: 4, ops: ops.to_vec(), symbols: symbols.clone(), ..Code::default() }
                .into_lazy()
        }),
    };
    ClassFile {
        name: "Test".into(),
        simple_name: "Test".into(),
        flags: ClassAccessFlags::PUBLIC,
        superclass: Some("java/lang/Object".into()),
        interfaces: Vec::new(),
        fields: vec![
            field("plain", FieldAccessFlags::empty()),
            field("volatile", FieldAccessFlags::VOLATILE),
            FieldDefinition { flags: FieldAccessFlags::empty(), ..field("field", FieldAccessFlags::empty()) },
            FieldDefinition { descriptor: "Ljava/lang/Object;".into(), ..field("shared", FieldAccessFlags::empty()) },
        ],
        methods: vec![
            method("subject", "(II[I)I", Some(ops)),
            method("twice", "(I)I", Some(&[X, X, Op::Binary(Int, Add), RETURN])),
            method("unknown", "()V", None),
        ],
        source_file: None,
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum After {
    Parsing,
    TrivialPhis,
    Numbering,
    Hoisting,
    DeadValues,
}

fn build(compilation: &Compilation, after: After) -> Graph {
    let mut graph = parser::parse(compilation).unwrap();
    let dominators = Dominators::of(&graph);
    if after >= After::TrivialPhis {
        cleanup::remove_trivial_phis(&mut graph);
    }
    if after >= After::Numbering {
        numbering::run(compilation, &mut graph, &dominators);
    }
    if after >= After::Hoisting {
        let loops = loops::find(&graph, &dominators);
        hoisting::run(compilation, &mut graph, &dominators, &loops);
    }
    if after >= After::DeadValues {
        cleanup::remove_dead_values(&mut graph);
    }
    graph
}

fn graph(ops: &[Op], after: After) -> Graph {
    compiling(ops, false, |compilation| build(compilation, after))
}

/// The nodes that are still in a block and whose operator's name starts so, in the order of the code.
fn nodes(graph: &Graph, name: &str) -> Vec<Value> {
    let placed = graph.order.iter().flat_map(|&block| graph[block].nodes.iter().copied());
    placed.filter(|&value| format!("{:?}", graph[value].operator).starts_with(name)).collect()
}

fn count(ops: &[Op], after: After, name: &str) -> usize {
    nodes(&graph(ops, after), name).len()
}

fn is_in_loop(graph: &Graph, value: Value) -> bool {
    let block = graph[value].block.unwrap();
    loops::find(graph, &Dominators::of(graph)).iter().any(|found| found.blocks.contains(block.0))
}

/// `do { y += <body>; } while (--x != 0); return y;`
fn summing(body: &[Op]) -> Vec<Op> {
    let end = [Y, Op::Binary(Int, Add), Op::Store(Int, 1), Op::Increment(0, -1), X];
    [&[Op::Nop], body, &end, &[Op::If(Int, Condition::NotEqual, 1), Y, RETURN]].concat()
}

#[test]
fn flow_finds_the_loop_header_and_the_locals_that_will_be_read() {
    let ops = summing(&[Op::int(1)]);
    compiling(&ops, false, |compilation| {
        let flow = Flow::of(compilation.method).unwrap();
        assert!(flow.order.iter().copied().eq(0..ops.len() as u32));
        assert!((0..ops.len()).all(|index| flow.is_loop_header[index] == (index == 1)));
        assert_eq!(flow.live_locals[1], [Some(Int), Some(Int), None, None]);
        assert_eq!(flow.live_locals[ops.len() - 2], [None, Some(Int), None, None]);
    });
}

#[test]
fn the_parser_joins_two_values_of_a_slot_in_a_phi() {
    let graph = graph(&[X, Op::If(Int, Condition::Less, 4), X, Op::Goto(5), Y, RETURN], After::TrivialPhis);
    let [phi] = nodes(&graph, "Phi")[..] else { panic!("one phi") };
    let mut inputs = graph[phi].inputs.clone();
    inputs.sort();
    assert_eq!(inputs, nodes(&graph, "Parameter"));
    assert_eq!(graph[nodes(&graph, "Return")[0]].inputs, [phi]);
}

#[test]
fn the_parser_inlines_a_small_method_and_calls_a_native_one() {
    let graph = graph(&[UNKNOWN, X, TWICE, RETURN], After::Parsing);
    assert_eq!([nodes(&graph, "Call").len(), nodes(&graph, "Binary(Add)").len()], [1, 1]);
}

#[test]
fn the_parser_guards_what_can_throw() {
    let graph = graph(&[ARRAY, X, Op::ArrayLoad(BasicType::Int), Y, Op::Binary(Int, Div), RETURN], After::Parsing);
    let reasons: Vec<_> = nodes(&graph, "Guard").iter().map(|&guard| graph[guard].trap.unwrap().reason).collect();
    assert_eq!(reasons, [TrapReason::NullCheck, TrapReason::RangeCheck, TrapReason::Div0Check]);
}

#[test]
fn cleanup_removes_the_phi_of_a_local_that_a_loop_leaves_alone() {
    let ops = summing(&[ARRAY, Op::ArrayLength]);
    assert_eq!([After::Parsing, After::TrivialPhis].map(|after| count(&ops, after, "Phi")), [3, 2]);
}

#[test]
fn cleanup_removes_an_unused_load_unless_it_is_volatile_and_keeps_guards() {
    let unused =
        |value: &[Op], name| count(&[value, &[Op::Store(Int, 3), X, RETURN]].concat(), After::DeadValues, name);
    assert_eq!(unused(&[Op::GetStatic(PLAIN)], "Load"), 0);
    assert_eq!(unused(&[Op::GetStatic(VOLATILE)], "Load"), 1);
    assert_eq!(["Binary", "Guard"].map(|name| unused(&[X, Y, Op::Binary(Int, Div)], name)), [0, 1]);
}

#[test]
fn numbering_folds_constants_but_not_a_division_by_zero() {
    let graph = graph(&[Op::int(3), TWICE, Op::int(7), Op::Binary(Int, Mul), RETURN], After::Numbering);
    assert_eq!(graph.bits(graph[nodes(&graph, "Return")[0]].inputs[0]), Some(42));
    let guards = |divisor| count(&[X, Op::int(divisor), Op::Binary(Int, Div), RETURN], After::Numbering, "Guard");
    assert_eq!([guards(2), guards(0)], [0, 1]);
}

#[test]
fn numbering_reuses_a_value_only_where_it_was_computed_on_every_path() {
    let product = [X, Y, Op::Binary(Int, Mul)];
    let twice = [&product[..], &product, &[Op::Binary(Int, Add), RETURN]].concat();
    assert_eq!(count(&twice, After::Numbering, "Binary(Mul)"), 1);
    let branches = [&[X, Op::If(Int, Condition::Less, 6)][..], &product, &[RETURN], &product, &[RETURN]].concat();
    assert_eq!(count(&branches, After::Numbering, "Binary(Mul)"), 2);
}

#[test]
fn numbering_merges_two_loads_unless_something_between_them_synchronizes() {
    let loads = |field, between: &[Op]| {
        let ops = [&[Op::GetStatic(field)], between, &[Op::GetStatic(field), Op::Binary(Int, Sub), RETURN]].concat();
        count(&ops, After::Numbering, "Load")
    };
    assert_eq!(loads(PLAIN, &[]), 1);
    assert_eq!(loads(PLAIN, &[X, Op::PutStatic(PLAIN)]), 1);
    assert_eq!(loads(VOLATILE, &[]), 2);
    assert_eq!(loads(PLAIN, &[X, Op::PutStatic(VOLATILE)]), 2);
    assert_eq!(loads(PLAIN, &[UNKNOWN]), 2);
}

#[test]
fn hoisting_moves_a_load_out_of_a_loop_that_neither_writes_it_nor_synchronizes() {
    let stays = |body: &[Op]| {
        let graph = graph(&summing(body), After::Hoisting);
        is_in_loop(&graph, nodes(&graph, "Load")[0])
    };
    assert!(!stays(&[Op::GetStatic(PLAIN)]));
    assert!(stays(&[Op::GetStatic(VOLATILE)]));
    assert!(stays(&[Op::GetStatic(PLAIN), X, Op::PutStatic(PLAIN)]));
    assert!(stays(&[Op::GetStatic(PLAIN), UNKNOWN]));
}

#[test]
fn hoisting_makes_a_loop_predicate_of_an_invariant_guard() {
    let graph = graph(&summing(&[ARRAY, X, Op::ArrayLoad(BasicType::Int)]), After::Hoisting);
    let describe = |&guard: &Value| (graph[guard].trap.unwrap().reason, is_in_loop(&graph, guard));
    let guards: Vec<_> = nodes(&graph, "Guard").iter().map(describe).collect();
    assert_eq!(guards, [(TrapReason::Predicate, false), (TrapReason::RangeCheck, true)]);
}

#[test]
fn the_report_of_an_access_is_merged_hoisted_and_removed_with_its_load() {
    let load = Op::GetStatic(PLAIN);
    let unused = [load, Op::Store(Int, 3), X, RETURN];
    for (ops, loads) in [(summing(&[load, load, Op::Binary(Int, Mul)]), 1), (unused.to_vec(), 0)] {
        let graph = compiling(&ops, true, |compilation| build(compilation, After::DeadValues));
        let reports = nodes(&graph, "Access");
        assert_eq!([nodes(&graph, "Load").len(), reports.len()], [loads; 2]);
        for (report, load) in reports.into_iter().zip(nodes(&graph, "Load")) {
            assert!(matches!(graph[report].operator, Operator::Access { of, .. } if of == load));
            assert!(!is_in_loop(&graph, report));
        }
    }
}

#[test]
fn loops_are_found_from_the_inside_out() {
    let count_down =
        |slot, target| [Op::Increment(slot, -1), Op::Load(Int, slot), Op::If(Int, Condition::Greater, target)];
    let graph =
        graph(&[&[Op::Nop, Op::Nop][..], &count_down(1, 2), &count_down(0, 1), &[X, RETURN]].concat(), After::Parsing);
    let dominators = Dominators::of(&graph);
    let [inner, outer] = &loops::find(&graph, &dominators)[..] else { panic!("two loops") };
    assert!(inner.blocks.is_subset(&outer.blocks) && !inner.blocks.contains(outer.header.0));
    assert!(dominators.dominates(outer.header, inner.header) && !dominators.dominates(inner.header, outer.header));
    assert!(!is_in_loop(&graph, nodes(&graph, "Return")[0]));
}

#[test]
fn liveness_keeps_a_value_for_later_code_and_for_deoptimization() {
    let graph = graph(&[X, Y, Op::Binary(Int, Mul), Y, Op::Binary(Int, Div), RETURN], After::DeadValues);
    let (liveness, [_, y], product) =
        (Liveness::of(&graph), nodes(&graph, "Parameter").try_into().unwrap(), nodes(&graph, "Binary(Mul)")[0]);
    assert!(liveness.across(product).eq([y]));
    assert!(liveness.across(nodes(&graph, "Guard")[0]).eq([y, product]));
    assert_eq!(liveness.across(nodes(&graph, "Binary(Div)")[0]).count(), 0);

    // Only the interpreter, should the guard fail, would need the product.
    let ops = [X, Y, Op::Binary(Int, Mul), Y, Op::Binary(Int, Div), Op::Store(Int, 3), Op::int(0), RETURN];
    assert_eq!(["Binary(Mul)", "Binary(Div)"].map(|name| count(&ops, After::DeadValues, name)), [1, 0]);
}

#[test]
fn the_allocator_never_shares_a_register_between_live_values_and_spills_the_rest() {
    let products = (2..16).flat_map(|factor| [X, Op::int(factor), Op::Binary(Int, Mul)]);
    let body: Vec<Op> = products.chain([Op::Binary(Int, Div)]).chain([Op::Binary(Int, Add); 12]).collect();
    compiling(&summing(&body), false, |compilation| {
        let graph = build(compilation, After::DeadValues);
        let (liveness, loops) = (Liveness::of(&graph), loops::find(&graph, &Dominators::of(&graph)));
        let registers = allocator::allocate(&graph, &liveness, &loops, compilation.env.lock_code);
        for value in nodes(&graph, "") {
            let mut held: Vec<_> = liveness.across(value).chain([value]).filter_map(|it| registers[it.0]).collect();
            held.sort_by_key(|register| format!("{register:?}"));
            assert!(held.windows(2).all(|pair| pair[0] != pair[1]));
        }
        let spilled = nodes(&graph, "Binary(Mul)").iter().filter(|product| registers[product.0].is_none()).count();
        assert!((4..14).contains(&spilled), "{spilled}");
        let division = nodes(&graph, "Binary(Div)")[0];
        assert!(liveness.across(division).all(|value| registers[value.0] != Some(Location::Register(Register::Rdx))));
    });
}

#[test]
fn the_emitter_leaves_a_site_at_each_guard_with_the_frame_to_rebuild() {
    compiling(&[X, Y, Op::Binary(Int, Div), RETURN], false, |compilation| {
        let code = compilation.run().unwrap();
        let traps: Vec<_> = code.sites.iter().filter(|site| site.trap.is_some()).collect();
        let [site] = traps[..] else { panic!("one trap") };
        assert_eq!((site.trap.unwrap().reason, site.scopes[0].index), (TrapReason::Div0Check, 2));
        let is_live: Vec<_> = site.scopes[0].slots.iter().map(Option::is_some).collect();
        assert_eq!(is_live, [false, false, false, false, true, true]);
    });
}
