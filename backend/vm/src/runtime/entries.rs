//! What the runtime does for compiled code.

use hotglass_classfile::{Kind, Op};
use hotglass_trace::event::{DeoptCause, Register, TrapReason};
use strum::VariantArray;

use crate::arithmetic::{MathFunction, StrictFunction, fused_multiply_add};
use crate::code::{InlineCache, Resume, RuntimeEntry, resume_generated_code};
use crate::crash::{crash, fault};
use crate::heap::BarrierCall;
use crate::interpreter::Transfer;
use crate::jit::PATCH_SIZE;
use crate::memory::Address;
use crate::oops::{KlassId, Method, Oop};
use crate::runtime::Thread;
use crate::threads::{JavaResult, LockRecord};
use crate::universe::Activation;

impl<'a> Thread<'a> {
    /// Runs generated code, serving its calls to the runtime, until it leaves for another tier or throws.
    pub fn run_compiled(self) -> Transfer<'a> {
        let (metaspace, registers) = (self.metaspace(), self.registers());
        loop {
            let entry = resume_generated_code(self.memory(), self.carrier);
            let argument = Address(registers.get(Register::Rbx));
            let served = match entry {
                RuntimeEntry::ReturnToInterpreter | RuntimeEntry::ReturnToRuntime => return Transfer::Return,
                RuntimeEntry::Interpret => return Transfer::Call(metaspace.method(Method::id_at(argument))),
                RuntimeEntry::StackOverflow => Err(self.throw_stack_overflow()),
                RuntimeEntry::Execute => self.execute_for_compiled_code(),
                RuntimeEntry::InitializeClass => self.initialize(metaspace.klass(KlassId::at(argument))),
                RuntimeEntry::ResolveCall if argument == Address::NULL => self.link_call(),
                RuntimeEntry::ResolveCall => self.resolve_call(metaspace.method(Method::id_at(argument))),
                RuntimeEntry::Dsin => self.serve_math(MathFunction::Sin),
                RuntimeEntry::Dcos => self.serve_math(MathFunction::Cos),
                RuntimeEntry::Dtan => self.serve_math(MathFunction::Tan),
                RuntimeEntry::Dexp => self.serve_math(MathFunction::Exp),
                RuntimeEntry::Dlog => self.serve_math(MathFunction::Log),
                RuntimeEntry::Dlog10 => self.serve_math(MathFunction::Log10),
                RuntimeEntry::Dpow => self.serve_math(MathFunction::Pow),
                RuntimeEntry::StrictMath => self.serve_function(|[first, second, number]| {
                    StrictFunction::VARIANTS[number as usize].evaluate(first, second)
                }),
                RuntimeEntry::Ffma => self.serve_function(|operands| fused_multiply_add(Kind::Float, operands)),
                RuntimeEntry::Dfma => self.serve_function(|operands| fused_multiply_add(Kind::Double, operands)),
                RuntimeEntry::Preempt => {
                    self.preempt();
                    continue;
                }
                RuntimeEntry::MonitorEnter | RuntimeEntry::MonitorExit => {
                    let complete = || match entry {
                        RuntimeEntry::MonitorEnter => self.locker().complete_locking(LockRecord(argument)),
                        _ => Ok(self.locker().complete_unlocking(LockRecord(argument))),
                    };
                    match self.lock_probe().follow_slow_call(complete) {
                        Ok(()) => continue,
                        Err(_) => return Transfer::Unmount,
                    }
                }
                RuntimeEntry::Access => self.interpreter().report_access(),
                RuntimeEntry::RecordCall => {
                    self.record_call();
                    continue;
                }
                RuntimeEntry::RecordReturn => {
                    self.record_return();
                    continue;
                }
                RuntimeEntry::CardProbe => self.serve_barrier(BarrierCall::AfterStore),
                RuntimeEntry::PreBarrierProbe => self.serve_barrier(BarrierCall::BeforeStore),
                RuntimeEntry::WriteRefFieldPre => self.serve_barrier(BarrierCall::SatbQueueFull),
                RuntimeEntry::WriteRefFieldPost => self.serve_barrier(BarrierCall::CardQueueFull),
                RuntimeEntry::Probe => {
                    self.lock_probe().probe();
                    continue;
                }
                RuntimeEntry::IsSubtype => {
                    let klass_in = |register| metaspace.klass(KlassId::at(Address(registers.get(register))));
                    registers.set(
                        Register::Rax,
                        metaspace.check_subtype(klass_in(Register::Rcx), klass_in(Register::Rax)).into(),
                    );
                    continue;
                }
                RuntimeEntry::InvocationCounter | RuntimeEntry::BackEdgeCounter => {
                    self.jit().counter_overflowed(entry == RuntimeEntry::BackEdgeCounter);
                    continue;
                }
                RuntimeEntry::Fault => crash(self.current, fault(self.current)),
                RuntimeEntry::UncommonTrap => return self.uncommon_trap(),
                RuntimeEntry::Rethrow => Err(self.throw_object(Oop::at(Address(registers.get(Register::Rax))))),
                RuntimeEntry::Deoptimize => {
                    registers.set_frame(registers.fp(), registers.sp(), registers.pc() - PATCH_SIZE);
                    if self.top_frame().site().is_some_and(|site| matches!(site.resume, Resume::NextOp(_))) {
                        self.record_return();
                    }
                    let cause = DeoptCause::Dependency;
                    let rebuilt = self.deoptimize(cause, |objects| self.jit().deoptimize(cause, true, objects));
                    return rebuilt.map_or(Transfer::Throw, Transfer::Interpret);
                }
            };
            if served.is_err() {
                return Transfer::Throw;
            }
        }
    }

    fn uncommon_trap(self) -> Transfer<'a> {
        let trap = self.top_frame().site().and_then(|site| site.trap);
        let rebuilt = self.deoptimize(DeoptCause::Trap, |objects| self.jit().uncommon_trap(objects));
        if rebuilt.is_ok() && trap.is_some_and(|trap| trap.reason == TrapReason::Stress) {
            self.jit().stress_callers();
        }
        rebuilt.map_or(Transfer::Throw, Transfer::Interpret)
    }

    fn serve_barrier(self, call: BarrierCall) -> JavaResult<()> {
        self.vm.heap.serve_barrier(self.current, call, self.registers().get(Register::Rax));
        Ok(())
    }

    fn serve_math(self, function: MathFunction) -> JavaResult<()> {
        self.serve_function(|[first, second, _]| function.evaluate(first, second))
    }

    fn serve_function(self, function: impl FnOnce([u64; 3]) -> u64) -> JavaResult<()> {
        let registers = self.registers();
        let operands = [Register::Rax, Register::Rcx, Register::Rdx].map(|register| registers.get(register));
        registers.set(Register::Rax, function(operands));
        Ok(())
    }

    fn resolve_call(self, resolved: &'a Method) -> JavaResult<()> {
        let registers = self.registers();
        let (receiver, cache) = (Oop::at(Address(registers.get(Register::Rsi))), Address(registers.get(Register::Rcx)));
        let selected = self.select(receiver, resolved)?;
        registers.set(Register::Rbx, selected.address().0);
        if cache != Address::NULL {
            self.jit().update_inline_cache(InlineCache(cache), self.memory().klass_id(receiver), selected);
        }
        Ok(())
    }

    /// Leaves in rbx the method that the call in a baseline frame goes to.
    fn link_call(self) -> JavaResult<()> {
        let frame = self.top_frame();
        let Op::Invoke(kind, symbol) = frame.method.code.ops[frame.index as usize] else {
            unreachable!("the op is a call")
        };
        let activation = Activation::at(self.memory(), frame.method, frame.fp, frame.index);
        let callee = self.interpreter().callee(&activation, kind, symbol)?;
        self.registers().set(Register::Rbx, callee.address().0);
        Ok(())
    }

    fn execute_for_compiled_code(self) -> JavaResult<()> {
        let (registers, frame) = (self.registers(), self.top_frame());
        let mut activation = Activation::at(self.memory(), frame.method, frame.fp, frame.index);
        if frame.site().is_none() {
            self.interpreter().execute(&mut activation)?;
            registers.set(Register::Rsp, activation.sp.0);
        } else {
            // Optimized code has no operand stack. It passes the operands as arguments, and wants the result in rax.
            activation.sp = registers.sp();
            self.interpreter().execute(&mut activation)?;
            registers.set(Register::Rax, self.memory().read(activation.sp));
        }
        Ok(())
    }
}
