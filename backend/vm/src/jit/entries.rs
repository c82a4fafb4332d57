//! What the runtime does for compiled code.

use hotglass_trace::event::{CardCause, DeoptCause, EventKind, Register};
use hotglass_trace::ids::MethodId;

use super::dependencies::PATCH_SIZE;
use super::stubs::READ_METHOD_ID;
use super::{NMethod, RuntimeEntry};
use crate::interpreter::Activation;
use crate::locks::LockRecord;
use crate::memory::Address;
use crate::oops::{KlassId, Method, Oop};
use crate::runtime::{JavaResult, Thread, Transfer};
use crate::scheduler::TICKS;

impl<'a> Thread<'a> {
    /// Runs generated code, serving its calls to the runtime, until it leaves for another tier or throws.
    pub fn run_compiled(self) -> Transfer<'a> {
        let (metaspace, registers) = (self.metaspace(), self.registers());
        loop {
            let entry = self.resume_generated_code();
            let argument = Address(registers.get(Register::Rbx));
            let served = match entry {
                RuntimeEntry::ReturnToInterpreter | RuntimeEntry::ReturnToRuntime => return Transfer::Return,
                RuntimeEntry::Interpret => return Transfer::Call(metaspace.method(Method::id_at(argument))),
                RuntimeEntry::StackOverflow => Err(self.throw_stack_overflow()),
                RuntimeEntry::Execute => self.execute_for_compiled_code(),
                RuntimeEntry::InitializeClass => self.initialize(metaspace.klass(KlassId::at(argument))),
                RuntimeEntry::ResolveCall => {
                    let receiver = Oop::at(Address(registers.get(Register::Rsi)));
                    let selected = self.select(receiver, metaspace.method(Method::id_at(argument)));
                    selected.map(|selected| registers.set(Register::Rbx, selected.address().0))
                }
                RuntimeEntry::Preempt => {
                    self.preempt();
                    continue;
                }
                RuntimeEntry::MonitorEnter => {
                    self.follow_slow_call(|| self.complete_locking(LockRecord(argument)));
                    continue;
                }
                RuntimeEntry::MonitorExit => {
                    self.follow_slow_call(|| self.complete_unlocking(LockRecord(argument)));
                    continue;
                }
                RuntimeEntry::Access => {
                    self.access_point();
                    continue;
                }
                RuntimeEntry::CardProbe => {
                    self.vm.record_card_mark(Address(registers.get(Register::Rax)), CardCause::CompiledStore);
                    continue;
                }
                RuntimeEntry::Probe => {
                    self.probe();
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
                    self.counter_overflowed(entry == RuntimeEntry::BackEdgeCounter);
                    continue;
                }
                RuntimeEntry::Fault => self.crash(self.fault()),
                RuntimeEntry::UncommonTrap => return self.uncommon_trap(),
                RuntimeEntry::Deoptimize => {
                    registers.set_frame(registers.fp(), registers.sp(), registers.pc() - PATCH_SIZE);
                    return Transfer::Interpret(self.deoptimize(DeoptCause::Dependency, true));
                }
            };
            if served.is_err() {
                return Transfer::Throw;
            }
        }
    }

    /// Follows the nmethod's `Method*` to the method's id, in generated code, and so crashes the VM if it is null.
    pub fn read_method_id(self, code: &NMethod) -> MethodId {
        let (registers, ticks) = (self.registers(), self.registers().get(TICKS));
        registers.set(Register::Rdi, code.method_slot().0);
        registers.set_frame(Address::NULL, self.control.stack.end, READ_METHOD_ID.start);
        let fault = (self.resume_generated_code() == RuntimeEntry::Fault).then(|| self.fault());
        registers.set(TICKS, ticks);
        fault.map_or(MethodId(registers.get(Register::Rax) as u32), |fault| self.crash(fault))
    }

    /// On-stack replacement: has the top frame, which is at a loop's header, go on in `code`. Its locals and lock
    /// records are where every tier expects them, so nothing is copied. False if the stack has no room for it.
    pub fn replace_on_stack(self, code: &NMethod, frame: &Activation) -> bool {
        if !self.has_stack_down_to(frame.fp.offset(code.code.frame_bottom)) {
            return false;
        }
        if self.vm.recorder.is_some() && code.osr_entries.admits_another() {
            self.record_code(code, || EventKind::OnStackReplacement {
                code: code.id,
                bci: frame.method.code.bci(frame.index),
            });
        }
        self.continue_in(code, frame);
        true
    }

    pub fn continue_in(self, code: &NMethod, frame: &Activation) {
        self.registers().set_frame(frame.fp, frame.sp, code.address_of(frame.index));
    }

    fn counter_overflowed(self, at_back_edge: bool) {
        let frame = self.top_frame();
        let level = frame.code.expect("compiled code counted").level;
        self.reconsider(frame.method, level, at_back_edge.then_some(frame.index));
        if let Some(code) =
            self.vm.osr_code(frame.method, frame.index).filter(|code| at_back_edge && code.level > level)
        {
            self.replace_on_stack(code, &Activation::at(self.memory(), frame.method, frame.fp, frame.index));
        }
    }

    fn execute_for_compiled_code(self) -> JavaResult<()> {
        let (registers, frame) = (self.registers(), self.top_frame());
        let mut activation = Activation::at(self.memory(), frame.method, frame.fp, frame.index);
        if frame.site().is_none() {
            self.execute(&mut activation)?;
            registers.set(Register::Rsp, activation.sp.0);
        } else {
            // Optimized code has no operand stack. It passes the operands as arguments, and wants the result in rax.
            activation.sp = registers.sp();
            self.execute(&mut activation)?;
            registers.set(Register::Rax, self.memory().read(activation.sp));
        }
        Ok(())
    }
}
