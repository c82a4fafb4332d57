//! The JVM Tool Interface: the VM's phase, and the agents that it sends events to. See `docs/jvmti.md`.
//!
//! - `posting` takes an event through the filters to each agent's callback, and checks it against the specification.
//! - `deferred` is the queue of events about compiled code, and the service thread that posts them.
//! - `runtime::boot` and `runtime::shutdown` move the VM from phase to phase.

mod deferred;
mod posting;

use std::cell::Cell;

use hotglass_trace::event::{AgentInfo, EventKind, Stream, Subject};
use hotglass_trace::jvmti::{Agent, AgentKind, JvmtiEvent, Phase};
use hotglass_trace::settings::Settings;
use hotglass_trace::terminal::printable;

use self::deferred::DeferredEvents;
use crate::oops::{Klass, KlassOrigin, Shape};
use crate::runtime::{Outgoing, Thread};

pub struct Jvmti {
    environments: Vec<Environment>,
    phase: Cell<Phase>,
    early_start_recorded: Cell<bool>,
    /// How many of the loaded classes have had their events.
    posted_classes: Cell<usize>,
    /// For each phase, the bits of the events that have been posted in it.
    posted_kinds: [Cell<u32>; 5],
    deferred: DeferredEvents,
}

struct Environment {
    agent: AgentInfo,
    logs: bool,
    has_started: Cell<bool>,
}

impl Jvmti {
    pub fn new(settings: &Settings) -> Self {
        let is_missing = |event: &JvmtiEvent| !settings.agents.iter().any(|agent| agent.events.contains(event));
        let needed = settings.defect.and_then(|defect| defect.needed_event()).filter(is_missing);
        let of_defect = needed.map(|_| Agent::new(AgentKind::Ordinary));
        let agents: Vec<&Agent> = settings.agents.iter().chain(&of_defect).collect();
        let environment = |(number, agent): (usize, &&Agent)| {
            let name = match agents[..number].iter().filter(|earlier| earlier.kind == agent.kind).count() {
                0 => agent.kind.to_string(),
                namesakes => format!("{} {}", agent.kind, namesakes + 1),
            };
            let (capabilities, refused) = agent.capabilities().iter().partition(|it| it.exists_in(settings.profile));
            let info = AgentInfo { name, capabilities, refused, events: agent.events.clone() };
            Environment { agent: info, logs: agent.logs, has_started: Cell::new(false) }
        };
        Self {
            environments: agents.iter().enumerate().map(environment).collect(),
            phase: Cell::default(),
            early_start_recorded: Cell::default(),
            posted_classes: Cell::default(),
            posted_kinds: Default::default(),
            deferred: DeferredEvents::default(),
        }
    }

    #[inline]
    pub fn has_agents(&self) -> bool {
        !self.environments.is_empty()
    }

    /// `GetPhase`.
    fn phase_of(&self, environment: &Environment) -> Phase {
        self.phase.get().seen_with(&environment.agent.capabilities, self.early_start_recorded.get())
    }
}

impl Thread<'_> {
    pub fn enter_vm_phase(self, phase: Phase) {
        if self.vm.jvmti.phase.replace(phase) != phase {
            self.record_for_agents(|| EventKind::PhaseEntered { phase });
        }
    }

    pub fn record_early_start(self) {
        self.vm.jvmti.early_start_recorded.set(true);
        self.record_for_agents(|| EventKind::EarlyStartRecorded {});
    }

    /// An event that is of no interest in a run without agents.
    pub fn record_for_agents(self, kind: impl FnOnce() -> EventKind) {
        self.record_as(!self.vm.jvmti.has_agents(), kind);
    }

    pub fn load_agents(self) {
        for Environment { agent, .. } in &self.vm.jvmti.environments {
            self.record(|| EventKind::AgentLoaded { agent: Box::new(agent.clone()) });
            for capability in &agent.refused {
                let jdk = self.vm.settings.profile.title();
                self.print_for(agent, format_args!("{jdk} has no {capability}, so the agent goes on without it"));
            }
        }
    }

    pub fn unload_agents(self) {
        for Environment { agent, .. } in &self.vm.jvmti.environments {
            self.record(|| EventKind::AgentUnloaded { name: agent.name.clone() });
        }
    }

    /// Loading has no thread at hand, so a class's events are posted by the next thread that initialises one, or ends.
    pub fn post_class_loads(self) {
        let jvmti = &self.vm.jvmti;
        if !jvmti.has_agents() {
            return;
        }
        for klass in self.metaspace().klasses().skip(jvmti.posted_classes.get()) {
            jvmti.posted_classes.update(|count| count + 1);
            self.post_about_class(JvmtiEvent::ClassFileLoadHook, klass);
            self.post_about_class(JvmtiEvent::ClassLoad, klass);
        }
    }

    pub fn post_about_class(self, event: JvmtiEvent, klass: &Klass) {
        if self.vm.jvmti.has_agents() && klass.shape == Shape::Instance {
            self.post_about(event, Subject::Class(klass.java_name()), klass.origin != KlassOrigin::Program);
        }
    }

    fn print_for(self, agent: &AgentInfo, line: std::fmt::Arguments) {
        let text = printable(&format!("[{}] {line}\n", agent.name)).into_owned();
        self.vm.outbox.borrow_mut().push(Outgoing::Output(Stream::Stderr, text));
    }
}
