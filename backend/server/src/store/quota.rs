//! How full the store is. Other servers fill it too, so it is counted afresh now and then.

use std::time::{Duration, Instant};

use futures_util::{TryStreamExt, future};
use object_store::ObjectStore;
use tokio::sync::Mutex;

use super::{StoreError, TRACES};

const COUNT_LASTS: Duration = Duration::from_secs(60);

pub struct Quota {
    limit: u64,
    /// The bytes in use, and when the store was last listed.
    usage: Mutex<Option<(u64, Instant)>>,
}

impl Quota {
    pub fn new(limit: u64) -> Self {
        Self { limit, usage: Mutex::default() }
    }

    pub async fn claim(&self, bytes: u64, objects: &dyn ObjectStore) -> Result<(), StoreError> {
        let mut usage = self.usage.lock().await;
        let (used, counted) = match usage.filter(|(_, counted)| counted.elapsed() < COUNT_LASTS) {
            Some(recent) => recent,
            None => {
                let all = objects.list(Some(&TRACES.into()));
                (all.try_fold(0, |sum, object| future::ok(sum + object.size)).await?, Instant::now())
            }
        };
        let fits = used + bytes <= self.limit;
        *usage = Some((if fits { used + bytes } else { used }, counted));
        if fits { Ok(()) } else { Err(StoreError::OverQuota(self.limit)) }
    }

    pub async fn recount(&self) {
        *self.usage.lock().await = None;
    }
}
