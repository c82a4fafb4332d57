//! A trace's events, packed in pages. A page is unpacked only when one of its events is asked for, so the memory that a
//! trace takes is about its file's size.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::packing::{pack, unpack};
use super::topic::Topic;
use crate::event::Event;

/// A page is closed at either of these.
const PAGE_EVENTS: usize = 1024;
const PAGE_BYTES: usize = 256 << 10;
/// So many pages may stay unpacked from one question to the next.
const MAX_OPEN_PAGES: usize = 128;

#[derive(Debug, Default)]
pub struct Events {
    pages: Vec<Page>,
    /// The page that is being filled.
    last: Page,
    encoded: Vec<u8>,
    open_pages: Cell<usize>,
    packed_bytes: usize,
}

#[derive(Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Page {
    seqs: Range<u64>,
    /// Sorted once the page is closed.
    topics: Vec<Topic>,
    /// Empty until then.
    packed: Vec<u8>,
    encoded_bytes: usize,
    #[borsh(skip)]
    events: OnceCell<Vec<Event>>,
}

impl Events {
    pub fn len(&self) -> usize {
        self.last.seqs.end as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Unpacks every page that it comes to, and leaves it so. For a trace that may be long, use [`Self::scan`].
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> + Clone {
        self.pages.iter().chain([&self.last]).flat_map(|page| self.open(page))
    }

    /// The events in `seqs`, in constant memory.
    pub fn scan(&self, seqs: Range<u64>) -> impl DoubleEndedIterator<Item = Cow<'_, Event>> {
        self.scan_pages(seqs, |_| true)
    }

    /// The same, but it passes over each page of which `is_wanted` says no.
    pub fn scan_pages(
        &self,
        seqs: Range<u64>,
        is_wanted: impl Fn(&Page) -> bool,
    ) -> impl DoubleEndedIterator<Item = Cow<'_, Event>> {
        let Range { start, end } = seqs;
        let first = self.pages.partition_point(|page| page.seqs.end <= start);
        let past = self.pages.partition_point(|page| page.seqs.start < end).max(first);
        let pages = self.pages[first..past].iter().chain([&self.last]).filter(move |page| is_wanted(page));
        pages.flat_map(move |page| {
            let [from, to] =
                [start, end].map(|seq| (seq.clamp(page.seqs.start, page.seqs.end) - page.seqs.start) as usize);
            let (open, unpacked) = match page.events.get() {
                Some(events) => (&events[from..to.max(from)], Vec::new()),
                None => (&[][..], page.unpack(to)),
            };
            open.iter().map(Cow::Borrowed).chain(unpacked.into_iter().skip(from).map(Cow::Owned))
        })
    }

    pub(super) fn get(&self, seq: u64) -> Option<&Event> {
        let is_closed = seq < self.last.seqs.start;
        let page =
            if is_closed { self.pages.get(self.pages.partition_point(|it| it.seqs.end <= seq))? } else { &self.last };
        self.open(page).get(usize::try_from(seq.checked_sub(page.seqs.start)?).ok()?)
    }

    /// Gives the size of the event's encoding.
    pub(super) fn push(&mut self, event: Event, topics: impl IntoIterator<Item = Topic>) -> usize {
        if self.len() - self.last.seqs.start as usize == PAGE_EVENTS || self.encoded.len() >= PAGE_BYTES {
            self.close_last_page();
        }
        let before = self.encoded.len();
        (event.thread, event.internal, &event.kind).serialize(&mut self.encoded).expect("a vector takes any bytes");
        for topic in topics {
            if !self.last.topics.iter().rev().take(4).any(|known| *known == topic) {
                self.last.topics.push(topic);
            }
        }
        self.last.seqs.end += 1;
        self.last.events.get_or_init(|| Vec::with_capacity(PAGE_EVENTS));
        self.last.events.get_mut().into_iter().zip([event]).for_each(|(events, event)| events.push(event));
        self.encoded.len() - before
    }

    pub(super) fn forget_unpacked(&mut self) {
        if self.open_pages.get() > MAX_OPEN_PAGES {
            self.pages.iter_mut().for_each(|page| drop(page.events.take()));
            self.open_pages.set(0);
        }
    }

    /// Those that it has not given yet. It has none of their events afterwards.
    pub(super) fn take_pages(&mut self) -> Vec<Page> {
        self.close_last_page();
        std::mem::take(&mut self.pages)
    }

    /// They take the place of any events that have the same or later numbers.
    pub(super) fn put_pages(&mut self, pages: Vec<Page>) {
        let (Some(first), Some(last)) = (pages.first(), pages.last()) else { return };
        self.pages.retain(|page| page.seqs.start < first.seqs.start);
        (self.last, self.encoded) = (Page { seqs: last.seqs.end..last.seqs.end, ..Page::default() }, Vec::new());
        self.pages.extend(pages);
    }

    pub(super) fn weight(&self) -> usize {
        self.packed_bytes + (self.open_pages.get() + 1) * PAGE_BYTES
    }

    fn close_last_page(&mut self) {
        let next = Page { seqs: self.last.seqs.end..self.last.seqs.end, ..Page::default() };
        let Page { seqs, mut topics, .. } = std::mem::replace(&mut self.last, next);
        if !seqs.is_empty() {
            topics.sort_unstable();
            topics.dedup();
            topics.shrink_to_fit();
            let (packed, encoded_bytes) = (pack(&self.encoded), self.encoded.len());
            self.encoded.clear();
            self.packed_bytes += size_of::<Page>() + size_of_val(&topics[..]) + packed.len();
            self.pages.push(Page { seqs, topics, packed, encoded_bytes, events: OnceCell::new() });
        }
    }

    fn open<'a>(&self, page: &'a Page) -> &'a [Event] {
        page.events.get_or_init(|| {
            // One event can be as large as many pages.
            self.open_pages.update(|count| count + page.encoded_bytes.div_ceil(PAGE_BYTES));
            page.unpack((page.seqs.end - page.seqs.start) as usize)
        })
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = &'a Event;
    type IntoIter = Box<dyn Iterator<Item = &'a Event> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

impl PartialEq for Events {
    fn eq(&self, other: &Self) -> bool {
        self.scan(0..u64::MAX).eq(other.scan(0..u64::MAX))
    }
}

impl Page {
    pub fn seqs(&self) -> Range<u64> {
        self.seqs.clone()
    }

    /// False only if none of its events has to do with `topic`.
    pub fn may_concern(&self, topic: Topic) -> bool {
        self.packed.is_empty() || self.topics.binary_search(&topic).is_ok()
    }

    /// Its first `count` events.
    fn unpack(&self, count: usize) -> Vec<Event> {
        if count == 0 {
            return Vec::new();
        }
        let encoded = unpack(&self.packed);
        let mut rest = &encoded[..];
        let event = |seq| {
            let (thread, internal, kind) = BorshDeserialize::deserialize(&mut rest).expect("we encoded the page");
            Event { seq, thread, internal, kind }
        };
        self.seqs().take(count).map(event).collect()
    }
}
