//! What an AOT cache holds, and what training taught it.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// Defined once in a trace: when a cache is opened for production, or when assembly has written one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct AotCacheInfo {
    pub trained: Vec<TrainedMethod>,
    /// In the order that assembly wrote them: preload entries first.
    pub entries: Vec<AotEntry>,
}

/// A method that the training run compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct TrainedMethod {
    /// `dotted.Holder::name(descriptor)`.
    pub name: String,
    pub library: bool,
    /// The highest that it reached.
    pub level: u8,
    pub invocations: u64,
    pub back_edges: u64,
    pub decompile_count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct AotEntry {
    /// An index into `trained`.
    pub method: u32,
    /// The hash of the method's name.
    pub id: u32,
    pub level: u8,
    /// A preload entry has class-initialisation barriers, and is installed at start-up.
    pub preload: bool,
    pub decompile_count: u32,
    pub code_size: u32,
    /// The classes that must be initialised before a normal entry can be used, dotted.
    pub init_dependencies: Vec<String>,
}

impl AotCacheInfo {
    /// An entry and its method.
    pub fn entry(&self, index: u32) -> Option<(&AotEntry, &TrainedMethod)> {
        let entry = self.entries.get(index as usize)?;
        Some((entry, self.trained.get(entry.method as usize)?))
    }
}

impl TrainedMethod {
    /// Such as `Account::deposit`, without the package and the descriptor.
    pub fn short_name(&self) -> &str {
        let name = self.name.split('(').next().unwrap_or_default();
        name.rsplit('.').next().unwrap_or_default()
    }
}
