//! When a method moves to another level. Running code counts calls and back edges, and now and then has the counts
//! compared with HotSpot's thresholds.

use hotglass_classfile::Op;
use hotglass_trace::event::{CompileReason, EventKind, Thresholds};
use hotglass_trace::settings::Tier;

use super::{CompileEnv, Jit};
use crate::code::{NMethod, Task};
use crate::memory::Address;
use crate::oops::{KlassOrigin, Level, Method};

impl<'a> Jit<'a> {
    /// Where a call to a verified method goes, unless that is the interpreter.
    #[inline]
    pub fn compiled_entry(self, method: &Method) -> Option<Address> {
        if self.universe.settings.tier.is_some() && !method.is_native() {
            self.force(method, None);
        }
        method.tiering.code.get().map(|code| self.universe.code_cache.get(code).start)
    }

    /// The call being counted stays in the interpreter; later ones get any new code.
    #[inline]
    pub fn count_invocation(self, method: &Method) {
        // Stored code runs from a method's first call on, so its profile must start there too.
        if self.compilers.aot.is_training() {
            self.env().ensure_profile(method);
        }
        if self.count(method.counters().invocations(), self.universe.flags.tier0_invoke_notify_freq_log) {
            self.reconsider(method, Level::Interpreted, None);
        }
    }

    /// The code in which an interpreter frame should go on at the loop header `target`, if any.
    #[inline]
    pub fn count_back_edge(self, method: &Method, target: u32) -> Option<&'a NMethod> {
        if self.count(method.counters().back_edges(), self.universe.flags.tier0_backedge_notify_freq_log) {
            self.reconsider(method, Level::Interpreted, Some(target));
        } else if self.universe.settings.tier.is_some() {
            self.force(method, Some(target));
        }
        self.env().osr_code(method, target)
    }

    /// Adds one, and says whether it is time to look.
    #[inline]
    fn count(self, counter: Address, frequency_log: u64) -> bool {
        let count = self.memory().read::<u64>(counter) + 1;
        self.memory().write(counter, count);
        count & ((1 << frequency_log) - 1) == 0 && self.universe.settings.tier.is_none()
    }

    /// With `--tier`, code is compiled when it is first wanted.
    #[inline]
    fn force(self, method: &Method, osr_index: Option<u32>) {
        let wanted = match self.universe.settings.tier {
            Some(Tier::Baseline) => Level::Simple,
            Some(Tier::Optimized) => Level::Optimized,
            _ => return,
        };
        if self.is_left_to_interpreter(method) {
            return;
        }
        while self.env().installed_level(method, osr_index) == Level::Interpreted {
            match self.env().feasible(method, osr_index, wanted) {
                Level::Interpreted => return,
                level => self.request(Task { method: method.id, level, osr_index }, CompileReason::Forced),
            }
        }
    }

    /// To compile all that a framework runs on its way to a test would take most of a search's time. So with a schedule,
    /// the JDK's library is forced only where it locks or is `java.util.concurrent`, besides what is inlined.
    fn is_left_to_interpreter(self, method: &Method) -> bool {
        let klass = self.universe.metaspace.klass(method.holder);
        let is_concurrent = || method.body().layout.lock_records > 0 || klass.name.starts_with("java/util/concurrent/");
        let is_searched = self.universe.settings.schedule.is_some() && self.universe.jdk_release().is_some();
        is_searched && klass.origin != KlassOrigin::Program && !is_concurrent()
    }

    /// Looks at the counters of a method that is running at `level`: on entry, or at the header of a loop.
    #[cold]
    pub fn reconsider(self, method: &Method, level: Level, loop_header: Option<u32>) {
        if method.tiering.is_queued.get() {
            return;
        }
        self.record_counters(method, level);
        let reason = if loop_header.is_some() { CompileReason::BackEdges } else { CompileReason::Invocations };
        for osr_index in loop_header.map(Some).into_iter().chain([None]) {
            let present =
                self.env().installed_level(method, osr_index).max(osr_index.map_or(Level::Interpreted, |_| level));
            let next =
                self.env().feasible(method, osr_index, self.env().next_level(method, present, osr_index.is_some()));
            // Level 1 is the end of the line too, for a method that the optimizing compiler cannot take.
            if next > present || (present, next) == (Level::Profiling, Level::Simple) && osr_index.is_none() {
                return self.request(Task { method: method.id, level: next, osr_index }, reason);
            }
        }
    }

    fn record_counters(self, method: &Method, level: Level) {
        if self.thread.recorder.is_recording() && self.env().feasible(method, None, Level::Optimized) > level {
            let (invocations, back_edges) = self.env().counts(method, level);
            self.thread.recorder.define_method(method.id);
            self.thread.record_as(self.metaspace().is_internal(method), || EventKind::MethodCounted {
                method: method.id,
                level: level as u8,
                invocations,
                back_edges,
                thresholds: self.env().thresholds(level),
            });
        }
    }
}

