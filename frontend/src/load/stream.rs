//! Follows a run's server-sent events.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use hotglass_shared::api::{STREAM_EVENTS, from_stream_event};
use hotglass_shared::trace::Record;
use wasm_bindgen::JsCast;
use web_sys::{EventSource, MessageEvent};

use super::rest::API;
use super::{Destination, send};
use crate::player::Action;

/// Records reach the player in batches, since each delivery redraws the screen.
const BATCH_MILLIS: u32 = 60;

#[derive(Default)]
struct Inbox {
    records: Vec<Record>,
    end: Option<Result<(), String>>,
}

pub async fn follow(run: &str, destination: &Destination) -> Result<(), String> {
    let source = EventSource::new(&format!("{API}/runs/{run}/events")).map_err(|_| "The run cannot be opened.")?;
    let inbox = Rc::new(RefCell::new(Inbox::default()));
    let listen = |name: &'static str| {
        let inbox = inbox.clone();
        EventListener::new(&source, name, move |event| inbox.borrow_mut().receive(name, event))
    };
    let _listeners = (STREAM_EVENTS.map(listen), listen("error"));

    let result = loop {
        TimeoutFuture::new(BATCH_MILLIS).await;
        let Inbox { records, end } = inbox.take();
        let wanted = if records.is_empty() {
            destination.strong_count() > 0
        } else {
            send(destination, Action::Receive(records))
        };
        match end {
            Some(result) => break result,
            None if !wanted => break Ok(()),
            None => {}
        }
    };
    // Left open, it would reconnect and deliver the run a second time.
    source.close();
    result
}

impl Inbox {
    fn receive(&mut self, name: &str, event: &web_sys::Event) {
        if self.end.is_some() {
            return;
        }
        let Some(data) = event.dyn_ref::<MessageEvent>().and_then(|message| message.data().as_string()) else {
            self.end = Some(Err("The connection to the server was lost before the run ended.".into()));
            return;
        };
        match from_stream_event(name, &data) {
            Ok(record) => {
                self.end = matches!(record, Some(Record::End(_))).then_some(Ok(()));
                self.records.extend(record);
            }
            Err(error) => self.end = Some(Err(format!("The server sent a record that cannot be read: {error}"))),
        }
    }
}
