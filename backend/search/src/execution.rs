//! The search's side of one run: it makes the choices, and keeps all that the model reports about them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::rc::Rc;

use hotglass_trace::exploration::RacingAccess;
use hotglass_trace::ids::ThreadId;
use hotglass_trace::schedule::{Choice, Schedule};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::choice::{ChoicePoint, Chooser, Replay, Scope};
use crate::steps::{Effect, Steps, Use};
use crate::{
    Assumption, Decision, Edge, Gap, HappensBefore, Liberty, Location, Noticed, Readiness, Site, Subject, SwitchCause,
    SwitchPoint, Touch, Variable,
};

/// All of the lock protocols' words count as this one.
const PROTOCOLS: Location = Location { object: 0, offset: u64::MAX };

pub struct Execution {
    chooser: Rc<RefCell<dyn Chooser>>,
    scope: Scope,
    /// Repeats the run so far. It has only the choices that changed something.
    pub(crate) schedule: Schedule,
    pub(crate) preemptions: u32,
    /// How many of its choices are in the middle of a lock, or wake one of the model's own threads.
    pub(crate) intrusions: u32,
    /// How many choice points it has passed.
    pub(crate) points: u64,
    /// The variable of the last switch point, if that was passed over because it is not contended.
    passed_over: Option<Variable>,
    pub knowledge: Box<Knowledge>,
    pub assumptions: BTreeSet<Assumption>,
    pub gaps: BTreeSet<Gap>,
    /// The work that the run did before it had two threads to choose between.
    pub setup_work: u64,
    pub taken: LibertiesTaken,
    /// Some thread could have been seen to load before an earlier store of its own had reached memory.
    pub(crate) could_hold_stores: bool,
    /// For each thread, a digest of the program's variables that it uses. Threads with the same are alike.
    pub(crate) signatures: Vec<u64>,
    pub(crate) races: Vec<FoundRace>,
}

/// What one run hands on to the next.
#[derive(Default)]
pub struct Knowledge {
    pub order: HappensBefore,
    pub(crate) steps: Steps,
    /// The program can tell how its locks work inside, for example by seeing that a thread is blocked.
    pub sees_inside_locks: bool,
    known_races: FxHashSet<([Site; 2], LibertiesTaken)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LibertiesTaken {
    /// The ready threads have been held up until a long sleep or timeout was over.
    pub stall: bool,
    /// A long wait, join or park has been made to time out.
    pub(crate) timeout: bool,
    pub(crate) wakeup: bool,
}

pub(crate) struct FoundRace {
    pub variable: String,
    pub accesses: [RacingAccess; 2],
    pub taken: LibertiesTaken,
}

/// What a thread does to a lock that it does not hold already, or holds only once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LockUse {
    Acquire,
    Release,
    /// It finds the lock taken, and is about to park.
    Contend,
}

impl Execution {
    /// `terms` gives all of the schedule but its choices.
    pub(crate) fn new(
        chooser: Rc<RefCell<dyn Chooser>>,
        scope: Scope,
        terms: Schedule,
        mut knowledge: Box<Knowledge>,
    ) -> Self {
        knowledge.order.begin_run();
        knowledge.steps.begin_run(scope.keeps_steps);
        Self {
            chooser,
            scope,
            schedule: Schedule { choices: Vec::new(), ..terms },
            preemptions: 0,
            intrusions: 0,
            points: 0,
            passed_over: None,
            knowledge,
            assumptions: BTreeSet::new(),
            gaps: BTreeSet::new(),
            setup_work: 0,
            taken: LibertiesTaken::default(),
            could_hold_stores: false,
            signatures: Vec::new(),
            races: Vec::new(),
        }
    }

