//! The files that commands write. Nothing is replaced but an earlier file of the same kind, and that only by
//! [`Output::keep`].

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::note;
use crate::export::{page, perfetto};
use crate::leftovers::{Cleanup, Leftover};

/// An exported page names its trace only after its style sheets and fonts.
const TELLING_BYTES: u64 = 4 << 20;
const STANDARD_OUTPUT: &str = "/dev/stdout";
const STANDARD_ERROR: &str = "/dev/stderr";

#[derive(Clone, Copy)]
pub struct Kind {
    /// What messages call a file of this kind.
    pub name: &'static str,
    /// Whether a file that begins with these bytes is of this kind.
    pub recognises: fn(&[u8]) -> bool,
}

pub const TRACE: Kind = Kind { name: "trace", recognises: hotglass_trace::file::is_trace };
pub const AOT_CACHE: Kind =
    Kind { name: "AOT cache", recognises: |start| start.starts_with(hotglass_vm::AOT_CACHE_MAGIC) };
pub const EXPORTED_PAGE: Kind = Kind { name: "HTML export", recognises: page::is_standalone };
pub const PERFETTO_FILE: Kind = Kind { name: "Perfetto export", recognises: perfetto::is_export };

/// A file that is being written. If it is dropped, or a signal ends the process, the disk is left as it was.
pub struct Output {
    path: PathBuf,
    kind: Kind,
    file: File,
    placement: Placement,
}

enum Placement {
    /// A device, a pipe or an empty file: there is nothing to lose.
    InPlace,
    New(Cleanup),
    /// The new file waits beside the earlier one, to be renamed over it.
    Replacing {
        earlier: PathBuf,
        temporary: PathBuf,
        cleanup: Cleanup,
    },
}

impl Output {
    /// `others` are the command's inputs and its other outputs.
    pub fn create(path: &Path, kind: Kind, others: &[impl AsRef<Path>]) -> Result<Self> {
        let create = || {
            refuse_program_name(path)?;
            refuse_clash(path, others)?;
            let (file, placement) = open(path, kind)?;
            // Two spellings of a new file's name can be told to be the same only now that it exists.
            refuse_clash(path, others)?;
            anyhow::Ok(Self { path: path.to_owned(), kind, file, placement })
        };
        create().with_context(|| problem(path, kind))
    }

    /// Fails now, rather than after a long wait, if [`Output::create`] would.
    pub fn check(path: &Path, kind: Kind, others: &[impl AsRef<Path>]) -> Result<()> {
        // To open and close a pipe would tell its reader that all is over.
        let is_stream = fs::metadata(path).is_ok_and(|found| is_stream(&found));
        if is_stream { Ok(()) } else { Self::create(path, kind, others).map(drop) }
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// The context for a failure to write.
    pub fn problem(&self) -> String {
        problem(&self.path, self.kind)
    }

    /// From now on a new file stays whatever happens, since a part of it is of use.
    pub fn keep_if_new(&self) {
        if let Placement::New(cleanup) = &self.placement {
            cleanup.cancel();
        }
    }

    pub fn keep(self) -> Result<()> {
        self.keep_if_new();
        let Placement::Replacing { earlier, temporary, cleanup } = &self.placement else { return Ok(()) };
        self.file.sync_all().with_context(|| self.problem())?;
        // Someone may have put another file there during a long run.
        let replaced = refuse_other_kind(earlier, self.kind).and_then(|()| Ok(fs::rename(temporary, earlier)?));
        cleanup.cancel();
        replaced.with_context(|| format!("{}, so it is in {}", self.problem(), temporary.display()))
    }

    /// For the result of something that went wrong: it is better than nothing, but not than an earlier one. Says
    /// whether it was kept.
    pub fn keep_unless_replacing(self) -> bool {
        self.keep_if_new();
        let is_replacing = matches!(self.placement, Placement::Replacing { .. });
        if is_replacing {
            note(format_args!("kept the earlier {} in {}", self.kind.name, self.path.display()));
        }
        !is_replacing
    }
}

/// Where a command prints its text: on standard output, unless one of its `outputs` goes there.
pub fn text_sink(outputs: &[impl AsRef<Path>]) -> Box<dyn Write + Send> {
    if outputs.iter().any(|path| is_standard_output(path.as_ref())) {
        Box::new(io::stderr())
    } else {
        Box::new(io::stdout())
    }
}

pub fn is_standard_output(path: &Path) -> bool {
    is_same_file(path, Path::new(STANDARD_OUTPUT))
}

/// An empty file, or none, is of any kind.
pub fn refuse_other_kind(path: &Path, kind: Kind) -> Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(TELLING_BYTES).read_to_end(&mut start)?;
    }
    ensure!(
        start.is_empty() || (kind.recognises)(&start),
        "that would overwrite a file that is not a Hotglass {}; choose another name, or remove the file",
        kind.name
    );
    Ok(())
}

