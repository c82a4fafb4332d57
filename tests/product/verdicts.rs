//! Programs whose right verdict is known: litmus tests of the memory model, and kinds of mistake from the field.

use hotglass_trace::exploration::{FailingSchedule, SearchReport};
use hotglass_trace::record::FindingKind;

use crate::exploration::search;
use crate::support::{Folder, data, sources_in};

const LIMIT: &str = "--schedules 2500";

#[test]
fn the_litmus_tests_fail_and_race_exactly_where_x86_and_java_say() {
    let (folder, rows) = corpus("memory");
    for row in rows {
        let [program, _, why, tso, data_race, ..] = &row[..] else { panic!("{row:?}") };
        let status = i32::from(tso == "fails");
        let report = search(&folder, &format!("--main {program} {LIMIT} --tier interpreter"), status);
        assert!(
            report.finding.is_some() || report.bound.is_some() || program == "HoistedFlag",
            "{program}: {report:?}"
        );
        // With both tiers, the compiler's reordering may make it fail too.
        let report = any_search(&folder, &format!("--main {program} {LIMIT}"));
        assert!(why.starts_with("compiler") || report.finding.is_some() == (tso == "fails"), "{program}: {report:?}");
        assert_eq!(!report.races.is_empty(), data_race == "yes", "{program}: {report:?}");
        report.finding.inspect(|failing| assert_replays(&folder, program, failing));
        if why == "store buffer" {
            search(&folder, &format!("--main {program} {LIMIT} --memory sc"), 0);
        }
    }
}

#[test]
fn a_biased_unlock_is_no_fence() {
    let (folder, _) = corpus("memory");
    let options = format!("--main SbPrivateLocks {LIMIT} --profile jdk8");
    search(&folder, &format!("{options} -XX:BiasedLockingStartupDelay=0"), 1);
    assert!(search(&folder, &format!("{options} -XX:-UseBiasedLocking"), 0).complete);
}

#[test]
fn each_kind_of_mistake_from_the_field_gets_its_verdict() {
    let (folder, rows) = corpus("field");
    for row in rows {
        let (program, verdict) = (&row[0], row[1].as_str());
        let report = any_search(&folder, &format!("--main {program} {LIMIT}"));
        let kind = report.finding.as_ref().map(|failing| failing.kind);
        let is_right = match verdict {
            "fails" => kind.is_some(),
            "race" => kind.is_none() && !report.races.is_empty(),
            "outcomes" => kind.map_or(report.outcomes.len() > 1, |kind| kind == FindingKind::LostUpdate),
            "distrusted" => kind.is_none() && (report.relies_on_sleep.is_some() || report.relies_on_wakeups.is_some()),
            _ => kind.is_none() && report.races.is_empty() && report.outcomes.len() == 1,
        };
        assert!(is_right, "{program} is not \"{verdict}\": {report:?}");
        let strict = match verdict {
            "distrusted" => Some("--distrust-wakeups --distrust-sleeps"),
            "race" => Some("--fail-on-race"),
            _ => None,
        };
        let failing = strict.map_or(report, |it| search(&folder, &format!("--main {program} {LIMIT} {it}"), 1)).finding;
        failing.inspect(|failing| assert_replays(&folder, program, failing));
    }
}

#[test]
fn three_lockers_are_searched_completely_and_one_checker_among_a_hundred_threads_is_found() {
    let folder = Folder::with(&[]);
    folder.compile(&sources_in("search/speed"));
    let report = search(&folder, "--main ThreeLockers --schedules 6000", 0);
    assert!(report.complete && report.races.is_empty() && report.outcomes.len() == 1, "{report:?}");
    assert!(search(&folder, "--main HundredThreads --schedules 1500", 1).finding.unwrap().message.contains("half set"));
}

#[test]
fn no_verdict_without_a_finding_hides_a_race_or_a_second_output() {
    let (folder, _) = corpus("field");
    let text = folder.run("explore classes --main PlainFlag").exits(0).stdout.clone();
    for phrase in ["but 2 data races", "PlainFlag.ready", "write by \"Thread-0\" at", "(PlainFlag.java:6)", "Assumed:"]
    {
        assert!(text.contains(phrase), "{phrase}: {text}");
    }
    let report = search(&folder, "--main GetThenPut --schedules 600 --tier interpreter", 0);
    assert!(hotglass_explain::verdict::extent(&report).contains("different outputs"), "{report:?}");
    for outcome in &report.outcomes {
        folder.run(&replay("GetThenPut", &outcome.settings)).exits(0).prints(&outcome.output);
    }
}

#[test]
fn an_endless_program_without_a_fault_is_searched_to_a_depth() {
    let source = "class Rally { static int turn;
        static synchronized void play(int me) throws Exception { while (turn != me) Rally.class.wait(); turn = 1 - me; Rally.class.notify(); }
        static void loop(int me) { try { while (true) play(me); } catch (Exception e) { } }
        public static void main(String[] a) { new Thread(() -> loop(1)).start(); loop(0); } }";
    let folder = Folder::with(&[("Rally.java", source)]);
    let finished = folder.run("explore Rally.java --schedules 3000 --tier interpreter");
    let text = &finished.exits(0).stdout;
    assert!(text.contains("not exhaustive") && text.contains("at most 2 preemptions for its first"), "{text}");
}

/// The compiled programs of a folder, and the rows of its table of verdicts.
fn corpus(name: &str) -> (Folder, Vec<Vec<String>>) {
    let folder = Folder::with(&[]);
    folder.compile(&sources_in(&format!("search/{name}")));
    let table = std::fs::read_to_string(data(&format!("search/{name}/verdicts.tsv"))).unwrap();
    (folder, table.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect())
}

fn any_search(folder: &Folder, options: &str) -> SearchReport {
    serde_json::from_str(&folder.run(&format!("explore classes --json --seconds 600 {options}")).stdout).unwrap()
}

fn replay(program: &str, settings: &hotglass_trace::settings::Settings) -> String {
    let tier = settings.tier.map(|tier| format!("--tier {tier}")).unwrap_or_default();
    let (schedule, flags) = (settings.schedule.as_ref().unwrap(), settings.flags.join(" "));
    format!("run classes --main {program} --schedule {schedule} {tier} {flags}")
}

#[track_caller]
fn assert_replays(folder: &Folder, program: &str, failing: &FailingSchedule) {
    assert!(!failing.message.contains("has not confirmed"), "{failing:?}");
    folder.run(&replay(program, &failing.settings)).exits(1);
}
