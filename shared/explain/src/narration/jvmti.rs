//! Sentences about the VM's phases and its agents.

use hotglass_trace::event::{AgentInfo, BootStep, Delivery, Fate, Protection, Subject};
use hotglass_trace::ids::{CodeId, ThreadId};
use hotglass_trace::jvmti::{JvmtiEvent, Phase};
use hotglass_trace::recording::Recording;

use super::compiler::nmethod_name;
use super::{Sentence, code, count};
use crate::say;

pub fn phase_entered(actor: ThreadId, phase: Phase) -> Sentence {
    say![actor, " put the VM in the phase ", code(&phase.constant()), format!(", whose value is {}", phase.value())]
}

pub fn boot_step(step: BootStep) -> &'static str {
    match step {
        BootStep::CreateHeap => "create the heap, the stubs and the VM thread",
        BootStep::InitializeJavaLang => "initialise the classes of java.lang",
        BootStep::InitializeModules => "initialise the module system",
        BootStep::CreateClassLoader => "create the system class loader",
        BootStep::LoadMainClass => "load the program's main class",
    }
}

pub fn agent_loaded(actor: ThreadId, agent: &AgentInfo) -> Sentence {
    let events = count(agent.events.len() as u64, "event", "events");
    let loaded = say![actor, " loaded the agent ", code(&agent.name), format!(", which enabled {events}")];
    match agent.refused.first() {
        Some(refused) => say![loaded, ". This JDK has no ", code(&refused.to_string())],
        None => loaded,
    }
}

/// Such as "ClassLoad for `Account`".
pub fn jvmti_event(recording: &Recording, event: JvmtiEvent, subject: &Subject) -> Sentence {
    let event = say![code(&event.to_string())];
    match subject {
        Subject::None => event,
        Subject::Class(class) => say![event, " for ", code(class)],
        Subject::Stub(stub) => say![event, " for the stub ", code(stub)],
        Subject::Code(id) => say![event, " for ", nmethod_name(recording, *id)],
        Subject::Object(object) => say![event, " for ", *object],
    }
}

pub fn posted(recording: &Recording, actor: ThreadId, event: Sentence, fates: &[Fate]) -> Sentence {
    let environments = recording.latest_state().jvmti().environments();
    let wanted = environments.zip(fates).filter(|(_, fate)| fate.verdict != Delivery::NotEnabled);
    wanted.enumerate().fold(say![actor, " posted ", event], |sentence, (number, (environment, fate))| {
        let (name, phase) = (code(&environment.name), fate.phase.constant());
        let clause = match fate.verdict {
            _ if fate.is_violation() => say![name, format!(" got it in {phase}, which the specification forbids")],
            Delivery::Delivered => say![name, format!(" got it in {phase}")],
            Delivery::Mask => say!["the mask kept it from ", name],
            Delivery::GlobalGuard => say!["the global guard kept it from ", name],
            Delivery::EnvironmentPhase => say![name, format!(" was skipped, being in {phase}")],
            Delivery::AlreadyStarted | Delivery::NotEnabled => say![name, " has had it already"],
        };
        say![sentence, if number == 0 { ": " } else { "; " }, clause]
    })
}

pub fn deferred(recording: &Recording, actor: ThreadId, event: JvmtiEvent, id: CodeId, how: Protection) -> Sentence {
    let locked = if how == Protection::LockCount { ", and raised its lock count" } else { "" };
    say![actor, " queued ", jvmti_event(recording, event, &Subject::Code(id)), locked]
}
