//! What is searched: anything that can be run again and again, asking an [`Execution`] which thread goes next.

use hotglass_trace::record::Finding;
use hotglass_trace::settings::Tier;

use crate::{Execution, Output, Watchdog};

/// Given the same tier and the same choices, a model must do the same.
pub trait Model {
    /// Runs the program to its end, or until `watchdog` stops it.
    fn run(&mut self, start: Start, execution: Execution, watchdog: &mut Watchdog) -> Result<Run, Refusal>;
}

#[derive(Clone, Copy)]
pub struct Start {
    pub tier: Option<Tier>,
    /// Nothing that earlier runs have left may be used to save time, as in a run that a user replays.
    pub is_from_scratch: bool,
}

pub struct Run {
    pub execution: Execution,
    pub findings: Vec<Finding>,
    pub output: Output,
    /// Steps of any kind. Counting these and not time makes a search go the same way on any machine.
    pub work: u64,
    /// False if it was stopped.
    pub is_finished: bool,
}

/// Why the program cannot be run, which ends the search.
#[derive(Debug)]
pub struct Refusal(pub String);
