//! A share that a worker process searches. `worker::search` is the other end.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use hotglass_vm::StandardInput;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::sync::Mutex;

use super::{Link, Phase};
use crate::job::Job;
use crate::worker::{Instruction, SearchMessage};

const MAX_MESSAGE_BYTES: u64 = 16 << 20;
/// Standard input comes a line at a time, and so many lines are sent at once.
const PIECES_PER_ANSWER: usize = 1024;

impl Link {
    /// Returns once the worker is gone.
    pub async fn search_in(&self, mut worker: Child, job: &Job) -> Result<()> {
        let result = tokio::select! {
            relayed = self.relay(&mut worker, job) => relayed,
            () = self.wait_for(Phase::Abandoned) => Ok(()),
        };
        // This also reaps it. It fails only if that has been done already.
        let _ = worker.kill().await;
        result
    }

    async fn relay(&self, worker: &mut Child, job: &Job) -> Result<()> {
        let (stdin, stdout) = worker.stdin.take().zip(worker.stdout.take()).context("the worker has no pipes")?;
        let stdin = Mutex::new(stdin);
        send(&stdin, &[job.to_bytes()?, borsh::to_vec(&serde_json::to_string(&self.assignment)?)?].concat()).await;
        let tell_to_finish = async {
            self.wait_for(Phase::Finishing).await;
            send(&stdin, &borsh::to_vec(&Instruction::Finish)?).await;
            std::future::pending().await
        };
        let is_done: Result<bool> = tokio::select! {
            listened = self.listen(BufReader::new(stdout), &stdin, job) => listened,
            failed = tell_to_finish => failed,
        };
        if !is_done? {
            bail!("the worker process died while searching ({})", worker.wait().await?)
        }
        Ok(())
    }

    /// Says whether the worker gave its last report.
    async fn listen(&self, mut stdout: BufReader<ChildStdout>, stdin: &Mutex<ChildStdin>, job: &Job) -> Result<bool> {
        loop {
            let mut line = String::new();
            if (&mut stdout).take(MAX_MESSAGE_BYTES).read_line(&mut line).await? == 0 {
                return Ok(false);
            }
            match serde_json::from_str(&line).context("the worker process went wrong")? {
                SearchMessage::Progress(report) => self.publish(report),
                SearchMessage::Done(report) => {
                    self.publish(report);
                    return Ok(true);
                }
                SearchMessage::Refused(reason) => bail!(reason),
                SearchMessage::NeedsInput { position } => {
                    let input = job.standard_input().context("the worker process went wrong: it asked for input")?;
                    let pieces = tokio::task::spawn_blocking(move || pieces_from(input, position)).await?;
                    send(stdin, &borsh::to_vec(&Instruction::Input(pieces))?).await;
                }
            }
        }
    }
}

/// This fails if the worker is dead already, and then its exit status says more.
async fn send(stdin: &Mutex<ChildStdin>, bytes: &[u8]) {
    let _ = stdin.lock().await.write_all(bytes).await;
}

/// As many as have arrived. An empty one is the end.
fn pieces_from(input: Arc<dyn StandardInput>, mut position: u64) -> Vec<Bytes> {
    let mut pieces: Vec<Bytes> = Vec::new();
    while pieces.len() < PIECES_PER_ANSWER
        && pieces.last().is_none_or(|last| !last.is_empty())
        && let Some(piece) = input.read_at(position)
    {
        position += piece.len() as u64;
        pieces.push(piece);
    }
    pieces
}
