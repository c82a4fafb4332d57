//! A small JVM that records what it does.
//!
//! A module uses only those below it, and `cargo xtask lint` holds it to that. `docs/architecture.md` has the layers.
//! A part that needs something from above names it in one trait, which `runtime::binding` implements.
//!
//! The same program and settings give the same events, byte for byte: nothing here depends on the host's clock, its
//! addresses or its files.

#![cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), allow(unused))]

mod api;
mod flags;
mod library;
mod rehearsal;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod arithmetic;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[allow(clippy::useless_conversion, reason = "dynasm! converts every register number")]
mod code;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod crash;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod heap;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod interpreter;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[allow(clippy::useless_conversion, reason = "dynasm! converts every register number")]
mod jit;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod jvmti;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod locks;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod memory;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod natives;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod oops;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod recorder;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod runtime;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod scheduler;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod threads;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod universe;

use std::ops::ControlFlow;

pub use api::{AOT_CACHE_MAGIC, AotMode, Host, LaunchError, MemorySnapshot, MonitorSnapshot, Report};
pub use hotglass_classfile::Program;
use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::settings::Settings;
pub use library::{missing_classes, probe_class};

/// Refuses settings, or a limit on address space, with which [`run`] would fail, without running anything.
pub fn check_settings(settings: &Settings) -> Result<(), LaunchError> {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    memory::address_space::check().map_err(LaunchError::Memory)?;
    flags::Flags::of(settings).map(drop)
}

/// Runs `program` to its end. The VM lives at fixed addresses, so runs in one process take turns.
pub fn run(program: &Program, settings: &Settings, host: &mut dyn Host) -> Result<Report, LaunchError> {
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            if settings.aot_trained {
                rehearsal::train_then(host, |host| runtime::launch(program, settings, host))
            } else {
                runtime::launch(program, settings, host)
            }
        }
        _ => Err(LaunchError::UnsupportedPlatform),
    }
}

/// Searches the schedules of `program` for one that fails. `progress` is called about ten times a second, and can end
/// the search. Any schedule, turns or AOT cache in `settings` play no part.
pub fn explore(
    program: &Program,
    settings: &Settings,
    limits: SearchLimits,
    progress: &mut dyn FnMut(&SearchReport) -> ControlFlow<()>,
) -> Result<SearchReport, LaunchError> {
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => { runtime::explore(program, settings, limits, progress) }
        _ => Err(LaunchError::UnsupportedPlatform),
    }
}
