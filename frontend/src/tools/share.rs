//! "Share this moment": says what would be uploaded, uploads it, and gives the link.

use gloo::storage::{LocalStorage, Storage};
use hotglass_shared::api::{Note, Receipt, Share};
use hotglass_shared::evidence::Report;
use hotglass_shared::narration::count;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use crate::load::{TraceFile, import, rest};
use crate::player::{Action, Player, use_player};
use crate::widgets::grouped;
use crate::{notes, views};

const MAX_NOTE_CHARACTERS: &str = "4000";

#[derive(Clone, PartialEq)]
enum Stage {
    /// With what went wrong, or was done, last time.
    Proposing(Option<Result<&'static str, String>>),
    Working,
    Shared {
        receipt: Receipt,
        link: String,
    },
}

#[component]
pub fn SharePanel() -> Html {
    let (player, stage, draft) = (use_player(), use_state(|| Stage::Proposing(None)), use_node_ref());
    let opts_in = use_state(|| false);
    let has_environment = player.scene().recording.evidence().is_some_and(Report::has_environment);
    let redacts = has_environment && !*opts_in;
    let Some(file) = player.file.clone() else { return Html::default() };
    let take_draft = {
        let (draft, seq, player) = (draft.clone(), player.seq, player.dispatcher());
        move || {
            let field = draft.cast::<HtmlTextAreaElement>()?;
            let note =
                Some(Note { seq, text: field.value().trim().to_owned() }).filter(|note| !note.text.is_empty())?;
            field.set_value("");
            player.dispatch(Action::AddNote(note.clone()));
            Some(note)
        }
    };
    let upload = {
        let (stage, player, take_draft, file) = (stage.setter(), player.clone(), take_draft.clone(), file.clone());
        move |_| {
            let (stage, file, place) = (stage.clone(), file.clone(), place_parameters(&player));
            let share = Share { notes: player.notes.iter().cloned().chain(take_draft()).collect() };
            stage.set(Stage::Working);
            yew::platform::spawn_local(async move {
                stage.set(
                    publish(&file, redacts, &share, &place)
                        .await
                        .unwrap_or_else(|error| Stage::Proposing(Some(Err(error)))),
                );
            });
        }
    };
    let removal = |receipt: Receipt, label: &'static str| {
        let stage = stage.setter();
        let onclick = move |_| yew::platform::spawn_local(withdraw(receipt.clone(), stage.clone()));
        html! { <button class="button remove-share" {onclick}>{ label }</button> }
    };
    let own = player.share.as_ref().and_then(|share| LocalStorage::get::<Receipt>(storage_key(share)).ok());
    let contents = match &*stage {
        Stage::Working => html! { <p role="status">{ "Uploading…" }</p> },
        Stage::Shared { receipt, link } => {
            html! { <>{ links(receipt, link) }{ removal(receipt.clone(), "Remove this share") }</> }
        }
        Stage::Proposing(news) => html! {
            <>
                { disclosure(&player) }
                if has_environment {
                    <label class="opt-in">
                        <input type="checkbox" checked={*opts_in} onchange={move |_| opts_in.set(!*opts_in)} />
                        { "Include the command line and environment variables, which can hold secrets" }
                    </label>
                }
                { notes::list(&player, true) }
                <textarea ref={draft} rows="2" maxlength={MAX_NOTE_CHARACTERS} aria-label="A note on this event"
                    placeholder={format!("A note on event {}, if you like", player.seq)} />
                if let Some(Ok(done)) = news { <p role="status">{ *done }</p> }
                if let Some(Err(error)) = news { <p class="alert" role="alert">{ error }</p> }
                <div class="actions">
                    <button class="button primary upload" onclick={upload}>{ "Upload and get a link" }</button>
                    <button class="button add-note" onclick={move |_| _ = take_draft()}>{ "Add note" }</button>
                    { download(&file) }
                    { own.map(|receipt| removal(receipt, "Remove the share that you opened")) }
                </div>
            </>
        },
    };
    html! { <div class="card popover sharing"><h2>{ "Share this moment" }</h2>{ contents }</div> }
}

