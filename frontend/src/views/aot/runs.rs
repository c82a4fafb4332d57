//! Training, assembly and production side by side, with a row for each method that training compiled.

use hotglass_explain::narration::count;
use hotglass_trace::event::EventKind;
use hotglass_trace::ids::{CodeId, MethodId};
use hotglass_trace::record::{AotCacheInfo, AotEntry, TrainedMethod};
use hotglass_trace::state::Lookup;
use yew::prelude::*;

use crate::player::{Action, PlayerHandle, level_tone, on};
use crate::scene::Scene;
use crate::widgets::grouped;

/// How many methods are listed, around the one that the latest event was about.
const MAX_ROWS: usize = 6;

pub fn card(player: &PlayerHandle, scene: &Scene, cache: &AotCacheInfo) -> Html {
    let production = scene.recording.latest_state().aot().opened();
    let shown = |(_, method): &(u32, &TrainedMethod)| scene.index.show_internal || !method.library;
    let methods: Vec<(u32, &TrainedMethod)> = (0..).zip(&cache.trained).filter(shown).collect();
    let focus = match scene.event().map(|event| &event.kind) {
        Some(EventKind::AotStored { entry }) => cache.entry(*entry).map(|(_, method)| method.name.clone()),
        _ => scene.index.methods.in_focus(scene.seq).and_then(|method| full_name(scene, method)),
    };
    let in_focus = methods.iter().position(|(_, method)| Some(&method.name) == focus.as_ref());
    let first = in_focus.unwrap_or_default() / MAX_ROWS * MAX_ROWS;
    let is_news = scene.event().is_some_and(|event| {
        scene.recording.method_of(event).is_some() || matches!(event.kind, EventKind::AotStored { .. })
    });

    let row = |(position, &(index, method)): (usize, &(u32, &TrainedMethod))| {
        let entries: Vec<(u32, &AotEntry)> = (0..)
            .zip(&cache.entries)
            .filter(|(at, entry)| entry.method == index && scene.state.aot().holds(*at))
            .collect();
        html! {
            <tr class={classes!((is_news && Some(position) == in_focus).then_some("lit"))}>
                <td>{ training(method) }</td>
                <td>{ assembly(&entries) }</td>
                <td>if production { { in_production(player, scene, method, &entries) } }</td>
            </tr>
        }
    };
    let heading = |title: &'static str, when: &'static str, what: &'static str| {
        html! { <th><h2>{ title }<span class="muted">{ " " }{ when }</span></h2><p class="muted">{ what }</p></th> }
    };
    let [before, after] = if production { ["earlier", "this run"] } else { ["this run", "a later run"] };
    let (hidden, unlisted) =
        (cache.trained.len() - methods.len(), methods.len() - (methods.len() - first).min(MAX_ROWS));
    html! {
        <section class="card three-runs">
            <table>
                <thead>
                    <tr>
                        { heading("1 Training", before, "runs the program, saves profiles") }
                        { heading("2 Assembly", before, "compiles them, stores the code") }
                        { heading("3 Production", after, "loads the stored code") }
                    </tr>
                </thead>
                <tbody>{ for methods.iter().enumerate().skip(first).take(MAX_ROWS).map(row) }</tbody>
            </table>
            if methods.is_empty() { <p class="muted">{ "Training compiled none of the program's own methods." }</p> }
            if unlisted + hidden > 0 {
                <p class="muted">
                    { format!("Not listed: {}", count((unlisted + hidden) as u64, "more method", "more methods")) }
                    if hidden > 0 { { format!(", {hidden} of the class library") } }{ "." }
                </p>
            }
        </section>
    }
}

/// What the cache calls a method.
fn full_name(scene: &Scene, id: MethodId) -> Option<String> {
    scene.recording.method(id).map(|method| format!("{}::{}{}", method.class, method.name, method.descriptor))
}

fn training(method: &TrainedMethod) -> Html {
    let calls = if method.invocations == 1 { "call" } else { "calls" };
    html! {
        <>
            <div class="clipped" title={method.name.clone()}><b>{ method.short_name() }</b></div>
            <div class="muted">{ format!("reached level {}", method.level) }</div>
            <div class="muted">{ format!("{} {calls} counted", grouped(method.invocations)) }</div>
            if method.decompile_count > 0 { <div>{ format!("decompile count {}", method.decompile_count) }</div> }
        </>
    }
}

fn assembly(entries: &[(u32, &AotEntry)]) -> Html {
    let entry = |(index, entry): &(u32, &AotEntry)| {
        let kind = if entry.preload { "preload" } else { "normal" };
        html! {
            <div class="stored" title={format!("{} bytes of machine code", entry.code_size)}>
                <span class={classes!("chip", "task", level_tone(entry.level))}><b>{ format!("entry {index}") }</b>{ " " }{ kind }</span>
                <span class="muted">{ format!(" level {}", entry.level) }</span>
            </div>
        }
    };
    html! {
        if entries.is_empty() { <span class="muted">{ "nothing stored" }</span> } else { { for entries.iter().map(entry) } }
    }
}

/// What was preloaded, and then how the latest lookup went.
fn in_production(player: &PlayerHandle, scene: &Scene, method: &TrainedMethod, entries: &[(u32, &AotEntry)]) -> Html {
    let aot = scene.state.aot();
    let preloaded = entries.iter().filter(|(_, entry)| entry.preload).find_map(|(index, _)| aot.loaded(*index));
    let of_method = |lookup: &&Lookup| full_name(scene, lookup.method).as_ref() == Some(&method.name);
    let lookup = aot.lookups().rfind(of_method);
    let nmethod = |id: CodeId| {
        let state = scene.state.compilation().nmethod(id).map(|nmethod| format!(", {}", nmethod.state()));
        html! {
            <>
                <button class="link" title="Show its machine code" onclick={on(player, move |_| Action::ChooseCode(id))}>
                    { format!("nmethod {}", id.0) }
                </button>
                <span class="muted">{ state }</span>
            </>
        }
    };
    let outcome = |lookup: &Lookup| match (lookup.hit, lookup.code) {
        (Some(_), code) => html! { <><b class="hit">{ "hit " }</b>{ code.map(nmethod) }</> },
        (None, Some(code)) => html! { <><b class="miss">{ "miss " }</b>{ "compiled " }{ nmethod(code) }</> },
        (None, None) => html! { <b class="miss">{ "miss" }</b> },
    };
    let installed = |id: CodeId| scene.state.compilation().nmethod(id).map(|nmethod| nmethod.installed.to_string());
    html! {
        <>
            if let Some(id) = preloaded { <div data-since={installed(id)}>{ "preloaded " }{ nmethod(id) }</div> }
            if let Some(lookup) = lookup { <div data-since={lookup.seq.to_string()}>{ outcome(lookup) }</div> }
            if preloaded.is_none() && lookup.is_none() { <span class="muted">{ "not asked for yet" }</span> }
        </>
    }
}
