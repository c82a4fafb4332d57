//! The JVM Tool Interface: the VM's phase, and the agents that it sends events to. See `docs/jvmti.md`.
//!
//! - `posting` takes an event through the filters to each agent's callback, and checks it against the specification.
//! - `deferred` is the queue of events about compiled code, and the service thread that posts them.
//! - `runtime::boot` and `runtime::shutdown` move the VM from phase to phase.
//!
//! No post is a switch point, and a run without agents posts nothing.

mod deferred;
mod posting;

use std::cell::Cell;

use hotglass_trace::event::{AgentInfo, EventKind, Stream, Subject};
use hotglass_trace::jvmti::{Agent, AgentKind, JvmtiEvent, Phase};
use hotglass_trace::settings::Settings;
use hotglass_trace::terminal::printable;

use self::deferred::DeferredEvents;
use crate::memory::Memory;
use crate::oops::{Klass, KlassId, KlassOrigin, Metaspace, Shape};
use crate::recorder::Outgoing;
use crate::scheduler::Current;
use crate::universe::Universe;

/// Gives the agents of the VM that a thread runs in.
pub type BindAgents = for<'a> fn(&'a Current<'a>) -> Agents<'a>;

pub struct Jvmti {
    bind: BindAgents,
    environments: Vec<Environment>,
    phase: Cell<Phase>,
    early_start_recorded: Cell<bool>,
    /// How many of the loaded classes have had their events.
    posted_classes: Cell<usize>,
    /// For each phase, the bits of the events that have been posted in it.
    posted_kinds: [Cell<u32>; 5],
    deferred: DeferredEvents,
}

/// The agents, as the running thread posts events to them.
#[derive(Clone, Copy)]
pub struct Agents<'a> {
    universe: &'a Universe,
    thread: &'a Current<'a>,
    jvmti: &'a Jvmti,
}

struct Environment {
    agent: AgentInfo,
    logs: bool,
    has_started: Cell<bool>,
}

impl Jvmti {
    pub fn new(bind: BindAgents, settings: &Settings) -> Self {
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
            bind,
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

impl<'a> Agents<'a> {
    #[inline(always)]
    pub fn new(thread: &'a Current<'a>, jvmti: &'a Jvmti) -> Self {
        Self { universe: thread.universe, thread, jvmti }
    }

    #[inline(always)]
    fn memory(self) -> &'a Memory {
        &self.universe.memory
    }

    #[inline(always)]
    fn metaspace(self) -> &'a Metaspace {
        &self.universe.metaspace
    }

    pub fn enter_vm_phase(self, phase: Phase) {
        if self.jvmti.phase.replace(phase) != phase {
            self.record_for_agents(|| EventKind::PhaseEntered { phase });
        }
    }

    pub fn record_early_start(self) {
        self.jvmti.early_start_recorded.set(true);
        self.record_for_agents(|| EventKind::EarlyStartRecorded {});
    }

    /// An event that is of no interest in a run without agents.
    pub fn record_for_agents(self, kind: impl FnOnce() -> EventKind) {
        self.thread.record_as(!self.jvmti.has_agents(), kind);
    }

    pub fn load_agents(self) {
        for Environment { agent, .. } in &self.jvmti.environments {
            self.thread.record(|| EventKind::AgentLoaded { agent: Box::new(agent.clone()) });
            for capability in &agent.refused {
                let jdk = self.universe.settings.profile.title();
                self.print_for(agent, format_args!("{jdk} has no {capability}, so the agent goes on without it"));
            }
        }
    }

    pub fn unload_agents(self) {
        for Environment { agent, .. } in &self.jvmti.environments {
            self.thread.record(|| EventKind::AgentUnloaded { name: agent.name.clone() });
        }
    }

    /// Loading has no thread at hand, so a class's events are posted by the next thread that initialises one, or ends.
    pub fn post_class_loads(self) {
        let jvmti = self.jvmti;
        if !jvmti.has_agents() {
            return;
        }
        while let Some(klass) = self.metaspace().loaded_klass(KlassId(jvmti.posted_classes.get() as u32)) {
            jvmti.posted_classes.update(|count| count + 1);
            self.post_about_class(JvmtiEvent::ClassFileLoadHook, klass);
            self.post_about_class(JvmtiEvent::ClassLoad, klass);
        }
    }

    pub fn post_about_class(self, event: JvmtiEvent, klass: &Klass) {
        if self.jvmti.has_agents() && klass.shape == Shape::Instance {
            self.post_about(event, Subject::Class(klass.java_name()), klass.origin != KlassOrigin::Program);
        }
    }

    fn print_for(self, agent: &AgentInfo, line: std::fmt::Arguments) {
        let text = printable(&format!("[{}] {line}\n", agent.name)).into_owned();
        self.thread.recorder.send(Outgoing::Output(Stream::Stderr, text.into_bytes()));
    }
}
