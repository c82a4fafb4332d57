//! The server's runs and searches: how many may wait, work and be remembered.

mod exploration;
mod limits;
mod run;
mod supervisor;

use std::collections::VecDeque;
use std::env;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use hotglass_shared::exploration::SearchLimits;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub use self::exploration::Exploration;
pub use self::limits::Limits;
pub use self::run::{Follower, Run};
use crate::input::Input;
use crate::job::Job;

/// Requests that may be compiling, waiting or running at once.
const MAX_UNFINISHED: usize = 256;
/// Ended runs are forgotten, oldest first, once their traces take this much memory together.
const MAX_RETAINED_BYTES: usize = 512 << 20;

pub struct Runs {
    limits: Limits,
    executable: PathBuf,
    /// Oldest first.
    known: Mutex<VecDeque<Arc<Run>>>,
    explorations: Mutex<VecDeque<Arc<Exploration>>>,
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    /// Apart from `workers`, so that a compile error is reported even while every worker is busy.
    compilers: Semaphore,
}

/// The right to compile and start one run.
pub struct Place(#[expect(dead_code, reason = "held until the run ends")] OwnedSemaphorePermit);

#[derive(Debug, thiserror::Error)]
#[error("javac did not finish within the time limit of {0} s")]
pub struct CompileTimeout(u64);

impl Runs {
    pub fn new(limits: Limits) -> Result<Self> {
        Ok(Self {
            limits,
            executable: env::current_exe().context("cannot find this executable, which the workers run too")?,
            known: Mutex::default(),
            explorations: Mutex::default(),
            places: Arc::new(Semaphore::new(MAX_UNFINISHED)),
            workers: Arc::new(Semaphore::new(limits.workers.get().into())),
            compilers: Semaphore::new(limits.workers.get().into()),
        })
    }

    /// `None` if the server is full, or shutting down.
    pub fn reserve(&self) -> Option<Place> {
        self.places.clone().try_acquire_owned().ok().map(Place)
    }

    pub async fn compile(&self, _: &Place, file_name: &str, source: &str) -> Result<Input> {
        let _compiler = self.compilers.acquire().await?;
        let compiling = tokio::time::timeout(self.limits.compile_time(), Input::from_source(file_name, source));
        compiling.await.map_err(|_| CompileTimeout(self.limits.compile_time().as_secs()))?
    }

    /// The run begins as soon as a worker is free.
    pub fn start(&self, place: Place, job: Job) -> Result<Arc<Run>> {
        let run = Arc::new(Run::new(&job)?);
        self.remember(run.clone());
        let (workers, executable, limits) = (self.workers.clone(), self.executable.clone(), self.limits);
        let supervised = run.clone();
        tokio::spawn(async move {
            let outcome = supervisor::supervise(&supervised, &job, &workers, &executable, limits).await;
            drop(place);
            supervised.end(outcome);
        });
        Ok(run)
    }

    /// The search begins as soon as a worker is free.
    pub fn explore(&self, place: Place, job: Job, search: SearchLimits) -> Result<Arc<Exploration>> {
        let exploration = Arc::new(Exploration::new(new_id()?));
        let mut known = self.explorations();
        known.push_back(exploration.clone());
        if known.len() > self.limits.keep_runs.get() {
            known.iter().position(|old| old.has_ended()).map(|oldest_ended| known.remove(oldest_ended));
        }
        let (workers, executable, limits) = (self.workers.clone(), self.executable.clone(), self.limits);
        let supervised = exploration.clone();
        tokio::spawn(async move {
            supervised.supervise(&job, search, &workers, &executable, limits).await;
            drop(place);
            supervised.end();
        });
        Ok(exploration)
    }

    pub fn exploration(&self, id: &str) -> Option<Arc<Exploration>> {
        self.explorations().iter().find(|exploration| exploration.has_id(id)).cloned()
    }

    pub fn get(&self, id: &str) -> Option<Arc<Run>> {
        self.known().iter().find(|run| run.id() == id).cloned()
    }

    /// Ends every run, and returns when the workers are gone.
    pub async fn shut_down(&self) {
        self.places.close();
        self.workers.close();
        let runs = self.known().clone();
        for run in runs {
            run.stop(supervisor::SHUTTING_DOWN).await;
        }
        let explorations = self.explorations().clone();
        for exploration in explorations {
            exploration.stop(supervisor::SHUTTING_DOWN).await;
        }
    }

    fn remember(&self, run: Arc<Run>) {
        let mut known = self.known();
        known.push_back(run);
        let mut bytes: usize = known.iter().map(|run| run.size()).sum();
        while known.len() > self.limits.keep_runs.get() || bytes > MAX_RETAINED_BYTES {
            let oldest_ended = known.iter().position(|run| run.has_ended());
            let Some(forgotten) = oldest_ended.and_then(|index| known.remove(index)) else { break };
            bytes = bytes.saturating_sub(forgotten.size());
        }
    }

    fn known(&self) -> MutexGuard<'_, VecDeque<Arc<Run>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn explorations(&self) -> MutexGuard<'_, VecDeque<Arc<Exploration>>> {
        self.explorations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn new_id() -> Result<String> {
    Ok(format!("{:016x}", getrandom::u64()?))
}
