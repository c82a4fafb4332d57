//! Reports the access that an op is about to make, in any tier.

use hotglass_classfile::{BasicType, Op};

use super::{Access, AccessKind, MemoryOrder, Place, ProgramPoint};
use crate::code::AccessSite;
use crate::memory::{Address, Memory};
use crate::oops::{Klass, LinkError, Metaspace, Method, Oop};
use crate::scheduler::current::Current;
use crate::threads::JavaResult;
use crate::universe::{Frame, Universe};

/// An op that accesses a variable, and how to get at its operands.
#[derive(Clone, Copy)]
struct AccessingOp<'a> {
    method: &'a Method,
    index: u32,
    frame: Frame<'a>,
    /// In optimized code, which may have moved the access away from its op.
    site: Option<&'a AccessSite>,
}

impl<'a> Current<'a> {
    /// Both halves of the report, for the op that the top frame will execute next. A safepoint. Nothing may come between
    /// the report and the access, so it has `resolve` deal with a field that does not link, and `initialize` with the
    /// class of a static one.
    #[inline(never)]
    pub fn report_op_access(
        &self,
        resolve: impl Fn(LinkError) -> JavaResult<()>,
        initialize: impl FnOnce(&'a Klass) -> JavaResult<()>,
    ) -> JavaResult<()> {
        if !self.reports_accesses() {
            return Ok(());
        }
        let frame = self.top_frame();
        let site = frame.site().and_then(|site| site.access.as_ref());
        let (method, index) =
            site.map_or((frame.method, frame.index), |it| (self.metaspace().method(it.method), it.index));
        let op = AccessingOp { method, index, frame, site };
        let Some((access, basic_type)) = op.decode(self.universe) else {
            let Some(error) = op.link_error(self.metaspace()) else { return Ok(()) };
            return resolve(error).and_then(|()| self.report_op_access(resolve, initialize));
        };
        if let Place::Static { holder, .. } = access.place {
            initialize(self.metaspace().klass(holder))?;
        }

        let access = self.before_access(access);
        let value = match access.kind {
            AccessKind::Read => self.memory().load(basic_type, access.place.bytes(self.memory()).start),
            _ => op.operand(self.memory(), 0, basic_type.kind().slots() - 1),
        };
        self.accessed_at(access, Some(value), Some(ProgramPoint { method, index }));
        Ok(())
    }
}

impl AccessingOp<'_> {
    #[inline]
    fn link_error(&self, metaspace: &Metaspace) -> Option<LinkError> {
        match self.method.code.ops[self.index as usize] {
            Op::GetField(symbol) | Op::PutField(symbol) => metaspace.linked_field(self.method, symbol, false).err(),
            Op::GetStatic(symbol) | Op::PutStatic(symbol) => metaspace.linked_field(self.method, symbol, true).err(),
            _ => None,
        }
    }

    /// `None` for a final field that no thread can see change, and if the op is going to throw.
    #[inline(always)]
    fn decode(&self, Universe { memory, metaspace, .. }: &Universe) -> Option<(Access, BasicType)> {
        let op = self.method.code.ops[self.index as usize];
        let is_write = matches!(op, Op::PutField(_) | Op::PutStatic(_) | Op::ArrayStore(_));
        let kind = if is_write { AccessKind::Write } else { AccessKind::Read };
        let below_value = |depth: u16, value: BasicType| {
            let (values, slots) = if is_write { (1, value.kind().slots()) } else { (0, 0) };
            self.operand(memory, values + depth, slots + depth)
        };
        let (symbol, is_static) = match op {
            Op::GetField(symbol) | Op::PutField(symbol) => (symbol, false),
            Op::GetStatic(symbol) | Op::PutStatic(symbol) => (symbol, true),
            Op::ArrayLoad(basic_type) | Op::ArrayStore(basic_type) => {
                let (array, first) = (Oop::from_bits(below_value(1, basic_type))?, below_value(0, basic_type) as u32);
                let place = Place::Elements { array, basic_type, first, count: 1 };
                return (first < memory.array_length(array)).then_some((Access::plain(place, kind), basic_type));
            }
            _ => return None,
        };
        let field = metaspace.linked_field(self.method, symbol, is_static).ok();
        let field = field.filter(|field| metaspace.can_be_seen_changing(field))?;
        let place = match is_static {
            true => {
                Place::Static { holder: field.holder, address: Address(field.offset), basic_type: field.basic_type }
            }
            false => Place::of_field(Oop::from_bits(below_value(0, field.basic_type))?, field),
        };
        let ordering = if field.is_volatile { MemoryOrder::Volatile } else { MemoryOrder::Plain };
        Some((Access { place, kind, ordering }, field.basic_type))
    }

    /// The operand that has so many values above it, which take so many slots of an operand stack.
    #[inline(always)]
    fn operand(&self, memory: &Memory, values_above: u16, slots_above: u16) -> u64 {
        match self.site {
            Some(site) => {
                self.frame.value_at(memory, site.operands[site.operands.len() - 1 - usize::from(values_above)])
            }
            None => self.frame.operand(memory, slots_above),
        }
    }
}
