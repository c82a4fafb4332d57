//! In a run with a schedule, what goes with each read or write of a field or an element: a switch point, an event,
//! and a watch for lost updates.

use std::cell::RefCell;

use hotglass_classfile::{BasicType, Op};
use hotglass_trace::event::EventKind;
use hotglass_trace::ids::{MethodId, ThreadId};
use hotglass_trace::record::{Finding, FindingKind};
use hotglass_trace::settings::Detail;

use super::Scheduler;
use super::current::Current;
use crate::memory::Address;
use crate::oops::klass::InitState;
use crate::oops::{Field, Method, Oop};
use crate::scheduler::{Access, Span};
use crate::universe::Frame;

/// An expression that reads more variables than this between its read and its write is not watched.
const WATCHED_READS: usize = 16;

/// The program's latest reads, whose values may yet be written back.
#[derive(Default)]
pub struct RecentReads(RefCell<Vec<Read>>);

struct Read {
    thread: ThreadId,
    address: Address,
    method: MethodId,
    index: u32,
    overwritten_by: Option<ThreadId>,
}

/// What the op of a frame is about to read or write.
#[derive(Clone, Copy)]
struct Target<'a> {
    /// `None` for an element.
    field: Option<&'a Field>,
    object: Option<Oop>,
    address: Address,
    basic_type: BasicType,
    is_write: bool,
}

impl RecentReads {
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}

impl<'a> Current<'a> {
    /// Comes before an op that accesses a variable. A safepoint.
    #[inline(never)]
    pub fn access_point(&self) {
        if !self.controlled_run().is_some_and(|steering| steering.is_active()) {
            return;
        }
        let frame = self.top_frame();
        let Some(mut target) = self.target(frame) else { return };
        if !target.is_write && target.field.is_some_and(|field| field.is_volatile) {
            self.note_polling();
            target = self.target(frame).expect("the op has the same operands");
        }
        self.access_switch_point(match (target.field, target.object) {
            (Some(field), Some(object)) => Access::to_field(field.holder, object, field.offset, target.is_write),
            (Some(field), None) => Access::to_static(field.holder, target.address, target.is_write),
            (None, array) => self.elements_access(array.expect("an element has its array"), target.is_write),
        });
        // The object may have moved meanwhile.
        let target = self.target(frame).expect("the op has the same operands");
        if target.is_write {
            self.note_write();
        }
        if let Some(object) = target.object {
            let offset = target.address - object.address();
            let offsets = offset..offset + target.basic_type.size();
            self.meet_pending_copies(Span { object, offsets, is_write: target.is_write });
        }
        if !self.metaspace().is_internal(frame.method)
            && target.field.is_none_or(|field| !self.awaits_initialization(field))
        {
            self.record_access(frame, target);
            if target.is_write { self.check_update(frame, target) } else { self.watch_read(frame, target) }
        }
    }

    fn recent_reads(&self) -> &RecentReads {
        &self.scheduler.controlled_run().expect("the run has a schedule").recent_reads
    }

    pub fn elements_access(&self, array: Oop, is_write: bool) -> Access {
        Access::to_elements(self.memory().klass_id(array), array, is_write)
    }

