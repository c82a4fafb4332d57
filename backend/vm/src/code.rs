//! Generated code at rest: nmethods, the cache that holds them, the stubs, and the crossings into and out of it.
//!
//! Generated code never calls Rust. A stub saves the Java registers and returns from the one call that entered it, so
//! Java and Rust frames never interleave. `transition` and `signals` hold the `unsafe` code that this takes.
//!
//! | Register | In generated code |
//! |---|---|
//! | rbp, rsp | the Java frame and the top of its operand stack |
//! | r15 | the thread |
//! | r14 | the ticks left in the time slice |
//! | rbx | at a call, the method; in a lock sequence, the lock record |
//! | rax | the result of a call |

mod cache;
mod inline_cache;
mod nmethod;
mod signals;
mod site;
mod stubs;
mod transition;

use hotglass_trace::event::Register;

pub use self::cache::CodeCache;
pub use self::inline_cache::InlineCache;
pub use self::nmethod::{CompiledCode, Death, Dependency, NMethod, ProbeSite, Task};
pub use self::signals::catch_faults;
pub use self::site::{AccessSite, EliminatedLock, Landing, Location, Resume, Scope, Site, Trap, VirtualObject};
pub use self::stubs::{KEPT_XMM_REGISTERS, READ_METHOD_ID, RuntimeEntry, STUBS_END, install_stubs, stub_at};
pub use self::transition::resume_generated_code;

/// The register that holds the ticks left in a time slice.
pub const TICKS: Register = Register::R14;
