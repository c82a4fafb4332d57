//! What each op needs of the frame, and what it leaves.

use super::types::Type;
use super::{State, Verifier};
use crate::{BasicType, InvokeKind, Kind, Member, MethodAccessFlags, Op, Shuffle, Signature, Symbol};

const INT: Type = Type::Number(Kind::Int);
const WRONG_OPERAND: &str = "an operand has the wrong type";

impl Verifier<'_> {
    pub(super) fn transfer(&self, index: u32, state: &mut State) -> Result<(), String> {
        let (code, types) = (self.method.code, &self.types);
        let own_lock = u16::from(self.method.is(MethodAccessFlags::SYNCHRONIZED));
        match code.ops[index as usize] {
            Op::Nop | Op::Goto(_) | Op::Unsupported(_) => {}
            Op::Constant(Kind::Reference, _) => state.push(Type::Null),
            Op::Constant(kind, _) => state.push(Type::Number(kind)),
            Op::LoadString(_) => state.push(types.named("java/lang/String")),
            Op::LoadClass(_) => state.push(types.named("java/lang/Class")),
            Op::Load(kind, slot) => state.push(state.local(kind, slot)?),
            Op::Store(kind, slot) => state.pop(kind).and_then(|value| state.store(slot, value))?,
            Op::Increment(slot, _) => drop(state.local(Kind::Int, slot)?),
            Op::ArrayLoad(element) => self.pop_element(state, element).map(|value| state.push(value))?,
            Op::ArrayStore(element) => drop((state.pop(element.kind())?, self.pop_element(state, element)?)),
            Op::ArrayLength => {
                types.element(state.pop(Kind::Reference)?, None).ok_or(WRONG_OPERAND)?;
                state.push(INT);
            }
            Op::Shuffle(shuffle) => state.shuffle(shuffle)?,
            Op::Binary(kind, op) => state.replace(&[kind, op.right_kind(kind)], Some(Type::Number(kind)))?,
            Op::Negate(kind) => state.replace(&[kind], Some(Type::Number(kind)))?,
            Op::Convert(from, to) => state.replace(&[from], Some(Type::Number(to.kind())))?,
            Op::Compare(kind, _) => state.replace(&[kind, kind], Some(INT))?,
            Op::If(kind, ..) => state.replace(&[kind], None)?,
            Op::IfCompare(kind, ..) => state.replace(&[kind, kind], None)?,
            Op::Switch(_) => state.replace(&[Kind::Int], None)?,
            Op::Return(kind) if kind != signature(self.method.descriptor)?.result.map(Kind::of) => {
                return Err("the wrong kind of value is returned".to_owned());
            }
            Op::Return(_) if state.locks != own_lock => return Err("the method returns holding a lock".to_owned()),
            Op::Return(_) => {
                if let Some(result) = signature(self.method.descriptor)?.result {
                    self.pop_as(state, types.described(result))?;
                }
            }
            Op::GetStatic(symbol) => state.push(types.described(&self.member(symbol).descriptor)),
            Op::PutStatic(symbol) => self.pop_as(state, types.described(&self.member(symbol).descriptor))?,
            Op::GetField(symbol) => {
                self.pop_as(state, types.named(&self.member(symbol).class))?;
                state.push(types.described(&self.member(symbol).descriptor));
            }
            Op::PutField(symbol) => {
                self.pop_as(state, types.described(&self.member(symbol).descriptor))?;
                self.pop_as(state, types.named(&self.member(symbol).class))?;
            }
            Op::Invoke(kind, symbol) => self.invoke(state, kind, symbol)?,
            Op::New(_) => state.push(Type::Unconstructed(index)),
            Op::NewArray(symbol, dimensions) => {
                if dimensions == 0 || !self.class(symbol).starts_with(&"[".repeat(dimensions.into())) {
                    return Err("the array class has too few dimensions".to_owned());
                }
                state.replace(&vec![Kind::Int; dimensions.into()], Some(types.named(self.class(symbol))))?;
            }
            Op::Throw => self.pop_as(state, types.named("java/lang/Throwable"))?,
            Op::CheckCast(symbol) => state.replace(&[Kind::Reference], Some(types.named(self.class(symbol))))?,
            Op::InstanceOf(_) => state.replace(&[Kind::Reference], Some(INT))?,
            Op::MonitorEnter => {
                state.pop(Kind::Reference)?;
                state.locks = state.locks.checked_add(1).ok_or("too many locks are held")?;
            }
            Op::MonitorExit if state.locks == own_lock => {
                return Err("a lock is released that the method did not take".to_owned());
            }
            Op::MonitorExit => {
                state.pop(Kind::Reference)?;
                state.locks -= 1;
            }
        }
        Ok(())
    }

    fn invoke(&self, state: &mut State, kind: InvokeKind, symbol: u32) -> Result<(), String> {
        let signature = signature(self.method.code.symbols[symbol as usize].descriptor().unwrap_or_default())?;
        for parameter in signature.parameters.iter().rev() {
            self.pop_as(state, self.types.described(parameter))?;
        }
        if kind.has_receiver() {
            let member = self.member(symbol);
            if let Some(&new @ Type::Unconstructed(index)) = state.stack.last()
                && let Op::New(class) = self.method.code.ops[index as usize]
                && member.name == "<init>"
            {
                let constructed = self.types.named(self.class(class));
                state
                    .locals
                    .iter_mut()
                    .chain(&mut state.stack)
                    .filter(|slot| **slot == new)
                    .for_each(|slot| *slot = constructed);
            }
            self.pop_as(state, self.types.named(&member.class))?;
        }
        state.replace(&[], signature.result.map(|result| self.types.described(result)))
    }

    fn pop_as(&self, state: &mut State, wanted: Type) -> Result<(), String> {
        let value = state.pop(wanted.kind().ok_or(WRONG_OPERAND)?)?;
        if self.types.is_assignable(value, wanted) { Ok(()) } else { Err(WRONG_OPERAND.to_owned()) }
    }

    /// Pops an index and an array, and gives the type of the element.
    fn pop_element(&self, state: &mut State, element: BasicType) -> Result<Type, String> {
        state.pop(Kind::Int)?;
        Ok(self.types.element(state.pop(Kind::Reference)?, Some(element)).ok_or(WRONG_OPERAND)?)
    }

    fn member(&self, symbol: u32) -> &Member {
        match &self.method.code.symbols[symbol as usize] {
            Symbol::Field(member) | Symbol::Method(member) => member,
            _ => unreachable!("the op names a member"),
        }
    }

    fn class(&self, symbol: u32) -> &str {
        let Symbol::Class(name) = &self.method.code.symbols[symbol as usize] else {
            unreachable!("the op names a class")
        };
        name
    }
}

