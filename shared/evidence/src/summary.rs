//! An import's figures by name, as `hotglass import --json` and the API give them. `docs/importing.md` lists the names.

use hotglass_explain::imported::readings_of;
use hotglass_explain::reading::Reading;
use hotglass_trace::evidence::{
    CacheRun, Collections, Compilations, Counted, Crash, FileReport, Finding, Listing, LockIdentity, Printout, Report,
    Scheme, ThreadDump, WaitKind,
};
use hotglass_trace::word::Word;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// These describe one file. Other numbers add up over several.
const NOT_ADDED: [&str; 6] = ["jdk", "max_age", "survivor_age", "dump_bytes", "dump_lock_cmpxchg", "java_threads"];

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ImportSummary))]
pub struct Summary {
    /// What a file does not say is left out. Of several files, counts are added up and the last has the other facts.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub summary: Map<String, Value>,
    pub findings: Vec<Finding>,
    pub unread_lines: u64,
    /// Where there are several: each one's `name`, `summary` and `unread_lines`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>, required = false))]
    pub files: Vec<Value>,
}

#[derive(Default)]
struct Facts(Map<String, Value>);

impl Summary {
    pub(super) fn of(report: &Report) -> Self {
        let (mut all, mut files) = (Facts::default(), Vec::new());
        for file in &report.files {
            let facts = Facts::of(file).0;
            if report.files.len() > 1 {
                files.push(json!({"name": file.name, "summary": facts, "unread_lines": file.unread_lines}));
            }
            facts.into_iter().for_each(|(name, value)| all.add(name, value));
        }
        let mut kinds = Vec::new();
        for (kind, _) in report.files.iter().flat_map(|file| &file.kinds) {
            kinds.extend((!kinds.contains(kind)).then_some(*kind));
        }
        all.add("kinds", kinds);
        // A sum of 0 would speak for the files that cannot tell, too.
        let is_open = |file: &FileReport| file.decisive_dump().is_some_and(|dump| dump.deadlock_count().is_none());
        if report.files.iter().any(is_open) && all.0.get("deadlocks") == Some(&json!(0)) {
            all.0.retain(|name, _| name != "deadlocks" && name != "deadlocked_threads");
        }
        let unread_lines = report.files.iter().map(|file| file.unread_lines).sum();
        Self { summary: all.0, findings: report.findings.clone(), unread_lines, files }
    }
}

impl Facts {
    fn of(file: &FileReport) -> Self {
        let mut facts = Self::default();
        facts.add("kind", file.kinds.first().map(|(kind, _)| kind));
        facts.add("jdk", file.jdk);
        if let Some(monitors) = &file.monitors {
            facts.counts([("inflations", monitors.inflations), ("deflations", monitors.deflations)]);
            facts.add("deflated_reported", monitors.deflated_reported);
            facts.by_name("inflations", &monitors.by_class);
            facts.by_name("inflation_cause", &monitors.by_cause);
        }
        if let Some(bias) = &file.bias {
            facts.counts([("revoked_unlocked", bias.revoked_unlocked), ("revoked_locked", bias.revoked_locked)]);
            facts.counts([("bulk_rebias", bias.bulk_rebias), ("bulk_revoke", bias.bulk_revoke)]);
            facts.add("revocations", bias.revoked_unlocked + bias.revoked_locked);
            facts.by_name("revocations", &bias.by_class);
        }
        file.compilations.iter().for_each(|log| facts.compilations(log));
        file.collections.iter().for_each(|log| facts.collections(log));
        file.cache_runs.iter().for_each(|run| facts.cache(run));
        file.crashes.last().inspect(|crash| facts.crash(crash));
        file.decisive_dump().inspect(|dump| facts.threads(dump, file.thread_dump_count));
        facts.headers(&file.printouts, file.printouts_left_out);
        facts.code(&file.listings);
        facts
    }

    fn add(&mut self, name: impl Into<String>, value: impl Serialize) {
        let (name, value) = (name.into(), json!(value));
        let earlier = self.0.get(&name).and_then(Value::as_u64).filter(|_| !NOT_ADDED.contains(&name.as_str()));
        match earlier.zip(value.as_u64()) {
            Some((earlier, more)) => _ = self.0.insert(name, earlier.saturating_add(more).into()),
            None if value.is_null() => {}
            None => _ = self.0.insert(name, value),
        }
    }

    fn counts<const N: usize>(&mut self, counts: [(&str, u64); N]) {
        counts.into_iter().for_each(|(name, count)| self.add(name, count));
    }

    fn by_name(&mut self, prefix: &str, counts: &[Counted]) {
        counts.iter().for_each(|counted| self.add(format!("{prefix}:{}", counted.name), counted.count));
    }

    fn compilations(&mut self, log: &Compilations) {
        self.counts([
            ("compilations", log.compilations),
            ("osr_compilations", log.osr_compilations),
            ("native_wrappers", log.native_wrappers),
            ("not_entrant", log.not_entrant),
            ("not_entrant:replaced", log.replaced),
            ("not_entrant:deoptimized", log.deoptimized),
            ("not_entrant:probably_deoptimized", log.probably_deoptimized),
            ("zombie", log.zombie),
        ]);
        self.add("deoptimizations", Some(total(&log.traps)).filter(|traps| *traps > 0));
        self.by_name("deoptimizations", &log.traps);
    }

    fn collections(&mut self, log: &Collections) {
        self.add("collector", &log.collector);
        if !log.has_young_pauses() {
            return;
        }
        self.counts([("young_collections", log.young), ("full_collections", log.full), ("age_rows", log.age_rows)]);
        self.add("promotion_failures", log.promotion_failures);
        self.add("tenuring_thresholds", Some(&log.thresholds).filter(|thresholds| !thresholds.is_empty()));
        self.add("max_age", Some(log.max_age).filter(|age| *age > 0));
    }

