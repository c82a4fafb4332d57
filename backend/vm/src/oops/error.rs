//! Why a class could not be loaded or a symbol not linked.

use hotglass_classfile::{Member, dotted};

use super::LoaderId;

#[derive(Clone, Debug)]
pub enum LinkError {
    NoClass(String),
    /// No failure yet: this loader has to be asked for the class.
    NeedsLoader(LoaderId, String),
    /// `in_library` if the member would have been the library's, by the class named or one above it.
    NoMember {
        member: Member,
        in_library: bool,
    },
    Invalid(Violation, String),
    /// These two are limits of this VM, which no Java error stands for.
    Unsupported(String),
    Full(&'static str),
}

/// The `LinkageError` of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[allow(clippy::enum_variant_names, reason = "they are the names of classes")]
pub enum Violation {
    BootstrapMethodError,
    ClassCircularityError,
    ClassFormatError,
    IllegalAccessError,
    IncompatibleClassChangeError,
    LinkageError,
    NoClassDefFoundError,
    UnsupportedClassVersionError,
    VerifyError,
}

impl std::fmt::Display for LinkError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoClass(name) | Self::NeedsLoader(_, name) if crate::library::would_hold(name) => {
                write!(formatter, "the class library has no {}", dotted(name))
            }
            Self::NoClass(name) | Self::NeedsLoader(_, name) => {
                write!(formatter, "the program has no class {}", dotted(name))
            }
            Self::NoMember { member, in_library: true } => write!(formatter, "the class library has no {member}"),
            Self::NoMember { member, .. } => {
                write!(formatter, "the program has no {member}; recompile its classes together")
            }
            Self::Invalid(_, reason) => write!(formatter, "a class file is not valid: {reason}"),
            Self::Unsupported(feature) => write!(formatter, "Hotglass does not support {feature}"),
            Self::Full(what) => write!(formatter, "the program has more {what} than Hotglass has room for"),
        }
    }
}
