//! What the reader has done to the panes. The browser keeps it from one page to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use web_sys::Storage;
use yew::Reducible;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pane {
    Side,
    Picture,
    /// The whole column.
    Code,
    Source,
    Bytecode,
    Machine,
    Registers,
    Timeline,
    Editor,
}

impl Pane {
    /// Its class, and the CSS variable of its size.
    pub fn name(self) -> &'static str {
        match self {
            Self::Side => "side",
            Self::Picture => "views",
            Self::Code => "code",
            Self::Source => "source",
            Self::Bytecode => "bytecode",
            Self::Machine => "machine",
            Self::Registers => "registers",
            Self::Timeline => "timeline",
            Self::Editor => "editor",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Side => "the left column",
            Self::Picture => "the picture",
            Self::Code => "the right column",
            Self::Source => "the source",
            Self::Bytecode => "the bytecode",
            Self::Machine => "the machine code",
            Self::Registers => "the registers",
            Self::Timeline => "the timeline",
            Self::Editor => "the editor",
        }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    /// In CSS pixels. A pane that has none takes what its content needs.
    pub sizes: BTreeMap<Pane, i32>,
    pub folded: BTreeSet<Pane>,
    #[serde(skip)]
    pub enlarged: Option<Pane>,
}

#[derive(Clone, Copy)]
pub enum Change {
    Resize(Pane, i32),
    Reset(Pane),
    Fold(Pane, bool),
    Enlarge(Option<Pane>),
}

impl Arrangement {
    pub fn remembered(key: &str) -> Self {
        storage().and_then(|storage| serde_json::from_str(&storage.get_item(key).ok()??).ok()).unwrap_or_default()
    }

    pub fn remember(&self, key: &str) {
        if let Some((storage, text)) = storage().zip(serde_json::to_string(self).ok()) {
            _ = storage.set_item(key, &text);
        }
    }

    pub fn style(&self) -> String {
        self.sizes.iter().map(|(pane, size)| format!("--{}:{size}px;", pane.name())).collect()
    }
}

/// A frame in someone's page may be denied it.
fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

impl Reducible for Arrangement {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut next = Self::clone(&self);
        match change {
            Change::Resize(pane, size) => _ = next.sizes.insert(pane, size),
            Change::Reset(pane) => _ = next.sizes.remove(&pane),
            Change::Fold(pane, true) => _ = next.folded.insert(pane),
            Change::Fold(pane, false) => _ = next.folded.remove(&pane),
            Change::Enlarge(pane) => {
                next.enlarged = pane;
                next.folded.retain(|folded| Some(*folded) != pane);
            }
        }
        next.into()
    }
}