fn open(path: &Path, kind: Kind) -> Result<(File, Placement)> {
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            // A link that leads nowhere yet is followed, and stays.
            let create = || Ok((File::create(path)?, Leftover::File(path.canonicalize()?)));
            let (file, cleanup) = Cleanup::of(create)?;
            return Ok((file, Placement::New(cleanup)));
        }
        found => found?,
    };
    ensure!(!existing.is_dir(), "that is a folder");
    ensure!(existing.is_file() || is_stream(&existing), "that is neither a file nor a pipe");
    refuse_other_kind(path, kind)?;
    // A log that has just been rotated is empty, and its JVM is about to write to it.
    ensure!(
        !existing.is_file() || existing.len() > 0 || !is_named_as_text(path),
        "that would overwrite an empty log or text; choose another name, or remove the file"
    );
    // This also refuses a file that is protected from writing, which a rename would not.
    let file = File::options().write(true).open(path)?;
    if is_stream(&existing) || existing.len() == 0 {
        return Ok((file, Placement::InPlace));
    }
    let earlier = path.canonicalize()?;
    let ((file, temporary), cleanup) = Cleanup::of(|| {
        let beside = tempfile::Builder::new().prefix(".hotglass-").tempfile_in(earlier.parent().unwrap_or(&earlier))?;
        beside.as_file().set_permissions(existing.permissions())?;
        let (file, temporary) = beside.keep()?;
        Ok(((file, temporary.clone()), Leftover::File(temporary)))
    })
    .context("the new file cannot be made beside the earlier one")?;
    Ok((file, Placement::Replacing { earlier, temporary, cleanup }))
}

/// A slip in the order of the arguments should not make a file that passes for a program.
fn refuse_program_name(path: &Path) -> Result<()> {
    let is_program = path.extension().is_some_and(|found| ["java", "class", "jar"].iter().any(|kind| found == *kind));
    ensure!(!is_program, "that is the name of a program");
    Ok(())
}

/// Such as `gc.log`, or `gc.log.0.current`.
fn is_named_as_text(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    !name.ends_with(".hgt") && name.split('.').skip(1).any(|extension| ["log", "txt"].contains(&extension))
}

fn refuse_clash(path: &Path, others: &[impl AsRef<Path>]) -> Result<()> {
    if let Some(other) = others.iter().map(AsRef::as_ref).find(|other| is_same_file(path, other)) {
        bail!("that would overwrite {}, which this command also uses", other.display());
    }
    let names_a_descriptor =
        [STANDARD_OUTPUT, STANDARD_ERROR, "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
    let is_redirected_to = [STANDARD_OUTPUT, STANDARD_ERROR].iter().any(|name| is_same_file(path, Path::new(name)));
    ensure!(names_a_descriptor || !is_redirected_to, "that would overwrite what this command prints");
    Ok(())
}

/// Through any kind of link. A device such as `/dev/null` is never the same, since any number of outputs can go there.
fn is_same_file(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| {
        cfg_select! {
            unix => {
                use std::os::unix::fs::{FileTypeExt, MetadataExt};
                let found = fs::metadata(path).ok().filter(|found| !found.file_type().is_char_device());
                found.map(|found| (found.dev(), found.ino()))
            }
            _ => { path.canonicalize().ok() }
        }
    };
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

fn is_stream(found: &Metadata) -> bool {
    cfg_select! {
        unix => {
            use std::os::unix::fs::FileTypeExt;
            found.file_type().is_char_device() || found.file_type().is_fifo()
        }
        _ => { !found.is_file() && !found.is_dir() }
    }
}

fn problem(path: &Path, kind: Kind) -> String {
    format!("cannot write the {} to {}", kind.name, path.display())
}
