//! What can be done with the program on the screen: search its schedules, steer it, attach agents, compare or share.

mod agents;
mod compare;
mod search;
mod share;
mod turns;

use hotglass_shared::api::RunRequest;
use yew::prelude::*;

pub use self::compare::Rival;
pub use self::turns::Turns;
use crate::hosting;
use crate::load::Source;
use crate::player::{Action, on, use_player};

/// The element of the top bar that the buttons go in.
pub const SLOT: &str = "tools";
const CANNOT_RUN: &str = "This trace does not hold its program as one source file, so it cannot be run again here.";
const CANNOT_SHARE: &str = "Only a whole trace can be shared, and this one has no end yet.";

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Search,
    Agents,
    Compare,
    Share,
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
    let excuse = request.is_none().then_some(CANNOT_RUN);
    let toggle = |wanted: Panel| {
        let panel = panel.clone();
        Callback::from(move |_| panel.set(Some(wanted).filter(|_| *panel != Some(wanted))))
    };
    let close = {
        let panel = panel.setter();
        Callback::from(move |()| panel.set(None))
    };
    let steers = player.shows_turns;
    let opener = |class: &'static str, wanted: Panel, label: &'static str, excuse: Option<&'static str>| {
        html! {
            <button class={classes!("button", class)} disabled={excuse.is_some()} title={excuse} onclick={toggle(wanted)}
                aria-expanded={(*panel == Some(wanted)).to_string()}>{ label }</button>
        }
    };
    let unfinished = player.scene().recording.outcome().is_none().then_some(CANNOT_SHARE);
    let tools = html! {
        <>
            if hosting::has_server() && !player.is_import() {
                { opener("find-schedule", Panel::Search, "Find a failing schedule", excuse) }
                <button class="button be-scheduler" disabled={excuse.is_some()} title={excuse} aria-pressed={steers.to_string()}
                    onclick={on(&player, move |_| Action::ShowTurns(!steers))}>{ "Be the scheduler" }</button>
                { opener("choose-agents", Panel::Agents, "Agents…", excuse) }
            }
            if !player.is_import() { { opener("compare", Panel::Compare, "Compare…", None) } }
            if hosting::has_server() {
                { opener("share", Panel::Share, "Share this moment", unfinished) }
            } else {
                { player.file.as_ref().and_then(share::download) }
            }
            { match (*panel, request) {
                (Some(Panel::Search), Some(request)) => html! { <search::Search {request} {open} {close} /> },
                (Some(Panel::Agents), Some(request)) => html! { <agents::Agents {request} {open} /> },
                (Some(Panel::Compare), _) => html! { <compare::Rivals {compare} /> },
                (Some(Panel::Share), _) => html! { <share::SharePanel /> },
                _ => Html::default(),
            } }
        </>
    };
    create_portal(tools, slot)
}
