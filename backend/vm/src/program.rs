//! The class files of a program, and which of them starts it.

use crate::LaunchError;

#[derive(Debug, Default)]
pub struct Program {}

impl Program {
    /// Adds a class file and returns its class's dotted name. `file` is for messages.
    pub fn add_class(&mut self, _file: &str, _bytes: Vec<u8>) -> Result<String, LaunchError> {
        Err(LaunchError::UnsupportedPlatform)
    }

    /// Adds a jar's classes and returns the manifest's `Main-Class`, if it has one.
    pub fn add_jar(&mut self, _file: &str, _bytes: &[u8]) -> Result<Option<String>, LaunchError> {
        Err(LaunchError::UnsupportedPlatform)
    }

    /// Whether the class with this dotted name is there and has a `main` method.
    pub fn has_main(&self, _class: &str) -> bool {
        false
    }

    /// The dotted names of the classes that the program's classes mention and neither it nor the library has.
    pub fn missing_classes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Chooses the class to start and returns its dotted name: `requested`, or else the only one with a `main`.
    pub fn select_main(&mut self, _requested: Option<&str>) -> Result<String, LaunchError> {
        Err(LaunchError::UnsupportedPlatform)
    }
}

/// `hotglass/Probe.class`, which javac needs on its class path.
pub fn probe_class() -> Vec<u8> {
    Vec::new()
}
