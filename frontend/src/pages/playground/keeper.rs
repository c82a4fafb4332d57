//! Keeps drafts in the browser so that no tab loses its own to another.
//!
//! A tab has its draft in its session storage, which a reload brings back. An edited draft is also in the local
//! storage, which outlasts the tab and is common to all. A tab that finds another's program under its key there moves
//! to a new key.

use std::cmp::Reverse;

use gloo::storage::{LocalStorage, SessionStorage, Storage};

use super::draft::{Draft, KEY_PREFIX};
use crate::storage;

pub struct Keeper {
    /// This tab's draft as it was last kept, with the key that it has now.
    kept: Draft,
}

impl Keeper {
    /// Goes on with this tab's draft of `original`, or else with the one that was edited last in any tab.
    pub fn resume(original: &Draft) -> Self {
        let latest = || all().into_iter().find(|draft| draft.original_key() == original.key);
        Self { kept: SessionStorage::get(&original.key).ok().or_else(latest).unwrap_or_else(|| original.clone()) }
    }

    pub fn draft(&self) -> &Draft {
        &self.kept
    }

    /// Whether the draft will outlast the tab. Call it after each edit, and whenever another tab changes the storage.
    pub fn keep(&mut self, draft: &Draft, original: &Draft) -> bool {
        let mut stored = LocalStorage::get::<Draft>(&self.kept.key).ok();
        let taken = stored.take_if(|stored| !stored.is_same_program(&self.kept) && !stored.is_same_program(draft));
        let key = if taken.is_some() { self.kept.new_key() } else { self.kept.key.clone() };
        let edited_at = if draft.is_same_program(&self.kept) { self.kept.edited_at } else { Some(storage::now()) };
        let draft = Draft { key, edited_at, ..draft.clone() };

        if SessionStorage::set(&original.key, &draft).is_err() {
            // An older version must not hide the one in the local storage.
            SessionStorage::delete(&original.key);
        }
        if draft.is_same_program(original) {
            // Only an edit that is taken back removes a draft. What an idle tab finds under its key is not its own.
            if stored.is_some() && !draft.is_same_program(&self.kept) {
                LocalStorage::delete(&draft.key);
            }
        } else if !stored.is_some_and(|stored| stored.is_same_program(&draft))
            && LocalStorage::set(&draft.key, &draft).is_err()
        {
            return false;
        }
        self.kept = draft;
        true
    }
}

/// The edited drafts of every starting point, the latest first.
pub fn all() -> Vec<Draft> {
    let mut drafts: Vec<Draft> = storage::all(KEY_PREFIX);
    drafts.sort_by_key(|draft| Reverse(draft.edited_at));
    drafts
}

/// Makes `draft` this tab's, and goes to its page.
pub fn open(draft: &Draft) {
    match SessionStorage::set(draft.original_key(), draft) {
        Ok(()) => _ = gloo::utils::window().location().assign(&draft.address()),
        Err(_) => gloo::dialogs::alert("The program cannot be opened: this tab has no room to keep it."),
    }
}

pub fn delete(draft: &Draft) {
    LocalStorage::delete(&draft.key);
    if SessionStorage::get(draft.original_key()).is_ok_and(|own: Draft| own.key == draft.key) {
        SessionStorage::delete(draft.original_key());
    }
    storage::announce_change();
}
