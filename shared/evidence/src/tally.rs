//! Counts by name.

use std::collections::BTreeMap;

use hotglass_trace::evidence::Counted;

use super::scan;

const MAX_NAMES: usize = 5_000;
const OTHERS: &str = "(others)";

#[derive(Default)]
pub struct Tally(BTreeMap<String, (u64, u64)>);

impl Tally {
    /// Whether the name is new.
    pub fn add(&mut self, name: &str, line: u64) -> bool {
        if let Some((count, _)) = self.0.get_mut(name) {
            *count += 1;
            return false;
        }
        let has_room = self.0.len() < MAX_NAMES;
        self.0.entry(if has_room { scan::kept(name) } else { OTHERS.to_owned() }).or_insert((0, line)).0 += 1;
        has_room
    }

    pub fn finish(self) -> Vec<Counted> {
        let mut all: Vec<_> = self.0.into_iter().map(|(name, (count, line))| Counted { name, count, line }).collect();
        all.sort_by_key(|counted| std::cmp::Reverse(counted.count));
        all
    }
}
