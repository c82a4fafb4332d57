//! JVM options, under HotSpot's names and with its defaults.

mod heap;

use hotglass_trace::profile::{Collector, Profile};
use hotglass_trace::settings::Settings;

use crate::LaunchError;

pub const SCHEDULE_WITH_AOT: &str = "a run with a schedule can neither make nor use an AOT cache";
const MAX_AGENTS: usize = 8;

macro_rules! flags {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $default:expr, $name:literal;)*) => {
        #[derive(Clone, Debug)]
        pub struct Flags {
            pub assertions: bool,
            pub logs_gc: bool,
            /// As the profile, the other flags and the defect decide.
            pub collector: Collector,
            $($(#[$doc])* pub $field: $type,)*
        }

        impl Flags {
            const NAMES: &[&str] = &[$($name),*];
            const DEFAULT: Self = Self { assertions: false, logs_gc: false, collector: Collector::G1, $($field: $default,)* };

            fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
                match name {
                    $($name => self.$field = FlagValue::parse(value)?,)*
                    _ => return Err(format!("Hotglass has no such flag; it has {}", Self::NAMES.join(", "))),
                }
                Ok(())
            }
        }
    };
}

flags! {
    tier3_invocation_threshold: u64 = 200, "Tier3InvocationThreshold";
    tier3_min_invocation_threshold: u64 = 100, "Tier3MinInvocationThreshold";
    tier3_compile_threshold: u64 = 2000, "Tier3CompileThreshold";
    tier3_back_edge_threshold: u64 = 60_000, "Tier3BackEdgeThreshold";
    tier0_invoke_notify_freq_log: u64 = 7, "Tier0InvokeNotifyFreqLog";
    tier0_backedge_notify_freq_log: u64 = 10, "Tier0BackedgeNotifyFreqLog";
    tier4_invocation_threshold: u64 = 5000, "Tier4InvocationThreshold";
    tier4_min_invocation_threshold: u64 = 600, "Tier4MinInvocationThreshold";
    tier4_compile_threshold: u64 = 15_000, "Tier4CompileThreshold";
    tier4_back_edge_threshold: u64 = 40_000, "Tier4BackEdgeThreshold";
    tier2_invoke_notify_freq_log: u64 = 11, "Tier2InvokeNotifyFreqLog";
    tier2_backedge_notify_freq_log: u64 = 14, "Tier2BackedgeNotifyFreqLog";
    tier3_invoke_notify_freq_log: u64 = 10, "Tier3InvokeNotifyFreqLog";
    tier3_backedge_notify_freq_log: u64 = 13, "Tier3BackedgeNotifyFreqLog";
    tier3_load_feedback: u64 = 5, "Tier3LoadFeedback";
    tier4_load_feedback: u64 = 3, "Tier4LoadFeedback";
    tier3_delay_on: u64 = 5, "Tier3DelayOn";
    tier3_delay_off: u64 = 2, "Tier3DelayOff";
    tiered_stop_at_level: u64 = 4, "TieredStopAtLevel";
    background_compilation: bool = true, "BackgroundCompilation";
    inline: bool = true, "Inline";
    max_inline_size: u64 = 35, "MaxInlineSize";
    freq_inline_size: u64 = 325, "FreqInlineSize";
    inline_small_code: u64 = 2500, "InlineSmallCode";
    max_inline_level: u64 = 15, "MaxInlineLevel";
    use_bimorphic_inlining: bool = true, "UseBimorphicInlining";
    use_inline_caches: bool = true, "UseInlineCaches";
    use_super_word: bool = true, "UseSuperWord";
    inline_natives: bool = true, "InlineNatives";
    use_loop_predicate: bool = true, "UseLoopPredicate";
    range_check_elimination: bool = true, "RangeCheckElimination";
    reduce_initial_card_marks: bool = true, "ReduceInitialCardMarks";
    do_escape_analysis: bool = true, "DoEscapeAnalysis";
    eliminate_allocations: bool = true, "EliminateAllocations";
    eliminate_allocation_array_size_limit: u64 = 64, "EliminateAllocationArraySizeLimit";
    eliminate_locks: bool = true, "EliminateLocks";
    eliminate_nested_locks: bool = true, "EliminateNestedLocks";
    per_bytecode_trap_limit: u64 = 4, "PerBytecodeTrapLimit";
    per_method_trap_limit: u64 = 100, "PerMethodTrapLimit";
    per_method_recompilation_cutoff: u64 = 400, "PerMethodRecompilationCutoff";
    deoptimize_a_lot: bool = false, "DeoptimizeALot";
    /// The most chances to deoptimize that are let pass between two that are taken.
    deoptimize_a_lot_interval: u64 = 5, "DeoptimizeALotInterval";
    use_on_stack_replacement: bool = true, "UseOnStackReplacement";
    /// Milliseconds; 0 turns this trigger off, as it does the next one.
    async_deflation_interval: u64 = 250, "AsyncDeflationInterval";
    guaranteed_async_deflation_interval: u64 = 60_000, "GuaranteedAsyncDeflationInterval";
    monitor_used_deflation_threshold: u64 = 90, "MonitorUsedDeflationThreshold";
    avg_monitors_per_thread_estimate: u64 = 1024, "AvgMonitorsPerThreadEstimate";
    /// On where the profile has it.
    use_biased_locking: Option<bool> = None, "UseBiasedLocking";
    /// Milliseconds, as are the next two. HotSpot 8 and 9 wait 4000.
    biased_locking_startup_delay: u64 = 0, "BiasedLockingStartupDelay";
    biased_locking_decay_time: u64 = 25_000, "BiasedLockingDecayTime";
    guaranteed_safepoint_interval: u64 = 1000, "GuaranteedSafepointInterval";
    biased_locking_bulk_rebias_threshold: u64 = 20, "BiasedLockingBulkRebiasThreshold";
    biased_locking_bulk_revoke_threshold: u64 = 40, "BiasedLockingBulkRevokeThreshold";
    use_g1_gc: Option<bool> = None, "UseG1GC";
    use_conc_mark_sweep_gc: bool = false, "UseConcMarkSweepGC";
    use_par_new_gc: bool = false, "UseParNewGC";
    max_heap_size: Option<u64> = None, "MaxHeapSize";
    initial_heap_size: u64 = 0, "InitialHeapSize";
    /// This, or the next, fixes the young generation's size.
    new_size: Option<u64> = None, "NewSize";
    new_ratio: Option<u64> = None, "NewRatio";
    survivor_ratio: u64 = 8, "SurvivorRatio";
    target_survivor_ratio: u64 = 50, "TargetSurvivorRatio";
    max_tenuring_threshold: Option<u64> = None, "MaxTenuringThreshold";
    parallel_gc_threads: u64 = 2, "ParallelGCThreads";
    parallel_ref_proc_enabled: bool = false, "ParallelRefProcEnabled";
    cms_initiating_occupancy_fraction: Option<u64> = None, "CMSInitiatingOccupancyFraction";
    g1_heap_region_size: Option<u64> = None, "G1HeapRegionSize";
    g1_new_size_percent: u64 = 5, "G1NewSizePercent";
    g1_max_new_size_percent: u64 = 60, "G1MaxNewSizePercent";
    max_gc_pause_millis: u64 = 200, "MaxGCPauseMillis";
    g1_reserve_percent: u64 = 10, "G1ReservePercent";
    initiating_heap_occupancy_percent: u64 = 45, "InitiatingHeapOccupancyPercent";
    g1_use_adaptive_ihop: bool = true, "G1UseAdaptiveIHOP";
    g1_mixed_gc_live_threshold_percent: u64 = 85, "G1MixedGCLiveThresholdPercent";
    g1_mixed_gc_count_target: u64 = 8, "G1MixedGCCountTarget";
    g1_old_cset_region_threshold_percent: u64 = 10, "G1OldCSetRegionThresholdPercent";
    g1_heap_waste_percent: u64 = 5, "G1HeapWastePercent";
    g1_eager_reclaim_humongous_objects: bool = true, "G1EagerReclaimHumongousObjects";
    /// In entries, as is the next.
    g1_satb_buffer_size: u64 = 1024, "G1SATBBufferSize";
    g1_update_buffer_size: u64 = 256, "G1UpdateBufferSize";
    explicit_gc_invokes_concurrent: bool = false, "ExplicitGCInvokesConcurrent";
    disable_explicit_gc: bool = false, "DisableExplicitGC";
    scavenge_a_lot: bool = false, "ScavengeALot";
    /// In allocations, as is the next interval.
    scavenge_a_lot_interval: u64 = 1, "ScavengeALotInterval";
    full_gc_a_lot: bool = false, "FullGCALot";
    full_gc_a_lot_interval: u64 = 1, "FullGCALotInterval";
    /// HotSpot wants these two before some of the others. Here they change nothing.
    _unlock_diagnostic_vm_options: bool = false, "UnlockDiagnosticVMOptions";
    _unlock_experimental_vm_options: bool = false, "UnlockExperimentalVMOptions";
    verify_before_gc: bool = false, "VerifyBeforeGC";
    verify_during_gc: bool = false, "VerifyDuringGC";
    verify_after_gc: bool = false, "VerifyAfterGC";
    /// Ours: time slices of a few steps, which can also end between the instructions of an inline lock sequence.
    stress_thread_switches: bool = false, "StressThreadSwitches";
    /// Ours: the inline lock leaves a marker in the thread, and each slow call counts what it finds there.
    fast_lock_marker: bool = false, "FastLockMarker";
}

