//! What many readers cost the server. Reading needs no token, so anyone with a link can be many.

use std::thread;

use hotglass_api::EventPage;
use hotglass_trace::event::{Event, EventKind};
use hotglass_trace::file::Writer;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::record::Record;
use hotglass_trace::state::Thread;

use crate::bucket_faults::incompressible;
use crate::server::{Server, process_kilobytes};
use crate::sharing::{fixture, path_of};
use crate::support::{decode, whole_trace};

const EVENTS: u64 = 200_000;

#[test]
fn sixteen_readers_of_a_trace_cost_about_what_one_does() {
    let file = crowded_trace(EVENTS);
    let [one, sixteen] = [1, 16].map(|readers| {
        let server = Server::start("");
        let trace = path_of(&server.share(&file));
        peak_mebibytes_after_reading(&server, &vec![trace; readers])
    });
    assert!(sixteen < one + one / 3, "one reader takes {one} MiB, and sixteen {sixteen} MiB");
}

#[test]
fn a_reader_takes_far_less_than_the_events_would_unpacked() {
    let server = Server::start("");
    let [short, long] = [EVENTS, 5 * EVENTS].map(|events| path_of(&server.share(&long_trace(events))));
    let [short, long] = [short, long].map(|trace| peak_mebibytes_after_reading(&server, &[trace]));
    assert!(long - short < 4 * EVENTS * size_of::<Event>() as u64 / 2 / (1 << 20), "{short} MiB, then {long} MiB");
}

#[test]
fn readers_of_many_traces_share_one_bound() {
    let (server, readers) = (Server::start(""), 10);
    let traces: Vec<_> = (0..readers).map(|extra| path_of(&server.share(&crowded_trace(EVENTS + extra)))).collect();
    let one = peak_mebibytes_after_reading(&server, &traces[..1]);
    let all = peak_mebibytes_after_reading(&server, &traces);
    assert!(readers * EVENTS * size_of::<Thread>() as u64 > 400 << 20, "the traces would all fit");
    assert!(all < one + 300, "one reader takes {one} MiB, and all {all} MiB");
}

#[test]
fn a_long_file_passes_in_and_out_of_the_store_without_being_held() {
    let (server, file) = (Server::start(""), incompressible(130));
    let before = peak_mebibytes_after_reading(&server, &[]);
    assert!(server.get(&format!("{}/file", path_of(&server.share(&file)))).bytes(200) == file);
    let after = peak_mebibytes_after_reading(&server, &[]);
    assert!(file.len() > 128 << 20 && after < before + 60, "{before} MiB, then {after} MiB");
}

#[test]
fn a_removed_trace_is_not_served_from_memory() {
    let server = Server::start("");
    let receipt = server.share(&fixture("heap"));
    let trace = path_of(&receipt);
    server.get(&format!("{trace}/events")).bytes(200);
    server.send("DELETE", &format!("{trace}?delete_token={}", receipt.delete_token), &[], "").bytes(204);
    server.get(&format!("{trace}/events")).problem(404, "no such trace");
}

/// Each of `traces` gets a reader of its own, all at once.
fn peak_mebibytes_after_reading(server: &Server, traces: &[String]) -> u64 {
    let read = |trace: &str, from: u64| {
        let mut answers = (0..).map(|_| server.get(&format!("{trace}/events?from={from}")));
        let page: EventPage = answers.find(|answer| answer.0.status() != 429).unwrap().json(200);
        assert_eq!((page.events[0].event.seq, page.events.len()), (from, 1000));
    };
    thread::scope(|scope| {
        for trace in traces {
            scope.spawn(move || [0, EVENTS / 2].map(|from| read(trace, from)));
        }
    });
    process_kilobytes(server.process.id(), "VmHWM").unwrap() >> 10
}

/// Each event starts a thread. Unlike events, the state that they lead to stays unpacked.
fn crowded_trace(events: u64) -> Vec<u8> {
    trace_of(events, |event| Event { kind: EventKind::ThreadStarted { started: ThreadId(event.seq as u32) }, ..event })
}

fn long_trace(events: u64) -> Vec<u8> {
    trace_of(events, |event| event)
}

/// A short trace, with its events over and over.
fn trace_of(events: u64, change: fn(Event) -> Event) -> Vec<u8> {
    let file = fixture("contention");
    let (mut records, short) = (decode(&file).0, whole_trace(&file));
    let end = records.pop();
    records.retain(|record| !matches!(record, Record::Event(_)));
    let repeated = (0..events).zip(short.events().iter().cycle());
    let repeated = repeated.map(|(seq, event)| Record::Event(change(Event { seq, ..event.clone() })));
    let mut writer = Writer::new(Vec::new());
    records.into_iter().chain(repeated).chain(end).for_each(|record| writer.write(&record).unwrap());
    writer.get_ref().clone()
}
