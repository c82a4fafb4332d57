//! What the playground has asked of the server, and what has come of it.

use std::rc::Rc;

use hotglass_shared::api::{Problem, RunRequest};
use yew::Reducible;

use crate::address;
use crate::load::Source;
use crate::moment::Moment;

#[derive(Clone, Default)]
pub struct Bench {
    /// Counts runs, so that a late answer to an earlier one is dropped.
    pub attempt: u32,
    pub is_compiling: bool,
    pub problem: Option<Rc<Problem>>,
    /// The number of the opening, which gives each a new screen.
    pub shown: Option<(u32, Source)>,
    /// Of the run on the screen, and of the last one that differed.
    pub requests: [Option<Rc<RunRequest>>; 2],
    pub compares: bool,
    pub search: Option<RunRequest>,
    pub line: Option<u32>,
}

pub enum Change {
    Begin,
    Started { attempt: u32, request: RunRequest, run: Result<String, Problem>, compares: bool },
    Open(Source),
    Search(Option<RunRequest>),
    Line(Option<u32>),
}

impl Reducible for Bench {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut bench = Self::clone(&self);
        match change {
            Change::Begin => (bench.attempt, bench.is_compiling, bench.search) = (self.attempt + 1, true, None),
            Change::Started { attempt, .. } if attempt != self.attempt => return self,
            Change::Started { run: Err(problem), .. } => {
                (bench.is_compiling, bench.problem) = (false, Some(problem.into()))
            }
            Change::Started { request, run: Ok(id), compares, .. } => {
                bench.show(Source::Run { id, walkthrough: request.walkthrough.clone() }, request);
                bench.compares = compares;
            }
            Change::Open(source) => match source.clone() {
                Source::Variation { request, .. } => bench.show(source, *request),
                _ => bench.shown = Some((self.shown.as_ref().map_or(0, |(number, _)| number + 1), source)),
            },
            Change::Search(request) => bench.search = request,
            Change::Line(line) if line == self.line => return self,
            Change::Line(line) => bench.line = line,
        }
        bench.into()
    }
}

impl Bench {
    fn show(&mut self, source: Source, request: RunRequest) {
        // The place in the address is for the first run after a reload.
        if self.shown.is_some() {
            address::set_parameters(&Moment::default().parameters());
        }
        if self.requests[0].as_deref() != Some(&request) {
            self.requests = [Some(request.into()), self.requests[0].take()];
        }
        self.shown = Some((self.shown.as_ref().map_or(0, |(number, _)| number + 1), source));
        (self.is_compiling, self.compares, self.problem, self.search) = (false, false, None, None);
    }
}
