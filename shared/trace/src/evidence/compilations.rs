//! Methods' ways through the tiers.

use serde::{Deserialize, Serialize};

use super::Counted;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compilations {
    /// Distinct compile ids, OSR compilations and native wrappers among them.
    pub compilations: u64,
    pub osr_compilations: u64,
    pub native_wrappers: u64,
    pub not_entrant: u64,
    pub zombie: u64,
    /// Of `not_entrant`. The rest are [`Retirement::Unexplained`].
    pub replaced: u64,
    pub deoptimized: u64,
    pub probably_deoptimized: u64,
    pub first_replacement: Option<u64>,
    /// The lines of the `deoptimization` tag, by reason.
    pub traps: Vec<Counted>,
    pub method_count: u64,
    /// The worst repeaters first, then those with the longest ways.
    pub methods: Vec<MethodPath>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodPath {
    pub name: String,
    pub compilations: u32,
    /// Probable ones too.
    pub deoptimizations: u32,
    /// Of `deoptimizations`.
    #[serde(default)]
    pub probable_deoptimizations: u32,
    pub traps: u32,
    /// The earliest.
    pub steps: Vec<Step>,
    pub later_steps: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub line: u64,
    pub id: u32,
    /// `None` without tiered compilation.
    pub level: Option<u8>,
    pub is_osr: bool,
    pub kind: StepKind,
    /// As logged.
    pub reason: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Compiled,
    Skipped,
    Trapped,
    NotEntrant(Retirement),
    Zombie,
}

/// Why an nmethod was made not entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retirement {
    /// The log says so, or newer code of the same method was on its way.
    Replaced,
    Deoptimized,
    /// Optimized code with no successor and no reason. The sweeper retires cold code with the same line.
    ProbablyDeoptimized,
    Unexplained,
}
