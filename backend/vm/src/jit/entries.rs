//! What the runtime does for compiled code.

use hotglass_shared::event::{CardCause, Register};

use super::{NMethod, RuntimeEntry};
use crate::interpreter::Activation;
use crate::locks::LockRecord;
use crate::memory::Address;
use crate::oops::{KlassId, Method, Oop};
use crate::runtime::{JavaResult, Thread, Transfer};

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
                    self.record_slow_call();
                    self.complete_locking(LockRecord(argument));
                    continue;
                }
                RuntimeEntry::MonitorExit => {
                    self.record_slow_call();
                    self.record_unlock_path(self.complete_unlocking(LockRecord(argument)));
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
            };
            if served.is_err() {
                return Transfer::Throw;
            }
        }
    }

    /// Moves a frame to the compiled code for its current op. The layouts are the same, so nothing is copied.
    pub fn continue_in(self, code: &NMethod, frame: &Activation) -> Transfer<'a> {
        self.registers().set_frame(frame.fp, frame.sp, code.address_of(frame.index));
        Transfer::Compiled
    }

    fn execute_for_compiled_code(self) -> JavaResult<()> {
        let registers = self.registers();
        let frame = self.vm.frame_at(registers.fp(), registers.pc());
        let mut activation = Activation::at(self.memory(), frame.method, frame.fp, frame.index);
        self.execute(&mut activation)?;
        registers.set(Register::Rsp, activation.sp.0);
        Ok(())
    }
}
