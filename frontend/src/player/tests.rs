//! The player, on stored traces and with no browser.

use hotglass_trace::event::EventKind;
use hotglass_trace::file::Decoder;
use hotglass_trace::ids::ObjectId;
use hotglass_trace::last_write::Place;
use hotglass_trace::record::Record;

use super::Direction::{Back, Forward};
use super::survey::Surveyor;
use super::{Action, Direction, Player, StepBy};
use crate::load::Arrival;
use crate::moment::Moment;

const CONTENTION: &[u8] = include_bytes!("../../../tests/traces/v1-contention.hgt");
const DEADLOCK: &[u8] = include_bytes!("../../../tests/traces/v1-deadlock.hgt");

fn records(file: &[u8]) -> Vec<Record> {
    let mut decoder = Decoder::default();
    decoder.feed(file);
    std::iter::from_fn(|| decoder.next_record().unwrap()).collect()
}

fn open(file: &[u8]) -> Player {
    let mut player = Player::default();
    player.apply(Action::Receive(records(file)));
    player.apply(Action::LoadEnded(Ok(())));
    player
}

/// Where it stands, and each stop from there on.
fn walk(player: &mut Player, direction: Direction) -> Vec<u64> {
    let mut stops = vec![player.seq];
    while player.next_stop(direction).is_some() {
        player.apply(Action::Step(direction));
        stops.push(player.seq);
    }
    stops
}

#[test]
fn stepping_back_visits_the_stops_of_stepping_forward_and_finer_steps_have_more() {
    let counts = [StepBy::StateChange, StepBy::Event, StepBy::Instruction].map(|step_by| {
        let mut player = open(CONTENTION);
        player.apply(Action::SetStepBy(step_by));
        let (forward, back) = (walk(&mut player, Forward), walk(&mut player, Back));
        assert!(forward.iter().eq(back.iter().rev()));
        forward.len()
    });
    assert!(10 < counts[0] && counts[0] < counts[1] && counts[1] <= counts[2], "{counts:?}");
}

#[test]
fn stepping_along_a_thread_keeps_to_it() {
    let mut player = open(CONTENTION);
    player.apply(Action::SetStepBy(StepBy::Thread));
    let stops = walk(&mut player, Forward);
    let threads: Vec<_> = stops.iter().map(|&seq| player.recording.borrow().event(seq).unwrap().thread).collect();
    assert!(threads.len() > 1 && threads.iter().all(|thread| *thread == threads[0]));
}

#[test]
fn playback_stops_at_the_end_and_then_starts_over() {
    let mut player = open(CONTENTION);
    let stops = walk(&mut player.clone(), Forward);
    player.apply(Action::TogglePlay);
    for &stop in &stops[1..] {
        assert!(player.playing);
        player.apply(Action::Tick);
        assert_eq!(player.seq, stop);
    }
    assert!(!player.playing);
    player.apply(Action::TogglePlay);
    assert_eq!((player.playing, player.seq), (true, stops[0]));
}

#[test]
fn a_trace_that_arrives_in_pieces_plays_on_and_ends_up_as_the_whole_one() {
    let mut player = Player::default();
    assert!(!player.has_picture());
    player.apply(Action::TogglePlay);
    for piece in records(CONTENTION).chunks(7) {
        player.apply(Action::Receive(piece.to_vec()));
        (0..10).for_each(|_| player.apply(Action::Tick));
        assert!(player.playing);
    }
    let whole = open(CONTENTION);
    assert_eq!(player.index.borrow().shown(), whole.index.borrow().shown());
    assert_eq!(Some(player.seq), whole.index.borrow().shown().last());
}

#[test]
fn a_link_brings_back_its_moment_and_survives_numbers_that_name_nothing() {
    let mut player = open(CONTENTION);
    player.apply(Action::SeekEnd(Forward));
    player.apply(Action::Step(Back));
    player.apply(Action::Pin(player.object()));
    let moment = player.moment(Some("monitor"));
    assert!(moment.object.is_some());
    let mut visitor = open(CONTENTION);
    visitor.apply(Action::Visit(moment.clone()));
    assert_eq!(visitor.moment(Some("monitor")), moment);

    visitor.apply(Action::Visit(Moment { seq: Some(u64::MAX), object: Some(ObjectId(9999)), ..moment }));
    assert_eq!((visitor.seq + 1, visitor.pinned), (visitor.recording.borrow().events().len() as u64, None));
}

