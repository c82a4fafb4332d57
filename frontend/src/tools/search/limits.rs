//! What a search tries, and what it counts as a failure. A change starts it again.

use hotglass_trace::exploration::{MemoryModel, SearchLimits};
use yew::prelude::*;

pub fn form(limits: SearchLimits, change: &Callback<SearchLimits>) -> Html {
    let tick = |class: &'static str, label: &'static str, checked: bool, changed: SearchLimits| {
        html! { <label {class}><input type="checkbox" {checked} onchange={change.reform(move |_| changed)} />{ label }</label> }
    };
    let SearchLimits { fail_on_race, distrust_sleeps, distrust_wakeups, memory, .. } = limits;
    let has_buffers = memory == MemoryModel::Tso;
    let other_memory = if has_buffers { MemoryModel::Sc } else { MemoryModel::Tso };
    html! {
        <div class="limits">
            <p class="muted">
                { "The program runs again and again, with its threads switched at other points. A deadlock, an uncaught \
                   exception, a lost update or a broken rule of the VM counts as a failure." }
            </p>
            { tick("fail-on-race", "So does a data race", fail_on_race, SearchLimits { fail_on_race: !fail_on_race, ..limits }) }
            { tick("distrust-sleeps", "A sleep or a timeout may end while the others are held up", distrust_sleeps,
                SearchLimits { distrust_sleeps: !distrust_sleeps, ..limits }) }
            { tick("distrust-wakeups", "A wait may end for no reason, and notify may pick any waiter", distrust_wakeups,
                SearchLimits { distrust_wakeups: !distrust_wakeups, ..limits }) }
            { tick("store-buffers", "A write may linger in a store buffer, as on x86", has_buffers,
                SearchLimits { memory: other_memory, ..limits }) }
        </div>
    }
}
