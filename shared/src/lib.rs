//! What the VM, the server and the viewer agree on. Builds natively and for wasm, and does no I/O of its own.

#![forbid(unsafe_code)]

pub mod api;
pub mod comparison;
pub mod defect;
pub mod event;
pub mod evidence;
pub mod exploration;
pub mod file;
pub mod glossary;
pub mod heap;
pub mod ids;
pub mod import;
pub mod jvmti;
pub mod lane;
pub mod last_write;
pub mod mark_word;
pub mod narration;
pub mod profile;
pub mod recording;
pub mod schedule;
pub mod settings;
pub mod state;
pub mod terminal;
pub mod trace;
pub mod walkthrough;
pub mod word;
pub mod x86;
