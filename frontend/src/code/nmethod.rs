//! The machine code of a whole nmethod, by source line, with what the compiler decided.

use hotglass_trace::event::TrapReason;
use hotglass_trace::record::{Annotation, CodeInfo};
use hotglass_trace::x86::Instruction;
use yew::prelude::*;

use super::machine::row;
use crate::scene::Scene;
use crate::widgets::excerpt;

/// With `trap`, the guards for that reason are lit: the trace does not say which of them failed.
pub fn listing(scene: &Scene, code: &CodeInfo, instructions: &[&Instruction], trap: Option<TrapReason>) -> Html {
    let has = |instruction: &Instruction, test: &dyn Fn(&Annotation) -> bool| instruction.annotations.iter().any(test);
    let may_have_failed =
        |annotation: &Annotation| matches!(annotation, Annotation::Guard { reason } if Some(*reason) == trap);
    let first = |test: &dyn Fn(&Annotation) -> bool| instructions.iter().position(|each| has(each, test));
    let centre = first(&may_have_failed)
        .or_else(|| first(&is_notable))
        .or_else(|| first(&|annotation| matches!(annotation, Annotation::Guard { .. } | Annotation::Profile)))
        .unwrap_or_default();
    let method = scene.recording.method(code.method);
    let line = |instruction: &Instruction| method?.line(instruction.bci?);

    excerpt(instructions, centre, |index, instruction| {
        let begins_line = line(instruction).filter(|it| index == 0 || Some(*it) != line(instructions[index - 1]));
        let class = classes!(
            (index == centre).then_some("current unlit"),
            has(instruction, &may_have_failed).then_some("suspect"),
            has(instruction, &is_notable).then_some("notable"),
        );
        html! {
            <>
                if instruction.label.is_some() || begins_line.is_some() {
                    <div class="row label">
                        { instruction.label.as_ref().map(|label| format!("{label}:")) }
                        <span class="purpose">{ begins_line.map(|line| format!("line {line}")) }</span>
                    </div>
                }
                { row(instruction, None, class) }
            </>
        }
    })
}

/// What a reader would not expect from the bytecode.
fn is_notable(annotation: &Annotation) -> bool {
    match annotation {
        Annotation::Load { hoisted, volatile, .. } => *hoisted || *volatile,
        Annotation::EmbeddedObject { .. } | Annotation::InitBarrier { .. } => true,
        _ => false,
    }
}
