//! Objects, and the classes and methods that describe them. ("Oop" is HotSpot's word for a pointer to an object.)
//!
//! Loading and linking a class runs no Java code, so it never switches threads or moves an object. A class or method,
//! once made, keeps its id and its address. An [`Oop`] is good only until the next safepoint.

mod access;
mod adjustments;
mod archive;
mod continuation_layout;
mod definition;
mod error;
mod escape;
pub mod frame_layout;
mod image;
mod indy;
pub mod klass;
mod link;
mod loaders;
mod loading;
mod metaspace;
pub mod method;
pub mod oop;
mod sharing;
mod string_table;
pub mod tables;
mod tiering;
mod verification;
mod well_known;

pub use self::archive::ArchivedMetaspace;
pub use self::continuation_layout::{CONTINUATION, ContinuationLayout, MonitorStates, VIRTUAL_THREAD};
#[cfg(test)]
pub use self::definition::Definition;
pub use self::error::{LinkError, Violation};
pub use self::image::MetaspaceImage;
pub use self::indy::SITE_TARGET;
pub use self::klass::{Defined, Field, Klass, KlassId, KlassOrigin, Recipe, Shape};
pub use self::loaders::{LoaderId, LoaderRoots, Module};
pub use self::metaspace::Metaspace;
pub use self::method::{Body, Method};
pub use self::oop::Oop;
pub use self::sharing::{Sharing, is_cached_view};
pub use self::string_table::{ArchivedStrings, StringTable};
pub use self::tiering::{Counters, Level, Tiering};
pub use self::well_known::WellKnown;
