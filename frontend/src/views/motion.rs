//! Lets things be seen moving from one place in a picture to another.
//!
//! An element with `data-moves="KEY"` glides from wherever that key was in the previous picture. `data-origin="KEY"`
//! marks where the key is while no such element exists. The transition itself is CSS, and so honours reduced motion.

use std::collections::BTreeMap;

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::dom::{self, Rect};
use crate::player::use_player;

#[hook]
pub fn use_motion(picture: &NodeRef) {
    let places = use_mut_ref(BTreeMap::<String, Rect>::new);
    let (picture, is_scrubbed) = (picture.clone(), use_player().is_scrubbed);
    use_effect(move || {
        let Some(picture) = picture.cast::<HtmlElement>() else { return };
        let previous = places.take();
        let mut places = places.borrow_mut();
        for (key, origin) in dom::with_attribute(&picture, "data-origin") {
            places.insert(key, Rect::within(&picture, &origin));
        }
        let mut moves = Vec::new();
        for (key, mover) in dom::with_attribute(&picture, "data-moves") {
            let to = Rect::within(&picture, &mover);
            if let Some(from) = previous.get(&key).filter(|from| (from.left, from.top) != (to.left, to.top)) {
                moves.push((mover, from.left - to.left, from.top - to.top));
            }
            places.insert(key, to);
        }
        if !is_scrubbed {
            glide(&picture, &moves);
        }
    });
}

/// Puts the elements back where they were, then lets go.
fn glide(picture: &HtmlElement, moves: &[(HtmlElement, i32, i32)]) {
    for (element, x, y) in moves {
        element.style().set_css_text(&format!("transition:none;translate:{x}px {y}px"));
    }
    // Measuring makes the browser take up the starting points.
    picture.offset_width();
    moves.iter().for_each(|(element, ..)| element.style().set_css_text(""));
}
