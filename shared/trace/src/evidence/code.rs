//! Machine code that a real JVM made.

use serde::{Deserialize, Serialize};

use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub method: Option<String>,
    /// Without one, addresses count from 0.
    pub start: Option<Word>,
    pub bytes: u64,
    pub instructions: Vec<CodeLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeLine {
    pub address: Word,
    pub line: u64,
    pub bytes: String,
    /// With any prefix, such as `lock cmpxchg`.
    pub mnemonic: String,
    pub intel: String,
    pub att: String,
    /// The sequence that it is part of, and its part there. Both are inferred from the instructions' shape.
    pub sequence: Option<String>,
    pub scheme: Option<Scheme>,
    pub purpose: Option<String>,
    /// Where it leads, if the JVM printed that.
    pub comment: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheme {
    Biased,
    Stack,
    Lightweight,
    Monitor,
}

impl Scheme {
    pub fn walkthrough(self) -> &'static str {
        match self {
            Self::Biased => "biased-locking",
            Self::Stack => "uncontended-lock",
            Self::Lightweight => "lightweight-locking",
            Self::Monitor => "contention",
        }
    }
}
