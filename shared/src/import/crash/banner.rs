//! The lines that begin with `#`, given here without it.

use crate::evidence::{Crash, CrashFrame, Kind};
use crate::import::journal::Journal;
use crate::import::line::Line;
use crate::import::scan;
use crate::word::Word;

const KIND: Kind = Kind::CrashBanner;
const CPUS: [&str; 9] = ["amd64", "aarch64", "ppc64le", "ppc64", "s390x", "riscv64", "sparc", "arm", "x86"];
const COMPLAINTS: [&str; 8] = [
    "Internal Error (",
    "Out of Memory Error (",
    "fatal error: ",
    "guarantee(",
    "assert(",
    "Error: ",
    "There is insufficient memory",
    "Native memory allocation ",
];

pub fn is_first_line(text: &str) -> bool {
    scan::starts_with_any(text, &["A fatal error has been detected", "There is insufficient memory for the Java"])
}

/// No comment or Markdown heading reads like this.
pub fn is_distinctive(text: &str) -> bool {
    text.contains(") at pc=0x")
        || scan::starts_with_any(text, &["Problematic frame:", "JRE version: ", "Internal Error ("])
}

pub fn read(text: &str, line: &Line, crash: &mut Crash, journal: &mut Journal) {
    if let Some((signal, rest)) = text.split_once(" (").filter(|(_, rest)| rest.contains(" at pc=")) {
        (crash.signal, crash.signal_line) = (Some(scan::kept(signal)), Some(line.number));
        crash.pc = scan::hex_after(rest, " at pc=").map(Word);
        journal.tell(KIND, line, true, || format!("The JVM got {signal}, and could not handle it"));
    } else if scan::starts_with_any(text, &COMPLAINTS) && crash.complaint.len() < 4 {
        crash.signal_line.get_or_insert(line.number);
        crash.complaint.push(scan::kept(text.split(", pid=").next().unwrap_or_default()));
        journal.tell(KIND, line, true, || "The JVM stopped itself".to_owned());
    } else if super::is_frame(text, true) {
        let frame = CrashFrame { text: scan::kept(text), line: line.number };
        journal.tell(KIND, line, true, || format!("It was running {}", frame.place()));
        crash.problematic_frame = Some(frame);
    } else if scan::starts_with_any(text, &["JRE version: ", "Java VM: "]) {
        read_vm(text, crash, journal);
        journal.show(KIND, line);
    } else if is_first_line(text) || is_distinctive(text) {
        journal.show(KIND, line);
    }
}

pub fn read_vm(text: &str, crash: &mut Crash, journal: &mut Journal) {
    scan::after(text, "(build ").or(scan::after(text, "VM (")).inspect(|version| journal.note_jdk(version));
    let systems = ["linux-", "windows-", "bsd-", "aix-", "solaris-"];
    let platforms = text.split([' ', ',', '(', ')']).filter(|word| scan::starts_with_any(word, &systems));
    let cpu = platforms.filter_map(|platform| platform.rsplit('-').next()).find(|cpu| CPUS.contains(cpu));
    crash.cpu = crash.cpu.take().or(cpu.map(str::to_owned));
}
