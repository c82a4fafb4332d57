//! The project's chores. Run them as `cargo xtask`.

#![forbid(unsafe_code)]

mod bench;
mod dist;
mod generate;
mod lint;
mod same_traces;
mod setup;
mod tools;
mod wasm_toolchain;

use std::path::Path;
use std::process::ExitCode;
use std::thread;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Rebuild the committed artefacts, which let Hotglass build with only Rust installed
    Generate(generate::Options),
    /// Install what the tests need, then run them all, the browser's included
    Test,
    /// Check formatting, the direction of imports, and lints for the host and for the browser
    Lint,
    /// Time a release build beside the installed HotSpot
    Bench(bench::Options),
    /// Check that a release build records what a debug build does, and pack it in an archive
    Dist,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Generate(options) => generate::run(&options),
        Task::Test => test(),
        Task::Dist => dist::run(),
        Task::Lint => lint::run(),
        Task::Bench(options) => bench::run(&options),
    }
}

fn test() -> Result<()> {
    let installing = thread::spawn(setup::install_missing);
    let built = tools::run(tools::cargo_test().arg("--no-run"));
    let path = installing.join().expect("installing does not panic")?;
    built?;
    // The tests often wait for a browser or a server, and this takes only the time that they leave.
    let releasing = thread::spawn(tools::build_release_when_idle);
    let tested = tools::run(tools::cargo_test().env("PATH", &path).arg("--no-fail-fast"));
    let mut in_firefox = tools::cargo_test();
    in_firefox.env("PATH", &path).env("HOTGLASS_BROWSER", "firefox").args(["--test", "browser"]);
    let tested = tested.and(tools::run(&mut in_firefox));
    let release = releasing.join().expect("building does not panic");
    tested.and_then(|()| same_traces::check(&release?))
}

/// The root of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the checkout")
}
