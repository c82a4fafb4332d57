//! The age table, from which the next tenuring threshold comes.

use hotglass_explain::narration::heap::bytes;
use hotglass_trace::heap::MAX_AGE;
use hotglass_trace::state::Heap;
use yew::prelude::*;

use crate::widgets::percent;

/// HotSpot's default threshold under CMS.
const MIN_COLUMNS: u8 = 6;

pub fn card(heap: &Heap) -> Option<Html> {
    let ages = heap.ages?;
    let size = |age: u8| ages.bytes[usize::from(age)];
    let oldest = (1..=MAX_AGE).rfind(|&age| size(age) > 0).unwrap_or_default();
    let scale = ages.bytes.iter().copied().fold(ages.desired, u64::max);
    let column = |age: u8| {
        let height = percent((size(age) >> 3) as usize, (scale >> 3) as usize);
        html! {
            <div class={classes!("age", (age >= heap.threshold).then_some("due"))} title={format!("{} at age {age}", bytes(size(age)))}>
                <div><span style={format!("height:{height}")} /></div>
                { age }
            </div>
        }
    };
    let total = ages.bytes.iter().copied().fold(0, u64::saturating_add);
    let verdict = if ages.threshold() <= heap.threshold { "over" } else { "against" };
    Some(html! {
        <section class="card ages">
            <div>
                <h2>{ "Age table, from the last young collection" }</h2>
                <p>
                    { "Tenuring threshold " }<b>{ heap.threshold }</b>
                    <span class="muted">{ format!(": {} survived, {verdict} a target of {}.", bytes(total), bytes(ages.desired)) }</span>
                </p>
            </div>
            <div class="age-table">{ for (1..=oldest.max(heap.threshold).clamp(MIN_COLUMNS, MAX_AGE)).map(column) }</div>
        </section>
    })
}
