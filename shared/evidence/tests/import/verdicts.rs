//! What findings claim, deny and advise.

use hotglass_trace::evidence::Severity;

use crate::{finding, import, part, summary, text};

fn advice(text: &str) -> String {
    let findings = import(text).report.findings.into_iter().filter(|finding| finding.severity == Severity::Missing);
    findings.map(|finding| finding.message).collect()
}

#[test]
fn an_all_clear_needs_a_dump_that_shows_everything() {
    let idle = text("threads/idle-jdk25.txt");
    assert!(finding(&import(&idle), "threads").message.contains("None of these waits in a cycle"));
    let unclear = [
        (text("threads/virtual-mounted.txt"), "leaves out the virtual threads"),
        (text("threads/virtual-parked-jdk21.txt"), "may run virtual threads"),
        (text("threads/join-under-lock-jdk17.txt"), "waits for a thread, a result or a signal"),
        (text("threads/starved-pool-jdk11.txt"), "waits for a thread, a result or a signal"),
        (text("threads/ownerless-lock.txt"), "does not show who holds a lock"),
        (part(&idle, "Full thread dump", "\"Finalizer\""), "whole"),
        (idle.replace("\"Finalizer\"", "Finalizer"), "whole"),
        (idle.replace("- waiting on <", "- attend <"), "not read"),
    ];
    for (dump, reason) in unclear {
        let message = finding(&import(&dump), "threads").message;
        assert!(message.contains("cannot rule out a deadlock") && message.contains(reason), "{reason}: {message}");
        assert!(!summary(&dump).contains_key("deadlocks"), "{reason}");
    }
}

#[test]
fn a_later_dump_does_not_hide_a_deadlock() {
    let dumps = text("threads/jstack-jdk8-deadlock.txt") + &text("threads/idle-jdk25.txt").repeat(8);
    assert_eq!([&summary(&dumps)["thread_dumps"], &summary(&dumps)["deadlocks"]], [9, 1]);
}

#[test]
fn an_inferred_initialiser_is_marked() {
    assert!(finding(&import(&text("threads/clinit-subclass-jdk8.txt")), "deadlock").inferred);
    assert!(!finding(&import(&text("threads/clinit-deadlock.txt")), "deadlock").inferred);
}

#[test]
fn no_option_is_advised_that_the_file_was_made_with() {
    let dump = text("threads/ownerless-lock.txt");
    assert!(!advice(&dump).contains("jstack -l"));
    assert!(advice(&dump.replace("Locked ownable synchronizers:", "")).contains("jstack -l"));

    let log = text("logs/gc-jdk17-g1.log");
    let rotated = part(&log, "GC(1)", "GC(9)");
    assert!(advice(&rotated).contains("in regions") && !advice(&rotated).contains("gc*"));
    let brief: String = log.split_inclusive('\n').filter(|line| line.contains("Pause Young")).collect();
    assert!(advice(&brief).contains("-Xlog:gc*"));
}

#[test]
fn the_region_size_may_come_before_the_collectors_name() {
    let log = "[0.004s][info][gc,heap] Heap region size: 1M\n[0.006s][info][gc     ] Using G1\n\
        [0.1s][info][gc,heap] GC(0) Old regions: 2->5\n\
        [0.1s][info][gc     ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 19M->4M(388M) 4.623ms\n";
    assert_eq!(import(log).report.files.remove(0).collections.unwrap().kept[0].promoted_bytes, Some(3 << 20));
}

#[test]
fn the_largest_promotion_survives_sampling() {
    let pause = |number: u64| {
        let old = if number == 3_333 { 14 } else { 3 };
        format!(
            "GC({number}) Old regions: 0->{old}\nGC({number}) Pause Young (G1 Evacuation Pause) 19M->4M(388M) 4.6ms\n"
        )
    };
    let log = "Heap region size: 1M\n".to_owned() + &(0..5_000).map(pause).collect::<String>();
    let kept = import(&log).report.files.remove(0).collections.unwrap().kept;
    assert_eq!(kept.iter().filter_map(|collection| collection.promoted_bytes).max(), Some(14 << 20));
}

#[test]
fn output_after_a_reason_leaves_a_replacement_a_replacement() {
    let log = text("logs/compile-jdk25.log");
    let torn = log.replace(": not used", ": not usedtesting deoptimization: uncommon trap");
    assert_ne!(torn, log);
    assert_eq!(summary(&torn), summary(&log));
}

#[test]
fn a_32_bit_header_is_one_word_of_four_bytes() {
    let printout = text("jol/constructed-32-bit.txt");
    assert!(finding(&import(&printout), "layout").message.contains("32-bit JVM"));
    let hashed = summary(&printout.replace("01 00 00 00 (", "89 67 45 23 ("));
    assert_eq!(hashed["identity_hash"], format!("{:#010x}", 0x2345_6789 >> 7));
    assert_eq!(hashed["survivor_age"], 1);
}

#[test]
fn a_signal_that_was_sent_blames_no_instruction() {
    let import = import(&text("crashes/killed-by-signal.log"));
    assert!(finding(&import, "crash").message.contains("was sent to the JVM"));
    assert!(import.report.findings.iter().all(|finding| finding.kind != "fault"));
}
