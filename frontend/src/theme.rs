//! Light or dark. The system decides until the reader does; `boot.js` applies that choice before the viewer starts.

use gloo::storage::{LocalStorage, Storage};
use gloo::utils::document_element;
use yew::prelude::*;

use crate::dom;

#[component]
pub fn ThemeSwitch() -> Html {
    let onclick = |_| {
        let chosen = document_element().get_attribute("data-theme").filter(|theme| !theme.is_empty());
        let is_dark = chosen.map_or_else(|| dom::prefers("(prefers-color-scheme: dark)"), |theme| theme == "dark");
        let theme = if is_dark { "light" } else { "dark" };
        let _ = document_element().set_attribute("data-theme", theme);
        let _ = LocalStorage::set("hotglass-theme", theme);
    };
    html! {
        <button class="button square theme" title="Light or dark" aria-label="Switch between light and dark" {onclick}>
            <svg class="icon" viewBox="0 0 12 12" aria-hidden="true"><path fill-rule="evenodd" d="M6 0a6 6 0 100 12A6 6 0 006 0zm0 1.2v9.6A4.8 4.8 0 006 1.2z" /></svg>
        </button>
    }
}
