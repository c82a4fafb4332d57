//! `hotglass site`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::output::{Kind, Output, TRACE, refuse_other_kind};
use super::signals;
use crate::export::{page, site};
use crate::walkthroughs::Walkthroughs;

const PAGE: Kind = Kind { name: "page", recognises: page::is_of_site };
/// Scripts, fonts and the like have no mark that says whose they are, so `may_replace` goes by their place.
const PART: Kind = Kind { name: "file", recognises: |_| true };

#[derive(Args)]
#[command(after_help = "Example:
  hotglass site public")]
pub struct Options {
    /// A folder that is new or empty, or holds an earlier site
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Options { folder }: Options) -> Result<()> {
    write(&folder).with_context(|| format!("cannot write the site to {}", folder.display()))
}

/// Replaces no file until all are written, so that an earlier site stays whole if one cannot be.
fn write(folder: &Path) -> Result<()> {
    let foreign = |name: &str| format!("its {name} is not Hotglass's");
    // Recording the walkthroughs takes a while, and this is the likeliest slip.
    ensure!(refuse_other_kind(&folder.join(site::FRONT_PAGE), PAGE).is_ok(), foreign(site::FRONT_PAGE));
    let files = site::files(&Walkthroughs::load()?)?;
    for (name, contents) in &files {
        ensure!(may_replace(folder, name, contents), foreign(name));
    }
    // The rest takes a moment, and a signal waits for it.
    signals::catch_interrupts();
    let mut outputs = Vec::new();
    for (name, contents) in &files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let output = Output::create(&path, kind_of(name), &[] as &[&Path])?;
        output.file().write_all(contents).with_context(|| output.problem())?;
        outputs.push(output);
    }
    outputs.into_iter().try_for_each(Output::keep)
}

fn may_replace(folder: &Path, name: &str, contents: &[u8]) -> bool {
    let path = folder.join(name);
    if !path.exists() || path.is_file() && fs::read(&path).is_ok_and(|found| found == contents) {
        return true;
    }
    let has_earlier_site = fs::read(folder.join(site::FRONT_PAGE)).is_ok_and(|found| page::is_of_site(&found));
    let is_behind_link = path.canonicalize().ok() != folder.canonicalize().ok().map(|folder| folder.join(name));
    has_earlier_site && !is_behind_link && path.is_file() && refuse_other_kind(&path, kind_of(name)).is_ok()
}

fn kind_of(name: &str) -> Kind {
    match name.rsplit_once('.') {
        Some((_, "html")) => PAGE,
        Some((_, "hgt")) => TRACE,
        _ => PART,
    }
}
