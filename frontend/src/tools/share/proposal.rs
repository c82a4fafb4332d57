//! The Share panel before an upload: what would be sent, and the button that sends it.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use hotglass_explain::narration::count;
use hotglass_trace::evidence::Report;
use sha2::{Digest, Sha256};
use yew::prelude::*;

use super::contents::Contents;
use super::sharer::{Activity, Sharer};
use super::{Download, notes};
use crate::load::{TraceFile, import};
use crate::shares::ShareList;
use crate::widgets::{self, grouped};

/// The bytes that the reader can look through, and that are then sent.
struct Upload {
    bytes: Rc<[u8]>,
    /// The id that the server will give them.
    id: String,
}

/// What is sent by default, and what is sent if the reader includes an import's environment.
type Uploads = (Upload, Option<Upload>);

#[derive(Properties, PartialEq)]
pub struct ProposalProps {
    pub sharer: Sharer,
    pub file: TraceFile,
}

#[component]
pub fn Proposal(ProposalProps { sharer, file }: &ProposalProps) -> Html {
    let (uploads, opts_in, shows_contents) = (use_state(|| None), use_state(|| false), use_state(|| false));
    use_effect_with(file.clone(), {
        let uploads = uploads.setter();
        let has_environment = sharer.player.scene().recording.evidence().is_some_and(Report::has_environment);
        move |file| {
            let file = file.clone();
            yew::platform::spawn_local(async move { uploads.set(Some(prepare(&file, has_environment).await)) });
        }
    });
    let chosen =
        uploads.iter().flatten().next().map(|(plain, full)| full.as_ref().filter(|_| *opts_in).unwrap_or(plain));
    let offer = |(_, with_environment): &Uploads| {
        let Some(Upload { bytes, .. }) = chosen else { return Html::default() };
        let show_contents = |shows: bool| {
            let shows_contents = shows_contents.setter();
            Callback::from(move |()| shows_contents.set(shows))
        };
        let opt_in = {
            let opts_in = opts_in.clone();
            move |_| opts_in.set(!*opts_in)
        };
        let upload = {
            let (sharer, bytes) = (sharer.clone(), bytes.clone());
            move |_| sharer.upload(bytes.clone())
        };
        html! {
            <>
                { summary(sharer) }
                if with_environment.is_some() {
                    <label class="opt-in">
                        <input type="checkbox" checked={*opts_in} onchange={opt_in} />
                        { "Include the command line and environment variables, which can hold secrets" }
                    </label>
                }
                <button class="link show-contents" onclick={show_contents(true).reform(|_| ())}>{ "See everything that will be uploaded…" }</button>
                if *shows_contents { <Contents trace={bytes} notes={sharer.notes_to_upload()} close={show_contents(false)} /> }
                { notes::editor(sharer) }
                if let Some(error) = sharer.status.error_of(Activity::Uploading) { <p class="alert sentence-case" role="alert">{ error }</p> }
                <div class="actions">
                    <button class="button primary upload" onclick={upload}>{ "Upload and get a link" }</button>
                    { notes::add_button(sharer) }
                    <Download />
                </div>
            </>
        }
    };
    html! {
        <>
            if sharer.status.activity == Activity::Uploading {
                <p class="uploading" role="status">{ "Uploading… It goes on if you close this panel." }</p>
            } else {
                { widgets::fetched(&uploads, offer) }
            }
            <ShareList trace={chosen.map(|upload| upload.id.clone())} />
        </>
    }
}

async fn prepare(file: &TraceFile, has_environment: bool) -> Result<Uploads, String> {
    let trace = file.bytes().await?;
    let upload = async |keeps_environment| {
        let bytes = import::for_upload(&trace, keeps_environment).await?;
        Ok::<_, String>(Upload { id: content_id(&bytes).await, bytes: bytes.into() })
    };
    Ok((upload(false).await?, if has_environment { Some(upload(true).await?) } else { None }))
}

/// A piece at a time, so that the page goes on answering.
async fn content_id(bytes: &[u8]) -> String {
    let mut digest = Sha256::new();
    for piece in bytes.chunks(1 << 20) {
        digest.update(piece);
        TimeoutFuture::new(0).await;
    }
    hex::encode(digest.finalize())
}

fn summary(sharer: &Sharer) -> Html {
    let (scene, notes) = (sharer.player.scene(), sharer.notes_to_upload());
    let sources = scene.recording.header().map_or(&[][..], |header| &header.program.sources);
    let events = grouped(scene.recording.events().len() as u64);
    let names: Vec<&str> = sources.iter().take(3).map(|source| source.name.as_str()).collect();
    let more =
        if sources.len() > names.len() { format!(" and {} more", sources.len() - names.len()) } else { String::new() };
    html! {
        <>
            <p>{ format!("This uploads the whole trace to {}:", gloo::utils::window().location().host().unwrap_or_default()) }</p>
            <ul class="disclosure">
                if sharer.player.is_import() {
                    <li>{ format!("the files' names, and the {events} lines that were kept") }</li>
                    <li>{ "what was drawn from them, with the names of classes, methods and threads" }</li>
                } else {
                    if !names.is_empty() { <li>{ format!("the source code of {}{more}", names.join(", ")) }</li> }
                    <li>{ "the program's arguments, settings, bytecode and machine code" }</li>
                    <li>{ format!("{events} events, with all that it printed and the names of its threads") }</li>
                }
                if !notes.is_empty() { <li>{ count(notes.len() as u64, "note", "notes") }</li> }
            </ul>
            <p class="muted">{ "It is in no public list, but anyone with the link can see it." }</p>
        </>
    }
}
