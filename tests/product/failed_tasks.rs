//! A task's exception that nobody fetched is noted, and is no finding.

use hotglass_trace::event::EventKind;

use crate::exploration::{samples, search};
use crate::support::{Folder, data, jdk_home};

const DROPPED: [&str; 4] = ["submit", "invokeAll", "a chain", "a pool"];

#[track_caller]
fn assert_only_the_dropped(mut notes: Vec<String>, context: &str) {
    let note = |how| {
        let exception = format!("java.lang.IllegalStateException: dropped by {how}");
        format!("a task's exception was never fetched: {exception} at Tasks.fail(Tasks.java:8)")
    };
    let mut expected = DROPPED.map(note);
    expected.sort();
    notes.sort();
    assert_eq!(notes, expected, "{context}");
}

#[test]
fn every_kind_of_future_is_watched_on_every_jdk() {
    let folder = Folder::with(&[]);
    let source = data("samples/schedules/Tasks.java");
    for release in [8, 11, 17, 21, 25] {
        let jdk = jdk_home(release);
        folder
            .run(&format!("run {} --jdk {} --schedule default --trace t.hgt", source.display(), jdk.display()))
            .exits(0);
        let trace = folder.trace("t.hgt");
        let notes = trace.events().iter().filter_map(|event| match &event.kind {
            EventKind::Noted { text } => Some(text.clone()),
            _ => None,
        });
        assert_only_the_dropped(notes.collect(), &format!("JDK {release}"));
    }
}

#[test]
fn a_search_notes_the_same_whatever_the_schedule() {
    assert_only_the_dropped(search(&samples(), "--main Tasks --schedules 60", 0).notes, "a search");
}
