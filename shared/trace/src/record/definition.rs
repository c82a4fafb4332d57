//! The unchanging facts about the things that events mention by id.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{AotCacheInfo, CompileLog, Role};
use crate::event::TrapReason;
use crate::evidence::Report;
use crate::ids::{CodeId, MethodId, ObjectId, ThreadId};
use crate::word::Word;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Definition {
    Thread(ThreadInfo),
    Object(ObjectInfo),
    Method(MethodInfo),
    Code(CodeInfo),
    AotCache(AotCacheInfo),
    Evidence(Report),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThreadInfo {
    pub id: ThreadId,
    pub name: String,
    pub daemon: bool,
    /// One of the VM's own threads, which runs no Java code.
    pub system: bool,
    /// It runs in a carrier's record and stack, so the next three are 0.
    #[serde(default, rename = "virtual", skip_serializing_if = "std::ops::Not::not")]
    pub is_virtual: bool,
    /// What r15 and a monitor's owner field hold for this thread.
    pub address: Word,
    /// The Java stack grows from `stack_high` down towards `stack_low`.
    pub stack_low: Word,
    pub stack_high: Word,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectInfo {
    pub id: ObjectId,
    /// As source code would write it, without the package: `Account`, `int[]`.
    pub class: String,
    /// Unique in the trace. Taken from a variable or field that referred to the object at its first mention
    /// (`account`, `forks[2]`, `Account.class`), or else from its class (`Account#2`).
    /// A new object is in no variable yet, so a second definition may rename it.
    /// The one exception is the synchronizer inside a lock, latch or semaphore, which goes by that object's name.
    pub name: String,
    /// In bytes.
    #[serde(default)]
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodInfo {
    pub id: MethodId,
    /// Dotted, such as `java.lang.Thread`.
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub source_file: Option<String>,
    /// Part of the class library, not of the program.
    pub library: bool,
    pub synchronized: bool,
    /// Empty for a native method.
    pub bytecode: Vec<Bytecode>,
}

impl MethodInfo {
    /// The source line of the bytecode at `bci`.
    pub fn line(&self, bci: u32) -> Option<u32> {
        self.bytecode.iter().find(|bytecode| bytecode.bci == bci)?.line
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bytecode {
    pub bci: u32,
    pub line: Option<u32>,
    /// Mnemonic and operands, such as `getfield balance`.
    pub text: String,
}

/// An nmethod: the bytes that ran, and what they are for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeInfo {
    pub id: CodeId,
    pub method: MethodId,
    /// HotSpot's compilation level: 1 to 3 are the baseline compiler's.
    pub level: u8,
    pub address: Word,
    pub bytes: Vec<u8>,
    /// Ascending (offset, bci): the code from each offset on implements that bytecode. `None` is the prologue.
    /// A bytecode's rare paths come after the main body, so a bci can appear twice.
    pub bcis: Vec<(u32, Option<u32>)>,
    /// Ascending (offset, role), for the instructions that have one.
    pub roles: Vec<(u32, Role)>,
    /// Names for the addresses outside `bytes` that the code calls or reads, such as `monitor_enter`.
    pub symbols: Vec<(Word, String)>,
    /// The bytes it takes in the code cache, from `address`.
    #[serde(default)]
    pub size: u32,
    /// The loop header, if the code is for on-stack replacement only.
    #[serde(default)]
    pub osr_bci: Option<u32>,
    /// The methods inlined in it. A frame of one has this code too, and `bcis` gives the bci of the outermost call.
    #[serde(default)]
    pub inlined: Vec<MethodId>,
    /// The methods that it takes to be the only target of their calls, by the class hierarchy.
    #[serde(default)]
    pub dependencies: Vec<MethodId>,
    /// Ascending (offset, annotation), on the first instruction of what is annotated.
    #[serde(default)]
    pub annotations: Vec<(u32, Annotation)>,
    /// Only optimized code has one.
    #[serde(default, skip_serializing_if = "CompileLog::is_empty")]
    pub log: CompileLog,
}

impl CodeInfo {
    /// The bytes it takes in the code cache, also in a trace that does not say.
    pub fn size(&self) -> u32 {
        self.size.max(self.bytes.len() as u32)
    }

    pub fn extent(&self) -> Range<u64> {
        self.address.0..self.address.0.saturating_add(self.size().into())
    }
}

/// What a compiler decided at one place in its code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, borsh::BorshSerialize, borsh::BorshDeserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Annotation {
    /// The top of a loop.
    Loop,
    /// A field is read; if `hoisted`, once before a loop whose bytecode reads it each time round.
    Load {
        field: String,
        volatile: bool,
        hoisted: bool,
    },
    /// A test whose failure leads to an uncommon trap.
    Guard {
        reason: TrapReason,
    },
    /// The call that deoptimizes the frame.
    Trap {
        reason: TrapReason,
    },
    /// The address of an object of this class is part of the instruction.
    EmbeddedObject {
        class: String,
    },
    /// Here the thread can be preempted and stopped at a safepoint.
    Poll,
    /// Makes sure that this class is initialised.
    InitBarrier {
        class: String,
    },
    /// Counts a call or a back edge.
    Count,
    /// Notes a branch's direction or a receiver's class in the profile.
    Profile,
    /// The StoreLoad fence after a volatile store.
    VolatileFence,
    /// The compiler's own code for this method of the library.
    Intrinsic {
        method: String,
    },
    /// Multiplies and shifts, in place of a division by this constant.
    Division {
        divisor: i64,
    },
    /// Tests whether the receiver has this class, for which the callee is known.
    ReceiverTest {
        class: String,
    },
    /// An exception from the call comes here.
    Landing,
    /// Leaves the method with an exception.
    Unwind,
    /// Compares the receiver's class with the one that this call has cached.
    InlineCache,
    /// It was another. Tests whether the cache has given up.
    Megamorphic,
    /// These two find the method in the receiver's class.
    Vtable,
    Itable,
    /// Searches a class's list of interfaces.
    SecondarySupers,
    /// The top of a loop that does so many rounds at once.
    VectorLoop {
        lanes: u32,
    },
    /// Tests whether what such a loop reads and writes lies too close together.
    OverlapTest,
}
