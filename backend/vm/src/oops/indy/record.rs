//! A record's `toString`, `hashCode` and `equals`.

use hotglass_classfile::{BasicType, BinaryOp, CallSite, Condition, Constant, InvokeKind, Kind, Member, Op, Symbol};

use super::writer::CodeWriter;

const OBJECTS: &str = "java/util/Objects";

pub fn write(target: &mut CodeWriter, site: &CallSite, simple_name: &str) -> Option<()> {
    let [Constant::Class(record), _names, getters @ ..] = site.arguments.as_slice() else { return None };
    let fields = getters.iter().map(|getter| match getter {
        Constant::MethodHandle(_, field) => Some(field),
        _ => None,
    });
    let fields: Vec<&Member> = fields.collect::<Option<_>>()?;
    match site.name.as_str() {
        "toString" => to_string(target, simple_name, &fields),
        "hashCode" => hash_code(target, &fields),
        "equals" => equals(target, record, &fields),
        _ => None,
    }
}

fn to_string(target: &mut CodeWriter, simple_name: &str, fields: &[&Member]) -> Option<()> {
    let literal = |target: &mut CodeWriter, text: String| target.append_literal(text.encode_utf16().collect());
    target.start_text();
    literal(target, format!("{simple_name}["));
    for (number, field) in fields.iter().enumerate() {
        literal(target, format!("{}{}=", if number == 0 { "" } else { ", " }, field.name));
        load_field(target, 0, field)?;
        target.append(&field.descriptor);
    }
    literal(target, "]".to_owned());
    target.return_text();
    Some(())
}

fn hash_code(target: &mut CodeWriter, fields: &[&Member]) -> Option<()> {
    target.op(Op::int(0));
    for field in fields {
        target.op(Op::int(31));
        target.op(Op::Binary(Kind::Int, BinaryOp::Mul));
        load_field(target, 0, field)?;
        let basic_type = BasicType::of(&field.descriptor);
        let class = if basic_type == BasicType::Reference { OBJECTS } else { basic_type.box_class() };
        target.invoke(InvokeKind::Static, class, "hashCode", &format!("({})I", basic_type.descriptor()));
        target.op(Op::Binary(Kind::Int, BinaryOp::Add));
    }
    target.op(Op::Return(Some(Kind::Int)));
    Some(())
}

fn equals(target: &mut CodeWriter, record: &str, fields: &[&Member]) -> Option<()> {
    target.load_argument(1)?;
    target.with_class(Op::InstanceOf, record);
    let mut differences = vec![target.branch(Op::If(Kind::Int, Condition::Equal, 0))];
    for field in fields {
        load_field(target, 0, field)?;
        load_field(target, 1, field)?;
        let basic_type = BasicType::of(&field.descriptor);
        let both = basic_type.descriptor().repeat(2);
        let differs = if basic_type == BasicType::Reference {
            target.invoke(InvokeKind::Static, OBJECTS, "equals", &format!("({both})Z"));
            Condition::Equal
        } else {
            target.invoke(InvokeKind::Static, basic_type.box_class(), "compare", &format!("({both})I"));
            Condition::NotEqual
        };
        differences.push(target.branch(Op::If(Kind::Int, differs, 0)));
    }
    target.return_int(1);
    differences.into_iter().for_each(|branch| target.land(branch));
    target.return_int(0);
    Some(())
}

fn load_field(target: &mut CodeWriter, argument: usize, field: &Member) -> Option<()> {
    target.load_argument(argument)?;
    target.with_class(Op::CheckCast, &field.class);
    target.with_symbol(Op::GetField, Symbol::Field(field.clone()));
    Some(())
}
