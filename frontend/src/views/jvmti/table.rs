//! The specification's table of events and phases, with the cells of the latest event lit.

use hotglass_trace::event::{Delivery, Fate};
use hotglass_trace::jvmti::JvmtiEvent::{self, *};
use hotglass_trace::jvmti::{Capability, Phase};
use yew::prelude::*;

use super::Post;
use crate::scene::Scene;

const PHASES: [Phase; 3] = [Phase::Primordial, Phase::Start, Phase::Live];
/// Each row stands for the events from its own up to the next row's.
const ROWS: [(JvmtiEvent, &str); 8] = [
    (VMStart, "VMStart"),
    (VMInit, "VMInit, VMDeath"),
    (ThreadStart, "ThreadStart, ThreadEnd"),
    (ClassFileLoadHook, "ClassFileLoadHook"),
    (ClassLoad, "ClassLoad, ClassPrepare"),
    (DynamicCodeGenerated, "DynamicCodeGenerated"),
    (CompiledMethodLoad, "CompiledMethodLoad, …Unload"),
    (MonitorContendedEnter, "Monitor and GC events"),
];

pub fn card(scene: &Scene, post: Option<Post>) -> Html {
    let profile = scene.recording.profile();
    let lit_row = post.and_then(|post| ROWS.iter().rposition(|(first, _)| *first as u8 <= post.event as u8));
    let row = |(number, &(event, name)): (usize, &(JvmtiEvent, &'static str))| {
        let fates = post.filter(|_| lit_row == Some(number)).map_or(&[][..], |post| post.fates);
        let cell = |phase: Phase| {
            let permits = |capabilities| event.permitted_phases(profile, capabilities).contains(&phase);
            let (sign, title) = match (permits(&[]), permits(&[Capability::CanGenerateEarlyClassHookEvents])) {
                (true, _) => ("yes", None),
                (_, true) => ("if early", Some("With can_generate_early_class_hook_events")),
                _ => ("no", None),
            };
            html! { <td class={classes!((sign == "no").then_some("muted"), light(fates, phase))} {title}>{ sign }</td> }
        };
        html! { <tr><th scope="row" class={(!fates.is_empty()).then_some("lit-row")}>{ name }</th>{ for PHASES.map(cell) }</tr> }
    };
    html! {
        <section class="card">
            <table class="specification" title="No event is permitted in ONLOAD or DEAD">
                <thead>
                    <tr><th>{ "The specification permits" }</th>{ for PHASES.map(|it| html! { <td>{ it.to_string() }</td> }) }</tr>
                </thead>
                <tbody>{ for ROWS.iter().enumerate().map(row) }</tbody>
            </table>
        </section>
    }
}

fn light(fates: &[Fate], phase: Phase) -> Option<&'static str> {
    let any = |test: fn(Fate) -> bool| fates.iter().any(|fate| fate.phase == phase && test(*fate));
    let lights = [
        (any(Fate::is_violation), "lit violation"),
        (any(|fate| fate.verdict == Delivery::Delivered), "lit delivered"),
        (any(|fate| fate.verdict != Delivery::NotEnabled), "lit"),
    ];
    lights.into_iter().find_map(|(is_on, class)| is_on.then_some(class))
}
