//! `synchronized`, `wait`, `notify` and the identity hash, as each profile's HotSpot does them.
//!
//! - `operations` is where running code arrives. It tries `bias`, then `stack_lock` or `lightweight`.
//! - `revocation` turns a bias into a stack lock, and `inflation` turns either kind of lock into a `monitor`, which
//!   `enter`, `exit` and `wait` use and `deflation` takes away. Compact headers find it in the `table`.
//! - `checks` watches them all from outside. The inline fast paths of compiled code are in `jit::fast_lock`.

mod bias;
mod checks;
mod deflation;
mod enter;
mod exit;
mod hash;
mod inflation;
mod lightweight;
mod lock_record;
mod lock_stack;
mod marker;
mod monitor;
mod operations;
mod queues;
mod revocation;
mod shared_word;
mod stack_lock;
mod table;
mod wait;

pub use self::checks::{HeldLocks, LockChecks};
pub use self::hash::HashSequence;
pub use self::lock_record::LockRecord;
pub use self::lock_stack::LOCK_STACK_END;
pub use self::marker::MarkerCounts;
pub use self::monitor::{Monitor, Monitors, field_offset};
pub use self::queues::queue_offset;
pub use self::stack_lock::RECURSION_MASK;
