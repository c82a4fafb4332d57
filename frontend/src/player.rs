//! The viewer's state, and what can be asked of it. Every change to it is an [`Action`].

mod action;
mod chapters;
mod heap;
mod index;
mod jvmti;
mod methods;
mod seqs;
mod step;
mod survey;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use hotglass_api::{Note, RunRequest};
use hotglass_explain::walkthrough::{Run, Step, Walkthrough};
use hotglass_trace::ids::{CodeId, MethodId, ObjectId, ThreadId};
use hotglass_trace::last_write::Place;
use hotglass_trace::record::Header;
use hotglass_trace::recording::Recording;
pub use hotglass_trace::state::Activity;
use hotglass_trace::state::State;
use hotglass_trace::x86::Syntax;
use yew::prelude::*;

pub use self::action::Action;
pub use self::index::Index;
use self::index::PackedIndex;
pub use self::methods::{Level, level_tone};
pub use self::seqs::Seqs;
pub use self::step::{Direction, StepBy};
use crate::code::ChosenLine;
use crate::load::{Origin, TraceFile};
use crate::moment::Moment;
use crate::scene::Scene;
use crate::views::{self, Filter};

#[derive(Clone, Default)]
pub struct Player {
    // These three are too large to copy, so all versions of a player share them and `revision` tells that they changed.
    recording: Rc<RefCell<Recording>>,
    index: Rc<RefCell<Index>>,
    /// For the other setting of "Library internals", since a long trace cannot be indexed again in a moment.
    other_index: Rc<RefCell<OtherIndex>>,
    pub revision: u32,
    /// `None` while records are still to come.
    pub loaded: Option<Result<(), String>>,
    pub walkthrough: Option<Rc<Walkthrough>>,
    /// The runs that the walkthrough tells of.
    pub runs: Rc<[Run]>,
    /// The walkthrough whose program this is, even if its story does not fit this run.
    pub program_of: Option<Rc<str>>,
    /// How a run that a tool started came about.
    pub origin: Rc<Origin>,
    pub shows_turns: bool,
    /// The picture is to go to the first finding, which may be long before the run's end.
    awaits_finding: bool,
    /// Where a link wants the picture, until the trace has come that far.
    awaited_moment: Option<Rc<Moment>>,
    /// The `seq` of each step of the walkthrough, once its run has ended. A story can go back in time.
    pub chapters: Rc<[u64]>,
    /// The step that is being read.
    open_chapter: usize,
    /// The picture shows the `state` after this event.
    pub seq: u64,
    state: State,
    pub playing: bool,
    /// Whether the timeline brought the picture here. It then has nothing to do with the one before, so nothing glides.
    pub is_scrubbed: bool,
    pub step_by: StepBy,
    /// The thread to step along, instead of that of the event on show.
    pub along: Option<ThreadId>,
    /// The object to show, instead of the one that the latest event was about.
    pub pinned: Option<ObjectId>,
    /// Likewise in the heap.
    pub followed: Option<ObjectId>,
    pub pinned_method: Option<MethodId>,
    /// The nmethod that the reader asked to see, until the picture moves.
    pub chosen_code: Option<CodeId>,
    /// Likewise the line whose code is lit.
    pub chosen_line: Option<Rc<ChosenLine>>,
    /// The view that the reader asked for, by its name in links, and the step's own view that it overruled.
    pub chosen_view: Option<ChosenView>,
    /// Where the trace's bytes can be had again.
    pub file: Option<TraceFile>,
    /// The share that was opened.
    pub share: Option<Rc<str>>,
    /// In the order of their events.
    pub notes: Rc<Vec<Note>>,
    pub syntax: Syntax,
    /// The percentage of an import that has been read.
    pub progress: Option<u32>,
    /// The "why?" that led here, until the picture moves on.
    pub question: Option<Question>,
    pub filter: Rc<Filter>,
}

struct OtherIndex {
    index: Index,
    /// The worker's latest, which takes the place of `index` if that is ever wanted.
    packed: Option<PackedIndex>,
}

impl Default for OtherIndex {
    fn default() -> Self {
        Self { index: Index::new(true), packed: None }
    }
}

