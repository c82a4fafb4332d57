//! Long recordings, made of the stored traces' events over and over, against plain vectors.

use super::{Recording, Topic};
use crate::event::{Event, EventKind, Stream};
use crate::file::Decoder;
use crate::record::Record;
use crate::state::State;

const FILES: [&[u8]; 5] = [
    include_bytes!("../../../../tests/traces/v1-contention.hgt"),
    include_bytes!("../../../../tests/traces/v1-heap.hgt"),
    include_bytes!("../../../../tests/traces/v1-aot.hgt"),
    include_bytes!("../../../../tests/traces/v1-jvmti.hgt"),
    include_bytes!("../../../../tests/traces/v1-bias.hgt"),
];

fn long_run() -> Vec<Event> {
    let events_of = |file| {
        let mut decoder = Decoder::default();
        decoder.feed(file);
        let records = std::iter::from_fn(move || decoder.next_record().unwrap());
        records.filter_map(|record| if let Record::Event(event) = record { Some(event) } else { None })
    };
    let events: Vec<Event> = FILES.into_iter().flat_map(events_of).collect();
    (0..40_000).zip(events.iter().cycle()).map(|(seq, event)| Event { seq, ..event.clone() }).collect()
}

fn assert_holds(recording: &Recording, events: &[Event]) {
    assert!(recording.events().scan(0..u64::MAX).map(|event| event.into_owned()).eq(events.iter().cloned()));
    assert!(recording.events().scan(1000..3000).rev().map(|event| event.seq).eq((1000..3000).rev()));
    let mut state = State::default();
    let states = events.iter().map(|event| (state.apply(event), state.clone()).1);
    let samples: Vec<(usize, State)> = states.enumerate().step_by(397).collect();
    for (seq, expected) in samples.iter().rev().chain(&samples) {
        assert!(recording.state_at(*seq as u64) == *expected, "the state at {seq}");
        assert_eq!(recording.event(*seq as u64), Some(&events[*seq]));
    }
    assert!(recording.event(events.len() as u64).is_none() && *recording.latest_state() == state);
}

#[test]
fn packed_events_and_checkpoints_give_what_a_plain_fold_does() {
    let events = long_run();
    let recording: Recording = events.iter().cloned().map(Record::Event).collect();
    assert!(recording.weight() < size_of_val(&events[..]) / 2, "{}", recording.weight());
    assert_holds(&recording, &events);
}

#[test]
fn portions_take_the_place_of_the_first_events_and_add_the_rest() {
    let (events, mut folder) = (long_run(), Recording::default());
    let mut receiver: Recording = events[..9000].iter().cloned().map(Record::Event).collect();
    for part in events.chunks(13_001).chain([&[][..]]) {
        part.iter().for_each(|event| folder.push(Record::Event(event.clone())));
        let sent = borsh::to_vec(&(folder.take_portion(), folder.summary())).unwrap();
        let (portion, summary) = borsh::from_slice(&sent).unwrap();
        receiver.put_portions(vec![portion], summary);
    }
    assert_holds(&receiver, &events);
}

#[test]
fn a_scan_by_topic_misses_nothing_and_passes_over_pages() {
    let events = long_run();
    let recording: Recording = events.iter().cloned().map(Record::Event).collect();
    let thread = events.iter().map(|event| event.thread).max().unwrap();
    let scan = || recording.events().scan_pages(0..u64::MAX, |page| page.may_concern(Topic::thread(thread)));
    let found = scan().filter(|event| event.thread == thread).count();
    assert_eq!(found, events.iter().filter(|event| event.thread == thread).count());
    assert!(scan().count() < events.len());
}

#[test]
fn large_events_weigh_what_they_take_however_well_they_pack() {
    let kind = EventKind::Output { stream: Stream::Stdout, text: " ".repeat(1 << 20) };
    let event = Event { seq: 0, thread: Default::default(), internal: false, kind };
    let mut recording: Recording = std::iter::repeat_n(event, 40).map(Record::Event).collect();
    assert_eq!(recording.events().iter().count(), 40);
    assert!(recording.weight() > 39 << 20);
    recording.forget_unpacked();
    assert!(recording.weight() < 4 << 20);
}

#[test]
fn lists_that_pile_up_in_the_state_add_to_the_weight() {
    let is_stack = |event: &Event| matches!(&event.kind, EventKind::StackChanged { frames, .. } if !frames.is_empty());
    let mut events = long_run();
    events.truncate(events.iter().position(is_stack).unwrap() + 1);
    let mut deeper = events.last().unwrap().clone();
    let EventKind::StackChanged { kept, frames, .. } = &mut deeper.kind else { unreachable!() };
    (*kept, *frames) = (u32::MAX, frames.iter().cycle().take(10_000).cloned().collect());
    let bytes = 50 * size_of_val(&frames[..]);
    let recording: Recording = events.into_iter().chain(std::iter::repeat_n(deeper, 50)).map(Record::Event).collect();
    assert!(recording.weight() >= bytes, "{} for {bytes}", recording.weight());
}
