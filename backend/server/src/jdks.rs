//! The installed JDKs whose class libraries programs run on, and the cache of their boot images.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use hotglass_trace::profile::Profile;
use hotglass_trace::settings::Settings;
use hotglass_vm::{Jar, Jdk, JdkError, Library};
use sha2::{Digest, Sha256};

pub struct InstalledJdk {
    jdk: Arc<Jdk>,
    /// It was named, and so its own javac must be the one that compiles.
    pub is_chosen: bool,
    /// By the layout of headers.
    booted: Mutex<HashMap<String, BootedJdk>>,
    sources: OnceLock<Option<Jar>>,
}

#[derive(Clone)]
pub struct BootedJdk {
    pub library: Library,
    pub image_file: Bytes,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "no JDK was found in JAVA_HOME or on PATH, and programs run on a JDK's class library; install one (8 to 25), or name it with --jdk"
)]
pub struct JdkMissing;

impl InstalledJdk {
    /// `folder` may also be a prefix, such as `/usr`, whose `bin` has links into a JDK.
    pub fn at(folder: &Path) -> Result<Self, JdkError> {
        let linked = |error| home_of(&folder.join("bin/java")).and_then(|home| Jdk::open(&home).ok()).ok_or(error);
        let home = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        Ok(Self::of(Jdk::open(&home).or_else(linked)?, true))
    }

    /// That of `JAVA_HOME`, or else of the `javac` or `java` on `PATH`.
    pub fn find() -> Result<Self> {
        let java_home = env::var_os("JAVA_HOME").and_then(|home| Path::new(&home).canonicalize().ok());
        let on_path = ["javac", "java"].into_iter().filter_map(|tool| home_of(&which::which(tool).ok()?));
        for home in java_home.into_iter().chain(on_path).chain(std::iter::once_with(home_behind_shim).flatten()) {
            match Jdk::open(&home) {
                Err(JdkError::NotAJdk(_)) => {}
                found => return Ok(Self::of(found?, false)),
            }
        }
        Err(JdkMissing.into())
    }

    fn of(jdk: Jdk, is_chosen: bool) -> Self {
        Self { jdk: Arc::new(jdk), is_chosen, booted: Mutex::default(), sources: OnceLock::new() }
    }

    pub fn home(&self) -> &Path {
        &self.jdk.home
    }

    pub fn release(&self) -> u16 {
        self.jdk.release
    }

    /// It may take a second. An image that is stale or damaged is made again, and one that cannot be cached still serves.
    pub fn booted(&self, profile: Profile) -> Result<BootedJdk> {
        let (layout, settings) =
            (format!("{:?}", profile.mark_layout()).to_lowercase(), Settings { profile, ..Settings::default() });
        let mut booted = self.booted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = booted.get(&layout) {
            return Ok(known.clone());
        }
        let home = hex::encode(&Sha256::digest(self.home().as_os_str().as_encoded_bytes())[..8]);
        let path =
            dirs::cache_dir().map(|cache| cache.join(format!("hotglass/jdk{}-{home}-{layout}.image", self.release())));
        let load = |image_file: Bytes| {
            Some(BootedJdk {
                library: Library::from_image(self.jdk.clone(), &settings, image_file.clone())?,
                image_file,
            })
        };
        let image = match path.as_ref().and_then(|path| load(fs::read(path).ok()?.into())) {
            Some(cached) => cached,
            None => {
                let file = thread::scope(|scope| scope.spawn(|| hotglass_vm::boot(&self.jdk, &settings)).join());
                let file =
                    file.map_err(|_| anyhow!("the class library of {} does not boot", self.home().display()))??;
                path.inspect(|path| _ = replace(path, &file));
                load(file.into()).context("the boot image does not fit its JDK")?
            }
        };
        Ok(booted.entry(layout).insert_entry(image).get().clone())
    }

    /// `path` is such as `java/util/HashMap.java`. `None` if the JDK has no `src.zip`, or that has no such file.
    pub fn source(&self, path: &str) -> Option<Bytes> {
        self.sources.get_or_init(|| self.jdk.sources()).as_ref()?.source_file(path)
    }
}

/// `tool` is in the JDK's `bin`, or is a link to one that is.
fn home_of(tool: &Path) -> Option<PathBuf> {
    Some(tool.canonicalize().ok()?.parent()?.parent()?.to_owned())
}

/// A version manager puts a script on `PATH`, and only running it tells which JDK it stands for.
fn home_behind_shim() -> Option<PathBuf> {
    let printed = Command::new("java").args(["-XshowSettings:properties", "-version"]).output().ok()?.stderr;
    String::from_utf8_lossy(&printed)
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = ").map(PathBuf::from))
}

/// Other processes may be reading it.
fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().context("the cache has a folder")?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    Ok(file.persist(path).map(drop)?)
}
