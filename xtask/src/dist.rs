//! `cargo xtask dist`: an archive of the binary, with its manual, licences and shell completions.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::{root, same_traces, tools};

const FILES: [&str; 6] =
    ["README.md", "CHANGELOG.md", "docs", "LICENSE-MIT", "LICENSE-APACHE", "static/generated/notices.txt"];
const COMPLETIONS: [(&str, &str); 3] = [("bash", "hotglass.bash"), ("zsh", "_hotglass"), ("fish", "hotglass.fish")];

pub fn run() -> Result<()> {
    let hotglass = tools::build_release()?;
    same_traces::check(&hotglass)?;
    let name = format!("hotglass-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let (stage, archive) = (tempfile::tempdir()?, tools::target_folder().join(format!("dist/{name}.tar.gz")));
    let folder = stage.path().join(&name);
    fs::create_dir_all(folder.join("completions"))?;
    fs::create_dir_all(tools::target_folder().join("dist"))?;
    tools::run(Command::new("cp").current_dir(root()).arg("-R").args(FILES).arg(&hotglass).arg(&folder))?;
    for (shell, file) in COMPLETIONS {
        fs::write(
            folder.join("completions").join(file),
            tools::read(Command::new(&hotglass).args(["completions", shell]))?,
        )?;
    }
    tools::run(Command::new("tar").current_dir(&stage).arg("-czf").arg(&archive).arg(name))?;
    println!("{}", archive.display());
    Ok(())
}
