//! What the JVM Tool Interface's specification says: its phases, its events, and which may come in which.

mod agent;
mod filters;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

pub use self::agent::{Agent, AgentError, AgentKind};
pub use self::filters::{Filters, Guard, Remedy};
use crate::event::encoded;
use crate::profile::Profile;

encoded! {
    /// In the order of time, which is not that of their values.
    #[derive(Default, Display, VariantArray)]
    #[strum(serialize_all = "snake_case")]
    pub enum Phase {
        Onload,
        #[default]
        Primordial,
        Start,
        Live,
        Dead,
    }

    #[derive(Display)]
    #[strum(serialize_all = "snake_case")]
    pub enum Capability {
        CanGenerateAllClassHookEvents,
        CanGenerateCompiledMethodLoadEvents,
        CanGenerateMonitorEvents,
        CanGenerateGarbageCollectionEvents,
        CanGenerateEarlyVmstart,
        CanGenerateEarlyClassHookEvents,
    }
}

/// Spelled everywhere as the specification spells them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    VariantArray,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
pub enum JvmtiEvent {
    VMStart,
    VMInit,
    VMDeath,
    ThreadStart,
    ThreadEnd,
    ClassFileLoadHook,
    ClassLoad,
    ClassPrepare,
    DynamicCodeGenerated,
    CompiledMethodLoad,
    CompiledMethodUnload,
    MonitorContendedEnter,
    MonitorContendedEntered,
    MonitorWait,
    MonitorWaited,
    GarbageCollectionStart,
    GarbageCollectionFinish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum EventFamily {
    Vm,
    Thread,
    Class,
    Code,
    Monitor,
    Gc,
}

impl Phase {
    /// What `GetPhase` gives.
    pub fn value(self) -> u8 {
        match self {
            Self::Onload => 1,
            Self::Primordial => 2,
            Self::Start => 6,
            Self::Live => 4,
            Self::Dead => 8,
        }
    }

    /// The phase that an environment sees while the VM is in this one.
    pub fn seen_with(self, capabilities: &[Capability], early_start_recorded: bool) -> Self {
        let starts_early = early_start_recorded && capabilities.contains(&Capability::CanGenerateEarlyVmstart);
        if self == Self::Primordial && starts_early { Self::Start } else { self }
    }

    /// As the specification's constants spell it.
    pub fn constant(self) -> String {
        self.to_string().to_uppercase()
    }
}

impl Capability {
    pub fn exists_in(self, profile: Profile) -> bool {
        profile.rules().boot.has_early_start
            || !matches!(self, Self::CanGenerateEarlyVmstart | Self::CanGenerateEarlyClassHookEvents)
    }
}

impl JvmtiEvent {
    pub fn family(self) -> EventFamily {
        use JvmtiEvent::*;
        match self {
            VMStart | VMInit | VMDeath => EventFamily::Vm,
            ThreadStart | ThreadEnd => EventFamily::Thread,
            ClassFileLoadHook | ClassLoad | ClassPrepare => EventFamily::Class,
            DynamicCodeGenerated | CompiledMethodLoad | CompiledMethodUnload => EventFamily::Code,
            MonitorContendedEnter | MonitorContendedEntered | MonitorWait | MonitorWaited => EventFamily::Monitor,
            GarbageCollectionStart | GarbageCollectionFinish => EventFamily::Gc,
        }
    }

    /// What an agent adds in order to get it.
    pub fn capability(self) -> Option<Capability> {
        Some(match (self, self.family()) {
            (Self::ClassFileLoadHook, _) => Capability::CanGenerateAllClassHookEvents,
            (Self::CompiledMethodLoad | Self::CompiledMethodUnload, _) => {
                Capability::CanGenerateCompiledMethodLoadEvents
            }
            (_, EventFamily::Monitor) => Capability::CanGenerateMonitorEvents,
            (_, EventFamily::Gc) => Capability::CanGenerateGarbageCollectionEvents,
            _ => return None,
        })
    }

    /// The specification's table: the phases in which an environment with `capabilities` may be sent this event.
    pub fn permitted_phases(self, profile: Profile, capabilities: &[Capability]) -> &'static [Phase] {
        use JvmtiEvent::*;
        const FROM_PRIMORDIAL: &[Phase] = &[Phase::Primordial, Phase::Start, Phase::Live];
        let is_modular = profile.rules().boot.has_early_start;
        let hooks_early = !is_modular || capabilities.contains(&Capability::CanGenerateEarlyClassHookEvents);
        let first = match self {
            DynamicCodeGenerated => 0,
            ClassFileLoadHook if hooks_early => 0,
            ClassFileLoadHook | VMStart | ThreadStart | ThreadEnd | ClassLoad | ClassPrepare => 1,
            CompiledMethodLoad | CompiledMethodUnload if is_modular => 1,
            _ => 2,
        };
        &FROM_PRIMORDIAL[first..]
    }
}
