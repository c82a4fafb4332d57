//! A run as the systematic searches see it: which thread took each step, and what the step did that others could notice.
//!
//! A step runs from one choice point that matters to the next. Two runs with the same steps, in which the steps that
//! conflict come in the same order, end alike.

use hotglass_trace::ids::ThreadId;

use crate::Location;

/// A longer run is not kept.
const MAX_EFFECTS: usize = 1 << 20;

#[derive(Default)]
pub struct Steps {
    /// Each step's thread, and where its effects begin.
    steps: Vec<(ThreadId, u32)>,
    effects: Vec<Effect>,
    /// It holds the whole run so far.
    is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    On(Location, Use),
    /// The step starts this thread, or ends its wait.
    Enables(ThreadId),
    /// The model cannot say what the step touches.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Access {
        is_write: bool,
        commutes: bool,
        is_copy: bool,
    },
    /// Of a lock.
    Acquire,
    Release,
    /// The lock is taken, so the thread parks. That changes nothing: it could as well have come later.
    Contend,
}

impl Steps {
    /// The first step is what the first thread does before its first choice.
    pub fn begin_run(&mut self, is_wanted: bool) {
        self.steps.clear();
        self.effects.clear();
        self.is_whole = is_wanted;
        self.begin_step(ThreadId(0));
    }

    #[inline]
    pub fn begin_step(&mut self, thread: ThreadId) {
        self.is_whole &= self.steps.len() + self.effects.len() < MAX_EFFECTS;
        if self.is_whole {
            self.steps.push((thread, self.effects.len() as u32));
        }
    }

    #[inline]
    pub fn add(&mut self, effect: Effect) {
        self.is_whole &= self.effects.len() < MAX_EFFECTS;
        if self.is_whole {
            self.effects.push(effect);
        }
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    pub fn thread(&self, step: usize) -> ThreadId {
        self.steps[step].0
    }

    pub fn effects(&self, step: usize) -> &[Effect] {
        let end = self.steps.get(step + 1).map_or(self.effects.len(), |&(_, start)| start as usize);
        &self.effects[self.steps[step].1 as usize..end]
    }

    /// One more than the highest thread that takes a step or is enabled.
    pub fn thread_count(&self) -> usize {
        let enabled = self.effects.iter().filter_map(|effect| match effect {
            Effect::Enables(thread) => Some(*thread),
            _ => None,
        });
        self.steps.iter().map(|&(thread, _)| thread).chain(enabled).max().map_or(0, |last| last.0 as usize + 1)
    }

    /// Whether the step did nothing but find a lock taken.
    pub fn is_futile(&self, step: usize) -> bool {
        let effects = self.effects(step);
        !effects.is_empty() && effects.iter().all(|effect| matches!(effect, Effect::On(_, Use::Contend)))
    }
}

impl Use {
    pub const WRITE: Self = Self::Access { is_write: true, commutes: false, is_copy: false };

    /// Whether the order of two uses of one location can matter.
    pub fn conflicts_with(self, other: Self) -> bool {
        (self.is_write() || other.is_write()) && !(self.commutes() && other.commutes())
    }

    pub fn is_write(self) -> bool {
        matches!(self, Self::Access { is_write: true, .. } | Self::Acquire | Self::Release)
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::Access { commutes: true, .. })
    }
}
