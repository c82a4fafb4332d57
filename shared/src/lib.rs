//! What the VM, the server and the viewer agree on. Builds natively and for wasm, and does no I/O of its own.

#![forbid(unsafe_code)]

pub mod event;
pub mod ids;
pub mod mark_word;
pub mod profile;
pub mod settings;
pub mod trace;
pub mod walkthrough;
pub mod word;
