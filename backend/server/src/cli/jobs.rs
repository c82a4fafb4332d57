//! `explore --jobs`: this process searches the first share, and starts a worker for each of the others.

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::process::Stdio;
use std::{env, io, thread};

use anyhow::{Context, Result};
use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_vm::Share;
use tokio::process::{Child, Command};

use crate::job::Job;
use crate::shares::{Finisher, Link, Phase, SharedSearch};
use crate::worker::SEARCH_COMMAND;

/// More than any machine has cores for, and few enough that a slip of the finger does no harm.
const MOST_JOBS: NonZeroU32 = NonZeroU32::new(256).unwrap();

pub fn explore(
    job: &Job,
    limits: SearchLimits,
    progress: &mut (dyn FnMut(&SearchReport) -> ControlFlow<()> + Send),
) -> Result<SearchReport> {
    // A search of so many schedules repeats exactly, unless processes race for its first finding.
    let cores = || thread::available_parallelism().ok()?.try_into().ok().filter(|_| limits.schedules.is_none());
    let jobs = limits.jobs.or_else(cores).unwrap_or(NonZeroU32::MIN).min(MOST_JOBS);
    let search = SharedSearch::new(jobs, &job.header().settings, limits);
    if search.processes() == 1 {
        return job.explore(limits, Share::WHOLE, progress);
    }

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    thread::scope(|scope| {
        let search_share = |link: Link| async move {
            if link.assignment.index > 0 {
                let worker = spawn_worker().context("cannot start another process to search; try --jobs 1")?;
                return link.search_in(worker, job).await;
            }
            let (sender, result) = tokio::sync::oneshot::channel();
            scope.spawn(move || sender.send(search_here(job, &link)));
            result.await?
        };
        runtime.block_on(search.run(search_share, progress))
    })
}

fn search_here(job: &Job, link: &Link) -> Result<()> {
    let mut finisher = Finisher::default();
    let report = job.explore(link.assignment.limits, link.assignment.share(), &mut |report| {
        link.publish(report.clone());
        match link.phase() {
            Phase::Searching => ControlFlow::Continue(()),
            Phase::Finishing => finisher.tell(report),
            Phase::Abandoned => ControlFlow::Break(()),
        }
    });
    report.map(|report| link.publish(report))
}

/// It has this process's working folder, and ends with its pipe however this process does.
fn spawn_worker() -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(SEARCH_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    // Out of reach of the terminal's Ctrl-C, after which it is still to give its figures.
    #[cfg(unix)]
    command.process_group(0);
    command.spawn()
}
