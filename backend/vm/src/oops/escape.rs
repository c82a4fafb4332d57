//! Whether another thread can see a final field before it is set. It can if a constructor lets `this` out first.
//!
//! The analysis is of single methods, and takes every use of `this` for an escape unless it is known not to be one.

use hotglass_classfile::{BasicType, InvokeKind, Kind, Member, Op, Shuffle, Signature, Symbol};

use super::{Field, KlassOrigin, Metaspace, Method};

const CONSTRUCTOR: &str = "<init>";

impl Metaspace {
    /// Whether a thread that can read the field could ever see it change.
    #[inline]
    pub fn can_be_seen_changing(&self, field: &Field) -> bool {
        !field.is_final || *field.is_set_late.get_or_init(|| self.is_set_late(field))
    }

    fn is_set_late(&self, field: &Field) -> bool {
        let holder = self.klass(field.holder);
        holder.origin != KlassOrigin::Hidden
            && holder.methods.iter().map(|&id| self.method(id)).any(|method| {
                let sets_field = |op: &Op| match *op {
                    Op::PutField(symbol) | Op::PutStatic(symbol) => {
                        member(method, symbol).is_some_and(|member| member.name == field.name)
                    }
                    _ => false,
                };
                method.code.ops.iter().rposition(sets_field).is_some_and(|last_write| match method.name.as_str() {
                    // Other threads wait for a class's initialiser.
                    "<clinit>" => !field.is_static,
                    CONSTRUCTOR if !field.is_static && runs_forward(method) => self.leaks_this(method, last_write, 0),
                    CONSTRUCTOR if !field.is_static => self.leaks_this(method, method.code.ops.len(), 0),
                    _ => true,
                })
            })
    }

    /// Whether an op before `end` lets `this` out of the constructor, to which `nesting` others have led.
    fn leaks_this(&self, constructor: &Method, end: usize, nesting: u32) -> bool {
        const DEEPEST_NESTING: u32 = 64;
        let Some(body) = self.verified(constructor).ok().filter(|_| nesting < DEEPEST_NESTING) else { return true };
        let ops = &constructor.code.ops;
        let depth = |index: usize| body.is_reachable(index as u32).then(|| body.map(index as u32).depth);
        let is_harmless = |load: usize, slot: u16| {
            // The first op that takes the slot off the operand stack, and how far down it reaches.
            let lowest_taken = |index: usize| Some((index, depth(index)?.saturating_sub(taken(constructor, index))));
            let user = (load + 1..ops.len()).filter_map(lowest_taken).find(|&(_, lowest)| lowest <= slot);
            user.is_some_and(|(index, lowest)| match ops[index] {
                _ if lowest < slot || depth(index) == Some(slot) => false,
                Op::GetField(_) | Op::PutField(_) => true,
                Op::Invoke(InvokeKind::Special, symbol) => self
                    .called_constructor(constructor, symbol)
                    .is_some_and(|callee| !self.leaks_this(callee, callee.code.ops.len(), nesting + 1)),
                _ => false,
            })
        };
        (0..end)
            .filter(|&index| ops[index] == Op::Load(Kind::Reference, 0))
            .any(|load| depth(load).is_some_and(|slot| !is_harmless(load, slot)))
    }

    /// Does not link the call, since to load a class is something that a run can show.
    fn called_constructor(&self, caller: &Method, symbol: u32) -> Option<&Method> {
        let callee = member(caller, symbol).filter(|callee| callee.name == CONSTRUCTOR)?;
        let mut lineage = self.klass(caller.holder).lineage.iter().rev().map(|&id| self.klass(id));
        self.declared_method(lineage.find(|klass| klass.name == callee.class)?, CONSTRUCTOR, &callee.descriptor)
    }
}

fn member(method: &Method, symbol: u32) -> Option<&Member> {
    match &method.code.symbols[symbol as usize] {
        Symbol::Field(member) | Symbol::Method(member) => Some(member),
        _ => None,
    }
}

/// No op can run after one that follows it.
fn runs_forward(method: &Method) -> bool {
    let code = &method.code;
    let jumps_back = |(index, op): (u32, &Op)| match *op {
        Op::Goto(target) | Op::If(_, _, target) | Op::IfCompare(_, _, target) => target <= index,
        Op::Switch(table) => code.switches[table as usize].jumps_back,
        _ => false,
    };
    !(0..).zip(&code.ops).any(jumps_back) && code.handlers.iter().all(|handler| handler.target >= handler.covers.end)
}

/// How many slots the op takes off the operand stack, if a reference to an instance can be among them.
fn taken(method: &Method, index: usize) -> u16 {
    let descriptor = |symbol: u32| method.code.symbols[symbol as usize].descriptor();
    let value = |symbol: u32| descriptor(symbol).map_or(u16::MAX, |descriptor| Kind::of(descriptor).slots());
    match method.code.ops[index] {
        Op::PutField(symbol) => value(symbol).saturating_add(1),
        Op::PutStatic(symbol) => value(symbol),
        Op::Invoke(kind, symbol) => descriptor(symbol)
            .and_then(Signature::parse)
            .map_or(u16::MAX, |signature| signature.parameter_slots() as u16 + u16::from(kind.has_receiver())),
        Op::Shuffle(Shuffle::Pop(count)) => count.into(),
        Op::Shuffle(Shuffle::Dup { count, under }) => (count + under).into(),
        Op::ArrayStore(BasicType::Reference) => 3,
        Op::Shuffle(Shuffle::Swap) | Op::IfCompare(Kind::Reference, ..) => 2,
        Op::GetField(_) | Op::Store(Kind::Reference, _) | Op::If(Kind::Reference, ..) | Op::Return(Some(_)) => 1,
        Op::Throw | Op::CheckCast(_) | Op::InstanceOf(_) | Op::MonitorEnter | Op::MonitorExit => 1,
        _ => 0,
    }
}
