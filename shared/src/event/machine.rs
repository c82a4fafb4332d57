//! The vocabulary of events about generated code.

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
    pub enum Register { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15 }

    pub struct RegisterValue {
        pub register: Register,
        pub value: Word,
    }
}
