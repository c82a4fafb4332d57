//! A file on its way into or out of the store. A long one lies in a nameless temporary file, and takes no memory.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use sha2::{Digest, Sha256};
use tempfile::SpooledTempFile;

use crate::budget::{Allowance, Budget, Exhausted};

const MOST_IN_MEMORY: usize = 4 << 20;

pub struct Spool {
    file: Mutex<SpooledTempFile>,
    pub length: usize,
    /// Its SHA-256, in hexadecimal.
    pub digest: String,
    _allowances: [Allowance; 2],
}

#[derive(Debug, thiserror::Error)]
pub enum SpoolError {
    #[error(transparent)]
    Busy(#[from] Exhausted),
    #[error("the server cannot use a temporary file: {}", .0.kind())]
    Disk(#[from] io::Error),
}

impl Spool {
    /// It counts against `budget` for as long as it lives.
    pub async fn fill<E: From<SpoolError>>(
        pieces: impl Stream<Item = Result<Bytes, E>>,
        budget: &Budget,
    ) -> Result<Arc<Self>, E> {
        let take = |in_memory: usize, in_all: usize| -> Result<[Allowance; 2], SpoolError> {
            Ok([budget.take(in_memory as u64)?, budget.take_disk(in_all as u64)?])
        };
        let (mut file, mut length, mut digest) = (SpooledTempFile::new(MOST_IN_MEMORY), 0, Sha256::new());
        let (mut pieces, mut allowances) = (pin!(pieces), take(0, 0)?);
        while let Some(piece) = pieces.try_next().await? {
            let more = take(piece.len().min(MOST_IN_MEMORY.saturating_sub(length)), piece.len())?;
            allowances.iter_mut().zip(more).for_each(|(allowance, more)| allowance.add(more));
            file.write_all(&piece).map_err(SpoolError::from)?;
            digest.update(&piece);
            length += piece.len();
        }
        let digest = hex::encode(digest.finalize());
        Ok(Arc::new(Self { file: Mutex::new(file), length, digest, _allowances: allowances }))
    }

    /// Up to `length` bytes from `offset` on.
    pub fn piece(&self, offset: usize, length: usize) -> Result<Vec<u8>, SpoolError> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut piece = vec![0; length.min(self.length.saturating_sub(offset))];
        file.seek(SeekFrom::Start(offset as u64))?;
        file.read_exact(&mut piece)?;
        Ok(piece)
    }

    pub fn pieces(self: Arc<Self>, length: usize) -> impl Iterator<Item = Result<Vec<u8>, SpoolError>> {
        (0..self.length).step_by(length).map(move |offset| self.piece(offset, length))
    }
}
