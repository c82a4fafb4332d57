//! Words for what the importers found in a real JVM's files.

use hotglass_trace::evidence::{
    CacheOutcome, Collection, CrashFrame, DumpedLock, FileReport, Kind, LockIdentity, Printout, Retirement, Step,
    StepKind,
};

use crate::narration::heap::bytes;
use crate::reading::{self, Reading};

pub trait Describe {
    /// A phrase or a short sentence, without a full stop.
    fn describe(&self) -> String;
}

impl Describe for FileReport {
    /// Such as `a GC log and a thread dump of JDK 17`.
    fn describe(&self) -> String {
        let mut titles: Vec<String> = self.kinds.iter().map(|(kind, _)| kind.describe()).collect();
        titles.dedup();
        let last = titles.pop().unwrap_or_else(|| "nothing that Hotglass reads".to_owned());
        let others = if titles.is_empty() { String::new() } else { titles.join(", ") + " and " };
        format!("{others}{last}{}", self.jdk.map(|jdk| format!(" of JDK {jdk}")).unwrap_or_default())
    }
}

impl Describe for Kind {
    fn describe(&self) -> String {
        let text = match self {
            Self::MonitorInflation => "a monitor-inflation log",
            Self::BiasedLocking => "a biased-locking log",
            Self::PrintCompilation | Self::JitCompilation => "a compilation log",
            Self::Gc => "a GC log",
            Self::Aot => "an AOT cache log",
            Self::Leyden => "a Leyden code-cache log",
            Self::HsErr => "a crash file",
            Self::CrashBanner => "a crash banner",
            Self::VmInfo => "a description of a JVM",
            Self::ThreadDump => "a thread dump",
            Self::Jol => "a JOL printout",
            Self::MarkWord => "a mark word",
            Self::CodeHex | Self::MachCode => "machine code",
        };
        text.to_owned()
    }
}

impl Describe for CacheOutcome {
    fn describe(&self) -> String {
        let text = match self {
            Self::Used => "The cache was used",
            Self::CodeCacheRejected => "The cache's classes were used, but its code was rejected",
            Self::CacheRejected => "The cache was rejected, and the JVM ran without it",
            Self::Recorded => "A training run: it recorded a configuration",
            Self::Created => "An assembly run: it wrote the cache",
        };
        text.to_owned()
    }
}

impl Describe for Collection {
    fn describe(&self) -> String {
        let what = match (self.is_young, self.is_full, self.promotion_failed) {
            (true, true, true) => "was young, failed to promote, and turned into a full one",
            (true, true, false) => "began as a young one and turned into a full one",
            (true, false, true) => "was young, and found no room for some survivors",
            (true, false, false) => "was young",
            (false, ..) => "was a full one",
        };
        let details = [
            self.heap_bytes.map(|(before, after)| format!("heap {} → {}", bytes(before), bytes(after))),
            self.promoted_bytes.map(|promoted| match self.is_in_regions {
                true => format!("{} more in old regions", bytes(promoted)),
                false => format!("{} promoted", bytes(promoted)),
            }),
            self.threshold.map(|threshold| format!("next threshold {threshold}")),
            self.pause_micros.map(|micros| format!("paused {}.{} ms", micros / 1000, micros % 1000 / 100)),
        ];
        let details: Vec<String> = details.into_iter().flatten().collect();
        format!("Collection {} {what}{}{}", self.number, if details.is_empty() { "" } else { ": " }, details.join(", "))
    }
}

impl Describe for Step {
    /// What follows the method's name in a sentence.
    fn describe(&self) -> String {
        let code = match (self.level, self.is_osr) {
            (Some(0), _) => "native wrapper".to_owned(),
            (Some(level), true) => format!("level-{level} loop (OSR) code"),
            (Some(level), false) => format!("level-{level} code"),
            (None, true) => "loop (OSR) code".to_owned(),
            (None, false) => "code".to_owned(),
        };
        let fate = match self.kind {
            StepKind::Compiled => "is being compiled",
            StepKind::Skipped => "was given up by the compiler",
            StepKind::Trapped => "hit an uncommon trap",
            StepKind::NotEntrant(Retirement::Replaced) => "gave way to newer code, which is routine",
            StepKind::NotEntrant(Retirement::Deoptimized) => "was deoptimized",
            StepKind::NotEntrant(Retirement::ProbablyDeoptimized) => {
                "was retired with no successor: probably deoptimized"
            }
            StepKind::NotEntrant(Retirement::Unexplained) => "was retired",
            StepKind::Zombie => "is on no stack any more, so the sweeper can free it",
        };
        let reason = self.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        format!("{code} #{} {fate}{reason}", self.id)
    }
}

impl Describe for DumpedLock {
    /// Such as `the shop.Till at 0x69ec19748`.
    fn describe(&self) -> String {
        let Self { class, object, .. } = self;
        match self.identity {
            LockIdentity::Address => format!("the {class} at {object}"),
            LockIdentity::Hash => format!("the {class} with the hash {object}"),
            LockIdentity::Initialization if class.is_empty() => "the initialisation of a class".to_owned(),
            LockIdentity::Initialization => format!("the initialisation of {class}"),
        }
    }
}

pub fn place_of(frame: &CrashFrame) -> &'static str {
    match frame.text.chars().next() {
        Some('J') => "compiled Java",
        Some('A') => "AOT-compiled Java",
        Some('j') => "interpreted Java",
        Some('V') => "the VM",
        Some('v') => "a VM stub",
        _ => "native code",
    }
}

/// Those that nothing speaks against come first.
pub fn readings_of(printout: &Printout) -> Vec<Reading> {
    if printout.is_32_bit {
        vec![reading::read_32_bit(printout.mark)]
    } else {
        reading::readings(printout.mark, &printout.layouts)
    }
}
