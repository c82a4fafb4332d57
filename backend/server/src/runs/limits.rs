//! What the server allows its runs. `docs/hosting.md` lists these.

use std::num::{NonZeroU16, NonZeroU32, NonZeroU64, NonZeroUsize};
use std::time::Duration;

use clap::Args;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub struct Limits {
    /// Seconds that a program may run
    #[arg(long, value_name = "N", default_value = "30")]
    pub max_seconds: NonZeroU32,
    /// Events that a run may record
    #[arg(long, value_name = "N", default_value = "1000000")]
    pub max_events: NonZeroU64,
    /// Bytes that a program may print
    #[arg(long, value_name = "N", default_value = "1048576")]
    pub max_output: NonZeroUsize,
    /// MiB of memory that a program may use, with the VM that runs it
    #[arg(long, value_name = "N", default_value = "1024")]
    pub max_memory: NonZeroU32,
    /// Programs that run at once; the others wait
    #[arg(long, value_name = "N", default_value = "4")]
    pub workers: NonZeroU16,
    /// Ended runs to remember; the one that ended first is forgotten first
    #[arg(long, value_name = "N", default_value = "1000")]
    pub keep_runs: NonZeroUsize,
}

impl Limits {
    pub fn run_time(&self) -> Duration {
        Duration::from_secs(self.max_seconds.get().into())
    }

    /// For a worker whose server no longer times it. A search may overrun, to shrink what it found.
    pub fn worker_cpu_seconds(&self) -> u64 {
        u64::from(self.max_seconds.get()) + 15
    }

    /// A short limit on programs should not fail javac on a busy machine.
    pub fn compile_time(&self) -> Duration {
        self.run_time().max(Duration::from_secs(60))
    }

    /// Far above what ordinary events need. It bounds a program that makes few but huge ones.
    pub fn max_trace_bytes(&self) -> u64 {
        self.max_events.get().saturating_mul(64).saturating_add(self.max_output.get() as u64).max(64 << 20)
    }
}
