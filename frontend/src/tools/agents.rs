//! "Agents…": runs the program again with other JVMTI agents.

use hotglass_api::RunRequest;
use hotglass_trace::jvmti::{Agent, AgentKind};
use strum::VariantArray;
use yew::prelude::*;

use crate::load::{Arrival, Source};

#[derive(Properties, PartialEq)]
pub struct AgentsProps {
    pub request: RunRequest,
    pub open: Callback<Source>,
}

#[component]
pub fn Agents(AgentsProps { request, open }: &AgentsProps) -> Html {
    let chosen = use_state(|| request.settings.clone().unwrap_or_default().agents);
    let offer = |&kind: &AgentKind| {
        let (chosen, checked) = (chosen.clone(), chosen.iter().any(|agent| agent.kind == kind));
        let onchange = move |_| {
            let others = chosen.iter().filter(|agent| agent.kind != kind).cloned();
            chosen.set(others.chain((!checked).then(|| Agent::new(kind))).collect());
        };
        html! {
            <label>
                <input type="checkbox" name={kind.to_string()} {checked} {onchange} />
                <span><b>{ kind.to_string() }</b>{ " " }<span class="muted">{ description(kind) }</span></span>
            </label>
        }
    };
    let source = with_agents(request.clone(), (*chosen).clone());
    html! {
        <div class="card popover agents">
            <h2>{ "Attach JVMTI agents at start-up" }</h2>
            { for AgentKind::VARIANTS.iter().map(offer) }
            <button class="button primary" onclick={open.reform(move |_| source.clone())}>{ "Run again" }</button>
        </div>
    }
}

fn description(kind: AgentKind) -> &'static str {
    match kind {
        AgentKind::Early => "also has can_generate_early_vmstart, which JDK 9 added.",
        AgentKind::EarlyHook => "is early, and sees classes load in the primordial phase too.",
        _ => "asks for VM, thread, class, compiled-code, monitor and GC events.",
    }
}

fn with_agents(mut request: RunRequest, agents: Vec<Agent>) -> Source {
    let names: Vec<String> = agents.iter().map(|agent| agent.kind.to_string()).collect();
    let origin = if names.is_empty() {
        "You attached no agent.".to_owned()
    } else {
        format!("You attached: {}.", names.join(", "))
    };
    let settings = request.settings.get_or_insert_default();
    // Agents bring threads and events, by whose numbers choices and turns go.
    settings.schedule.iter_mut().for_each(|schedule| schedule.choices.clear());
    (settings.agents, settings.turns) = (agents, Vec::new());
    Source::Variation { request: Box::new(request), arrival: Arrival::AtFinding, origin: origin.into() }
}
