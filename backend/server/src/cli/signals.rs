//! Ctrl-C, SIGTERM and SIGHUP. They end the process and remove its leftovers, unless the command asks to hear of them.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, process, thread};

use crate::leftovers;

/// What a shell reports for a command that SIGINT ended.
pub const INTERRUPTED: u8 = 130;
/// A closing terminal and `timeout` send their signal twice, so a second one still leaves this long to finish.
const LAST_CHANCE: Duration = Duration::from_secs(2);

type Handler = Arc<dyn Fn(c_int) + Send + Sync>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

#[cfg(unix)]
pub fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let watched = [SIGINT, SIGTERM].into_iter().chain(hangup_is_fatal().then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    thread::Builder::new().spawn(move || signals.forever().for_each(handle)).map(drop)
}

#[cfg(windows)]
pub fn watch() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut interrupts = runtime.block_on(async { tokio::signal::windows::ctrl_c() })?;
    let listen = move || {
        while runtime.block_on(interrupts.recv()).is_some() {
            handle(signal_hook::consts::SIGINT);
        }
    };
    thread::Builder::new().spawn(listen).map(drop)
}

/// Replaces the last handler. It runs on a thread of its own, and gets the signal's number.
pub fn on_signal(handler: impl Fn(c_int) + Send + Sync + 'static) {
    *HANDLER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(handler));
}

/// The first signal sets the flag, so that the command can end in good order. The second ends the process, which may
/// be stuck in a write.
pub fn catch_interrupts() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    on_signal(move |_| {
        if flag.swap(true, Ordering::Relaxed) {
            thread::sleep(LAST_CHANCE);
            exit_interrupted();
        }
    });
    interrupted
}

pub fn exit_interrupted() -> ! {
    leftovers::remove_all();
    process::exit(INTERRUPTED.into())
}

fn handle(signal: c_int) {
    let handler = HANDLER.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match handler {
        Some(handler) => handler(signal),
        None => {
            leftovers::remove_all();
            // A shell leaves its loop only if the command died of the signal.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}

/// `nohup` starts a command with SIGHUP ignored, and a handler would undo that.
#[cfg(unix)]
fn hangup_is_fatal() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask & (1 << (signal_hook::consts::SIGHUP - 1)) == 0)
}
