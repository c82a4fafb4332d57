//! Whatever is wrong with the input, the command names it and exits with 2.

use std::ops::ControlFlow;

use hotglass_trace::event::Stream;
use hotglass_trace::record::{FindingKind, Outcome, Record};
use hotglass_trace::settings::{Settings, Tier};
use hotglass_vm::{Application, Host, Program};

use crate::support::{Finished, Folder, HELLO, data, jdk_library};

#[test]
fn mistakes_on_the_command_line() {
    let folder = Folder::with(&[("Hello.java", HELLO), ("notes.txt", ""), ("empty/notes.txt", ""), ("bad.jar", "PK")]);
    let cases: [(&str, &[&str]); 12] = [
        ("run", &["<PROGRAM>"]),
        ("run Absent.java", &["cannot read Absent.java"]),
        ("run notes.txt", &["notes.txt is not a .java, .class or .jar file"]),
        ("run empty", &["empty holds no .java or .class file"]),
        ("run bad.jar", &["bad.jar is not a readable jar"]),
        ("run Hello.java --tier warp", &["warp", "interpreter, baseline"]),
        ("run Hello.java -XX:+UseMagic", &["UseMagic"]),
        ("run Hello.java --trace absent/t.hgt", &["cannot write the trace to absent/t.hgt"]),
        ("run Hello.java --trace Hello.java", &["cannot write the trace to Hello.java"]),
        ("walkthrough nonesuch", &["no walkthrough nonesuch"]),
        ("events -ea t.hgt", &["-ea", "hotglass run"]),
        ("serve --listen nonsense", &["cannot listen on nonsense"]),
    ];
    for (line, phrases) in cases {
        folder.run(line).exits(2).prints("").says(phrases);
    }
    assert_eq!(folder.read("Hello.java"), HELLO.as_bytes());
}

#[test]
fn a_compile_error_is_passed_on_under_the_users_file_name() {
    let folder = Folder::with(&[("src/Typo.java", "public class Typo {\n  int x = y;\n}"), ("old.hgt", "kept")]);
    folder.run("run src/Typo.java --trace old.hgt").exits(2).says(&["\nsrc/Typo.java:2: error: cannot find symbol"]);
    assert_eq!(folder.read("old.hgt"), b"kept");

    folder.write("Latin.java", b"class Latin {\n// caf\xe9\n}");
    folder.run("run Latin.java").exits(2).says(&["line 2 of Latin.java is not UTF-8"]);
}

#[test]
fn a_missing_main() {
    let folder = Folder::with(&[("Hello.java", HELLO), ("Plain.java", "class Plain { Hello hello = new Hello(); }")]);
    folder.run("run Plain.java").exits(2).prints("").says(&["Plain has no main method"]);
    folder.run("run Hello.java --main Other").exits(2).says(&["no class Other"]);
}

#[test]
fn a_missing_javac() {
    let folder = Folder::with(&[("Hello.java", HELLO)]);
    let mut command = folder.command("run Hello.java");
    command.env("PATH", folder.path("nothing")).env("JAVA_HOME", folder.path("nothing"));
    Finished::of(&mut command).exits(2).says(&["javac was not found", "install a JDK"]);
}

#[test]
fn a_member_or_class_that_the_minimal_library_lacks() {
    let uses = [
        ("System.setSecurityManager(null);", "setSecurityManager"),
        ("new java.net.CookieManager();", "java.net.CookieManager"),
    ];
    for (statement, name) in uses {
        let source = format!("class Lacks {{\n public static void main(String[] args) {{\n {statement}\n }} }}");
        let folder = Folder::with(&[("Lacks.java", &source)]);
        for tier in ["interpreter", "baseline"] {
            folder
                .run(&format!("run Lacks.java --library minimal --tier {tier}"))
                .exits(2)
                .says(&[name, "minimal library"]);
        }
    }
}

#[test]
fn a_broken_class_file() {
    let folder = Folder::with(&[("Hello.java", HELLO), ("Text.class", "hello"), ("Empty.class", "")]);
    folder.compile(&["Hello.java"]);
    folder.write("Cut.class", &folder.read("classes/Hello.class")[..200]);
    for name in ["Text.class", "Empty.class", "Cut.class"] {
        folder.run(&format!("run {name}")).exits(2).says(&[&format!("{name} is not a valid class file")]);
    }
}

/// A flipped bit may leave a valid program, which may then do anything but crash the VM.
#[test]
fn no_damage_to_a_class_file_crashes_the_vm() {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/Race.java")]);
    let class = folder.read("classes/Race.class");
    for length in 0..class.len() {
        assert!(
            Program::default().add_class("Race.class", class[..length].to_vec().into()).is_err(),
            "cut at {length}"
        );
    }

    let mut random = fastrand::Rng::with_seed(1);
    let (mut refused, mut crashes) = (0, Vec::new());
    for round in 0..600 {
        // The code is in the second half, after the constant pool.
        let (offset, bit) = (random.usize(round % 2 * class.len() / 2..class.len()), random.u8(..8));
        let mut damaged = class.clone();
        damaged[offset] ^= 1 << bit;
        let tier = if random.bool() { Tier::Interpreter } else { Tier::Baseline };
        match run_briefly(damaged, tier) {
            None | Some(Outcome::Rejected { .. }) => refused += 1,
            Some(Outcome::Failed { findings }) => {
                let crash = findings.into_iter().find(|finding| finding.kind == FindingKind::Crash);
                crashes.extend(crash.map(|finding| format!("byte {offset}, bit {bit}, {tier}: {}", finding.message)));
            }
            Some(_) => {}
        }
    }
    assert!(crashes.is_empty(), "{crashes:#?}");
    assert!((1..600).contains(&refused), "{refused} refused");
}

/// `None` if the class cannot be launched.
fn run_briefly(class: Vec<u8>, tier: Tier) -> Option<Outcome> {
    let mut program = Program::default();
    program.add_class("Race.class", class.into()).ok()?;
    let settings = Settings { tier: Some(tier), ..Settings::default() };
    let application = Application { program, library: jdk_library(&settings), input: None };
    hotglass_vm::run(&application, &settings, &mut Impatient { polls_left: 200 }).ok().map(|report| report.outcome)
}

struct Impatient {
    polls_left: u32,
}

impl Host for Impatient {
    fn records(&self) -> bool {
        true
    }

    fn record(&mut self, _: Record) {}

    fn output(&mut self, _: Stream, _: &[u8]) {}

    fn poll(&mut self) -> ControlFlow<String> {
        self.polls_left = self.polls_left.saturating_sub(1);
        if self.polls_left == 0 { ControlFlow::Break("enough".into()) } else { ControlFlow::Continue(()) }
    }
}
