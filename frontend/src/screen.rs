//! The screen that plays one trace: its layout, its keys and its clock.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use hotglass_shared::trace::Outcome;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::code::Code;
use crate::load::{self, Source};
use crate::player::{Action, Direction, Player, PlayerHandle};
use crate::report::Report;
use crate::story::Story;
use crate::timeline::Timeline;
use crate::transport::Transport;
use crate::views::Views;

#[derive(Properties, PartialEq)]
pub struct ScreenProps {
    pub source: Source,
    pub reload: Callback<()>,
}

#[component]
pub fn Screen(ScreenProps { source, reload }: &ScreenProps) -> Html {
    let player = use_reducer(Player::default);
    use_effect_with(source.clone(), {
        let player = player.dispatcher();
        |source| {
            let loading = load::start(source.clone(), player);
            || drop(loading)
        }
    });
    use_playback(&player);
    use_keys(&player);

    let failure = player.loaded.clone().and_then(Result::err).map(|message| {
        html! {
            <div class="alert" role="alert">
                <p>{ message }</p>
                if !matches!(source, Source::File(_)) {
                    <button class="button" onclick={reload.reform(|_| ())}>{ "Try again" }</button>
                }
            </div>
        }
    });
    if !player.has_picture() {
        return html! { <main class="notice">{ failure.unwrap_or_else(|| without_picture(&player)) }</main> };
    }
    html! {
        <ContextProvider<PlayerHandle> context={player.clone()}>
            { failure }
            <main class="screen">
                if player.chapters.is_empty() { <Report /> } else { <Story /> }
                <Views />
                <Code />
                <footer class="time">
                    <Transport />
                    <Timeline />
                </footer>
            </main>
        </ContextProvider<PlayerHandle>>
    }
}

fn without_picture(player: &Player) -> Html {
    match (&player.loaded, player.scene().recording.outcome()) {
        (None, _) if player.walkthrough.is_some() => html! { <p role="status">{ "Running the program…" }</p> },
        (None, _) => html! { <p role="status">{ "Loading…" }</p> },
        (_, Some(Outcome::Rejected { message } | Outcome::Stopped { message })) => {
            html! { <div class="alert" role="alert"><p>{ message }</p></div> }
        }
        _ => html! { <p>{ "This trace holds no event of the program." }</p> },
    }
}

#[hook]
fn use_playback(player: &PlayerHandle) {
    let dispatcher = player.dispatcher();
    use_effect_with(player.playing.then(|| player.step_by.dwell_millis()), |dwell| {
        let clock = dwell.map(|millis| Interval::new(millis, move || dispatcher.dispatch(Action::Tick)));
        || drop(clock)
    });
}

#[hook]
fn use_keys(player: &PlayerHandle) {
    let dispatcher = player.dispatcher();
    use_effect_with((), |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
            if let Some(action) = event.dyn_ref().and_then(key_action) {
                event.prevent_default();
                dispatcher.dispatch(action);
            }
        });
        || drop(listener)
    });
}

fn key_action(event: &KeyboardEvent) -> Option<Action> {
    if event.alt_key() || event.ctrl_key() || event.meta_key() {
        return None;
    }
    let target = event.target_dyn_into::<Element>();
    let takes_space =
        target.is_some_and(|target| target.matches("button, select, summary, input:not([type=range])") == Ok(true));
    match event.key().as_str() {
        "ArrowLeft" => Some(Action::Step(Direction::Back)),
        "ArrowRight" => Some(Action::Step(Direction::Forward)),
        "PageUp" => Some(Action::TurnPage(Direction::Back)),
        "PageDown" => Some(Action::TurnPage(Direction::Forward)),
        " " if !takes_space => Some(Action::TogglePlay),
        _ => None,
    }
}
