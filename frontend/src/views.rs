//! The middle of the screen: one view of the current moment at a time.

mod aot;
mod compiled;
mod events;
mod heap;
mod interleaving;
mod jvmti;
mod locks;
pub mod mark_word;
mod motion;
mod stack_trace;
mod virtual_threads;

use hotglass_trace::event::Event;
use hotglass_trace::ids::ObjectId;
use hotglass_trace::recording::Recording;
use yew::prelude::*;

pub use self::events::Filter;
pub use self::locks::Locks;
use crate::panes::{Controls, Pane};
use crate::player::{Action, Player, PlayerHandle, on, use_player};
use crate::provenance::Provenance;
use crate::scene::Scene;
use crate::why::Answer;
use crate::{evidence, widgets};

struct View {
    /// In links.
    name: &'static str,
    title: &'static str,
    /// Whether an event is best seen in this view. Of several that say so, the last has it.
    shows: fn(&Recording, &Event) -> bool,
    /// The component, which reads what it needs from `use_player`.
    draw: fn() -> Html,
}

const LOCKS: &str = "locks";
const HEAP: &str = "heap";
const INTERLEAVING: &str = "interleaving";
const JVMTI: &str = "jvmti";
const AOT: &str = "aot";
const EVENTS: &str = "events";
const STACK_TRACE: &str = "stack";
const VIRTUAL: &str = "virtual";
const VIEWS: &[View] = &[
    View {
        name: LOCKS,
        title: "Locks",
        shows: |recording, event| recording.object_of(event).is_some(),
        draw: || html! { <Locks /> },
    },
    View {
        name: VIRTUAL,
        title: "Virtual threads",
        shows: virtual_threads::shows,
        draw: || html! { <virtual_threads::VirtualThreads /> },
    },
    View { name: HEAP, title: "Heap", shows: heap::shows, draw: || html! { <heap::Heap /> } },
    View {
        name: "code",
        title: "Compiled code",
        shows: compiled::shows,
        draw: || html! { <compiled::CompiledCode /> },
    },
    View { name: JVMTI, title: "JVMTI", shows: jvmti::shows, draw: || html! { <jvmti::Jvmti /> } },
    View { name: AOT, title: "AOT cache", shows: aot::shows, draw: || html! { <aot::AotCache /> } },
    View {
        name: INTERLEAVING,
        title: "Interleaving",
        shows: interleaving::shows,
        draw: || html! { <interleaving::InterleavingView /> },
    },
    View {
        name: STACK_TRACE,
        title: "Stack trace",
        shows: |_, _| false,
        draw: || html! { <stack_trace::StackTrace /> },
    },
    View { name: EVENTS, title: "Events", shows: |_, _| false, draw: || html! { <events::Events /> } },
];

#[derive(Properties, PartialEq)]
pub struct ViewsProps {
    /// Which run it is, where there are two.
    #[prop_or_default]
    pub heading: Option<Html>,
    /// The other of the two.
    #[prop_or_default]
    pub rival: Option<PlayerHandle>,
}

#[component]
pub fn Views(ViewsProps { heading, rival }: &ViewsProps) -> Html {
    let player = use_player();
    let progress = |player: &PlayerHandle| {
        let scene = player.scene();
        let kind = (scene.index.findings.is_empty(), scene.recording.has_virtual_threads(), scene.index.first_view);
        (player.loaded.is_some(), kind)
    };
    let of_run =
        use_memo((progress(&player), rival.as_ref().map(progress)), |_| view_of_run(&player, rival.as_deref()));
    // Of two runs side by side, only one has the story.
    let natural = view_of_step(&player).filter(|_| heading.is_none()).or(*of_run).unwrap_or_default();
    let open = chosen_view(&player, natural).unwrap_or(natural);
    let tab = |(number, view): (usize, &View)| {
        let (name, instead_of) = (view.name, VIEWS[natural].name);
        let onclick = on(&player, move |_| Action::ChooseView { view: name, instead_of });
        widgets::tab(view.title, number == open, onclick)
    };
    let tabs = VIEWS.iter().enumerate().filter(|(number, view)| *number == open || has_tab(view, &player.scene()));
    html! {
        <section class={classes!("views", player.is_scrubbed.then_some("scrubbed"))}>
            { heading.clone() }
            <div class="tab-bar">
                <div role="tablist">{ for tabs.map(tab) }</div>
                <Provenance />
                <Controls pane={Pane::Picture} />
            </div>
            <div class="view" role="tabpanel" aria-busy={player.loaded.is_none().to_string()}>{ (VIEWS[open].draw)() }</div>
            if heading.is_some() { <Answer /> }
        </section>
    }
}

