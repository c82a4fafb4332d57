//! The latest event on its way through the filters, once for each environment.

use hotglass_explain::narration::jvmti_event;
use hotglass_explain::say;
use hotglass_trace::event::{Delivery, Fate};
use hotglass_trace::jvmti::{Filters, Phase};
use hotglass_trace::state::Environment;
use yew::prelude::*;

use super::Post;
use crate::scene::Scene;

const STATIONS: [&str; 4] = ["Mask", "Global guard", "Agent's own phase", "Callback"];

pub fn card(scene: &Scene, post: Option<Post>) -> Html {
    let (Some(post), Some(header)) = (post, scene.recording.header()) else {
        return html! { <section class="card vacant"><p>{ "No event has been posted yet." }</p></section> };
    };
    let filters = Filters::of(post.event, &header.settings);
    let global = scene.recording.state_at(post.seq).jvmti().phase.unwrap_or_default();
    let environments = scene.recording.latest_state().jvmti().environments();
    let title = say![jvmti_event(&scene.recording, post.event, post.about), " from ", post.thread];
    let is_now = post.seq == scene.seq;
    html! {
        <section class={classes!("card", "journey", if is_now { "current" } else { "earlier" })}>
            <div class="card-title">
                <h2>{ scene.say(&title) }</h2>
                if !is_now { <span class="when">{ "earlier" }</span> }
            </div>
            <div class="stations" data-since={post.seq.to_string()}>
                <span />{ for STATIONS.map(|name| html! { <span class="muted">{ name }</span> }) }
                { for environments.zip(post.fates).map(|(environment, fate)| row(environment, *fate, filters, global)) }
            </div>
        </section>
    }
}

fn row(environment: &Environment, fate: Fate, filters: Filters, global: Phase) -> Html {
    let own = fate.phase.constant();
    let (stop, reason) = match fate.verdict {
        Delivery::NotEnabled => (0, "not enabled".to_owned()),
        Delivery::Mask => (0, format!("not in {own}")),
        Delivery::GlobalGuard => (1, guard(filters, global, "is true")),
        Delivery::EnvironmentPhase => (2, own.clone()),
        Delivery::AlreadyStarted => (2, "has had it".to_owned()),
        Delivery::Delivered => (STATIONS.len(), String::new()),
    };
    let passed = [
        Some("in the mask".to_owned()),
        filters.guard.map(|_| guard(filters, global, "is false")),
        filters.checks_environment.then(|| own.clone()),
        Some(if fate.permitted { format!("in {own}") } else { "wrong phase".to_owned() }),
    ];
    let station = |(number, passed): (usize, Option<String>)| {
        let (look, text) = match passed {
            _ if number == stop => ("stopped", format!("✕ {reason}")),
            None => ("absent", "no such check".to_owned()),
            _ if number > stop => ("unreached", String::new()),
            Some(text) if number + 1 < STATIONS.len() => ("passed", format!("✓ {text}")),
            Some(text) if fate.permitted => ("delivered", format!("✓ {text}")),
            Some(text) => ("violation", format!("! {text}")),
        };
        let class = classes!("station", look, (number <= stop).then_some("reached"));
        html! { <span {class} style={format!("--order:{number}")}>{ text }</span> }
    };
    html! { <><b class="clipped">{ &environment.name }</b>{ for passed.into_iter().enumerate().map(station) }</> }
}

/// The guard's comparison with its values, such as `6 < 2 is false`.
fn guard(filters: Filters, global: Phase, result: &str) -> String {
    let comparison = filters.guard.map(|guard| guard.to_string()).unwrap_or_default();
    format!("{} {comparison} {} {result}", global.value(), Phase::Primordial.value())
}
