//! A copy touches many elements at once. It is remembered as one range, so that it costs no more than the copy itself.

use std::ops::Range;

use hotglass_trace::ids::ThreadId;

use super::{Conflicts, HappensBefore, Visit};
use crate::{Location, Touch};

const MAX_COPIES: usize = 256;

#[derive(Default)]
pub(super) struct ArrayHistory {
    /// The offsets of the elements that have a history of their own.
    elements: Vec<u64>,
    copies: Vec<Copied>,
    first_user: Option<ThreadId>,
    is_shared: bool,
}

struct Copied {
    offsets: Range<u64>,
    is_write: bool,
    visit: Visit,
}

impl HappensBefore {
    /// Compares the touch with the array's copies, and if it is one itself, with the elements too. `is_first` is for a
    /// touch of a single element that has had none before.
    pub(super) fn touch_array(&mut self, touch: &Touch, visit: Visit, is_first: bool, conflicts: &mut Conflicts) {
        let Location { object, offset } = touch.location;
        let (array, offsets) =
            (self.arrays.entry(object).or_default(), offset..offset + u64::from(touch.elements.unwrap_or(1)));
        let clock = &self.threads[visit.thread.0 as usize].clock;
        array.is_shared |= *array.first_user.get_or_insert(visit.thread) != visit.thread;
        array.elements.extend(is_first.then_some(offset));
        let overlaps = |copy: &&Copied| copy.offsets.start < offsets.end && offsets.start < copy.offsets.end;
        if array.is_shared {
            array.copies.iter().filter(overlaps).for_each(|copy| conflicts.meet(clock, &copy.visit, copy.is_write));
        }
        if touch.elements <= Some(1) {
            return;
        }
        let compare = |offset: u64| {
            let number = self.locations.get(&Location { object, offset });
            number.into_iter().for_each(|&number| self.histories[number as usize].compare(clock, conflicts));
        };
        match array.is_shared {
            true if offsets.end - offsets.start < array.elements.len() as u64 => offsets.clone().for_each(compare),
            true => array.elements.iter().copied().filter(|offset| offsets.contains(offset)).for_each(compare),
            false => {}
        }
        conflicts.is_lost |= !array.add_copy(Copied { offsets, is_write: touch.is_write, visit });
    }
}

impl ArrayHistory {
    /// False if an earlier copy has had to make room.
    fn add_copy(&mut self, mut new: Copied) -> bool {
        self.copies.retain(|old| {
            let is_alike = old.visit.thread == new.visit.thread && old.is_write == new.is_write;
            let touches = old.offsets.start <= new.offsets.end && new.offsets.start <= old.offsets.end;
            if is_alike && touches && (old.visit.time, old.visit.site) == (new.visit.time, new.visit.site) {
                new.offsets = old.offsets.start.min(new.offsets.start)..old.offsets.end.max(new.offsets.end);
            }
            !(is_alike && new.offsets.start <= old.offsets.start && old.offsets.end <= new.offsets.end)
        });
        self.copies.push(new);
        let has_room = self.copies.len() <= MAX_COPIES;
        if !has_room {
            self.copies.remove(0);
        }
        has_room
    }
}
