//! Reads what real JVMs write, in one pass and in bounded memory. See `docs/importing.md`.
//!
//! `text` turns bytes into `line`s, and `file` offers each to the reader of each kind. Readers fill in the
//! [`Report`] and put the lines that they understood in the `journal`, which keeps only what fits the known `shapes`.
//! `findings` and `summary` are drawn from the report.

#![forbid(unsafe_code)]

mod aot;
mod bias;
mod code;
mod compilations;
mod crash;
mod file;
mod findings;
mod gc;
mod jol;
mod journal;
mod line;
mod misses;
mod monitors;
mod paths;
mod scan;
mod shapes;
mod summary;
mod tally;
mod text;
mod threads;

use std::io;

use hotglass_trace::event::{Event, EventKind};
use hotglass_trace::evidence::{FileReport, ReadLine, Report};
use hotglass_trace::file::Writer;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::mark_word::MarkLayout;
use hotglass_trace::profile::Profile;
use hotglass_trace::record::{Definition, Header, Origin, Outcome, ProgramInfo, Record};
use hotglass_trace::settings::Settings;

use self::file::FileReader;
use self::journal::Journal;
use self::misses::Stores;
pub use self::summary::Summary;
use self::text::Lines;

const MAX_FILES: usize = 64;

/// For each file, call [`begin`](Self::begin) and then [`feed`](Self::feed) it in pieces of any size.
#[derive(Default)]
pub struct Importer {
    layout: Option<MarkLayout>,
    current: Option<(Lines, FileReader)>,
    files: Vec<FileReport>,
    journal: Journal,
    stores: Stores,
}

pub struct Import {
    pub report: Report,
    /// In the order of files and lines.
    pub lines: Vec<ReadLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error(
        "nothing in {0} is of a kind that Hotglass reads. It reads:
- monitor-inflation and biased-locking logs
- compilation and deoptimization logs (PrintCompilation, jit+compilation)
- GC logs, with their age tables
- AOT cache logs (aot, and Leyden's scc)
- hs_err crash files, and jcmd VM.info
- thread dumps (jstack, jcmd Thread.print, SIGQUIT, jhsdb, ThreadInfo, VisualVM)
- JOL printouts and bare mark words
- x86-64 machine code, as hex or [MachCode]"
    )]
    Unrecognised(String),
    #[error("{0} is a Hotglass trace, not a JVM's output; open it by itself in the viewer")]
    IsTrace(String),
    #[error("an import can have {MAX_FILES} files, and no more")]
    TooManyFiles,
}

impl Importer {
    /// With a profile, mark words are read as its JDK would, whatever the file suggests.
    pub fn new(profile: Option<Profile>) -> Self {
        Self { layout: profile.map(Profile::mark_layout), ..Self::default() }
    }

    pub fn begin(&mut self, name: &str) -> Result<(), ImportError> {
        self.end_file();
        if self.files.len() == MAX_FILES {
            return Err(ImportError::TooManyFiles);
        }
        self.journal.begin(self.files.len() as u32);
        self.current = Some((Lines::default(), FileReader::new(name)));
        Ok(())
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), ImportError> {
        let Some((lines, reader)) = &mut self.current else { return Ok(()) };
        if lines.is_untouched() && hotglass_trace::file::is_trace(bytes) {
            return Err(ImportError::IsTrace(reader.name().to_owned()));
        }
        lines.feed(bytes, |text| reader.read(text, &mut self.journal, &mut self.stores));
        Ok(())
    }

    /// A file of no known kind among others is counted as unread.
    pub fn finish(mut self) -> Result<Import, ImportError> {
        self.end_file();
        if self.files.iter().all(|file| file.kinds.is_empty()) {
            let names: Vec<&str> = self.files.iter().map(|file| file.name.as_str()).collect();
            return Err(ImportError::Unrecognised(names.join(", ")));
        }
        let runs = self.files.iter_mut().flat_map(|file| &mut file.cache_runs);
        runs.flat_map(|run| &mut run.misses).for_each(|miss| self.stores.explain(miss));
        let findings = findings::of(&self.files);
        Ok(Import { report: Report { files: self.files, findings }, lines: self.journal.into_lines() })
    }

    fn end_file(&mut self) {
        let Some((lines, mut reader)) = self.current.take() else { return };
        lines.finish(|text| reader.read(text, &mut self.journal, &mut self.stores));
        self.files.push(reader.finish(self.layout, &mut self.journal));
    }
}

impl Import {
    pub fn summary(&self) -> Summary {
        Summary::of(&self.report)
    }

    /// Writes it as a `.hgt` file. `version` is this Hotglass's.
    pub fn write_trace(self, sink: impl io::Write, version: &str) -> io::Result<()> {
        let origin = Origin::Import { version: version.to_owned() };
        let header = Header { origin, program: ProgramInfo::default(), settings: Settings::default(), jdk: None };
        let mut writer = Writer::new(sink);
        writer.write(&Record::Header(Box::new(header)))?;
        writer.write(&Record::Definition(Box::new(Definition::Evidence(self.report))))?;
        for (seq, line) in (0..).zip(self.lines) {
            let kind = EventKind::LineRead { read: Box::new(line) };
            writer.write(&Record::Event(Event { seq, thread: ThreadId(0), internal: false, kind }))?;
        }
        writer.write(&Record::End(Box::new(Outcome::Completed { status: 0 })))
    }
}
