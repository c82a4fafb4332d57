//! Builds the graph by running a method's ops on nodes in place of values. An inlined method gets a parser of its own.

mod calls;
mod control;
mod dispatch;
mod exceptions;
mod handles;
mod inlining;
mod intrinsics;
mod objects;

use hotglass_classfile::{BinaryOp, Condition, Kind, Op, Shuffle};
use hotglass_trace::event::{TrapAction, TrapReason};
use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::folding::{self, Facts};
use super::graph::{BlockId, Check, FrameState, Graph, Operator, StateId, Value};
use crate::code::{Resume, Trap};
use crate::jit::compilation::Compilation;
use crate::jit::decisions::{Decision, Operation, Removal};
use crate::oops::frame_layout::METHOD_OFFSET;
use crate::oops::{LinkError, Method};

/// Past this size, register allocation would take too long.
const MAX_NODES: usize = 20_000;

/// The locals, then the operand stack.
type Slots = Vec<Option<Value>>;

struct Parser<'p, 'a> {
    compilation: &'p Compilation<'a>,
    graph: &'p mut Graph,
    method: &'a Method,
    flow: Flow,
    /// Where in that flow's order the parsing began.
    first_position: usize,
    fp_offset: i32,
    caller: Option<StateId>,
    /// Where nodes go.
    block: BlockId,
    index: u32,
    /// The op that is being parsed, numbered as `jit::decisions` describes.
    origin: u32,
    /// Popping only lowers `top`, so until an op pushes, the slots are still those from before it.
    slots: Slots,
    top: usize,
    /// The unfinished blocks that lead to each op not yet parsed.
    arrivals: FxHashMap<u32, Vec<(BlockId, Slots)>>,
    /// Each loop header that has been parsed, with its phis.
    headers: FxHashMap<u32, (BlockId, Slots)>,
    /// In an inlined method, the unfinished blocks that return, each with its result as its only slot.
    returns: Vec<(BlockId, Slots)>,
    /// The same for those that leave with an exception.
    throws: Vec<(BlockId, Slots)>,
    /// How the callers would deal with that exception.
    callers: exceptions::Catchers,
}

/// Where the block being parsed goes after an op.
enum Next {
    Op(u32),
    /// It is finished, or has been put among the arrivals.
    Nowhere,
}

pub fn parse(compilation: &Compilation) -> Option<Graph> {
    let (method, entry) = (compilation.method, compilation.osr_index.unwrap_or(0));
    let mut graph = Graph::default();
    let block = graph.add_block();
    let mut parser = Parser::new(compilation, &mut graph, method, Flow::of(method)?, block, 0, None);
    (parser.index, parser.origin) = (entry, entry);
    // A frame that is being replaced keeps its place, so its locals are read just as arguments are.
    let mut live = parser.flow.live_locals[entry as usize].clone();
    if compilation.osr_index.is_none() && !method.is_static() {
        live[0] = Some(Kind::Reference);
    }
    for (slot, kind) in (0..).zip(live) {
        let parameter = Operator::Parameter(method.body().layout.local(slot));
        parser.slots[usize::from(slot)] = kind.map(|kind| parser.add(parameter, Some(kind), &[]));
    }
    if compilation.osr_index.is_none() {
        parser.begin_method();
        parser.add_with_state(Operator::Poll, None, &[], Resume::Op);
    }
    parser.parse_from(entry);
    // OSR code begins inside a nest of loops. What is left of each one's round has now been parsed as a copy, so the
    // loop itself is entered at its header, and can be optimized like any other.
    while let Some(&header) = parser.arrivals.keys().max_by_key(|&&header| parser.flow.position[header as usize]) {
        parser.graph.peeled_nodes = Some(parser.graph.nodes.len()).filter(|&nodes| nodes <= MAX_NODES)?;
        parser.headers.clear();
        parser.parse_ops(header, Next::Nowhere);
    }
    (graph.nodes.len() <= MAX_NODES).then_some(graph)
}