/// `None` for a file that the reader has already.
pub fn download(file: &TraceFile) -> Option<Html> {
    let TraceFile::Address(address) = file else { return None };
    Some(html! { <a class="button download" href={address.clone()} download="trace.hgt">{ "Download" }</a> })
}

fn disclosure(player: &Player) -> Html {
    let scene = player.scene();
    let sources = scene.recording.header().map_or(&[][..], |header| &header.program.sources);
    let events = grouped(scene.recording.events().len() as u64);
    let names: Vec<&str> = sources.iter().take(3).map(|source| source.name.as_str()).collect();
    let more =
        if sources.len() > names.len() { format!(" and {} more", sources.len() - names.len()) } else { String::new() };
    html! {
        <>
            <p>{ format!("This uploads the whole trace to {}:", gloo::utils::window().location().host().unwrap_or_default()) }</p>
            <ul class="disclosure">
                if player.is_import() {
                    <li>{ format!("the files' names, and the {events} lines that were read, as shown on the right") }</li>
                    <li>{ "what was drawn from them, with the names of classes, methods and threads" }</li>
                } else {
                    if !names.is_empty() { <li>{ format!("the source code of {}{more}", names.join(", ")) }</li> }
                    <li>{ "the program's arguments, settings, bytecode and machine code" }</li>
                    <li>{ format!("{events} events, with all that it printed and the names of its threads") }</li>
                }
                if !player.notes.is_empty() { <li>{ count(player.notes.len() as u64, "note", "notes") }</li> }
            </ul>
            <p class="muted">{ "It is listed nowhere, but anyone with the link can see it." }</p>
        </>
    }
}

fn links(receipt: &Receipt, link: &str) -> Html {
    let field = |class: &'static str, label: &'static str, value: String| {
        let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
        html! { <label class="copyable"><span class="muted">{ label }</span><input {class} readonly=true {value} onfocus={select} /></label> }
    };
    let frame =
        format!(r#"<iframe src="{}" width="100%" height="640" title="Hotglass"></iframe>"#, link.replace('&', "&amp;"));
    html! {
        <>
            { field("share-link", "The link opens at this event, in this view", link.to_owned()) }
            { field("share-frame", "To embed it in a page", frame) }
            { field("share-token", "The delete token. This browser remembers it; keep it to remove the share from elsewhere", receipt.delete_token.clone()) }
        </>
    }
}

fn place_parameters(player: &Player) -> String {
    let walkthrough = player.program_of.as_ref().map(|id| format!("&of={id}"));
    player.moment(Some(views::open_view(player))).query() + &walkthrough.unwrap_or_default()
}

async fn publish(file: &TraceFile, redacts: bool, share: &Share, place: &str) -> Result<Stage, String> {
    let whole = file.bytes().await?;
    let receipt = rest::upload(&if redacts { import::without_environment(&whole).await? } else { whole }).await?;
    if !share.notes.is_empty()
        && let Err(error) = rest::set_share(&receipt, share).await
    {
        let _ = rest::remove_share(&receipt).await;
        return Err(error);
    }
    let _ = LocalStorage::set(storage_key(&receipt.share), &receipt);
    Ok(Stage::Shared { link: format!("{}?share={}{place}", receipt.url, receipt.share), receipt })
}

async fn withdraw(receipt: Receipt, stage: UseStateSetter<Stage>) {
    let removed = rest::remove_share(&receipt).await.inspect(|()| LocalStorage::delete(storage_key(&receipt.share)));
    stage.set(Stage::Proposing(Some(removed.map(|()| "The share is removed, and its link no longer opens."))));
}

fn storage_key(share: &str) -> String {
    format!("hotglass-share-{share}")
}
