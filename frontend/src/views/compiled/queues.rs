//! What waits for each compiler, and what it is working on.

use hotglass_explain::narration::{duration, method_name};
use hotglass_trace::event::{CompileTask, Compiler};
use yew::prelude::*;

use super::motion_key;
use crate::player::level_tone;
use crate::scene::Scene;

/// How many tasks at the head of a queue are named.
const MAX_TASKS: usize = 2;

pub fn both(scene: &Scene) -> Html {
    html! {
        <div class="queues">
            { queue(scene, Compiler::Baseline) }
            { queue(scene, Compiler::Optimizing) }
        </div>
    }
}

fn queue(scene: &Scene, compiler: Compiler) -> Html {
    let compilation = scene.state.compilation();
    let waiting = compilation.queue(compiler).count();
    let active = compilation.active().map(|(_, active)| active).find(|active| active.task.compiler() == compiler);
    html! {
        <div class="queue" data-compiler={compiler.name()}>
            <span class="muted">{ compiler.name() }{ " queue" }</span>
            <span class="slot waiting">
                { for compilation.queue(compiler).take(MAX_TASKS).map(|task| chip(scene, task, "queue")) }
                if waiting > MAX_TASKS { <span>{ format!("+{}", waiting - MAX_TASKS) }</span> }
                if waiting == 0 { { "empty" } }
            </span>
            <span class="muted">{ "→ compiler" }</span>
            <span class="slot compiling">
                if let Some(active) = active {
                    { chip(scene, active.task, "compiler") }
                    if active.nanos > 0 { <span>{ duration(active.nanos) }</span> }
                } else {
                    { "idle" }
                }
            </span>
        </div>
    }
}

fn chip(scene: &Scene, task: CompileTask, place: &'static str) -> Html {
    let name = scene.recording.method(task.method).map_or("a method", |method| &method.name);
    let osr = if task.osr_bci.is_some() { ", OSR" } else { "" };
    let title = format!("{} at level {}{osr}", method_name(&scene.recording, task.method), task.level);
    let key = motion_key(task.method, task.level, task.osr_bci);
    html! { <span class={classes!("chip", "task", level_tone(task.level))} {title} data-moves={key} data-place={place}>{ name }{ osr }</span> }
}
