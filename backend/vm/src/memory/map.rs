//! Where everything is. What lies below 2 GB, generated code can name in a 32-bit operand.

use std::ops::Range;

use super::Address;

const fn region(start: u64, end: u64) -> Range<Address> {
    Address(start)..Address(end)
}

pub const ALL: Range<Address> = region(0x1000_0000, 0x8_0000_0000);

pub const CODE: Range<Address> = region(0x1000_0000, 0x2000_0000);

/// The stub that a call goes to while its method has no compiled code.
pub const INTERPRETER_ENTRY: Address = Address(CODE.start.0 + 0x40);

pub const LOW_DATA: Range<Address> = region(0x2000_0000, 0x5000_0000);
/// The addresses of the stubs through which generated code calls the runtime.
pub const RUNTIME_TABLE: Address = Address(0x2000_0000);
/// The next free byte of eden, and how far code may allocate before it must ask the runtime.
pub const EDEN_TOP: Address = Address(0x2000_1000);
pub const EDEN_END: Address = Address(0x2000_1008);
/// The next free byte of each survivor space.
pub const SURVIVOR_TOPS: Address = Address(0x2000_1010);
/// A byte, which is 1 while G1's pre-barrier is to log.
pub const SATB_ACTIVE: Address = Address(0x2000_1020);
/// For each of G1's two queues, how many bytes of its buffer are free.
pub const SATB_INDEX: Address = Address(0x2000_1028);
pub const CARD_QUEUE_INDEX: Address = Address(0x2000_1030);
/// The bits in which addresses of two G1 regions differ, for code that must work with any size of region.
pub const REGION_MASK: Address = Address(0x2000_1038);
/// The buffers of those queues, with room for 1024 entries each.
pub const SATB_BUFFER: Address = Address(0x2000_2000);
pub const CARD_QUEUE_BUFFER: Address = Address(0x2000_4000);
/// How many more chances to deoptimize `-XX:+DeoptimizeALot` will let pass.
pub const DEOPTIMIZATION_COUNTDOWN: Address = Address(0x2000_0800);
/// The log of a snapshot: its length, and then the address of each page that has been written.
pub const WRITTEN_PAGES: Address = Address(0x2001_0000);
/// Methods, statics and klasses: the regions that grow as classes load.
pub const METADATA: Range<Address> = METHODS.start..KLASSES.end;
pub const METHODS: Range<Address> = region(0x2010_0000, 0x2400_0000);
/// Static fields and string constants, a word each.
pub const STATICS: Range<Address> = region(0x2400_0000, 0x2800_0000);
pub const KLASSES: Range<Address> = region(0x2800_0000, 0x3000_0000);
pub const THREADS: Address = Address(0x3000_0000);
pub const METHOD_DATA: Range<Address> = region(0x3100_0000, 0x4000_0000);
pub const ITABLES: Range<Address> = region(0x4000_0000, 0x4200_0000);
/// The heap's cards. Those of the permanent objects lie below them.
pub const CARD_TABLE: Address = Address(0x4380_0000);
/// Four bytes for each card.
pub const BLOCK_OFFSETS: Address = Address(0x4400_0000);

pub const HIGH_DATA: Range<Address> = region(0x5_0000_0000, 0x8_0000_0000);
pub const MONITORS: Range<Address> = region(0x5_0000_0000, 0x5_4000_0000);
/// The objects that are never collected: those of the boot image, and what the library makes as it initialises.
/// Its first word is the address of its first free byte.
pub const PERMANENT: Range<Address> = region(0x5_4000_0000, 0x5_4400_0000);
/// A bit for each word of those objects, set if it is a field or an element that holds a reference.
pub const PERMANENT_SLOTS: Address = Address(0x5_5000_0000);
/// What `Unsafe.allocateMemory` hands out.
pub const NATIVE_MEMORY: Range<Address> = region(0x5_8000_0000, 0x6_0000_0000);
pub const STACKS: Range<Address> = region(0x6_0000_0000, 0x7_0000_0000);
pub const HEAP: Range<Address> = region(0x7_0000_0000, 0x8_0000_0000);

/// Of each thread's Java stack.
pub const STACK_SIZE: u64 = 1 << 20;
pub const MAX_LIVE_THREADS: u64 = (STACKS.end.0 - STACKS.start.0) / STACK_SIZE;
/// Of each thread's stack for Rust frames, which lies outside this map. Untouched pages cost nothing.
pub const NATIVE_STACK_SIZE: usize = 4 << 20;
