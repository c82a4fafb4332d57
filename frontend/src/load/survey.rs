//! The page's end of `static/survey-worker.js`, which takes over a trace's events once they are many.

use futures_channel::mpsc;
use futures_util::StreamExt;
use gloo::events::EventListener;
use gloo::utils::document;
use hotglass_trace::recording::Portion;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::{Array, Uint8Array};
use web_sys::{MessageEvent, Url, Worker, WorkerOptions, WorkerType};

use super::{Destination, send};
use crate::hosting;
use crate::player::Action;

const CANNOT_START: &str = "the reader of long traces could not be loaded";

/// The page reads no further ahead of the worker than this.
const MAX_BYTES_AHEAD: u32 = 4 << 20;

pub struct Survey {
    worker: Worker,
    answers: mpsc::UnboundedReceiver<Array>,
    bytes_ahead: u32,
    _listeners: [EventListener; 2],
}

/// The fields of an answer.
const PORTION: u32 = 0;
const REPORT: u32 = 1;
const BYTES_READ: u32 = 2;
const ENDING: u32 = 3;

impl Survey {
    /// It reports to `destination` once it has come further than the `known` events.
    pub fn start(destination: &Destination, known: u64) -> Result<Self, String> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&address("worker", "survey-worker.js")?, &options);
        let (worker, (sender, answers)) = (worker.map_err(|_| CANNOT_START)?, mpsc::unbounded());
        let (failures, destination, mut portions) = (sender.clone(), destination.clone(), Vec::new());
        let _listeners = [
            EventListener::new(&worker, "error", move |_| failures.close_channel()),
            EventListener::new(&worker, "message", move |event| {
                let answer: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
                pass_on(&answer, &mut portions, &destination);
                let _ = sender.unbounded_send(answer);
            }),
        ];
        let script = address("script", "generated/hotglass.js")?;
        let survey = Self { worker, answers, bytes_ahead: 0, _listeners };
        survey.post(&Array::of3(&script.into(), &wasm_bindgen::module(), &(known as f64).into()))?;
        Ok(survey)
    }

    /// The worker gets the piece's buffer for itself.
    pub async fn feed(&mut self, piece: Uint8Array) -> Result<(), String> {
        self.bytes_ahead += piece.length();
        self.worker.post_message_with_transfer(&piece, &Array::of1(&piece.buffer())).map_err(|_| CANNOT_START)?;
        while self.bytes_ahead > MAX_BYTES_AHEAD {
            self.await_answer().await?;
        }
        Ok(())
    }

    /// Waits until the page has all the events that could be read.
    pub async fn finish(mut self) -> Result<(), String> {
        self.post(&JsValue::NULL)?;
        while !self.await_answer().await? {}
        Ok(())
    }

    /// Says whether it was the last.
    async fn await_answer(&mut self) -> Result<bool, String> {
        let answer = self.answers.next().await.ok_or(CANNOT_START)?;
        self.bytes_ahead -= answer.get(BYTES_READ).as_f64().unwrap_or_default() as u32;
        match answer.get(ENDING).as_string() {
            Some(complaint) if !complaint.is_empty() => Err(complaint),
            ending => Ok(ending.is_some()),
        }
    }

    fn post(&self, message: &JsValue) -> Result<(), String> {
        self.worker.post_message(message).map_err(|_| CANNOT_START.to_owned())
    }
}

impl Drop for Survey {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Portions wait for the report that goes with them.
fn pass_on(answer: &Array, portions: &mut Vec<Portion>, destination: &Destination) {
    let take_bytes = |field: u32| {
        let array = answer.get(field).dyn_into::<Uint8Array>().ok()?;
        let bytes = array.to_vec();
        // This frees it at once. The collector would let many gather first.
        let _ = array.buffer().transfer_with_length(0);
        Some(bytes)
    };
    portions
        .extend(take_bytes(PORTION).map(|bytes| borsh::from_slice(&bytes).expect("the worker runs this same module")));
    if let Some(report) = take_bytes(REPORT) {
        send(destination, Action::Surveyed(report, std::mem::take(portions)));
    }
}

/// An exported page has the script inside it, under `name`.
fn address(name: &str, path: &str) -> Result<String, String> {
    let base = document().url().map_err(|_| CANNOT_START)?;
    let of_asset = || Url::new_with_base(&hosting::asset(path), &base).ok().map(|url| url.href());
    hosting::meta(name).or_else(of_asset).ok_or_else(|| CANNOT_START.to_owned())
}
