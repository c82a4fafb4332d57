//! Writes the machine code for an allocated graph.
//!
//! ```text
//! rbp ->   the room that the interpreter's frames would take, down to the last lock record; only those are used
//!          values without a register, and registers saved across calls
//! rsp ->   arguments for calls
//! ```
//!
//! A node reads all its inputs before it writes its result, so the two may share a register. An int in a register
//! has zero above it. xmm0 and xmm1 are scratch, as rax and rcx are.

mod array_intrinsics;
mod calls;
mod control;
mod exceptions;
mod floating;
mod frame;
mod guards;
mod intrinsics;
mod numbers;
mod objects;
mod sites;
mod vectors;

use hotglass_classfile::{BasicType, Kind};
use hotglass_trace::event::Register::{self, Rax, Rbp};
use hotglass_trace::record::Annotation;

use super::allocator::Allocation;
use super::graph::{BlockId, Graph, Operator, Value};
use super::layout;
use super::liveness::Liveness;
use super::loops::Loop;
use crate::code::{CompiledCode, Location, RuntimeEntry};
use crate::jit::compilation::Compilation;
use crate::jit::masm::{Label, MacroAssembler, Mem, Operand};
use crate::threads::LockRecord;

struct Emitter<'p> {
    compilation: &'p Compilation<'p>,
    graph: &'p Graph,
    liveness: &'p Liveness,
    allocation: &'p Allocation,
    /// For each value that needs one, its place in the frame.
    homes: Vec<Option<i32>>,
    masm: MacroAssembler,
    /// One for each block.
    labels: Vec<Label>,
    /// Rare paths, emitted after the body so that the common ones run straight through.
    out_of_line: Vec<(Label, Value, RarePath<'p>)>,
}

type RarePath<'p> = Box<dyn FnOnce(&mut Emitter<'p>) + 'p>;

pub fn emit(
    compilation: &Compilation,
    graph: &Graph,
    liveness: &Liveness,
    allocation: &Allocation,
    loops: &[Loop],
) -> CompiledCode {
    let mut masm = MacroAssembler::new(compilation.env, compilation.probes);
    let labels = graph.blocks.iter().map(|_| masm.label()).collect();
    let (homes, out_of_line) = (vec![None; graph.nodes.len()], Vec::new());
    let mut emitter = Emitter { compilation, graph, liveness, allocation, homes, masm, labels, out_of_line };

    let sp = emitter.lay_out_frame();
    // Deoptimization puts the interpreter's frames here, so there must be room for them too.
    let frame_bottom = graph.frames_bottom.min(sp - 8);
    let stack_overflow = emitter.masm.label();
    emitter.masm.begin(None);
    match compilation.osr_index {
        Some(_) => emitter.masm.lea(Register::Rsp, Mem::Based(Rbp, sp)),
        None => emitter.masm.enter_frame(sp, frame_bottom, stack_overflow),
    }
    let is_needed = |block: &BlockId| *block == graph.order[0] || emitter.destination(*block) == *block;
    let blocks: Vec<BlockId> = layout::order(graph).into_iter().filter(is_needed).collect();
    for (place, &block) in blocks.iter().enumerate() {
        emitter.masm.bind(emitter.labels[block.0]);
        if loops.iter().any(|found| found.header == block) {
            emitter.masm.annotate(|| Annotation::Loop);
        }
        for &value in &graph[block].nodes {
            emitter.masm.begin(Some(graph[value].origin));
            if let Some(remark) = graph.remarks.get(&value) {
                emitter.masm.annotate(|| remark.clone());
            }
            emitter.node(value);
        }
        emitter.leave(block, &blocks[..=place], blocks.get(place + 1).copied());
    }
    while !emitter.out_of_line.is_empty() {
        for (label, value, path) in std::mem::take(&mut emitter.out_of_line) {
            emitter.masm.begin(Some(graph[value].origin));
            emitter.masm.bind(label);
            path(&mut emitter);
        }
    }
    emitter.masm.overflow_stack_at(stack_overflow);
    CompiledCode { frame_bottom, nodes: graph.placed().count() as u64, ..emitter.masm.finish() }
}

