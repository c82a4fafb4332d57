//! Where a store is, and how it is opened.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use object_store::ObjectStore;
use object_store::local::LocalFileSystem;
use walkdir::WalkDir;

const S3_SCHEME: &str = "s3://";
/// No upload is still being written after this long.
const TORN_AFTER: Duration = Duration::from_secs(3600);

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

    pub(super) fn open(&self) -> Result<Box<dyn ObjectStore>> {
        match self {
            Self::Folder(folder) => open_folder(folder),
            Self::Bucket { name, prefix } => open_bucket(name, prefix),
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

fn open_folder(folder: &Path) -> Result<Box<dyn ObjectStore>> {
    fs::create_dir_all(folder)?;
    // A file is written as NAME#1 and then renamed, so a server that was killed can leave one behind.
    for entry in WalkDir::new(folder.join(super::TRACES)).min_depth(2).max_depth(2).into_iter().flatten() {
        let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if entry.file_name().as_encoded_bytes().contains(&b'#') && age > Some(TORN_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(Box::new(LocalFileSystem::new_with_prefix(folder)?.with_fsync(true)))
}

/// The endpoint, the region and the credentials come from the usual `AWS_` variables.
#[cfg(feature = "s3")]
fn open_bucket(name: &str, prefix: &str) -> Result<Box<dyn ObjectStore>> {
    use object_store::RetryConfig;
    use object_store::aws::AmazonS3Builder;
    use object_store::prefix::PrefixStore;

    #[allow(deprecated, reason = "the other provider means building a large C library")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Someone is waiting for each request.
    let retry = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
    let bucket = AmazonS3Builder::from_env().with_bucket_name(name).with_allow_http(true).with_retry(retry).build()?;
    Ok(Box::new(PrefixStore::new(bucket, prefix)))
}

#[cfg(not(feature = "s3"))]
fn open_bucket(_: &str, _: &str) -> Result<Box<dyn ObjectStore>> {
    anyhow::bail!("this Hotglass was built without its feature s3")
}
