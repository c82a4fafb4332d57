//! The options that name an AOT cache's file, and the reading and writing of it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use hotglass_vm::AotMode;

use super::{note, refuse_program_name};

const MAX_CACHE_BYTES: u64 = 256 << 20;

#[derive(Args, Default)]
pub struct AotFiles {
    /// Train on this run, and write its hot methods' code to an AOT cache (Leyden's prototype, not stock JDK 25)
    #[arg(long, value_name = "FILE", conflicts_with = "aot_cache")]
    aot_record: Option<PathBuf>,
    /// Start with the code in this AOT cache. It is machine code, so use only a file that you trust
    #[arg(long, value_name = "FILE")]
    aot_cache: Option<PathBuf>,
}

impl AotFiles {
    /// Fails now, rather than after training, if the cache could not be written.
    pub fn mode(&self) -> Result<AotMode> {
        Ok(match (&self.aot_record, &self.aot_cache) {
            (Some(path), _) => {
                refuse_program_name(path)
                    .and_then(|()| Ok(File::options().append(true).create(true).open(path)?))
                    .with_context(|| write_problem(path))?;
                AotMode::Record
            }
            (None, Some(path)) => AotMode::Use(read(path)),
            (None, None) => AotMode::Off,
        })
    }

    pub fn write(&self, file: &[u8]) -> Result<()> {
        self.aot_record.iter().try_for_each(|path| fs::write(path, file).with_context(|| write_problem(path)))
    }

    pub fn note_refusal(&self, reason: &str) {
        if let Some(path) = &self.aot_cache {
            note(format_args!("refused the AOT cache {}: {reason}; the program runs without it", path.display()));
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_CACHE_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_CACHE_BYTES => Err(format!("it is over {} MB", MAX_CACHE_BYTES >> 20)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("it cannot be read: {error}")),
    }
}

fn write_problem(path: &Path) -> String {
    format!("cannot write the AOT cache to {}", path.display())
}
