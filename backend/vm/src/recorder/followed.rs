//! Which objects a trace follows, where they are now, and what they are called.

use hotglass_trace::ids::ObjectId;
use hotglass_trace::record::{Definition, ObjectInfo};
use rustc_hash::FxHashMap;

use super::Recorder;
use crate::oops::Oop;

/// Past this many objects nobody reads the names, and looking for them would only slow the run.
const MAX_NAMED_OBJECTS: u32 = 2000;

#[derive(Default)]
pub struct Observations {
    by_address: FxHashMap<Oop, Observed>,
    addresses: FxHashMap<ObjectId, Oop>,
    /// How often each name has been asked for. The synchronizer inside a lock, which shares its name, counts apart.
    name_uses: FxHashMap<(String, bool), u32>,
    names: FxHashMap<ObjectId, String>,
    count: u32,
}

#[derive(Clone, Copy)]
pub struct Observed {
    pub id: ObjectId,
    /// So far only the library has locked or hashed it, if anything has.
    pub internal: bool,
    /// The program made it, or holds it in a variable.
    of_program: bool,
    /// It is called after its class, for want of a variable.
    nameless: bool,
}

impl Recorder<'_> {
    #[inline(always)]
    pub fn object_id(self, object: Oop) -> Option<ObjectId> {
        self.observed(object).map(|observed| observed.id)
    }

    #[inline(always)]
    pub fn observed(self, object: Oop) -> Option<Observed> {
        self.journal.trace.as_ref()?.objects.borrow().by_address.get(&object).copied()
    }

    /// `None` once it has been reclaimed.
    pub(super) fn address_of(self, id: ObjectId) -> Option<Oop> {
        self.journal.trace.as_ref()?.objects.borrow().addresses.get(&id).copied()
    }

    /// Whether the viewer shows its lock by default.
    pub fn is_shown(self, object: Oop) -> bool {
        self.observed(object).is_some_and(|observed| !observed.internal)
    }

    pub fn is_shown_in_heap(self, object: Oop) -> bool {
        self.observed(object).is_some_and(|observed| observed.of_program || !observed.internal)
    }

    pub fn recorded_name(self, object: Oop) -> Option<String> {
        self.journal.trace.as_ref()?.objects.borrow().names.get(&self.object_id(object)?).cloned()
    }

    /// The followed objects that pass a test, oldest first.
    pub fn followed(self, passes: impl Fn(Oop) -> bool) -> Vec<(ObjectId, Oop)> {
        let Some(trace) = &self.journal.trace else { return Vec::new() };
        let objects = trace.objects.borrow();
        let passing = objects.by_address.iter().filter(|(object, _)| passes(**object));
        let mut followed: Vec<_> = passing.map(|(object, observed)| (observed.id, *object)).collect();
        followed.sort_unstable();
        followed
    }

    /// Takes up an object that nothing refers to yet.
    pub fn follow_new(self, object: Oop, size: u64, of_program: bool) {
        let id = self.add_followed(object, of_program);
        self.define_object(id, object, size, None);
    }

    pub fn follow_named(self, object: Oop, of_program: bool) -> ObjectId {
        let id = self.add_followed(object, of_program);
        self.define_object(id, object, self.universe.size_of(object), self.find_name(id, object));
        id
    }

    pub fn credit_to_program(self, object: Oop) {
        self.update_observations(|objects| _ = objects.by_address.entry(object).and_modify(|it| it.of_program = true));
        self.try_to_name(object);
    }

    pub fn try_to_name(self, object: Oop) {
        if let Some(Observed { id, nameless: true, .. }) = self.observed(object)
            && let Some(name) = self.find_name(id, object)
        {
            self.define_object(id, object, self.universe.size_of(object), Some(name));
        }
    }

    #[inline]
    pub fn follow_move(self, from: Oop, to: Oop) {
        self.update_observations(|objects| {
            let observed = objects.by_address.remove(&from)?;
            objects.addresses.insert(observed.id, to);
            objects.by_address.insert(to, observed)
        });
    }

    pub fn forget(self, object: Oop) {
        self.update_observations(|objects| {
            let id = objects.by_address.remove(&object)?.id;
            objects.addresses.remove(&id);
            objects.names.remove(&id)
        });
    }

    /// Notes whether only the library has so far locked or hashed the object.
    pub fn set_internal(self, object: Oop, internal: bool) {
        self.update_observations(|objects| {
            _ = objects.by_address.entry(object).and_modify(|it| it.internal = internal)
        });
    }

    fn add_followed(self, object: Oop, of_program: bool) -> ObjectId {
        let add = |objects: &mut Observations| {
            let id = ObjectId(objects.count);
            objects.count += 1;
            objects.addresses.insert(id, object);
            objects.by_address.insert(object, Observed { id, internal: true, of_program, nameless: true });
            id
        };
        self.update_observations(add).unwrap_or_default()
    }

    fn find_name(self, id: ObjectId, object: Oop) -> Option<String> {
        (id.0 < MAX_NAMED_OBJECTS).then(|| self.infer_name(object))?
    }

    fn define_object(self, id: ObjectId, object: Oop, size: u64, inferred: Option<String>) {
        let class = self.known_class(object);
        let is_inner = class != self.metaspace().klass_of(object).display_name();
        self.update_observations(|objects| {
            let stem = inferred.as_ref().unwrap_or(&class);
            let uses = *objects.name_uses.entry((stem.clone(), is_inner)).and_modify(|uses| *uses += 1).or_insert(1);
            let name = if uses == 1 && inferred.is_some() { stem.clone() } else { format!("{stem}#{uses}") };
            objects.names.insert(id, name.clone());
            objects.by_address.entry(object).and_modify(|observed| observed.nameless = inferred.is_none());
            self.define(|| Definition::Object(ObjectInfo { id, class, name, size }));
        });
    }

    #[inline]
    fn update_observations<T>(&self, update: impl FnOnce(&mut Observations) -> T) -> Option<T> {
        self.journal.trace.as_ref().map(|trace| update(&mut trace.objects.borrow_mut()))
    }
}
