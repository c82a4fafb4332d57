//! hs_err files, and the banner that a crashing JVM prints.

mod banner;
mod fault;

use hotglass_trace::evidence::{Crash, CrashFrame, CrashRegister, Kind};
use hotglass_trace::word::Word;

use super::code::{self, Block, CodeReader};
use super::journal::Journal;
use super::line::Line;
use super::{paths, scan, shapes};

const KIND: Kind = Kind::HsErr;
/// The latest are kept.
const MAX_CRASHES: usize = 8;
const MAX_FRAMES: usize = 200;
const MAX_REGISTERS: usize = 100;
const MAX_DUMP_ROWS: usize = 128;

#[derive(Default)]
pub struct CrashReader {
    earlier: Vec<(Crash, Vec<Block>)>,
    crash: Crash,
    dump: Vec<Block>,
    section: Section,
    /// Past the first section's heading, where each line is the file's, whether we show it or not.
    is_inside_file: bool,
    has_details: bool,
    /// The open one has a line that only a crash prints. `jcmd VM.info` prints most of the others too.
    is_fatal: bool,
    /// The line before named the place of an error in the VM.
    follows_error: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Other,
    Banner,
    NativeFrames,
    JavaFrames,
    Registers,
    Instructions,
    Environment,
    /// What registers and stack slots point to. The program's strings are printed raw here, line breaks and all.
    MemoryMap,
    /// The process's state.
    Skipped,
}

impl CrashReader {
    pub fn is_inside_file(&self) -> bool {
        self.is_inside_file
    }

    /// Whether lines here may be the program's strings, whatever they look like.
    pub fn is_quoting_program(&self) -> bool {
        self.section == Section::MemoryMap
    }

    pub fn read(&mut self, line: &Line, journal: &mut Journal, code: &CodeReader) -> bool {
        let (text, follows_error) = (line.text, std::mem::take(&mut self.follows_error));
        if self.section == Section::Environment {
            if text.split_once('=').is_some_and(|(name, _)| !name.contains(' ')) {
                journal.note_environment(line);
                return true;
            }
            self.section = Section::Skipped;
        }
        if let Some(rest) = text.strip_prefix('#') {
            return self.read_banner(rest.trim_ascii(), follows_error, line, journal);
        }
        if text.starts_with("Full thread dump") || text == "END." || text.starts_with("elapsed time: ") {
            self.section = Section::Other;
            return std::mem::take(&mut self.is_inside_file) && !text.starts_with("Full");
        }
        if scan::starts_with_any(text, &["Compiled method (", "[MachCode]"]) && self.is_quoting_program() {
            self.section = Section::Skipped;
        }
        if self.read_heading(line, journal) || self.read_detail(line, journal) {
            self.begin(line);
            self.has_details = true;
            return true;
        }
        // Dumps of the stack, and of code that a register points to.
        self.is_inside_file && !code.is_in_machcode() && text.starts_with(|it: char| it.is_ascii_digit())
    }

    pub fn finish(mut self, code: &mut CodeReader, journal: &mut Journal) -> Vec<Crash> {
        self.end_crash();
        if self.earlier.is_empty() && (self.has_details || journal.has_kind(Kind::CrashBanner)) {
            journal.reconsider(Kind::CrashBanner, Some(KIND));
            journal.reconsider(KIND, Some(Kind::VmInfo));
        } else if self.has_details {
            journal.reconsider(Kind::CrashBanner, Some(KIND));
        }
        let analyze = |(mut crash, mut dump): (Crash, Vec<Block>)| {
            crash.pc = crash.pc.or(crash.register("rip").map(|rip| rip.value));
            // Where the VM stopped itself, the innermost frames are those that wrote the report.
            let is_fault = crash.signal.is_some() || crash.signal_line.is_none();
            let innermost = crash.frames.first().filter(|frame| is_fault && !frame.text.contains("VMError::report"));
            crash.problematic_frame = crash.problematic_frame.take().or(innermost.cloned());
            let frames = crash.frames.iter_mut().chain(&mut crash.java_frames).chain(&mut crash.problematic_frame);
            frames.for_each(|frame| frame.text = shapes::CRASH.known_part(&frame.text));
            for register in &mut crash.registers {
                let meaning = register.meaning.take().map(|remark| shapes::REGISTER_MEANING.known_part(&remark));
                register.meaning = meaning.filter(|known| known != scan::LEFT_OUT);
            }
            if dump.is_empty() {
                dump.extend(crash.pc.and_then(|pc| code.take_block_around(pc.0, journal)));
            }
            fault::analyze(&mut crash, &dump);
            if !is_fault || crash.is_signal_sent {
                (crash.instruction, crash.listing) = (None, None);
            }
            crash
        };
        self.earlier.into_iter().map(analyze).collect()
    }

