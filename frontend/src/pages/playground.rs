//! The playground: an editor beside the screen of its latest run.

mod bench;
mod draft;
mod drafts;
mod editor;
mod examples;
mod keeper;
mod settings;

use std::rc::Rc;

use hotglass_api::RunRequest;
use yew::prelude::*;

use self::bench::{Bench, Change};
use self::draft::Draft;
pub use self::draft::edit_copy;
use self::drafts::OtherDrafts;
use self::editor::Editor;
use self::keeper::Keeper;
use crate::load::rest;
use crate::screen::Screen;
use crate::tools::{Search, Workbench};
use crate::{panes, storage};

#[component]
pub fn Playground() -> Html {
    let original = use_state(|| None);
    use_effect_with((), {
        let original = original.setter();
        |()| yew::platform::spawn_local(async move { original.set(Some(Draft::of_address().await.map(Rc::new))) })
    });
    match &*original {
        Some(Ok(original)) => html! { <Desk {original} /> },
        Some(Err(message)) => html! {
            <main class="notice">
                <div class="alert" role="alert">
                    <p class="sentence-case">{ message }</p>
                    <button class="button" onclick={|_| _ = gloo::utils::window().location().reload()}>{ "Try again" }</button>
                </div>
            </main>
        },
        None => html! { <main class="notice"><p class="muted" role="status">{ "Loading…" }</p></main> },
    }
}

#[derive(Properties, PartialEq)]
struct DeskProps {
    original: Rc<Draft>,
}