impl<'p> Emitter<'p> {
    fn node(&mut self, value: Value) {
        let node = &self.graph[value];
        match node.operator {
            Operator::Parameter(offset) => {
                self.transfer(self.location(value), Location::Frame(offset), self.kind(value))
            }
            Operator::Object(object) => self.embedded_object(value, object),
            Operator::Binary(op) => self.binary(value, op),
            Operator::Negate => self.in_place(value, |masm, kind, register| masm.negate(kind, register)),
            Operator::Convert(from, to) => self.convert(value, from, to),
            Operator::Numeric(function) => self.numeric(value, function),
            Operator::FastPath(path, method) => self.fast_path(value, path, method),
            Operator::Fence { is_full: true } => self.masm.fence(),
            Operator::VectorRounds { lanes } => self.vector_rounds(value, lanes as i32),
            Operator::VectorLoop(kernel) => self.vector_loop(value, &self.graph.kernels[kernel]),
            Operator::Raise => self.raise(value),
            Operator::Exception => self.define(value, Rax),
            Operator::Unwind => self.unwind(value),
            Operator::Compare(kind, unordered) => self.three_way_compare(value, kind, unordered),
            Operator::ArrayLength => self.array_length(value),
            Operator::InstanceOf(klass) => self.instance_of(value, klass),
            Operator::Load(place) => self.load(value, place),
            Operator::Store(place) => self.store(value, place),
            Operator::Root(root) => self.root(value, root),
            Operator::New(klass) => self.allocate(value, klass),
            Operator::Guard(check) => self.guard(value, check),
            Operator::Trap => self.trap(value),
            Operator::InitBarrier(klass) => self.initialization_barrier(value, klass),
            Operator::Poll => self.poll(value),
            Operator::Access { .. } => {
                self.masm.call_runtime(RuntimeEntry::Access);
                self.site(value, false);
            }
            Operator::RecordCall | Operator::RecordReturn if !self.compilation.env.records_calls => {}
            Operator::RecordCall => {
                self.masm.call_runtime(RuntimeEntry::RecordCall);
                self.site(value, false);
            }
            Operator::RecordReturn => {
                node.inputs.iter().for_each(|&result| self.put(Rax, result));
                self.masm.call_runtime(RuntimeEntry::RecordReturn);
                self.site(value, false);
            }
            Operator::Call { method, is_virtual } => self.call(value, method, is_virtual),
            Operator::Execute => self.execute(value),
            Operator::FreeRecord(record) => {
                self.masm.store_constant(BasicType::Reference, Mem::Based(Rbp, record + LockRecord::OBJECT_OFFSET), 0);
            }
            Operator::Lock(record) => {
                self.put(Register::Rsi, node.inputs[0]);
                self.masm.fast_lock(record);
                self.site(value, false);
            }
            Operator::Unlock(record) => {
                self.masm.fast_unlock(record);
                self.site(value, false);
            }
            Operator::Return => {
                node.inputs.iter().for_each(|&result| self.put(Rax, result));
                self.masm.leave_and_return();
            }
            Operator::Constant(_) | Operator::Virtual(_) | Operator::Phi | Operator::Fence { is_full: false } => {}
            Operator::Goto | Operator::Branch(..) | Operator::Test(_) | Operator::Switch(_) | Operator::Catch => {}
        }
    }

    /// Gives the label at which `path` will be emitted, as part of the node `value`.
    fn rarely(&mut self, value: Value, path: impl FnOnce(&mut Self) + 'p) -> Label {
        let label = self.masm.label();
        self.out_of_line.push((label, value, Box::new(path)));
        label
    }
}

/// Getting at values.
impl Emitter<'_> {
    fn kind(&self, value: Value) -> Kind {
        self.graph[value].kind.expect("a value has a kind")
    }

    fn location(&self, value: Value) -> Location {
        match (self.graph.bits(value), self.allocation[value.0]) {
            (Some(bits), _) => Location::Constant(bits),
            (_, Some(register)) => register,
            _ => self.home(value),
        }
    }

    fn home(&self, value: Value) -> Location {
        Location::Frame(self.homes[value.0].expect("the value was given a place in the frame"))
    }

    /// May use rax, unless one end is a general register, or it is between an XMM register and the frame.
    fn transfer(&mut self, to: Location, from: Location, kind: Kind) {
        match (to, from) {
            _ if to == from => {}
            (Location::Register(to), Location::Register(from)) => self.masm.copy(kind, to, from),
            (Location::Register(to), Location::Frame(offset)) => {
                self.masm.load(kind.into(), to, Mem::Based(Rbp, offset))
            }
            (Location::Register(to), Location::Constant(bits)) => self.masm.constant(to, bits),
            (Location::Frame(offset), Location::Register(from)) => {
                self.masm.store(BasicType::Long, Mem::Based(Rbp, offset), from);
            }
            (Location::Xmm(to), Location::Xmm(from)) => self.masm.copy_xmm(to, from),
            (Location::Xmm(to), Location::Register(from)) => self.masm.bits_to_xmm(kind, to, from),
            (Location::Register(to), Location::Xmm(from)) => self.masm.bits_from_xmm(kind, to, from),
            (Location::Xmm(to), Location::Frame(offset)) => self.masm.load_xmm(kind, to, Mem::Based(Rbp, offset)),
            (Location::Frame(offset), Location::Xmm(from)) => self.masm.store_xmm(kind, Mem::Based(Rbp, offset), from),
            (Location::Xmm(to), Location::Constant(0)) => self.masm.clear_xmm(to),
            (Location::Virtual(_), _) | (_, Location::Virtual(_)) => unreachable!("only a site names a virtual object"),
            (Location::Frame(_) | Location::Xmm(_), _) => {
                self.transfer(Location::Register(Rax), from, kind);
                self.transfer(to, Location::Register(Rax), kind);
            }
            (Location::Constant(_), _) => unreachable!("nothing is written to a constant"),
        }
    }

    fn put(&mut self, register: Register, value: Value) {
        self.transfer(Location::Register(register), self.location(value), self.kind(value));
    }

    fn own_register(&self, value: Value) -> Option<Register> {
        if let Some(Location::Register(register)) = self.allocation[value.0] { Some(register) } else { None }
    }

    /// The value's own register, or else `scratch`, holding it.
    fn register(&mut self, value: Value, scratch: Register) -> Register {
        let register = self.own_register(value).unwrap_or(scratch);
        self.put(register, value);
        register
    }

    fn operand(&mut self, value: Value, scratch: Register) -> Operand {
        match (self.location(value), self.immediate(value)) {
            (_, Some(immediate)) => Operand::Immediate(immediate),
            (Location::Frame(offset), _) => Operand::Memory(Rbp, offset),
            _ => self.register(value, scratch).into(),
        }
    }

    fn immediate(&self, value: Value) -> Option<i32> {
        let bits = self.graph.bits(value)?;
        if matches!(self.kind(value), Kind::Int | Kind::Float) {
            Some(bits as i32)
        } else {
            (bits as i64).try_into().ok()
        }
    }

    /// Where to compute a result: its own register, or else rax.
    fn target(&self, value: Value) -> Register {
        self.own_register(value).unwrap_or(Rax)
    }

    fn define(&mut self, value: Value, from: Register) {
        self.transfer(self.location(value), Location::Register(from), self.kind(value));
    }
}