    fn begin(&mut self, line: &Line) {
        if self.crash.line == 0 {
            self.crash.line = line.number;
        }
    }

    fn end_crash(&mut self) {
        let (crash, dump) = (std::mem::take(&mut self.crash), std::mem::take(&mut self.dump));
        let has_cause = crash.signal_line.or(crash.siginfo_line).is_some();
        let has_place = crash.pc.is_some() || crash.problematic_frame.is_some() || crash.thread_state.is_some();
        let has_state = !(crash.frames.is_empty() && crash.java_frames.is_empty() && crash.registers.is_empty());
        if std::mem::take(&mut self.is_fatal) || has_cause || has_place || has_state {
            self.earlier.drain(..self.earlier.len().saturating_sub(MAX_CRASHES - 1));
            self.earlier.push((crash, dump));
        }
    }

    fn read_banner(&mut self, text: &str, follows_error: bool, line: &Line, journal: &mut Journal) -> bool {
        if banner::is_first_line(text) {
            self.end_crash();
            (self.is_inside_file, self.is_fatal) = (false, true);
        } else if self.section != Section::Banner && (self.is_quoting_program() || !banner::is_distinctive(text)) {
            return text.is_empty();
        }
        self.section = Section::Banner;
        self.begin(line);
        self.follows_error = banner::read(text, line, follows_error, &mut self.crash, journal);
        true
    }

    fn read_heading(&mut self, line: &Line, journal: &mut Journal) -> bool {
        let text = line.text;
        let is_known = self.crash.line > 0;
        self.section = match text.split_once(':').unwrap_or((text, "")) {
            _ if text.starts_with("-----")
                && ["T H R E A D", "S U M M A R Y", "P R O C E S S", "S Y S T E M"]
                    .iter()
                    .any(|it| text.contains(it)) =>
            {
                self.is_inside_file = true;
                self.is_fatal |= text.contains("T H R E A D");
                journal.recognise(KIND, line);
                self.section = Section::Skipped;
                return true;
            }
            ("Native frames", rest) if rest.contains("J=") || is_known => Section::NativeFrames,
            ("Java frames", rest) if rest.contains("J=") || is_known => Section::JavaFrames,
            ("Registers", "") if is_known => Section::Registers,
            ("Instructions", rest) if rest.contains("(pc=0x") => {
                self.crash.pc = self.crash.pc.or(scan::hex_after(rest, "pc=").map(Word));
                Section::Instructions
            }
            ("Environment Variables", "") if is_known => Section::Environment,
            ("Register to memory mapping" | "Stack slot to memory mapping", _) if is_known => Section::MemoryMap,
            // Exceptions' messages are quoted in the same way.
            _ if self.is_inside_file && text.starts_with("Internal exceptions (") => Section::MemoryMap,
            ("Top of Stack" | "Stack" | "Dynamic libraries", _) if is_known => Section::Skipped,
            _ => return false,
        };
        if !matches!(self.section, Section::Skipped | Section::MemoryMap | Section::Environment) {
            journal.show(KIND, line);
        }
        true
    }

    fn read_detail(&mut self, line: &Line, journal: &mut Journal) -> bool {
        let (text, crash) = (line.text, &mut self.crash);
        if let Some(rest) = text.strip_prefix("vm_info: ") {
            banner::read_vm(rest, crash, journal);
        } else if self.section == Section::MemoryMap {
            return read_register_meaning(text, crash);
        } else if let Some(rest) = text.strip_prefix("siginfo:") {
            read_siginfo(rest, line, crash, journal);
        } else if let Some(rest) = text.strip_prefix("Current thread (0x") {
            let name = scan::after(rest, "\"").and_then(|name| name.split_once('"'));
            crash.thread = name.map(|(name, _)| scan::kept(&paths::without_folders(name)));
            let state = scan::between(rest, "[_thread_", ",").map(scan::name);
            crash.thread_state = state.map(|state| scan::kept(&format!("_thread_{state}")));
            journal.show(KIND, line);
        } else if is_frame(text, matches!(self.section, Section::NativeFrames | Section::JavaFrames)) {
            let frames = if self.section == Section::JavaFrames { &mut crash.java_frames } else { &mut crash.frames };
            frames
                .extend((frames.len() < MAX_FRAMES).then(|| CrashFrame { text: scan::kept(text), line: line.number }));
            journal.show(KIND, line);
        } else if self.section == Section::Instructions
            && let Some((address, rest)) = code::addressed(text)
        {
            // Other CPUs' dumps have whole words.
            let has_room = self.dump.iter().map(|block| block.rows.len()).sum::<usize>() < MAX_DUMP_ROWS;
            if let Some(bytes) = code::bytes_in(rest).filter(|bytes| has_room && bytes.len() <= 64) {
                code::add_row(&mut self.dump, Some(address), &bytes, line.number);
            }
            journal.show(KIND, line);
        } else {
            return read_register_meaning(text, crash)
                || read_registers(line, self.section == Section::Registers, crash, journal);
        }
        true
    }
}

