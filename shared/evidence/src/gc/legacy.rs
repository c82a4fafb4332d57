//! `-XX:+PrintGCDetails`, up to JDK 8. A record is nested brackets, with the age table in their midst.

use hotglass_trace::evidence::Collection;

use super::history::History;
use super::{AGE_ROW, KIND, THRESHOLD, read_ages};
use crate::journal::Journal;
use crate::line::Line;
use crate::scan;

const MAX_RECORD_BYTES: usize = 4 << 10;
const YOUNG_GENERATIONS: [(&str, &str); 4] =
    [("ParNew", "parnew"), ("DefNew", "serial"), ("PSYoungGen", "parallel"), ("GC pause", "g1")];
const FAILURES: [&str; 3] = ["(promotion failed)", "(to-space exhausted)", "(to-space overflow)"];
const OTHER_PHASES: [&str; 5] = ["[CMS-concurrent", "[GC concurrent", "[GC remark", "[GC cleanup", "[Times:"];
/// The file's first lines, and the heap that is printed at exit or around each collection.
const SURROUNDINGS: [&str; 19] = [
    "Memory: ",
    "Heap",
    "{Heap",
    "}",
    "par new generation",
    "def new generation",
    "tenured generation",
    "concurrent mark-sweep generation",
    "garbage-first heap",
    "PSYoungGen ",
    "ParOldGen ",
    "eden space",
    "from space",
    "to   space",
    "the space",
    "object space",
    "region size",
    "Metaspace ",
    "class space",
];

#[derive(Default)]
pub struct LegacyReader {
    open: Option<Collection>,
    /// The open record's text, without its age table.
    record: String,
    depth: i64,
}

impl LegacyReader {
    pub fn read(&mut self, line: &Line, history: &mut History, journal: &mut Journal) -> bool {
        let text = line.text;
        if scan::starts_with_any(text, &[THRESHOLD, AGE_ROW]) {
            return self.read_age_table(line, history, journal);
        }
        let (stamps, body) = text.split_at(text.find('[').unwrap_or(text.len()));
        let is_continued =
            self.open.is_some() && text.starts_with([':', '(', ',', '-', '[']) && !text.starts_with("---");
        if begins_record(body) && !text.starts_with(':') {
            let seconds = stamps
                .rsplit(": ")
                .find(|stamp| stamp.bytes().all(|it| b"0123456789.,".contains(&it)) && !stamp.is_empty());
            self.begin(line, seconds.and_then(|seconds| scan::decimal(seconds, 3)), history);
            let is_stamped = stamps.bytes().all(|it| it.is_ascii_digit() || b"T:.,+-# ".contains(&it));
            self.extend(body, &line.narrowed(if is_stamped { text } else { body }), history, journal);
        } else if is_continued || self.open.is_some() && stamps.ends_with(": ") && !body.is_empty() {
            self.extend(text, line, history, journal);
        } else if let Some(heap) = scan::after(body, " Heap: ").filter(|_| body.starts_with("[Eden: ")) {
            history.latest().into_iter().for_each(|collection| collection.heap_bytes = scan::transition(heap));
        } else if scan::starts_with_any(text, &["OpenJDK ", "Java HotSpot"]) && text.contains(" JRE (") {
            scan::after(text, "VM (").inspect(|version| journal.note_jdk(version));
        } else {
            let is_phase_time = history.is_of("g1") && text.starts_with('[') && text.ends_with(']');
            return history.is_present
                && (is_phase_time
                    || scan::starts_with_any(body, &OTHER_PHASES)
                    || scan::starts_with_any(text, &SURROUNDINGS));
        }
        true
    }

