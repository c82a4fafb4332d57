//! Where compiled methods are kept.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use elsa::FrozenVec;
use hotglass_trace::event::CodeState;
use hotglass_trace::ids::CodeId;

use super::nmethod::{CompiledCode, HEADER_SIZE, NMethod, Task};
use super::stubs::STUBS_END;
use crate::memory::{Address, Memory, map};
use crate::oops::Method;

#[derive(Clone, Default)]
pub struct CodeCache {
    /// By id, the freed ones too.
    nmethods: FrozenVec<Box<NMethod>>,
    /// Those that hold memory, in address order.
    resident: RefCell<Vec<(Address, CodeId)>>,
}

impl CodeCache {
    /// Copies `code` into the first gap that it fits. `None` if there is none.
    pub fn add(&self, memory: &Memory, task: Task, code: CompiledCode) -> Option<&NMethod> {
        let mut resident = self.resident.borrow_mut();
        let gap_starts = std::iter::once(STUBS_END).chain(resident.iter().map(|&(_, id)| self.get(id).end()));
        let gap_starts = gap_starts.map(|start| start + HEADER_SIZE);
        let gap_ends = resident.iter().map(|&(start, _)| start - HEADER_SIZE).chain([map::CODE.end]);
        let (place, (start, _)) =
            gap_starts.zip(gap_ends).enumerate().find(|&(_, (start, end))| start + code.size() <= end)?;
        memory.write(start - HEADER_SIZE, Method::address_of(task.method).0);
        memory.write_bytes(start, &code.bytes);
        memory.fill(start + code.bytes.len() as u64..start + code.size(), 0);
        let id = CodeId(self.nmethods.len() as u32 + 1);
        resident.insert(place, (start, id));
        Some(self.nmethods.push_get(Box::new(NMethod {
            id,
            method: task.method,
            level: task.level,
            osr_index: task.osr_index,
            start,
            code: Rc::new(code),
            state: Cell::new(CodeState::InUse),
            is_invalid: Cell::default(),
            stamp: Cell::default(),
            lock_count: Cell::default(),
            death: Cell::default(),
            aot_entry: Cell::default(),
            osr_entries: Default::default(),
            deoptimizations: Default::default(),
        })))
    }

    pub fn free(&self, nmethod: &NMethod) {
        self.resident.borrow_mut().retain(|&(_, id)| id != nmethod.id);
    }

    #[inline]
    pub fn get(&self, id: CodeId) -> &NMethod {
        &self.nmethods[id.0 as usize - 1]
    }

    /// Oldest first, the freed ones too.
    pub fn all(&self) -> impl Iterator<Item = &NMethod> {
        self.nmethods.iter()
    }

    /// In address order.
    pub fn resident(&self) -> Vec<&NMethod> {
        self.resident.borrow().iter().map(|&(_, id)| self.get(id)).collect()
    }

    #[inline]
    pub fn containing(&self, pc: Address) -> Option<&NMethod> {
        let resident = self.resident.borrow();
        Some(self.get(resident[resident.partition_point(|&(start, _)| start <= pc).checked_sub(1)?].1))
    }
}