/// Without a heading above it, a frame must show its library, its descriptor or its stub.
fn is_frame(text: &str, is_expected: bool) -> bool {
    let Some((letter, rest)) = text.split_at_checked(1).filter(|(_, rest)| rest.starts_with(' ')) else { return false };
    let rest = rest.trim_ascii_start();
    match letter {
        "V" | "C" => rest.starts_with('[') && rest.contains("+0x") || is_expected && rest.starts_with("0x"),
        "J" | "A" => rest.contains(" @ 0x") || is_expected && rest.contains('('),
        "j" => rest
            .split_once(')')
            .is_some_and(|(name, rest)| !name.contains(' ') && name.contains('.') && rest.contains('+')),
        "v" => rest.starts_with('~') || is_expected && rest.starts_with("blob"),
        _ => false,
    }
}

fn read_siginfo(text: &str, line: &Line, crash: &mut Crash, journal: &mut Journal) {
    let named = |field: &str| {
        scan::between(scan::after(text, field)?, "(", ")").filter(|it| banner::is_constant(it)).map(scan::kept)
    };
    let on_windows = text.split([' ', ',']).find(|word| banner::is_signal(word)).map(scan::kept);
    crash.signal = crash.signal.take().or(named("si_signo")).or(on_windows);
    crash.signal_code = named("si_code");
    crash.is_signal_sent |= matches!(crash.signal_code.as_deref(), Some("SI_USER" | "SI_TKILL" | "SI_QUEUE"));
    let address = scan::after(text, "si_addr").or(scan::after(text, " address"));
    // For a signal that was sent, the address's place holds the sender's ids.
    let address = address.filter(|_| !crash.is_signal_sent);
    crash.fault_address = address.and_then(|rest| scan::hex(rest.trim_start_matches([':', '=']))).map(Word);
    crash.siginfo_line = Some(line.number);
    journal.tell(KIND, line, true, || match crash.fault_address {
        Some(address) => format!("The signal names the address {address}"),
        None => "The signal names no address".to_owned(),
    });
}

/// Such as `RAX=0x… is an oop`, for a register that is known to have that value.
fn read_register_meaning(text: &str, crash: &mut Crash) -> bool {
    let Some((name, rest)) = text.split_once('=').filter(|_| !crash.registers.is_empty()) else { return false };
    let is_it = |it: &&mut CrashRegister| {
        it.name.eq_ignore_ascii_case(name.trim_ascii()) && scan::hex(rest) == Some(it.value.0)
    };
    let Some(register) = crash.registers.iter_mut().find(is_it) else { return false };
    let remark = rest.split_once([' ', ':']).map(|(_, remark)| remark.trim_ascii().trim_start_matches("is "));
    register.meaning = register.meaning.take().or(remark.map(scan::kept));
    true
}

/// Such as `RAX=0x…, RBX=0x…`.
fn read_registers(line: &Line, is_expected: bool, crash: &mut Crash, journal: &mut Journal) -> bool {
    let Some((first, rest)) =
        line.text.split_once('=').filter(|(name, rest)| name.len() <= 8 && scan::hex(rest).is_some())
    else {
        return false;
    };
    let first = first.trim_ascii().to_ascii_lowercase();
    let is_of_amd64 = fault::REGISTERS.contains(&first.as_str()) && (rest.contains(", R") || rest.contains(", EFLAGS"));
    let Some(row) = shapes::REGISTERS.start_of(line.text).filter(|_| is_expected || is_of_amd64) else {
        return is_expected;
    };
    let words = row.replace(" =", "=").replace("= ", "=");
    for (name, value) in words.split([' ', ',']).filter_map(|word| word.split_once('=')) {
        let name = scan::kept(&name.to_ascii_lowercase());
        if let Some(value) =
            scan::hex(value).filter(|_| crash.registers.len() < MAX_REGISTERS && crash.register(&name).is_none())
        {
            crash.registers.push(CrashRegister { name, value: Word(value), line: line.number, meaning: None });
        }
    }
    journal.show(KIND, line);
    true
}
