//! Infers the type in every slot before every op. That refuses code which would misuse memory, and gives the
//! compilers their stack depths and lock records, and the collector its roots.

#[cfg(test)]
mod tests;
mod transfer;
mod types;

use self::types::{Type, Types};
use crate::{BasicType, Code, Kind, MethodAccessFlags, Signature};

/// Bounds the memory that a hostile method can make the verifier use. javac stays far below it.
const MAX_SLOTS_TIMES_OPS: usize = 1 << 25;

/// Stands for a class in one [`ClassHierarchy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassId(pub u32);

/// What the verifier asks about other classes. To ask may load one.
pub trait ClassHierarchy {
    /// `name` has slashes, or is an array's descriptor. `None` if the class is missing.
    fn find(&self, name: &str) -> Option<ClassId>;
    fn is_interface(&self, class: ClassId) -> bool;
    fn is_subtype(&self, class: ClassId, of: ClassId) -> bool;
    /// From `Object` down to the class itself.
    fn lineage(&self, class: ClassId) -> Vec<ClassId>;
    /// The type and the class of an array's elements. `None` for any other class.
    fn elements(&self, class: ClassId) -> Option<(BasicType, ClassId)>;
    fn array_of(&self, component: ClassId) -> Option<ClassId>;
}

pub struct MethodToVerify<'a> {
    pub holder: ClassId,
    pub descriptor: &'a str,
    pub flags: MethodAccessFlags,
    pub code: &'a Code,
    /// Its references are not checked against classes, which saves loading all that a library's method mentions.
    pub is_trusted: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("at bytecode {bci}, {reason}")]
pub struct VerifyError {
    pub bci: u32,
    pub reason: String,
}

/// A frame just before one op.
#[derive(Debug)]
pub struct FrameMap {
    /// Slots in use on the operand stack.
    pub depth: u16,
    /// Lock records in use, a synchronized method's own included.
    pub locks: u16,
    /// The slots that hold references: locals by number, then the operand stack from its bottom.
    pub references: Box<[u32]>,
}

#[derive(Clone)]
struct State {
    locals: Vec<Type>,
    stack: Vec<Type>,
    locks: u16,
}

struct Verifier<'a> {
    method: &'a MethodToVerify<'a>,
    types: Types<'a>,
    states: Vec<Option<State>>,
    pending: std::collections::BTreeSet<u32>,
}

/// Gives the frame before each op, and `None` for an op that cannot be reached.
pub fn verify(classes: &dyn ClassHierarchy, method: &MethodToVerify) -> Result<Vec<Option<FrameMap>>, VerifyError> {
    let types = Types { classes, is_trusted: method.is_trusted };
    let mut verifier =
        Verifier { method, types, states: vec![None; method.code.ops.len().max(1)], pending: [0].into() };
    verifier.run().map_err(|(index, reason)| VerifyError { bci: method.code.bci(index), reason })?;
    Ok(verifier.states.iter().map(|state| state.as_ref().map(State::map)).collect())
}

impl MethodToVerify<'_> {
    fn is(&self, flag: MethodAccessFlags) -> bool {
        self.flags.contains(flag)
    }
}

impl Verifier<'_> {
    fn run(&mut self) -> Result<(), (u32, String)> {
        self.states[0] = Some(self.entry_state().map_err(|reason| (0, reason))?);
        if self.method.code.ops.is_empty() {
            return Ok(());
        }
        while let Some(index) = self.pending.pop_first() {
            self.visit(index).map_err(|reason| (index, reason))?;
        }
        Ok(())
    }

    fn entry_state(&self) -> Result<State, String> {
        let (method, code) = (self.method, self.method.code);
        if (usize::from(code.max_locals) + usize::from(code.max_stack)) * code.ops.len() > MAX_SLOTS_TIMES_OPS {
            return Err("the method is too large".to_owned());
        }
        let mut locals = Vec::new();
        if !method.is(MethodAccessFlags::STATIC) {
            locals.push(Type::Object(method.holder));
        }
        for parameter in Signature::parse(method.descriptor).ok_or("the descriptor is malformed")?.parameters {
            locals.push(self.types.described(parameter));
            locals.extend((Kind::of(parameter).slots() == 2).then_some(Type::SecondHalf));
        }
        if !code.ops.is_empty() && locals.len() > code.max_locals.into() {
            return Err("the arguments do not fit the locals".to_owned());
        }
        locals.resize(locals.len().max(code.max_locals.into()), Type::Unusable);
        Ok(State {
            locals,
            stack: Vec::new(),
            locks: (method.is(MethodAccessFlags::SYNCHRONIZED) && !method.is(MethodAccessFlags::NATIVE)).into(),
        })
    }

    fn visit(&mut self, index: u32) -> Result<(), String> {
        let code = self.method.code;
        let mut state = self.states[index as usize].clone().expect("a pending op has a state");
        if code.ops[index as usize].can_throw() {
            for handler in code.handlers_at(index) {
                let caught = self.types.named(handler.catches.as_deref().unwrap_or("java/lang/Throwable"));
                self.flow_to(handler.target, &State { stack: vec![caught], ..state.clone() })?;
            }
        }
        self.transfer(index, &mut state)?;
        code.successors(index).into_iter().try_for_each(|successor| self.flow_to(successor, &state))
    }

    fn flow_to(&mut self, index: u32, incoming: &State) -> Result<(), String> {
        if incoming.stack.len() > self.method.code.max_stack.into() {
            return Err("the operand stack overflows".to_owned());
        }
        let mut changed = false;
        match self.states.get_mut(index as usize).ok_or("the code runs off its end")? {
            Some(state) if state.stack.len() != incoming.stack.len() => {
                return Err("two paths meet with different stacks".to_owned());
            }
            Some(state) if state.locks != incoming.locks => {
                return Err("two paths meet holding different locks".to_owned());
            }
            Some(state) => {
                let slots = state.locals.iter_mut().chain(&mut state.stack);
                for (slot, other) in slots.zip(incoming.locals.iter().chain(&incoming.stack)) {
                    let merged = self.types.merge(*slot, *other);
                    changed |= std::mem::replace(slot, merged) != merged;
                }
                if state.stack.contains(&Type::Unusable) {
                    return Err("two paths meet with different types on the stack".to_owned());
                }
            }
            unvisited => (*unvisited, changed) = (Some(incoming.clone()), true),
        }
        if changed {
            self.pending.insert(index);
        }
        Ok(())
    }
}

impl State {
    fn map(&self) -> FrameMap {
        let slots = (0..).zip(self.locals.iter().chain(&self.stack));
        let references =
            slots.filter(|(_, slot)| slot.kind() == Some(Kind::Reference)).map(|(number, _)| number).collect();
        FrameMap { depth: self.stack.len() as u16, locks: self.locks, references }
    }
}
