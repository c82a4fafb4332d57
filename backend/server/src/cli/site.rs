//! `hotglass site`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::export::site;
use crate::walkthroughs::Walkthroughs;

#[derive(Args)]
#[command(after_help = "Example:
  hotglass site public")]
pub struct Options {
    /// A folder that is new or empty, or holds an earlier site
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Options { folder }: Options) -> Result<()> {
    let write = || {
        let is_free = !folder.join("index.html").exists() || folder.join(site::LIST).exists();
        ensure!(is_free, "it has an index.html that is not Hotglass's");
        site::write(&Walkthroughs::load()?, &folder)
    };
    write().with_context(|| format!("cannot write the site to {}", folder.display()))
}
