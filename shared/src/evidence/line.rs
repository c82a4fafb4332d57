//! The event of an imported trace. As with any event, a released variant keeps its position.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::event::encoded;

encoded! {
    #[non_exhaustive]
    pub enum Kind {
        #[serde(rename = "monitorinflation")]
        MonitorInflation,
        #[serde(rename = "biasedlocking")]
        BiasedLocking,
        #[serde(rename = "printcompilation")]
        PrintCompilation,
        #[serde(rename = "jit+compilation")]
        JitCompilation,
        Gc,
        Aot,
        Leyden,
        HsErr,
        CrashBanner,
        ThreadDump,
        Jol,
        MarkWord,
        CodeHex,
        #[serde(rename = "machcode")]
        MachCode,
        VmInfo,
    }
}

/// A line that was understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct ReadLine {
    /// An index into the report's files.
    pub file: u32,
    pub line: u64,
    pub source: Kind,
    pub text: String,
    /// What it tells. A line that only adds detail has none.
    pub meaning: Option<String>,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::MonitorInflation => "a monitor-inflation log",
            Self::BiasedLocking => "a biased-locking log",
            Self::PrintCompilation | Self::JitCompilation => "a compilation log",
            Self::Gc => "a GC log",
            Self::Aot => "an AOT cache log",
            Self::Leyden => "a Leyden code-cache log",
            Self::HsErr => "a crash file",
            Self::CrashBanner => "a crash banner",
            Self::VmInfo => "a description of a JVM",
            Self::ThreadDump => "a thread dump",
            Self::Jol => "a JOL printout",
            Self::MarkWord => "a mark word",
            Self::CodeHex | Self::MachCode => "machine code",
        }
    }
}
