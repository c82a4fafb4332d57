//! Where a store is, and how it is opened.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, fs, io};

use anyhow::{Context, Result, ensure};
use object_store::chunked::ChunkedStore;
use object_store::local::LocalFileSystem;
use object_store::path::Path as ObjectPath;
use object_store::{ObjectStore, ObjectStoreExt};
use walkdir::WalkDir;

use super::StoreError;
use super::failure::Failure;
use crate::spool::SpoolError;

const S3_SCHEME: &str = "s3://";
/// No upload is still being written after this long.
const TORN_AFTER: Duration = Duration::from_secs(3600);
/// An upload may take one read timeout for each this many bytes, and one more for the answer.
const BYTES_PER_READ_TIMEOUT: usize = 256 << 10;

/// By itself a folder gives 8 KiB at a time, each from another thread.
const READ_BYTES: usize = 1 << 20;
/// A longer file is uploaded in parts of this size.
pub(super) const PART_BYTES: usize = 16 << 20;

pub(super) trait Parts: Iterator<Item = Result<Vec<u8>, SpoolError>> + Send {}
impl<T: Iterator<Item = Result<Vec<u8>, SpoolError>> + Send> Parts for T {}

pub(super) struct Backend {
    pub objects: Arc<dyn ObjectStore>,
    /// The same objects, without a limit on time.
    pub uploads: Arc<dyn ObjectStore>,
    /// How long a request may go without progress.
    pub read_timeout: Duration,
}

#[derive(Clone)]
pub enum Location {
    Folder(PathBuf),
    Bucket { name: String, prefix: String },
}

impl Location {
    pub fn parse(text: &str) -> Result<Self> {
        let Some(rest) = text.strip_prefix(S3_SCHEME) else {
            ensure!(
                !text.contains("://") && !text.is_empty(),
                "a store is a folder, or s3://BUCKET with an optional /PREFIX"
            );
            return Ok(Self::Folder(text.into()));
        };
        let (name, prefix) = rest.split_once('/').unwrap_or((rest, ""));
        ensure!(!name.is_empty(), "a bucket's name must follow s3://");
        Ok(Self::Bucket { name: name.to_owned(), prefix: prefix.to_owned() })
    }

    pub fn in_data_folder() -> Result<Self> {
        Ok(Self::Folder(dirs::data_dir().context("this user has no data folder")?.join("hotglass/store")))
    }

    pub(super) fn open(&self) -> Result<Backend> {
        match self {
            Self::Folder(folder) => open_folder(folder),
            #[cfg(feature = "s3")]
            Self::Bucket { name, prefix } => super::bucket::open(name, prefix),
            #[cfg(not(feature = "s3"))]
            Self::Bucket { .. } => Err(anyhow::anyhow!("this Hotglass was built without its feature s3")),
        }
        .with_context(|| format!("cannot use {self} as the store"))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(formatter),
            Self::Bucket { name, prefix } => write!(formatter, "{S3_SCHEME}{name}/{prefix}"),
        }
    }
}

impl Backend {
    /// Buffers along the way hide an upload's progress, so its time goes by its size. The kernel ends a connection that
    /// takes no more bytes sooner.
    pub async fn put(&self, path: &ObjectPath, length: usize, mut parts: impl Parts) -> Result<(), StoreError> {
        if length <= PART_BYTES {
            let contents = parts.next().transpose()?.unwrap_or_default();
            return self.in_time(length, self.uploads.put(path, contents.into())).await.map(drop);
        }
        let mut upload = self.in_time(0, self.uploads.put_multipart(path)).await?;
        let written = async {
            for part in parts {
                self.in_time(PART_BYTES, upload.put_part(part?.into())).await?;
            }
            self.in_time(length, upload.complete()).await.map(drop)
        }
        .await;
        if written.is_err() {
            let _ = self.in_time(0, upload.abort()).await;
        }
        written
    }

    async fn in_time<T>(
        &self,
        bytes: usize,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> Result<T, StoreError> {
        let time = self.read_timeout.saturating_mul(1 + bytes.div_ceil(BYTES_PER_READ_TIMEOUT) as u32);
        let too_slow = |_| Failure::of(&io::Error::other(format!("the upload timed out after {time:?}")));
        Ok(tokio::time::timeout(time, request).await.map_err(too_slow)??)
    }
}

fn open_folder(folder: &Path) -> Result<Backend> {
    fs::create_dir_all(folder)?;
    // A file is written as NAME#1 and then renamed, so a server that was killed can leave one behind.
    for entry in WalkDir::new(folder.join(super::TRACES)).min_depth(2).max_depth(2).into_iter().flatten() {
        let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if entry.file_name().as_encoded_bytes().contains(&b'#') && age > Some(TORN_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
    let uploads = Arc::new(LocalFileSystem::new_with_prefix(folder)?.with_fsync(true));
    Ok(Backend {
        objects: Arc::new(ChunkedStore::new(uploads.clone(), READ_BYTES)),
        uploads,
        read_timeout: Duration::MAX,
    })
}
