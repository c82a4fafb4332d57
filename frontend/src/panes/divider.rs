//! A pane's border, which a pointer or the arrow keys move.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::arrangement::{Change, Pane};
use super::{Handle, PaneProps};
use crate::dom;

const KEY_STRIDE: i32 = 18;

#[component]
pub fn Divider(&PaneProps { pane }: &PaneProps) -> Html {
    // The pane's size and the pointer's place when the drag began.
    let grip = use_mut_ref(|| None::<(i32, i32)>);
    let (node, measured) = (use_node_ref(), use_state_eq(|| 0));
    let Some(arrangement) = use_context::<Handle>() else { return Html::default() };
    let is_column = matches!(pane, Pane::Side | Pane::Code | Pane::Editor);
    let growth = if matches!(pane, Pane::Code | Pane::Timeline) { -1 } else { 1 };
    let place = move |event: &PointerEvent| if is_column { event.client_x() } else { event.client_y() };
    let size = move || {
        let selector = if pane == Pane::Editor { ".desk".to_owned() } else { format!(".screen .{}", pane.name()) };
        let element = dom::find(&gloo::utils::body(), &selector);
        element.map_or(0, |element| if is_column { element.offset_width() } else { element.offset_height() })
    };
    let resize = {
        let arrangement = arrangement.dispatcher();
        move |size: i32| arrangement.dispatch(Change::Resize(pane, size.max(if is_column { 200 } else { 46 })))
    };

    let onpointerdown = {
        let (grip, node) = (grip.clone(), node.clone());
        move |event: PointerEvent| {
            if let Some(divider) = node.cast::<HtmlElement>().filter(|_| event.button() == 0) {
                _ = divider.set_pointer_capture(event.pointer_id());
                grip.replace(Some((size(), place(&event))));
            }
        }
    };
    let onpointermove = {
        let (grip, resize) = (grip.clone(), resize.clone());
        move |event: PointerEvent| {
            let held = *grip.borrow();
            if let Some((size, start)) = held.filter(|(_, start)| *start != place(&event)) {
                resize(size + growth * (place(&event) - start));
            }
        }
    };
    let release = Callback::from(move |_: PointerEvent| _ = grip.take());
    let reset = Callback::from({
        let arrangement = arrangement.dispatcher();
        move |()| arrangement.dispatch(Change::Reset(pane))
    });
    let ondblclick = reset.reform(|_: MouseEvent| ());
    let onkeydown = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => resize(size() - growth * KEY_STRIDE),
            "ArrowRight" | "ArrowDown" => resize(size() + growth * KEY_STRIDE),
            "Enter" => reset.emit(()),
            _ => return,
        }
        event.prevent_default();
    };
    let value = arrangement.sizes.get(&pane).copied().unwrap_or(*measured);
    html! {
        <div ref={node} class="divider" role="separator" tabindex="0" aria-label={format!("Size of {}", pane.title())}
            aria-orientation={if is_column { "vertical" } else { "horizontal" }} aria-valuenow={value.to_string()}
            aria-valuemax="4000" title="Drag to resize. A double click resets it"
            onfocus={move |_| measured.set(size())} onpointerup={release.clone()} onpointercancel={release}
            {onpointerdown} {onpointermove} {ondblclick} {onkeydown} />
    }
}