impl<'a> CompileEnv<'a> {
    fn next_level(self, method: &Method, present: Level, for_loop: bool) -> Level {
        let is_hot = |level: Level| {
            let (thresholds, (invocations, back_edges)) = (self.thresholds(level), self.counts(method, level));
            if for_loop {
                return back_edges >= thresholds.back_edges;
            }
            invocations >= thresholds.invocations
                || invocations >= thresholds.min_invocations
                    && invocations.saturating_add(back_edges) >= thresholds.combined
        };
        let waiting = self.compilers.queue_length(Level::Optimized);
        let next = match present {
            Level::Simple | Level::Optimized => return present,
            _ if is_hot(Level::Profiling) => Level::Optimized,
            Level::Interpreted if is_hot(present) && is_trivial(method) => Level::Simple,
            Level::Interpreted if is_hot(present) && waiting > self.flags.tier3_delay_on => Level::Counting,
            Level::Interpreted if is_hot(present) => Level::Profiling,
            Level::Counting if is_hot(present) && waiting <= self.flags.tier3_delay_off => Level::Profiling,
            _ => present,
        };
        // A method that is called again and again should not need on-stack replacement each time.
        let is_reused =
            !for_loop && self.counts(method, Level::Interpreted).0 + self.counts(method, Level::Profiling).0 > 1;
        let loops = method.tiering.osr_code.borrow();
        loops.values().filter(|_| is_reused).map(|&code| self.code_cache.get(code).level).fold(next, Level::max)
    }

    /// The nearest to `wanted` that the flags and the compilers allow.
    pub(super) fn feasible(self, method: &Method, osr_index: Option<u32>, wanted: Level) -> Level {
        let ceiling = match method.tiering.barred_from.get() {
            _ if osr_index.is_some() && !self.flags.use_on_stack_replacement => Level::Interpreted,
            Some(Level::Simple) => Level::Interpreted,
            Some(_) => Level::Simple,
            // The optimizing compiler takes over locals only, not operands.
            None if osr_index.is_some_and(|index| method.body().map(index).depth > 0) => Level::Simple,
            None => Level::Optimized,
        };
        wanted.min(ceiling).min(Level::from_repr(self.flags.tiered_stop_at_level as u8).unwrap_or_default())
    }

    /// What a method at `level` must reach to move up. A long queue raises it.
    fn thresholds(self, level: Level) -> Thresholds {
        let f = &self.flags;
        let (next, feedback, thresholds) = if level == Level::Profiling {
            let calls = [f.tier4_invocation_threshold, f.tier4_min_invocation_threshold];
            (Level::Optimized, f.tier4_load_feedback, [calls, [f.tier4_compile_threshold, f.tier4_back_edge_threshold]])
        } else {
            let calls = [f.tier3_invocation_threshold, f.tier3_min_invocation_threshold];
            (Level::Profiling, f.tier3_load_feedback, [calls, [f.tier3_compile_threshold, f.tier3_back_edge_threshold]])
        };
        let scaled = |threshold: u64| {
            saturated(threshold + threshold.saturating_mul(self.compilers.queue_length(next)) / feedback.max(1))
        };
        let [[invocations, min_invocations], [combined, back_edges]] = thresholds.map(|pair| pair.map(scaled));
        Thresholds { invocations, min_invocations, combined, back_edges }
    }

    /// Calls and back edges. Level 3 counts in the profile, from zero.
    pub fn counts(self, method: &Method, level: Level) -> (u32, u32) {
        let in_profile = || self.live_profile(method).map(|profile| profile.counters());
        let counters = if level == Level::Profiling { in_profile() } else { Some(method.counters()) };
        let read = |counter| saturated(self.memory.read::<u64>(counter).min(i32::MAX as u64));
        counters.map_or((0, 0), |counters| (read(counters.invocations()), read(counters.back_edges())))
    }

    #[inline]
    pub fn osr_code(self, method: &Method, index: u32) -> Option<&'a NMethod> {
        method.tiering.osr_code.borrow().get(&index).map(|&code| self.code_cache.get(code))
    }

    #[inline]
    pub fn installed(self, method: &Method, osr_index: Option<u32>) -> Option<&'a NMethod> {
        match osr_index {
            Some(index) => self.osr_code(method, index),
            None => method.tiering.code.get().map(|code| self.code_cache.get(code)),
        }
    }

    #[inline]
    fn installed_level(self, method: &Method, osr_index: Option<u32>) -> Level {
        self.installed(method, osr_index).map_or(Level::Interpreted, |code| code.level)
    }
}

impl CompileEnv<'_> {
    /// Compiled code has its counters looked at every two to the power of so many calls, and back edges.
    pub fn notify_frequency_logs(self, level: Level) -> (u64, u64) {
        match level {
            Level::Profiling => (self.flags.tier3_invoke_notify_freq_log, self.flags.tier3_backedge_notify_freq_log),
            _ => (self.flags.tier2_invoke_notify_freq_log, self.flags.tier2_backedge_notify_freq_log),
        }
    }
}

/// A getter or a constant, which a profile could not improve.
fn is_trivial(method: &Method) -> bool {
    let is_getter = matches!(method.code.ops[..], [Op::Load(..), Op::GetField(_), Op::Return(_)]);
    !method.is_synchronized() && (is_getter || matches!(method.code.ops[..], [Op::Constant(..), Op::Return(_)]))
}

fn saturated(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
