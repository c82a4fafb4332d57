//! Eden, the survivor spaces and the old generation, and what the collector is doing to them.

use hotglass_shared::heap::{HeapLayout, Space};
use hotglass_shared::narration::count;
use hotglass_shared::narration::heap::{bytes, collection_cause, collection_name};
use hotglass_shared::state::Heap;
use hotglass_shared::word::Word;
use yew::prelude::*;

use super::chips::{Chips, Occupant};
use super::old;
use crate::widgets::percent;

const EDEN_CHIPS: usize = 9;
const SURVIVOR_CHIPS: usize = 5;

pub fn card(chips: &Chips, layout: HeapLayout) -> Html {
    let (heap, mut occupants) = (chips.scene.state.heap(), chips.occupants());
    let old_occupants = occupants.split_off(&layout.old.start);
    let young = |space: Space, name: &'static str, used: u64, limit: usize| {
        let region = layout.region(space);
        let end = Word(region.start.0.saturating_add(region.size));
        let within = || occupants.range(region.start..end);
        // The totals of to-space come only as each worker finishes.
        let top = within().next_back().and_then(|(address, occupant)| match occupant {
            Occupant::Object(id) if heap.itemized => {
                Some(address.0 - region.start.0 + chips.scene.recording.object(*id)?.size)
            }
            _ => None,
        });
        html! {
            <div class="space" data-space={name}>
                { heading(name, top.unwrap_or_default().max(used), region.size) }
                { chips.row(within().map(|(_, occupant)| *occupant), limit) }
            </div>
        }
    };
    let survivor = |number: u8| {
        let name = if number == heap.usage.from { "From-space" } else { "To-space" };
        young(Space::Survivor(number), name, heap.usage.survivors[usize::from(number)], SURVIVOR_CHIPS)
    };
    html! {
        <section class="card spaces">
            { status(heap) }
            <div class="young">
                { young(Space::Eden, "Eden", heap.usage.eden, EDEN_CHIPS) }
                { survivor(0) }
                { survivor(1) }
            </div>
            <div class="space" data-space="Old">
                { heading("Old generation", heap.usage.old, layout.old.size) }
                { old::contents(chips, layout, old_occupants) }
            </div>
        </section>
    }
}

fn status(heap: &Heap) -> Html {
    html! {
        <div class="card-title">
            if let Some(active) = &heap.collection {
                <h2>{ format!("GC({}), a {}", active.number, collection_name(active.collection)) }</h2>
                <span class="muted clipped" title={collection_cause(active.cause)}>{ collection_cause(active.cause) }</span>
                <span class="pill tone-collecting">{ "program stopped" }</span>
            } else {
                <h2>{ "Heap" }</h2>
                <span class="muted clipped">
                    { count(heap.collections.into(), "collection", "collections") }{ " so far" }
                    if !heap.itemized { { "; too large to show every object" } }
                </span>
                <span class="pill tone-unlocked">{ "program running" }</span>
            }
        </div>
    }
}

fn heading(name: &'static str, used: u64, size: u64) -> Html {
    let width = percent((used.min(size) >> 3) as usize, (size >> 3) as usize);
    html! {
        <>
            <div class="space-name">
                <b>{ name }</b>
                <span class="muted clipped" title={format!("{} of {}", bytes(used), bytes(size))}>
                    { bytes(used) }<span class="capacity">{ format!(" of {}", bytes(size)) }</span>
                </span>
            </div>
            <div class="gauge tone-neutral"><span style={format!("width:{width}")} /></div>
        </>
    }
}
