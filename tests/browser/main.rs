//! The viewer in headless Chromium, against a live server. Needs `chromedriver` on PATH.

#![allow(clippy::unwrap_used, reason = "a helper that fails is a failed test")]

mod compilers;
mod evidence;
mod heap;
mod jvmti;
mod page;
mod programs;
mod schedules;
mod sharing;
mod walkthroughs;
