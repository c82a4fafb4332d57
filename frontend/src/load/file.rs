//! A `.hgt` file, from an address or from the reader's disk, played as it arrives.

use gloo::timers::future::TimeoutFuture;
use hotglass_trace::file::Decoder;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{Date, Reflect, Uint8Array};
use web_sys::{ReadableStream, ReadableStreamDefaultReader};

use super::{Destination, rest, send};
use crate::player::Action;

/// The player takes the records in batches of this many.
const BATCH: usize = 1_024;
/// The time between two drawings grows to this, so that the picture appears quickly and the rest loads quickly.
const MAX_DRAWING_MILLIS: f64 = 100.0;
/// More than a frame, or else the next batches would go ahead of the first picture.
const FIRST_DRAWING_MILLIS: u32 = 30;
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

#[derive(Clone, PartialEq)]
pub enum TraceFile {
    Address(String),
    Local(web_sys::File),
}

impl TraceFile {
    pub async fn bytes(&self) -> Result<Vec<u8>, String> {
        match self {
            Self::Address(address) => rest::bytes(address).await,
            Self::Local(file) => {
                let bytes = gloo::file::futures::read_as_bytes(&file.clone().into()).await;
                bytes.map_err(|error| self.complaint(error))
            }
        }
    }

    pub(super) async fn play(self, destination: &Destination) -> Result<(), String> {
        send(destination, Action::Locate(self.clone()));
        self.follow(destination).await
    }

    /// Like `play`, for an address that gives the file only once.
    pub(super) async fn follow(self, destination: &Destination) -> Result<(), String> {
        let stream: ReadableStream = match &self {
            Self::Address(address) => rest::stream(address).await?,
            Self::Local(file) => file.stream(),
        };
        let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
        let result = self.decode(&reader, destination).await;
        // A run that nobody follows any more is stopped.
        let _ = JsFuture::from(reader.cancel()).await;
        result
    }

    async fn decode(&self, reader: &ReadableStreamDefaultReader, destination: &Destination) -> Result<(), String> {
        let (mut decoder, mut drawn_at, mut interval) = (Decoder::with_limit(MAX_UNPACKED_BYTES), 0.0, 0.0);
        loop {
            let answer = JsFuture::from(reader.read()).await.map_err(|_| self.loss())?;
            let Ok(piece) = Reflect::get(&answer, &"value".into()).and_then(JsCast::dyn_into::<Uint8Array>) else {
                return decoder.finish().map_err(|error| self.complaint(error));
            };
            decoder.feed(&piece.to_vec());
            loop {
                // An error is final, and `finish` reports it.
                let records: Vec<_> = std::iter::from_fn(|| decoder.next_record().ok().flatten()).take(BATCH).collect();
                if records.is_empty() {
                    break;
                } else if !send(destination, Action::Receive(records)) {
                    return Ok(());
                } else if Date::now() > drawn_at + interval {
                    TimeoutFuture::new(if drawn_at == 0.0 { FIRST_DRAWING_MILLIS } else { 0 }).await;
                    (drawn_at, interval) = (Date::now(), MAX_DRAWING_MILLIS.min(interval + 10.0));
                }
            }
        }
    }

    fn loss(&self) -> String {
        match self {
            Self::Address(_) => {
                "The connection to the server was lost before the trace had arrived in full.".to_owned()
            }
            Self::Local(_) => self.complaint("it cannot be read"),
        }
    }

    fn complaint(&self, reason: impl std::fmt::Display) -> String {
        match self {
            Self::Address(_) => format!("This trace cannot be read in full: {reason}."),
            Self::Local(file) => format!("{}: {reason}.", file.name()),
        }
    }
}

/// By its name too, so that a damaged trace is called that.
pub async fn is_trace(file: &web_sys::File) -> bool {
    let start = gloo::file::futures::read_as_bytes(&gloo::file::File::from(file.clone()).slice(0, 16)).await;
    file.name().ends_with(".hgt") || start.is_ok_and(|start| hotglass_trace::file::is_trace(&start))
}
