//! Draws happens-before and races between steps, once the browser has laid them out.

use gloo::events::EventListener;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::dom::{self, Rect};

/// The length of an arrowhead.
const HEAD: i32 = 6;
/// How far from its target a link runs down the gap between two columns.
const ORDER_TRACK: i32 = 10;
/// One that comes from beyond the next column keeps apart from those of that column.
const FAR_ORDER_TRACK: i32 = 14;
/// Every other race runs a little nearer, so that two dashed lines do not add up to a solid one.
const RACE_TRACK: i32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub is_race: bool,
    /// That of the thread it comes from.
    pub tone: &'static str,
}

#[derive(Properties)]
pub struct LinksProps {
    pub sheet: NodeRef,
    pub links: Vec<Link>,
}

/// The same links may join steps that have moved, so each new picture is measured.
impl PartialEq for LinksProps {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[component]
pub fn Links(props: &LinksProps) -> Html {
    let paths = use_state_eq(Vec::new);
    use_effect({
        let (sheet, links, paths) = (props.sheet.clone(), props.links.clone(), paths.setter());
        || {
            let measure = move || {
                if let Some(sheet) = sheet.cast::<HtmlElement>() {
                    paths.set(links.iter().filter_map(|link| Some((*link, route(&sheet, *link)?))).collect());
                }
            };
            measure();
            let listener = EventListener::new(&gloo::utils::window(), "resize", move |_| measure());
            || drop(listener)
        }
    });
    html! {
        <svg class="links" aria-hidden="true">
            for (link, path) in paths.iter() {
                <path class={classes!(if link.is_race { "race" } else { "order" }, link.tone)} d={path.clone()} />
            }
        </svg>
    }
}

/// A row has only one step, so a link can cross the row of its source and then run down beside its target.
fn route(sheet: &HtmlElement, link: Link) -> Option<String> {
    let rect = |step: usize| Some(Rect::within(sheet, &dom::find(sheet, &format!("[data-step='{step}']"))?));
    let (from, to) = (rect(link.from)?, rect(link.to)?);
    let (start, tip, onward) =
        if from.left < to.left { (from.right(), to.left, 1) } else { (from.left, to.right(), -1) };
    let (track, lift) = match link.is_race {
        true => (RACE_TRACK - 3 * (link.to % 2) as i32, 5),
        false if (tip - start).abs() > to.width => (FAR_ORDER_TRACK, 0),
        false => (ORDER_TRACK, 0),
    };
    let (top, bottom) = (from.bottom() - 10 + lift, to.top + 10 + lift);
    let shaft = format!("M{start} {top}H{}V{bottom}H{tip}", tip - onward * track);
    let back = -onward * HEAD;
    Some(if link.is_race { shaft } else { format!("{shaft}m{back} -4L{tip} {bottom}l{back} 4") })
}
