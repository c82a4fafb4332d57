//! The deferred events, and what keeps the nmethod of each alive.

use hotglass_explain::narration::method_name;
use hotglass_trace::event::{CodeState, EventKind, Protection};
use hotglass_trace::jvmti::JvmtiEvent;
use hotglass_trace::state::DeferredEvent;
use yew::prelude::*;

use super::current_if;
use crate::scene::Scene;

const MAX_ENTRIES: usize = 3;

pub fn card(scene: &Scene) -> Html {
    use EventKind::*;
    let jvmti = scene.state.jvmti();
    let current = current_if(scene, |kind| {
        matches!(
            kind,
            EventDeferred { .. }
                | DeferredEventTaken { .. }
                | DeferredEventsTraced { .. }
                | MethodPointerCleared { .. }
        )
    });
    let waiting = jvmti.queue().count();
    html! {
        <section class={classes!("card", "deferred", current)}>
            <div class="card-title"><h2>{ "Deferred events" }</h2><span class="muted clipped">{ "oldest first" }</span></div>
            { jvmti.posting.map(|(_, event)| entry(scene, event, true)) }
            { for jvmti.queue().take(MAX_ENTRIES).map(|event| entry(scene, *event, false)) }
            if waiting > MAX_ENTRIES {
                <p class="muted">{ format!("and {} more", waiting - MAX_ENTRIES) }</p>
            } else if waiting == 0 && jvmti.posting.is_none() {
                <p class="muted">{ "The queue is empty. Events about compiled code wait here for the service thread." }</p>
            }
        </section>
    }
}

fn entry(
    scene: &Scene,
    DeferredEvent { event, code, protection, queued, .. }: DeferredEvent,
    is_posting: bool,
) -> Html {
    let changes = scene.state.compilation().nmethod(code).map_or(&[][..], |nmethod| &nmethod.changes);
    let is_dead = changes.last().is_some_and(|change| change.state != CodeState::NotEntrant);
    let (keeper, tone) = match protection {
        Protection::NotNeeded => ("needs no nmethod", "tone-neutral"),
        _ if is_dead => ("dead: its Method* is null", "tone-danger"),
        Protection::Roots => ("a root for GC and sweeper", "tone-unlocked"),
        Protection::LockCount => ("locked, for the sweeper only", "tone-dirty"),
    };
    let kind = if event == JvmtiEvent::CompiledMethodLoad { "Load" } else { "Unload" };
    let method = scene.recording.code(code).map(|code| method_name(&scene.recording, code.method)).unwrap_or_default();
    html! {
        <div key={format!("{kind}{}", code.0)} class={classes!("deferred-event", tone, is_posting.then_some("posting"))}
            data-since={queued.to_string()}>
            <p><b>{ format!("{kind} nmethod {}", code.0) }</b>{ " " }<code>{ method }</code></p>
            <p class="name">{ is_posting.then_some("Being posted; ") }{ keeper }</p>
        </div>
    }
}
