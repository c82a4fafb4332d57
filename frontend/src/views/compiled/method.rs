//! The tier that a method is in, and how near its counters are to the next.

use hotglass_explain::narration::method_name;
use hotglass_trace::ids::MethodId;
use hotglass_trace::state::Counters;
use yew::prelude::*;

use crate::player::{Action, Level, PlayerHandle, level_tone, on};
use crate::scene::Scene;
use crate::widgets::{Choice, grouped, percent};

/// How many methods the list offers on either side of the one on show.
const CHOICE_REACH: usize = 100;

pub fn summary(player: &PlayerHandle, scene: &Scene, id: MethodId) -> Html {
    let entry = scene.index.methods.entries().get(&id);
    let in_use: Vec<Level> =
        entry.into_iter().flat_map(|entry| entry.in_use(&scene.recording, scene.state)).map(Level::of).collect();
    let best = in_use.iter().copied().max().unwrap_or_default();
    let method = scene.state.compilation().method(id);
    html! {
        <>
            <div class="card-title">
                <h2>{ method_name(&scene.recording, id) }</h2>
                <span class="muted clipped decompile-count">
                    if method.decompile_count > 0 { { format!("decompile count {}", method.decompile_count) } }
                </span>
                { chooser(player, scene, id) }
                <span class={classes!("pill", best.tone())}>{ best.words() }</span>
            </div>
            { ladder(&in_use) }
            <div class="meters">{ counters(scene, method.counters, best) }</div>
        </>
    }
}

fn chooser(player: &PlayerHandle, scene: &Scene, on_show: MethodId) -> Option<Html> {
    let methods = scene.index.methods.entries();
    if methods.len() < 2 {
        return None;
    }
    let mut ids: Vec<MethodId> = methods.range(..on_show).rev().take(CHOICE_REACH).map(|(id, _)| *id).collect();
    ids.reverse();
    ids.extend(methods.range(on_show..).take(CHOICE_REACH).map(|(id, _)| *id));

    let names = ids.iter().map(|id| format!("Stay on {}", method_name(&scene.recording, *id)));
    let options: Vec<String> = std::iter::once("Follow the events".to_owned()).chain(names).collect();
    let chosen = ids.iter().position(|id| Some(*id) == player.pinned_method).map_or(0, |index| index + 1);
    let choose = on(player, move |chosen: usize| Action::PinMethod(ids.get(chosen.wrapping_sub(1)).copied()));
    Some(html! { <Choice class="small chooser" label="Method to show" {options} {chosen} {choose} /> })
}

/// The three tiers. The one that a call enters is lit, and one that only a running loop can enter is outlined.
fn ladder(in_use: &[Level]) -> Html {
    let for_calls = in_use.iter().rfind(|level| level.for_calls).map_or(0, |level| level.number);
    let baseline = match for_calls {
        1 => (1, "level 1: no counting"),
        2 => (2, "level 2: counts only"),
        _ => (3, "level 3: counts and profiles"),
    };
    let rung = |(name, (number, purpose)): (&'static str, (u8, &'static str))| {
        let for_loop = in_use.contains(&Level { number, for_calls: false });
        let class = classes!(level_tone(number), (number == for_calls).then_some("lit"), for_loop.then_some("osr"));
        let purpose = match number {
            _ if for_loop && number != for_calls => format!("level {number}: a running loop only"),
            _ => purpose.to_owned(),
        };
        html! { <li {class}><b>{ name }</b><span>{ purpose }</span></li> }
    };
    let rungs = [("Interpreter", (0, "level 0: counts")), ("C1", baseline), ("C2", (4, "level 4: optimized"))];
    html! { <ol class="ladder">{ for rungs.map(rung) }</ol> }
}

fn counters(scene: &Scene, counters: Option<Counters>, best: Level) -> Html {
    let forced = scene.recording.header().and_then(|header| header.settings.tier);
    let note = match (counters, best.number) {
        _ if let Some(tier) = forced => format!("Nothing is counted: every method runs in the {tier} tier."),
        (_, 1 | 4) => format!("Level {} code counts nothing, because there is no tier to move on to.", best.number),
        (Some(counters), level) if counters.level == level || !best.for_calls && counters.level < level => {
            return meters(counters);
        }
        _ => "It is being counted, but the counts are compared with the thresholds only now and then.".to_owned(),
    };
    html! { <p class="muted">{ note }</p> }
}

fn meters(Counters { level, invocations, back_edges, thresholds, .. }: Counters) -> Html {
    let meter = |name: &'static str, count: u32, threshold: u32, condition: String| {
        let width = format!("width:{}", percent(count.min(threshold) as usize, threshold as usize));
        html! {
            <div class={classes!("meter", level_tone(level), (count >= threshold).then_some("reached"))}>
                <span class="muted">{ name }</span>
                <span class="gauge"><span style={width} /></span>
                <span><b>{ grouped(count.into()) }</b>{ format!(" of {}", grouped(threshold.into())) }</span>
                <span class="muted clipped">{ condition }</span>
            </div>
        }
    };
    let enough_calls = format!("the method, after {} calls", grouped(thresholds.min_invocations.into()));
    html! {
        <>
            { meter("calls", invocations, thresholds.invocations, "compiles the method".to_owned()) }
            { meter("loop turns", back_edges, thresholds.back_edges, "compiles a running loop".to_owned()) }
            { meter("both", invocations.saturating_add(back_edges), thresholds.combined, enough_calls) }
        </>
    }
}
