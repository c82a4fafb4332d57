//! What a trace is a trace of.

use serde::{Deserialize, Serialize};

use crate::settings::Settings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub origin: Origin,
    pub program: ProgramInfo,
    pub settings: Settings,
    /// The JDK whose class library ran. Without it, Hotglass's own did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jdk: Option<JdkInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct JdkInfo {
    /// Such as 17.
    pub release: u16,
    /// Its `java.runtime.version`.
    pub version: String,
    /// The run was to use the minimal library, which lacks this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needed_for: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Origin {
    /// Recorded from the Hotglass VM of this version.
    Vm { version: String },
    /// Read from a real JVM's files by the Hotglass of this version. The program and the settings mean nothing.
    Import { version: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramInfo {
    /// Dotted, such as `com.example.Main`.
    pub main_class: String,
    /// Empty when the program came as class files.
    pub sources: Vec<SourceFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SourceFile {
    /// Without folders, as in a class file's SourceFile attribute.
    pub name: String,
    pub text: String,
}
