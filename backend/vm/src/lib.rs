//! A small JVM that records what it does.

mod api;
mod program;

pub use api::{Host, LaunchError, MemorySnapshot, MonitorSnapshot, Report};
use hotglass_shared::settings::Settings;
pub use program::{Program, probe_class};

/// Refuses settings that [`run`] would refuse, without running anything.
pub fn check_settings(_settings: &Settings) -> Result<(), LaunchError> {
    Ok(())
}

/// Runs `program` to its end. The VM lives at fixed addresses, so runs in one process take turns.
pub fn run(_program: &Program, _settings: &Settings, _host: &mut dyn Host) -> Result<Report, LaunchError> {
    Err(LaunchError::UnsupportedPlatform)
}
