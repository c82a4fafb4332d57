//! A row in a card of named fields.

use yew::prelude::*;

use super::arrows::Anchor;

pub fn row((name, meaning): (&'static str, &'static str), value: Html, changed: bool, anchor: Option<Anchor>) -> Html {
    html! {
        <div class={classes!(changed.then_some("changed"))} data-field={name} data-anchor={anchor.map(Anchor::name)}>
            <dt title={meaning}>{ name }</dt>
            <dd>{ value }</dd>
        </div>
    }
}
