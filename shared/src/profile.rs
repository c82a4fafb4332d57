//! Which HotSpot the VM behaves like.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::mark_word::MarkLayout;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Profile {
    #[default]
    Jdk17,
}

impl Profile {
    /// The name for headings, such as "JDK 17".
    pub fn title(self) -> &'static str {
        match self {
            Self::Jdk17 => "JDK 17",
        }
    }

    /// Whether retired code becomes a zombie and is freed by the sweeper, as up to JDK 19, and not by the collector.
    pub fn has_sweeper(self) -> bool {
        match self {
            Self::Jdk17 => true,
        }
    }

    pub fn mark_layout(self) -> MarkLayout {
        match self {
            Self::Jdk17 => MarkLayout { hash_shift: 8 },
        }
    }
}
