//! A lane for each thread and each object, over which the reader can scrub. The axis counts events, not time.

use hotglass_shared::event::Collection;
use hotglass_shared::ids::{ObjectId, ThreadId};
use hotglass_shared::jvmti::Phase;
use hotglass_shared::narration::{method_name, object_name};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::player::{Action, Activity, Lane, Level, PlayerHandle, on, use_player};
use crate::scene::Scene;
use crate::widgets::percent;

/// A lane is drawn in at most this many pieces, however long the trace.
const RESOLUTION: usize = 400;
const MAX_THREAD_LANES: usize = 40;
const MAX_OBJECT_LANES: usize = 12;
const MAX_METHOD_LANES: usize = 6;

#[component]
pub fn Timeline() -> Html {
    let player = use_player();
    let scene = player.scene();
    let object = player.object();
    let lanes = use_memo((player.revision, object), |_| lanes(&player, &scene, object));

    let (position, length) = (scene.index.position(scene.seq), scene.index.shown().len());
    let scrub = {
        let handle = player.clone();
        on(&player, move |event: InputEvent| {
            let position = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
            let scene = handle.scene();
            let shown = scene.index.shown();
            Action::Seek(shown.get(position).or(shown.last()).copied().unwrap_or_default())
        })
    };
    html! {
        <div class="timeline">
            <div class="lanes">
                { (*lanes).clone() }
                <div class="scrubber">
                    <div class="playhead" style={format!("left:{}", percent(position, length))} />
                    <input type="range" aria-label="Place in the trace" min="0" max={length.to_string()}
                        value={position.to_string()} oninput={scrub} />
                </div>
            </div>
        </div>
    }
}

/// The object on show comes first, so that it stays in sight however many threads there are. The VM's own come last.
fn lanes(player: &PlayerHandle, scene: &Scene, on_show: Option<ObjectId>) -> Html {
    let (threads, objects) = (scene.index.threads(), scene.index.objects());
    let shown = scene.index.shown();
    let (system_threads, program_threads): (Vec<_>, Vec<_>) =
        threads.iter().take(MAX_THREAD_LANES).partition(|(id, _)| scene.is_system_thread(**id));
    let thread_lane = |id: &ThreadId, lane: &Lane<Activity>| {
        let look = |_, activity: Activity| (activity.word(), scene.thread_tone(*id));
        html! {
            <div class="lane">
                <span class="lane-name">{ scene.thread_name(*id) }</span>
                { track(lane, shown.len(), look) }
            </div>
        }
    };
    let object_lane = |id: ObjectId| {
        let look = |position: usize, mark| {
            let seq = shown.get(position).copied().unwrap_or(u64::MAX);
            (scene.recording.mark_layout().state(mark).to_string(), scene.mark_tone(mark, seq))
        };
        let title = format!("Show {}", object_name(&scene.recording, id));
        html! {
            <div class="lane object-lane">
                <button class="lane-name" {title} onclick={on(player, move |_| Action::Pin(Some(id)))}>
                    { scene.object_name(id) }
                </button>
                { objects.get(&id).map(|entry| track(&entry.lane, shown.len(), look)) }
            </div>
        }
    };
    let others = objects.keys().copied().filter(|id| Some(*id) != on_show).take(MAX_OBJECT_LANES - 1);
    let left_out = threads.len().saturating_sub(MAX_THREAD_LANES) + objects.len().saturating_sub(MAX_OBJECT_LANES);
    html! {
        <>
            { on_show.map(object_lane) }
            { phase_lane(scene) }
            { for program_threads.iter().map(|(id, entry)| thread_lane(id, &entry.lane)) }
            { collection_lane(scene) }
            { for others.map(object_lane) }
            { method_lanes(player, scene) }
            { for system_threads.iter().map(|(id, entry)| thread_lane(id, &entry.lane)) }
            if left_out > 0 { <p class="muted">{ format!("{left_out} more lanes are not drawn.") }</p> }
        </>
    }
}