    fn cache(&mut self, run: &CacheRun) {
        self.counts([
            ("blobs_written", run.blobs_written),
            ("blobs_read", run.blobs_read),
            ("nmethods_written", run.nmethods_written),
            ("nmethods_preloaded", run.nmethods_preloaded),
            ("nmethods_read", run.nmethods_read),
            ("misses", run.miss_count),
        ]);
        self.add("classes_skipped", total(&run.classes_skipped));
        self.add("outcome", run.outcome.map(|(outcome, _)| outcome));
        run.misses.iter().for_each(|miss| self.add(format!("miss:{}", miss.method), miss.reason));
    }

    fn crash(&mut self, crash: &Crash) {
        let frame = crash.problematic_frame.as_ref().map(|frame| &frame.text);
        self.add("signal", &crash.signal);
        self.add("pc", crash.pc.map(padded));
        self.add("cpu", &crash.cpu);
        self.add("problematic_frame", frame);
        self.add("frame_type", frame.and_then(|text| text.get(..1)));
        self.add("fault_address", crash.fault_address.map(padded));
        self.add("thread_state", &crash.thread_state);
        if let Some(start) = crash.dump_start {
            self.add("dump_start", padded(start));
            self.add("dump_bytes", crash.dump_bytes);
            self.add("dump_lock_cmpxchg", (!crash.is_of_other_cpu()).then_some(crash.dump_lock_cmpxchg));
        }
        let Some(instruction) = &crash.instruction else { return };
        self.add("fault_mnemonic", &instruction.mnemonic);
        self.add("fault_instruction", &instruction.text);
        self.add("fault_bytes", &instruction.bytes);
        self.add("computed_address", instruction.access.as_ref().and_then(|access| access.address).map(padded));
        self.add("address_matches", instruction.access.as_ref().and_then(|access| access.matches_signal));
    }

    fn threads(&mut self, dump: &ThreadDump, dumps: u64) {
        self.counts([
            ("thread_dumps", dumps),
            ("java_threads", dump.java_threads),
            ("blocked_threads", dump.blocked_threads),
        ]);
        self.add("deadlocks", dump.deadlock_count());
        let members = dump.deadlocks().flat_map(|cycle| dump.threads_at(&cycle.members));
        self.add("deadlocked_threads", dump.deadlock_count().map(|_| sorted(members.map(|thread| &thread.name))));
        for lock in dump.locks.iter().filter(|lock| lock.identity != LockIdentity::Initialization) {
            let object = padded(lock.object);
            self.add(format!("owner:{object}"), lock.owner.map(|owner| &dump.threads[owner].name));
            let kinds = [
                ("blocked_on", WaitKind::BlockedOn),
                ("waiting_on", WaitKind::WaitingOn),
                ("parked_on", WaitKind::ParkedOn),
            ];
            for (name, kind) in kinds {
                let waiters = sorted(dump.waiters(lock, kind).map(|thread| &thread.name));
                self.add(format!("{name}:{object}"), Some(waiters).filter(|waiters| !waiters.is_empty()));
            }
        }
    }

    fn headers(&mut self, printouts: &[Printout], left_out: u64) {
        self.add("objects", Some(printouts.len() as u64 + left_out).filter(|count| *count > 0));
        let mut oldest = None;
        for (number, printout) in (1..).zip(printouts) {
            let mut readings = readings_of(printout);
            readings.truncate(readings.iter().take_while(|it| it.objection.is_none()).count().max(1));
            self.add(format!("mark:{number}"), padded(printout.mark));
            self.add(format!("state:{number}"), agreed(&readings, |reading| reading.state.clone()));
            let hash = agreed(&readings, |reading| reading.identity_hash).flatten();
            self.add("identity_hash", hash.map(|hash| format!("{:#010x}", hash.0)));
            oldest = oldest.max(agreed(&readings, |reading| reading.age).flatten());
        }
        self.add("survivor_age", oldest.filter(|_| left_out == 0));
    }

    fn code(&mut self, listings: &[Listing]) {
        let Some(first) = listings.first() else { return };
        let lines = || listings.iter().flat_map(|listing| &listing.instructions);
        self.add("start_address", first.start.map(padded));
        self.add("bytes", listings.iter().map(|listing| listing.bytes).sum::<u64>());
        self.add("instructions", lines().count());
        self.add("mnemonics", lines().map(|line| &line.mnemonic).collect::<Vec<_>>());
        let swaps = lines().filter(|line| line.mnemonic == "lock cmpxchg");
        let offsets = swaps.map(|line| Word(line.address.0.wrapping_sub(first.start.unwrap_or_default().0)));
        self.add("lock_cmpxchg_offsets", offsets.collect::<Vec<_>>());
        let schemes = [(Scheme::Biased, "biased"), (Scheme::Stack, "stack"), (Scheme::Lightweight, "lightweight")];
        let found = schemes.into_iter().filter(|(scheme, _)| lines().any(|line| line.scheme == Some(*scheme)));
        self.add(
            "locking",
            Some(found.map(|(_, name)| name).collect::<Vec<_>>().join("+")).filter(|it| !it.is_empty()),
        );
    }
}

fn padded(word: Word) -> String {
    format!("{:#018x}", word.0)
}

fn total(counts: &[Counted]) -> u64 {
    counts.iter().map(|counted| counted.count).sum()
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

fn agreed<T: PartialEq>(readings: &[Reading], part: impl Fn(&Reading) -> T) -> Option<T> {
    let first = part(readings.first()?);
    readings.iter().all(|reading| part(reading) == first).then_some(first)
}
