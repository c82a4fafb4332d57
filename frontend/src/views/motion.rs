//! Lets things be seen moving from one place in a picture to another.
//!
//! An element with `data-moves="KEY"` glides from wherever that key was in the previous picture. `data-origin="KEY"`
//! marks where the key is while no such element exists. The transition itself is CSS, and so honours reduced motion.

use std::collections::BTreeMap;

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::dom::{self, Rect};

#[hook]
pub fn use_motion(picture: &NodeRef) {
    let places = use_mut_ref(BTreeMap::<String, Rect>::new);
    let picture = picture.clone();
    use_effect(move || {
        let Some(picture) = picture.cast::<HtmlElement>() else { return };
        let previous = places.take();
        let mut places = places.borrow_mut();
        for (key, origin) in dom::with_attribute(&picture, "data-origin") {
            places.insert(key, Rect::within(&picture, &origin));
        }
        for (key, mover) in dom::with_attribute(&picture, "data-moves") {
            let to = Rect::within(&picture, &mover);
            if let Some(from) = previous.get(&key).filter(|from| (from.left, from.top) != (to.left, to.top)) {
                glide(&mover, from.left - to.left, from.top - to.top);
            }
            places.insert(key, to);
        }
    });
}

/// Puts the element back where it was, then lets go.
fn glide(element: &HtmlElement, x: i32, y: i32) {
    element.style().set_css_text(&format!("transition:none;translate:{x}px {y}px"));
    // Measuring makes the browser take up the starting point.
    element.offset_width();
    element.style().set_css_text("");
}
