//! The class files of a program, and which of them starts it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use zip::ZipArchive;

use crate::{ClassFile, dotted, parse};

/// Far above any real class, and low enough that a jar cannot expand without bound.
const MAX_UNPACKED_JAR_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Program {
    classes: BTreeMap<String, Arc<ClassFile>>,
    /// Of each class's file.
    digests: BTreeMap<String, [u8; 32]>,
    main_class: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("{file} is not a valid class file: {reason}")]
    BrokenClassFile { file: String, reason: String },
    #[error("{file} is not a readable jar: {reason}")]
    BrokenJar { file: String, reason: String },
    #[error("{0}")]
    NoMain(String),
}

impl Program {
    /// Adds a class file and returns its class's dotted name. `file` is for messages.
    pub fn add_class(&mut self, file: &str, bytes: Vec<u8>) -> Result<String, ProgramError> {
        let class = parse(&bytes).map_err(|reason| ProgramError::BrokenClassFile { file: file.to_owned(), reason })?;
        let name = dotted(&class.name);
        self.digests.entry(class.name.clone()).or_insert_with(|| Sha256::digest(&bytes).into());
        self.classes.entry(class.name.clone()).or_insert_with(|| Arc::new(class));
        Ok(name)
    }

    /// Adds a jar's classes and returns the manifest's `Main-Class`, if it has one.
    pub fn add_jar(&mut self, file: &str, bytes: &[u8]) -> Result<Option<String>, ProgramError> {
        let broken = |reason: String| ProgramError::BrokenJar { file: file.to_owned(), reason };
        let mut jar = ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken(error.to_string()))?;
        let mut main_class = None;
        let mut allowance = MAX_UNPACKED_JAR_BYTES;
        for index in 0..jar.len() {
            let entry = jar.by_index(index).map_err(|error| broken(error.to_string()))?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let is_class = name.ends_with(".class") && !name.starts_with("META-INF/") && !name.starts_with("__MACOSX/");
            if !is_class && name != "META-INF/MANIFEST.MF" {
                continue;
            }
            let mut content = Vec::new();
            allowance -=
                entry.take(allowance).read_to_end(&mut content).map_err(|error| broken(error.to_string()))? as u64;
            if allowance == 0 {
                return Err(broken(format!("its classes unpack to more than {} MB", MAX_UNPACKED_JAR_BYTES >> 20)));
            }
            if is_class {
                self.add_class(&format!("{name} in {file}"), content)?;
            } else {
                main_class = manifest_main_class(&String::from_utf8_lossy(&content));
            }
        }
        Ok(main_class)
    }

    /// Whether the class with this dotted name is there and has a `main` method.
    pub fn has_main(&self, class: &str) -> bool {
        self.main_holder(&class.replace('.', "/")).is_some()
    }

    /// The class of this name, which has slashes.
    pub fn class(&self, name: &str) -> Option<&ClassFile> {
        self.classes.get(name).map(Arc::as_ref)
    }

    /// The classes that the program mentions and does not have itself, each once.
    pub fn unresolved_classes(&self) -> impl Iterator<Item = &str> {
        let mentioned: BTreeSet<&str> = self.classes.values().flat_map(|class| class.mentioned_classes()).collect();
        mentioned.into_iter().filter(|name| !self.classes.contains_key(*name))
    }

    /// Chooses the class to start and returns its dotted name: `requested`, or else the only one with a `main`.
    pub fn select_main(&mut self, requested: Option<&str>) -> Result<String, ProgramError> {
        let name = self.find_main(requested)?;
        self.main_class = Some(name.clone());
        Ok(name)
    }

    /// Tells this program from any other.
    pub fn digest(&self) -> [u8; 32] {
        self.digests.values().fold(Sha256::new(), Digest::chain_update).finalize().into()
    }

    /// The class to start, and the class that declares its `main`.
    pub fn entry_point(&self) -> Result<(String, &ClassFile), ProgramError> {
        let name = self.find_main(self.main_class.as_deref())?.replace('.', "/");
        let holder =
            self.main_holder(&name).ok_or_else(|| ProgramError::NoMain(format!("{name} has no main method")))?;
        Ok((name, holder))
    }

    fn find_main(&self, requested: Option<&str>) -> Result<String, ProgramError> {
        let declaring = self.classes.values().filter(|class| class.main_method().is_some());
        let candidates: Vec<String> = declaring.map(|class| dotted(&class.name)).collect();
        let advice = match candidates.as_slice() {
            [] => "add `public static void main(String[] args)`".to_owned(),
            names => format!("choose one with --main: {}", names.join(", ")),
        };
        let problem = match (requested, candidates.as_slice()) {
            (Some(name), _) if self.has_main(name) => return Ok(dotted(name)),
            (None, [only]) => return Ok(only.clone()),
            (Some(name), _) if self.classes.contains_key(&name.replace('.', "/")) => {
                format!("{name} has no main method")
            }
            (Some(name), _) => format!("the program has no class {name} to take the main method from"),
            (None, []) => "no class in the program has a main method".to_owned(),
            (None, _) => "several classes have a main method".to_owned(),
        };
        Err(ProgramError::NoMain(format!("{problem}; {advice}")))
    }

    fn main_holder(&self, class: &str) -> Option<&ClassFile> {
        let lineage =
            std::iter::successors(self.classes.get(class), |class| self.classes.get(class.superclass.as_ref()?));
        // A broken program can have a class among its own superclasses.
        lineage.take(self.classes.len()).find(|class| class.main_method().is_some()).map(Arc::as_ref)
    }
}

fn manifest_main_class(manifest: &str) -> Option<String> {
    let unfolded = manifest.replace("\r\n", "\n").replace("\n ", "");
    unfolded.lines().find_map(|line| line.strip_prefix("Main-Class:")).map(|name| name.trim().to_owned())
}
