//! `synchronized`, `wait`, `notify` and the identity hash, as HotSpot 17 does them: stack locks that inflate into
//! monitors. The inline fast paths of compiled code are in `jit::fast_lock`.

mod deflation;
mod enter;
mod exit;
mod hash;
mod inflation;
mod lock_record;
mod monitor;
mod queues;
mod shared_word;
mod stack_lock;
mod wait;

pub use self::hash::HashSequence;
pub use self::lock_record::LockRecord;
pub use self::monitor::{Monitor, Monitors, field_offset};
pub use self::queues::queue_offset;
pub use self::stack_lock::RECURSION_MASK;
