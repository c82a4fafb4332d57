//! The object on show, and where its pointers lead.

use hotglass_shared::ids::{MonitorId, ObjectId, ThreadId};
use hotglass_shared::mark_word::{self, HeaderState};
use hotglass_shared::recording::Pointee;
use hotglass_shared::state::{Monitor, Object};
use hotglass_shared::word::Word;

use super::arrows::{Anchor, Arrow};
use crate::scene::Scene;

pub struct Subject<'a> {
    /// `None` if the trace has no object to show.
    pub id: Option<ObjectId>,
    /// `None` before it is first observed.
    pub object: Option<&'a Object>,
    /// The one that the header points to comes first.
    pub monitors: Vec<(MonitorId, &'a Monitor)>,
    /// The address in the header, if it holds one.
    pub target: Option<Word>,
    /// Where the object's own header, with its hash and age, is kept.
    pub home: Option<Anchor>,
}

impl<'a> Subject<'a> {
    pub fn new(scene: &Scene<'a>, id: Option<ObjectId>) -> Self {
        let state = scene.state;
        let object = id.and_then(|id| state.object(id));
        let header_state = object.map(|object| scene.recording.mark_layout().state(object.mark));
        let target = object
            .filter(|_| matches!(header_state, Some(HeaderState::StackLocked | HeaderState::Inflated)))
            .map(|object| mark_word::pointer(object.mark));

        let monitor_ids = object.iter().flat_map(|object| &object.monitors);
        let mut monitors: Vec<_> = monitor_ids.filter_map(|id| Some((*id, state.monitor(*id)?))).collect();
        monitors.sort_by_key(|(_, monitor)| Some(monitor.address) != target);

        let home = match header_state {
            Some(HeaderState::Unlocked) => Some(Anchor::Header),
            Some(HeaderState::Inflating) => match monitors.iter().rfind(|(_, monitor)| monitor.header != Word(0)) {
                Some((_, monitor)) => Some(Anchor::At(monitor.address)),
                None => object.and_then(|object| object.last_write).map(|write| Anchor::At(write.before)),
            },
            _ => target.map(Anchor::At),
        };
        Self { id, object, monitors, target, home }
    }

    /// The `data-moves` key for a copy of the header at `place`, if that copy is the one that counts.
    pub fn header_key(&self, place: Anchor) -> Option<String> {
        self.id.filter(|_| self.home == Some(place)).map(|id| format!("header-{}", id.0))
    }

    /// The addresses that the header and the owner fields hold.
    pub fn pointers(&self) -> impl Iterator<Item = Word> {
        self.target.into_iter().chain(self.monitors.iter().map(|(_, monitor)| monitor.owner))
    }

    /// The threads that those addresses lead to.
    pub fn holders(&self, scene: &Scene) -> Vec<ThreadId> {
        self.pointers().filter_map(|address| thread_at(scene, address)).collect()
    }

    pub fn arrows(&self, scene: &Scene) -> Vec<Arrow> {
        let from_header = self.object.zip(self.target).map(|(object, target)| Arrow {
            from: Anchor::Header,
            to: Anchor::At(target),
            tone: scene.mark_tone(object.mark, scene.seq),
        });
        let from_owners = self.monitors.iter().filter_map(|(id, monitor)| {
            let tone = scene.thread_tone(thread_at(scene, monitor.owner)?);
            Some(Arrow { from: Anchor::Owner(*id), to: Anchor::At(monitor.owner), tone })
        });
        from_header.into_iter().chain(from_owners).collect()
    }
}

fn thread_at(scene: &Scene, address: Word) -> Option<ThreadId> {
    match scene.pointee(address)? {
        Pointee::Thread(thread) | Pointee::Stack(thread) => Some(thread),
        _ => None,
    }
}
