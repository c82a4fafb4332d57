//! One method's way through the tiers: its counters, the compilers' queues, its nmethods in the code cache, and what
//! its optimized code assumes or has got wrong.

mod cache;
mod decisions;
mod deoptimization;
mod log;
mod loops;
mod method;
mod nmethods;
mod queues;

use hotglass_trace::event::{Event, EventKind};
use hotglass_trace::ids::MethodId;
use hotglass_trace::record::CodeInfo;
use hotglass_trace::recording::Recording;
use hotglass_trace::state::NMethod;
use yew::prelude::*;

use super::motion::use_motion;
use super::simplifications;
use crate::player::{PlayerHandle, use_player};
use crate::scene::Scene;
use crate::widgets::Scroller;

const SIMPLIFICATIONS: [&str; 8] = [
    "The two compilers are Hotglass's own and much smaller than C1 and C2, whose names, levels and thresholds they take.",
    "The time that a compilation takes is modelled, not measured.",
    "A branch becomes a trap after 40 samples that all went one way. The interpreter then resumes at its target.",
    "An assumption about the class hierarchy breaks when a class is initialised. In HotSpot it breaks on loading.",
    "Optimized code has handlers only where an exception has been seen, and elsewhere deoptimizes. Only the first 16 deoptimizations and OSR entries of \
     each nmethod are recorded.",
    "A method that makes no calls embeds the object in a static field that it reads, behind a guard. HotSpot embeds \
     only true constants.",
    "An inline cache is data behind the code, and the caller checks it. Vector loops use only SSE2.",
    "The sweeper runs every 10 ms while there is retired code, and never retires code for being cold.",
];

pub fn shows(recording: &Recording, event: &Event) -> bool {
    recording.method_of(event).is_some() || matches!(event.kind, EventKind::CodeSwept { .. })
}

#[component]
pub fn CompiledCode() -> Html {
    let player = use_player();
    let picture = use_node_ref();
    let motion = use_motion(&picture, player.method().map(|method| method.0));

    let scene = player.scene();
    let cards = match player.method() {
        Some(method) => cards(&player, &scene, method),
        None => html! { <section class="card vacant"><p>{ without_method(&player) }</p></section> },
    };
    html! {
        <div class={classes!("board", "compiled", motion)}>
            <Scroller follow={scene.seq}>
                <div class="cards" ref={&picture}>
                    { cards }
                    { simplifications("Where these compilers are simpler than HotSpot's", &SIMPLIFICATIONS) }
                </div>
            </Scroller>
        </div>
    }
}

fn cards(player: &PlayerHandle, scene: &Scene, method: MethodId) -> Html {
    let of_method = scene.index.methods.entries().get(&method).into_iter().flat_map(|entry| &entry.nmethods);
    let installed: Vec<Installed> = of_method
        .filter_map(|id| Some((scene.recording.code(*id)?, scene.state.compilation().nmethod(*id)?)))
        .collect();
    let chosen = installed.iter().find(|(code, _)| Some(code.id) == player.chosen_code);
    let optimized = installed.iter().filter(|(code, _)| code.level == 4);
    let latest_news = |(_, it): &&Installed| it.deoptimized.or(it.broken_assumption).unwrap_or(it.installed);
    let detail = chosen.filter(|(code, _)| code.level == 4).or_else(|| optimized.max_by_key(latest_news));
    let is_about_optimized_code =
        scene.event().and_then(|event| scene.recording.code_of(event)).is_some_and(|code| code.level == 4);
    html! {
        <>
            <section class={classes!("card", "method", (!is_about_optimized_code).then_some("current"))}>
                { method::summary(player, scene, method) }
                { queues::both(scene) }
            </section>
            <section class="card code-cache">
                { cache::map(player, scene, method) }
                { nmethods::list(player, scene, &installed) }
            </section>
            if let Some(&(code, nmethod)) = detail {
                { deoptimization::card(scene, code, nmethod).unwrap_or_else(|| decisions::card(scene, code)) }
            } else {
                <section class="card vacant awaited">
                    <p>{ "Once C2 has compiled this method, this is where it says what it inlined, removed and assumed." }</p>
                </section>
            }
        </>
    }
}

/// An nmethod's facts, and how it stands now.
type Installed<'a> = (&'a CodeInfo, &'a NMethod);

fn without_method(player: &PlayerHandle) -> &'static str {
    match player.loaded {
        None => "No method of the program has been compiled yet.",
        Some(_) => "Every method of the program stays in the interpreter, so there is no compiled code to show.",
    }
}

/// The key under which a task moves from its queue to the compiler, and on to the code cache.
fn motion_key(method: MethodId, level: u8, osr_bci: Option<u32>) -> String {
    format!("task-{}-{level}-{osr_bci:?}", method.0)
}