    pub fn close(&mut self, history: &mut History, end: Option<(&Line, &mut Journal)>) {
        let Some(mut collection) = self.open.take() else { return };
        let record = &self.record;
        let (mut depth, mut young_bytes, mut is_in_young) = (0_i64, None, false);
        // CMS's remark may have a young collection inside it, whose own figures are then one bracket further in.
        let (mut outer_depth, mut has_phases) = (1, record.starts_with("[GC (CMS"));
        collection.is_full = record.starts_with("[Full");
        collection.promotion_failed =
            FAILURES.iter().any(|failure| record.contains(failure)) || has_failure_dashes(record);
        for piece in record.split_inclusive(['[', ']']) {
            if let Some((_, collector)) = YOUNG_GENERATIONS.iter().find(|(name, _)| piece.starts_with(name)) {
                history.name_collector(collector);
                history.totals.logs_generations |= *collector != "g1";
                (collection.is_young, is_in_young) = (collection.is_young | !collection.is_full, true);
            } else if depth == 2 && (piece.starts_with("GC ") || piece == "GC[") && !piece.starts_with("GC concurrent")
            {
                outer_depth = 2;
            }
            let after_cms = piece.strip_prefix("CMS").filter(|rest| !rest.starts_with(['-', ' ']));
            collection.is_full |= after_cms.is_some() || piece.starts_with("Tenured");
            has_phases |= scan::starts_with_any(piece, &["1 CMS-", "YG occupancy"]);
            if depth == outer_depth {
                collection.heap_bytes = scan::transition(piece).or(collection.heap_bytes);
                let seconds = piece.strip_suffix(" secs]").and_then(|rest| rest.rsplit(' ').next());
                collection.pause_micros = collection.pause_micros.or(seconds.and_then(|it| scan::decimal(it, 6)));
            } else if depth == outer_depth + 1 && is_in_young && young_bytes.is_none() {
                young_bytes = scan::transition(piece);
            }
            depth += if piece.ends_with('[') { 1 } else { -1 };
        }
        // Without details or causes, CMS's marking pauses differ from young ones only in giving one size, not two.
        let is_cut_off = self.depth > 0 && !has_phases;
        collection.is_young |= !collection.is_full && (collection.heap_bytes.is_some() || is_cut_off);
        if let (Some(young), Some(heap), false) = (young_bytes, collection.heap_bytes, collection.is_full) {
            // What left the young generation and is still in the heap.
            let old = |heap: u64, young: u64| heap.saturating_sub(young);
            let promoted = old(heap.1, young.1).saturating_sub(old(heap.0, young.0));
            collection.promoted_bytes = (!collection.promotion_failed).then_some(promoted);
        }
        history.add(collection, end);
    }

    fn read_age_table(&mut self, line: &Line, history: &mut History, journal: &mut Journal) -> bool {
        if !read_ages(line.text, &mut Collection::default()) {
            return false;
        }
        history.totals.logs_ages = true;
        // A fragment can begin, or go on, in the middle of a record.
        if self.open.as_ref().is_none_or(|open| open.threshold.is_some() && line.text.starts_with(THRESHOLD)) {
            self.begin(line, None, history);
            (self.record, self.depth) = ("[GC [".to_owned(), 2);
        }
        if let Some(open) = &mut self.open {
            read_ages(line.text, open);
            open.last_line = line.number;
        }
        journal.show(KIND, line);
        true
    }

    fn begin(&mut self, line: &Line, uptime_millis: Option<u64>, history: &mut History) {
        self.close(history, None);
        self.record.clear();
        self.depth = 0;
        history.is_present = true;
        self.open =
            Some(Collection { number: history.count(), line: line.number, uptime_millis, ..Collection::default() });
    }

    fn extend(&mut self, text: &str, line: &Line, history: &mut History, journal: &mut Journal) {
        self.record.push_str(&text[..text.floor_char_boundary(MAX_RECORD_BYTES)]);
        self.depth += text.bytes().map(|it| i64::from(it == b'[') - i64::from(it == b']')).sum::<i64>();
        self.open.iter_mut().for_each(|open| open.last_line = line.number);
        if self.depth <= 0 || self.record.len() >= MAX_RECORD_BYTES {
            self.close(history, Some((line, journal)));
            journal.recognise(KIND, line);
        } else {
            journal.show(KIND, line);
        }
    }
}

fn begins_record(body: &str) -> bool {
    let Some(rest) = body.strip_prefix("[GC").or(body.strip_prefix("[Full GC")) else { return false };
    let rest = rest.trim_ascii_start();
    rest.is_empty()
        || rest.starts_with(|it: char| "([".contains(it) || it.is_ascii_digit())
        || scan::starts_with_any(rest, &["pause", "--"])
}

/// The parallel collector, and any other without details, marks a failure with two dashes before the sizes.
fn has_failure_dashes(record: &str) -> bool {
    record.split("--").skip(1).any(|rest| {
        let sizes = rest.trim_ascii_start().split(' ').next().unwrap_or_default();
        sizes.starts_with("[PSYoungGen") || scan::transition(sizes).is_some()
    })
}
