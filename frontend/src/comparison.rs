//! Two runs side by side, opened at their first difference and stepped together.
//!
//! Where one fails and the other does not, that may be the schedule's doing alone. So the other's schedules are
//! searched, and one that fails takes its place.

mod counter_search;
mod progress;
mod side_by_side;

use hotglass_explain::comparison::schedule_caveat;
use yew::prelude::*;

use self::counter_search::{CounterSearch, Suspect};
use self::side_by_side::SideBySide;
use crate::load::{Source, use_loaded_player};
use crate::player::{PlayerHandle, use_player};
use crate::tools::Rival;

#[derive(Properties, PartialEq)]
pub struct ComparisonProps {
    pub rival: Rival,
    pub close: Callback<()>,
}

/// The two runs, and what goes with them wherever they are drawn.
#[derive(Clone, PartialEq)]
struct Pair {
    players: [PlayerHandle; 2],
    titles: [String; 2],
    /// The button that closes the comparison.
    back: Html,
}

#[component]
pub fn ComparisonScreen(ComparisonProps { rival, close }: &ComparisonProps) -> Html {
    let players = [use_player(), use_loaded_player(&rival.source, Default::default)];
    let back = html! { <button class="button close-comparison" onclick={close.reform(|_| ())}>{ "Close the comparison" }</button> };
    if let Some(Err(message)) = players[1].loaded.as_ref().filter(|loaded| loaded.is_err() && !players[1].has_picture())
    {
        return html! { <main class="notice"><div class="alert" role="alert"><p>{ message }</p>{ back }</div></main> };
    } else if players.iter().any(|player| player.loaded.is_none()) {
        return loading();
    }
    let pair = Pair { players, titles: rival.titles.clone(), back };
    match Suspect::of(&pair.players) {
        // A file stays in the browser until the reader says otherwise, and a search would send its program away.
        Some(suspect) => {
            html! { <CounterSearch {pair} {suspect} starts_at_once={matches!(rival.source, Source::Variation { .. })} /> }
        }
        None => html! { <SideBySide note={pair.caveat().map(Html::from)} {pair} /> },
    }
}

fn loading() -> Html {
    html! { <main class="notice"><p role="status">{ "Loading the other run…" }</p></main> }
}

impl Pair {
    fn caveat(&self) -> Option<String> {
        let scenes = self.players.each_ref().map(|player| player.scene());
        schedule_caveat(scenes.each_ref().map(|scene| &*scene.recording))
    }
}
