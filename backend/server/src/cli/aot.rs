//! The options that name an AOT cache's file, and the reading of it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use hotglass_vm::AotMode;

use super::note;

const MAX_CACHE_BYTES: u64 = 256 << 20;

#[derive(Args, Default)]
pub struct AotFiles {
    /// Train on this run, and write its hot methods' code to an AOT cache (Leyden's prototype, not stock JDK 25)
    #[arg(long, value_name = "FILE", conflicts_with = "aot_cache")]
    pub aot_record: Option<PathBuf>,
    /// Start with the code in this AOT cache. It is machine code, so use only a file that you trust
    #[arg(long, value_name = "FILE")]
    pub aot_cache: Option<PathBuf>,
}

impl AotFiles {
    pub fn mode(&self) -> AotMode {
        match (&self.aot_record, &self.aot_cache) {
            (Some(_), _) => AotMode::Record,
            (None, Some(path)) => AotMode::Use(read(path)),
            (None, None) => AotMode::Off,
        }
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
