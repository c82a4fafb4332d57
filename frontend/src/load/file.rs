//! A `.hgt` file, from an address or from the reader's disk, played as it arrives.

use futures_channel::oneshot;
use futures_util::future;
use gloo::timers::future::TimeoutFuture;
use hotglass_trace::file::{Decoder, MAX_DEFINITION_BYTES};
use hotglass_trace::record::Record;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{Date, Reflect, Uint8Array};
use web_sys::{ReadableStream, ReadableStreamDefaultReader};

use super::survey::Survey;
use super::{Destination, rest, send};
use crate::player::Action;

/// The player takes the records in batches of this many.
const BATCH: usize = 1_024;
/// The time between two drawings grows to this, so that the picture appears quickly and the rest loads quickly.
const MAX_DRAWING_MILLIS: f64 = 100.0;
/// The first picture gets two frames to itself, but a hidden tab draws none.
const LONGEST_FRAME_MILLIS: u32 = 60;
/// The page folds so many events itself. A longer trace goes to a web worker, which takes a moment to start.
const EVENTS_ON_THE_PAGE: u64 = 32_768;

#[derive(Clone, PartialEq)]
pub enum TraceFile {
    Address(String),
    Local(web_sys::File),
}

/// The records of one file on their way to the player.
struct Intake<'a> {
    destination: &'a Destination,
    decoder: Decoder,
    survey: Option<Survey>,
    /// The pieces that the survey is yet to get, if there will be one.
    pieces: Vec<Uint8Array>,
    /// Held back until the survey has brought the last event.
    end: Option<Record>,
    has_drawn: bool,
    drawn_at: f64,
    interval: f64,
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

    /// The id of the server's run, if it is the file of one.
    pub fn run(&self) -> Option<&str> {
        let Self::Address(address) = self else { return None };
        address.strip_prefix(rest::API)?.strip_prefix("/runs/")?.strip_suffix("/file")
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
        let mut intake = Intake::new(destination);
        loop {
            let answer = JsFuture::from(reader.read()).await.map_err(|_| self.loss())?;
            let Ok(piece) = Reflect::get(&answer, &"value".into()).and_then(JsCast::dyn_into::<Uint8Array>) else {
                return intake.finish().await.map_err(|reason| self.complaint(reason));
            };
            if !intake.take(piece).await.map_err(|reason| self.complaint(reason))? {
                return Ok(());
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

impl<'a> Intake<'a> {
    fn new(destination: &'a Destination) -> Self {
        let decoder = Decoder::with_limit(MAX_DEFINITION_BYTES);
        Self {
            destination,
            decoder,
            survey: None,
            pieces: Vec::new(),
            end: None,
            has_drawn: false,
            drawn_at: 0.0,
            interval: 0.0,
        }
    }

    /// Says whether anyone still listens.
    async fn take(&mut self, piece: Uint8Array) -> Result<bool, String> {
        self.decoder.feed(&piece.to_vec());
        self.pieces.push(piece);
        loop {
            // An error is final, and `finish` reports it.
            let batch = std::iter::from_fn(|| self.decoder.next_record().ok().flatten()).take(BATCH);
            let mut records: Vec<_> = batch.collect();
            if let Some(Record::Event(last)) = records.last()
                && last.seq >= EVENTS_ON_THE_PAGE
            {
                self.survey = Some(Survey::start(self.destination, last.seq + 1)?);
                self.decoder.skip_events();
            }
            self.end =
                records.pop_if(|last| self.survey.is_some() && matches!(last, Record::End(_))).or(self.end.take());
            let is_shown = |record: &Record| matches!(record, Record::Event(event) if !event.internal);
            let has_picture = records.len() == BATCH && records.iter().any(is_shown);
            if records.is_empty() {
                break;
            } else if !send(self.destination, Action::Receive(records)) {
                return Ok(false);
            } else if has_picture && !std::mem::replace(&mut self.has_drawn, true) {
                next_frame().await;
                next_frame().await;
                TimeoutFuture::new(0).await;
            } else if Date::now() > self.drawn_at + self.interval {
                TimeoutFuture::new(0).await;
                (self.drawn_at, self.interval) = (Date::now(), MAX_DRAWING_MILLIS.min(self.interval + 10.0));
            }
        }
        // Only now, so that the player has the definitions before the events that need them.
        if let Some(survey) = &mut self.survey {
            for piece in self.pieces.drain(..) {
                survey.feed(piece).await?;
            }
        }
        Ok(self.destination.strong_count() > 0)
    }

    async fn finish(self) -> Result<(), String> {
        let Some(survey) = self.survey else { return self.decoder.finish().map_err(|error| error.to_string()) };
        survey.finish().await?;
        send(self.destination, Action::Receive(self.end.into_iter().collect()));
        Ok(())
    }
}

async fn next_frame() {
    let (sender, drawn) = oneshot::channel();
    let _request = gloo::render::request_animation_frame(|_| _ = sender.send(()));
    future::select(drawn, TimeoutFuture::new(LONGEST_FRAME_MILLIS)).await;
}

/// By its name too, so that a damaged trace is called that.
pub async fn is_trace(file: &web_sys::File) -> bool {
    let start = gloo::file::futures::read_as_bytes(&gloo::file::File::from(file.clone()).slice(0, 16)).await;
    file.name().ends_with(".hgt") || start.is_ok_and(|start| hotglass_trace::file::is_trace(&start))
}
