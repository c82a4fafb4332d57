//! What can be done with the program on the screen: search its schedules, steer it, attach agents, or compare runs.

mod agents;
mod compare;
mod search;
mod turns;

use hotglass_shared::api::RunRequest;
use yew::prelude::*;

pub use self::compare::Rival;
pub use self::turns::Turns;
use crate::load::Source;
use crate::player::{Action, on, use_player};

/// The element of the top bar that the buttons go in.
pub const SLOT: &str = "tools";
const CANNOT_RUN: &str = "This trace does not hold its program as one source file, so it cannot be run again here.";

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Search,
    Agents,
    Compare,
}

#[derive(Properties, PartialEq)]
pub struct ToolsProps {
    pub open: Callback<Source>,
    pub compare: Callback<Rival>,
}

#[component]
pub fn Tools(ToolsProps { open, compare }: &ToolsProps) -> Html {
    let (player, panel) = (use_player(), use_state(|| None));
    let Some(slot) = gloo::utils::document().get_element_by_id(SLOT) else { return Html::default() };
    let request: Option<RunRequest> = player.request();
    let (cannot_run, excuse) = (request.is_none(), request.is_none().then_some(CANNOT_RUN));
    let toggle = |wanted: Panel| {
        let panel = panel.clone();
        Callback::from(move |_| panel.set(Some(wanted).filter(|_| *panel != Some(wanted))))
    };
    let close = {
        let panel = panel.setter();
        Callback::from(move |()| panel.set(None))
    };
    let steers = player.shows_turns;
    let tools = html! {
        <>
            <button class="button find-schedule" disabled={cannot_run} title={excuse} onclick={toggle(Panel::Search)}
                aria-expanded={(*panel == Some(Panel::Search)).to_string()}>{ "Find a failing schedule" }</button>
            <button class="button be-scheduler" disabled={cannot_run} title={excuse} aria-pressed={steers.to_string()}
                onclick={on(&player, move |_| Action::ShowTurns(!steers))}>{ "Be the scheduler" }</button>
            <button class="button choose-agents" disabled={cannot_run} title={excuse} onclick={toggle(Panel::Agents)}
                aria-expanded={(*panel == Some(Panel::Agents)).to_string()}>{ "Agents…" }</button>
            <button class="button compare" onclick={toggle(Panel::Compare)}
                aria-expanded={(*panel == Some(Panel::Compare)).to_string()}>{ "Compare…" }</button>
            if let (Some(Panel::Search), Some(request)) = (*panel, request.clone()) {
                <search::Search {request} {open} {close} />
            } else if let (Some(Panel::Agents), Some(request)) = (*panel, request) {
                <agents::Agents {request} {open} />
            } else if *panel == Some(Panel::Compare) {
                <compare::Rivals {compare} />
            }
        </>
    };
    create_portal(tools, slot)
}