    /// `None` for a final field that no thread can see change, and if the op is going to throw.
    #[inline]
    fn target(&self, frame: Frame<'a>) -> Option<Target<'a>> {
        let memory = self.memory();
        let op = frame.method.code.ops[frame.index as usize];
        let is_write = matches!(op, Op::PutField(_) | Op::PutStatic(_) | Op::ArrayStore(_));
        let below_value = |basic_type: BasicType| if is_write { basic_type.kind().slots() } else { 0 };
        let (symbol, is_static) = match op {
            Op::GetField(symbol) | Op::PutField(symbol) => (symbol, false),
            Op::GetStatic(symbol) | Op::PutStatic(symbol) => (symbol, true),
            Op::ArrayLoad(basic_type) | Op::ArrayStore(basic_type) => {
                let array = Oop::from_bits(frame.operand(memory, below_value(basic_type) + 1))?;
                let index = frame.operand(memory, below_value(basic_type)) as u32;
                let address = (index < memory.array_length(array)).then(|| memory.element(array, basic_type, index))?;
                return Some(Target { field: None, object: Some(array), address, basic_type, is_write });
            }
            _ => return None,
        };
        let field = self.metaspace().linked_field(frame.method, symbol, is_static).ok();
        let field = field.filter(|field| self.metaspace().can_be_seen_changing(field))?;
        let object =
            if is_static { None } else { Some(Oop::from_bits(frame.operand(memory, below_value(field.basic_type)))?) };
        let address = object.map_or(Address(field.offset), |object| object.field(field.offset));
        Some(Target { field: Some(field), object, address, basic_type: field.basic_type, is_write })
    }

    fn awaits_initialization(&self, field: &Field) -> bool {
        field.is_static
            && self.metaspace().has_init_state(self.metaspace().klass(field.holder), InitState::NotInitialized)
    }

    fn record_access(&self, frame: Frame<'a>, target: Target<'a>) {
        if self.universe.settings.detail == Detail::Monitors {
            return;
        }
        self.record(|| {
            let bits = match target.is_write {
                true => frame.operand(self.memory(), target.basic_type.kind().slots() - 1),
                false => self.memory().load(target.basic_type, target.address),
            };
            let (variable, value) =
                (self.scheduler.variable_name(target), self.scheduler.value_text(target.basic_type, bits));
            EventKind::VariableAccessed { variable, value, written: target.is_write }
        });
        self.flush_if_full();
    }

    fn watch_read(&self, frame: Frame<'a>, Target { address, .. }: Target<'a>) {
        let (thread, mut reads) = (self.id, self.recent_reads().0.borrow_mut());
        let is_mine = |read: &Read| read.thread == thread;
        let superseded = reads.iter().position(|read| is_mine(read) && read.address == address);
        let has_too_many = || reads.iter().filter(|read| is_mine(read)).count() >= WATCHED_READS;
        if let Some(place) = superseded.or_else(|| reads.iter().position(is_mine).filter(|_| has_too_many())) {
            reads.remove(place);
        }
        reads.push(Read { thread, address, method: frame.method.id, index: frame.index, overwritten_by: None });
    }

    fn check_update(&self, frame: Frame<'a>, target: Target<'a>) {
        let (thread, mut lost) = (self.id, None);
        self.recent_reads().0.borrow_mut().retain_mut(|read| {
            if read.address != target.address {
                return true;
            } else if read.thread != thread {
                read.overwritten_by = Some(thread);
                return true;
            }
            let is_update = || read.method == frame.method.id && flows_into(frame.method, read.index, frame.index);
            lost = read.overwritten_by.filter(|_| is_update());
            false
        });
        if let Some(other) = lost.filter(|_| !self.recorder.has_reported(FindingKind::LostUpdate)) {
            let [name, other] = [thread, other].map(|id| self.universe.threads.get(id).name.borrow().clone());
            let message = format!(
                "lost update: \"{name}\" read {}, \"{other}\" changed it, and \"{name}\" wrote back a value computed \
                 from what it had read\n    at {}",
                self.scheduler.variable_name(target),
                self.universe.program_location(self.java_thread).unwrap_or_default(),
            );
            self.recorder.report(thread, Finding { kind: FindingKind::LostUpdate, message, cycle: Vec::new() });
        }
    }
}

/// Whether what the op `read` pushes stays on the operand stack, through some arithmetic, until `write` stores it.
fn flows_into(method: &Method, read: u32, write: u32) -> bool {
    let (body, between) = (method.body(), read + 1..=write);
    let depth = |index: u32| body.is_reachable(index).then(|| body.map(index).depth);
    between.clone().any(|index| matches!(method.code.ops[index as usize], Op::Binary(..)))
        && between.into_iter().all(|index| depth(index) >= depth(read + 1))
}

impl Scheduler<'_> {
    fn variable_name(&self, target: Target) -> String {
        match (target.field, target.object) {
            (Some(field), _) => format!("{}.{}", self.metaspace().klass(field.holder).display_name(), field.name),
            (None, array) => {
                let array = array.expect("an element has its array");
                let index =
                    (target.address - self.memory().element(array, target.basic_type, 0)) / target.basic_type.size();
                let name = self
                    .recorder
                    .infer_name(array)
                    .unwrap_or_else(|| format!("({})", self.metaspace().klass_of(array).display_name()));
                format!("{name}[{index}]")
            }
        }
    }

    fn value_text(&self, basic_type: BasicType, bits: u64) -> String {
        match (basic_type, Oop::from_bits(bits)) {
            (BasicType::Reference, Some(object)) => self.recorder.describe_object(object),
            (BasicType::Reference, None) => "null".to_owned(),
            (BasicType::Boolean, _) => (bits as u8 != 0).to_string(),
            (BasicType::Long, _) => (bits as i64).to_string(),
            (BasicType::Float, _) => f32::from_bits(bits as u32).to_string(),
            (BasicType::Double, _) => f64::from_bits(bits).to_string(),
            _ => (bits as i32).to_string(),
        }
    }
}
