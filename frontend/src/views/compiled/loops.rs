//! Small optimized loops that read a field, side by side: one may read it each time round, and another only once.

use hotglass_explain::instruction;
use hotglass_explain::narration::method_name;
use hotglass_trace::record::{Annotation, CodeInfo, Role};
use hotglass_trace::x86::{self, Instruction, Syntax};
use yew::prelude::*;

use crate::scene::Scene;

/// A longer loop is better read in the machine-code pane.
const MAX_LOOP: usize = 12;
/// How many earlier nmethods are searched for a loop to compare with.
const MAX_SEARCH: usize = 12;

struct Loop {
    /// The loads hoisted out of it.
    before: Vec<Instruction>,
    body: Vec<Instruction>,
}

/// The loop of `code`, beside that of the nearest earlier method that has one.
pub fn card(scene: &Scene, code: &CodeInfo) -> Option<Html> {
    let own = column(scene, code)?;
    let earlier = scene.state.compilation().nmethods().rev().filter(|(id, _)| *id < code.id).take(MAX_SEARCH);
    let other = earlier
        .filter_map(|(id, _)| scene.recording.code(id))
        .filter(|other| other.level == 4 && other.method != code.method)
        .filter(|other| scene.index.methods.entries().contains_key(&other.method))
        .find_map(|other| column(scene, other));
    Some(html! { <section class="card loops current">{ other }{ own }</section> })
}

fn column(scene: &Scene, code: &CodeInfo) -> Option<Html> {
    let Loop { before, body } = find(code)?;
    let row = |instruction: &Instruction| {
        let load = instruction.annotations.iter().find(|annotation| is_notable_load(annotation));
        let remark = load.or(instruction.annotations.iter().find(|annotation| **annotation != Annotation::Loop));
        html! {
            <div class={classes!("line", load.map(|_| "load"))}>
                <code>{ format!("{:4} {}", instruction.mnemonic, instruction.operands) }</code>
                <span class="purpose">{ remark.map(instruction::remark) }</span>
            </div>
        }
    };
    Some(html! {
        <div class="loop">
            <h2 class="clipped">
                { method_name(&scene.recording, code.method) }
                <span class="muted">{ format!(" nmethod {}", code.id.0) }</span>
            </h2>
            <p class="caption">{ "Once, before the loop" }</p>
            if before.is_empty() { <div class="line muted">{ "no field is read" }</div> }
            { for before.iter().map(row) }
            <p class="caption">{ "Each time round" }</p>
            <div class="loop-body">{ for body.iter().map(row) }</div>
        </div>
    })
}

fn is_notable_load(annotation: &Annotation) -> bool {
    matches!(annotation, Annotation::Load { hoisted, volatile, .. } if *hoisted || *volatile)
}

/// The first small loop that has a hoisted load before it or a volatile one in it.
fn find(code: &CodeInfo) -> Option<Loop> {
    if !code.annotations.iter().any(|(_, annotation)| is_notable_load(annotation)) {
        return None;
    }
    let mut listing = x86::disassemble(code, Syntax::Intel);
    listing.retain(|instruction| instruction.role != Some(Role::Probe));
    let is_top = |instruction: &Instruction| instruction.annotations.contains(&Annotation::Loop);
    let is_hoisted = |instruction: &&Instruction| {
        instruction.annotations.iter().any(|annotation| matches!(annotation, Annotation::Load { hoisted: true, .. }))
    };
    (0..listing.len()).filter(|top| is_top(&listing[*top])).find_map(|top| {
        let jumps_back = |instruction: &Instruction| Some(&instruction.operands) == listing[top].label.as_ref();
        let body = listing[top..=top + listing[top..].iter().take(MAX_LOOP).position(jumps_back)?].to_vec();
        let since_last_loop = listing[..top].rsplit(is_top).next()?;
        let before: Vec<Instruction> = since_last_loop.iter().filter(is_hoisted).cloned().collect();
        let notable = before.iter().chain(&body).flat_map(|instruction| &instruction.annotations).any(is_notable_load);
        (notable && before.len() <= MAX_LOOP).then_some(Loop { before, body })
    })
}
