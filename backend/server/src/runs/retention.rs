//! Which runs, or searches, the server remembers: all that are unfinished, and those that ended last.

use std::collections::VecDeque;
use std::sync::Arc;

pub trait Ending {
    fn has_ended(&self) -> bool;

    /// The memory that `ended` take together, if that can be much.
    fn retained_bytes(_ended: &VecDeque<Arc<Self>>) -> usize {
        0
    }
}

const MAX_RETAINED_BYTES: usize = 512 << 20;

pub struct Retention<T> {
    unfinished: Vec<Arc<T>>,
    /// In the order in which they ended, so that a long run is not forgotten as soon as it is over.
    ended: VecDeque<Arc<T>>,
    max_ended: usize,
}

impl<T: Ending> Retention<T> {
    pub fn new(max_ended: usize) -> Self {
        Self { unfinished: Vec::new(), ended: VecDeque::new(), max_ended }
    }

    pub fn add(&mut self, new: Arc<T>) {
        self.unfinished.push(new);
        self.forget_excess();
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<T>> {
        self.unfinished.iter().chain(&self.ended)
    }

    /// To be called whenever one has ended.
    pub fn forget_excess(&mut self) {
        self.ended.extend(self.unfinished.extract_if(.., |it| it.has_ended()));
        while self.ended.len() > self.max_ended
            || self.ended.len() > 1 && T::retained_bytes(&self.ended) > MAX_RETAINED_BYTES
        {
            self.ended.pop_front();
        }
    }
}
