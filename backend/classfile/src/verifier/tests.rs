use super::*;
use crate::{BinaryOp, Condition, Op};

const CLASSES: [(&str, &[u32]); 4] =
    [("java/lang/Object", &[0]), ("Animal", &[0, 1]), ("Cat", &[0, 1, 2]), ("Dog", &[0, 1, 3])];

struct Zoo;

impl ClassHierarchy for Zoo {
    fn find(&self, name: &str) -> Option<ClassId> {
        CLASSES.iter().position(|(known, _)| *known == name).map(|number| ClassId(number as u32))
    }

    fn is_interface(&self, _: ClassId) -> bool {
        false
    }

    fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        self.lineage(class).contains(&of)
    }

    fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        CLASSES[class.0 as usize].1.iter().copied().map(ClassId).collect()
    }

    fn elements(&self, _: ClassId) -> Option<(BasicType, ClassId)> {
        None
    }

    fn array_of(&self, _: ClassId) -> Option<ClassId> {
        None
    }
}

fn check(descriptor: &str, ops: &[Op]) -> Result<Vec<Option<FrameMap>>, VerifyError> {
    let code = Code { max_stack: 2, max_locals: 3, ops: ops.to_vec(), ..Code::default() };
    let flags = MethodAccessFlags::STATIC;
    verify(&Zoo, &MethodToVerify { holder: ClassId(0), descriptor, flags, code: &code, is_trusted: false })
}

#[test]
fn two_paths_meet_at_their_common_superclass() {
    let either = [
        Op::Load(Kind::Int, 0),
        Op::If(Kind::Int, Condition::Equal, 4),
        Op::Load(Kind::Reference, 1),
        Op::Goto(5),
        Op::Load(Kind::Reference, 2),
        Op::Return(Some(Kind::Reference)),
    ];
    let maps = check("(ZLCat;LDog;)LAnimal;", &either).unwrap();
    let last = maps[5].as_ref().unwrap();
    assert_eq!((last.depth, &*last.references), (1, &[1, 2, 3][..]));
    assert_eq!(check("(ZLCat;LDog;)LCat;", &either).unwrap_err().bci, 5);
}

#[test]
fn code_that_would_misuse_memory_is_refused() {
    let add = Op::Binary(Kind::Int, BinaryOp::Add);
    let cases: [(&[Op], u32); 4] = [
        (&[Op::Load(Kind::Reference, 0), Op::int(1), add, Op::Return(None)], 2),
        (&[Op::int(1), Op::int(1), Op::int(1), Op::Return(None)], 2),
        (&[Op::Load(Kind::Int, 1), Op::Return(None)], 0),
        (&[Op::Nop], 0),
    ];
    for (ops, bci) in cases {
        assert_eq!(check("(LCat;)V", ops).unwrap_err().bci, bci, "{ops:?}");
    }
}

#[test]
fn locks_are_counted_and_must_be_released() {
    let load = Op::Load(Kind::Reference, 0);
    let maps = check("(LCat;)V", &[load, Op::MonitorEnter, load, Op::MonitorExit, Op::Return(None), Op::Nop]).unwrap();
    let locks: Vec<_> = maps.iter().map(|map| map.as_ref().map(|map| map.locks)).collect();
    assert_eq!(locks, [Some(0), Some(0), Some(1), Some(1), Some(0), None]);
    assert!(check("(LCat;)V", &[load, Op::MonitorEnter, Op::Return(None)]).is_err());
}
