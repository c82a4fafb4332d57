//! Tests of the `hotglass` binary and its VM, from the outside. `tests/README.md` describes the data.

#![allow(clippy::unwrap_used, reason = "a test's helpers should fail it by panicking")]

mod accesses;
mod aot;
mod api;
mod bad_input;
mod bucket;
mod bucket_faults;
mod checkpoints;
mod cli;
mod closed_world;
mod comparison;
mod compilers;
mod conformance;
mod differential;
mod exploration;
mod export;
mod failed_tasks;
mod generator;
mod golden;
mod heap;
mod hosting;
mod import;
mod interleaving;
mod jdks;
mod jobs;
mod jvmti;
mod last_write;
mod locks;
mod lost_updates;
mod occupancy;
mod outcomes;
mod outputs;
mod races;
mod readers;
mod reducer;
mod search_api;
mod server;
mod sharing;
mod shortcuts;
mod signals;
mod support;
mod trace_format;
mod traces;
mod verdicts;
mod workers;
