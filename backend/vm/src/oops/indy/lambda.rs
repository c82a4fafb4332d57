//! Lambdas and method references: a class that holds the captured values and forwards the interface's method.

use hotglass_classfile::{
    CallSite, ClassFile, Constant, FieldAccessFlags, FieldDefinition, InvokeKind, Kind, Member, MethodAccessFlags, Op,
    ReferenceKind, Shuffle, Signature, Symbol, class_of,
};

use super::writer::CodeWriter;

const FLAG_SERIALIZABLE: u64 = 1;

pub fn is_serializable(site: &CallSite) -> bool {
    matches!(site.arguments.get(3), Some(Constant::Number(_, flags)) if flags & FLAG_SERIALIZABLE != 0)
}

pub fn write(target: &mut CodeWriter, class: &mut ClassFile, site: &CallSite, captures: &Signature) -> Option<()> {
    let [Constant::MethodType(erased), Constant::MethodHandle(kind, body), Constant::MethodType(declared), extras @ ..] =
        site.arguments.as_slice()
    else {
        return None;
    };
    class.interfaces.push(class_of(captures.result?).to_owned());
    if is_serializable(site) {
        class.interfaces.push("java/io/Serializable".to_owned());
    }
    // After the flags, `altMetafactory` takes counted lists of marker interfaces and of bridges.
    let mut descriptors = vec![erased];
    for extra in extras {
        match extra {
            Constant::Class(marker) => class.interfaces.push(marker.clone()),
            Constant::MethodType(bridge) => descriptors.push(bridge),
            _ => {}
        }
    }

    let numbered = captures.parameters.iter().zip(1..);
    let fields: Vec<Member> = numbered
        .map(|(descriptor, n)| add_field(class, &format!("arg${n}"), descriptor, FieldAccessFlags::FINAL))
        .collect();
    for descriptor in descriptors {
        let mut writer = CodeWriter::new(&site.name, descriptor, MethodAccessFlags::PUBLIC);
        forward(&mut writer, &fields, &Signature::parse(descriptor)?, &Signature::parse(declared)?, *kind, body)?;
        class.methods.push(writer.finish());
    }

    if fields.is_empty() {
        // As in the JDK, a lambda that captures nothing is the same object each time.
        let instance = add_field(class, "instance", captures.result?, FieldAccessFlags::STATIC);
        let mut initializer = CodeWriter::new("<clinit>", "()V", MethodAccessFlags::STATIC);
        initializer.construct(&class.name, "java/lang/Object");
        initializer.with_symbol(Op::PutStatic, Symbol::Field(instance.clone()));
        initializer.op(Op::Return(None));
        class.methods.push(initializer.finish());
        target.with_symbol(Op::GetStatic, Symbol::Field(instance));
    } else {
        target.construct(&class.name, "java/lang/Object");
        for (number, field) in fields.into_iter().enumerate() {
            target.dup();
            target.load_argument(number)?;
            target.with_symbol(Op::PutField, Symbol::Field(field));
        }
    }
    target.op(Op::Return(Some(Kind::Reference)));
    Some(())
}

fn add_field(class: &mut ClassFile, name: &str, descriptor: &str, flags: FieldAccessFlags) -> Member {
    class.fields.push(FieldDefinition {
        name: name.to_owned(),
        descriptor: descriptor.to_owned(),
        flags,
        constant: None,
    });
    Member::new(&class.name, name, descriptor)
}

/// Calls `body` with the captured fields and then the arguments, which arrive as `erased` but are `declared`.
fn forward(
    writer: &mut CodeWriter,
    captured: &[Member],
    erased: &Signature,
    declared: &Signature,
    kind: ReferenceKind,
    body: &Member,
) -> Option<()> {
    let holder = if body.class.starts_with('[') { body.class.clone() } else { format!("L{};", body.class) };
    let Signature { mut parameters, mut result } = Signature::parse(&body.descriptor)?;
    let invoke = match kind {
        ReferenceKind::InvokeStatic => InvokeKind::Static,
        ReferenceKind::InvokeVirtual | ReferenceKind::InvokeInterface => InvokeKind::Virtual,
        ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial => InvokeKind::Special,
        _ => return None,
    };
    if kind == ReferenceKind::NewInvokeSpecial {
        writer.with_class(Op::New, &body.class);
        writer.dup();
        result = Some(&holder);
    } else if invoke.has_receiver() {
        parameters.insert(0, &holder);
    }

    for field in captured {
        writer.load_argument(0)?;
        writer.with_symbol(Op::GetField, Symbol::Field(field.clone()));
    }
    for (number, wanted) in parameters.get(captured.len()..)?.iter().enumerate() {
        writer.load_argument(number + 1)?;
        writer.adapt(erased.parameters.get(number)?, declared.parameters.get(number)?);
        writer.adapt(declared.parameters[number], wanted);
    }
    writer.invoke(invoke, &body.class, &body.name, &body.descriptor);
    match (result, erased.result) {
        (Some(result), Some(wanted)) => writer.adapt(result, wanted),
        (Some(result), None) => writer.op(Op::Shuffle(Shuffle::Pop(Kind::of(result).slots() as u8))),
        (None, _) => {}
    }
    writer.op(Op::Return(erased.result.map(Kind::of)));
    Some(())
}
