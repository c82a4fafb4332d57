//! The bytecode of the current method.

use hotglass_shared::event::Frame;
use hotglass_shared::narration::method_name;
use hotglass_shared::trace::Bytecode;
use yew::prelude::*;

use crate::scene::Scene;
use crate::widgets::{Scroller, excerpt};

pub fn pane(scene: &Scene, frame: &Frame) -> Option<Html> {
    let method = scene.recording.method(frame.method)?;
    let row = |_, bytecode: &Bytecode| {
        html! {
            <div class={classes!("row", (bytecode.bci == frame.bci).then_some("current"))}>
                <span class="number">{ bytecode.bci }</span>
                <span class="text">{ &bytecode.text }</span>
            </div>
        }
    };
    let current = method.bytecode.partition_point(|bytecode| bytecode.bci < frame.bci);
    Some(html! {
        <section class="pane bytecode">
            <h2 class="caption">
                { "Bytecode" }
                <span class="detail clipped">
                    { method_name(&scene.recording, frame.method) }
                    if method.synchronized { { ", locked on entry" } }
                </span>
            </h2>
            <Scroller follow={scene.seq}>{ excerpt(&method.bytecode, current, row) }</Scroller>
        </section>
    })
}
