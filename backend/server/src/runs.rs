//! The server's runs and searches: how many may wait, work and be remembered.

mod compilations;
mod execution;
mod exploration;
mod limits;
mod run;
mod supervisor;
mod workers;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::Result;
use hotglass_shared::exploration::SearchLimits;
use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::compilations::Compilations;
use self::execution::Execution;
pub use self::exploration::Exploration;
pub use self::limits::Limits;
pub use self::run::{Follower, Run};
use self::workers::Workers;
use crate::input::Input;
use crate::job::Job;

/// Requests that may be compiling, waiting or running at once.
const MAX_UNFINISHED: usize = 256;
/// Ended runs are forgotten, oldest first, once their traces take this much memory together.
const MAX_RETAINED_BYTES: usize = 512 << 20;

pub struct Runs {
    /// Oldest first.
    known: Mutex<VecDeque<Arc<Run>>>,
    /// By the hash of their job.
    executions: Mutex<HashMap<[u8; 32], Weak<Execution>>>,
    explorations: Mutex<VecDeque<Arc<Exploration>>>,
    places: Arc<Semaphore>,
    workers: Arc<Workers>,
    compilations: Compilations,
}

/// The right to compile and start one run.
pub struct Place(#[expect(dead_code, reason = "held until the run ends")] OwnedSemaphorePermit);

impl Runs {
    pub fn new(limits: Limits) -> Result<Self> {
        Ok(Self {
            known: Mutex::default(),
            executions: Mutex::default(),
            explorations: Mutex::default(),
            places: Arc::new(Semaphore::new(MAX_UNFINISHED)),
            workers: Arc::new(Workers::new(limits)?),
            compilations: Compilations::new(limits),
        })
    }

    /// `None` if the server is full, or shutting down.
    pub fn reserve(&self) -> Option<Place> {
        self.places.clone().try_acquire_owned().ok().map(Place)
    }

    pub async fn compile(&self, _: &Place, file_name: &str, source: &str) -> Result<Input> {
        self.compilations.compile(file_name, source).await
    }

    /// The run begins as soon as a worker is free, unless the same job has run or is running.
    pub fn start(&self, place: Place, job: Job) -> Result<Arc<Run>> {
        let run = Arc::new(Run::new(self.execution_of(job)?, place)?);
        self.remember(run.clone());
        let watched = run.clone();
        tokio::spawn(async move { watched.watch_over().await });
        Ok(run)
    }

    fn execution_of(&self, job: Job) -> Result<Arc<Execution>> {
        let key = Sha256::digest(job.to_bytes()?).into();
        let mut executions = locked(&self.executions);
        if let Some(shared) = executions.get(&key).and_then(Weak::upgrade).filter(|known| known.try_join()) {
            return Ok(shared);
        }
        let execution = Arc::new(Execution::new(&job)?);
        executions.retain(|_, known| known.strong_count() > 0);
        executions.insert(key, Arc::downgrade(&execution));
        let (workers, supervised) = (self.workers.clone(), execution.clone());
        tokio::spawn(async move { supervisor::supervise(&supervised, &job, &workers).await });
        Ok(execution)
    }

    /// The search begins as soon as a worker is free.
    pub fn explore(&self, place: Place, job: Job, search: SearchLimits) -> Result<Arc<Exploration>> {
        let exploration = Arc::new(Exploration::new(new_id()?));
        let mut known = locked(&self.explorations);
        known.push_back(exploration.clone());
        if known.len() > self.workers.limits.keep_runs.get() {
            known.iter().position(|old| old.has_ended()).map(|oldest_ended| known.remove(oldest_ended));
        }
        let (workers, supervised) = (self.workers.clone(), exploration.clone());
        tokio::spawn(async move {
            supervised.supervise(&job, search, &workers).await;
            drop(place);
            supervised.end();
        });
        Ok(exploration)
    }

    pub fn exploration(&self, id: &str) -> Option<Arc<Exploration>> {
        locked(&self.explorations).iter().find(|exploration| exploration.has_id(id)).cloned()
    }

    pub fn get(&self, id: &str) -> Option<Arc<Run>> {
        locked(&self.known).iter().find(|run| run.id() == id).cloned().inspect(|run| run.note_interest())
    }

    /// Ends every run, and returns when the workers are gone.
    pub async fn shut_down(&self) {
        self.places.close();
        self.workers.turns.close();
        let runs = locked(&self.known).clone();
        for run in runs {
            run.execution().stop(supervisor::SHUTTING_DOWN).await;
        }
        let explorations = locked(&self.explorations).clone();
        for exploration in explorations {
            exploration.stop(supervisor::SHUTTING_DOWN).await;
        }
    }

    pub fn unfinished(&self) -> u64 {
        (MAX_UNFINISHED - self.places.available_permits()) as u64
    }

    pub fn workers_started(&self) -> u64 {
        self.workers.started.load(Ordering::Relaxed)
    }

    fn remember(&self, run: Arc<Run>) {
        let mut known = locked(&self.known);
        known.push_back(run);
        while known.len() > self.workers.limits.keep_runs.get() || retained_bytes(&known) > MAX_RETAINED_BYTES {
            // The newest may have ended already, if it shares an earlier run's trace.
            let mut older = known.range(..known.len() - 1);
            let Some(oldest_ended) = older.position(|run| run.execution().has_ended()) else { break };
            known.remove(oldest_ended);
        }
    }
}

fn retained_bytes(runs: &VecDeque<Arc<Run>>) -> usize {
    let mut counted = HashSet::new();
    runs.iter().map(|run| run.execution()).filter(|it| counted.insert(Arc::as_ptr(it))).map(|it| it.size()).sum()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_id() -> Result<String> {
    Ok(format!("{:016x}", getrandom::u64()?))
}
