//! The memory outside the heap that `Unsafe` and direct buffers use.

use std::collections::BTreeMap;
use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};
use bytes::Bytes;

use crate::memory::{Address, map};
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

pub const PAGE_SIZE: u64 = 4096;
const SMALLEST_BLOCK: u64 = 16;
/// Where the JDK's `lib/modules` seems to be mapped. It is not: a read from here is served from the file.
pub(super) const MODULES_IMAGE: Address = Address(0x10_0000_0000);

/// A block's size is a power of two, so a freed one suits many later requests.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Allocator {
    used: u64,
    sizes: BTreeMap<Address, u64>,
    free: BTreeMap<u64, Vec<Address>>,
}

impl Allocator {
    pub fn in_use(&self) -> Range<Address> {
        map::NATIVE_MEMORY.start..map::NATIVE_MEMORY.start + self.used
    }

    fn allocate(&mut self, bytes: u64) -> Option<Address> {
        let size = bytes.max(SMALLEST_BLOCK).checked_next_power_of_two()?;
        let block = self.free.get_mut(&size).and_then(Vec::pop).or_else(|| {
            let start = self.used.next_multiple_of(size.min(PAGE_SIZE));
            self.used =
                start.checked_add(size).filter(|&end| end <= map::NATIVE_MEMORY.end - map::NATIVE_MEMORY.start)?;
            Some(map::NATIVE_MEMORY.start + start)
        })?;
        self.sizes.insert(block, size);
        Some(block)
    }

    /// Gives the block's size.
    fn release(&mut self, block: Address) -> Option<u64> {
        self.sizes.remove(&block).inspect(|&size| self.free.entry(size).or_default().push(block))
    }
}

impl Thread<'_> {
    /// The bytes are zero, so that no run can see what an earlier one left.
    pub(super) fn allocate_native(self, bytes: u64) -> JavaResult<Address> {
        let block = self.vm.natives.allocator.edit().allocate(bytes);
        let block = block
            .ok_or_else(|| self.throw("java/lang/OutOfMemoryError", &format!("Unable to allocate {bytes} bytes")))?;
        self.memory().fill(block..block + bytes, 0);
        self.spend_on_bytes(bytes);
        Ok(block)
    }

    pub(super) fn free_native(self, block: Address) -> u64 {
        let size = if block == Address::NULL { Some(0) } else { self.vm.natives.allocator.edit().release(block) };
        size.unwrap_or_else(|| {
            self.reject(&format!("the program frees memory at {:#x}, which is not allocated", block.0))
        })
    }

    pub(super) fn reallocate_native(self, old: Address, bytes: u64) -> JavaResult<Address> {
        let block = self.allocate_native(bytes)?;
        if old != Address::NULL {
            self.memory().copy(old, block, self.free_native(old).min(bytes));
        }
        Ok(block)
    }

    /// Refuses the program if these bytes were never allocated, where HotSpot would crash or corrupt itself.
    pub(super) fn native_range(self, start: u64, bytes: u64) -> Range<Address> {
        let (in_use, start) = (self.vm.natives.used_memory(), Address(start));
        if bytes == 0 {
            return in_use.start..in_use.start;
        } else if !in_use.contains(&start) || bytes > in_use.end - start {
            self.reject(&format!("the program uses memory at {:#x}, which it has not allocated", start.0));
        }
        start..start + bytes
    }

    pub(super) fn read_native(self, start: u64, bytes: u64) -> Bytes {
        let in_image = start.checked_sub(MODULES_IMAGE.0).and_then(|offset| {
            let (image, end) = (self.vm.natives.mounts.modules_image()?, offset.checked_add(bytes)?);
            (end <= image.len() as u64).then(|| image.slice(offset as usize..end as usize))
        });
        in_image.unwrap_or_else(|| self.memory().read_bytes(self.native_range(start, bytes)).into())
    }

    /// Text that ends at a zero byte.
    pub(super) fn native_text(self, start: u64) -> String {
        let bytes = (start..).map(|address| self.memory().read::<u8>(self.native_range(address, 1).start));
        String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<u8>>()).into_owned()
    }

    /// JNI's `NewDirectByteBuffer`.
    pub(super) fn direct_buffer(self, start: Address, bytes: u64) -> JavaResult<Local> {
        let descriptor = if self.vm.jdk_release() >= Some(21) { "(JJ)V" } else { "(JI)V" };
        self.construct("java/nio/DirectByteBuffer", descriptor, &[Local::Bits(start.0), Local::Bits(bytes)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn live_blocks_never_overlap_and_freed_ones_are_used_again() {
        let (mut random, mut allocator) = (fastrand::Rng::with_seed(1), Allocator::default());
        let mut live: Vec<Range<Address>> = Vec::new();
        for _ in 0..5000 {
            let bytes = random.u64(1..10_000);
            let block = allocator.allocate(bytes).unwrap();
            assert!(live.iter().all(|other| other.end <= block || block + bytes <= other.start));
            live.push(block..block + bytes);
            if live.len() > 20 {
                allocator.release(live.swap_remove(random.usize(..live.len())).start).unwrap();
            }
        }
        assert!(allocator.used < 1 << 20);
        assert_eq!(
            (allocator.allocate(u64::MAX), allocator.allocate(1 << 40), allocator.release(Address(8))),
            (None, None, None)
        );
    }
}
