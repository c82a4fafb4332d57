//! Where a trace's bytes come from.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::OnceCell;

use crate::budget::Budget;
use crate::runs::Execution;
use crate::spool::{Spool, SpoolError};
use crate::store::{Store, StoreError};

pub enum Source {
    Stored(Arc<Fetch>),
    Run(Arc<Execution>),
}

/// Runs of the same job have one execution, and so one key.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Stored(String),
    Execution(u64),
}

/// A stored file, fetched at most once for all the requests that are about it at one time.
pub struct Fetch {
    id: String,
    file: OnceCell<Arc<Spool>>,
}

#[derive(Default)]
pub struct Fetches(Mutex<HashMap<String, Weak<Fetch>>>);

impl Source {
    pub fn key(&self) -> Key {
        match self {
            Self::Stored(fetch) => Key::Stored(fetch.id.clone()),
            Self::Run(execution) => Key::Execution(execution.serial),
        }
    }

    /// `None` until a stored file has been fetched. A run's grows.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Stored(fetch) => fetch.file.get().map(|file| file.length),
            Self::Run(execution) => Some(execution.size()),
        }
    }

    /// Up to `length` bytes from `offset` on.
    pub fn piece(&self, offset: usize, length: usize) -> Result<Vec<u8>, SpoolError> {
        let piece_of = |file: &[u8]| file.get(offset..)?.chunks(length).next().map(<[u8]>::to_vec);
        match self {
            Self::Stored(fetch) => fetch.file.get().map_or(Ok(Vec::new()), |file| file.piece(offset, length)),
            Self::Run(execution) => Ok(piece_of(execution.log.borrow().file()).unwrap_or_default()),
        }
    }
}

impl Fetch {
    pub async fn complete(&self, store: &Store, budget: &Budget) -> Result<&Arc<Spool>, StoreError> {
        self.file.get_or_try_init(|| store.read(&self.id, budget)).await
    }
}

impl Fetches {
    pub fn of(&self, id: &str) -> Arc<Fetch> {
        let mut fetches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        fetches.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let fetch = Arc::new(Fetch { id: id.to_owned(), file: OnceCell::new() });
            fetches.retain(|_, known| known.strong_count() > 0);
            fetches.insert(id.to_owned(), Arc::downgrade(&fetch));
            fetch
        })
    }
}
