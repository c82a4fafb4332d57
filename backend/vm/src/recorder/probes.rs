//! Follows an inline lock sequence as the processor executes it.
//!
//! A probe stands before each instruction. Exactly one instruction runs between two probes and no other thread does,
//! so whatever differs between them, in registers or in memory, is that instruction's doing.

use std::cell::Cell;

use hotglass_shared::event::{
    EventKind, LockPath, MarkCause, MonitorCause, MonitorField, Register, RegisterValue, Site,
};
use hotglass_shared::ids::CodeId;
use hotglass_shared::settings::Detail;
use hotglass_shared::trace::Role;
use hotglass_shared::word::Word;

use crate::jit::{NMethod, ProbeSite};
use crate::locks::{LockRecord, Monitor};
use crate::memory::Address;
use crate::oops::Oop;
use crate::runtime::Thread;

const RECORDED_REGISTERS: [Register; 6] =
    [Register::Rax, Register::Rcx, Register::Rbx, Register::Rsp, Register::Rsi, Register::R15];
const ZERO_FLAG: u64 = 1 << 6;
/// CF, PF, ZF, SF and OF. AF is left out: logical instructions leave it undefined, and processors differ.
const STATUS_FLAGS: u64 = 0x8c5;

/// Where a thread is in a sequence.
#[derive(Default)]
pub struct Sequence {
    running: Cell<Option<Step>>,
    /// Set while the sequence is an unlock, to how it has gone so far.
    unlock_path: Cell<Option<LockPath>>,
    has_recorded_stack: Cell<bool>,
}

/// An instruction that has been let run.
#[derive(Clone, Copy)]
struct Step {
    code: CodeId,
    probe: usize,
    role: Role,
    /// What the instruction may overwrite: rax for a compare-and-swap of the header, else a monitor's field.
    before: Word,
}

impl Sequence {
    /// The stack cannot change inside a sequence, so it is walked only once.
    pub(super) fn has_recorded_stack(&self) -> bool {
        self.has_recorded_stack.get()
    }
}

impl Thread<'_> {
    pub fn probe(self) {
        let pc = self.registers().pc();
        let code = self.vm.code_cache.containing(pc).expect("a probe is in an nmethod");
        let probe = code.probe_at(pc);
        self.finish_step(Some(probe));
        let ProbeSite { role, .. } = code.code.probes[probe];
        let Some(role) = role else { return self.finish_sequence() };
        if self.vm.flags.stress_thread_switches {
            self.switch_point();
        }
        self.begin_step(code, probe, role);
    }

    /// The slow call has arrived in the runtime.
    pub fn record_slow_call(self) {
        self.finish_step(None);
    }

    pub fn record_unlock_path(self, path: LockPath) {
        let unlock_path = &self.control.recording.sequence.unlock_path;
        unlock_path.set(unlock_path.get().and(Some(path)));
    }

    fn begin_step(self, code: &NMethod, probe: usize, role: Role) {
        let (sequence, record) = (&self.control.recording.sequence, self.probed_record());
        match role {
            Role::LockStoreObject => self.record_lock_request(self.probed_object(), record, Site::Compiled),
            Role::UnlockLoadObject => {
                self.record_unlock_request(record, Site::Compiled);
                let is_recursive = record.path(self.memory()) == LockPath::Recursive;
                sequence.unlock_path.set(Some(if is_recursive { LockPath::Recursive } else { LockPath::Monitor }));
            }
            _ => {}
        }
        let before = match monitor_write(role) {
            Some((field, _)) => self.probed_monitor().inspect(self.memory(), field),
            None => Word(self.registers().get(Register::Rax)),
        };
        sequence.running.set(Some(Step { code: code.id, probe, role, before }));
    }

    /// `reached` is the probe at which execution has arrived.
    fn finish_step(self, reached: Option<usize>) {
        let (sequence, registers) = (&self.control.recording.sequence, self.registers());
        let Some(Step { code, probe, role, before }) = sequence.running.take() else { return };
        let object = self.probed_record().object(self.memory()).unwrap_or_else(|| self.probed_object());
        if self.vm.settings.detail == Detail::Instructions {
            self.record_about(object, |_| EventKind::Instruction {
                code,
                offset: self.vm.code_cache.get(code).code.probes[probe].offset,
                registers: RECORDED_REGISTERS
                    .map(|register| RegisterValue { register, value: Word(registers.get(register)) })
                    .to_vec(),
                flags: (registers.flags() & STATUS_FLAGS) as u32,
                taken: reached.is_some_and(|reached| reached != probe + 1),
            });
            sequence.has_recorded_stack.set(true);
        }

        let mark = self.mark(object).at(Site::Compiled);
        let swapped = registers.flags() & ZERO_FLAG != 0;
        match role {
            Role::LockSaveMark | Role::LockSaveRecursion | Role::LockSaveUnusedMark => {
                self.probed_record().record_write(self, Site::Compiled)
            }
            Role::LockCasMark if swapped => mark.written(before, MarkCause::StackLock),
            Role::LockCasMark => mark.not_swapped(before, MarkCause::StackLock),
            Role::UnlockCasMark if swapped => {
                mark.written(before, MarkCause::StackUnlock);
                self.record_unlock_path(LockPath::StackLock);
            }
            Role::UnlockCasMark => mark.not_swapped(before, MarkCause::StackUnlock),
            _ => {}
        }
        if let Some((field, cause)) = monitor_write(role) {
            self.monitor_word(self.probed_monitor(), field).at(Site::Compiled).written(before, cause);
        }
    }

    fn finish_sequence(self) {
        let sequence = &self.control.recording.sequence;
        match sequence.unlock_path.take() {
            Some(path) => self.record_lock_released(self.probed_object(), self.probed_record(), path),
            None => self.record_lock_acquired(self.probed_record()),
        }
        sequence.has_recorded_stack.set(false);
    }

    fn probed_record(self) -> LockRecord {
        LockRecord(Address(self.registers().get(Register::Rbx)))
    }

    fn probed_object(self) -> Oop {
        Oop::at(Address(self.registers().get(Register::Rsi)))
    }

    fn probed_monitor(self) -> Monitor {
        Monitor::of(Word(self.registers().get(Register::Rcx))).expect("rcx holds an inflated header")
    }
}

/// The monitor field that an instruction can write.
fn monitor_write(role: Role) -> Option<(MonitorField, MonitorCause)> {
    match role {
        Role::LockCasOwner => Some((MonitorField::Owner, MonitorCause::Enter)),
        Role::LockCountRecursion => Some((MonitorField::Recursions, MonitorCause::Enter)),
        Role::UnlockCountRecursion => Some((MonitorField::Recursions, MonitorCause::Exit)),
        Role::UnlockClearOwner => Some((MonitorField::Owner, MonitorCause::Exit)),
        Role::UnlockRetake => Some((MonitorField::Owner, MonitorCause::Retake)),
        _ => None,
    }
}
