//! Generated code: the compiler, the cache that holds its output, and the crossings between it and the runtime.
//!
//! `baseline` says what to emit for each op, `fast_lock` for the lock sequences; only `masm` and `stubs` encode.
//!
//! | Register | In generated code |
//! |---|---|
//! | rbp, rsp | the Java frame and the top of its operand stack |
//! | r15 | the thread |
//! | r14 | the ticks left in the time slice |
//! | rbx | at a call, the method; in a lock sequence, the lock record |
//! | rax | the result of a call |

mod baseline;
mod card_mark;
mod code_cache;
mod entries;
mod fast_lock;
mod masm;
mod policy;
mod stubs;
mod transition;

pub use self::code_cache::{CodeCache, NMethod, ProbeSite};
pub use self::stubs::RuntimeEntry;
