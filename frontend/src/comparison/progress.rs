//! Compares two runs between frames, so that the page goes on answering however long they are.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use hotglass_explain::comparison::{Comparer, Comparison};
use web_sys::js_sys::Date;
use yew::prelude::*;

use crate::player::PlayerHandle;

const MILLIS_AT_A_TIME: f64 = 40.0;

#[derive(Clone)]
pub enum Progress {
    Percent(u64),
    Done(Rc<Comparison>),
}

#[hook]
pub fn use_comparison(players: &[PlayerHandle; 2]) -> Progress {
    let (progress, players) = (use_state(|| Progress::Percent(0)), players.clone());
    let setter = Rc::new(progress.setter());
    use_effect_with((), |()| {
        let listener = Rc::downgrade(&setter);
        yew::platform::spawn_local(async move {
            let mut comparer = Comparer::default();
            while let Some(listener) = listener.upgrade() {
                match work(&mut comparer, &players) {
                    done @ Progress::Done(_) => return listener.set(done),
                    so_far => listener.set(so_far),
                }
                drop(listener);
                TimeoutFuture::new(0).await;
            }
        });
        || drop(setter)
    });
    (*progress).clone()
}

fn work(comparer: &mut Comparer, players: &[PlayerHandle; 2]) -> Progress {
    let (scenes, until) = (players.each_ref().map(|player| player.scene()), Date::now() + MILLIS_AT_A_TIME);
    let runs = scenes.each_ref().map(|scene| &*scene.recording);
    while let Some(percent) = comparer.advance(runs) {
        if Date::now() > until {
            return Progress::Percent(percent.max(1));
        }
    }
    Progress::Done(std::mem::take(comparer).finish(runs).into())
}
