//! An installed JDK: its classes, and the other files that its library reads.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use bytes::Bytes;
use jimage_rs::JImage;
use sha2::{Digest, Sha256};

use crate::file_tree::map;
use crate::{FileTree, Jar, NEWEST_JAVA, release_of};

const OLDEST_RELEASE: u16 = 8;
/// How much of each end of the library's file goes into the digest. Its index is at one of them.
const DIGESTED_BYTES: usize = 32 << 10;

#[derive(Debug)]
pub struct Jdk {
    /// On this machine: the folder with `bin/javac`, or else with `bin/java`.
    pub home: PathBuf,
    /// Such as 17.
    pub release: u16,
    /// Tells this library from any other, and from itself before an upgrade.
    pub digest: [u8; 32],
    /// Below [`Jdk::JAVA_HOME`].
    pub files: FileTree,
    classes: Classes,
}

#[derive(Debug)]
enum Classes {
    Modules(JImage),
    /// Those of [`Jdk::BOOT_JARS`] that there are.
    Jars(OnceLock<Vec<Jar>>),
}

#[derive(Debug, thiserror::Error)]
pub enum JdkError {
    #[error("{} is not a JDK: it has neither lib/modules nor jre/lib/rt.jar", .0.display())]
    NotAJdk(PathBuf),
    #[error("the class library in {} cannot be read: {reason}", .file.display())]
    Unreadable { file: PathBuf, reason: String },
    #[error("{} is JDK {release}, and Hotglass runs the libraries of JDK {OLDEST_RELEASE} to {NEWEST_JAVA}", .home.display())]
    Unsupported { home: PathBuf, release: u16 },
}

impl Jdk {
    /// Where a program sees it, wherever it is installed.
    pub const JAVA_HOME: &str = "/jdk";
    /// The boot class path of JDK 8, in `lib`.
    pub const BOOT_JARS: [&str; 6] = ["rt.jar", "jsse.jar", "jce.jar", "charsets.jar", "jfr.jar", "resources.jar"];

    pub fn open(home: &Path) -> Result<Self, JdkError> {
        let layouts = [("", "lib/modules"), ("jre", "lib/rt.jar"), ("", "lib/rt.jar")];
        let mut found = layouts.into_iter().map(|(runtime, library)| (home.join(runtime), library));
        let (runtime, library) = found
            .find(|(runtime, library)| runtime.join(library).is_file())
            .ok_or_else(|| JdkError::NotAJdk(home.to_owned()))?;
        let file = runtime.join(library);
        let unreadable = |reason: String| JdkError::Unreadable { file: file.clone(), reason };
        let mut files = FileTree::default();
        files.mount_installed(Self::JAVA_HOME.to_owned(), runtime);
        // JDK 8 has javac beside its runtime, and also looks for it here.
        if let Ok(tools) = map(&home.join("lib/tools.jar")) {
            files.mount_file(format!("{}/lib/tools.jar", Self::JAVA_HOME), tools);
        }
        let content = files.read(&format!("{}/{library}", Self::JAVA_HOME));
        let digest = content.and_then(|it| digest(&file, &it)).map_err(|error| unreadable(error.to_string()))?;

        let (classes, release) = if library.ends_with(".jar") {
            (Classes::Jars(OnceLock::new()), OLDEST_RELEASE)
        } else {
            let image = JImage::open(&file).map_err(|error| unreadable(error.to_string()))?;
            let object = image.find_resource("/java.base/java/lang/Object.class").ok().flatten();
            let release = object.and_then(|object| release_of(&object));
            (Classes::Modules(image), release.ok_or_else(|| unreadable("it has no java.lang.Object".to_owned()))?)
        };
        if release > NEWEST_JAVA {
            return Err(JdkError::Unsupported { home: home.to_owned(), release });
        }
        Ok(Self { home: home.to_owned(), release, digest, files, classes })
    }

    /// Maps all that a program could read of it, so that it works in a process that can open no file.
    pub fn detach(&mut self) {
        let is_wanted = |path: &str| {
            let in_home = path.strip_prefix(Self::JAVA_HOME).unwrap_or(path);
            ["/lib", "/conf", "/release"].iter().any(|part| in_home.starts_with(part))
                && ![".so", ".jsa", ".zip", ".debuginfo"].iter().any(|ending| path.ends_with(ending))
                // An installation's own settings for remote management can hold passwords.
                && !path.ends_with("/management")
        };
        self.files = self.files.detached(Self::JAVA_HOME, &is_wanted);
    }

    pub fn has_modules(&self) -> bool {
        matches!(self.classes, Classes::Modules(_))
    }

    /// JDK 8 has no modules, and takes no notice of `module`.
    pub fn class_file(&self, module: &str, class: &str) -> Option<Bytes> {
        match &self.classes {
            Classes::Modules(image) => {
                Some(image.find_resource(&format!("/{module}/{class}.class")).ok()??.into_owned().into())
            }
            Classes::Jars(jars) => {
                let open =
                    |name: &&str| Jar::open(self.files.read(&format!("{}/lib/{name}", Self::JAVA_HOME)).ok()?).ok();
                let jars = jars.get_or_init(|| Self::BOOT_JARS.iter().filter_map(open).collect());
                jars.iter().find_map(|jar| jar.class_file(class, self.release).ok()?)
            }
        }
    }

    /// The sources of its library, if they are installed.
    pub fn sources(&self) -> Option<Jar> {
        Jar::open(["lib/src.zip", "src.zip"].iter().find_map(|path| map(&self.home.join(path)).ok())?).ok()
    }
}

/// To read the whole file would take longer than a short run. CDS, too, goes by its size and time.
fn digest(file: &Path, content: &[u8]) -> io::Result<[u8; 32]> {
    let modified = fs::metadata(file)?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let end = content.len().min(DIGESTED_BYTES);
    let stamp = Sha256::new().chain_update(modified.as_nanos().to_le_bytes()).chain_update(content.len().to_le_bytes());
    Ok(stamp.chain_update(&content[..end]).chain_update(&content[content.len() - end..]).finalize().into())
}