fn signature(descriptor: &str) -> Result<Signature<'_>, String> {
    Signature::parse(descriptor).ok_or_else(|| "a method descriptor is malformed".to_owned())
}

impl State {
    fn push(&mut self, value: Type) {
        self.stack.push(value);
        if value.kind().is_some_and(|kind| kind.slots() == 2) {
            self.stack.push(Type::SecondHalf);
        }
    }

    fn pop(&mut self, kind: Kind) -> Result<Type, String> {
        let start = self.top(kind.slots().into())?;
        let value = value_in(&self.stack[start..], kind).ok_or(WRONG_OPERAND)?;
        self.stack.truncate(start);
        Ok(value)
    }

    fn replace(&mut self, operands: &[Kind], result: Option<Type>) -> Result<(), String> {
        operands.iter().rev().try_for_each(|&kind| self.pop(kind).map(drop))?;
        if let Some(result) = result {
            self.push(result);
        }
        Ok(())
    }

    /// Where the top `slots` of the stack start.
    fn top(&self, slots: usize) -> Result<usize, String> {
        self.stack.len().checked_sub(slots).ok_or_else(|| "the operand stack underflows".to_owned())
    }

    fn shuffle(&mut self, shuffle: Shuffle) -> Result<(), String> {
        match shuffle {
            Shuffle::Pop(count) => self.stack.truncate(self.top(count.into())?),
            Shuffle::Dup { count, under } => {
                let (source, target) = (self.top(count.into())?, self.top((count + under).into())?);
                let copy = self.stack[source..].to_vec();
                self.stack.splice(target..target, copy);
            }
            Shuffle::Swap => self.top(2).map(|lower| self.stack.swap(lower, lower + 1))?,
        }
        Ok(())
    }

    fn local(&self, kind: Kind, slot: u16) -> Result<Type, String> {
        let slots = self.locals.get(usize::from(slot)..).unwrap_or_default();
        value_in(slots, kind).ok_or_else(|| format!("local {slot} does not hold what is loaded from it"))
    }

    fn store(&mut self, slot: u16, value: Type) -> Result<(), String> {
        let (start, width) = (usize::from(slot), value.kind().map_or(1, Kind::slots).into());
        let slots = self.locals.get_mut(start..start + width).ok_or_else(|| format!("there is no local {slot}"))?;
        slots.copy_from_slice(&[value, Type::SecondHalf][..width]);
        Ok(())
    }
}

/// The value of this kind that `slots` start with.
fn value_in(slots: &[Type], kind: Kind) -> Option<Type> {
    let whole = kind.slots() == 1 || slots.get(1) == Some(&Type::SecondHalf);
    slots.first().copied().filter(|value| whole && value.kind() == Some(kind))
}
