//! The words for each [`Annotation`].

use hotglass_trace::event::TrapReason;
use hotglass_trace::record::Annotation;

/// What the compiler decided at an instruction, in a few words.
pub fn remark(annotation: &Annotation) -> String {
    match annotation {
        Annotation::Loop => "top of the loop".to_owned(),
        Annotation::Load { field, hoisted: true, .. } => format!("hoisted: read {} once", simple_name(field)),
        Annotation::Load { field, volatile: true, .. } => format!("read volatile {}", simple_name(field)),
        Annotation::Load { field, .. } => format!("read {}", simple_name(field)),
        Annotation::Guard { reason } => format!("guard: {}", question(*reason)),
        Annotation::Trap { reason } => format!("uncommon trap: {reason}"),
        Annotation::EmbeddedObject { class } => format!("embedded {}", simple_name(class)),
        Annotation::Poll => "safepoint poll".to_owned(),
        Annotation::VolatileFence => "fence: make that volatile store visible before any later load".to_owned(),
        Annotation::InitBarrier { class } => format!("barrier: is {} initialised?", simple_name(class)),
        Annotation::Count => "count".to_owned(),
        Annotation::Profile => "note it in the profile".to_owned(),
        Annotation::Intrinsic { method } => format!("intrinsic: {method}"),
        Annotation::Division { divisor } => format!("divide by {divisor} without idiv"),
        Annotation::ReceiverTest { class } => format!("is the receiver's class {}?", simple_name(class)),
        Annotation::Landing => "an exception from the call lands here".to_owned(),
        Annotation::InlineCache => "inline cache: the cached class?".to_owned(),
        Annotation::Megamorphic => "another class: is the cache megamorphic?".to_owned(),
        Annotation::Vtable => "get the method from the vtable".to_owned(),
        Annotation::Itable => "search the class's itables".to_owned(),
        Annotation::SecondarySupers => "search the class's interfaces".to_owned(),
        Annotation::VectorLoop { lanes } => format!("vector loop: {lanes} rounds at once"),
        Annotation::OverlapTest => "could a vector overlap another?".to_owned(),
        Annotation::Unwind => "pass the exception on to the caller".to_owned(),
    }
}

fn question(reason: TrapReason) -> &'static str {
    match reason {
        TrapReason::UnstableIf => "the usual way?",
        TrapReason::ClassCheck => "the expected class?",
        TrapReason::Bimorphic => "the other expected class?",
        TrapReason::NullCheck => "not null?",
        TrapReason::RangeCheck => "in range?",
        TrapReason::ArrayCheck => "does the array accept it?",
        TrapReason::Div0Check => "not zero?",
        TrapReason::Predicate => "safe for the whole loop?",
        TrapReason::ConstantCheck => "still the same object?",
        TrapReason::Unhandled | TrapReason::Stress | TrapReason::Exception => "leave compiled code?",
    }
}

fn simple_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or_default()
}
