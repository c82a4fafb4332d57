//! The vocabulary of events about the VM's life and its agents.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::encoded;
use crate::ids::{CodeId, ObjectId};
use crate::jvmti::{Capability, JvmtiEvent, Phase};

encoded! {
    pub enum BootStep {
        CreateHeap,
        InitializeJavaLang,
        InitializeModules,
        CreateClassLoader,
        LoadMainClass,
    }

    /// What became of a JVMTI event in one environment.
    pub struct Fate {
        /// The environment's own.
        pub phase: Phase,
        pub verdict: Delivery,
        /// The specification permits the event in that phase.
        pub permitted: bool,
    }

    /// The first filter that stopped it, if any did.
    pub enum Delivery {
        Delivered,
        NotEnabled,
        Mask,
        GlobalGuard,
        EnvironmentPhase,
        /// The environment has had its one VMStart.
        AlreadyStarted,
    }

    /// What keeps the nmethod of a deferred event.
    pub enum Protection {
        /// The service thread's roots, for the collector and the sweeper alike.
        Roots,
        /// The nmethod's lock count, which only the sweeper looks at.
        LockCount,
        /// The event has its own copy of what it needs.
        NotNeeded,
    }
}

/// What a JVMTI event is about, besides the thread that posts it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    None,
    Class(String),
    Stub(String),
    Code(CodeId),
    Object(ObjectId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct AgentInfo {
    pub name: String,
    pub capabilities: Vec<Capability>,
    /// It asked for these too, but the JDK does not have them.
    pub refused: Vec<Capability>,
    pub events: Vec<JvmtiEvent>,
}

impl Fate {
    pub fn is_violation(self) -> bool {
        self.verdict == Delivery::Delivered && !self.permitted
    }

    /// The agent asked for it and was entitled to it, and did not get it.
    pub fn is_loss(self) -> bool {
        self.permitted && matches!(self.verdict, Delivery::Mask | Delivery::GlobalGuard | Delivery::EnvironmentPhase)
    }
}
