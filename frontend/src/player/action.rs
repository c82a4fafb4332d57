//! Every change to the player.

use std::rc::Rc;

use hotglass_api::Note;
use hotglass_explain::walkthrough::{Run, Walkthrough};
use hotglass_trace::ids::{CodeId, MethodId, ObjectId, ThreadId};
use hotglass_trace::last_write::{Place, last_write};
use hotglass_trace::record::{Outcome, Record};
use hotglass_trace::recording::Portion;
use hotglass_trace::x86::Syntax;

use super::index::receive;
use super::survey::Report;
use super::{Direction, OtherIndex, Player, Question, StepBy};
use crate::code::ChosenLine;
use crate::load::{Arrival, Origin, TraceFile};
use crate::moment::Moment;
use crate::views::{self, Filter};
use crate::{evidence, races};

pub enum Action {
    Tell(Box<Walkthrough>, Vec<Run>),
    Vary {
        walkthrough: Option<String>,
        origin: Origin,
    },
    Arrive(Arrival),
    ShowTurns(bool),
    Receive(Vec<Record>),
    /// An encoded [`Report`], and the events since the one before.
    Surveyed(Vec<u8>, Vec<Portion>),
    LoadEnded(Result<(), String>),
    Progress(u32),
    Seek(u64),
    Scrub(u64),
    /// Seeks, and opens the view in which that event is best seen.
    Reveal(u64),
    SeekEnd(Direction),
    AskWhy(Place),
    /// For a place that has moved since it was written at this event.
    AskWhyAsOf(Place, u64),
    /// Goes on to the write before the one on show.
    AskEarlier,
    /// Goes back to where the questions began.
    EndQuestions,
    Filter(Filter),
    Step(Direction),
    /// To the nearest step of the walkthrough in that direction.
    TurnPage(Direction),
    OpenChapter(usize),
    TogglePlay,
    /// Playback moves on.
    Tick,
    SetStepBy(StepBy),
    StepAlong(Option<ThreadId>),
    SetSyntax(Syntax),
    ShowInternal(bool),
    Pin(Option<ObjectId>),
    Follow(Option<ObjectId>),
    PinMethod(Option<MethodId>),
    ChooseCode(CodeId),
    /// A second click on the same row lets go of it.
    ChooseLine(ChosenLine),
    ChooseView {
        view: &'static str,
        instead_of: &'static str,
    },
    /// For as long as the walkthrough's step stays open.
    KeepView(&'static str),
    Locate(TraceFile),
    OpenShare {
        share: String,
        notes: Vec<Note>,
    },
    Visit(Moment),
    SetNotes(Vec<Note>),
}

impl Player {
    pub(super) fn apply(&mut self, action: Action) {
        match action {
            Action::Tell(walkthrough, runs) => {
                self.program_of = Some(walkthrough.id.as_str().into());
                (self.walkthrough, self.runs) = (Some(walkthrough.into()), runs.into());
            }
            Action::Vary { walkthrough, origin } => {
                (self.program_of, self.origin) = (walkthrough.map(Rc::from), origin.into())
            }
            Action::Arrive(Arrival::AtStart) => {}
            Action::Arrive(Arrival::AtFinding) => {
                self.awaits_finding = true;
                self.go_to_awaited_finding();
            }
            Action::Arrive(Arrival::ChoosingTurns(seq)) => {
                self.shows_turns = true;
                self.pause_at(Some(seq));
            }
            Action::Arrive(Arrival::AtFirstStep { chooses_turns }) => {
                self.shows_turns = chooses_turns;
                let first = self.index.borrow().first_step;
                self.pause_at(first);
            }
            Action::Arrive(Arrival::AtRace(lines)) => self.pause_at(self.race_between(lines)),
            Action::Arrive(Arrival::AtLastOutput) => {
                let last = self.index.borrow().output.last().copied();
                self.pause_at(last);
            }
            Action::ShowTurns(show) => self.shows_turns = show,
            Action::Receive(records) => {
                let (mut index, mut other) = (self.index.borrow_mut(), self.other_index.borrow_mut());
                for record in records {
                    receive(&mut self.recording.borrow_mut(), [&mut index, &mut other.index], record);
                }
                drop((index, other));
                self.take_in_growth();
            }
            Action::Surveyed(report, portions) => {
                let (summary, [plain, whole]): Report =
                    borsh::from_slice(&report).expect("the worker runs this same module");
                self.recording.borrow_mut().put_portions(portions, summary);
                // The old index goes first, so that the new one can have its memory.
                let (in_use, other) = if self.index.take().show_internal { (whole, plain) } else { (plain, whole) };
                self.other_index.replace(OtherIndex { packed: Some(other), ..OtherIndex::default() });
                self.index.replace(in_use.unpack());
                self.take_in_growth();
            }
            Action::LoadEnded(result) => {
                self.loaded = Some(result.and_then(|()| self.go_to_opening()));
                self.go_to_awaited_finding();
                self.go_to_awaited_moment();
            }
            Action::Seek(seq) => {
                self.question = None;
                self.pause_at(Some(seq));
            }
            Action::Scrub(seq) => {
                self.apply(Action::Seek(seq));
                self.is_scrubbed = true;
            }
            Action::Reveal(seq) => {
                self.chosen_view = None;
                self.pause_at(Some(seq));
            }
            Action::SeekEnd(direction) => {
                self.playing = false;
                self.seek_nearest_shown(if direction == Direction::Back { 0 } else { u64::MAX });
            }
            Action::AskWhy(place) => self.apply(Action::AskWhyAsOf(place, self.seq)),
            Action::AskWhyAsOf(place, until) => {
                let first = Question { place, seq: self.seq, view: self.chosen_view.clone(), is_answered: false };
                let series = self.question.take().unwrap_or(first);
                self.answer(Question { place, ..series }, Some(until));
            }
            Action::AskEarlier => {
                if let Some(question) = self.question.take() {
                    self.answer(question, self.seq.checked_sub(1));
                }
            }
            Action::EndQuestions => {
                if let Some(question) = self.question.take() {
                    self.pause_at(Some(question.seq));
                    self.chosen_view = question.view;
                }
            }
            Action::Filter(filter) => self.filter = filter.into(),
            Action::Progress(percent) => self.progress = Some(percent),
            Action::SetSyntax(syntax) => self.syntax = syntax,
            Action::Step(direction) => {
                self.hold_object();
                self.pause_at(self.next_stop(direction));
            }
            Action::TurnPage(direction) => {
                self.next_chapter(direction).into_iter().for_each(|step| self.go_to_chapter(step));
            }
            Action::OpenChapter(step) => self.go_to_chapter(step),
            Action::TogglePlay => {
                self.playing = !self.playing;
                if self.playing && self.loaded.is_some() && self.next_stop(Direction::Forward).is_none() {
                    self.seek_nearest_shown(0);
                }
            }
            Action::Tick if !self.playing => {}
            Action::Tick => {
                self.hold_object();
                if let Some(seq) = self.next_stop(Direction::Forward) {
                    self.seek(seq);
                }
                self.playing = self.loaded.is_none() || self.next_stop(Direction::Forward).is_some();
            }
            Action::SetStepBy(step_by) => self.step_by = step_by,
            Action::StepAlong(thread) => (self.step_by, self.along) = (StepBy::Thread, thread),
            Action::ShowInternal(show) => {
                if show != self.index.borrow().show_internal {
                    let OtherIndex { index, packed } = self.other_index.take();
                    let index = self.index.replace(packed.map_or(index, |packed| packed.unpack()));
                    self.other_index.replace(OtherIndex { index, packed: None });
                }
                self.revision += 1;
                self.seek_nearest_shown(self.seq);
                self.pinned = self.pinned.filter(|object| self.index.borrow().object(*object).is_some());
                self.pinned_method.take_if(|method| !self.index.borrow().methods.entries().contains_key(method));
            }
            Action::Pin(object) => self.pinned = object,
            Action::Follow(object) => self.followed = object,
            Action::PinMethod(method) => (self.pinned_method, self.chosen_code) = (method, None),
            Action::ChooseCode(code) => (self.chosen_code, self.chosen_line) = (Some(code), None),
            Action::ChooseLine(line) => {
                self.chosen_line = (self.chosen_line.as_deref() != Some(&line)).then(|| line.into());
            }
            Action::ChooseView { view, instead_of } => self.chosen_view = Some((view.into(), Some(instead_of))),
            Action::KeepView(view) => self.chosen_view = Some((view.into(), None)),
            Action::Locate(file) => self.file = Some(file),
            Action::OpenShare { share, notes } => {
                self.share = Some(share.into());
                self.apply(Action::SetNotes(notes));
            }
            Action::Visit(moment) => {
                self.awaited_moment = Some(moment.into());
                self.go_to_awaited_moment();
            }
            Action::SetNotes(mut notes) => {
                notes.sort_by_key(|note| note.seq);
                self.notes = notes.into();
            }
        }
    }

