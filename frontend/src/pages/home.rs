//! The front page: the walkthroughs by topic, in learning order.

use hotglass_shared::walkthrough::Summary;
use yew::prelude::*;

use crate::hosting;
use crate::load::rest;

#[component]
pub fn Home() -> Html {
    let summaries = use_state(|| None);
    use_effect_with((), {
        let summaries = summaries.clone();
        |()| yew::platform::spawn_local(async move { summaries.set(Some(rest::walkthroughs().await)) })
    });

    let list = match &*summaries {
        None => html! { <p class="muted" role="status">{ "Loading the walkthroughs…" }</p> },
        Some(Err(message)) => html! { <p class="alert" role="alert">{ message }</p> },
        Some(Ok(summaries)) => topics(summaries),
    };
    html! {
        <main class="home">
            <h1>{ "See what a JVM does underneath your Java" }</h1>
            <p class="lead">
                { "A small but real JVM runs each program as x86-64 code, and records what happens to its locks, \
                   its heap and its compiled code. You replay it, forwards and backwards." }
            </p>
            { list }
            <h2 class="caption">{ "Your own program" }</h2>
            <p>
                { "Record it with " }<code>{ "hotglass run Main.java --tier baseline --trace main.hgt" }</code>
                { ", then drop the file on this page. It is not uploaded." }
            </p>
        </main>
    }
}

fn topics(summaries: &[Summary]) -> Html {
    let mut summaries: Vec<&Summary> = summaries.iter().collect();
    summaries.sort_by_key(|summary| summary.order);
    let card = |summary: &&Summary| {
        html! {
            <a class="card walkthrough" href={hosting::walkthrough_page(&summary.id)}>
                <h3>{ &summary.title }</h3>
                <p>{ &summary.summary }</p>
                <span class="muted">{ format!("{} steps →", summary.steps) }</span>
            </a>
        }
    };
    let topic = |group: &[&Summary]| {
        html! {
            <>
                <h2 class="caption">{ &group[0].topic }</h2>
                <div class="walkthroughs">{ for group.iter().map(card) }</div>
            </>
        }
    };
    summaries.chunk_by(|one, other| one.topic == other.topic).map(topic).collect()
}
