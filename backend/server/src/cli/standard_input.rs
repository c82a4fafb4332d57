//! This process's standard input, as the program's.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use bytes::Bytes;
use hotglass_vm::StandardInput;

/// The program gets a line at a time, or this much of one, however the bytes arrive.
const LONGEST_PIECE: usize = 8192;
const READ_BYTES: usize = 64 << 10;
const PATIENCE: Duration = Duration::from_millis(50);

pub struct ShellInput(Mutex<State>);

#[derive(Default)]
struct State {
    /// Nothing is read until the program asks, so that a shell script's own input is left alone.
    arrivals: Option<Receiver<Vec<u8>>>,
    /// What has arrived, from the position `start` on.
    bytes: Vec<u8>,
    start: u64,
    has_ended: bool,
    is_read_again: bool,
}

impl ShellInput {
    /// A search reads it again in every schedule, and so must keep all of it.
    pub fn new(is_read_again: bool) -> Self {
        Self(Mutex::new(State { is_read_again, ..State::default() }))
    }
}

impl StandardInput for ShellInput {
    fn read_at(&self, position: u64) -> Option<Bytes> {
        let state = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let offset = (position.saturating_sub(state.start) as usize).min(state.bytes.len());
            let piece = &state.bytes[offset..state.bytes.len().min(offset + LONGEST_PIECE)];
            let line = piece.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
            if line.ends_with(b"\n") || line.len() == LONGEST_PIECE || state.has_ended {
                return Some(Bytes::copy_from_slice(line));
            } else if !state.is_read_again {
                state.start += state.bytes.drain(..offset).len() as u64;
            }
            match state.arrivals.get_or_insert_with(start_reading).recv_timeout(PATIENCE) {
                Ok(arrived) => state.bytes.extend(arrived),
                Err(RecvTimeoutError::Disconnected) => state.has_ended = true,
                Err(RecvTimeoutError::Timeout) => return None,
            }
        }
    }
}

fn start_reading() -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut buffer = vec![0; READ_BYTES];
        loop {
            match io::stdin().read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                _ => break,
            }
        }
    });
    receiver
}
