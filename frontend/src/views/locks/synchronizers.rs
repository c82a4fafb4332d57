//! The locks, queues, futures and atomics of `java.util.concurrent`, each with its owner and its waiters.

use hotglass_trace::event::Synchronizer;
use hotglass_trace::ids::ObjectId;
use yew::prelude::*;

use crate::scene::Scene;
use crate::tools::RecordAccesses;

const MAX_CARDS: usize = 12;
const MAX_WAITERS: usize = 8;

pub fn cards(scene: &Scene) -> Html {
    let mut all: Vec<_> = scene.state.synchronizers().collect();
    let left_out = all.len().saturating_sub(MAX_CARDS);
    if left_out > 0 {
        all.sort_by_key(|(_, state)| (state.waiters.is_empty(), state.owner.is_none()));
        all.truncate(MAX_CARDS);
        all.sort_by_key(|(id, _)| *id);
    }
    html! {
        <section class="synchronizers">
            <h2 class="caption">{ "java.util.concurrent" }</h2>
            <div class="deck">{ for all.iter().map(|(id, state)| card(scene, *id, state)) }</div>
            <p class="muted">
                if all.is_empty() { { "The trace knows the state of none at this moment. " } }
                if left_out > 0 { { format!("And {left_out} more. ") } }
                { "These keep their state in ordinary fields, not in a header. The fields are read when a call of the \
                   program's returns, and when a thread parks or loses the processor." }
            </p>
        </section>
    }
}

/// For a run that uses them, but whose trace does not have their state.
pub fn offer(scene: &Scene) -> Option<Html> {
    let has_schedule = scene.recording.header()?.settings.schedule.is_some();
    (scene.index.parks_in_library && !has_schedule).then(|| {
        html! {
            <p class="muted synchronizers-offer">
                { "Owners and waiters in java.util.concurrent are recorded only with a schedule. " }
                <RecordAccesses label="Run with one" />
            </p>
        }
    })
}

fn card(scene: &Scene, id: ObjectId, state: &Synchronizer) -> Html {
    let tone = state.owner.map_or("tone-neutral", |owner| scene.thread_tone(owner));
    let is_atomic = state.class.starts_with("Atomic");
    html! {
        <div key={id.0} class={classes!("card", "synchronizer", tone)}>
            <h3>{ scene.object_name(id) }{ " " }<span class="muted">{ &state.class }</span></h3>
            <dl>
                if state.is_lock {
                    <dt>{ "owner" }</dt>
                    <dd class="owner">{ state.owner.map_or_else(|| html! { "none" }, |owner| scene.thread_name(owner)) }</dd>
                }
                for (name, value) in &state.figures { <dt>{ name }</dt><dd><code>{ value }</code></dd> }
                if !is_atomic {
                    <dt>{ "waiting" }</dt>
                    <dd class="waiters">
                        if state.waiters.is_empty() { { "nobody" } }
                        { for state.waiters.iter().take(MAX_WAITERS).map(|waiter| scene.thread_name(*waiter)) }
                        if state.waiters.len() > MAX_WAITERS { <span>{ format!("+{}", state.waiters.len() - MAX_WAITERS) }</span> }
                    </dd>
                }
            </dl>
        </div>
    }
}
