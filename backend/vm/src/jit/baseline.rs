//! The baseline compiler: one pass, one template for each op, with the operand stack on the machine stack.
//!
//! A template handles the common case. For the rest (a failed check, a missing class, an awkward value) it leaves its
//! operands alone and has the interpreter execute that one op in the compiled frame.

mod calls;
mod numbers;
mod objects;
mod profiling;

use hotglass_classfile::{BasicType, BinaryOp, Condition, Kind, Op, Shuffle};
use hotglass_trace::event::Register::{self, Rax, Rbp, Rbx, Rcx, Rsi, Rsp};

use super::CompileEnv;
use super::compilation::Compilation;
use super::masm::{Flag, Label, MacroAssembler, Mem, NOT_ZERO, Operand, ZERO};
use super::method_data::MethodData;
use crate::code::{CompiledCode, RuntimeEntry};
use crate::memory::Address;
use crate::oops::frame_layout::FrameLayout;
use crate::oops::{Counters, Level, LinkError, Method};
use crate::threads::LockRecord;

/// A stack slot or a pointer.
const WORD: BasicType = BasicType::Long;

struct Compiler<'a> {
    compilation: &'a Compilation<'a>,
    env: CompileEnv<'a>,
    method: &'a Method,
    layout: FrameLayout,
    masm: MacroAssembler,
    /// One for each op, and one for the end.
    labels: Vec<Label>,
    /// The op being compiled; `None` in the prologue.
    index: Option<u32>,
    slow_paths: Vec<SlowPath>,
    /// From level 2 on.
    counters: Option<Counters>,
    /// At level 3.
    profile: Option<MethodData<'a>>,
    /// Where each counted back edge goes first, and its target.
    back_edges: Vec<(Label, u32)>,
}

/// A call to the runtime, emitted after the body so that the common case runs straight through.
struct SlowPath {
    start: Label,
    index: Option<u32>,
    entry: RuntimeEntry,
    /// For rbx.
    argument: Option<Address>,
    resume: Label,
}

/// `None` if there is no room for the profile.
pub fn compile(compilation: &Compilation) -> Option<CompiledCode> {
    let (env, method, body) = (compilation.env, compilation.method, compilation.method.body());
    let profile = if compilation.level == Level::Profiling { Some(env.ensure_profile(method)?) } else { None };
    let mut masm = MacroAssembler::new(compilation.env, compilation.probes);
    let mut compiler = Compiler {
        compilation,
        env,
        method,
        layout: body.layout,
        labels: (0..=method.code.ops.len()).map(|_| masm.label()).collect(),
        masm,
        index: None,
        slow_paths: Vec::new(),
        counters: profile
            .map(MethodData::counters)
            .or((compilation.level == Level::Counting).then(|| method.counters())),
        profile,
        back_edges: Vec::new(),
    };

    let stack_overflow = compiler.prologue();
    let mut op_offsets = Vec::new();
    for (index, &op) in (0..).zip(&method.code.ops) {
        compiler.masm.bind(compiler.labels[index as usize]);
        op_offsets.push(compiler.masm.offset());
        if body.is_reachable(index) {
            compiler.index = Some(index);
            compiler.masm.begin(Some(index));
            if method.code.polls_at(index) {
                compiler.poll();
            }
            if compilation.reports_access(op) {
                compiler.masm.call_runtime(RuntimeEntry::Access);
            }
            let records_call = env.records_calls && compilation.reports_call(method, op);
            if records_call {
                compiler.masm.call_runtime(RuntimeEntry::RecordCall);
            }
            if compiler.op(index, op).is_err() {
                // The interpreter links it, or throws.
                compiler.masm.call_runtime(RuntimeEntry::Execute);
            }
            if records_call {
                compiler.masm.call_runtime(RuntimeEntry::RecordReturn);
            }
        }
    }

    compiler.masm.bind(compiler.labels[method.code.ops.len()]);
    compiler.count_back_edges();
    let Compiler { mut masm, slow_paths, .. } = compiler;
    for path in slow_paths {
        masm.begin(path.index);
        masm.bind(path.start);
        if let Some(argument) = path.argument {
            masm.load_address(Rbx, argument);
        }
        masm.call_runtime(path.entry);
        masm.jump(path.resume);
    }
    masm.overflow_stack_at(stack_overflow);
    Some(CompiledCode { op_offsets, frame_bottom: body.layout.bottom(), ..masm.finish() })
}

