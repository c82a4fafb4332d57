//! What the ops that go on to the next one do to a path. `None` ends it: a callee need not have been verified.

use std::hash::BuildHasher;

use hotglass_classfile::{BinaryOp, Kind, Op, Shuffle};
use rustc_hash::FxBuildHasher;

use super::{Activation, Known, Masks, Path, Taint, Value};
use crate::arithmetic;

impl Path<'_> {
    /// With `read`, the op is the load that gives it.
    pub(super) fn execute(&mut self, op: Op, read: Option<Known>, masks: Option<Masks>) -> Option<()> {
        let frame = self.top_mut();
        let loaded = |operands: &[Value]| match read {
            Some(known) => Value { known, taint: Taint::Copy },
            None => Value::computed_from(operands, None),
        };
        let (kind, result) = match op {
            Op::Constant(kind, bits) => (kind, Known::constant(kind, bits).into()),
            Op::LoadString(_) | Op::LoadClass(_) => (Kind::Reference, Known::NotNull.into()),
            Op::Load(kind, slot) => (kind, *frame.slots.get(usize::from(slot))?),
            Op::GetStatic(symbol) => (frame.field_kind(symbol)?, loaded(&[])),
            Op::GetField(symbol) => (frame.field_kind(symbol)?, loaded(&[frame.pop(Kind::Reference)?])),
            Op::ArrayLoad(element) => (element.kind(), loaded(&frame.pop_slots(2)?)),
            Op::ArrayLength | Op::InstanceOf(_) => (Kind::Int, Value::computed_from(&frame.pop_slots(1)?, None)),
            Op::Binary(kind, op) => {
                let (right, left) = (frame.pop(op.right_kind(kind))?, frame.pop(kind)?);
                let guess = masks.and_then(|masks| masks.operand_of(op));
                (kind, left.combined(right, guess, |left, right| arithmetic::binary(kind, op, left, right)))
            }
            Op::Compare(kind, unordered) => {
                let (right, left) = (frame.pop(kind)?, frame.pop(kind)?);
                (Kind::Int, left.combined(right, None, |a, b| Some(arithmetic::compare(kind, a, b, unordered))))
            }
            Op::Negate(kind) => {
                let value = frame.pop(kind)?;
                (kind, Value::computed_from(&[value], value.known.bits().map(|bits| arithmetic::negate(kind, bits))))
            }
            Op::Convert(from, to) => {
                let value = frame.pop(from)?;
                let converted = value.known.bits().map(|bits| Known::Bits(arithmetic::convert(from, to, bits)));
                (to.kind(), Value { known: converted.unwrap_or_default(), ..value })
            }
            Op::New(_) => (Kind::Reference, frame.new_object(&[])),
            Op::NewArray(_, dimensions) => {
                let lengths = frame.pop_slots(dimensions.into())?;
                (Kind::Reference, frame.new_object(&lengths))
            }
            _ => return self.execute_for_effect(op),
        };
        frame.push(kind, result);
        Some(())
    }

    fn execute_for_effect(&mut self, op: Op) -> Option<()> {
        let frame = self.top_mut();
        match op {
            Op::Store(kind, slot) => {
                let value = frame.pop(kind)?;
                *frame.slots.get_mut(usize::from(slot))? = value;
            }
            Op::Increment(slot, amount) => {
                let local = frame.slots.get_mut(usize::from(slot))?;
                let amount = Known::Bits(arithmetic::int(amount.into())).into();
                *local = local.combined(amount, None, |a, b| arithmetic::binary(Kind::Int, BinaryOp::Add, a, b));
            }
            Op::Shuffle(shuffle) => frame.shuffle(shuffle)?,
            Op::MonitorEnter | Op::MonitorExit => _ = frame.pop(Kind::Reference)?,
            Op::PutStatic(_) => _ = frame.pop_stored(op)?,
            Op::PutField(_) | Op::ArrayStore(_) => {
                let stored = frame.pop_stored(op)?;
                let holder = frame.pop_slots(if let Op::PutField(_) = op { 1 } else { 2 })?[0];
                if stored.taint != Taint::None {
                    self.taint_object(holder, Taint::Holder);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// In every slot that refers to it.
    pub(super) fn taint_object(&mut self, object: Value, taint: Taint) {
        let aliases = self.slots_mut().filter(|it| matches!(it.known, Known::Object(_)) && it.known == object.known);
        aliases.for_each(|alias| alias.taint = alias.taint.max(taint));
    }
}

impl Activation<'_> {
    pub(super) fn push(&mut self, kind: Kind, value: Value) {
        self.slots.extend(&[value, Value::default()][..kind.slots().into()]);
    }

    pub(super) fn pop(&mut self, kind: Kind) -> Option<Value> {
        self.pop_slots(kind.slots().into()).map(|slots| slots[0])
    }

    pub(super) fn pop_slots(&mut self, count: usize) -> Option<Vec<Value>> {
        Some(self.slots.split_off(self.slots.len().checked_sub(count)?))
    }

    /// The value that `op` stores in a field or an element.
    pub(super) fn pop_stored(&mut self, op: Op) -> Option<Value> {
        match op {
            Op::PutField(symbol) | Op::PutStatic(symbol) => self.pop(self.field_kind(symbol)?),
            Op::ArrayStore(element) => self.pop(element.kind()),
            _ => None,
        }
    }

    /// All the objects that one op makes count as one.
    fn new_object(&self, parts: &[Value]) -> Value {
        Value { known: Known::Object(FxBuildHasher.hash_one(self.position())), ..Value::computed_from(parts, None) }
    }

    fn field_kind(&self, symbol: u32) -> Option<Kind> {
        self.routine.code.symbols[symbol as usize].descriptor().map(Kind::of)
    }

    fn shuffle(&mut self, shuffle: Shuffle) -> Option<()> {
        match shuffle {
            Shuffle::Pop(count) => _ = self.pop_slots(count.into())?,
            Shuffle::Dup { count, under } => {
                let top = self.pop_slots((count + under).into())?;
                self.slots.extend(top[under.into()..].iter().chain(&top));
            }
            Shuffle::Swap => {
                let top = self.pop_slots(2)?;
                self.slots.extend(top.into_iter().rev());
            }
        }
        Some(())
    }
}
