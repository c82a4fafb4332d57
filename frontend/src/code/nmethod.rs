//! The machine code of a whole nmethod, by source line, with what the compiler decided.

use hotglass_trace::event::{EventKind, TrapReason};
use hotglass_trace::record::Annotation;
use hotglass_trace::x86::Instruction;
use yew::prelude::*;

use super::ChosenLine;
use super::machine::Rows;
use crate::widgets::excerpt;

/// With `trap`, the guards for that reason are lit: the trace does not say which of them failed.
pub fn listing(
    rows: Rows,
    instructions: &[&Instruction],
    trap: Option<TrapReason>,
    chosen: Option<&ChosenLine>,
) -> Html {
    let Rows { scene, code } = rows;
    let is_chosen =
        |instruction: &Instruction| chosen.is_some_and(|line| line.has_instruction(scene, code, instruction));
    let clicked = instructions.iter().position(|each| chosen.is_some_and(|line| line.offset == Some(each.offset)));
    let first_chosen = clicked.or_else(|| instructions.iter().position(|each| is_chosen(each)));
    let has = |instruction: &Instruction, test: &dyn Fn(&Annotation) -> bool| instruction.annotations.iter().any(test);
    let may_have_failed =
        |annotation: &Annotation| matches!(annotation, Annotation::Guard { reason } if Some(*reason) == trap);
    let first = |test: &dyn Fn(&Annotation) -> bool| instructions.iter().position(|each| has(each, test));
    let missed = scene.event().and_then(|event| match event.kind {
        EventKind::InlineCacheChanged { method, bci, .. } => Some((method, bci)),
        _ => None,
    });
    let is_changed_cache = |instruction: &Instruction| {
        let position = code.log.origin_of(instruction.offset).and_then(|origin| code.log.position(origin));
        instruction.annotations.contains(&Annotation::InlineCache)
            && position.is_some_and(|it| Some((it.method, it.bci)) == missed)
    };
    let centre = (first_chosen.or(chosen.map(|_| 0)))
        .or_else(|| first(&may_have_failed))
        .or_else(|| instructions.iter().position(|each| is_changed_cache(each)))
        .or_else(|| first(&is_notable))
        .or_else(|| first(&|annotation| matches!(annotation, Annotation::Guard { .. } | Annotation::Profile)))
        .unwrap_or_default();
    let method = scene.recording.method(code.method);
    let line = |instruction: &Instruction| method?.line(instruction.bci?);

    let listing = excerpt(instructions, centre, |index, instruction| {
        let begins_line = line(instruction).filter(|it| index == 0 || Some(*it) != line(instructions[index - 1]));
        let class = classes!(
            (index == centre).then_some("current unlit"),
            has(instruction, &may_have_failed).then_some("suspect"),
            is_chosen(instruction).then_some("chosen"),
            (has(instruction, &is_notable) || is_changed_cache(instruction)).then_some("notable"),
        );
        html! {
            <>
                if instruction.label.is_some() || begins_line.is_some() {
                    <div class="row label">
                        { instruction.label.as_ref().map(|label| format!("{label}:")) }
                        <span class="purpose">{ begins_line.map(|line| format!("line {line}")) }</span>
                    </div>
                }
                { rows.draw(instruction, None, class) }
            </>
        }
    });
    html! {
        <>
            if let Some(line) = chosen.filter(|_| first_chosen.is_none()) {
                <p class="note current">{ format!("No instruction of this nmethod comes from line {}.", line.number) }</p>
            }
            { listing }
        </>
    }
}

/// What a reader would not expect from the bytecode.
fn is_notable(annotation: &Annotation) -> bool {
    match annotation {
        Annotation::Load { hoisted, volatile, .. } => *hoisted || *volatile,
        Annotation::EmbeddedObject { .. } | Annotation::InitBarrier { .. } | Annotation::VectorLoop { .. } => true,
        _ => false,
    }
}
