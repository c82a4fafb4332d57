//! Generated code: the compilers, the cache that holds their output, and the crossings between it and the runtime.
//!
//! - `policy` decides when to compile, from counters and `method_data`; `broker` queues the work and installs the result.
//! - `baseline` and `optimizer` say what to emit. They share `sequences`, `fast_lock` and `card_mark`, over `masm`.
//! - `traps` and `dependencies` notice a failed assumption, `deoptimization` rebuilds the frames from a `site`, and
//!   `life_cycle` gets the memory back.
//! - `aot` keeps compiled code from one run for the next.
//!
//! | Register | In generated code |
//! |---|---|
//! | rbp, rsp | the Java frame and the top of its operand stack |
//! | r15 | the thread |
//! | r14 | the ticks left in the time slice |
//! | rbx | at a call, the method; in a lock sequence, the lock record |
//! | rax | the result of a call |

mod aot;
mod baseline;
mod broker;
mod card_mark;
mod code_cache;
mod compilation;
mod deoptimization;
mod dependencies;
mod entries;
mod fast_lock;
mod life_cycle;
mod masm;
mod method_data;
mod nmethod;
mod optimizer;
mod policy;
mod sequences;
mod signals;
mod site;
mod stubs;
mod transition;
mod traps;

pub use self::aot::Aot;
pub use self::broker::Compilers;
pub use self::code_cache::CodeCache;
pub use self::fast_lock::{LockCode, SequenceStep};
pub use self::nmethod::{NMethod, ProbeSite};
pub use self::policy::{Counters, Tiering};
pub use self::signals::catch_faults;
pub use self::site::{Location, Scope, Site};
pub use self::stubs::{RuntimeEntry, install_stubs, stub_at};
