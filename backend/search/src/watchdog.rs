//! Keeps a search to its time, reports its progress, and stops a run that has gone on for too long.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use hotglass_trace::exploration::SearchReport;
use hotglass_trace::record::{Finding, FindingKind};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// The clock is read after this much work: about a millisecond's.
const WORK_BETWEEN_CLOCK_READINGS: u64 = 20_000;
const MOST_NOTES: usize = 10;

/// Is told how far the search has come, about ten times a second. Breaking ends it.
pub type Progress<'a> = &'a mut dyn FnMut(&SearchReport) -> ControlFlow<()>;

pub struct Watchdog<'a> {
    pub(crate) report: SearchReport,
    pub(crate) started: Instant,
    pub(crate) deadline: Option<Instant>,
    /// A run is stopped at its first finding of this kind.
    pub(crate) sought: Option<FindingKind>,
    /// The time is up, or the user has ended the search.
    pub(crate) must_halt: bool,
    /// The running schedule is given up after this much work.
    work_limit: u64,
    work_in_run: u64,
    work_since_clock_reading: u64,
    last_progress: Instant,
    progress: Progress<'a>,
}

impl<'a> Watchdog<'a> {
    pub(crate) fn new(allowance: Option<Duration>, progress: Progress<'a>) -> Self {
        let started = Instant::now();
        Self {
            report: SearchReport::default(),
            started,
            deadline: allowance.and_then(|allowance| started.checked_add(allowance)),
            sought: None,
            must_halt: false,
            work_limit: 0,
            work_in_run: 0,
            work_since_clock_reading: 0,
            last_progress: started,
            progress,
        }
    }

    pub(crate) fn begin_run(&mut self, work_limit: u64) {
        (self.work_limit, self.work_in_run, self.must_halt) = (work_limit, 0, false);
    }

    /// A model calls this often, with its run's work and findings so far, and stops the run if it breaks.
    #[inline]
    pub fn poll(&mut self, work: u64, findings: &[Finding]) -> ControlFlow<()> {
        let done = work - std::mem::replace(&mut self.work_in_run, work);
        self.work_since_clock_reading += done;
        // A run that waits for its input does no work, and still takes time.
        if done == 0 || self.work_since_clock_reading >= WORK_BETWEEN_CLOCK_READINGS {
            self.work_since_clock_reading = 0;
            self.must_halt |= self.read_clock().is_break();
        }
        let has_found = findings.iter().any(|finding| Some(finding.kind) == self.sought);
        if self.must_halt || work > self.work_limit || has_found {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Something has happened that is no failure, and that the user should know of.
    pub fn note(&mut self, note: &str) {
        let notes = &mut self.report.notes;
        if notes.len() < MOST_NOTES && !notes.iter().any(|earlier| earlier == note) {
            notes.push(note.to_owned());
        }
    }

    fn read_clock(&mut self) -> ControlFlow<()> {
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return ControlFlow::Break(());
        } else if now < self.last_progress + PROGRESS_INTERVAL {
            return ControlFlow::Continue(());
        }
        self.last_progress = now;
        self.report.seconds = (now - self.started).as_secs_f64();
        (self.progress)(&self.report)
    }
}
