//! A place in a trace, as a link holds it: the event, the view and what is selected. Links last, and so do these names.

use hotglass_shared::ids::{CodeId, MethodId, ObjectId};
use web_sys::UrlSearchParams;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    pub seq: Option<u64>,
    pub view: Option<String>,
    pub object: Option<ObjectId>,
    pub followed: Option<ObjectId>,
    pub method: Option<MethodId>,
    pub code: Option<CodeId>,
    pub internals: bool,
}

impl Moment {
    /// What cannot be read is left at its default, so that a link that was cut off still opens.
    pub fn read(query: &UrlSearchParams) -> Self {
        let id = |name: &str| query.get(name)?.parse::<u32>().ok();
        Self {
            seq: query.get("at").and_then(|seq| seq.parse().ok()),
            view: query.get("view"),
            object: id("object").map(ObjectId),
            followed: id("follow").map(ObjectId),
            method: id("method").map(MethodId),
            code: id("code").map(CodeId),
            internals: query.has("internals"),
        }
    }

    /// Each parameter follows an `&`.
    pub fn parameters(&self) -> String {
        let parameters = [
            ("at", self.seq.map(|seq| seq.to_string())),
            ("view", self.view.clone()),
            ("object", self.object.map(|id| id.0.to_string())),
            ("follow", self.followed.map(|id| id.0.to_string())),
            ("method", self.method.map(|id| id.0.to_string())),
            ("code", self.code.map(|id| id.0.to_string())),
            ("internals", self.internals.then(|| "1".to_owned())),
        ];
        parameters.into_iter().filter_map(|(name, value)| Some(format!("&{name}={}", value?))).collect()
    }
}
