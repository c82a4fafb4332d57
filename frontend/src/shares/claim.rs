//! Takes the link and the delete token of a share that was made elsewhere, and makes it one of this browser's.

use gloo::utils::window;
use hotglass_api::Receipt;
use sha2::{Digest, Sha256};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::OwnShare;
use crate::address::{self, Page};
use crate::load::{Source, rest};

const TRACE_ID_DIGITS: usize = 64;
const SHARE_NAME_BYTES: usize = 16;

#[derive(Properties, PartialEq)]
pub struct ClaimProps {
    /// Is given a sentence for the reader.
    pub done: Callback<&'static str>,
}

#[component]
pub fn Claim(ClaimProps { done }: &ClaimProps) -> Html {
    let link = use_state(|| match address::page() {
        Page::Trace(Source::Stored { id, .. }) => trace_page(&id),
        _ => String::new(),
    });
    let (token, error) = (use_state(String::new), use_state(|| None));
    let field = |class: &'static str, label: &'static str, text: &UseStateHandle<String>| {
        let setter = text.setter();
        let oninput = move |event: InputEvent| setter.set(event.target_unchecked_into::<HtmlInputElement>().value());
        html! {
            <label class="copyable">
                <span class="muted">{ label }</span>
                <input {class} value={(**text).clone()} spellcheck="false" autocomplete="off" {oninput} />
            </label>
        }
    };
    let onsubmit = {
        let (link, token, error, done) = (link.clone(), token.clone(), error.setter(), done.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let (link, token, error, done) = (link.clone(), token.clone(), error.clone(), done.clone());
            yew::platform::spawn_local(async move {
                let claimed = claim(&link, &token).await;
                if claimed.is_ok() {
                    token.set(String::new());
                    done.emit("It is among your shares now, so you can remove it or edit its notes.");
                }
                error.set(claimed.err());
            });
        }
    };
    html! {
        <details class="claim">
            <summary>{ "Enter the delete token of a share made elsewhere" }</summary>
            <form {onsubmit}>
                { field("claim-link", "Its link, or the trace's id", &link) }
                { field("claim-token", "Its delete token", &token) }
                if let Some(error) = &*error { <p class="alert sentence-case" role="alert">{ error }</p> }
                <div class="actions"><button class="button" disabled={token.trim().is_empty()}>{ "Add to your shares" }</button></div>
            </form>
        </details>
    }
}

async fn claim(link: &str, token: &str) -> Result<(), String> {
    let id = link.split(|it: char| !it.is_ascii_hexdigit()).find(|digits| digits.len() == TRACE_ID_DIGITS);
    let id = id.ok_or("That is not a share's link, which has /t/ and the trace's id of 64 digits and letters.")?;
    // A token that is copied from the API's answer may come with its quotes.
    let delete_token = token.trim_matches(|it: char| !it.is_ascii_alphanumeric()).to_owned();
    // The server names a share by the hash of its token, so asking for that name checks the token without sending it.
    let share = hex::encode(&Sha256::digest(&delete_token)[..SHARE_NAME_BYTES]);
    if !rest::has_share(id, &share).await? {
        return Err("This server has no share of that trace with that delete token.".to_owned());
    }
    if super::find(&share).is_none() {
        OwnShare::of(Receipt { id: id.to_owned(), url: trace_page(id), share, delete_token }).remember();
    }
    Ok(())
}

fn trace_page(id: &str) -> String {
    format!("{}/t/{id}", window().location().origin().unwrap_or_default())
}
