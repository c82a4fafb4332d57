//! A band of phases for the VM and one for each environment, and what has gone wrong in them so far.

use hotglass_explain::narration::{boot_step, count, jvmti_event};
use hotglass_explain::say;
use hotglass_trace::event::EventKind;
use hotglass_trace::jvmti::Phase;
use hotglass_trace::state::Environment;
use strum::VariantArray;
use yew::prelude::*;

use super::{Post, current_if};
use crate::player::{Action, PlayerHandle, on};
use crate::scene::Scene;

const MAX_MISHAPS: usize = 4;

pub fn card(player: &PlayerHandle, scene: &Scene) -> Option<Html> {
    use EventKind::*;
    let jvmti = scene.state.jvmti();
    scene.recording.latest_state().jvmti().phase?;
    let current = current_if(scene, |kind| {
        matches!(kind, PhaseEntered { .. } | EarlyStartRecorded {} | BootStepBegun { .. } | AgentLoaded { .. })
    });
    let step = jvmti.step.filter(|_| matches!(jvmti.phase, Some(Phase::Primordial | Phase::Start)));
    let of_vm = |&phase: &Phase| {
        let text = html! { <>{ phase.constant() }<span class="value">{ format!("= {}", phase.value()) }</span></> };
        segment(phase, jvmti.phase, text)
    };
    Some(html! {
        <section class={classes!("card", current)}>
            <div class="card-title">
                <h2>{ "Phases" }</h2>
                <span class="muted clipped">{ step.map(|step| format!("Step: {}", boot_step(step))) }</span>
            </div>
            <div class="bands">
                <b>{ "The VM" }</b>{ for Phase::VARIANTS.iter().map(of_vm) }
                { for jvmti.environments().map(|environment| band(environment, jvmti.phase_of(environment))) }
            </div>
            { for jvmti.environments().filter_map(refusal) }
            { mishaps(player, scene) }
        </section>
    })
}

fn band(environment: &Environment, now: Option<Phase>) -> Html {
    let of_agent = |&phase: &Phase| {
        let (delivered, forbidden) = (environment.delivered[phase as usize], environment.violations[phase as usize]);
        let text = match (delivered, forbidden) {
            (0, _) => html! { if now == Some(phase) { { "no event" } } },
            (_, 0) => html! { count(delivered, "event", "events") },
            _ => html! { <b class="forbidden">{ format!("{forbidden} forbidden") }</b> },
        };
        segment(phase, now, text)
    };
    let capabilities: Vec<String> = environment.capabilities.iter().map(ToString::to_string).collect();
    html! {
        <>
            <span class="clipped" title={capabilities.join("\n")}>{ "agent " }<b>{ &environment.name }</b></span>
            { for Phase::VARIANTS.iter().map(of_agent) }
        </>
    }
}

fn segment(phase: Phase, now: Option<Phase>, text: Html) -> Html {
    let (is_now, is_past) = (now == Some(phase), now.is_some_and(|now| (phase as u8) < now as u8));
    html! {
        <span class={classes!("phase", is_now.then_some("lit"), is_past.then_some("past"))}
            data-phase={phase.to_string()} aria-current={is_now.then_some("true")}>{ text }</span>
    }
}

fn refusal(environment: &Environment) -> Option<Html> {
    let capability = environment.refused.first()?.to_string();
    let rest = format!(", so the agent {} goes on without it.", environment.name);
    Some(html! { <p class="muted">{ "This JDK has no " }<code>{ capability }</code>{ rest }</p> })
}

fn mishaps(player: &PlayerHandle, scene: &Scene) -> Html {
    let all = &scene.index.jvmti.mishaps;
    let so_far = &all[..all.partition_point(|seq| *seq <= scene.seq)];
    let row = |post: Post| {
        let (seq, is_violation) = (post.seq, post.fates.iter().any(|fate| fate.is_violation()));
        let (label, tone) = if is_violation { ("forbidden", "tone-danger") } else { ("legal, but lost", "tone-dirty") };
        html! {
            <button class="mishap" title="Show that moment" onclick={on(player, move |_| Action::Seek(seq))}>
                <b class={classes!("chip", "name", tone)}>{ label }</b>{ " " }
                { scene.say(&say![jvmti_event(&scene.recording, post.event, post.about), " from ", post.thread]) }
            </button>
        }
    };
    html! {
        <>
            { for so_far.iter().take(MAX_MISHAPS).filter_map(|seq| Post::at(scene, *seq)).map(row) }
            if so_far.len() > MAX_MISHAPS { <p class="muted">{ format!("and {} more", so_far.len() - MAX_MISHAPS) }</p> }
        </>
    }
}