impl Flags {
    pub fn of(settings: &Settings) -> Result<Self, LaunchError> {
        let mut flags = Self::DEFAULT;
        for option in &settings.flags {
            flags.apply(option).map_err(|reason| LaunchError::BadFlag(format!("{option}: {reason}")))?;
        }
        flags.collector = flags.choose_collector(settings).map_err(LaunchError::BadFlag)?;
        flags.check(settings).map_err(LaunchError::BadFlag)?;
        Ok(flags)
    }

    fn apply(&mut self, option: &str) -> Result<(), String> {
        if let Some(name) = option.strip_prefix("-XX:+") {
            return self.set(name, "+");
        } else if let Some(name) = option.strip_prefix("-XX:-") {
            return self.set(name, "-");
        } else if let Some(assignment) = option.strip_prefix("-XX:") {
            let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
            return self.set(name, value);
        } else if let Some(assignment) = option.strip_prefix("-D") {
            return match assignment.split('=').next() {
                None | Some("") => Err("write -Dname=value".to_owned()),
                Some("java.home" | "java.class.path" | "user.dir") => {
                    Err("Hotglass sets this property itself".to_owned())
                }
                _ => Ok(()),
            };
        } else if let Some(size) = option.strip_prefix("-Xmx") {
            return self.set("MaxHeapSize", size);
        } else if let Some(size) = option.strip_prefix("-Xms") {
            return self.set("InitialHeapSize", size);
        } else if let Some(size) = option.strip_prefix("-Xmn") {
            return self.set("NewSize", size);
        }
        match option {
            "-ea" | "-enableassertions" => self.assertions = true,
            "-da" | "-disableassertions" => self.assertions = false,
            "-Xlog:gc" | "-verbose:gc" => self.logs_gc = true,
            _ => {
                return Err(
                    "Hotglass has no such option; it has -D, -ea, -da, -Xmx, -Xms, -Xmn, -Xlog:gc and -XX: flags"
                        .to_owned(),
                );
            }
        }
        Ok(())
    }

