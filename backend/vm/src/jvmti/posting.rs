//! An event's way to an agent: the mask, the global guard, the environment's own phase, and the callback.

use hotglass_trace::event::{Delivery, EventKind, Fate, Subject};
use hotglass_trace::jvmti::{Capability, EventFamily, Filters, Guard, JvmtiEvent, Phase, Remedy};
use hotglass_trace::record::{Finding, FindingKind};

use super::{Agents, Environment};
use crate::oops::Oop;

impl Agents<'_> {
    /// For an event that is about this thread, or the whole VM. No post is a switch point.
    #[inline]
    pub fn post(self, event: JvmtiEvent) {
        if self.jvmti.has_agents() {
            self.post_about(event, Subject::None, false);
        }
    }

    #[inline]
    pub fn post_about_monitor(self, event: JvmtiEvent, object: Oop) {
        if self.jvmti.has_agents() {
            let about = self.thread.recorder.object_id(object).map_or(Subject::None, Subject::Object);
            self.post_about(event, about, !self.thread.recorder.is_shown(object));
        }
    }

    /// Of the `routine` events, the viewer shows by default only the first of each kind in each phase.
    pub fn post_about(self, event: JvmtiEvent, about: Subject, routine: bool) {
        let jvmti = self.jvmti;
        let fates: Vec<Fate> = jvmti.environments.iter().map(|environment| self.fate(event, environment)).collect();
        if fates.iter().all(|fate| fate.verdict == Delivery::NotEnabled) {
            return;
        }
        let earliest = Phase::seen_with(
            jvmti.phase.get(),
            &[Capability::CanGenerateEarlyVmstart],
            jvmti.early_start_recorded.get(),
        );
        let (posted, bit) = (&jvmti.posted_kinds[earliest as usize], 1 << event as u32);
        let is_repeat = posted.replace(posted.get() | bit) & bit != 0;
        let is_hidden =
            routine && (is_repeat || earliest == Phase::Live) && !fates.iter().any(|fate| fate.is_violation());
        self.thread.record_as(is_hidden, || EventKind::JvmtiEventPosted {
            event,
            about: about.clone(),
            fates: fates.clone(),
        });
        for (environment, fate) in jvmti.environments.iter().zip(fates) {
            if fate.verdict == Delivery::Delivered {
                self.call_back(environment, event, &about);
            }
        }
    }

    /// Every agent's callback is the same: it asks for its phase, and holds the VM to the specification.
    fn call_back(self, environment: &Environment, event: JvmtiEvent, about: &Subject) {
        let (agent, thread) = (&environment.agent, self.thread.name.borrow().clone());
        let phase = self.jvmti.phase_of(environment);
        environment.has_started.update(|before| before || event == JvmtiEvent::VMStart);
        if environment.logs {
            let detail = match about {
                Subject::Class(name) | Subject::Stub(name) => name.clone(),
                Subject::Code(code) => self.universe.describe_code(self.universe.code_cache.get(*code)),
                Subject::Object(_) | Subject::None => "-".to_owned(),
            };
            self.print_for(agent, format_args!("{phase}\t{event}\t{thread}\t{detail}"));
        }
        let permitted = event.permitted_phases(self.universe.settings.profile, &agent.capabilities);
        if !permitted.contains(&phase) {
            let permitted: Vec<String> = permitted.iter().map(Phase::to_string).collect();
            let message = format!(
                "JVMTI event in a wrong phase: \"{thread}\" sent {event} to the agent \"{}\" in the {phase} phase\n    \
                 The specification permits it only in: {}",
                agent.name,
                permitted.join(", ")
            );
            self.thread
                .recorder
                .report(self.thread.id, Finding { kind: FindingKind::BrokenInvariant, message, cycle: Vec::new() });
        }
    }
}

impl Agents<'_> {
    /// Whether any agent's mask has the event now. If none does, HotSpot does not even queue it.
    pub(super) fn should_post(self, event: JvmtiEvent) -> bool {
        let wants = |environment: &Environment| {
            environment.agent.events.contains(&event) && self.is_in_mask(event, self.jvmti.phase_of(environment))
        };
        self.jvmti.environments.iter().any(wants)
    }

    fn fate(self, event: JvmtiEvent, environment: &Environment) -> Fate {
        let (agent, phase) = (&environment.agent, self.jvmti.phase_of(environment));
        let Filters { guard, checks_environment, .. } = Filters::of(event, &self.universe.settings);
        let (global, primordial) = (self.jvmti.phase.get().value(), Phase::Primordial.value());
        let is_guarded = guard.is_some_and(|guard| match guard {
            Guard::Below => global < primordial,
            Guard::AtOrBelow => global <= primordial,
        });
        let hooks_early = event == JvmtiEvent::ClassFileLoadHook
            && agent.capabilities.contains(&Capability::CanGenerateEarlyClassHookEvents);
        let verdict = if !agent.events.contains(&event) {
            Delivery::NotEnabled
        } else if !self.is_in_mask(event, phase) {
            Delivery::Mask
        } else if is_guarded {
            Delivery::GlobalGuard
        } else if checks_environment && phase == Phase::Primordial && !hooks_early {
            Delivery::EnvironmentPhase
        } else if event == JvmtiEvent::VMStart && environment.has_started.get() {
            Delivery::AlreadyStarted
        } else {
            Delivery::Delivered
        };
        let permitted = event.permitted_phases(self.universe.settings.profile, &agent.capabilities).contains(&phase);
        Fate { phase, verdict, permitted }
    }

    fn is_in_mask(self, event: JvmtiEvent, phase: Phase) -> bool {
        use JvmtiEvent::*;
        let is_early = match event.family() {
            EventFamily::Vm => true,
            EventFamily::Thread => self.universe.settings.remedy != Some(Remedy::Mask),
            // JDK 8's early bits lack ClassLoad and ClassPrepare, but a real one does send them in START.
            EventFamily::Class => true,
            EventFamily::Code => event == DynamicCodeGenerated || self.universe.rules.boot.has_early_start,
            _ => false,
        };
        let is_thread_filtered = matches!(event, ThreadEnd | ClassLoad | ClassPrepare);
        match phase {
            Phase::Onload | Phase::Primordial => is_early && !is_thread_filtered,
            Phase::Start => is_early,
            Phase::Live => true,
            Phase::Dead => false,
        }
    }
}
