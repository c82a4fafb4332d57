//! The offsets in a carrier's record in the VM's memory, to which r15 points.

/// The sixteen general registers, saved whenever generated code enters the runtime.
pub const REGISTERS: i32 = 0;
pub const PC: i32 = 0x80;
pub const FLAGS: i32 = 0x88;
/// The native stack pointer while generated code runs.
pub const HOST_SP: i32 = 0x90;
/// Which runtime entry generated code called.
pub const ENTRY: i32 = 0x98;
pub const STACK_LIMIT: i32 = 0xa0;
/// The pc at which generated code last entered the runtime. While it resumes, where to jump.
pub const LEFT_AT: i32 = 0xa8;
pub const ID: i32 = 0xb0;
/// What stands for the thread in a monitor.
pub const OWNER_ID: i32 = 0xb8;
/// The offset of the lock stack's first free entry. A null lies below the stack, for generated code to compare with.
pub const LOCK_STACK_TOP: i32 = 0xc0;
pub const LOCK_STACK: i32 = 0xd0;
/// The monitor that an inline unlock has released, though it has a thread to wake.
pub const UNLOCKED_MONITOR: i32 = 0x110;
/// For `-XX:+FastLockMarker`.
pub const MARKER: i32 = 0x118;
pub const MONITOR_CACHE: i32 = 0x120;
/// What generated code could not access, after a SIGSEGV.
pub const FAULT_ADDRESS: i32 = 0x1b0;
/// The low halves of the sixteen XMM registers, saved with the general ones. A frozen continuation has no copy of them.
pub const XMM_REGISTERS: i32 = 0x1b8;
/// What `Thread.currentThread` and `currentCarrierThread` last gave, for optimized code to read. Null once that is stale.
pub const CURRENT_THREAD: i32 = 0x238;
pub const CARRIER_THREAD: i32 = 0x240;
pub const END: i32 = 0x248;
