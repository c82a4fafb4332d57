//! The memory that uploads, downloads and answers may hold between them, however many clients there are and however slow.

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const TRANSFER_BYTES: usize = 512 << 20;

#[derive(Clone)]
pub struct Budget(Arc<Semaphore>);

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
        Self(Arc::new(Semaphore::new(TRANSFER_BYTES)))
    }
}

impl Budget {
    pub fn take(&self, bytes: u64) -> Result<Allowance, Exhausted> {
        let bytes = u32::try_from(bytes).map_err(|_| Exhausted)?;
        self.0.clone().try_acquire_many_owned(bytes).map(Allowance).map_err(|_| Exhausted)
    }
}

impl Allowance {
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
