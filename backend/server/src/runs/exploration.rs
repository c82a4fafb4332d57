//! One search over a program's schedules, and the worker process that runs it.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use hotglass_api::{ExplorationStatus, RunState};
use hotglass_trace::exploration::{DEFAULT_SECONDS, SearchLimits};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Child;
use tokio::sync::watch;

use super::Limits;
use super::retention::Ending;
use super::supervisor::SHUTTING_DOWN;
use super::workers::Workers;
use crate::job::Job;
use crate::worker::{SEARCH_COMMAND, SearchMessage};

/// For shrinking a failure, which the search's own time does not include.
const GRACE: Duration = Duration::from_secs(10);
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

pub struct Exploration(watch::Sender<ExplorationStatus>);

impl Exploration {
    pub(super) fn new(id: String) -> Self {
        let status = ExplorationStatus { id, state: RunState::Running, report: Default::default(), stopped: None };
        Self(watch::Sender::new(status))
    }

    pub fn status(&self) -> ExplorationStatus {
        self.0.borrow().clone()
    }

    pub(super) fn has_id(&self, id: &str) -> bool {
        self.0.borrow().id == id
    }

    /// Returns once the search has ended, for this reason or an earlier one, and its worker is gone.
    pub async fn stop(&self, reason: &str) {
        self.give_reason(reason.to_owned());
        let _ = self.0.subscribe().wait_for(|status| status.state == RunState::Ended).await;
    }

    /// Waits for one of `workers`, and searches there. The search has ended once the caller says so with `end`.
    pub(super) async fn supervise(&self, job: &Job, search: SearchLimits, workers: &Workers) {
        let turn = tokio::select! {
            turn = workers.turns.acquire() => turn,
            () = self.stop_requested() => return,
        };
        let (Ok(_turn), limits) = (turn, workers.limits) else { return self.give_reason(SHUTTING_DOWN.to_owned()) };
        let mut child = match workers.spawn(SEARCH_COMMAND) {
            Ok(child) => child,
            Err(error) => return self.give_reason(format!("the server could not start a worker process: {error}")),
        };
        let process = child.id();
        tokio::select! {
            relayed = self.relay(&mut child, job, within(search, limits)) => {
                relayed.unwrap_or_else(|error| self.give_reason(format!("{error:#}")));
            }
            () = tokio::time::sleep(limits.run_time() + GRACE) => {
                self.give_reason(format!("the search was still running at the time limit of {} s", limits.max_seconds));
            }
            message = workers.memory_exceeded(process) => self.give_reason(message),
            () = self.stop_requested() => {}
        }
        let _ = child.kill().await;
    }

    pub(super) fn end(&self) {
        self.0.send_modify(|status| status.state = RunState::Ended);
    }

    async fn relay(&self, child: &mut Child, job: &Job, search: SearchLimits) -> Result<()> {
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("the worker has no pipes")?;
        // This fails if the worker is dead already, and then its exit status says more.
        let _ = stdin.write_all(&[job.to_bytes()?, borsh::to_vec(&serde_json::to_string(&search)?)?].concat()).await;
        let mut lines = BufReader::new(stdout.take(MAX_OUTPUT_BYTES)).lines();
        while let Some(line) = lines.next_line().await? {
            let (report, is_last) = match serde_json::from_str(&line).context("the worker process went wrong")? {
                SearchMessage::Progress(report) => (report, false),
                SearchMessage::Done(report) => (report, true),
                SearchMessage::Refused(reason) => bail!(reason),
            };
            self.0.send_modify(|status| status.report = report);
            if is_last {
                return Ok(());
            }
        }
        bail!("the worker process died while searching ({})", child.wait().await?)
    }

    async fn stop_requested(&self) {
        let _ = self.0.subscribe().wait_for(|status| status.stopped.is_some()).await;
    }

    fn give_reason(&self, reason: String) {
        self.0.send_modify(|status| {
            if status.state == RunState::Running {
                status.stopped.get_or_insert(reason);
            }
        });
    }
}

impl Ending for Exploration {
    fn has_ended(&self) -> bool {
        self.0.borrow().state == RunState::Ended
    }
}

/// A search takes no longer than a run may.
fn within(mut search: SearchLimits, limits: Limits) -> SearchLimits {
    let default = NonZeroU64::new(DEFAULT_SECONDS).filter(|_| search.schedules.is_none());
    let most = NonZeroU64::from(limits.max_seconds);
    search.seconds = Some(search.seconds.or(default).map_or(most, |seconds| seconds.min(most)));
    search
}
