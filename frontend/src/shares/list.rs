//! "Your shares": each with its link, its delete token and the button that removes it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::OwnShare;
use super::claim::Claim;
use crate::load::rest;
use crate::storage;

#[derive(Properties, PartialEq)]
pub struct ShareListProps {
    /// The id of the trace on the screen.
    #[prop_or_default]
    pub trace: Option<String>,
    /// The name of a share that is shown elsewhere.
    #[prop_or_default]
    pub except: Option<String>,
}

#[component]
pub fn ShareList(ShareListProps { trace, except }: &ShareListProps) -> Html {
    let changes = storage::use_changes();
    let (shares, news) = (use_memo(changes, |_| super::all()), use_state(|| None));
    let tell = use_callback(news.setter(), |text, news| news.set(Some(text)));
    let listed: Vec<&OwnShare> = shares.iter().filter(|own| Some(&own.share) != except.as_ref()).collect();
    let row = |own: &&OwnShare| {
        let title = own.title.clone().unwrap_or_else(|| format!("Trace {:.12}", own.id));
        let is_on_screen = Some(&own.id) == trace.as_ref();
        html! {
            <details class="own-share" key={own.share.clone()}>
                <summary class="clipped">
                    <b>{ title }</b>
                    <span class="muted">
                        { own.uploaded_at.map(|millis| format!(" · {}", storage::local_time(millis))) }
                        { is_on_screen.then_some(" · this trace") }
                    </span>
                </summary>
                { copyable("listed-link", "The link", own.link(&own.place)) }
                { token_field("listed-token", own) }
                <Removal own={(*own).clone()} class="remove-listed" done={&tell}>
                    <a class="button" href={own.link(&own.place)}>{ "Open" }</a>
                </Removal>
            </details>
        }
    };
    html! {
        <section class="own-shares" aria-label="Your shares">
            if !listed.is_empty() { <h2 class="caption">{ if except.is_some() { "Your other shares" } else { "Your shares" } }</h2> }
            <div>{ for listed.iter().map(row) }</div>
            <Claim done={tell} />
            if let Some(news) = *news { <p class="news" role="status">{ news }</p> }
        </section>
    }
}

#[derive(Clone)]
enum Stage {
    Offered,
    Removing,
    Failed(String),
    /// The server does not have it. It may have been started with another store, so the token is kept until asked.
    Missing,
}

#[derive(Properties, PartialEq)]
pub struct RemovalProps {
    pub own: OwnShare,
    pub class: Classes,
    /// Is given a sentence for the reader.
    pub done: Callback<&'static str>,
    /// Other buttons for the same row.
    pub children: Html,
}

/// The button that removes a share. The browser forgets the share only once the server has removed it.
#[component]
pub fn Removal(RemovalProps { own, class, done, children }: &RemovalProps) -> Html {
    let stage = use_state(|| Stage::Offered);
    let onclick = {
        let (own, stage, done) = (own.clone(), stage.setter(), done.clone());
        move |_| yew::platform::spawn_local(remove(own.clone(), stage.clone(), done.clone()))
    };
    let forget = {
        let own = own.clone();
        move |_| own.forget()
    };
    html! {
        <>
            if let Stage::Failed(error) = &*stage { <p class="alert" role="alert">{ format!("The share was not removed: {error}") }</p> }
            if let Stage::Missing = *stage {
                <p class="alert" role="alert">
                    { "The server does not have this share. It was removed earlier, or the server now uses another store. " }
                    <button class="link forget-share" onclick={forget}>{ "Forget its link and token" }</button>
                </p>
            }
            <div class="actions">
                { children.clone() }
                <button class={classes!("button", class.clone())} disabled={matches!(*stage, Stage::Removing)} {onclick}>{ "Remove this share" }</button>
            </div>
        </>
    }
}

async fn remove(own: OwnShare, stage: UseStateSetter<Stage>, done: Callback<&'static str>) {
    stage.set(Stage::Removing);
    match rest::remove_share(&own.receipt()).await {
        Ok(()) => {
            own.forget();
            done.emit("The share is removed, and its link no longer opens.");
        }
        Err(_) if rest::has_share(&own.id, &own.share).await == Ok(false) => stage.set(Stage::Missing),
        Err(error) => stage.set(Stage::Failed(error)),
    }
}

pub fn token_field(class: &'static str, own: &OwnShare) -> Html {
    html! {
        <>
            if own.is_stored() {
                { copyable(class, "The delete token, which this browser remembers", own.delete_token.clone()) }
            } else {
                <p class="alert" role="alert">{ "This browser has no room for the delete token. Copy it before you leave the page." }</p>
                { copyable(class, "The delete token", own.delete_token.clone()) }
            }
        </>
    }
}

pub fn copyable(class: &'static str, label: &'static str, value: String) -> Html {
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! { <label class="copyable"><span class="muted">{ label }</span><input {class} readonly=true {value} onfocus={select} /></label> }
}