impl<'p, 'a> Parser<'p, 'a> {
    fn new(
        compilation: &'p Compilation<'a>,
        graph: &'p mut Graph,
        method: &'a Method,
        flow: Flow,
        block: BlockId,
        fp_offset: i32,
        caller: Option<StateId>,
    ) -> Self {
        let layout = method.body().layout;
        graph.frames_bottom = graph.frames_bottom.min(fp_offset + layout.bottom());
        let reserved = match () {
            () if caller.is_none() && compilation.osr_index.is_some() => layout.bottom(),
            () if layout.lock_records > 0 => fp_offset + layout.stack_top(0),
            () => METHOD_OFFSET,
        };
        graph.reserved_bottom = graph.reserved_bottom.min(reserved);
        Self {
            compilation,
            graph,
            method,
            flow,
            first_position: 0,
            fp_offset,
            caller,
            block,
            index: 0,
            origin: 0,
            slots: vec![None; usize::from(layout.locals) + usize::from(layout.max_stack)],
            top: layout.locals.into(),
            arrivals: FxHashMap::default(),
            headers: FxHashMap::default(),
            returns: Vec::new(),
            throws: Vec::new(),
            callers: exceptions::Catchers::outside(compilation),
        }
    }

    fn parse_from(&mut self, entry: u32) {
        self.parse_ops(entry, Next::Op(entry));
    }

    fn parse_ops(&mut self, first: u32, mut next: Next) {
        self.first_position = self.flow.position[first as usize];
        for position in self.first_position..self.flow.order.len() {
            let index = self.flow.order[position];
            if !self.arrive_at(index, std::mem::replace(&mut next, Next::Nowhere)) {
                continue;
            }
            let op = self.method.code.ops[index as usize];
            if self.method.code.polls_at(index) && !self.initializes_fresh_object(op) {
                self.add_with_state(Operator::Poll, None, &[], Resume::Op);
            }

            if self.compilation.deoptimizes_a_lot() && (op.can_throw() || self.top == self.locals()) {
                self.guard(Check::Stress, &[], TrapReason::Stress);
            }
            next = self.op(op).unwrap_or_else(|error| self.leave_unlinked(&error));
        }
        if let Next::Op(target) = next {
            self.jump(target);
        }
    }

    fn op(&mut self, op: Op) -> Result<Next, LinkError> {
        match op {
            Op::Nop => {}
            Op::Constant(kind, bits) => {
                let constant = self.graph.constant(kind, bits);
                self.push(constant);
            }
            Op::Load(_, slot) => self.push(self.local(slot)),
            Op::Store(kind, slot) => self.slots[usize::from(slot)] = Some(self.pop(kind)),
            Op::Increment(slot, amount) => {
                let inputs = [self.local(slot), self.graph.constant(Kind::Int, u64::from(i32::from(amount) as u32))];
                self.slots[usize::from(slot)] = Some(self.compute(Operator::Binary(BinaryOp::Add), Kind::Int, &inputs));
            }
            Op::Shuffle(shuffle) => self.shuffle(shuffle),
            Op::Binary(kind, binary) => {
                let (mut right, left) = (self.pop(binary.right_kind(kind)), self.pop(kind));
                if op.can_throw() {
                    right = self.guard_against_zero(right, Condition::NotEqual, TrapReason::Div0Check);
                }
                self.push_node(Operator::Binary(binary), kind, &[left, right]);
            }
            Op::Negate(kind) => {
                let value = self.pop(kind);
                self.push_node(Operator::Negate, kind, &[value]);
            }
            Op::Convert(from, to) => {
                let value = self.pop(from);
                self.push_node(Operator::Convert(from, to), to.kind(), &[value]);
            }
            Op::Compare(kind, unordered) => {
                let (right, left) = (self.pop(kind), self.pop(kind));
                self.push_node(Operator::Compare(kind, unordered), Kind::Int, &[left, right]);
            }
            Op::If(kind, condition, target) => {
                let operands = [self.pop(kind), self.graph.constant(kind, 0)];
                return Ok(self.branch(kind, condition, operands, target));
            }
            Op::IfCompare(kind, condition, target) => {
                let (right, left) = (self.pop(kind), self.pop(kind));
                return Ok(self.branch(kind, condition, [left, right], target));
            }
            Op::Goto(target) => return Ok(Next::Op(target)),
            Op::Switch(table) => return Ok(self.switch(&self.method.code.switches[table as usize])),
            Op::Return(kind) => return Ok(self.end_method(kind)),
            Op::Invoke(kind, symbol) => return self.invoke(kind, symbol),
            Op::ArrayLoad(element) => self.load_element(element),
            Op::ArrayStore(element) => self.store_element(element),
            Op::ArrayLength => {
                let array = self.pop_non_null();
                self.push_node(Operator::ArrayLength, Kind::Int, &[array]);
            }
            Op::GetField(symbol) => self.get_field(symbol, false)?,
            Op::GetStatic(symbol) => self.get_field(symbol, true)?,
            Op::PutField(symbol) => self.put_field(symbol, false)?,
            Op::PutStatic(symbol) => self.put_field(symbol, true)?,
            Op::LoadString(symbol) => {
                self.load_root(self.compilation.env.metaspace.linked_string(self.method, symbol)?)
            }
            Op::LoadClass(symbol) => self.load_root(self.klass(symbol)?.id.mirror_slot()),
            Op::New(symbol) => return Ok(self.new_instance(self.klass(symbol)?)),
            Op::NewArray(symbol, dimensions) => self.new_array(self.klass(symbol)?, dimensions),
            Op::CheckCast(symbol) => {
                let (check, object) = (Check::Cast(self.klass(symbol)?.id), self.pop(Kind::Reference));
                let object = self.guard(check, &[object], TrapReason::ClassCheck);
                self.push(object);
            }
            Op::InstanceOf(symbol) => {
                let (operator, object) = (Operator::InstanceOf(self.klass(symbol)?.id), self.pop(Kind::Reference));
                self.push_node(operator, Kind::Int, &[object]);
            }
            Op::MonitorEnter => self.monitor_enter(),
            Op::MonitorExit => self.monitor_exit(),
            Op::Throw => return Ok(self.athrow()),
            Op::Unsupported(_) => return Ok(self.leave_to_interpreter()),
        }
        Ok(Next::Op(self.index + 1))
    }

