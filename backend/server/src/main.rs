//! The `hotglass` binary.
//!
//! - `input` and `javac` turn what the user has into class files; a `job` is those with their settings.
//! - `cli` runs a job in this process. `http` hands it to `runs`, which watches over a `worker` process.
//! - `shares` divides a search among processes, for both.
//! - `store` keeps shared traces and `readings` decodes them, within a `budget` of memory. `secrets` keeps their
//!   ids out of the log.
//! - `export` writes traces for use without a server.
//! - `leftovers` removes temporary files and helper processes, even when a signal ends the process.
//! - `assets` and `walkthroughs` read what is embedded from `static`.

#![forbid(unsafe_code)]

mod assets;
mod budget;
mod cli;
mod export;
mod http;
mod input;
mod javac;
mod jdks;
mod job;
mod leftovers;
mod readings;
mod runs;
mod secrets;
mod shares;
mod spool;
mod store;
mod walkthroughs;
mod worker;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run(std::env::args_os()).unwrap_or_else(|error| {
        cli::note(format_args!("{error:#}"));
        ExitCode::from(cli::BAD_INPUT)
    })
}