/// The bar is full, so in a run with virtual threads or a stack trace the views that would be empty make room.
fn has_tab(view: &View, scene: &Scene) -> bool {
    let has_virtual_threads = scene.recording.has_virtual_threads();
    let has_room = || !has_virtual_threads && !crate::trouble::exists(scene);
    match view.name {
        VIRTUAL => has_virtual_threads,
        STACK_TRACE => crate::trouble::exists(scene),
        JVMTI => has_room() || has_agents_or_fault(scene),
        AOT => has_room() || scene.recording.aot_cache().is_some(),
        _ => true,
    }
}

fn has_agents_or_fault(scene: &Scene) -> bool {
    !scene.index.jvmti.posts.is_empty() || scene.recording.latest_state().jvmti().fault.is_some()
}

/// The name of the view that is on show.
pub fn open_view(player: &Player) -> &'static str {
    if player.is_import() {
        return evidence::open_view(player);
    }
    let natural = view_of_step(player).or_else(|| view_of_run(player, None)).unwrap_or_default();
    VIEWS[chosen_view(player, natural).unwrap_or(natural)].name
}

/// The view on show, if the reader has had a say in it.
pub fn overruling_view(player: &Player) -> Option<&str> {
    let (chosen, _) = player.chosen_view.as_ref()?;
    Some(if player.chapters.is_empty() { &**chosen } else { open_view(player) })
}

pub fn is_heap_open(player: &Player) -> bool {
    open_view(player) == HEAP
}

/// The object that the open view is about.
pub fn object_on_show(player: &Player) -> Option<ObjectId> {
    let scene = player.scene();
    match open_view(player) {
        LOCKS => player.object(),
        HEAP => heap::followed(player, &scene),
        _ => {
            let of_event = scene.event().and_then(|event| scene.recording.any_object_of(event));
            player.pinned.or(player.followed).or(of_event).or_else(|| player.object())
        }
    }
}

/// The reader's choice holds until a walkthrough moves on to a step of another view.
fn chosen_view(player: &Player, natural: usize) -> Option<usize> {
    let (name, instead_of) = player.chosen_view.as_ref()?;
    let holds = player.chapters.is_empty() || instead_of.is_none_or(|overruled| overruled == VIEWS[natural].name);
    VIEWS.iter().position(|view| holds && view.name == &**name)
}

fn view_of(recording: &Recording, seq: u64) -> Option<usize> {
    view_of_event(recording, recording.event(seq)?)
}

pub fn view_of_event(recording: &Recording, event: &Event) -> Option<usize> {
    VIEWS.iter().rposition(|view| (view.shows)(recording, event))
}

/// The view of the walkthrough's open step, or else of the nearest step that has one.
fn view_of_step(player: &Player) -> Option<usize> {
    let (past, future) = player.chapters.split_at(player.chapter().map_or(0, |open| open + 1));
    past.iter().rev().chain(future).find_map(|seq| view_of(&player.scene().recording, *seq))
}

/// The first view that has anything to show, unless the run has a lost object, a stack trace, virtual threads, a
/// schedule or agents.
fn view_of_run(player: &Player, rival: Option<&Player>) -> Option<usize> {
    let scene = player.scene();
    let scenes: Vec<_> = [player].into_iter().chain(rival).map(Player::scene).collect();
    if scenes.iter().any(heap::has_lost_object) {
        return VIEWS.iter().position(|view| view.name == HEAP);
    } else if rival.is_none() && crate::trouble::exists(&scene) && !is_about_order(&scenes) {
        return VIEWS.iter().position(|view| view.name == STACK_TRACE);
    } else if scenes.iter().all(virtual_threads::suits_run) {
        return VIEWS.iter().position(|view| view.name == VIRTUAL);
    } else if interleaving::suits_runs(&scenes) {
        return VIEWS.iter().position(|view| view.name == INTERLEAVING);
    } else if has_agents_or_fault(&scene) {
        return VIEWS.iter().position(|view| view.name == JVMTI);
    }
    scene.index.first_view
}

/// Whether the order of the threads or the agents' events say more of a failure than its stack trace.
fn is_about_order(scenes: &[Scene]) -> bool {
    !scenes.iter().any(crate::trouble::is_cut_off)
        && (interleaving::suits_runs(scenes) || scenes.iter().any(has_agents_or_fault))
}

/// A view's footnote on what the VM does differently.
fn simplifications(title: &'static str, items: &[&'static str]) -> Html {
    html! {
        <details class="simplifications">
            <summary>{ title }</summary>
            <ul>{ for items.iter().map(|item| html! { <li>{ *item }</li> }) }</ul>
        </details>
    }
}
