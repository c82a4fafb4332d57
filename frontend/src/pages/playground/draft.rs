//! A program with its settings, kept in the browser. Each starting point has a draft of its own.

use std::hash::{DefaultHasher, Hash, Hasher};

use gloo::storage::{LocalStorage, Storage};
use hotglass_shared::api::RunRequest;
use hotglass_shared::settings::{Settings, Tier};
use serde::{Deserialize, Serialize};

use crate::load::rest;
use crate::{address, hosting};

const STARTER: &str = include_str!("Main.java");

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub source: String,
    pub file_name: String,
    pub settings: Settings,
    pub walkthrough: Option<String>,
    /// Where in the browser's storage it is.
    pub key: String,
}

impl Draft {
    /// The starting point that the address names, as it was before any edit.
    pub async fn of_address() -> Result<Self, String> {
        if let Some(copy) = address::name("copy") {
            let missing = |_| "This draft is kept in the browser that made it, and is not in this one.".to_owned();
            return LocalStorage::get(format!("hotglass-copy-{copy}")).map_err(missing);
        }
        let Some(id) = address::name("from") else {
            let mut settings = Settings::default();
            settings.tier = Some(Tier::Baseline);
            return Ok(Self::new(STARTER, "Main.java", settings, "starter"));
        };
        let whole = rest::walkthrough(&id).await?;
        let run = address::name("run");
        let settings = run.as_ref().and_then(|run| whole.of_named_run(run)).map_or(whole.settings, |run| run.settings);
        let [source] = &whole.sources[..] else { return Err("The playground takes one source file.".to_owned()) };
        let name = format!("{id}-{}", run.unwrap_or_default());
        Ok(Self { walkthrough: Some(id), ..Self::new(&source.text, &source.name, settings, &name) })
    }

    pub fn new(source: &str, file_name: &str, settings: Settings, name: &str) -> Self {
        let key = format!("hotglass-draft-{name}");
        Self { source: source.to_owned(), file_name: file_name.to_owned(), settings, walkthrough: None, key }
    }

    /// With the reader's edits, if there are any.
    pub fn resume(&self) -> Self {
        LocalStorage::get(&self.key).unwrap_or_else(|_| self.clone())
    }

    /// Whether a reload will bring it back.
    pub fn save(&self, original: &Self) -> bool {
        LocalStorage::delete(&self.key);
        self == original || LocalStorage::set(&self.key, self).is_ok()
    }

    /// A walkthrough's own program is compiled already, and so runs without a JDK.
    pub fn request(&self, original: &Self) -> RunRequest {
        let program = match self.walkthrough.as_ref().filter(|_| self.source == original.source) {
            Some(id) => RunRequest::walkthrough(id),
            None => RunRequest { file_name: Some(self.file_name.clone()), ..RunRequest::source(&self.source) },
        };
        RunRequest { settings: Some(self.settings.clone()), ..program }
    }
}

/// Opens the playground at a copy of a program, and leaves every other draft alone.
pub fn edit_copy(source: &str, file_name: &str, mut settings: Settings) {
    let mut hasher = DefaultHasher::new();
    (source, format!("{}{:?}", settings.profile, settings.tier), settings.seed, &settings.flags).hash(&mut hasher);
    let name = format!("{:x}", hasher.finish());
    // A turn goes by the number of its event, which any edit changes.
    settings.turns.clear();
    let _ = LocalStorage::set(format!("hotglass-copy-{name}"), Draft::new(source, file_name, settings, &name));
    let _ = gloo::utils::window().location().assign(&format!("{}?copy={name}", hosting::page("playground")));
}
