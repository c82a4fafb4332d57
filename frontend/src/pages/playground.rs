//! The playground: an editor beside the screen of its latest run.

mod bench;
pub mod draft;
mod editor;
mod settings;

use std::rc::Rc;

use yew::prelude::*;

use self::bench::{Bench, Change};
use self::draft::Draft;
use self::editor::Editor;
use crate::load::rest;
use crate::screen::Screen;
use crate::tools::{Search, Workbench};
use crate::widgets;

#[component]
pub fn Playground() -> Html {
    let original = use_state(|| None);
    use_effect_with((), {
        let original = original.setter();
        |()| yew::platform::spawn_local(async move { original.set(Some(Draft::of_address().await.map(Rc::new))) })
    });
    match &*original {
        Some(Ok(original)) => html! { <Desk {original} /> },
        unready => html! { <main class="notice">{ widgets::fetched(unready, |_| Html::default()) }</main> },
    }
}

#[derive(Properties, PartialEq)]
struct DeskProps {
    original: Rc<Draft>,
}

#[component]
fn Desk(DeskProps { original }: &DeskProps) -> Html {
    let (bench, draft) = (use_reducer(Bench::default), use_state(|| original.resume()));
    let (loaded_text, is_folded) = (use_state(|| (0_u32, draft.source.clone())), use_state(|| false));
    let is_saved = *use_memo((*draft).clone(), |draft| draft.save(original));

    let start = {
        let (bench, request) = (bench.clone(), draft.request(original));
        Callback::from(move |compares: bool| {
            let (request, attempt, bench) = (request.clone(), bench.attempt + 1, bench.dispatcher());
            bench.dispatch(Change::Begin);
            yew::platform::spawn_local(async move {
                let run = rest::try_run(&request).await.map(|status| status.id);
                bench.dispatch(Change::Started { attempt, request, run, compares });
            });
        })
    };
    use_effect_with((), {
        let start = start.clone();
        move |()| start.emit(false)
    });
    let explore = {
        let (bench, request) = (bench.dispatcher(), draft.request(original));
        move |_| bench.dispatch(Change::Search(Some(request.clone())))
    };
    let change = {
        let draft = draft.clone();
        Callback::from(move |settings| draft.set(Draft { settings, ..(*draft).clone() }))
    };
    let write = {
        let draft = draft.clone();
        Callback::from(move |source| draft.set(Draft { source, ..(*draft).clone() }))
    };
    let start_over = {
        let (draft, loaded_text, original) = (draft.setter(), loaded_text.clone(), original.clone());
        move |_| {
            if gloo::dialogs::confirm("Throw away your changes to this program and its settings?") {
                loaded_text.set((loaded_text.0 + 1, original.source.clone()));
                draft.set((*original).clone());
            }
        }
    };
    let onkeydown = start.filter_reform(|key: KeyboardEvent| {
        (key.key() == "Enter" && (key.ctrl_key() || key.meta_key())).then_some(false)
    });
    let open = use_callback(bench.dispatcher(), |source, bench| bench.dispatch(Change::Open(source)));
    let show_line = use_callback(bench.dispatcher(), |line, bench| bench.dispatch(Change::Line(line)));
    let close = use_callback(bench.dispatcher(), |(), bench| bench.dispatch(Change::Search(None)));
    let fold = {
        let is_folded = is_folded.clone();
        move |_| is_folded.set(!*is_folded)
    };

    let is_current = bench.requests[0].as_ref().is_some_and(|run| run.source == draft.request(original).source);
    let status = match &bench.problem {
        _ if bench.is_compiling => "Compiling…",
        _ if !is_saved => "This browser cannot keep your draft.",
        None if !is_current => "Changed since the last run.",
        _ => "",
    };
    let workbench = Workbench { previous: bench.requests[1].clone(), compares: bench.compares, show_line };
    let errors = bench.problem.as_ref().map(|problem| problem.diagnostics.clone()).unwrap_or_default();
    html! {
        <div class={classes!("playground", (!*is_folded).then_some("editing"))}>
            <section class="desk" aria-label="Your program" onkeydown={move |key| _ = onkeydown.emit(key)}>
                <div class="actions">
                    <button class="button primary run" title="Ctrl+Enter" onclick={start.reform(|_| false)}>{ "Run" }</button>
                    <button class="button explore" title="Search for a schedule that fails" onclick={explore}>{ "Explore" }</button>
                    <button class="button run-compare" title="Run, and set that beside another run" onclick={start.reform(|_| true)}>{ "Compare" }</button>
                    <span class="muted clipped" role="status">{ status }</span>
                    if *draft != **original { <button class="link start-over" onclick={start_over}>{ "Start over" }</button> }
                    if let Some(request) = bench.search.clone() { <Search {request} open={&open} {close} /> }
                </div>
                <settings::Form settings={draft.settings.clone()} {change} />
                <Editor key={loaded_text.0} text={loaded_text.1.clone()} {errors} line={bench.line.filter(|_| is_current)} {write} />
                if let Some(problem) = &bench.problem { <pre class="alert sentence-case" role="alert" tabindex="0">{ &problem.detail }</pre> }
            </section>
            <button class="fold" onclick={fold} aria-expanded={(!*is_folded).to_string()}>
                { if *is_folded { "Show the editor" } else { "Hide the editor, to see the machine code" } }
            </button>
            <div class="page result">
                if let Some((number, source)) = bench.shown.clone() {
                    <ContextProvider<Workbench> context={workbench}><Screen key={number} {source} {open} /></ContextProvider<Workbench>>
                } else {
                    <main class="notice"><p>{ if bench.is_compiling { "Compiling and running…" } else { "The picture appears here once the program runs." } }</p></main>
                }
            </div>
        </div>
    }
}
