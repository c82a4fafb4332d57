//! What the keys do, and the sheet that says so.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::dom;
use crate::player::{Action, Direction};

const FOCUS_ATTEMPTS: u32 = 400;
const FOCUS_RETRY_MILLIS: u32 = 5;

const SHEET: [(&str, &str); 11] = [
    ("← →", "Step back or forward, by the size chosen below the picture"),
    ("Space", "Play or pause"),
    (
        "Page Up, Page Down",
        "The previous or next step of a walkthrough, across its runs; a presenter's clicker sends these",
    ),
    ("Home, End", "The first or last event"),
    ("1, 2, 3…", "Choose a view"),
    ("/", "Search the events. Enter goes to the next match, and Shift+Enter to the one before"),
    ("Esc", "Close a panel, leave the search, or shrink an enlarged pane"),
    ("Tab, Enter", "On a header, lock record, owner, card or state: why is it so?"),
    ("Ctrl+Enter", "Run the playground's program"),
    ("Esc, then Tab", "Leave the editor"),
    ("?", "This sheet"),
];

#[component]
pub fn Help() -> Html {
    use_keys((), |(), key, _| {
        match key {
            "?" => _ = click(".help"),
            "/" => {
                click("[role=tab]:last-child");
                yew::platform::spawn_local(focus_search());
            }
            "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" => _ = click(&format!("[role=tab]:nth-child({key})")),
            _ => return false,
        }
        true
    });
    html! {
        <>
            <button class="button square help" popovertarget="help" title="Keys (?)" aria-label="Help with keys">{ "?" }</button>
            <section id="help" class="card" popover="auto" aria-label="Keys">
                <h2>{ "Keys" }</h2>
                <dl>{ for SHEET.map(|(keys, effect)| html! { <><dt><kbd>{ keys }</kbd></dt><dd>{ effect }</dd></> }) }</dl>
            </section>
        </>
    }
}

/// Gives `act` what each key asks of a player.
#[hook]
pub fn use_player_keys(act: Callback<Action>) {
    use_keys(act, |act, key, target| {
        let is_in = |selector: &str| target.is_some_and(|target| target.matches(selector) == Ok(true));
        act.emit(match key {
            _ if is_in(".divider") && key.starts_with("Arrow") => return false,
            "ArrowLeft" => Action::Step(Direction::Back),
            "ArrowRight" => Action::Step(Direction::Forward),
            "PageUp" | "PageDown" if !dom::has(".story") => return false,
            // At either end of a run, the page turns to the walkthrough's next one.
            "PageUp" if click(".page-turn .earlier-run") => return true,
            "PageDown" if click(".page-turn .later-run") => return true,
            "PageUp" => Action::TurnPage(Direction::Back),
            "PageDown" => Action::TurnPage(Direction::Forward),
            "Home" => Action::SeekEnd(Direction::Back),
            "End" => Action::SeekEnd(Direction::Forward),
            " " if !is_in("button, select, summary, input:not([type=range])") => Action::TogglePlay,
            _ => return false,
        });
        true
    });
}

/// `handle` says whether it has used the key. It is not asked while the reader types, or is in a dialog.
#[hook]
pub fn use_keys<T>(context: T, handle: fn(&T, &str, Option<&Element>) -> bool)
where
    T: Clone + PartialEq + 'static,
{
    use_effect_with(context, move |context| {
        let (context, options) = (context.clone(), EventListenerOptions::enable_prevent_default());
        let listener = EventListener::new_with_options(&document(), "keydown", options, move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            let target = event.target_dyn_into::<Element>();
            let fields = "dialog *, textarea, java-editor, input:not([type=range], [type=checkbox], [type=file])";
            let is_typing = target.as_ref().is_some_and(|target| target.matches(fields) == Ok(true));
            let is_modified = event.alt_key() || event.ctrl_key() || event.meta_key();
            if !is_typing && !is_modified && handle(&context, &event.key(), target.as_ref()) {
                event.prevent_default();
            }
        });
        || drop(listener)
    });
}

/// The field is drawn after the click on its tab, and on a busy machine long after. Some pages have none.
async fn focus_search() {
    for _ in 0..FOCUS_ATTEMPTS {
        if let Some(field) = find(".filter input") {
            _ = field.focus();
            return;
        }
        TimeoutFuture::new(FOCUS_RETRY_MILLIS).await;
    }
}

fn find(selector: &str) -> Option<HtmlElement> {
    dom::find(&gloo::utils::body(), selector)
}

/// Says whether there was anything to click.
fn click(selector: &str) -> bool {
    find(selector).inspect(|element| element.click()).is_some()
}
