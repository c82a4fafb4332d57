//! The top bar, and the page that the address or an opened file asks for.

use web_sys::{HtmlInputElement, Location};
use yew::prelude::*;

use crate::home::Home;
use crate::load::Source;
use crate::screen::Screen;

#[component]
pub fn App() -> Html {
    let source = use_state(|| source_at(&gloo::utils::window().location()));
    // A new key gives the screen a new player.
    let attempt = use_state(|| 0_u32);

    let reload = {
        let attempt = attempt.clone();
        Callback::from(move |()| attempt.set(*attempt + 1))
    };
    let open_file = {
        let (source, reload) = (source.clone(), reload.clone());
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            if let Some(file) = input.files().and_then(|files| files.get(0)) {
                source.set(Some(Source::File(file)));
                reload.emit(());
            }
            // Otherwise choosing the same file again, after a new run, would go unnoticed.
            input.set_value("");
        }
    };

    html! {
        <>
            <header class="top-bar">
                <a class="brand" href="/">{ "Hotglass" }</a>
                <a href="/">{ "Walkthroughs" }</a>
                <label class="button open-file">
                    { "Open a trace…" }
                    <input type="file" accept=".hgt" onchange={open_file} />
                </label>
            </header>
            <div class="page">
                if let Some(source) = (*source).clone() {
                    <Screen key={*attempt} {source} {reload} />
                } else {
                    <Home />
                }
            </div>
        </>
    }
}

fn source_at(location: &Location) -> Option<Source> {
    let run = location.search().ok()?.strip_prefix("?run=").map(str::to_owned);
    match location.pathname().ok()?.trim_matches('/').split_once('/')? {
        ("w", id) => Some(Source::Walkthrough { id: id.to_owned(), run }),
        ("r", id) => Some(Source::Run(id.to_owned())),
        _ => None,
    }
}
