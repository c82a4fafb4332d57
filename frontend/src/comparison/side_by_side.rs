//! The two pictures, and below them the two lists of events.

use std::rc::Rc;

use hotglass_explain::comparison::{Comparison, ending};
use hotglass_explain::narration::count;
use hotglass_trace::record::Outcome;
use yew::prelude::*;

use super::Pair;
use super::progress::{Progress, use_comparison};
use crate::keys::use_player_keys;
use crate::player::{Action, Direction, PlayerHandle};
use crate::views::Views;
use crate::widgets::{Scroller, excerpt};

#[derive(Properties, PartialEq)]
pub(super) struct SideBySideProps {
    pub pair: Pair,
    /// What the reader must know of the two runs' schedules.
    pub note: Option<Html>,
}

#[component]
pub(super) fn SideBySide(SideBySideProps { pair, note }: &SideBySideProps) -> Html {
    match use_comparison(&pair.players) {
        Progress::Done(comparison) => html! { <Compared pair={pair.clone()} note={note.clone()} {comparison} /> },
        Progress::Percent(0) => Html::default(),
        Progress::Percent(percent) => html! {
            <main class="notice">
                <p role="status">{ "Comparing the two runs…" }</p>
                <progress max="100" value={percent.to_string()} aria-label="Compared so far" />
                { pair.back.clone() }
            </main>
        },
    }
}

#[derive(Properties, PartialEq)]
struct ComparedProps {
    pair: Pair,
    note: Option<Html>,
    comparison: Rc<Comparison>,
}

#[component]
fn Compared(ComparedProps { pair, note, comparison }: &ComparedProps) -> Html {
    let Pair { players, titles, back } = pair;
    let (difference, last_row) = (comparison.first_difference, comparison.rows() - 1);
    let row = use_state(|| difference.unwrap_or(0));
    use_effect_with(*row, {
        let (comparison, players) = (comparison.clone(), players.each_ref().map(PlayerHandle::dispatcher));
        move |&row| {
            for (events, player) in comparison.events.iter().zip(players) {
                events.get(row).or(events.last()).inspect(|&&seq| player.dispatch(Action::Seek(seq)));
            }
        }
    });
    let go = |to: usize| {
        let row = row.setter();
        Callback::from(move |()| row.set(to.min(last_row)))
    };
    let (earlier, later) = (go(row.saturating_sub(1)), go(*row + 1));
    use_player_keys(Callback::from({
        let (earlier, later) = (earlier.clone(), later.clone());
        move |action| match action {
            Action::Step(Direction::Back) => earlier.emit(()),
            Action::Step(Direction::Forward) => later.emit(()),
            _ => {}
        }
    }));

    let scenes = players.each_ref().map(|player| player.scene());
    let runs = scenes.each_ref().map(|scene| &*scene.recording);
    let draw_row = |number: usize, (): &()| {
        let hidden = comparison.hidden_difference(runs, number);
        let cell = |side: usize| {
            html! {
                <>
                    <span class="number">{ comparison.seq(side, number) }</span>
                    <span>
                        { comparison.sentence(runs, side, number).map(|sentence| scenes[side].say(&sentence)) }
                        if let Some(quotes) = &hidden { <code class="particulars">{ &quotes[side] }</code> }
                    </span>
                </>
            }
        };
        let class = classes!(
            "pair",
            (number == *row).then_some("current"),
            (Some(number) == difference).then_some("first-difference"),
            difference.is_none_or(|difference| number < difference).then_some("same"),
        );
        html! { <button {class} onclick={go(number).reform(|_| ())}>{ cell(0) }{ cell(1) }</button> }
    };
    let heading = |side: usize| {
        let has_failed = matches!(runs[side].outcome(), Some(Outcome::Failed { .. }));
        let ending = ending(runs[side]);
        html! {
            <div class="run-title">
                <h1 class="clipped">{ &titles[side] }</h1>
                <p class={classes!("ending", "clipped", has_failed.then_some("failed"))} title={ending.clone()}>{ ending }</p>
            </div>
        }
    };
    html! {
        <main class="comparison">
            <div class="schedule-note" role="status">{ note.clone() }</div>
            for (side, player) in players.iter().enumerate() {
                <ContextProvider<PlayerHandle> context={player.clone()}>
                    <Views heading={heading(side)} rival={players[1 - side].clone()} />
                </ContextProvider<PlayerHandle>>
            }
            <div class="transport">
                <button class="button step-back" disabled={*row == 0} onclick={earlier.reform(|_| ())}>{ "← Earlier" }</button>
                <button class="button step-forward" disabled={*row == last_row} onclick={later.reform(|_| ())}>{ "Later →" }</button>
                if let Some(difference) = difference {
                    <button class="button" disabled={*row == difference} onclick={go(difference).reform(|_| ())}>{ "First difference" }</button>
                }
                <p class="sentence" role="status">{ verdict(comparison) }</p>
                { back.clone() }
            </div>
            <Scroller follow={*row as u64}>{ excerpt(&vec![(); comparison.rows()], *row, draw_row) }</Scroller>
        </main>
    }
}

fn verdict(comparison: &Comparison) -> String {
    let steps = |number: usize| count(number as u64, "step", "steps");
    match comparison.first_difference {
        None => format!("The two runs are the same in all {}, and end in the same way.", steps(comparison.rows() - 1)),
        Some(agreed) if comparison.is_inconclusive => {
            format!("They agree for {}, but then a trace stops short, so the rest cannot be compared.", steps(agreed))
        }
        Some(0) => "The two runs differ from their first step.".to_owned(),
        Some(agreed) if agreed + 1 == comparison.rows() => {
            format!("The two runs agree for all {}, but end differently.", steps(agreed))
        }
        Some(agreed) => format!("The two runs agree for {}, and then part at the red line.", steps(agreed)),
    }
}