    fn shuffle(&mut self, shuffle: Shuffle) {
        match shuffle {
            Shuffle::Pop(count) => self.top -= usize::from(count),
            Shuffle::Dup { count, under } => {
                let (count, start) = (usize::from(count), self.top - usize::from(count + under));
                self.slots.copy_within(start..self.top, start + count);
                self.slots.copy_within(self.top..self.top + count, start);
                self.top += count;
            }
            Shuffle::Swap => self.slots.swap(self.top - 1, self.top - 2),
        }
    }
}

/// The frame.
impl Parser<'_, '_> {
    fn locals(&self) -> usize {
        self.method.body().layout.locals.into()
    }

    fn local(&self, slot: u16) -> Value {
        self.slots[usize::from(slot)].expect("a local that is read is live")
    }

    fn push(&mut self, value: Value) {
        for slot in 0..self.graph[value].kind.map_or(0, Kind::slots) {
            self.slots[self.top] = Some(value).filter(|_| slot == 0);
            self.top += 1;
        }
    }

    fn pop(&mut self, kind: Kind) -> Value {
        self.top -= usize::from(kind.slots());
        self.slots[self.top].expect("the verifier saw this operand")
    }

    /// The first `length` slots, without the locals that are dead at the op `index`.
    fn live_slots(&self, index: u32, length: usize) -> Slots {
        let live = self.flow.live_locals[index as usize].iter().map(Option::is_some).chain(std::iter::repeat(true));
        self.slots[..length].iter().zip(live).map(|(slot, is_live)| slot.filter(|_| is_live)).collect()
    }

    /// The frames at the op `index`: before it, or with [`Resume::NextOp`] after it has taken its operands.
    fn state(&mut self, index: u32, resume: Resume) -> StateId {
        let before = self.locals() + usize::from(self.method.body().map(index).depth);
        let slots = self.live_slots(index, if resume == Resume::Op { before } else { self.top });
        let (method, fp_offset, caller) = (self.method.id, self.fp_offset, self.caller);
        let (objects, eliminated_locks) = Default::default();
        self.graph.add_state(FrameState { method, index, fp_offset, slots, resume, caller, objects, eliminated_locks })
    }
}

/// Making nodes.
impl Parser<'_, '_> {
    fn add(&mut self, operator: Operator, kind: Option<Kind>, inputs: &[Value]) -> Value {
        self.graph.add_node(self.block, self.origin, operator, kind, inputs)
    }

