//! `-XX:+TraceMonitorInflation` and `-Xlog:monitorinflation`.

use std::collections::BTreeMap;

use hotglass_trace::evidence::{Kind, MonitorEnd, MonitorLife, Monitors};
use hotglass_trace::mark_word::{self, MarkLayout};
use hotglass_trace::word::Word;

use super::journal::Journal;
use super::line::Line;
use super::scan;
use super::tally::Tally;

const KIND: Kind = Kind::MonitorInflation;
const MAX_LIVES: usize = 2_000;
const CAUSES: [&str; 7] = [
    "Monitor Enter",
    "Monitor Wait",
    "Monitor Notify",
    "Monitor Hash Code",
    "JNI Monitor Enter",
    "JNI Monitor Exit",
    "VM Internal",
];

#[derive(Default)]
pub struct MonitorReader {
    monitors: Monitors,
    by_class: Tally,
    by_cause: Tally,
    /// Objects move, so a life is found again by its monitor.
    unended: BTreeMap<u64, usize>,
    is_present: bool,
}

struct Subject<'a> {
    object: Word,
    mark: Word,
    class: &'a str,
    cause: Option<&'a str>,
}

impl MonitorReader {
    pub fn read(&mut self, line: &Line, journal: &mut Journal) -> bool {
        let message = line.message;
        self.monitors.is_traced |= line.tags.is_some() && line.level == Some("trace");
        if scan::starts_with_any(message, &["Inflating object ", "inflate(", "inflate: "])
            && let Some(subject) = Subject::of(message)
        {
            self.inflate(&subject, line, journal);
        } else if scan::starts_with_any(message, &["Deflating object ", "deflate_monitor: "])
            && let Some(subject) = Subject::of(message)
        {
            self.deflate(&subject, line, journal);
        } else if let Some(count) = reported_count(message) {
            let sum = self.monitors.deflated_reported.get_or_insert(0);
            *sum = sum.saturating_add(count);
            self.monitors.first_deflation.get_or_insert(line.number);
            journal.tell(KIND, line, false, || format!("The deflater took back {count} idle monitors in this round"));
        } else {
            self.is_present |= line.tags.is_some();
            return false;
        }
        self.is_present = true;
        true
    }

    pub fn finish(self) -> Option<Monitors> {
        let (by_class, by_cause) = (self.by_class.finish(), self.by_cause.finish());
        self.is_present.then_some(Monitors { by_class, by_cause, ..self.monitors })
    }

    fn inflate(&mut self, subject: &Subject, line: &Line, journal: &mut Journal) {
        let Subject { object, class, cause, .. } = *subject;
        self.monitors.inflations += 1;
        let is_first =
            self.by_class.add(class, line.number) | cause.is_some_and(|cause| self.by_cause.add(cause, line.number));
        self.end(subject, MonitorEnd::Reused { line: line.number });
        if self.monitors.lives.len() < MAX_LIVES {
            self.unended.insert(subject.key(), self.monitors.lives.len());
            self.monitors.lives.push(MonitorLife {
                class: scan::kept(class),
                object,
                monitor: subject.monitor(),
                cause: cause.map(scan::kept),
                line: line.number,
                uptime_millis: line.uptime_millis,
                end: None,
            });
        }
        journal.tell(KIND, line, is_first, || {
            format!("The {class} at {object} got a monitor{}", cause.map(|it| format!(" ({it})")).unwrap_or_default())
        });
    }

    fn deflate(&mut self, subject: &Subject, line: &Line, journal: &mut Journal) {
        let Subject { object, class, .. } = *subject;
        self.monitors.deflations += 1;
        self.monitors.first_deflation.get_or_insert(line.number);
        let end = MonitorEnd::Deflated { line: line.number, uptime_millis: line.uptime_millis, object };
        let is_cited = self.end(subject, end);
        journal.tell(KIND, line, is_cited, || format!("The {class} at {object} gave up its idle monitor"));
    }

    fn end(&mut self, subject: &Subject, end: MonitorEnd) -> bool {
        let Some(index) = self.unended.remove(&subject.key()) else { return false };
        let life = &mut self.monitors.lives[index];
        // With lines missing, this may be the end of a later life of the same monitor.
        let is_other = matches!(end, MonitorEnd::Deflated { .. }) && !life.class.starts_with(subject.class);
        life.end = Some(match end {
            MonitorEnd::Deflated { line, .. } if is_other => MonitorEnd::Reused { line },
            end => end,
        });
        true
    }
}

impl<'a> Subject<'a> {
    fn of(message: &'a str) -> Option<Self> {
        let field = |text: &'a str, name: &str| Some(scan::after(text, name)?.trim_start_matches([' ', '=', '\'']));
        let object = field(message, "object")?;
        let mark = field(object, "mark")?;
        let rest = field(mark, "type")?;
        let class = rest.split(['\'', ' ']).next().filter(|class| !class.is_empty())?;
        let cause = rest[class.len()..].strip_prefix("' cause=").and_then(|cause| scan::known(cause, &CAUSES));
        let class = scan::name(class);
        Some(Self { object: Word(scan::hex(object)?), mark: Word(scan::hex(mark)?), class, cause })
    }

    /// A compact header has the class in its top bits, where no address reaches.
    fn monitor(&self) -> Option<Word> {
        (self.mark.0 >> 48 == 0).then(|| mark_word::pointer(self.mark))
    }

    fn key(&self) -> u64 {
        self.monitor().map_or_else(|| MarkLayout::Compact.with_age(mark_word::pointer(self.mark), 0).0, |it| it.0)
    }
}

fn reported_count(message: &str) -> Option<u64> {
    let rest = message.strip_prefix("deflated")?.trim_start_matches("_count=");
    scan::number(rest).filter(|_| rest.contains(" monitors in "))
}
