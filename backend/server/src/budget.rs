//! The memory and the disk space that uploads, downloads and answers may hold between them, however many clients there are and however slow.

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const TRANSFER_BYTES: usize = 512 << 20;
const TEMPORARY_FILE_BYTES: usize = 4 << 30;

#[derive(Clone)]
pub struct Budget {
    memory: Arc<Semaphore>,
    disk: Arc<Semaphore>,
}

/// A part of the budget, given back when dropped.
pub struct Allowance(OwnedSemaphorePermit);

#[derive(Debug, thiserror::Error)]
#[error("the server is busy with other transfers; try again shortly")]
pub struct Exhausted;

struct Counted {
    bytes: Bytes,
    _allowance: Allowance,
}

impl Default for Budget {
    fn default() -> Self {
        let [memory, disk] = [TRANSFER_BYTES, TEMPORARY_FILE_BYTES].map(|bytes| Arc::new(Semaphore::new(bytes)));
        Self { memory, disk }
    }
}

impl Budget {
    pub fn take(&self, bytes: u64) -> Result<Allowance, Exhausted> {
        Allowance::of(&self.memory, bytes)
    }

    pub fn take_disk(&self, bytes: u64) -> Result<Allowance, Exhausted> {
        Allowance::of(&self.disk, bytes)
    }
}

impl Allowance {
    fn of(whole: &Arc<Semaphore>, bytes: u64) -> Result<Self, Exhausted> {
        let bytes = u32::try_from(bytes).map_err(|_| Exhausted)?;
        whole.clone().try_acquire_many_owned(bytes).map(Self).map_err(|_| Exhausted)
    }

    pub fn add(&mut self, more: Self) {
        self.0.merge(more.0);
    }

    /// It lasts as long as any clone of the result.
    pub fn tie_to(self, bytes: Bytes) -> Bytes {
        Bytes::from_owner(Counted { bytes, _allowance: self })
    }
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
