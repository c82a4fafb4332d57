//! The code cache to scale, as far as the run ever fills it.

use hotglass_explain::narration::{count, nmethod_name};
use hotglass_trace::event::CodeState;
use hotglass_trace::ids::MethodId;
use hotglass_trace::word::Word;
use yew::prelude::*;

use super::Installed;
use crate::player::{Action, PlayerHandle, level_tone, on};
use crate::scene::Scene;
use crate::widgets::{grouped, percent};

/// No block narrower than this part of the map is drawn, unless it is of the method on show.
const RESOLUTION: u64 = 600;
/// A block at least this part of the map has room for its number.
const LABELLED: u64 = 28;

pub fn map(player: &PlayerHandle, scene: &Scene, on_show: MethodId) -> Html {
    let used = scene.index.methods.used.clone().unwrap_or_default();
    let length = used.end - used.start;
    let installed = scene.state.compilation().nmethods();
    // Code that takes the place of freed code comes later, and so covers it.
    let blocks: Vec<Installed> = installed.filter_map(|(id, it)| Some((scene.recording.code(id)?, it))).collect();
    let sizes = blocks.iter().filter(|(_, it)| it.state() != CodeState::Freed).map(|(code, _)| u64::from(code.size()));
    let (occupants, bytes) = sizes.fold((0, 0), |(occupants, bytes), size| (occupants + 1, bytes + size));

    let block = |&(code, nmethod): &Installed| {
        let (id, size) = (code.id, u64::from(code.size()));
        if code.method != on_show && size * RESOLUTION < length {
            return None;
        }
        let part = |bytes: u64| percent(bytes.min(length) as usize, length as usize);
        let style = format!("left:{};width:{}", part(code.address.0.saturating_sub(used.start)), part(size));
        let name = nmethod_name(&scene.recording, id);
        let title =
            format!("{}: {}, {size} bytes at {}", name.display(&scene.recording), nmethod.state(), code.address);
        let class = classes!("block", level_tone(code.level), (code.method == on_show).then_some("on-show"));
        Some(html! {
            <button key={id.0} {class} {style} aria-label={title.clone()} {title} tabindex="-1" data-since={nmethod.installed.to_string()}
                data-state={nmethod.state().to_string()} onclick={on(player, move |_| Action::ChooseCode(id))}>
                if size * LABELLED >= length && nmethod.state() != CodeState::Freed { { id.0 } }
            </button>
        })
    };
    html! {
        <>
            <div class="card-title">
                <h2>{ "Code cache" }</h2>
                <span class="muted clipped">
                    { format!("{} in {} bytes", count(occupants, "nmethod", "nmethods"), grouped(bytes)) }
                    if length > 0 { { format!(", drawn to scale from {}", Word(used.start)) } }
                </span>
            </div>
            <div class="cache-map">{ for blocks.iter().filter_map(block) }</div>
        </>
    }
}
