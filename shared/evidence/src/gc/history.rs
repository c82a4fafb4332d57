//! Counts every collection, and keeps a sample that spans the whole log.

use hotglass_explain::imported::Describe;
use hotglass_trace::evidence::{Collection, Collections};

use super::KIND;
use crate::journal::Journal;
use crate::line::Line;

const MAX_SAMPLED: usize = 1_000;
const MAX_FAILURES: usize = 200;
const MAX_THRESHOLDS: usize = 100_000;

#[derive(Default)]
pub struct History {
    pub is_present: bool,
    pub totals: Collections,
    failures: Vec<Collection>,
    /// Every 2^`halvings`th collection, failures aside, is in `totals.kept`.
    halvings: u32,
    others: u64,
    /// These two are kept even where the sample passes them over.
    last: Option<Collection>,
    most_promoting: Option<Collection>,
}

impl History {
    pub fn count(&self) -> u64 {
        self.others + self.totals.promotion_failures
    }

    pub fn name_collector(&mut self, name: &str) {
        self.is_present = true;
        self.totals.collector.get_or_insert_with(|| name.to_owned());
    }

    pub fn is_of(&self, collector: &str) -> bool {
        self.totals.collector.as_deref() == Some(collector)
    }

    /// The latest collection, if it is kept, for what is logged after its end.
    pub fn latest(&mut self) -> Option<&mut Collection> {
        let number = self.count().checked_sub(1)?;
        let kept = self.totals.kept.last_mut().into_iter().chain(self.failures.last_mut());
        kept.chain(&mut self.last).find(|it| it.number == number)
    }

    /// `end` is the line that completes it, unless it is cut off.
    pub fn add(&mut self, collection: Collection, end: Option<(&Line, &mut Journal)>) {
        if !collection.is_young && !collection.is_full {
            return;
        }
        self.is_present = true;
        self.count_in(&collection);
        let is_kept = if collection.promotion_failed {
            self.failures.len() < MAX_FAILURES
        } else {
            self.others += 1;
            (self.others - 1).trailing_zeros() >= self.halvings
        };
        let is_record = collection.promoted_bytes > self.most_promoting.as_ref().and_then(|it| it.promoted_bytes);
        if let Some((line, journal)) = end {
            journal.tell(KIND, line, is_kept || is_record, || collection.describe());
        }
        if is_record {
            self.most_promoting = Some(collection.clone());
        }
        if is_kept {
            if collection.promotion_failed { &mut self.failures } else { &mut self.totals.kept }.push(collection);
        } else {
            self.last = Some(collection);
        }
        if self.totals.kept.len() == MAX_SAMPLED {
            self.totals.kept = std::mem::take(&mut self.totals.kept).into_iter().step_by(2).collect();
            self.halvings += 1;
        }
    }

    pub fn finish(mut self) -> Option<Collections> {
        self.totals.kept.append(&mut self.failures);
        self.totals.kept.extend(self.last.into_iter().chain(self.most_promoting));
        self.totals.kept.sort_by_key(|collection| collection.line);
        self.totals.kept.dedup_by_key(|collection| collection.line);
        self.is_present.then_some(Collections { stride: 1 << self.halvings, ..self.totals })
    }

    fn count_in(&mut self, collection: &Collection) {
        let totals = &mut self.totals;
        totals.young += u64::from(collection.is_young);
        totals.full += u64::from(collection.is_full);
        totals.promotion_failures += u64::from(collection.promotion_failed);
        if let Some(lowered) = collection.threshold.filter(|_| collection.threshold < collection.max_threshold) {
            totals.lowered_thresholds += 1;
            totals.lowest_threshold = Some(totals.lowest_threshold.map_or(lowered, |lowest| lowest.min(lowered)));
        }
        totals.age_rows += collection.ages.iter().filter(|bytes| **bytes > 0).count() as u64;
        totals.max_age = totals.max_age.max(collection.ages.len() as u8);
        totals.thresholds.extend(collection.threshold.filter(|_| totals.thresholds.len() < MAX_THRESHOLDS));
    }
}
