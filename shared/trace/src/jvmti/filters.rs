//! Which filters a HotSpot has between an event and an agent's callback.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{EventFamily, JvmtiEvent};
use crate::settings::Settings;

/// A change that was proposed against the early ThreadStart, JDK-8249158. The revert is a run without the defect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Remedy {
    /// `<=` in the global guard of thread events.
    Guard,
    /// Thread events leave the early mask.
    Mask,
    /// The check of each environment's own phase, as in JDK 9.
    EnvironmentCheck,
}

/// What stands in the way of one kind of event, besides the mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filters {
    pub guard: Option<Guard>,
    /// An environment whose own phase is PRIMORDIAL is skipped.
    pub checks_environment: bool,
}

/// How the value of the VM's phase is compared with PRIMORDIAL's, to return at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Guard {
    #[strum(to_string = "<")]
    Below,
    #[strum(to_string = "<=")]
    AtOrBelow,
}

impl Filters {
    pub fn of(event: JvmtiEvent, settings: &Settings) -> Self {
        let has_both = settings.profile.rules().boot.has_early_start && event != JvmtiEvent::DynamicCodeGenerated;
        let remedy = settings.remedy.filter(|_| event.family() == EventFamily::Thread);
        Self {
            guard: if remedy == Some(Remedy::Guard) {
                Some(Guard::AtOrBelow)
            } else {
                has_both.then_some(Guard::Below)
            },
            checks_environment: has_both || remedy == Some(Remedy::EnvironmentCheck),
        }
    }
}