    fn take_in_growth(&mut self) {
        self.revision += 1;
        if self.state.running().is_none() || self.index.borrow().shown().count_below(self.seq + 1) == 0 {
            self.seek_nearest_shown(self.seq);
        }
        self.go_to_awaited_finding();
        self.go_to_awaited_moment();
    }

    /// A story and an import have no picture before their end. Otherwise, the trace need only have passed the event,
    /// and have the things that the link names.
    fn go_to_awaited_moment(&mut self) {
        let length = self.recording.borrow().events().len() as u64;
        let is_there = |moment: &Moment| {
            let (recording, index) = (self.recording.borrow(), self.index.borrow());
            moment.seq.is_some_and(|seq| seq < length)
                && moment.object.is_none_or(|object| index.object(object).is_some())
                && moment.followed.is_none_or(|object| recording.object(object).is_some())
                && moment.method.is_none_or(|method| index.methods.entries().contains_key(&method))
                && moment.code.is_none_or(|code| recording.code(code).is_some())
        };
        let is_due = |moment: &Rc<Moment>| self.loaded.is_some() || self.has_picture() && is_there(moment);
        if let Some(moment) = self.awaited_moment.clone().filter(is_due) {
            self.awaited_moment = None;
            self.visit(Rc::unwrap_or_clone(moment));
        }
    }