#[test]
fn asking_why_goes_back_through_the_writes_of_a_header() {
    let mut player = open(CONTENTION);
    player.apply(Action::SeekEnd(Forward));
    let (asked_at, object) = (player.seq, player.object().unwrap());
    let is_write = |kind: &EventKind| matches!(kind, EventKind::MarkChanged { object: it, .. } if *it == object);
    let writes: Vec<u64> = player
        .recording
        .borrow()
        .events()
        .iter()
        .filter(|event| is_write(&event.kind))
        .map(|event| event.seq)
        .collect();
    player.apply(Action::AskWhy(Place::Header(object)));
    assert_eq!(player.seq, writes[writes.len() - 1]);
    player.apply(Action::AskEarlier);
    assert_eq!((player.seq, player.question.as_ref().unwrap().seq), (writes[writes.len() - 2], asked_at));
    let mut asks_again = player.clone();
    asks_again.apply(Action::AskWhy(Place::Header(object)));
    asks_again.apply(Action::EndQuestions);
    assert_eq!(asks_again.seq, asked_at);
    player.apply(Action::Step(Forward));
    assert!(player.question.is_none());
}

#[test]
fn a_failed_run_opens_at_its_finding() {
    let mut player = open(DEADLOCK);
    player.apply(Action::Arrive(Arrival::AtFinding));
    assert!(matches!(player.scene().event().unwrap().kind, EventKind::Finding { .. }));
}

#[test]
fn internals_add_events_and_hiding_them_leaves_the_picture_on_one_that_is_shown() {
    let mut player = open(CONTENTION);
    let usual = player.index.borrow().shown().clone();
    player.apply(Action::ShowInternal(true));
    let internal =
        (0..10_000).rfind(|&seq| player.index.borrow().shown().contains(seq) && !usual.contains(seq)).unwrap();
    player.apply(Action::Seek(internal));
    player.apply(Action::ShowInternal(false));
    assert!(usual.contains(player.seq));
}

#[test]
fn a_trace_that_a_survey_brings_plays_as_one_that_the_page_has_folded() {
    let (mut player, mut surveyor) = (Player::default(), Surveyor::start());
    player.apply(Action::Visit(Moment { seq: Some(40), ..Moment::default() }));
    let is_for_page = |record: &Record| !matches!(record, Record::Event(event) if event.seq >= 10);
    player.apply(Action::Receive(records(CONTENTION).into_iter().filter(is_for_page).collect()));
    assert_eq!(surveyor.feed(CONTENTION).or(surveyor.finish()), None);
    player.apply({
        let portion = borsh::from_slice(&surveyor.portion()).unwrap();
        Action::Surveyed(surveyor.report(), vec![portion])
    });
    assert_eq!(player.seq, 40, "a link does not wait for the end");
    let mut whole = open(CONTENTION);
    for show_internal in [false, true] {
        let [surveyed, folded] = [&mut player, &mut whole].map(|player| {
            player.apply(Action::ShowInternal(show_internal));
            player.apply(Action::SeekEnd(Back));
            (walk(player, Forward), player.state.clone(), player.object())
        });
        assert!(surveyed == folded && surveyed.0.len() > 10);
    }
}

#[test]
fn a_story_that_goes_back_in_time_follows_the_picture_only_where_it_goes_forward() {
    let mut player = open(CONTENTION);
    player.chapters = [90, 40, 20, 50, 70].into();
    let mut opened = |step: usize, seqs: [u64; 4]| {
        player.apply(Action::OpenChapter(step));
        seqs.map(|seq| {
            player.apply(Action::Seek(seq));
            player.chapter().unwrap()
        })
    };
    assert_eq!(opened(0, [89, 45, 0, 95]), [0; 4]);
    assert_eq!(opened(2, [45, 50, 95, 0]), [2, 3, 4, 2]);
    assert_eq!(opened(1, [39, 20, 70, 55]), [1; 4]);

    let mut visitor = Player { chapters: player.chapters.clone(), ..open(CONTENTION) };
    visitor.apply(Action::Visit(player.moment(None)));
    assert_eq!((visitor.seq, visitor.chapter()), (55, Some(1)));
    visitor.apply(Action::Visit(Moment { seq: Some(55), ..Moment::default() }));
    assert_eq!(visitor.chapter(), Some(3));
}
