//! The middle of the screen: one view of the current moment at a time.

mod events;
mod locks;
mod motion;

use yew::prelude::*;

use crate::provenance::Provenance;

struct View {
    title: &'static str,
    /// The component, which reads what it needs from `use_player`.
    draw: fn() -> Html,
}

const VIEWS: &[View] = &[
    View { title: "Locks", draw: || html! { <locks::Locks /> } },
    View { title: "Events", draw: || html! { <events::Events /> } },
];

#[component]
pub fn Views() -> Html {
    let open = use_state(|| 0);
    let tab = |(number, view): (usize, &View)| {
        let (selected, open) = (number == *open, open.setter());
        html! {
            <button role="tab" aria-selected={selected.to_string()} onclick={move |_| open.set(number)}>
                { view.title }
            </button>
        }
    };
    html! {
        <section class="views">
            <div class="tab-bar">
                <div role="tablist">{ for VIEWS.iter().enumerate().map(tab) }</div>
                <Provenance />
            </div>
            <div class="view" role="tabpanel">{ (VIEWS[*open].draw)() }</div>
        </section>
    }
}
