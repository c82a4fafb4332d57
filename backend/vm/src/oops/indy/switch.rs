//! Pattern switches: given a value and the case to restart from, the number of the first label that matches.

use hotglass_classfile::{CallSite, Condition, Constant, InvokeKind, Kind, Member, Op, Symbol};

use super::writer::{Branch, CodeWriter};

pub fn write(target: &mut CodeWriter, site: &CallSite, on_enum: bool) -> Option<()> {
    // A switch on a primitive value is left to the library.
    site.descriptor.starts_with("(L").then_some(())?;
    target.load_argument(0)?;
    let not_null = target.branch(Op::If(Kind::Reference, Condition::NotEqual, 0));
    target.return_int(-1);
    target.land(not_null);
    for (number, label) in (0..).zip(&site.arguments) {
        target.load_argument(1)?;
        target.op(Op::int(number));
        let skipped = target.branch(Op::IfCompare(Kind::Int, Condition::Greater, 0));
        let mismatch = branch_unless_matching(target, label, on_enum)?;
        target.return_int(number);
        target.land(skipped);
        target.land(mismatch);
    }
    target.return_int(site.arguments.len() as i32);
    Some(())
}

fn branch_unless_matching(target: &mut CodeWriter, label: &Constant, on_enum: bool) -> Option<Branch> {
    target.load_argument(0)?;
    match label {
        Constant::Class(class) => target.with_class(Op::InstanceOf, class),
        Constant::String(text) => {
            if on_enum {
                target.invoke(InvokeKind::Virtual, "java/lang/Enum", "name", "()Ljava/lang/String;");
            }
            target.with_symbol(Op::LoadString, Symbol::String(text.clone()));
            target.invoke(InvokeKind::Virtual, "java/lang/Object", "equals", "(Ljava/lang/Object;)Z");
        }
        Constant::Dynamic(..) => {
            let (class, name) = label.as_enum_label()?;
            target.with_symbol(Op::GetStatic, Symbol::Field(Member::new(&class, &name, &format!("L{class};"))));
            return Some(target.branch(Op::IfCompare(Kind::Reference, Condition::NotEqual, 0)));
        }
        Constant::Number(Kind::Int, value) => {
            // The value is a Character, Byte, Short or Integer, each of which hashes to itself.
            target.invoke(InvokeKind::Virtual, "java/lang/Object", "hashCode", "()I");
            target.op(Op::Constant(Kind::Int, *value));
            return Some(target.branch(Op::IfCompare(Kind::Int, Condition::NotEqual, 0)));
        }
        _ => return None,
    }
    Some(target.branch(Op::If(Kind::Int, Condition::Equal, 0)))
}
