//! The cards of other regions that may point into one region.

use rustc_hash::FxHashSet;

use crate::heap::cards::Card;

#[derive(Clone, Default)]
pub struct RememberedSet {
    cards: FxHashSet<Card>,
    /// A card's slots come one after another, and often point into the same region (HotSpot's from-card cache).
    latest: Option<Card>,
}

impl RememberedSet {
    #[inline]
    pub fn insert(&mut self, card: Card) {
        if self.latest.replace(card) != Some(card) {
            self.cards.insert(card);
        }
    }

    pub fn contains(&self, card: &Card) -> bool {
        self.cards.contains(card)
    }

    pub fn len(&self) -> usize {
        self.cards.len()
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Card> {
        self.latest = None;
        self.cards.drain()
    }
}
