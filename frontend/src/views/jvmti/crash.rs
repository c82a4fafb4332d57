//! A fault in generated code, followed from its instruction back to the write that made its pointer.

use hotglass_explain::narration::{narrate, nmethod_name};
use hotglass_explain::say;
use hotglass_trace::event::{EventKind, RegisterValue};
use hotglass_trace::record::{FindingKind, Outcome};
use hotglass_trace::word::Word;
use hotglass_trace::x86::{Syntax, analyze_fault};
use yew::prelude::*;

use crate::player::{Action, PlayerHandle, on};
use crate::scene::Scene;

pub fn card(player: &PlayerHandle, scene: &Scene) -> Option<Html> {
    let (thread, fault) = scene.fault()?;
    let analysis = analyze_fault(fault, Syntax::Intel)?;
    let instruction = &analysis.listing.iter().find(|line| line.address == fault.pc)?.text;
    let operand = analysis.base.zip(analysis.address).map(|(RegisterValue { register, value }, address)| {
        html! { <li><code>{ instruction }</code>{ scene.say(&say![" used ", address, format!(", since {register} holds "), value, "."]) }</li> }
    });
    Some(html! {
        <section class="card crash current">
            <div class="card-title">
                <h2>{ scene.say(&say![thread, " crashed the VM"]) }</h2>
                <span class="muted clipped" />
                <span class="pill tone-danger">{ format!("SIGSEGV at {}", fault.address) }</span>
            </div>
            <ol>{ operand }{ analysis.loaded_from.map(|source| origin(player, scene, source)) }</ol>
            { report(scene) }
        </section>
    })
}

fn origin(player: &PlayerHandle, scene: &Scene, source: Word) -> Html {
    let loaded = say!["The instruction before it loaded that from ", source];
    let clear =
        scene.index.jvmti.clears.iter().rev().filter_map(|seq| scene.recording.event(*seq)).find_map(
            |event| match event.kind {
                EventKind::MethodPointerCleared { code, address, .. } if address == source => Some((event, code)),
                _ => None,
            },
        );
    let Some((write, code)) = clear else { return html! { <li>{ scene.say(&say![loaded, "."]) }</li> } };
    let seq = write.seq;
    html! {
        <>
            <li>{ scene.say(&say![loaded, ", in the header of ", nmethod_name(&scene.recording, code), "."]) }</li>
            <li>
                { scene.say(&say![narrate(&scene.recording, write), ". "]) }
                <button class="link to-write" onclick={on(player, move |_| Action::Seek(seq))}>{ "Show that write" }</button>
            </li>
        </>
    }
}

fn report(scene: &Scene) -> Option<Html> {
    let Outcome::Failed { findings } = scene.recording.outcome()? else { return None };
    let crash = findings.iter().find(|finding| finding.kind == FindingKind::Crash)?;
    let lines: Vec<&str> =
        crash.message.lines().skip(1).map(|line| line.strip_prefix("    ").unwrap_or(line)).collect();
    Some(
        html! { <details><summary>{ "The report, as in an hs_err file" }</summary><pre>{ lines.join("\n") }</pre></details> },
    )
}
