//! What must not outlive the process: temporary files and folders, and helper processes.
//!
//! A signal ends the process without running destructors, so these are also listed where its handler finds them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// The oldest first.
static PENDING: Mutex<Vec<Arc<Leftover>>> = Mutex::new(Vec::new());

/// Removes a leftover when it is dropped, or when a signal ends the process.
pub struct Cleanup(Arc<Leftover>);

pub enum Leftover {
    File(PathBuf),
    Folder(PathBuf),
    /// A process that leads a group of its own, and whatever it has started.
    ProcessGroup(u32),
}

impl Cleanup {
    /// A signal waits for `make`, so that nothing is made and then missed. So `make` must not block.
    pub fn of<T>(make: impl FnOnce() -> io::Result<(T, Leftover)>) -> io::Result<(T, Self)> {
        let mut pending = pending();
        let (made, leftover) = make()?;
        let leftover = Arc::new(leftover);
        pending.push(leftover.clone());
        Ok((made, Self(leftover)))
    }

    /// A new temporary folder, and what `fill` makes of it.
    pub fn of_folder<T>(fill: impl FnOnce(PathBuf) -> io::Result<T>) -> io::Result<(T, Self)> {
        Self::of(|| {
            let folder = tempfile::Builder::new().prefix("hotglass-").tempdir()?;
            Ok((fill(folder.path().to_owned())?, Leftover::Folder(folder.keep())))
        })
    }

    /// The leftover stays, or has gone by itself.
    pub fn cancel(&self) {
        pending().retain(|other| !Arc::ptr_eq(other, &self.0));
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        let mut pending = pending();
        pending.extract_if(.., |other| Arc::ptr_eq(other, &self.0)).for_each(|leftover| leftover.remove());
    }
}

/// For a process that is about to end. Any thread that touches a leftover afterwards waits for that end.
pub fn remove_all() {
    let pending = pending();
    pending.iter().rev().for_each(|leftover| leftover.remove());
    std::mem::forget(pending);
}

impl Leftover {
    fn remove(&self) {
        match self {
            Self::File(path) => drop(fs::remove_file(path)),
            // A process that has just been killed can still finish making one more file.
            Self::Folder(path) => drop(fs::remove_dir_all(path).or_else(|_| fs::remove_dir_all(path))),
            Self::ProcessGroup(_leader) =>
            {
                #[cfg(unix)]
                if let Some(group) = rustix::process::Pid::from_raw(_leader.cast_signed()) {
                    let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
                }
            }
        }
    }
}

fn pending() -> MutexGuard<'static, Vec<Arc<Leftover>>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}