    fn go_to_awaited_finding(&mut self) {
        if self.awaits_finding && (self.loaded.is_some() || !self.index.borrow().findings.is_empty()) {
            self.awaits_finding = false;
            let first = self.index.borrow().first_of_note(&self.recording.borrow());
            self.pause_at(first);
        }
    }

    /// Or else the first race of all.
    fn race_between(&self, [one, other]: [u32; 2]) -> Option<u64> {
        let (recording, index) = (self.recording.borrow(), self.index.borrow());
        let lines = |seq: u64| races::of_event(&recording, seq).map(|sides| sides.map(|side| side.line));
        let is_meant = |seq: &&u64| lines(**seq).is_some_and(|lines| lines == [one, other] || lines == [other, one]);
        index.races.iter().find(is_meant).or(index.races.first()).copied()
    }

    fn answer(&mut self, question: Question, until: Option<u64>) {
        let write = until.and_then(|until| Some(last_write(&self.recording.borrow(), question.place, until)?.seq));
        // The step that the write belongs to may be told in another view.
        let view = views::open_view(self);
        self.pause_at(write);
        self.chosen_view = Some((view.into(), None));
        self.question = Some(Question { is_answered: write.is_some(), ..question });
    }

    fn visit(&mut self, moment: Moment) {
        if moment.internals {
            self.apply(Action::ShowInternal(true));
        }
        if moment == Moment::default() {
            return;
        }
        self.pause_at(moment.seq);
        match moment.step.map(|step| step.min(self.chapters.len().saturating_sub(1))) {
            Some(step) if moment.seq.is_none() => self.go_to_chapter(step),
            None if moment.seq.is_none() => {}
            step => self.open_chapter = step.unwrap_or_else(|| self.latest_chapter()),
        }
        let (recording, index) = (self.recording.borrow(), self.index.borrow());
        self.chosen_view = moment.view.map(|view| (view.into(), None));
        self.pinned = moment.object.filter(|object| index.object(*object).is_some());
        self.followed = moment.followed.filter(|object| recording.object(*object).is_some());
        self.pinned_method = moment.method.filter(|method| index.methods.entries().contains_key(method));
        self.chosen_code = moment.code.filter(|code| recording.code(*code).is_some());
    }

    fn go_to_opening(&mut self) -> Result<(), String> {
        let first_finding = evidence::first_seq(&self.recording.borrow());
        first_finding.inspect(|seq| self.seek(*seq));
        let Some(walkthrough) = &self.walkthrough else { return Ok(()) };
        if let Some(Outcome::Rejected { message } | Outcome::Stopped { message }) = self.recording.borrow().outcome() {
            return Err(message.clone());
        }
        self.chapters = walkthrough.locate_steps(&self.recording.borrow()).map_err(|error| error.to_string())?.into();
        self.go_to_chapter(0);
        Ok(())
    }

    fn go_to_chapter(&mut self, step: usize) {
        let Some(&seq) = self.chapters.get(step) else { return };
        let has_turned = std::mem::replace(&mut self.open_chapter, step) != step;
        self.chosen_view.take_if(|(_, instead_of)| has_turned && instead_of.is_none());
        self.question = None;
        self.pause_at(Some(seq));
    }

    /// Left to itself, the Heap view would go on to other objects than the one that is stepped along.
    fn hold_object(&mut self) {
        if self.step_by == StepBy::Object && views::is_heap_open(self) {
            self.followed = views::object_on_show(self);
        }
    }

    fn pause_at(&mut self, seq: Option<u64>) {
        self.playing = false;
        if let Some(seq) = seq {
            self.seek(seq);
        }
    }

    fn seek_nearest_shown(&mut self, seq: u64) {
        let nearest = {
            let index = self.index.borrow();
            index.shown().get(index.position(seq))
        };
        self.seek(nearest.unwrap_or(seq));
    }

    fn seek(&mut self, seq: u64) {
        // A link or a note can name any number.
        let seq = seq.min((self.recording.borrow().events().len() as u64).saturating_sub(1));
        self.chosen_code.take_if(|_| seq != self.seq);
        self.chosen_line.take_if(|_| seq != self.seq);
        self.question.take_if(|_| seq != self.seq);
        let chapter = self.chapter();
        (self.seq, self.is_scrubbed) = (seq, false);
        self.follow_picture();
        // A link's view is for the step that it opens at.
        let has_turned = self.chapter() != chapter;
        self.chosen_view.take_if(|(_, instead_of)| has_turned && instead_of.is_none());
        self.state = self.recording.borrow().state_at(seq);
    }
}
