//! A whole `.hgt` file, from an address or from the reader's disk.

use gloo::timers::future::TimeoutFuture;
use hotglass_shared::file::Decoder;

use super::{Destination, rest, send};
use crate::player::Action;

/// How much is decoded before the browser gets to draw.
const SLICE: usize = 64 * 1024;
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
        let bytes = self.bytes().await?;
        send(destination, Action::Locate(self.clone()));
        let mut decoder = Decoder::with_limit(MAX_UNPACKED_BYTES);
        for slice in bytes.chunks(SLICE) {
            decoder.feed(slice);
            // An error is final, and `finish` reports it.
            let records = std::iter::from_fn(|| decoder.next_record().ok().flatten()).collect();
            if !send(destination, Action::Receive(records)) {
                return Ok(());
            }
            TimeoutFuture::new(0).await;
        }
        decoder.finish().map_err(|error| self.complaint(error))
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
    file.name().ends_with(".hgt") || start.is_ok_and(|start| hotglass_shared::file::is_trace(&start))
}