    pub fn replaying(schedule: &Schedule) -> Self {
        let mut replay = Replay::default();
        replay.load(&schedule.choices);
        Self::new(Rc::new(RefCell::new(replay)), Scope::EVERYTHING, schedule.clone(), Box::default())
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    #[inline]
    pub fn switches_inside_locks(&self) -> bool {
        self.scope.inside_locks
    }

    /// The run has gone as far as it is wanted, and the model is to end it.
    #[inline]
    pub fn is_deep_enough(&self) -> bool {
        self.scope.depth.is_some_and(|depth| self.points >= depth)
    }

    #[inline(always)]
    pub fn choose(&mut self, point: &SwitchPoint) -> Decision {
        self.could_hold_stores |= point.buffer.holdable != 0;
        if point.is_inside_lock && !self.scope.inside_locks {
            return point.default.into();
        }
        let is_last_chance_to_hold = self.scope.holds && point.buffer.will_drain && point.buffer.holdable != 0;
        match point.subject {
            _ if self.scope.everything || is_last_chance_to_hold => {}
            Subject::Variable(variable, _) if !self.knowledge.order.is_contended(variable) => {
                self.passed_over = Some(variable);
                return point.default.into();
            }
            Subject::Unlock(lock)
                if (self.scope.is_bounded || self.scope.inside_locks) && self.knowledge.order.is_contended(lock) => {}
            Subject::Unlock(_) | Subject::Fence => return point.default.into(),
            _ => {}
        }
        self.ask(point)
    }

    /// The running thread has made an access, at `position` as the model counts.
    #[inline]
    pub fn touch(&mut self, thread: ThreadId, touch: &Touch, position: u64) -> Noticed {
        let noticed = self.knowledge.order.touch(thread, touch, position);
        if !touch.variable.is_of_library {
            self.signatures.resize(self.signatures.len().max(thread.0 as usize + 1), 0);
            self.signatures[thread.0 as usize] |= 1 << (FxBuildHasher.hash_one((touch.variable, touch.is_write)) % 64);
        }
        if noticed.is_contended {
            // Within a step an array counts as one location, so that a copy is one effect.
            let location = touch.elements.map_or(touch.location, |_| Location { offset: 1, ..touch.location });
            let (is_write, commutes, is_copy) = (touch.is_write, touch.commutes, touch.elements > Some(1));
            self.affect(Effect::On(location, Use::Access { is_write, commutes, is_copy }));
        }
        noticed
    }

    /// `lock` is a write of the lock's word. Gives the release that an acquisition follows, if that is news to the thread.
    pub fn use_lock(&mut self, thread: ThreadId, lock: &Touch, deed: LockUse, position: u64) -> Option<Edge> {
        let Knowledge { order, steps, .. } = &mut *self.knowledge;
        if order.touch(thread, lock, position).is_contended {
            let on_lock = |deed| Effect::On(lock.location, deed);
            match deed {
                LockUse::Contend => steps.add(on_lock(Use::Contend)),
                _ if lock.commutes => {
                    steps.add(on_lock(Use::Access { is_write: true, commutes: true, is_copy: false }))
                }
                LockUse::Acquire => steps.add(on_lock(Use::Acquire)),
                LockUse::Release => steps.add(on_lock(Use::Release)),
            }
        }
        if deed == LockUse::Release {
            order.release(thread, lock.location, position);
        }
        // The order of uses that commute is not searched, so it must hide no race.
        (deed == LockUse::Acquire && !lock.commutes).then(|| order.acquire(thread, lock.location))?
    }

    /// A lock protocol has used `header`, or without one some other word of its own.
    #[inline]
    pub fn touch_inside_lock(&mut self, thread: ThreadId, header: Option<&Touch>) {
        let is_contended = header.is_none_or(|header| self.knowledge.order.touch(thread, header, 0).is_contended);
        if is_contended && self.scope.inside_locks {
            self.knowledge.steps.add(Effect::On(PROTOCOLS, Use::WRITE));
        }
    }

    /// The running thread does something whose order with any step of another could matter.
    pub fn touch_everything(&mut self) {
        self.knowledge.steps.add(Effect::Everything);
    }

    /// The running thread starts `thread`, or ends its wait.
    pub fn enable(&mut self, thread: ThreadId) {
        self.knowledge.steps.add(Effect::Enables(thread));
    }

    /// True once in a search for each pair of sites, and again if the pair is met with other liberties taken.
    #[inline]
    pub fn is_new_race(&mut self, one: Site, other: Site) -> bool {
        self.knowledge.known_races.insert(([one.min(other), one.max(other)], self.taken))
    }

    pub fn report_race(&mut self, variable: String, accesses: [RacingAccess; 2]) {
        self.races.push(FoundRace { variable, accesses, taken: self.taken });
    }

    /// An effect that has no switch point of its own makes the last one matter.
    #[inline]
    fn affect(&mut self, effect: Effect) {
        if let Some(variable) = self.passed_over.take() {
            self.knowledge.order.mark_contended(variable);
        }
        self.knowledge.steps.add(effect);
    }

    fn ask(&mut self, point: &SwitchPoint) -> Decision {
        if self.is_deep_enough() {
            return point.default.into();
        }
        (self.points, self.passed_over) = (self.points + 1, None);
        let offered = ChoicePoint { point, scope: &self.scope, steps: &self.knowledge.steps };
        let wanted = self.chooser.borrow_mut().choose(&offered).filter(|wanted| wanted.next != point.default);
        // A schedule that was made for another run can name a thread that is not to be had.
        let chosen = wanted.and_then(|wanted| offered.find_alternative(|other| other.thread == wanted.next));
        let mut decision = Decision::from(point.default);
        if let Some((chosen, wanted)) = chosen.zip(wanted) {
            let (next, held) = (chosen.thread, wanted.held.min(point.buffer.stores));
            decision = Decision { next, held };
            self.schedule.choices.push(Choice { thread: point.thread, point: point.number, next, held });
            self.intrusions += u32::from(point.is_inside_lock || chosen.readiness == Readiness::Periodic);
            self.taken.timeout |= chosen.readiness == Readiness::Liberty(Liberty::Timeout);
            self.taken.wakeup |= chosen.readiness == Readiness::Liberty(Liberty::Wakeup);
        }
        self.preemptions += u32::from(match point.cause {
            SwitchCause::Expiry => decision.next != point.thread,
            _ => chosen.is_some_and(|chosen| chosen.preempts),
        });
        if point.cause != SwitchCause::Notify {
            self.knowledge.steps.begin_step(decision.next);
        }
        decision
    }
}
