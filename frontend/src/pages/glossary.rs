//! Every term, with the walkthrough that shows it.

use gloo::utils::{document, window};
use hotglass_explain::glossary::Term;
use yew::prelude::*;

use crate::glossary::use_glossary;
use crate::{hosting, widgets};

#[component]
pub fn Glossary() -> Html {
    let terms = use_glossary();
    // The browser looked for the term before it was there.
    use_effect_with(terms.is_some(), |_| {
        let id = window().location().hash().unwrap_or_default();
        document().get_element_by_id(id.trim_start_matches('#')).inspect(|term| term.scroll_into_view());
    });
    let entry = |term: &Term| {
        html! {
            <div id={term.id()}>
                <dt>{ &term.term }</dt>
                <dd>{ &term.meaning }{ " " }<a href={hosting::walkthrough_page(&term.walkthrough)}>{ "See it happen" }</a></dd>
            </div>
        }
    };
    html! {
        <main class="home">
            <h1>{ "Glossary" }</h1>
            { widgets::fetched(&terms, |terms| html! { <dl class="glossary">{ for terms.iter().map(entry) }</dl> }) }
        </main>
    }
}
