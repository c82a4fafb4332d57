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

    pub fn mark_layout(self) -> MarkLayout {
        match self {
            Self::Jdk17 => MarkLayout { hash_shift: 8 },
        }
    }
}
