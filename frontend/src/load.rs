//! Brings a trace to the player, from the server or from a file.

pub mod rest;
mod stream;

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use hotglass_shared::file::Decoder;
use hotglass_shared::walkthrough::run_name;
use yew::prelude::*;

use crate::player::{Action, Player};

/// How much of a file is decoded before the browser gets to draw.
const FILE_SLICE: usize = 64 * 1024;

#[derive(Clone, PartialEq)]
pub enum Source {
    /// Starts a run of a walkthrough: its own, or the one with this name.
    Walkthrough {
        id: String,
        run: Option<String>,
    },
    Run(String),
    File(web_sys::File),
}

/// The player that records go to, for as long as somebody keeps the [`Loading`].
type Destination = std::rc::Weak<UseReducerDispatcher<Player>>;

/// Dropping it abandons the load.
pub struct Loading {
    _player: Rc<UseReducerDispatcher<Player>>,
}

pub fn start(source: Source, player: UseReducerDispatcher<Player>) -> Loading {
    let player = Rc::new(player);
    let destination = Rc::downgrade(&player);
    yew::platform::spawn_local(async move {
        let result = load(source, &destination).await;
        send(&destination, Action::LoadEnded(result));
    });
    Loading { _player: player }
}

async fn load(source: Source, destination: &Destination) -> Result<(), String> {
    match source {
        Source::Walkthrough { id, run } => {
            let whole = rest::walkthrough(&id).await?;
            let runs = whole.runs();
            let named = |name: String| {
                let found = runs.iter().copied().find(|defect| run_name(*defect) == name);
                found.ok_or_else(|| format!("This walkthrough has no run named {name}."))
            };
            let walkthrough = whole.of_run(run.map_or(Ok(whole.settings.defect), named)?);
            send(destination, Action::Tell(Box::new(walkthrough.clone()), runs));
            stream::follow(&rest::start_walkthrough(&walkthrough).await?.id, destination).await
        }
        // An event stream cannot say why it was refused, so ask first.
        Source::Run(id) => stream::follow(&rest::run(&id).await?.id, destination).await,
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