fn phase_lane(scene: &Scene) -> Option<Html> {
    let lane = Some(&scene.index.jvmti.phases).filter(|lane| !lane.is_empty())?;
    let look = |_, phase: Phase| match phase {
        Phase::Live => (phase.to_string(), "tone-unlocked"),
        Phase::Start => (phase.to_string(), "tone-inflating"),
        _ => (phase.to_string(), "tone-neutral"),
    };
    Some(html! {
        <div class="lane object-lane">
            <span class="lane-name">{ "VM phase" }</span>
            { track(lane, scene.index.shown().len(), look) }
        </div>
    })
}

fn collection_lane(scene: &Scene) -> Option<Html> {
    let lane = Some(&scene.index.heap.collections).filter(|lane| !lane.is_empty())?;
    let look = |_, collection| match collection {
        Some(Collection::Young) => ("young", "tone-collecting"),
        Some(Collection::Old) => ("old", "tone-dirty"),
        Some(Collection::Full) => ("full", "tone-dirty"),
        None => ("ended", "tone-neutral"),
    };
    Some(html! {
        <div class="lane object-lane">
            <span class="lane-name">{ "collections" }</span>
            { track(lane, scene.index.shown().len(), look) }
        </div>
    })
}

/// The first few methods that move between tiers.
fn method_lanes(player: &PlayerHandle, scene: &Scene) -> Html {
    let forced = scene.recording.header().is_some_and(|header| header.settings.tier.is_some());
    let moving = scene.index.methods.entries().iter().filter(|(_, entry)| !forced && !entry.nmethods.is_empty());
    html! {
        for (&id, entry) in moving.take(MAX_METHOD_LANES) {
            <div class="lane object-lane">
                <button class="lane-name" title="Show this method" onclick={on(player, move |_| Action::PinMethod(Some(id)))}>
                    { method_name(&scene.recording, id) }
                </button>
                { track(&entry.lane, scene.index.shown().len(), |_, level: Level| (level.words(), level.tone())) }
            </div>
        }
    }
}

/// `look` gives the word and the tone for a value at a position.
fn track<T: Copy, W: Into<AttrValue>>(
    lane: &Lane<T>,
    length: usize,
    look: impl Fn(usize, T) -> (W, &'static str),
) -> Html {
    let piece = |(start, end, value)| {
        let (word, tone) = look(start, value);
        let word: AttrValue = word.into();
        let style = format!("left:{};width:{}", percent(start, length), percent(end - start, length));
        // Roughly what the word needs in the narrowest window.
        let fits = (end - start) * 140 > length * (word.len() + 2);
        html! { <span class={classes!("piece", tone)} data-word={word.clone()} title={word.clone()} {style}>{ fits.then_some(word) }</span> }
    };
    html! { <div class="track">{ for pieces(lane, length).into_iter().map(piece) }</div> }
}

/// Start, end and value of each piece. One too narrow to see is widened, and covers those that follow.
fn pieces<T: Copy>(lane: &Lane<T>, length: usize) -> Vec<(usize, usize, T)> {
    let narrowest = (length / RESOLUTION).max(1);
    let mut pieces = Vec::new();
    let mut start = lane.first().map_or(length, |(first, _)| *first);
    while start < length {
        let next = lane.partition_point(|(position, _)| *position <= start);
        let end = lane.get(next).map_or(length, |(position, _)| *position).max(start + narrowest).min(length);
        pieces.push((start, end, lane[next - 1].1));
        start = end;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_lane_is_drawn_exactly() {
        assert_eq!(pieces(&vec![(2, 'a'), (3, 'b'), (10, 'c')], 10), [(2, 3, 'a'), (3, 10, 'b')]);
    }

    #[test]
    fn a_long_lane_is_covered_by_few_pieces() {
        let lane: Lane<usize> = (0..1_000_000).map(|position| (position, position % 3)).collect();
        let pieces = pieces(&lane, lane.len());
        assert_eq!((pieces.len(), pieces[RESOLUTION - 1].1), (RESOLUTION, lane.len()));
    }
}
