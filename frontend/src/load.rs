//! Brings a trace to the player, from the server or from a file.

pub mod rest;
mod stream;

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use hotglass_shared::api::RunRequest;
use hotglass_shared::file::Decoder;
use hotglass_shared::walkthrough::run_name;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::player::{Action, Player, PlayerHandle};

/// How much of a file is decoded before the browser gets to draw.
const FILE_SLICE: usize = 64 * 1024;

#[derive(Clone, PartialEq)]
pub enum Source {
    /// Starts a run of a walkthrough: its own, or the one with this name.
    Walkthrough {
        id: String,
        run: Option<String>,
    },
    /// A run that the server has, perhaps of a walkthrough's program.
    Run {
        id: String,
        walkthrough: Option<String>,
    },
    /// Starts a run that one of the tools asked for. `origin` tells the reader how it came about.
    Variation {
        request: Box<RunRequest>,
        arrival: Arrival,
        origin: String,
    },
    File(web_sys::File),
}

/// Where a variation opens.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// As the other half of a comparison, which leaves the page's address alone.
    AtStart,
    AtFinding,
    /// At this event, with the reader still choosing threads.
    Steering(u64),
}

/// The player that records go to, for as long as its component lives.
type Destination = std::rc::Weak<UseReducerDispatcher<Player>>;

/// A player that fills with the source's records.
#[hook]
pub fn use_loaded_player(source: &Source) -> PlayerHandle {
    let player = use_reducer(Player::default);
    let listener = Rc::new(player.dispatcher());
    use_effect_with(source.clone(), |source| {
        let (source, destination) = (source.clone(), Rc::downgrade(&listener));
        yew::platform::spawn_local(async move {
            let result = load(source, &destination).await;
            send(&destination, Action::LoadEnded(result));
        });
        || drop(listener)
    });
    player
}

async fn load(source: Source, destination: &Destination) -> Result<(), String> {
    match source {
        Source::Walkthrough { id, run } => {
            let whole = rest::walkthrough(&id).await?;
            let name = run.unwrap_or_else(|| run_name(whole.settings.defect));
            let walkthrough =
                whole.of_named_run(&name).ok_or_else(|| format!("This walkthrough has no run named {name}."))?;
            send(destination, Action::Tell(Box::new(walkthrough.clone()), whole.named_runs()));
            let request =
                RunRequest { settings: Some(walkthrough.settings), ..RunRequest::walkthrough(walkthrough.id) };
            stream::follow(&rest::start_run(&request).await?.id, destination).await
        }
        // An event stream cannot say why it was refused, so ask first.
        Source::Run { id, walkthrough } => {
            send(destination, Action::Vary { walkthrough, origin: String::new() });
            stream::follow(&rest::run(&id).await?.id, destination).await
        }
        Source::Variation { request, arrival, origin } => {
            let id = rest::start_run(&request).await?.id;
            if arrival != Arrival::AtStart {
                let query = request.walkthrough.as_ref().map(|walkthrough| format!("?of={walkthrough}"));
                let address = format!("/r/{id}{}", query.unwrap_or_default());
                let _ = gloo::utils::history().push_state_with_url(&JsValue::NULL, "", Some(&address));
            }
            send(destination, Action::Vary { walkthrough: request.walkthrough, origin });
            stream::follow(&id, destination).await?;
            send(destination, Action::Arrive(arrival));
            Ok(())
        }
        Source::File(file) => {
            let name = file.name();
            read_file(file.into(), destination).await.map_err(|reason| format!("{name}: {reason}."))
        }
    }
}

async fn read_file(file: gloo::file::File, destination: &Destination) -> Result<(), String> {
    let bytes = gloo::file::futures::read_as_bytes(&file).await.map_err(|error| error.to_string())?;
    let mut decoder = Decoder::default();
    for slice in bytes.chunks(FILE_SLICE) {
        decoder.feed(slice);
        // An error is final, and `finish` reports it.
        let records = std::iter::from_fn(|| decoder.next_record().ok().flatten()).collect();
        if !send(destination, Action::Receive(records)) {
            return Ok(());
        }
        TimeoutFuture::new(0).await;
    }
    decoder.finish().map_err(|error| error.to_string())
}

/// Whether anyone still listens.
fn send(destination: &Destination, action: Action) -> bool {
    destination.upgrade().map(|player| player.dispatch(action)).is_some()
}