type ChosenView = (Rc<str>, Option<&'static str>);

#[derive(Clone)]
pub struct Question {
    pub place: Place,
    /// Where the first of a series of questions was asked, and in which view.
    pub seq: u64,
    view: Option<ChosenView>,
    pub is_answered: bool,
}

pub type PlayerHandle = UseReducerHandle<Player>;

/// The player of the screen that the component is on.
#[hook]
pub fn use_player() -> PlayerHandle {
    use_context().expect("the screen provides a player")
}

/// A listener that dispatches what `action` makes of its argument.
pub fn on<T: 'static>(player: &PlayerHandle, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
    let player = player.dispatcher();
    Callback::from(move |argument| player.dispatch(action(argument)))
}

impl Reducible for Player {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut player = Self::clone(&self);
        // A view may be drawing from the recording as it dispatches.
        player.recording.try_borrow_mut().into_iter().for_each(|mut recording| recording.forget_unpacked());
        player.apply(action);
        Rc::new(player)
    }
}

/// Each action makes a new player, so identity is all that Yew needs to compare.
impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Player {
    pub fn scene(&self) -> Scene<'_> {
        Scene { recording: self.recording.borrow(), index: self.index.borrow(), state: &self.state, seq: self.seq }
    }

    /// The object that views of one object show.
    pub fn object(&self) -> Option<ObjectId> {
        self.pinned.or_else(|| self.index.borrow().object_in_focus(&self.recording.borrow(), self.seq))
    }

    /// The method that views of one method show.
    pub fn method(&self) -> Option<MethodId> {
        let chosen = self.chosen_code.and_then(|code| Some(self.recording.borrow().code(code)?.method));
        let in_focus = || self.index.borrow().methods.in_focus(self.seq);
        chosen.or(self.pinned_method).or_else(|| self.running_method()).or_else(in_focus)
    }

    /// At an event that is about no method, the one whose compiled code its thread is in.
    fn running_method(&self) -> Option<MethodId> {
        let scene = self.scene();
        let event = scene.event().filter(|event| scene.recording.method_of(event).is_none())?;
        let method = scene.recording.code(scene.program_frame(event.thread)?.code?)?.method;
        scene.index.methods.entries().contains_key(&method).then_some(method)
    }

    /// The walkthrough's step, if the picture stands at its very event.
    pub fn step_on_show(&self) -> Option<&Step> {
        self.walkthrough.as_ref()?.steps.get(self.chapters.iter().position(|seq| *seq == self.seq)?)
    }

    pub fn is_import(&self) -> bool {
        self.recording.borrow().evidence().is_some()
    }

    /// Whether there is a picture to draw. A walkthrough has none until its steps are located.
    pub fn has_picture(&self) -> bool {
        !self.index.borrow().shown().is_empty()
            && (self.walkthrough.is_none() && !self.is_import() || self.loaded.is_some())
    }

    /// The event that a step would lead to.
    pub fn next_stop(&self, direction: Direction) -> Option<u64> {
        let recording = self.recording.borrow();
        let current = recording.event(self.seq)?;
        let object = (self.step_by == StepBy::Object).then(|| views::object_on_show(self)).flatten();
        let subjects = (self.along.unwrap_or(current.thread), object);
        self.step_by.next_stop(&recording, self.index.borrow().shown(), self.seq, subjects, direction)
    }

    pub fn moment(&self, view: Option<&str>) -> Moment {
        Moment {
            seq: Some(self.seq),
            step: self.chapter().filter(|open| *open != self.latest_chapter()),
            view: view.map(str::to_owned),
            object: self.pinned,
            followed: self.followed,
            method: self.pinned_method,
            code: self.chosen_code,
            internals: self.index.borrow().show_internal,
        }
    }

    /// What would start this run again, if the server can.
    pub fn request(&self) -> Option<RunRequest> {
        let recording = self.recording.borrow();
        let Header { program, settings, .. } = recording.header()?;
        let request = match (&self.program_of, program.sources.as_slice()) {
            (Some(id), _) => RunRequest::walkthrough(&**id),
            (None, [source]) => RunRequest {
                file_name: Some(source.name.clone()),
                main_class: Some(program.main_class.clone()),
                ..RunRequest::source(&source.text)
            },
            _ => return None,
        };
        Some(RunRequest { settings: Some(settings.clone()), ..request })
    }
}
