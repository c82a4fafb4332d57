//! Uploads the trace on the screen and saves its notes. That goes on whether the panel is open or not.

use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use hotglass_api::{Note, Share};
use yew::prelude::*;

use super::notepad::Notepad;
use crate::load::rest;
use crate::player::{Action, Player, PlayerHandle, use_player};
use crate::shares::{self, OwnShare};
use crate::{storage, views};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    Uploading,
    SavingNotes,
}

#[derive(Clone, Default, PartialEq)]
pub struct Status {
    pub activity: Activity,
    /// The last activity, if it failed, and why.
    failure: Option<(Activity, String)>,
    pub notepad: Notepad,
}

impl Status {
    pub fn error_of(&self, activity: Activity) -> Option<&str> {
        self.failure.as_ref().filter(|(failed, _)| *failed == activity).map(|(_, error)| error.as_str())
    }
}

#[derive(Clone)]
pub struct Sharer {
    pub player: PlayerHandle,
    /// The share on the screen, if this browser has its delete token.
    pub own: Option<OwnShare>,
    pub status: Status,
    /// What a request that ends later reads and changes.
    latest: Rc<RefCell<Status>>,
    redraw: UseForceUpdateHandle,
}

impl PartialEq for Sharer {
    fn eq(&self, other: &Self) -> bool {
        (&self.player, &self.own, &self.status) == (&other.player, &other.own, &other.status)
    }
}

#[hook]
pub fn use_sharer() -> Sharer {
    let (player, latest, redraw) = (use_player(), use_mut_ref(Status::default), use_force_update());
    let changes = storage::use_changes();
    let own = use_memo((player.share.clone(), changes), |(share, _)| shares::find(share.as_ref()?));
    let notepad_key = use_memo((player.loaded.is_some(), player.share.clone()), |(is_loaded, share)| {
        let key = is_loaded.then(|| Notepad::key(&player, share.as_deref()))?;
        latest.borrow_mut().notepad = Notepad::load(&key);
        Some(key)
    });
    let status = latest.borrow().clone();
    use_effect_with((notepad_key, status.notepad.clone(), player.notes.clone()), {
        let player = player.dispatcher();
        move |(key, notepad, notes)| {
            key.iter().for_each(|key| notepad.store(key));
            let changed = notepad.applied_to(notes);
            if changed != **notes {
                player.dispatch(Action::SetNotes(changed));
            }
        }
    });
    Sharer { player, own: (*own).clone(), status, latest, redraw }
}

impl Sharer {
    /// For preparing another upload: its notes are not saved to the share on the screen.
    pub fn without_share(self) -> Self {
        Self { own: None, ..self }
    }

    /// The notes that an upload would have now, with the one that is being typed.
    pub fn notes_to_upload(&self) -> Vec<Note> {
        let mut notepad = self.status.notepad.clone();
        notepad.add_typed();
        notepad.applied_to(&self.player.notes)
    }

    pub fn write(&self, change: impl FnOnce(&mut Notepad)) {
        self.update(|status| change(&mut status.notepad));
    }

    /// Saves the notepad's changes, if the share on the screen is the reader's own.
    pub fn save_notes(&self) {
        if let Some(own) = self.own.clone().filter(|_| self.latest.borrow().activity == Activity::Idle) {
            self.perform(Activity::SavingNotes, async move |sharer| sharer.save_changes(&own).await);
        }
    }

    pub fn upload(&self, trace: Rc<[u8]>) {
        let (notes, title, place) = (self.notes_to_upload(), title(&self.player), place_parameters(&self.player));
        self.perform(Activity::Uploading, async move |sharer| {
            let own = OwnShare::just_uploaded(rest::upload(&trace).await?, title, place);
            own.remember();
            let saved = match &notes[..] {
                [] => Ok(()),
                _ => rest::set_share(&own.receipt(), &Share { notes: notes.clone() }).await.map(drop),
            };
            // The notepad is the new share's from here on, and holds the notes only if the server refused them.
            Notepad::default().store(&Notepad::key(&sharer.player, sharer.player.share.as_deref()));
            if saved.is_err() {
                Notepad::of_new_notes(notes.clone()).store(&Notepad::key(&sharer.player, Some(&own.share)));
            }
            sharer.player.dispatch(Action::OpenShare { share: own.share, notes });
            // The upload itself has succeeded, so a failure is that of the notes.
            sharer.update(|status| status.activity = Activity::SavingNotes);
            saved
        });
    }

    async fn save_changes(&self, own: &OwnShare) -> Result<(), String> {
        while self.latest.borrow().notepad.has_changes() {
            let changes = self.latest.borrow().notepad.clone();
            let notes = changes.applied_to(&rest::share(&own.id, &own.share).await?.notes);
            let saved = rest::set_share(&own.receipt(), &Share { notes }).await?;
            self.write(|notepad| notepad.forget(&changes));
            // The screen may be gone by now, and with it the effect that stores the notepad.
            self.latest.borrow().notepad.store(&Notepad::key(&self.player, Some(&own.share)));
            self.player.dispatch(Action::SetNotes(saved.notes));
        }
        Ok(())
    }

    fn perform(&self, activity: Activity, work: impl AsyncFnOnce(&Self) -> Result<(), String> + 'static) {
        self.update(|status| (status.activity, status.failure) = (activity, None));
        let sharer = self.clone();
        yew::platform::spawn_local(async move {
            // The delete token comes only with the server's answer, so the browser asks before it leaves the page.
            let options = EventListenerOptions::enable_prevent_default();
            let _guard = EventListener::new_with_options(
                &gloo::utils::window(),
                "beforeunload",
                options,
                Event::prevent_default,
            );
            let error = work(&sharer).await.err();
            sharer.update(|status| status.failure = Some(take(&mut status.activity)).zip(error));
        });
    }

    fn update(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.latest.borrow_mut());
        self.redraw.force_update();
    }
}

/// The link's parameters for the moment on the screen.
pub fn place_parameters(player: &Player) -> String {
    let walkthrough = player.program_of.as_ref().map(|id| format!("&of={id}"));
    player.moment(Some(views::open_view(player))).query() + &walkthrough.unwrap_or_default()
}

/// What the list of shares calls this trace.
fn title(player: &Player) -> String {
    let recording = player.scene().recording;
    match (recording.evidence(), recording.header()) {
        (Some(report), _) => report.files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", "),
        (None, Some(header)) => format!("{} on {}", header.program.main_class, header.settings.profile.title()),
        (None, None) => "A trace".to_owned(),
    }
}
