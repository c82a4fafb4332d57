//! `-Xlog:gc`, from JDK 9 on. Each line names its collection, and a full one can nest in a young one.

use hotglass_trace::evidence::Collection;

use super::history::History;
use super::{AGE_ROW, KIND, THRESHOLD, read_ages};
use crate::journal::Journal;
use crate::line::Line;
use crate::scan;

const COLLECTORS: [(&str, &str); 7] = [
    ("Using Serial", "serial"),
    ("Using Parallel", "parallel"),
    ("Using Concurrent Mark Sweep", "parnew"),
    ("Using G1", "g1"),
    ("Using The Z Garbage Collector", "zgc"),
    ("Using Shenandoah", "shenandoah"),
    ("Using Epsilon", "epsilon"),
];
const YOUNG_GENERATIONS: [(&str, &str); 4] =
    [("DefNew:", "serial"), ("PSYoungGen:", "parallel"), ("ParNew:", "parnew"), ("Eden regions:", "g1")];
/// G1's mixed and initial-mark pauses had names of their own up to JDK 10.
const YOUNG_PAUSES: [&str; 3] = ["Pause Young", "Pause Mixed (", "Pause Initial Mark ("];
const OLD_GENERATIONS: [&str; 5] = ["Tenured:", "CMS:", "ParOldGen:", "PSOldGen:", "Old regions:"];
const FAILURES: [&str; 2] = ["Promotion failed", "To-space exhausted"];
const NO_ROOM: &str = "There was no room for some survivors";

#[derive(Default)]
pub struct UnifiedReader {
    open: Vec<Collection>,
    region_bytes: Option<u64>,
    latest_full: Option<u64>,
    /// A worker thread logs a failure without the collection's number.
    has_unnumbered_failure: bool,
}

impl UnifiedReader {
    pub fn read(&mut self, line: &Line, history: &mut History, journal: &mut Journal) -> bool {
        let numbered = line.message.strip_prefix("GC(").and_then(|rest| rest.split_once(')'));
        let Some((Ok(number), message)) = numbered.map(|(number, rest)| (number.parse(), rest.trim_ascii())) else {
            return self.read_preamble(line, history, journal);
        };
        let is_young = scan::starts_with_any(message, &YOUNG_PAUSES);
        if is_young || message.starts_with("Pause Full") {
            self.read_pause(number, is_young, message, line, history, journal);
        } else if scan::starts_with_any(message, &[THRESHOLD, AGE_ROW]) {
            self.close_if(number, history, |it| it.threshold.is_some() && message.starts_with(THRESHOLD));
            read_ages(message, self.collection(number, line, history));
            journal.show(KIND, line);
        } else if scan::starts_with_any(message, &FAILURES) {
            let collection = self.collection(number, line, history);
            (collection.promotion_failed, collection.is_young) = (true, true);
            journal.tell(KIND, line, true, || NO_ROOM.to_owned());
        } else if scan::starts_with_any(message, &OLD_GENERATIONS) {
            let sizes = if message.starts_with("Old") { self.regions(message) } else { scan::transition(message) };
            history.totals.logs_generations = true;
            let collection = self.collection(number, line, history);
            collection.is_in_regions = message.starts_with("Old");
            collection.promoted_bytes = sizes.and_then(|(old, new)| new.checked_sub(old));
            journal.show(KIND, line);
        } else {
            let named = YOUNG_GENERATIONS.iter().find(|(name, _)| message.starts_with(name));
            named.inspect(|(_, collector)| history.name_collector(collector));
            history.is_present = true;
            history.totals.logs_ages |= message.starts_with("Age table with threshold");
            journal.recognise(KIND, line);
        }
        true
    }

    pub fn finish(self, history: &mut History) {
        self.open.into_iter().for_each(|collection| history.add(collection, None));
    }

    fn read_preamble(&mut self, line: &Line, history: &mut History, journal: &mut Journal) -> bool {
        let message = line.message;
        if let Some((_, name)) = COLLECTORS.iter().find(|(text, _)| *text == message) {
            history.name_collector(name);
            journal.tell(KIND, line, true, || format!("The collector is {}", &message["Using ".len()..]));
        } else if FAILURES.contains(&message) && line.is_decorated() {
            self.has_unnumbered_failure = true;
            journal.tell(KIND, line, true, || NO_ROOM.to_owned());
        } else if scan::starts_with_any(message, &["Heap Region Size: ", "Heap region size: "]) {
            self.region_bytes = scan::after(message, ": ").and_then(scan::size);
        } else if let Some(version) =
            message.strip_prefix("Version: ").filter(|_| history.is_present && line.is_decorated())
        {
            journal.note_jdk(version);
        } else {
            return false;
        }
        true
    }

    /// With `gc+start`, a pause is logged twice; the line at its end has the sizes.
    fn read_pause(
        &mut self,
        number: u64,
        is_young: bool,
        message: &str,
        line: &Line,
        history: &mut History,
        journal: &mut Journal,
    ) {
        if message.contains("(G1 ") {
            history.name_collector("g1");
        }
        let has_failed = is_young && std::mem::take(&mut self.has_unnumbered_failure);
        let collection = self.collection(number, line, history);
        (collection.is_young, collection.is_full) = (is_young, !is_young);
        // From JDK 22 on, G1 also calls it a failure when it leaves in place a region that native code has pinned.
        let lacked_room = scan::after(message, "(Evacuation Failure").is_some_and(|why| !why.starts_with(": Pinned)"));
        collection.promotion_failed |= has_failed || lacked_room;
        collection.heap_bytes = scan::transition(message);
        let Some(millis) = message.strip_suffix("ms") else { return journal.show(KIND, line) };
        collection.pause_micros = millis.rsplit(' ').next().and_then(|millis| scan::decimal(millis, 3));
        // Only in a young pause that succeeds does the old generation grow by what is promoted.
        if !is_young || collection.promotion_failed || message.contains("(Mixed)") || message.contains("Pause Mixed") {
            collection.promoted_bytes = None;
        }
        let has_nested_full = self.latest_full == number.checked_add(1);
        self.latest_full = (!is_young).then_some(number);
        if let Some(index) = self.open.iter().position(|open| open.number == number) {
            let mut collection = self.open.remove(index);
            collection.promoted_bytes.take_if(|_| has_nested_full);
            history.add(collection, Some((line, journal)));
        }
    }

    fn regions(&self, message: &str) -> Option<(u64, u64)> {
        let bytes = |marker| scan::number_after(message, marker)?.checked_mul(self.region_bytes?);
        bytes(":").zip(bytes("->"))
    }

    fn close_if(&mut self, number: u64, history: &mut History, is_over: impl Fn(&Collection) -> bool) {
        if let Some(index) = self.open.iter().position(|open| open.number == number && is_over(open)) {
            history.add(self.open.remove(index), None);
        }
    }

    fn collection(&mut self, number: u64, line: &Line, history: &mut History) -> &mut Collection {
        let index = self.open.iter().position(|open| open.number == number).unwrap_or_else(|| {
            // Only the collection just before can still be under way.
            let ended = self.open.extract_if(.., |open| open.number.checked_add(1) != Some(number));
            ended.for_each(|collection| history.add(collection, None));
            let uptime_millis = line.uptime_millis;
            self.open.push(Collection { number, line: line.number, uptime_millis, ..Collection::default() });
            self.open.len() - 1
        });
        self.open[index].last_line = line.number;
        &mut self.open[index]
    }
}
