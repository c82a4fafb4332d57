//! Shared traces, in a folder or a bucket. See `docs/hosting.md`.
//!
//! Each upload is one object, `traces/ID/SHARE.hgt`, even if another has the same bytes. So no request needs two writes
//! to agree, and any number of servers can use one store without locks.

mod backend;
#[cfg(feature = "s3")]
mod bucket;
mod failure;
mod quota;

use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, future};
use hotglass_api::Share;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use sha2::{Digest, Sha256};

pub use self::backend::Location;
use self::backend::{Backend, PART_BYTES, Parts};
pub use self::failure::Failure;
use self::quota::Quota;
use crate::budget::Budget;
use crate::spool::{Spool, SpoolError};

const TRACES: &str = "traces";
const TRACE_EXTENSION: &str = "hgt";
const NOTES_EXTENSION: &str = "json";
/// How many of a trace's copies are tried before it counts as damaged.
const MAX_COPIES_TRIED: usize = 8;

pub struct Store {
    backend: Backend,
    quota: Quota,
}

/// Names one upload.
pub struct ShareKey {
    pub trace: String,
    pub share: String,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("there is no such trace here: the link is wrong, or its share has been removed")]
    NoTrace,
    #[error("this share has been removed, or the link is wrong")]
    NoShare,
    #[error("that is not the delete token of a share of this trace")]
    WrongToken,
    #[error("the stored file is damaged, so it is not served; uploading the trace again mends its links")]
    Damaged,
    #[error("the store has reached its quota of {0} bytes")]
    OverQuota(u64),
    #[error(transparent)]
    Spool(#[from] SpoolError),
    #[error(transparent)]
    Backend(#[from] Failure),
}

impl From<object_store::Error> for StoreError {
    fn from(error: object_store::Error) -> Self {
        Failure::of(&error).into()
    }
}

impl Store {
    pub fn open(location: &Location, quota_bytes: u64) -> anyhow::Result<Self> {
        Ok(Self { backend: location.open()?, quota: Quota::new(quota_bytes) })
    }

    /// Returns once the file is stored for good.
    pub async fn add(&self, key: &ShareKey, file: Arc<Spool>) -> Result<(), StoreError> {
        self.put(key.path(TRACE_EXTENSION), file.length, file.pieces(PART_BYTES)).await
    }

    /// Its bytes are checked against `id`, and count against `budget` for as long as they live.
    pub async fn read(&self, id: &str, budget: &Budget) -> Result<Arc<Spool>, StoreError> {
        let (mut copies, mut problem) = (self.copies(id)?.take(MAX_COPIES_TRIED), StoreError::NoTrace);
        while let Some(copy) = copies.try_next().await? {
            let Some(object) = found(self.backend.objects.get(&copy.location).await)? else { continue };
            let file = Spool::fill(object.into_stream().map_err(StoreError::from), budget).await?;
            if file.digest == id {
                return Ok(file);
            }
            tracing::error!(bytes = copy.size, written = %copy.last_modified, "a stored trace is damaged");
            problem = StoreError::Damaged;
        }
        Err(problem)
    }

    pub async fn ensure_exists(&self, id: &str) -> Result<(), StoreError> {
        self.copies(id)?.try_next().await?.map(drop).ok_or(StoreError::NoTrace)
    }

    pub async fn remove(&self, key: &ShareKey) -> Result<(), StoreError> {
        self.authorize(key).await?;
        for extension in [NOTES_EXTENSION, TRACE_EXTENSION] {
            found(self.backend.objects.delete(&key.path(extension)).await)?;
        }
        self.quota.recount().await;
        Ok(())
    }

    pub async fn share(&self, key: &ShareKey) -> Result<Share, StoreError> {
        if !self.has(key).await? {
            return Err(StoreError::NoShare);
        }
        let Some(json) = self.get(&key.path(NOTES_EXTENSION)).await? else { return Ok(Share::default()) };
        serde_json::from_slice(&json).map_err(|_| StoreError::Damaged)
    }

    pub async fn set_share(&self, key: &ShareKey, share: &Share) -> Result<(), StoreError> {
        self.authorize(key).await?;
        let json = serde_json::json!(share).to_string().into_bytes();
        self.put(key.path(NOTES_EXTENSION), json.len(), [Ok(json)].into_iter()).await
    }

    /// `key` comes from a token, so it names a share only if the token is right.
    async fn authorize(&self, key: &ShareKey) -> Result<(), StoreError> {
        if self.has(key).await? {
            return Ok(());
        }
        self.ensure_exists(&key.trace).await?;
        Err(StoreError::WrongToken)
    }

    async fn has(&self, key: &ShareKey) -> Result<bool, StoreError> {
        let is_plain = is_digest(&key.trace) && key.share.len() == SHARE_DIGITS && is_hex(&key.share);
        Ok(is_plain && found(self.backend.objects.head(&key.path(TRACE_EXTENSION)).await)?.is_some())
    }

    fn copies(
        &self,
        id: &str,
    ) -> Result<futures_util::stream::BoxStream<'static, object_store::Result<ObjectMeta>>, StoreError> {
        if !is_digest(id) {
            return Err(StoreError::NoTrace);
        }
        let all = self.backend.objects.list(Some(&Path::from_iter([TRACES, id])));
        Ok(all.try_filter(|object| future::ready(object.location.extension() == Some(TRACE_EXTENSION))).boxed())
    }

    async fn get(&self, path: &Path) -> Result<Option<Bytes>, StoreError> {
        found(async { self.backend.objects.get(path).await?.bytes().await }.await)
    }

    async fn put(&self, path: Path, length: usize, parts: impl Parts) -> Result<(), StoreError> {
        self.quota.claim(length as u64, &*self.backend.objects).await?;
        let written = self.backend.put(&path, length, parts).await;
        if written.is_err() {
            self.quota.recount().await;
        }
        written
    }
}

const SHARE_DIGITS: usize = 32;

impl ShareKey {
    /// The share's name is a hash of its token, so the store holds no secret.
    pub fn of_token(trace: String, delete_token: &str) -> Self {
        Self { trace, share: hex::encode(&Sha256::digest(delete_token)[..SHARE_DIGITS / 2]) }
    }

    fn path(&self, extension: &str) -> Path {
        Path::from_iter([TRACES, &self.trace, &format!("{}.{extension}", self.share)])
    }
}

pub fn new_secret() -> Result<String, getrandom::Error> {
    let mut secret = [0; 24];
    getrandom::fill(&mut secret).map(|()| hex::encode(secret))
}

fn is_digest(text: &str) -> bool {
    text.len() == 2 * Sha256::output_size() && is_hex(text)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn found<T>(result: object_store::Result<T>) -> Result<Option<T>, StoreError> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        other => Ok(Some(other?)),
    }
}
