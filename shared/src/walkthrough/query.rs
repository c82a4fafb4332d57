//! Points at an event by what it is, so that a walkthrough survives changes to the VM.

use serde::{Deserialize, Serialize};

/// Such as `first mark_changed: object = account, header = inflated`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    which: Which,
    kind: String,
    conditions: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Which {
    First,
    /// The first after the previous step's event.
    Next,
    Last,
}

impl Query {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (head, conditions) = text.split_once(':').unwrap_or((text, ""));
        let (which, kind) = match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["first", kind] => (Which::First, kind),
            ["next", kind] => (Which::Next, kind),
            ["last", kind] => (Which::Last, kind),
            _ => return Err("a query begins with first, next or last, and a kind of event".into()),
        };
        let conditions = conditions
            .split(',')
            .map(str::trim)
            .filter(|condition| !condition.is_empty())
            .map(|condition| match condition.split_once('=') {
                Some((field, value)) => Ok((field.trim().to_owned(), value.trim().to_owned())),
                None => Err(format!("expected field = value, found \"{condition}\"")),
            })
            .collect::<Result<_, _>>()?;
        Ok(Self { which, kind: kind.to_owned(), conditions })
    }
}
