//! The VM's address space. Everything that Java code or a trace can point to lives here, at fixed addresses.
//!
//! A process maps it for one VM at a time, and no Rust reference ever points into it.

#![allow(unsafe_code)]

pub mod address_space;
pub mod map;
mod object_layout;
mod snapshot;

use std::io;
use std::ops::{Add, Range, Sub};
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hotglass_classfile::BasicType;
use hotglass_trace::word::Word;
use rustix::mm::{self, MapFlags, MprotectFlags, ProtFlags};

pub use self::object_layout::{ALIGNMENT, ObjectLayout};
pub use self::snapshot::{Snapshot, admit_write};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, borsh::BorshSerialize, borsh::BorshDeserialize,
)]
pub struct Address(pub u64);

/// Access to the address space, which stays mapped while any clone lives.
///
/// Reading and writing are safe: an address outside the mapping panics, no Rust reference ever points inside it, and
/// a `Memory` cannot leave its thread. A wrong address inside it can mislead the VM or hit an unmapped page, but only
/// running generated code trusts the contents (see `code::transition`).
#[derive(Clone)]
pub struct Memory {
    _mapping: Rc<Mapping>,
    /// For `oops`, which reads objects through this.
    pub objects: ObjectLayout,
}

struct Mapping {
    _turn: MutexGuard<'static, ()>,
}

const DATA: MprotectFlags = MprotectFlags::READ.union(MprotectFlags::WRITE);
/// The regions that can be used, and how. The rest of the mapping faults.
const WRITABLE: [(Range<Address>, MprotectFlags); 3] =
    [(map::CODE, DATA.union(MprotectFlags::EXEC)), (map::LOW_DATA, DATA), (map::HIGH_DATA, DATA)];

/// The addresses are fixed, so the VMs of one process take turns.
static TURN: Mutex<()> = Mutex::new(());

/// A type for which every bit pattern is a value.
pub trait Plain: Copy {}
impl Plain for u8 {}
impl Plain for u16 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for i64 {}

impl Memory {
    pub fn map(objects: ObjectLayout) -> io::Result<Self> {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let flags = MapFlags::PRIVATE | MapFlags::NORESERVE | MapFlags::FIXED_NOREPLACE;
        // SAFETY: FIXED_NOREPLACE fails rather than replace anything that the process has mapped.
        unsafe { mm::mmap_anonymous(pointer(map::ALL.start).cast(), length(&map::ALL), ProtFlags::empty(), flags) }
            .map_err(|error| address_space::explain(error.into()))?;
        let memory = Self { _mapping: Rc::new(Mapping { _turn: turn }), objects };
        for (region, access) in WRITABLE {
            // SAFETY: the region is part of the mapping just made, to which nothing refers yet.
            unsafe { mm::mprotect(pointer(region.start).cast(), length(&region), access) }?;
        }
        Ok(memory)
    }

    #[inline(always)]
    pub fn read<T: Plain>(&self, address: Address) -> T {
        // SAFETY: `checked` keeps the access inside the mapping, and any bits are a `T`.
        unsafe { checked(address, size_of::<T>() as u64).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T: Plain>(&self, address: Address, value: T) {
        // SAFETY: `checked` keeps the access inside the mapping, which no reference aliases.
        unsafe { checked(address, size_of::<T>() as u64).cast::<T>().write_unaligned(value) }
    }

    /// The ranges may overlap.
    pub fn copy(&self, from: Address, to: Address, bytes: u64) {
        // SAFETY: both ranges are inside the mapping, which no reference aliases.
        unsafe { checked(from, bytes).copy_to(checked(to, bytes), bytes as usize) }
    }

    pub fn fill(&self, range: Range<Address>, byte: u8) {
        // SAFETY: the range is inside the mapping, which no reference aliases.
        unsafe { checked(range.start, range.end - range.start).write_bytes(byte, length(&range)) }
    }

    pub fn write_bytes(&self, address: Address, bytes: &[u8]) {
        // SAFETY: the target is inside the mapping and the source, being a reference, is not.
        unsafe { checked(address, bytes.len() as u64).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    pub fn read_bytes(&self, range: Range<Address>) -> Vec<u8> {
        let mut bytes = vec![0; length(&range)];
        // SAFETY: the source is inside the mapping, and the target is a vector of the same length outside it.
        unsafe { checked(range.start, bytes.len() as u64).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        bytes
    }

    #[inline(always)]
    pub fn address_at(&self, address: Address) -> Address {
        Address(self.read(address))
    }

    #[inline(always)]
    pub fn word_at(&self, address: Address) -> Word {
        Word(self.read(address))
    }

    /// A field or array element, widened to a stack slot.
    #[inline(always)]
    pub fn load(&self, basic_type: BasicType, address: Address) -> u64 {
        match basic_type {
            BasicType::Boolean | BasicType::Byte => u64::from(self.read::<u8>(address) as i8 as u32),
            BasicType::Char => self.read::<u16>(address).into(),
            BasicType::Short => u64::from(self.read::<u16>(address) as i16 as u32),
            BasicType::Int | BasicType::Float => self.read::<u32>(address).into(),
            BasicType::Long | BasicType::Double | BasicType::Reference => self.read(address),
        }
    }

    #[inline(always)]
    pub fn store(&self, basic_type: BasicType, address: Address, value: u64) {
        match basic_type.size() {
            1 => self.write(address, value as u8),
            2 => self.write(address, value as u16),
            4 => self.write(address, value as u32),
            _ => self.write(address, value),
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `Memory::map`, and the last `Memory` is gone.
        let unmapped = unsafe { mm::munmap(pointer(map::ALL.start).cast(), length(&map::ALL)) };
        debug_assert!(unmapped.is_ok());
    }
}

#[inline(always)]
fn checked(address: Address, bytes: u64) -> *mut u8 {
    let size = map::ALL.end.0 - map::ALL.start.0;
    if bytes > size || address.0.wrapping_sub(map::ALL.start.0) > size - bytes {
        outside(address);
    }
    pointer(address)
}

#[cold]
fn outside(address: Address) -> ! {
    panic!("{:#x} is outside the VM's memory", address.0)
}

#[inline(always)]
fn pointer(address: Address) -> *mut u8 {
    std::ptr::with_exposed_provenance_mut(address.0 as usize)
}

fn length(range: &Range<Address>) -> usize {
    (range.end - range.start) as usize
}

impl Address {
    pub const NULL: Self = Self(0);

    #[inline(always)]
    pub fn offset(self, bytes: i32) -> Self {
        Self(self.0.wrapping_add_signed(bytes.into()))
    }

    /// The address as an instruction's displacement or immediate. Only for the regions below 2 GB.
    pub fn absolute(self) -> i32 {
        i32::try_from(self.0).expect("the address is below 2 GB")
    }
}

impl Add<u64> for Address {
    type Output = Self;

    #[inline(always)]
    fn add(self, bytes: u64) -> Self {
        Self(self.0.wrapping_add(bytes))
    }
}

impl Sub<u64> for Address {
    type Output = Self;

    #[inline(always)]
    fn sub(self, bytes: u64) -> Self {
        Self(self.0.wrapping_sub(bytes))
    }
}

impl Sub for Address {
    type Output = u64;

    #[inline(always)]
    fn sub(self, lower: Self) -> u64 {
        self.0 - lower.0
    }
}

impl From<Address> for Word {
    fn from(address: Address) -> Self {
        Self(address.0)
    }
}

impl From<Word> for Address {
    fn from(word: Word) -> Self {
        Self(word.0)
    }
}
