//! The vocabulary of events about generated code.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::encoded;
use crate::word::Word;

encoded! {
    pub enum CompileReason {
        /// The settings put every method in this tier.
        Forced,
        Invocations,
        /// A loop was hot.
        BackEdges,
        /// The training run had compiled it.
        Replay,
    }

    /// In x86-64's own numbering.
    #[derive(strum::Display, strum::VariantArray)]
    #[strum(serialize_all = "lowercase")]
    pub enum Register { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15 }

    pub struct RegisterValue {
        pub register: Register,
        pub value: Word,
    }
}

/// A SIGSEGV in generated code, as the processor reported it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Fault {
    /// What could not be read or written.
    pub address: Word,
    pub pc: Word,
    /// The stub or the method that `pc` is in, where its code starts, and that code.
    pub routine: String,
    pub start: Word,
    pub bytes: Vec<u8>,
    pub registers: Vec<RegisterValue>,
}
