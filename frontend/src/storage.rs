//! What the browser keeps for this site, which all of its tabs read and write.

use gloo::events::EventListener;
use gloo::storage::{LocalStorage, Storage};
use gloo::utils::window;
use serde::de::DeserializeOwned;
use web_sys::js_sys::{Date, Object};
use yew::prelude::*;

/// The browser sends this to every tab but the one that made the change.
const CHANGED: &str = "storage";

/// The values whose keys begin with `prefix`, in no particular order.
pub fn all<T: DeserializeOwned>(prefix: &str) -> Vec<T> {
    let keys = Object::keys(&LocalStorage::raw());
    let keys = keys.iter().filter_map(|key| key.as_string()).filter(|key| key.starts_with(prefix));
    keys.filter_map(|key| LocalStorage::get(key).ok()).collect()
}

/// Tells this tab of a change that it has made itself.
pub fn announce_change() {
    let _ = Event::new(CHANGED).and_then(|event| window().dispatch_event(&event));
}

/// Draws the component anew whenever the storage changes, and gives a number that is then different.
#[hook]
pub fn use_changes() -> u32 {
    let changes = use_state(|| 0);
    use_effect_with(changes.setter(), |changes| {
        let (changes, mut count) = (changes.clone(), 0);
        let listener = EventListener::new(&window(), CHANGED, move |_| {
            count += 1;
            changes.set(count);
        });
        || drop(listener)
    });
    *changes
}

/// Milliseconds since 1970, for the time at which something was kept.
pub fn now() -> u64 {
    Date::now() as u64
}

/// Such as `2026-03-01 14:05`, in the reader's time zone.
pub fn local_time(millis: u64) -> String {
    let date = Date::new(&(millis as f64).into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    format!("{year}-{month:02}-{day:02} {:02}:{:02}", date.get_hours(), date.get_minutes())
}
