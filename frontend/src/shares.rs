//! The shares whose delete tokens this browser has. No panel holds a token, so closing one loses nothing.

mod claim;
mod list;

use std::cell::RefCell;
use std::cmp::Reverse;

use gloo::storage::{LocalStorage, Storage};
use hotglass_api::Receipt;
use serde::{Deserialize, Serialize};

pub use self::list::{Removal, ShareList, copyable, token_field};
use crate::storage;

const KEY_PREFIX: &str = "hotglass-share-";

thread_local! {
    /// Those for which the storage had no room. They last as long as the page.
    static UNSTORED: RefCell<Vec<OwnShare>> = RefCell::default();
}

/// A [`Receipt`], and what tells it from others. Browsers keep these as JSON, and some have only the receipt's fields.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnShare {
    pub id: String,
    url: String,
    pub share: String,
    delete_token: String,
    #[serde(default)]
    title: Option<String>,
    /// The link's parameters for the moment that was shared, each after an `&`.
    #[serde(default)]
    place: String,
    /// In milliseconds since 1970.
    #[serde(default)]
    uploaded_at: Option<u64>,
}

impl OwnShare {
    pub fn just_uploaded(receipt: Receipt, title: String, place: String) -> Self {
        Self { title: Some(title), place, uploaded_at: Some(storage::now()), ..Self::of(receipt) }
    }

    fn of(Receipt { id, url, share, delete_token }: Receipt) -> Self {
        Self { id, url, share, delete_token, title: None, place: String::new(), uploaded_at: None }
    }

    pub fn receipt(&self) -> Receipt {
        let Self { id, url, share, delete_token, .. } = self.clone();
        Receipt { id, url, share, delete_token }
    }

    pub fn link(&self, place: &str) -> String {
        format!("{}?share={}{place}", self.url, self.share)
    }

    pub fn remember(&self) {
        if LocalStorage::set(key(&self.share), self).is_err() {
            UNSTORED.with_borrow_mut(|unstored| unstored.push(self.clone()));
        }
        storage::announce_change();
    }

    fn forget(&self) {
        LocalStorage::delete(key(&self.share));
        UNSTORED.with_borrow_mut(|unstored| unstored.retain(|own| own.share != self.share));
        storage::announce_change();
    }

    fn is_stored(&self) -> bool {
        UNSTORED.with_borrow(|unstored| !unstored.contains(self))
    }
}

/// The latest first.
pub fn all() -> Vec<OwnShare> {
    let mut shares: Vec<OwnShare> = storage::all(KEY_PREFIX);
    UNSTORED.with_borrow(|unstored| shares.extend_from_slice(unstored));
    shares.sort_by_key(|own| (Reverse(own.uploaded_at), own.share.clone()));
    shares
}

pub fn find(share: &str) -> Option<OwnShare> {
    let unstored = || UNSTORED.with_borrow(|unstored| unstored.iter().find(|own| own.share == share).cloned());
    LocalStorage::get(key(share)).ok().or_else(unstored)
}

fn key(share: &str) -> String {
    format!("{KEY_PREFIX}{share}")
}