    fn push_node(&mut self, operator: Operator, kind: Kind, inputs: &[Value]) {
        let value = self.compute(operator, kind, inputs);
        self.push(value);
    }

    /// What is folded now can decide a branch, and so spare the parser the other side.
    fn compute(&mut self, operator: Operator, kind: Kind, inputs: &[Value]) -> Value {
        let value = self.add(operator, Some(kind), inputs);
        folding::fold(self.compilation, self.graph, value).unwrap_or(value)
    }

    fn outcome(&self, check: Check, inputs: &[Value]) -> Option<bool> {
        Facts { compilation: self.compilation, graph: self.graph }.outcome(check, inputs)
    }

    fn add_with_state(&mut self, operator: Operator, kind: Option<Kind>, inputs: &[Value], resume: Resume) -> Value {
        let value = self.add(operator, kind, inputs);
        self.graph[value].state = Some(self.state(self.index, resume));
        value
    }

    /// A check that bytecode demands. If it fails, the interpreter repeats the op and throws, unless it fails often.
    fn guard(&mut self, check: Check, inputs: &[Value], reason: TrapReason) -> Value {
        if let Some(what) = Operation::checked_for(reason) {
            if self.outcome(check, inputs) == Some(true) {
                self.compilation.decide(Decision::Removed {
                    at: self.origin,
                    what,
                    why: Removal::Constant,
                    klass: None,
                });
                return inputs[0];
            } else if self.fails_often(reason) {
                return self.raise_unless(check, inputs);
            }
        }
        let is_settled = reason == TrapReason::Stress || self.compilation.expects_trap(self.method, self.index, reason);
        self.guard_with(check, inputs, reason, if is_settled { TrapAction::None } else { TrapAction::MaybeRecompile })
    }

    fn guard_with(&mut self, check: Check, inputs: &[Value], reason: TrapReason, action: TrapAction) -> Value {
        let kind = inputs.first().and_then(|&input| self.graph[input].kind);
        let guard = self.add_with_state(Operator::Guard(check), kind, inputs, Resume::Op);
        self.graph[guard].trap = Some(Trap { method: self.method.id, index: self.index, reason, action });
        guard
    }

    /// Stands for the first input where a `Test` has shown that the check holds.
    fn proven(&mut self, check: Check, inputs: &[Value]) -> Value {
        self.add(Operator::Guard(check), self.graph[inputs[0]].kind, inputs)
    }

    fn guard_against_zero(&mut self, value: Value, condition: Condition, reason: TrapReason) -> Value {
        let kind = self.graph[value].kind.expect("an operand has a kind");
        let zero = self.graph.constant(kind, 0);
        self.guard(Check::Compare(kind, condition), &[value, zero], reason)
    }

    fn pop_non_null(&mut self) -> Value {
        let object = self.pop(Kind::Reference);
        self.non_null(object)
    }

    fn non_null(&mut self, object: Value) -> Value {
        self.guard_against_zero(object, Condition::NotEqual, TrapReason::NullCheck)
    }

    /// Ends the block with a trap that keeps the code.
    fn leave_to_interpreter(&mut self) -> Next {
        self.trap(TrapReason::Unhandled, TrapAction::None)
    }

    /// Once the interpreter has asked the loader, the op can be compiled.
    fn leave_unlinked(&mut self, error: &LinkError) -> Next {
        let will_link = matches!(error, LinkError::NeedsLoader(..))
            && !self.compilation.is_ahead_of_time()
            && self.may_speculate(TrapReason::Unhandled);
        self.trap(TrapReason::Unhandled, if will_link { TrapAction::Reinterpret } else { TrapAction::None })
    }

    fn trap(&mut self, reason: TrapReason, action: TrapAction) -> Next {
        self.graph[self.block].is_rare |= self.block != BlockId::default();
        let trap = self.add_with_state(Operator::Trap, None, &[], Resume::Op);
        self.graph[trap].trap = Some(Trap { method: self.method.id, index: self.index, reason, action });
        Next::Nowhere
    }

    /// Whether the compiler may still guess at this op: no guess for this reason has failed here.
    fn may_speculate(&self, reason: TrapReason) -> bool {
        self.method.tiering.trap_count(self.index, reason) == 0
    }
}
