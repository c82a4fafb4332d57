//! Animates what happened between one picture and the next, and nothing else. Layout and the making of elements say
//! nothing about that, so the elements declare it:
//!
//! | Attribute | The element |
//! |---|---|
//! | `data-since="SEQ"` | Came about at that event. A step forward across it sets `data-entering`, for CSS to play an entrance |
//! | `data-moves="KEY"` | Glides from where that key was before, if its `data-place` has changed |
//! | `data-origin="KEY"` | Marks where the key is while no element moves under it |
//!
//! The animations themselves are CSS, and so honour reduced motion.

use std::collections::BTreeMap;

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::dom::{self, Rect};
use crate::player::use_player;

const ENTERING: &str = "data-entering";

/// What the next picture needs to know of one that has been drawn.
struct Drawn {
    seq: u64,
    subject: Option<u32>,
    /// By the key of each thing that can move.
    places: BTreeMap<String, Place>,
}

struct Place {
    /// `None` at an origin.
    name: Option<String>,
    rect: Rect,
}

/// `subject` is the id of the object or method on show. Nothing of one subject turns into part of another, so the
/// picture must take the class that this returns, which stops its transitions when the subject changes.
#[hook]
pub fn use_motion(picture: &NodeRef, subject: Option<u32>) -> Option<&'static str> {
    let drawn = use_mut_ref(|| None::<Drawn>);
    let player = use_player();
    let (picture, seq, is_scrubbed) = (picture.clone(), player.seq, player.is_scrubbed);
    let is_cut = drawn.borrow().as_ref().is_some_and(|previous| previous.subject != subject);
    use_effect(move || {
        let Some(picture) = picture.cast::<HtmlElement>() else { return };
        let places = places(&picture);
        if let Some(previous) = drawn.take().filter(|previous| previous.seq != seq) {
            play_entrances(&picture, |since| !is_scrubbed && previous.seq < since && since <= seq);
            if !is_scrubbed && !is_cut {
                glide(&picture, &previous.places, &places);
            }
        }
        drawn.replace(Some(Drawn { seq, subject, places }));
    });
    is_cut.then_some("cut")
}

fn places(picture: &HtmlElement) -> BTreeMap<String, Place> {
    let elements = ["data-origin", "data-moves"].into_iter().flat_map(|name| dom::with_attribute(picture, name));
    let place = |element: HtmlElement| Place {
        rect: Rect::within(picture, &element),
        name: element.get_attribute("data-place"),
    };
    elements.map(|(key, element)| (key, place(element))).collect()
}

fn play_entrances(picture: &HtmlElement, is_news: impl Fn(u64) -> bool) {
    dom::with_attribute(picture, ENTERING).iter().for_each(|(_, element)| _ = element.remove_attribute(ENTERING));
    // Measuring makes the browser end the last entrances, so that the same element can play another.
    picture.offset_width();
    for (since, element) in dom::with_attribute(picture, "data-since") {
        if since.parse().is_ok_and(&is_news) {
            _ = element.set_attribute(ENTERING, "");
        }
    }
}

/// Puts the elements that have moved back where they were, then lets go.
fn glide(picture: &HtmlElement, before: &BTreeMap<String, Place>, now: &BTreeMap<String, Place>) {
    let mut moved = Vec::new();
    for (key, element) in dom::with_attribute(picture, "data-moves") {
        if let Some((from, to)) = before.get(&key).zip(now.get(&key)).filter(|(from, to)| from.name != to.name) {
            let (x, y) = (from.rect.left - to.rect.left, from.rect.top - to.rect.top);
            element.style().set_css_text(&format!("transition:none;translate:{x}px {y}px"));
            moved.push(element);
        }
    }
    // Measuring makes the browser take up the starting points.
    picture.offset_width();
    moved.iter().for_each(|element| element.style().set_css_text(""));
}