#[component]
fn Desk(DeskProps { original }: &DeskProps) -> Html {
    let keeper = use_mut_ref(|| Keeper::resume(original));
    let bench = use_reducer(|| Bench::new(original.clone(), keeper.borrow().draft().clone()));
    let (loaded_text, is_folded) = (use_state(|| (0_u32, bench.draft.source.clone())), use_state(|| false));
    let (changes, (width, divider)) = (storage::use_changes(), panes::use_editor_width());
    let is_saved = *use_memo((bench.draft.clone(), changes), |(draft, _)| keeper.borrow_mut().keep(draft, original));

    let has_bad_seed = bench.bad_seed.is_some();
    let start = use_callback((bench.dispatcher(), bench.request.clone(), bench.attempt + 1), run);
    let start = if has_bad_seed { Callback::noop() } else { start };
    use_effect_with((), {
        let start = start.clone();
        move |()| start.emit(false)
    });
    let run_and_compare = use_callback(start.clone(), |(), start| start.emit(true));
    let change = use_callback(bench.dispatcher(), |change, bench| bench.dispatch(change));
    let open = use_callback(bench.dispatcher(), |source, bench| bench.dispatch(Change::Open(source)));
    let show_line = use_callback(bench.dispatcher(), |line, bench| bench.dispatch(Change::Line(line)));
    let show_run = use_callback(bench.dispatcher(), |news, bench| bench.dispatch(Change::Run(news)));
    let refuse = use_callback(bench.dispatcher(), |problem, bench| bench.dispatch(Change::Refused(problem)));
    let start_over = {
        let (change, loaded_text, original) = (change.clone(), loaded_text.clone(), original.clone());
        move |_| {
            if gloo::dialogs::confirm("Throw away your changes to this program and its settings?") {
                loaded_text.set((loaded_text.0 + 1, original.source.clone()));
                change.emit(Change::StartOver);
            }
        }
    };
    let onkeydown = start.filter_reform(|key: KeyboardEvent| {
        (key.key() == "Enter" && (key.ctrl_key() || key.meta_key())).then_some(false)
    });
    let fold = {
        let is_folded = is_folded.clone();
        move |_| is_folded.set(!*is_folded)
    };

    let (is_outdated, problem) = (bench.is_outdated(), bench.problem());
    let status = match problem {
        _ if bench.is_compiling => "Compiling…",
        _ if bench.run.running.is_some() => "Running…",
        _ if !is_saved => "This browser cannot keep your draft.",
        Some(_) if !bench.is_draft_refused() => "Changed since this error.",
        _ => "",
    };
    let workbench = Workbench {
        has_bad_seed,
        draft: bench.request.clone(),
        is_outdated,
        previous: bench.requests[1].clone(),
        compares: bench.compares,
        run_and_compare,
        show_line,
        show_run,
        refuse: refuse.clone(),
    };
    let errors = bench.errors();
    html! {
        <div class={classes!("playground", (!*is_folded).then_some("editing"))} style={width}>
            <section class="desk" aria-label="Your program" onkeydown={move |key| _ = onkeydown.emit(key)}>
                <div class="actions">
                    <button class="button primary run" disabled={has_bad_seed} title="Ctrl+Enter" onclick={start.reform(|_| false)}>{ "Run" }</button>
                    <button class="button explore" disabled={has_bad_seed} title="Search for a schedule that fails" onclick={change.reform(|_| Change::Search(true))}>{ "Explore" }</button>
                    <button class="button run-compare" disabled={has_bad_seed} title="Run, and set that beside another run" onclick={start.reform(|_| true)}>{ "Compare" }</button>
                    if bench.is_compiling || bench.run.running.is_some() {
                        <button class="button stop" onclick={change.reform(|_| Change::Stop)}>{ "Stop" }</button>
                    }
                    <span class="muted clipped" role="status">{ status }</span>
                    if !bench.draft.is_same_program(original) { <button class="link start-over" onclick={start_over}>{ "Start over" }</button> }
                    if bench.is_searching {
                        <Search request={(*bench.request).clone()} open={&open} close={change.reform(|()| Change::Search(false))}
                            show_races={change.reform(Change::RacesOfSearch)} refuse={Some(refuse)} />
                    }
                </div>
                <settings::Form settings={bench.draft.settings.clone()} change={change.reform(Change::Configure)}
                    bad_seed={bench.bad_seed.clone()} type_seed={change.reform(Change::TypeSeed)} />
                { examples::links() }
                <OtherDrafts own_key={keeper.borrow().draft().key.clone()} />
                <Editor key={loaded_text.0} text={loaded_text.1.clone()} {errors} line={bench.line.filter(|_| !is_outdated)}
                    races={bench.racing_lines()} write={change.reform(Change::Write)} />
                if let Some(problem) = problem { <pre class="alert sentence-case" role="alert" tabindex="0">{ &problem.detail }</pre> }
                { divider }
            </section>
            <button class="fold" onclick={fold} aria-expanded={(!*is_folded).to_string()}>
                { if *is_folded { "Show the editor" } else { "Hide the editor, to see the machine code" } }
            </button>
            <div class={classes!("page", "result", is_outdated.then_some("outdated"))}>
                if is_outdated { { outdated_notice(&bench, &start) } }
                if let Some((number, source)) = bench.shown.clone() {
                    <ContextProvider<Workbench> context={workbench}><Screen key={number} {source} {open} /></ContextProvider<Workbench>>
                } else {
                    <main class="notice"><p>{ if bench.is_compiling { "Compiling and running…" } else { "The picture appears here once the program runs." } }</p></main>
                }
            </div>
        </div>
    }
}

fn run(compares: bool, (bench, request, attempt): &(UseReducerDispatcher<Bench>, Rc<RunRequest>, u32)) {
    let (bench, request, attempt) = (bench.clone(), request.clone(), *attempt);
    bench.dispatch(Change::Begin);
    yew::platform::spawn_local(async move {
        let run = rest::try_run(&request).await.map(|status| status.id);
        bench.dispatch(Change::Started { attempt, request, run, compares });
    });
}

fn outdated_notice(bench: &Bench, start: &Callback<bool>) -> Html {
    let is_same_code = bench.requests[0].as_ref().is_some_and(|shown| shown.source == bench.request.source);
    let reason = match (bench.is_draft_refused(), is_same_code) {
        (true, _) => "What is in the editor could not be run.",
        (false, true) => "You have changed the settings since.",
        (false, false) => "You have changed the code since.",
    };
    html! {
        <div class="outdated-notice" role="status">
            <p><b>{ "This is an earlier run. " }</b>{ reason }</p>
            <button class="button" disabled={bench.is_compiling || bench.bad_seed.is_some()} onclick={start.reform(|_| false)}>{ "Run again" }</button>
        </div>
    }
}
