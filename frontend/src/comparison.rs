//! Two runs side by side, opened at their first difference and stepped together.

use hotglass_shared::comparison::Comparison;
use hotglass_shared::narration::{count, narrate};
use yew::prelude::*;

use crate::keys::use_player_keys;
use crate::load::use_loaded_player;
use crate::player::{Action, Direction, PlayerHandle, use_player};
use crate::tools::Rival;
use crate::views::Views;
use crate::widgets::{Scroller, excerpt};

#[derive(Properties, PartialEq)]
pub struct ComparisonProps {
    pub rival: Rival,
    pub close: Callback<()>,
}

#[component]
pub fn ComparisonScreen(ComparisonProps { rival, close }: &ComparisonProps) -> Html {
    let players = [use_player(), use_loaded_player(&rival.source, Default::default)];
    let back = html! { <button class="button close-comparison" onclick={close.reform(|_| ())}>{ "Close the comparison" }</button> };
    match players.each_ref().map(|player| &player.loaded) {
        [_, Some(Err(message))] if !players[1].has_picture() => {
            html! { <main class="notice"><div class="alert" role="alert"><p>{ message }</p>{ back }</div></main> }
        }
        [Some(_), Some(_)] => html! { <SideBySide {players} titles={rival.titles.clone()} {back} /> },
        _ => html! { <main class="notice"><p role="status">{ "Loading the other run…" }</p></main> },
    }
}

#[derive(Properties, PartialEq)]
struct SideBySideProps {
    players: [PlayerHandle; 2],
    titles: [String; 2],
    back: Html,
}

#[component]
fn SideBySide(SideBySideProps { players, titles, back }: &SideBySideProps) -> Html {
    let comparison = use_memo((), |()| Comparison::of([&players[0].scene().recording, &players[1].scene().recording]));
    let (difference, last_row) = (comparison.first_difference, comparison.rows().saturating_sub(1));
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
    let pair = |number: usize, (): &()| {
        let cell = |side: usize| {
            let (scene, seq) = (&scenes[side], comparison.seq(side, number));
            let sentence =
                seq.and_then(|seq| scene.recording.event(seq)).map(|it| scene.say(&narrate(&scene.recording, it)));
            let has_just_ended = number == comparison.events[side].len();
            html! {
                <>
                    <span class="number">{ seq }</span>
                    <span>{ sentence }if has_just_ended { <i>{ "This run has ended." }</i> }</span>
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
    let verdict = match difference {
        None => format!("The two runs are the same in all {}.", count(comparison.rows() as u64, "step", "steps")),
        Some(0) => "The two runs differ from their first step.".to_owned(),
        Some(agreed) => {
            format!("The two runs agree for {}, and then part at the red line.", count(agreed as u64, "step", "steps"))
        }
    };
    html! {
        <main class="comparison">
            for (player, title) in players.iter().zip(titles) {
                <ContextProvider<PlayerHandle> context={player.clone()}>
                    <Views title={title.clone()} />
                </ContextProvider<PlayerHandle>>
            }
            <div class="transport">
                <button class="button step-back" disabled={*row == 0} onclick={earlier.reform(|_| ())}>{ "← Earlier" }</button>
                <button class="button step-forward" disabled={*row == last_row} onclick={later.reform(|_| ())}>{ "Later →" }</button>
                if let Some(difference) = difference {
                    <button class="button" disabled={*row == difference} onclick={go(difference).reform(|_| ())}>{ "First difference" }</button>
                }
                <p class="sentence" role="status">{ verdict }</p>
                { back.clone() }
            </div>
            <Scroller follow={*row as u64}>{ excerpt(&vec![(); comparison.rows()], *row, pair) }</Scroller>
        </main>
    }
}
