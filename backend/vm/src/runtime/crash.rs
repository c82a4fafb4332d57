//! The end of a run whose generated code has faulted, told as HotSpot's `hs_err` file would.

use std::fmt::Write;

use hotglass_trace::event::{EventKind, Fault, Register, RegisterValue};
use hotglass_trace::record::{Finding, FindingKind};
use hotglass_trace::word::Word;
use hotglass_trace::x86::{FaultAnalysis, Syntax, analyze_fault};
use strum::VariantArray;

use super::thread::offsets::FAULT_ADDRESS;
use super::{Ending, Thread, Vm};
use crate::jit::{NMethod, stub_at};

const REGISTERS_IN_A_LINE: usize = 4;

impl Thread<'_> {
    /// From the registers that the signal handler has had saved.
    pub fn fault(self) -> Fault {
        let (vm, registers) = (self.vm, self.registers());
        let pc = registers.pc();
        let (routine, code) = match vm.code_cache.containing(pc) {
            Some(code) => (vm.describe_code(code), code.start..code.start + code.code.bytes.len() as u64),
            None => stub_at(pc),
        };
        let value = |&register: &Register| RegisterValue { register, value: Word(registers.get(register)) };
        Fault {
            address: vm.memory.word_at(self.control.address.offset(FAULT_ADDRESS)),
            pc: pc.into(),
            routine,
            start: code.start.into(),
            bytes: vm.memory.read_bytes(code),
            registers: Register::VARIANTS.iter().map(value).collect(),
        }
    }

    pub fn crash(self, fault: Fault) -> ! {
        let message = self.vm.crash_report(&fault, &self.control.name.borrow());
        self.vm.emit(self.control.id, false, || EventKind::Faulted { fault: Box::new(fault) });
        self.vm.report(self.control.id, Finding { kind: FindingKind::Crash, message, cycle: Vec::new() });
        self.halt(Ending::Exit(1))
    }
}

impl Vm {
    /// Such as `nmethod 4 (Cache.size, level 4)`.
    pub fn describe_code(&self, code: &NMethod) -> String {
        let method = self.metaspace.method(code.method);
        let class = self.metaspace.klass(method.holder).java_name();
        format!("nmethod {} ({class}.{}, level {})", code.id.0, method.name, code.level as u8)
    }

    fn crash_report(&self, fault: &Fault, thread: &str) -> String {
        let Fault { address, pc, routine, start, .. } = fault;
        let mut lines = vec![
            format!("the VM crashed: SIGSEGV at address {address} in \"{thread}\""),
            "# A fatal error has been detected by the Hotglass VM:".to_owned(),
            format!("#  SIGSEGV (0xb) at pc={:#018x}", pc.0),
            "# Problematic frame:".to_owned(),
            format!("#  {routine}+{:#x}", pc.0 - start.0),
            format!("Current thread: \"{thread}\""),
            format!("siginfo: si_signo: 11 (SIGSEGV), si_addr: {:#018x}", address.0),
            "Registers:".to_owned(),
        ];
        let register = |it: &RegisterValue| format!("{}={:#018x}", it.register.to_string().to_uppercase(), it.value.0);
        for some in fault.registers.chunks(REGISTERS_IN_A_LINE) {
            lines.push(some.iter().map(register).collect::<Vec<_>>().join(", "));
        }
        if let Some(analysis) = analyze_fault(fault, Syntax::Intel) {
            lines.push(format!("Instructions: (pc={:#018x})", pc.0));
            for line in &analysis.listing {
                let mut text = format!("{} {}: ", if line.address == *pc { "=>" } else { "  " }, line.address);
                let bytes: Vec<String> = line.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                let _ = write!(text, "{:24} {}", bytes.join(" "), line.text);
                lines.push(text);
            }
            lines.extend(self.follow_pointer(&analysis));
        }
        lines.join("\n    ")
    }

    /// From the faulting instruction's pointer back to the write that made it.
    fn follow_pointer(&self, analysis: &FaultAnalysis) -> Vec<String> {
        let (Some(RegisterValue { register, value }), Some(address)) = (analysis.base, analysis.address) else {
            return Vec::new();
        };
        let mut lines = vec![format!("{register} holds {value}, so the instruction's operand is at {address}.")];
        let Some(source) = analysis.loaded_from else { return lines };
        let owner = self.code_cache.all().filter(|code| Word::from(code.method_slot()) == source).last();
        let what = owner.map(|code| format!(", the Method* of {}", self.describe_code(code))).unwrap_or_default();
        lines.push(format!("{register} was loaded from {source}{what}."));
        lines.extend(owner.and_then(|code| code.death.get()).map(|death| {
            let writer = self.threads.get(death.thread).name.borrow();
            let (state, count) = (death.state, death.lock_count);
            format!("\"{writer}\" wrote that null when the nmethod became {state}. Its lock count was {count}.")
        }));
        lines
    }
}
