//! The screen that plays one trace: its layout, its keys and its clock.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::{Interval, Timeout};
use hotglass_shared::trace::Outcome;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::address;
use crate::code::Code;
use crate::comparison::ComparisonScreen;
use crate::evidence::EvidenceScreen;
use crate::load::{Source, use_loaded_player};
use crate::moment::Moment;
use crate::player::{Action, Direction, Player, PlayerHandle, on};
use crate::report::Report;
use crate::story::Story;
use crate::timeline::Timeline;
use crate::tools::{Rival, Tools, Turns};
use crate::transport::Transport;
use crate::views::Views;

#[derive(Properties, PartialEq)]
pub struct ScreenProps {
    pub source: Source,
    pub open: Callback<Source>,
}

#[component]
pub fn Screen(ScreenProps { source, open }: &ScreenProps) -> Html {
    let (player, rival) = (use_loaded_player(source, Moment::read), use_state(|| None));
    use_playback(&player);
    use_remembered_place(&player, source.has_address());
    use_key_listener(if rival.is_some() { Callback::noop() } else { on(&player, |action| action) });
    let compare = Callback::from({
        let rival = rival.setter();
        move |chosen: Option<Rival>| rival.set(chosen)
    });

    let failure = player.loaded.clone().and_then(Result::err).map(|message| {
        let again = source.clone();
        html! {
            <div class="alert" role="alert">
                <p class="sentence-case">{ message }</p>
                if source.has_address() {
                    <button class="button" onclick={open.reform(move |_| again.clone())}>{ "Try again" }</button>
                } else if matches!(source, Source::Files(_)) {
                    <button class="button back" onclick={|_| _ = gloo::utils::history().back()}>{ "← Back" }</button>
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
            if let Some(rival) = (*rival).clone() {
                <ComparisonScreen {rival} close={compare.reform(|()| None)} />
            } else if player.is_import() {
                <Tools {open} compare={Callback::noop()} />
                <EvidenceScreen />
            } else {
                <Tools {open} compare={compare.reform(Some)} />
                <main class="screen">
                    if player.chapters.is_empty() { <Report /> } else { <Story /> }
                    <Views />
                    <Code />
                    <footer class="time">
                        <Transport />
                        <Turns {open} />
                        <Timeline />
                    </footer>
                </main>
            }
        </ContextProvider<PlayerHandle>>
    }
}

fn without_picture(player: &Player) -> Html {
    match (&player.loaded, player.scene().recording.outcome()) {
        (None, _) if player.walkthrough.is_some() => html! { <p role="status">{ "Running the program…" }</p> },
        (None, _) if let Some(percent) = player.progress => html! {
            <p role="status">{ format!("Reading it in your browser… {percent}%") }<progress max="100" value={percent.to_string()} /></p>
        },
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

/// Keeps the place in the address, for a reload or a return. Browsers limit how often that may change.
#[hook]
fn use_remembered_place(player: &PlayerHandle, has_address: bool) {
    let moment = player.moment(player.chosen_view.as_ref().map(|(name, _)| &**name));
    use_effect_with((has_address && player.loaded == Some(Ok(()))).then_some(moment), |moment| {
        let timeout =
            moment.clone().map(|moment| Timeout::new(80, move || address::set_parameters(&moment.parameters())));
        || drop(timeout)
    });
}

/// Gives `act` what each key asks for.
#[hook]
pub fn use_key_listener(act: Callback<Action>) {
    use_effect_with(act, |act| {
        let act = act.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
            if let Some(action) = event.dyn_ref().and_then(key_action) {
                event.prevent_default();
                act.emit(action);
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
    if target.as_ref().is_some_and(|target| target.matches("textarea, .copyable input") == Ok(true)) {
        return None;
    }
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
