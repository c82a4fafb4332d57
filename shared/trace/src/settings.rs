//! Everything besides the program that decides what a run does and what its trace holds.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::defect::Defect;
use crate::jvmti::{Agent, Remedy};
use crate::profile::Profile;
use crate::schedule::{Schedule, Turn};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Settings {
    pub profile: Profile,
    /// Decides the schedule, identity hashes and unseeded `Random`s.
    pub seed: u64,
    /// Runs every method in one tier. Without it, methods tier up as they get hot.
    pub tier: Option<Tier>,
    pub detail: Detail,
    /// A mistake that the VM is to make on purpose.
    pub defect: Option<Defect>,
    /// Trains an AOT cache in an unrecorded run of the program, and then runs from that cache.
    pub aot_trained: bool,
    /// JVM options as `java` takes them: `-ea`, `-Dname=value`, `-Xmx64m`, `-XX:Tier3InvocationThreshold=10`.
    pub flags: Vec<String>,
    /// The arguments of `main`.
    pub arguments: Vec<String>,
    /// Decides the schedule in place of the seed. A search over schedules gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, example = "default"))]
    pub schedule: Option<Schedule>,
    /// Choices made by hand, in the order of their events. From the first on, they overrule the seed or the schedule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    /// The JVMTI agents to load at start-up. A defect that needs one adds its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>, example = json!(["ordinary"])))]
    pub agents: Vec<Agent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    /// Without it, the JDK's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<Library>,
    /// The JUnit tests to run in place of a `main`: `CLASS` or `CLASS#METHOD`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// The program's standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
    /// One of the JDKs that the server was started with. Like the next, it names files, and so is in no trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jdk: Option<String>,
    /// Jars among those that the server was started with, separated by colons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_path: Option<String>,
}

/// Which class library runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Library {
    /// The installed JDK's own.
    Jdk,
    /// Hotglass's, which has only what the walkthroughs need.
    Minimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Tier {
    Interpreter,
    Baseline,
    Optimized,
}

/// How much a trace records. It never changes what the program does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Detail {
    /// Every lock operation, and each machine instruction of the inline sequences.
    #[default]
    Instructions,
    /// Every lock operation.
    Locks,
    /// An object's lock operations only from its first inflation on, and no reads or writes of variables.
    Monitors,
}