impl Compiler<'_> {
    /// Fails, having emitted nothing, if the op names something that does not link.
    fn op(&mut self, index: u32, op: Op) -> Result<(), LinkError> {
        match op {
            Op::Nop => {}
            Op::Constant(kind, bits) => {
                self.masm.constant(Rax, bits);
                self.push(kind, Rax);
            }
            Op::Load(kind, slot) => {
                self.masm.load(WORD, Rax, self.local(slot));
                self.push(kind, Rax);
            }
            Op::Store(kind, slot) => {
                self.pop(kind, Rax);
                self.masm.store(WORD, self.local(slot), Rax);
            }
            Op::Increment(slot, amount) => {
                self.masm.load(WORD, Rax, self.local(slot));
                self.masm.integer(Kind::Int, BinaryOp::Add, Rax, Operand::Immediate(amount.into()));
                self.masm.store(WORD, self.local(slot), Rax);
            }
            Op::Shuffle(shuffle) => self.shuffle(shuffle),
            Op::Binary(kind, op) => self.binary(kind, op),
            Op::Negate(kind) => self.negate(kind),
            Op::Convert(from, to) => self.convert(from, to),
            Op::Compare(kind, unordered) => self.three_way_compare(kind, unordered),
            Op::If(kind, condition, target) => {
                self.profile_arrival(index);
                self.masm.pop(Rax);
                self.masm.test(kind, Rax);
                self.branch(index, condition, target);
            }
            Op::IfCompare(kind, condition, target) => {
                self.profile_arrival(index);
                self.masm.pop(Rcx);
                self.masm.pop(Rax);
                self.masm.compare(kind, Rax, Rcx.into());
                self.branch(index, condition, target);
            }
            Op::Goto(target) => {
                let edge = self.edge_to(target);
                self.masm.jump(edge);
            }
            Op::Switch(table) => {
                let table = &self.method.code.switches[table as usize];
                self.masm.pop(Rax);
                self.masm.search(&table.cases, table.default, &self.labels);
            }
            Op::Return(kind) => self.epilogue(kind),
            Op::Invoke(kind, symbol) => self.invoke(index, kind, symbol),
            Op::ArrayLoad(element) => self.load_element(element),
            Op::ArrayStore(element) => self.store_element(element),
            Op::ArrayLength => self.array_length(),
            Op::GetField(symbol) => self.get_field(symbol, false)?,
            Op::GetStatic(symbol) => self.get_field(symbol, true)?,
            Op::PutField(symbol) => self.put_field(symbol, false)?,
            Op::PutStatic(symbol) => self.put_field(symbol, true)?,
            Op::LoadString(symbol) => self.load_root(self.env.metaspace.linked_string(self.method, symbol)?),
            Op::LoadClass(symbol) => {
                self.load_root(self.env.metaspace.linked_klass(self.method, symbol)?.id.mirror_slot())
            }
            Op::New(symbol) => self.new_instance(symbol)?,
            Op::NewArray(symbol, 1) => self.new_array(symbol)?,
            Op::CheckCast(symbol) => self.check_cast(symbol)?,
            Op::InstanceOf(symbol) => self.instance_of(symbol)?,
            Op::MonitorEnter => {
                let slow = self.interpreter_path();
                self.load_non_null(Rsi, 0, slow);
                // The slow path is a safepoint, at which the frame's map still has the operand.
                self.masm.fast_lock(self.layout.lock_record(self.method.body().map(index).locks));
                self.drop_slots(1);
            }
            Op::MonitorExit => {
                let (slow, record) =
                    (self.interpreter_path(), self.layout.lock_record(self.method.body().map(index).locks - 1));
                self.masm.load(WORD, Rsi, operand(0));
                self.masm.compare_memory(Kind::Reference, Rsi, Mem::Based(Rbp, record + LockRecord::OBJECT_OFFSET));
                self.masm.jump_if(NOT_ZERO, slow);
                self.drop_slots(1);
                self.masm.fast_unlock(record);
            }
            Op::NewArray(..) | Op::Throw | Op::Unsupported(_) => self.masm.call_runtime(RuntimeEntry::Execute),
        }
        Ok(())
    }

    fn shuffle(&mut self, shuffle: Shuffle) {
        const SCRATCH: [Register; 4] = [Rax, Rcx, Register::Rdx, Rsi];
        // Slots are numbered from the top; `order` is what is pushed back.
        let (taken, order): (u8, Vec<u8>) = match shuffle {
            Shuffle::Pop(count) => return self.drop_slots(count.into()),
            Shuffle::Dup { count, under } => {
                (count + under, (0..count).rev().chain((0..count + under).rev()).collect())
            }
            Shuffle::Swap => (2, vec![0, 1]),
        };
        SCRATCH[..taken.into()].iter().for_each(|&register| self.masm.pop(register));
        order.into_iter().for_each(|slot| self.masm.push(SCRATCH[usize::from(slot)]));
    }

    fn branch(&mut self, index: u32, condition: Condition, target: u32) {
        let edge = self.edge_to(target);
        self.masm.jump_if(Flag::Signed(condition), edge);
        self.profile_not_taken(index);
    }

    fn poll(&mut self) {
        self.call_runtime_from(RuntimeEntry::Preempt, None, MacroAssembler::poll);
    }

    /// `test` is given the label of a path that calls the runtime and comes back.
    fn call_runtime_from(
        &mut self,
        entry: RuntimeEntry,
        argument: Option<Address>,
        test: impl FnOnce(&mut MacroAssembler, Label),
    ) {
        let resume = self.masm.label();
        let slow = self.slow_path(entry, argument, resume);
        test(&mut self.masm, slow);
        self.masm.bind(resume);
    }

    /// Where to jump, with the operands untouched, to have the interpreter execute this op.
    fn interpreter_path(&mut self) -> Label {
        self.slow_path(RuntimeEntry::Execute, None, self.next_op())
    }

    fn slow_path(&mut self, entry: RuntimeEntry, argument: Option<Address>, resume: Label) -> Label {
        let start = self.masm.label();
        self.slow_paths.push(SlowPath { start, index: self.index, entry, argument, resume });
        start
    }

    fn next_op(&self) -> Label {
        self.labels[self.index.map_or(0, |index| index as usize + 1)]
    }

    fn load_non_null(&mut self, register: Register, above: u16, slow: Label) {
        self.masm.load(WORD, register, operand(above));
        self.masm.test(Kind::Reference, register);
        self.masm.jump_if(ZERO, slow);
    }

    fn local(&self, slot: u16) -> Mem {
        Mem::Based(Rbp, self.layout.local(slot))
    }

    fn push(&mut self, kind: Kind, register: Register) {
        (0..kind.slots()).for_each(|_| self.masm.push(register));
    }

    fn pop(&mut self, kind: Kind, register: Register) {
        (0..kind.slots()).for_each(|_| self.masm.pop(register));
    }

    fn drop_slots(&mut self, slots: u16) {
        if slots > 0 {
            self.masm.integer(Kind::Long, BinaryOp::Add, Rsp, Operand::Immediate(8 * i32::from(slots)));
        }
    }
}

/// The stack slot that has `above` others on top of it.
fn operand(above: u16) -> Mem {
    Mem::Based(Rsp, 8 * i32::from(above))
}
