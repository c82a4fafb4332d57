//! A fatal error.

use serde::{Deserialize, Serialize};

use super::Listing;
use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    pub line: u64,
    /// Such as `SIGSEGV` or `EXCEPTION_ACCESS_VIOLATION`.
    pub signal: Option<String>,
    pub signal_line: Option<u64>,
    /// Such as `SEGV_MAPERR`.
    pub signal_code: Option<String>,
    /// A process sent the signal, so no instruction faulted.
    #[serde(default)]
    pub is_signal_sent: bool,
    /// What the VM said, if it stopped itself.
    pub complaint: Vec<String>,
    pub pc: Option<Word>,
    pub fault_address: Option<Word>,
    pub siginfo_line: Option<u64>,
    /// Such as `amd64` or `aarch64`.
    pub cpu: Option<String>,
    pub thread: Option<String>,
    pub thread_state: Option<String>,
    pub problematic_frame: Option<CrashFrame>,
    pub frames: Vec<CrashFrame>,
    /// Listed apart, where the native frames are too.
    pub java_frames: Vec<CrashFrame>,
    pub registers: Vec<CrashRegister>,
    pub dump_start: Option<Word>,
    pub dump_bytes: u64,
    pub dump_lock_cmpxchg: u64,
    /// Around the pc. Instructions before it are found by trial, unless the method begins in the dump.
    pub listing: Option<Listing>,
    pub instruction: Option<FaultingInstruction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CrashFrame {
    /// It begins with the letter of the frame's type.
    pub text: String,
    pub line: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CrashRegister {
    /// In lower case.
    pub name: String,
    pub value: Word,
    pub line: u64,
    /// What the JVM found there.
    pub meaning: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaultingInstruction {
    pub mnemonic: String,
    /// In Intel syntax.
    pub text: String,
    pub bytes: String,
    pub line: u64,
    /// Of several, the one that the signal names.
    pub access: Option<Access>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub writes: bool,
    pub registers: Vec<String>,
    /// Such as `r11 (0xbad002) + 0x3e`.
    pub sum: String,
    pub address: Option<Word>,
    /// Whether it covers the signal's address.
    pub matches_signal: Option<bool>,
}

impl Crash {
    pub fn is_of_other_cpu(&self) -> bool {
        self.cpu.as_ref().is_some_and(|cpu| cpu != "amd64")
    }

    pub fn register(&self, name: &str) -> Option<&CrashRegister> {
        self.registers.iter().find(|register| register.name == name)
    }
}

impl CrashFrame {
    /// Without the type, and for compiled Java without the compile id and the addresses.
    pub fn function(&self) -> &str {
        let rest = self.text.get(1..).unwrap_or_default().trim();
        let method = rest.split(' ').find(|word| word.contains('(') && !word.starts_with('('));
        method.filter(|_| self.text.starts_with('J')).unwrap_or(rest)
    }
}
