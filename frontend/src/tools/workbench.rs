//! What passes between the playground's editor and the screen of its run.

use std::rc::Rc;

use hotglass_api::{Diagnostic, Problem, RunRequest};
use yew::prelude::*;

use crate::load::{Arrival, TraceFile};
use crate::player::{Action, Direction, PlayerHandle};
use crate::races::{self, RacingLine};
use crate::trouble::{self, Trouble, use_troubles};

/// What the playground tells the screen of its run.
#[derive(Clone, PartialEq)]
pub struct Workbench {
    /// The program and the settings that are in the editor now.
    pub draft: Rc<RunRequest>,
    /// The run on the screen is of other code or settings than `draft`.
    pub is_outdated: bool,
    pub has_bad_seed: bool,
    pub previous: Option<Rc<RunRequest>>,
    /// The reader ran it in order to compare it.
    pub compares: bool,
    pub run_and_compare: Callback<()>,
    pub show_line: Callback<Option<u32>>,
    pub show_run: Callback<RunNews>,
    /// Takes what a search had against `draft`.
    pub refuse: Callback<Problem>,
}

/// What the screen tells the playground of its run.
#[derive(Clone, Default, PartialEq)]
pub struct RunNews {
    /// The run's id, until it has ended.
    pub running: Option<String>,
    pub races: Vec<RacingLine>,
    /// Where it threw, could not go on, or was stopped.
    pub marks: Vec<Diagnostic>,
}

/// In the playground, a run opens where there is something to see, and the editor is told of it.
#[hook]
pub fn use_workbench(player: &PlayerHandle) {
    let (workbench, troubles) = (use_context::<Workbench>(), use_troubles(player));
    let scene = player.scene();
    let (position, is_cut_off) = (scene.index.position(scene.seq), trouble::is_cut_off(&scene));
    let arrival = (position == 0 && !player.playing).then(|| match scene.index.findings[..] {
        [] if is_cut_off => Action::SeekEnd(Direction::Forward),
        _ => Action::Arrive(Arrival::AtFinding),
    });
    use_effect_with(workbench.is_some() && player.loaded.is_some(), {
        let player = player.dispatcher();
        move |has_ended| arrival.filter(|_| *has_ended).into_iter().for_each(|arrival| player.dispatch(arrival))
    });

    let news = RunNews {
        running: player.file.as_ref().filter(|_| player.loaded.is_none()).and_then(TraceFile::run).map(str::to_owned),
        races: races::in_trace(&scene.recording, &scene.index.races),
        marks: troubles.iter().flat_map(Trouble::marks).collect(),
    };
    use_effect_with((workbench.as_ref().map(|workbench| workbench.show_run.clone()), news), |(show_run, news)| {
        show_run.iter().for_each(|show_run| show_run.emit(news.clone()));
    });
    // The last event may lie far before where the run was cut off, and must not draw the editor away from there.
    let event = scene.event().filter(|_| !is_cut_off || position + 1 < scene.index.shown().len());
    let line = event.and_then(|event| scene.line_of(scene.program_frame(event.thread)?));
    use_effect_with((workbench, line), |(workbench, line)| {
        workbench.iter().for_each(|workbench| workbench.show_line.emit(*line));
    });
}