    pub fn uses_bias(&self, profile: Profile) -> bool {
        self.use_biased_locking.unwrap_or(profile.rules().biased_locking)
    }

    fn check(&self, settings: &Settings) -> Result<(), String> {
        self.check_heap()?;
        if self.uses_bias(settings.profile) && !settings.profile.rules().biased_locking {
            return Err(format!("-XX:+UseBiasedLocking needs the profile jdk8 or jdk9, not {}", settings.profile));
        }
        if settings.agents.len() > MAX_AGENTS {
            return Err(format!("a run can have at most {MAX_AGENTS} agents"));
        }
        if settings.aot_trained && settings.schedule.is_some() {
            return Err(SCHEDULE_WITH_AOT.to_owned());
        }
        if !settings.turns.is_sorted_by_key(|turn| turn.after) {
            return Err("the turns must be in the order of their events".to_owned());
        }
        if self.tiered_stop_at_level > 4 {
            return Err("TieredStopAtLevel must be between 0 and 4".to_owned());
        }
        let frequency_logs = [
            self.tier0_invoke_notify_freq_log,
            self.tier0_backedge_notify_freq_log,
            self.tier2_invoke_notify_freq_log,
            self.tier2_backedge_notify_freq_log,
            self.tier3_invoke_notify_freq_log,
            self.tier3_backedge_notify_freq_log,
        ];
        if frequency_logs.iter().any(|&log| log > 30) {
            return Err("a NotifyFreqLog flag must be between 0 and 30".to_owned());
        }
        Ok(())
    }
}

trait FlagValue: Sized {
    fn parse(value: &str) -> Result<Self, String>;
}

impl FlagValue for bool {
    fn parse(value: &str) -> Result<Self, String> {
        match value {
            "+" => Ok(true),
            "-" => Ok(false),
            _ => Err("this flag is a switch: write -XX:+Name or -XX:-Name".to_owned()),
        }
    }
}

impl<T: FlagValue> FlagValue for Option<T> {
    fn parse(value: &str) -> Result<Self, String> {
        T::parse(value).map(Some)
    }
}

impl FlagValue for u64 {
    fn parse(value: &str) -> Result<Self, String> {
        let value = value.to_ascii_lowercase();
        let scaled = [('k', 10), ('m', 20), ('g', 30)]
            .into_iter()
            .find_map(|(unit, shift)| Some((value.strip_suffix(unit)?, shift)));
        let (digits, shift) = scaled.unwrap_or((&value, 0));
        let number = digits.parse::<u64>().ok().and_then(|number| number.checked_mul(1 << shift));
        number
            .filter(|&number| number < 1 << 40)
            .ok_or_else(|| "expected a number below 2^40, such as 100 or 64m".to_owned())
    }
}
