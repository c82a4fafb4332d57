//! `hotglass explore`. Searches are bounded by schedules or preemptions, so that no result depends on the machine.

use hotglass_trace::exploration::{FailingSchedule, SearchReport};
use hotglass_trace::record::{FindingKind, Outcome};

use crate::support::{Folder, HELLO, PROFILES, sources_in};

const CASE: &str = "--profile jdk9 --defect jdk-8077392";

#[test]
fn classic_mistakes_are_found_with_the_fewest_preemptions() {
    let folder = samples();
    for (class, kind, preemptions) in [
        ("Counter", FindingKind::UncaughtException, 1),
        ("LockOrder", FindingKind::Deadlock, 1),
        ("LostWakeUp", FindingKind::Deadlock, 1),
        ("ThreeSteps", FindingKind::UncaughtException, 4),
    ] {
        for profile in PROFILES {
            let failing = failing(&folder, &format!("--main {class} --profile {profile}"));
            assert_eq!((failing.kind, failing.preemptions), (kind, preemptions), "{class} on {profile}");
        }
    }
}

#[test]
fn a_lost_update_is_found_even_if_the_program_never_notices() {
    let source = "class Tally { static int count;
        public static void main(String[] a) { new Thread(() -> count++).start(); count++; } }";
    let folder = Folder::with(&[("Tally.java", source)]);
    folder.run("explore Tally.java").exits(1).says(&["lost update", "Tally.count"]);
}

#[test]
fn the_printed_command_replays_the_saved_trace_exactly() {
    let folder = samples();
    for options in ["--main Counter", "--main LockOrder --profile jdk25", &format!("--main Handoff {CASE}")] {
        let found = folder.run(&format!("explore classes {options} --trace found.hgt"));
        let command = found.exits(1).stdout.lines().find_map(|line| line.trim().strip_prefix("hotglass ")).unwrap();
        folder.run(&format!("{} --trace again.hgt", command.replace('\'', ""))).exits(1);
        assert!(folder.read("found.hgt") == folder.read("again.hgt"), "{command}");
        assert!(matches!(folder.trace("found.hgt").outcome(), Some(Outcome::Failed { .. })));
    }
}

#[test]
fn the_protocols_of_every_profile_hold() {
    let folder = samples();
    for profile in PROFILES {
        for (races, schedules) in [
            ("contention hashing waiting deflation reinflation nesting spinning", 4000),
            ("bulk collecting library", 300),
        ] {
            for race in races.split(' ') {
                let options =
                    format!("--main Protocols --profile {profile} --inside-locks --schedules {schedules} -- {race}");
                let report = search(&folder, &options, 0);
                assert!(report.unfinished == 0 && report.schedules > 100, "{options}: {report:?}");
            }
        }
    }
}

#[test]
fn the_checks_fail_when_a_header_is_corrupted() {
    let folder = samples();
    for (damage, message) in [("hash", "identity hash of"), ("lock", "are both inside a block")] {
        let failing = failing(&folder, &format!("--main Vandal -- {damage}"));
        assert!(failing.kind == FindingKind::BrokenInvariant && failing.message.contains(message), "{failing:?}");
    }
}

#[test]
fn the_stranded_monitor_is_found_in_programs_of_its_shape() {
    let folder = samples();
    for program in ["Handoff", "Shapes -- sleep", "Shapes -- rounds", "Shapes -- warm-up", "Shapes -- pool"] {
        let failing = failing(&folder, &format!("{CASE} --schedules 20000 --main {program}"));
        assert!(failing.message.contains("stranded monitor"), "{program}: {failing:?}");
    }
}

#[test]
fn without_the_defect_the_bias_or_optimized_code_no_monitor_is_stranded() {
    let folder = samples();
    assert_eq!(failing(&folder, &format!("--main Handoff --preemptions 2 {CASE}")).preemptions, 2);
    for options in [
        "--profile jdk9",
        &format!("{CASE} -XX:-UseBiasedLocking"),
        &format!("{CASE} -XX:BiasedLockingStartupDelay=4000"),
        &format!("{CASE} --tier baseline"),
    ] {
        assert!(search(&folder, &format!("--main Handoff --preemptions 2 {options}"), 0).exhausted);
    }
}

#[test]
fn an_inflated_unlock_strands_a_thread_without_its_fence() {
    let folder = samples();
    for (profile, tier) in [("jdk25", "interpreter"), ("jdk25", "optimized"), ("jdk25-compact", "optimized")] {
        let options = format!("--main Contended --preemptions 2 --profile {profile} --tier {tier}");
        let failing = failing(&folder, &format!("{options} --defect no-unlock-fence"));
        assert!(failing.message.contains("which is free, and nothing will wake it"), "{failing:?}");
        assert!(search(&folder, &format!("{options} --defect no-unlock-fence --memory sc"), 0).exhausted);
        assert!(search(&folder, &format!("{options} --inside-locks"), 0).exhausted);
    }
}

#[test]
fn a_clean_result_says_how_far_it_holds() {
    let folder = samples();
    folder.write("Hello.java", HELLO);
    for (line, phrase) in [
        ("Hello.java", "exhaustive: the program has no other schedule"),
        ("classes --main ThreeSteps --preemptions 3", "exhaustive for schedules with at most 3 preemptions"),
        ("classes --main Protocols --schedules 5 -- contention", "not exhaustive"),
    ] {
        let finished = folder.run(&format!("explore {line} "));
        assert!(finished.exits(0).stdout.contains(phrase), "{line}: {}", finished.stdout);
    }
}

#[test]
fn relying_on_a_sleep_is_noted_and_a_finding_only_on_request() {
    let folder = samples();
    assert!(search(&folder, "--main TrustsSleep", 0).relies_on_sleep.unwrap().contains("not done yet"));
    assert_eq!(failing(&folder, "--main TrustsSleep --distrust-sleeps").preemptions, 1);
}

#[test]
fn a_program_without_end_is_given_up() {
    let source = "class Loop { public static void main(String[] a) { for (long i = 0; ; i++) {} } }";
    let finished = Folder::with(&[("Loop.java", source)]).run("explore Loop.java --schedules 1");
    assert!(finished.exits(0).stdout.contains("1 schedule did not end"), "{}", finished.stdout);
}

#[test]
fn bad_input_is_named() {
    let lacking =
        "class Lacking { public static void main(String[] a) throws Exception { new java.net.ServerSocket(0); } }";
    let folder = Folder::with(&[("Hello.java", HELLO), ("Lacking.java", lacking)]);
    for (line, phrase) in [
        ("explore Lacking.java", "uses a socket"),
        ("explore Hello.java --schedules 0", "--schedules"),
        ("explore Hello.java --trace nowhere/t.hgt", "cannot write the trace"),
        ("explore Hello.java -XX:+UseBiasedLocking", "UseBiasedLocking"),
        ("run Hello.java --schedule 1@2", "not part of a schedule"),
    ] {
        folder.run(line).exits(2).says(&[phrase]);
    }
    folder.run("run Hello.java --schedule 9@1:7,0@0:4000000000").exits(0).prints("hello\n");
}

pub fn samples() -> Folder {
    let folder = Folder::with(&[]);
    folder.compile(&sources_in("samples/schedules"));
    folder
}

#[track_caller]
pub fn search(folder: &Folder, options: &str, status: i32) -> SearchReport {
    serde_json::from_str(&folder.run(&format!("explore classes --json --seconds 600 {options}")).exits(status).stdout)
        .unwrap()
}

#[track_caller]
fn failing(folder: &Folder, options: &str) -> FailingSchedule {
    search(folder, options, 1).finding.unwrap()
}
