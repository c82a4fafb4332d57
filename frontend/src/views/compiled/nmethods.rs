//! A method's nmethods, each with the states that it has been through and those still ahead.

use hotglass_explain::narration::code_cause;
use hotglass_trace::event::CodeState::{self, *};
use hotglass_trace::last_write::Place;
use hotglass_trace::state::NMethod;
use yew::prelude::*;

use super::{Installed, motion_key};
use crate::player::{Action, Level, PlayerHandle, on};
use crate::scene::Scene;
use crate::why::Why;

/// How many of a method's nmethods are listed: the latest.
const MAX_ROWS: usize = 5;

pub fn list(player: &PlayerHandle, scene: &Scene, installed: &[Installed]) -> Html {
    if installed.is_empty() {
        return html! { <p class="muted no-nmethod">{ "This method has no nmethod, or compiled version, yet." }</p> };
    }
    let earlier = installed.len().saturating_sub(MAX_ROWS);
    html! {
        <div class="nmethods">
            if earlier > 0 { <p class="muted">{ format!("… {earlier} earlier") }</p> }
            { for installed[earlier..].iter().map(|each| row(player, scene, *each)) }
        </div>
    }
}

fn row(player: &PlayerHandle, scene: &Scene, (code, nmethod): Installed) -> Html {
    let (id, level) = (code.id, Level::of(code));
    let of_event = || scene.recording.code_of(scene.event()?).map(|code| code.id);
    let lit = player.chosen_code.or_else(of_event) == Some(id);
    let stored = nmethod.aot_entry.and_then(|entry| scene.recording.aot_cache()?.entry(entry));
    let why = match (nmethod.changes.last(), stored) {
        (Some(change), _) => code_cause(change.state, change.cause).to_owned(),
        (None, Some((entry, _))) if entry.preload => "preloaded from the AOT cache".to_owned(),
        (None, Some(_)) => "loaded from the AOT cache".to_owned(),
        (None, None) => format!("{} bytes", code.size()),
    };
    let state = |(state, past): (CodeState, bool)| {
        let class = classes!((state == nmethod.state()).then_some("now"), past.then_some("past"));
        let name = html! { state.to_string() };
        html! { <span {class} title={meaning(state)}>if past { <Why place={Place::CodeState(id, state)}>{ name }</Why> } else { { name } }</span> }
    };
    let moves = (nmethod.installed == scene.seq).then(|| motion_key(code.method, code.level, code.osr_bci));
    html! {
        <div key={id.0} class={classes!("nmethod", level.tone(), lit.then_some("lit"))}>
            <button class="show-code" title="Show its machine code" onclick={on(player, move |_| Action::ChooseCode(id))}>
                <span class="chip task" data-moves={moves} data-place="code cache"><b>{ id.0 }</b>{ " · " }{ level.words() }</span>
            </button>
            <span class="life">{ for life(scene, nmethod).into_iter().map(state) }</span>
            <span class="muted">{ why }</span>
        </div>
    }
}

/// The states so far, marked `true`, and then those that would usually follow.
fn life(scene: &Scene, nmethod: &NMethod) -> Vec<(CodeState, bool)> {
    let dead = if scene.recording.profile().has_sweeper() { Zombie } else { Unlinked };
    let ahead: &[CodeState] = match nmethod.state() {
        InUse => &[NotEntrant, dead, Freed],
        NotEntrant | Unloaded => &[dead, Freed],
        Zombie | Unlinked => &[Freed],
        Freed => &[],
    };
    let past = std::iter::once(InUse).chain(nmethod.changes.iter().map(|change| change.state));
    past.map(|state| (state, true)).chain(ahead.iter().map(|state| (*state, false))).collect()
}

fn meaning(state: CodeState) -> &'static str {
    match state {
        InUse => "Calls enter it",
        NotEntrant => "No new call enters it, but frames may still be running it",
        Unloaded => "An object that it embeds has died",
        Zombie => "No frame runs it, and none ever will",
        Unlinked => "Nothing refers to it any more",
        Freed => "Its memory can be used again",
    }
}
