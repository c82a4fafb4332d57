//! The end of a run whose generated code has faulted, told as HotSpot's `hs_err` file would.

use std::fmt::Write;

use hotglass_trace::event::{EventKind, Fault, Register, RegisterValue};
use hotglass_trace::record::{Finding, FindingKind};
use hotglass_trace::word::Word;
use hotglass_trace::x86::{FaultAnalysis, Syntax, analyze_fault};
use strum::VariantArray;

use crate::code::stub_at;
use crate::recorder::Ending;
use crate::scheduler::Current;
use crate::threads::offsets::FAULT_ADDRESS;
use crate::universe::Universe;

const REGISTERS_IN_A_LINE: usize = 4;

/// From the registers that the signal handler has had saved.
pub fn fault(thread: &Current) -> Fault {
    let (universe, registers) = (thread.universe, thread.registers());
    let pc = registers.pc();
    let (routine, code) = match universe.code_cache.containing(pc) {
        Some(code) => (universe.describe_code(code), code.start..code.start + code.code.bytes.len() as u64),
        None => stub_at(pc),
    };
    let value = |&register: &Register| RegisterValue { register, value: Word(registers.get(register)) };
    Fault {
        address: universe.memory.word_at(thread.carrier.address.offset(FAULT_ADDRESS)),
        pc: pc.into(),
        routine,
        start: code.start.into(),
        bytes: universe.memory.read_bytes(code),
        registers: Register::VARIANTS.iter().map(value).collect(),
    }
}

pub fn crash(thread: &Current, fault: Fault) -> ! {
    let message = crash_report(thread.universe, &fault, &thread.name.borrow());
    thread.recorder.emit(thread.id, false, || EventKind::Faulted { fault: Box::new(fault) });
    thread.recorder.report(thread.id, Finding { kind: FindingKind::Crash, message, cycle: Vec::new() });
    thread.halt(Ending::Exit(1))
}

fn crash_report(universe: &Universe, fault: &Fault, thread: &str) -> String {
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
        lines.extend(follow_pointer(universe, &analysis));
    }
    lines.join("\n    ")
}

/// From the faulting instruction's pointer back to the write that made it.
fn follow_pointer(universe: &Universe, analysis: &FaultAnalysis) -> Vec<String> {
    let (Some(RegisterValue { register, value }), Some(address)) = (analysis.base, analysis.address) else {
        return Vec::new();
    };
    let mut lines = vec![format!("{register} holds {value}, so the instruction's operand is at {address}.")];
    let Some(source) = analysis.loaded_from else { return lines };
    let owner = universe.code_cache.all().filter(|code| Word::from(code.method_slot()) == source).last();
    let what = owner.map(|code| format!(", the Method* of {}", universe.describe_code(code))).unwrap_or_default();
    lines.push(format!("{register} was loaded from {source}{what}."));
    lines.extend(owner.and_then(|code| code.death.get()).map(|death| {
        let writer = universe.threads.get(death.thread).name.borrow();
        let (state, count) = (death.state, death.lock_count);
        format!("\"{writer}\" wrote that null when the nmethod became {state}. Its lock count was {count}.")
    }));
    lines
}
