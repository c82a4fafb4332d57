//! The interpreter. Its frames are on the Java stack, in the layout that compiled code uses too, so it also serves as
//! compiled code's slow path: it can execute any one op in a compiled frame.

mod activation;
pub mod arithmetic;
mod objects;

use hotglass_classfile::{InvokeKind, Kind, Op, Symbol};
use hotglass_trace::event::{Register, Site};

pub use self::activation::Activation;
use crate::jit::RuntimeEntry;
use crate::memory::Address;
use crate::oops::{LinkError, Method, Oop};
use crate::runtime::frame::{INDEX_OFFSET, METHOD_OFFSET};
use crate::runtime::{JavaResult, Thread, Transfer};

/// Where an op sends control.
enum Flow<'a> {
    Next,
    Jump(u32),
    Call(&'a Method),
    Return(u64),
}

impl<'a> Thread<'a> {
    /// Runs one frame until it calls, returns, throws or moves to compiled code.
    pub fn interpret(self, mut frame: Activation<'a>) -> Transfer<'a> {
        let interpreter = RuntimeEntry::ReturnToInterpreter.stub();
        self.registers().set_frame(frame.fp, frame.sp, interpreter);
        let has_schedule = self.vm.steering().is_some();
        loop {
            self.memory().write(frame.fp.offset(INDEX_OFFSET), frame.index);
            if frame.method.code.polls_at(frame.index) {
                self.poll();
            }
            if has_schedule && frame.method.code.ops[frame.index as usize].accesses_variable() {
                self.access_point();
            }
            match self.step(&mut frame) {
                Ok(Flow::Next) => frame.index += 1,
                Ok(Flow::Jump(target)) => {
                    let is_back_edge = target <= frame.index;
                    frame.index = target;
                    if is_back_edge
                        && let Some(code) = self.count_back_edge(frame.method, target)
                        && self.replace_on_stack(code, &frame)
                    {
                        return Transfer::Compiled;
                    }
                }
                Ok(Flow::Call(callee)) => {
                    self.registers().set_frame(frame.fp, frame.sp, interpreter);
                    return Transfer::Call(callee);
                }
                Ok(Flow::Return(result)) => return self.return_from(frame.fp, result),
                Err(_) => return Transfer::Throw,
            }
        }
    }

    /// Executes an op for compiled code. It is one that goes on to the next op, or one that is about to throw.
    pub fn execute(self, frame: &mut Activation<'a>) -> JavaResult<()> {
        let flow = self.step(frame)?;
        assert!(matches!(flow, Flow::Next), "compiled code transfers control itself");
        Ok(())
    }

    /// Completes the frame at `fp`, whose arguments, return address and link are in place, and makes it the top one.
    #[inline]
    pub fn push_interpreter_frame(self, method: &'a Method, fp: Address) -> Activation<'a> {
        let frame = Activation::at(self.memory(), method, fp, 0);
        self.memory().write(fp.offset(METHOD_OFFSET), u64::from(method.id.0));
        for number in 0..frame.layout.lock_records {
            self.memory().write(frame.lock_record(number).object_slot(), 0u64);
        }
        self.registers().set_frame(fp, frame.sp, RuntimeEntry::ReturnToInterpreter.stub());
        frame
    }

    #[inline]
    pub fn begin_method(self, frame: &Activation<'a>) {
        let method = frame.method;
        self.count_invocation(method);
        self.poll();
        if method.is_synchronized() {
            let slot = if method.is_static() { method.holder.mirror_slot() } else { frame.local(0) };
            self.lock(Oop::at(self.memory().address_at(slot)), frame.lock_record(0), frame.sp, Site::Interpreter);
        }
    }

    /// Takes the result of the call that the top frame made.
    #[inline]
    pub fn resume_after_call(self) -> Transfer<'a> {
        let caller = self.top_frame();
        let Op::Invoke(kind, symbol) = caller.method.code.ops[caller.index as usize] else {
            unreachable!("the frame made a call")
        };
        let result = self.linked(self.metaspace().linked_method(caller.method, symbol, kind)).result;
        let value = self.registers().get(Register::Rax);
        Transfer::Interpret(Activation::after(self.memory(), caller.method, caller.fp, caller.index, result, value))
    }

    /// Until an op can no longer throw or reach a safepoint, its operands stay where the frame's map says they are.
    #[inline(always)]
    fn step(self, frame: &mut Activation<'a>) -> JavaResult<Flow<'a>> {
        let memory = self.memory();
        let (method, index) = (frame.method, frame.index);
        let branch = |taken: bool, target: u32| {
            self.vm.live_profile(method).inspect(|profile| profile.note_branch(index, taken));
            Ok(if taken { Flow::Jump(target) } else { Flow::Next })
        };
        match method.code.ops[index as usize] {
            Op::Nop => {}
            Op::Constant(kind, bits) => frame.push(kind, bits),
            Op::Load(kind, slot) => frame.push(kind, memory.read(frame.local(slot))),
            Op::Store(kind, slot) => memory.write(frame.local(slot), frame.pop(kind)),
            Op::Increment(slot, amount) => {
                let sum = (memory.read::<u64>(frame.local(slot)) as i32).wrapping_add(amount.into());
                memory.write(frame.local(slot), u64::from(sum as u32));
            }
            Op::Shuffle(shuffle) => frame.shuffle(shuffle),
            Op::Binary(kind, op) => {
                let (right, left) = (frame.pop(op.right_kind(kind)), frame.pop(kind));
                let result = arithmetic::binary(kind, op, left, right);
                frame.push(kind, result.ok_or_else(|| self.throw("java/lang/ArithmeticException", "/ by zero"))?);
            }
            Op::Negate(kind) => {
                let value = frame.pop(kind);
                frame.push(kind, arithmetic::negate(kind, value));
            }
            Op::Convert(from, to) => {
                let value = frame.pop(from);
                frame.push(to.kind(), arithmetic::convert(from, to, value));
            }
            Op::Compare(kind, unordered) => {
                let (right, left) = (frame.pop(kind), frame.pop(kind));
                frame.push(Kind::Int, arithmetic::compare(kind, left, right, unordered));
            }
            Op::If(kind, condition, target) => {
                return branch(condition.holds(arithmetic::signed(kind, frame.pop(kind)), 0), target);
            }
            Op::IfCompare(kind, condition, target) => {
                let (right, left) = (frame.pop(kind), frame.pop(kind));
                return branch(
                    condition.holds(arithmetic::signed(kind, left), arithmetic::signed(kind, right)),
                    target,
                );
            }
            Op::Goto(target) => return Ok(Flow::Jump(target)),
            Op::Switch(table) => {
                return Ok(Flow::Jump(frame.method.code.switches[table as usize].target(frame.pop(Kind::Int) as i32)));
            }
            Op::Return(kind) => {
                if frame.method.is_synchronized() {
                    self.unlock(frame.lock_record(0), Site::Interpreter);
                }
                return Ok(Flow::Return(kind.map_or(0, |kind| frame.pop(kind))));
            }
            Op::Invoke(kind, symbol) => return self.callee(frame, kind, symbol).map(Flow::Call),
            Op::Throw => return Err(self.throw_object(self.non_null(frame.pop(Kind::Reference))?)),
            Op::MonitorEnter => {
                let object = self.non_null(frame.pop(Kind::Reference))?;
                self.lock(object, frame.lock_record(frame.locks()), frame.sp, Site::Interpreter);
            }
            Op::MonitorExit => {
                let record = frame.lock_record(frame.locks() - 1);
                if record.object(memory) != Some(self.non_null(frame.pop(Kind::Reference))?) {
                    return Err(
                        self.throw("java/lang/IllegalMonitorStateException", "locks must be released in reverse order")
                    );
                }
                self.unlock(record, Site::Interpreter);
            }
            Op::ArrayLoad(element) => self.load_element(frame, element)?,
            Op::ArrayStore(element) => self.store_element(frame, element)?,
            Op::ArrayLength => {
                let array = self.non_null(frame.pop(Kind::Reference))?;
                frame.push(Kind::Int, memory.array_length(array).into());
            }
            Op::GetField(symbol) => self.get_field(frame, symbol, false)?,
            Op::GetStatic(symbol) => self.get_field(frame, symbol, true)?,
            Op::PutField(symbol) => self.put_field(frame, symbol, false)?,
            Op::PutStatic(symbol) => self.put_field(frame, symbol, true)?,
            Op::LoadString(symbol) => frame.push(Kind::Reference, self.string_constant(frame.method, symbol)?.bits()),
            Op::LoadClass(symbol) => frame.push(Kind::Reference, self.mirror(self.named_klass(frame, symbol))?.bits()),
            Op::New(symbol) => frame.push(Kind::Reference, self.instantiate(self.named_klass(frame, symbol))?.bits()),
            Op::NewArray(symbol, dimensions) => self.make_array(frame, symbol, dimensions)?,
            Op::CheckCast(symbol) => self.check_cast(frame, symbol)?,
            Op::InstanceOf(symbol) => {
                let object = Oop::from_bits(frame.pop(Kind::Reference));
                let is_instance =
                    object.is_some_and(|object| self.metaspace().is_instance(object, self.named_klass(frame, symbol)));
                frame.push(Kind::Int, is_instance.into());
            }
            Op::Unsupported(symbol) => {
                let Symbol::Unsupported(feature) = frame.method.code.symbols[symbol as usize] else {
                    unreachable!("the op names a feature")
                };
                self.reject(&LinkError::Unsupported(feature.to_owned()))
            }
        }
        Ok(Flow::Next)
    }

    #[inline]
    fn callee(self, frame: &Activation<'a>, kind: InvokeKind, symbol: u32) -> JavaResult<&'a Method> {
        let resolved = self.linked(self.metaspace().linked_method(frame.method, symbol, kind));
        let receiver = if kind.has_receiver() {
            Some(self.non_null(self.memory().read(frame.operand(resolved.argument_slots - 1)))?)
        } else {
            self.initialize(self.metaspace().klass(resolved.holder))?;
            None
        };
        let dispatched = receiver.filter(|_| kind == InvokeKind::Virtual && resolved.is_virtual());
        self.vm.live_profile(frame.method).inspect(|profile| profile.note_call(frame.index, dispatched));
        dispatched.map_or(Ok(resolved), |receiver| self.select(receiver, resolved))
    }
}
