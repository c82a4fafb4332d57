//! Two runs are called the same only if nothing that their traces hold says otherwise.

use hotglass_api::Difference;
use hotglass_explain::comparison::Comparison;
use hotglass_trace::record::{Outcome, Record};
use hotglass_trace::recording::Recording;

use crate::support::{Folder, data, decode, recording};

const ECHO: &str = r#"public class Echo {
    public static void main(String[] args) throws Exception {
        int number = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "line" -> System.out.println("one\ntwo " + number);
            case "column" -> System.out.println("é".repeat(100) + number);
            case "break" -> System.out.print(number == 1 ? "end" : "end\n");
            case "sleep" -> Thread.sleep(5000 + number);
            case "throw" -> throw new IllegalStateException("one\ntwo " + number);
            case "cause" -> throw new IllegalStateException("outer", new Error("inner " + number));
            case "exit" -> System.exit(number);
            case "fail-and-exit" -> {
                Thread worker = new Thread(() -> { throw new IllegalStateException(); });
                worker.start();
                worker.join();
                System.exit(number);
            }
        }
    }
}"#;

fn echo() -> Folder {
    let folder = Folder::with(&[("Echo.java", ECHO)]);
    folder.compile(&["Echo.java"]);
    folder
}

fn record(folder: &Folder, options: &str) -> Recording {
    folder.run(&format!("run classes --trace t.hgt {options}"));
    folder.trace("t.hgt")
}

#[test]
fn what_a_sentence_leaves_out_is_compared_and_quoted() {
    let folder = echo();
    for (case, expected) in [
        ("line", ["line 2: two 1", "line 2: two 2"]),
        ("column", ["é1", "é2"]),
        ("break", ["end", "end\\n"]),
        ("sleep", ["5001000000 ns", "5002000000 ns"]),
        ("throw", ["two 1", "two 2"]),
        ("cause", ["inner 1", "inner 2"]),
        ("exit", ["status 1", "status 2"]),
        ("fail-and-exit", ["status 1", "status 2"]),
    ] {
        let [one, again, other] = [1, 1, 2].map(|number| record(&folder, &format!("-- {case} {number}")));
        assert_eq!(Comparison::of([&one, &again]).first_difference, None, "{case}");

        let runs = [&one, &other];
        let comparison = Comparison::of(runs);
        let row = comparison.first_difference.unwrap_or_else(|| panic!("{case}: called the same"));
        let sentence = |side: usize| comparison.sentence(runs, side, row).unwrap().display(runs[side]).to_string();
        let shown = comparison.hidden_difference(runs, row).unwrap_or_else(|| [0, 1].map(sentence));
        assert!(shown[0].contains(expected[0]) && shown[1].contains(expected[1]), "{case}: {shown:?}");
        assert!(shown[0] != shown[1] && !comparison.is_inconclusive, "{case}");
    }
}

#[test]
fn a_trace_that_stops_short_is_never_the_same_as_another() {
    let folder = echo();
    let whole = record(&folder, "-- line 1");
    let (mut records, _) = decode(&folder.read("t.hgt"));
    records.pop();
    let stop = Record::End(Box::new(Outcome::Stopped { message: "too long".into() }));
    let stopped = recording(records.iter().cloned().chain([stop]));
    let (early, late) = (recording(records[..records.len() / 2].to_vec()), recording(records));
    for runs in [[&whole, &late], [&early, &whole], [&late, &late], [&stopped, &stopped]] {
        let difference = Difference::of(runs);
        assert!(!difference.same && difference.inconclusive, "{difference:?}");
    }
}

#[test]
fn imports_are_compared_by_all_that_they_hold() {
    let log = std::fs::read_to_string(data("../static/samples/gc.log")).unwrap();
    let folder = Folder::with(&[]);
    let [one, again, other] = [log.clone(), log.clone(), log.replacen("[0.", "[1.", 40)].map(|text| {
        folder.write("gc.log", text);
        folder.run("import gc.log --trace t.hgt");
        folder.trace("t.hgt")
    });
    assert_eq!(Comparison::of([&one, &again]).first_difference, None);
    assert!(Comparison::of([&one, &other]).first_difference.is_some());
}

#[test]
fn a_schedule_that_the_runs_do_not_share_is_pointed_out() {
    let folder = echo();
    let [plain, steered, plain_on_25, steered_on_25] =
        ["", "--schedule 1@2:2", "--profile jdk25", "--profile jdk25 --schedule 1@2:2"]
            .map(|options| record(&folder, &format!("{options} -- line 1")));
    let caveat = |runs: [&Recording; 2]| Difference::of(runs).schedules.unwrap_or_default();
    assert_eq!(caveat([&plain, &plain_on_25]), "");
    assert!(caveat([&plain, &steered]).contains("Only the schedule differs"));
    assert!(caveat([&plain_on_25, &steered]).contains("Only the run on the right has the chosen schedule"));
    assert!(caveat([&steered, &steered_on_25]).contains("can switch threads at other places"));
}
