//! The search's side of one run: it makes the choices, and keeps all that the model reports about them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use hotglass_trace::ids::ThreadId;
use hotglass_trace::schedule::{Choice, Schedule};

use crate::choice::Replay;
use crate::{Assumption, ChoicePoint, Chooser, Contention, Gap, SwitchCause};

pub struct Execution {
    chooser: Rc<RefCell<dyn Chooser>>,
    /// Repeats the run so far. It has only the choices that changed something.
    pub(crate) schedule: Schedule,
    pub(crate) preemptions: u32,
    pub contention: Contention,
    pub assumptions: BTreeSet<Assumption>,
    pub gaps: BTreeSet<Gap>,
    /// The work that the run did before it had two threads to choose between.
    pub setup_work: u64,
    /// The ready threads have been held up until a long sleep or timeout was over.
    pub has_stalled: bool,
    /// A long wait, join or park has been made to time out.
    pub(crate) has_cut_timeout_short: bool,
}

impl Execution {
    /// `terms` gives all of the schedule but its choices.
    pub(crate) fn new(chooser: Rc<RefCell<dyn Chooser>>, terms: &Schedule, contention: Contention) -> Self {
        Self {
            chooser,
            schedule: Schedule { choices: Vec::new(), ..terms.clone() },
            preemptions: 0,
            contention,
            assumptions: BTreeSet::new(),
            gaps: BTreeSet::new(),
            setup_work: 0,
            has_stalled: false,
            has_cut_timeout_short: false,
        }
    }

    pub fn replaying(schedule: &Schedule) -> Self {
        let mut replay = Replay::default();
        replay.load(&schedule.choices);
        Self::new(Rc::new(RefCell::new(replay)), schedule, Contention::default())
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// The thread that is to run.
    #[inline(always)]
    pub fn choose(&mut self, point: &ChoicePoint) -> ThreadId {
        let wanted = self.chooser.borrow_mut().choose(point).filter(|&wanted| wanted != point.default);
        if wanted.is_none() && point.cause != SwitchCause::Expiry { point.default } else { self.switch(point, wanted) }
    }

    fn switch(&mut self, point: &ChoicePoint, wanted: Option<ThreadId>) -> ThreadId {
        // A schedule that was made for another run can name a thread that is not to be had.
        let chosen = wanted.and_then(|wanted| point.find_alternative(|other| other.thread == wanted));
        if let Some(chosen) = chosen {
            self.schedule.choices.push(Choice {
                thread: point.thread,
                point: point.number,
                next: chosen.thread,
                held: 0,
            });
            self.has_cut_timeout_short |= chosen.cuts_timeout_short;
        }
        let next = chosen.map_or(point.default, |chosen| chosen.thread);
        self.preemptions += u32::from(match point.cause {
            SwitchCause::Expiry => next != point.thread,
            _ => chosen.is_some_and(|chosen| chosen.preempts),
        });
        next
    }
}
