//! What can be done with the program on the screen: search its schedules, steer it, attach agents, compare or share.

mod accesses;
mod agents;
mod compare;
mod search;
mod share;
mod turns;
mod workbench;

use hotglass_api::RunRequest;
use yew::prelude::*;

pub use self::accesses::RecordAccesses;
pub use self::compare::Rival;
pub use self::search::Search;
pub use self::turns::Turns;
pub use self::workbench::{RunNews, Workbench, use_workbench};
use crate::load::Source;
use crate::player::{Action, Player, on, use_player};
use crate::widgets::use_dismissal;
use crate::{address, hosting, pages};

/// The element of the top bar that the buttons go in.
pub const SLOT: &str = "tools";
const CANNOT_RUN: &str = "This trace does not hold its program as one source file, so it cannot be run again here.";
const CANNOT_SHARE: &str = "Only a whole trace can be shared, and this one has no end yet.";
const BAD_SEED: &str = "The seed is not a whole number.";
const OUTDATED: &str = "The program or its settings have changed since this run. Run it first.";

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
    let (player, workbench) = (use_player(), use_context::<Workbench>());
    let draft = workbench.as_ref().map(|workbench| workbench.draft.clone());
    let outdated = workbench.as_ref().filter(|workbench| workbench.is_outdated);
    // A panel is about the draft that it was opened for, so an edit closes it.
    let opened = use_state(|| {
        let compares = workbench.as_ref().is_some_and(|workbench| workbench.compares && !workbench.is_outdated);
        (compares.then_some(Panel::Compare), draft.clone())
    });
    let panel = opened.0.filter(|_| opened.1 == draft);
    use_effect_with(opened.1 == draft, {
        let opened = opened.setter();
        move |is_same_draft| _ = (!is_same_draft).then(|| opened.set((None, None)))
    });
    let close = use_callback(opened.setter(), |(), opened| opened.set((None, None)));
    use_dismissal("#tools > *", panel.map(|_| close.clone()));
    let Some(slot) = gloo::utils::document().get_element_by_id(SLOT) else { return Html::default() };
    let request: Option<RunRequest> = draft.as_deref().cloned().or_else(|| player.request());
    let has_bad_seed = workbench.as_ref().is_some_and(|workbench| workbench.has_bad_seed);
    let excuse = request.is_none().then_some(CANNOT_RUN).or(has_bad_seed.then_some(BAD_SEED));
    let toggle = |wanted: Panel| {
        let (opened, draft) = (opened.setter(), draft.clone());
        Callback::from(move |_| opened.set((Some(wanted).filter(|_| panel != Some(wanted)), draft.clone())))
    };
    let (steers, steering_excuse) = (player.shows_turns, excuse.or(outdated.map(|_| OUTDATED)));
    let opener = |class: &'static str, wanted: Panel, label: &'static str, excuse: Option<&'static str>| {
        let onclick = match outdated {
            Some(workbench) if wanted == Panel::Compare => workbench.run_and_compare.reform(|_| ()),
            _ => toggle(wanted),
        };
        html! {
            <button class={classes!("button", class)} disabled={excuse.is_some()} title={excuse} {onclick}
                aria-expanded={(panel == Some(wanted)).to_string()}>{ label }</button>
        }
    };
    let unfinished = player.scene().recording.outcome().is_none().then_some(CANNOT_SHARE);
    let tools = html! {
        <>
            if hosting::can_run() && !player.is_import() {
                { opener("find-schedule", Panel::Search, "Find a failing schedule", excuse) }
                <button class="button be-scheduler" disabled={steering_excuse.is_some()} title={steering_excuse}
                    aria-pressed={steers.to_string()} onclick={on(&player, move |_| Action::ShowTurns(!steers))}>{ "Be the scheduler" }</button>
                if workbench.is_none() { { opener("choose-agents", Panel::Agents, "Agents…", excuse) } }
            }
            if !player.is_import() { { opener("compare", Panel::Compare, "Compare…", None) } }
            if hosting::can_run() {
                { edit_button(&player).filter(|_| workbench.is_none()) }
                <share::ShareTool is_open={panel == Some(Panel::Share)} toggle={toggle(Panel::Share)}
                    excuse={outdated.map(|_| OUTDATED).or(unfinished)} />
            } else {
                if share::has_page_link(&player) {
                    { opener("share", Panel::Share, "Share…", None) }
                    if panel == Some(Panel::Share) { <div class="card popover sharing"><h2>{ "Share this moment" }</h2>{ share::page_link(&player) }</div> }
                }
                <share::Download />
            }
            { match (panel, request) {
                (Some(Panel::Search), Some(request)) if !has_bad_seed => html! { <Search {request} {open} {close} refuse={workbench.as_ref().map(|it| it.refuse.clone())} /> },
                (Some(Panel::Agents), Some(request)) => html! { <agents::Agents {request} {open} /> },
                (Some(Panel::Compare), _) => html! { <compare::Rivals {compare} /> },
                _ => Html::default(),
            } }
        </>
    };
    create_portal(tools, slot)
}

fn edit_button(player: &Player) -> Option<Html> {
    let title = "Open this program in the playground";
    if let Some(walkthrough) = &player.walkthrough {
        let run = address::name("run").map(|run| format!("&run={run}")).unwrap_or_default();
        let href = format!("{}?from={}{run}", hosting::page("playground"), walkthrough.id);
        return Some(html! { <a class="button edit" {title} {href}>{ "Edit" }</a> });
    }
    player.request()?;
    let player = player.clone();
    let onclick = move |_| {
        let scene = player.scene();
        if let Some((header, source)) = scene.recording.header().and_then(|it| Some((it, it.program.sources.first()?)))
        {
            pages::edit_copy(&source.text, &source.name, header.settings.clone());
        }
    };
    Some(html! { <button class="button edit" {title} {onclick}>{ "Edit" }</button> })
}
