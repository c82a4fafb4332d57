//! The frame of a screen, whose panes the reader can resize, fold and enlarge. `panes.css` does the laying out.

mod arrangement;
mod divider;

use yew::prelude::*;

pub use self::arrangement::Pane;
use self::arrangement::{Arrangement, Change};
use self::divider::Divider;
use crate::dom;
use crate::keys::use_keys;

type Handle = UseReducerHandle<Arrangement>;

#[derive(Properties, PartialEq)]
pub struct PanesProps {
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

#[component]
pub fn Panes(PanesProps { class, children }: &PanesProps) -> Html {
    let arrangement = use_arrangement("hotglass.panes");
    use_keys(arrangement.dispatcher(), |arrangement, key, _| {
        if key == "Escape" && !dom::has(".popover, :popover-open") {
            arrangement.dispatch(Change::Enlarge(None));
        }
        false
    });
    let folded: Vec<&str> = arrangement.folded.iter().map(|pane| pane.name()).collect();
    html! {
        <main class={classes!("screen", class.clone())} style={arrangement.style()} data-folded={folded.join(" ")}
            data-enlarged={arrangement.enlarged.map(Pane::name)}>
            <ContextProvider<Handle> context={arrangement.clone()}>
                { children.clone() }
                <Edge pane={Pane::Side} />
                <Edge pane={Pane::Code} />
            </ContextProvider<Handle>>
        </main>
    }
}

/// The style that gives the playground's editor its width, and the border that changes it. They outlast each run's screen.
#[hook]
pub fn use_editor_width() -> (String, Html) {
    let arrangement = use_arrangement("hotglass.editor-pane");
    let style = arrangement.style();
    (
        style,
        html! { <ContextProvider<Handle> context={arrangement}><Divider pane={Pane::Editor} /></ContextProvider<Handle>> },
    )
}

/// The browser remembers it under `key`.
#[hook]
fn use_arrangement(key: &'static str) -> Handle {
    let (arrangement, is_new) = (use_reducer_eq(|| Arrangement::remembered(key)), use_mut_ref(|| true));
    use_effect_with((*arrangement).clone(), move |arrangement| {
        if !is_new.replace(false) {
            arrangement.remember(key);
            dom::announce_rearrangement();
        }
    });
    arrangement
}

#[derive(Properties, PartialEq)]
pub struct PaneProps {
    pub pane: Pane,
}

/// The border between the picture and a pane beside or below it.
#[component]
pub fn Edge(&PaneProps { pane }: &PaneProps) -> Html {
    let Some(arrangement) = use_context::<Handle>() else { return Html::default() };
    html! { <div class="edge" data-pane={pane.name()}><Divider {pane} />{ fold_button(&arrangement, pane) }</div> }
}

/// The buttons in a pane's corner, and its lower border.
#[component]
pub fn Controls(&PaneProps { pane }: &PaneProps) -> Html {
    let Some(arrangement) = use_context::<Handle>() else { return Html::default() };
    let is_enlarged = arrangement.enlarged == Some(pane);
    let label =
        if is_enlarged { "Show the other panes again (Esc)".to_owned() } else { format!("Enlarge {}", pane.title()) };
    let change = Change::Enlarge((!is_enlarged).then_some(pane));
    let icon = if is_enlarged { "M11 5H7V1M7 5l4-4M1 7h4v4M5 7l-4 4" } else { "M7 1h4v4M11 1L7 5M5 11H1V7M1 11l4-4" };
    html! {
        <>
            <div class="pane-controls">
                if pane != Pane::Picture && !is_enlarged { { fold_button(&arrangement, pane) } }
                { button(&arrangement, "enlarge", label, icon, change) }
            </div>
            if matches!(pane, Pane::Source | Pane::Bytecode) { <Divider {pane} /> }
        </>
    }
}

fn fold_button(arrangement: &Handle, pane: Pane) -> Html {
    let is_folded = arrangement.folded.contains(&pane);
    let label = format!("{} {}", if is_folded { "Unfold" } else { "Fold" }, pane.title());
    let icon = if is_folded { "M2 4l4 4 4-4" } else { "M2 8l4-4 4 4" };
    button(arrangement, "fold-pane", label, icon, Change::Fold(pane, !is_folded))
}

fn button(arrangement: &Handle, class: &'static str, label: String, icon: &'static str, change: Change) -> Html {
    let arrangement = arrangement.dispatcher();
    html! {
        <button {class} title={label.clone()} aria-label={label} onclick={move |_| arrangement.dispatch(change)}>
            <svg viewBox="0 0 12 12" aria-hidden="true"><path d={icon} /></svg>
        </button>
    }
}
