//! The loaded classes and methods, by id, and what can be asked of them without loading anything.

use std::cell::{Cell, OnceCell, RefCell};

use elsa::FrozenVec;
use hotglass_classfile::{BasicType, Program};
use hotglass_trace::ids::MethodId;
use hotglass_trace::mark_word::PROTOTYPE;
use hotglass_trace::mark_word::bias::BIASABLE;
use rustc_hash::FxHashMap;

use super::archive::ArchivedClass;
use super::definition::Revival;
use super::klass::{self, INIT_STATE_OFFSET, InitState};
use super::loaders::Loaders;
use super::{Klass, KlassId, KlassOrigin, LinkError, LoaderId, Method, Oop, Recipe, Shape};
use crate::library::Library;
use crate::memory::{Address, Memory, map};

pub struct Metaspace {
    pub(super) memory: Memory,
    pub program: Program,
    pub library: Library,
    /// The boot image's classes, which have the first ids. Each is read again from its file when it is first used.
    pub(super) archived: Vec<ArchivedClass>,
    pub(super) archived_statics_end: Address,
    pub(super) klasses: Table<Klass>,
    pub(super) methods: Table<Method>,
    /// The classes that the built-in loaders have found by themselves. A name means the same in all three.
    pub(super) by_name: RefCell<FxHashMap<String, KlassId>>,
    /// Arrays, primitive types, and the classes that the VM has written.
    pub(super) by_recipe: RefCell<FxHashMap<Recipe, KlassId>>,
    /// Every dynamic class that any run of this VM has defined.
    pub(super) revivals: RefCell<FxHashMap<Revival, Vec<KlassId>>>,
    pub(super) loaders: RefCell<Loaders>,
    /// The slots that [`Metaspace::new_root`] hands out. A reset frees those that the run took.
    pub(super) root_pool: RefCell<Vec<Address>>,
    pub(super) next_itable: Cell<Address>,
    pub(super) loading: RefCell<Vec<String>>,
    pub(super) next_static: Cell<Address>,
    /// Whether classes loaded from now on get a biasable prototype header.
    pub(super) biasable: Cell<bool>,
    /// The classes whose words in the VM's memory have changed since an image was saved or restored.
    pub(super) changed: RefCell<Vec<KlassId>>,
    /// The static fields and string constants that hold references.
    pub reference_slots: RefCell<Vec<Address>>,
}

/// The archived entries, which are filled in on demand, and then those that were added since.
pub(super) struct Table<T> {
    pub archived: Vec<OnceCell<Box<T>>>,
    pub later: FrozenVec<Box<T>>,
}

impl<T> Table<T> {
    fn new() -> Self {
        Self { archived: Vec::new(), later: FrozenVec::new() }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Option<&T> {
        match self.archived.get(id as usize) {
            Some(entry) => entry.get().map(Box::as_ref),
            None => self.later.get(id as usize - self.archived.len()),
        }
    }

    /// `id` is that of an empty archived entry, or else the next.
    pub fn put(&self, id: u32, item: T) -> &T {
        match self.archived.get(id as usize) {
            Some(entry) => entry.get_or_init(|| Box::new(item)),
            None => self.later.push_get(Box::new(item)),
        }
    }

    pub fn len(&self) -> u32 {
        (self.archived.len() + self.later.len()) as u32
    }
}

impl Metaspace {
    pub fn new(memory: Memory, program: Program, library: Library, biasable: bool) -> Self {
        Self {
            memory,
            program,
            library,
            archived: Vec::new(),
            archived_statics_end: map::STATICS.start,
            klasses: Table::new(),
            methods: Table::new(),
            by_name: RefCell::default(),
            by_recipe: RefCell::default(),
            revivals: RefCell::default(),
            loaders: RefCell::default(),
            root_pool: RefCell::default(),
            next_itable: Cell::new(map::ITABLES.start),
            loading: RefCell::default(),
            next_static: Cell::new(map::STATICS.start),
            biasable: Cell::new(biasable),
            changed: RefCell::default(),
            reference_slots: RefCell::default(),
        }
    }

    #[inline(always)]
    pub fn klass(&self, id: KlassId) -> &Klass {
        self.klasses.get(id.0).unwrap_or_else(|| self.unarchive(id))
    }

    pub fn loaded_klass(&self, id: KlassId) -> Option<&Klass> {
        (id.0 < self.klasses.len()).then(|| self.klass(id))
    }

    #[inline(always)]
    pub fn klass_of(&self, object: Oop) -> &Klass {
        self.klass(self.memory.klass_id(object))
    }

    #[inline(always)]
    pub fn method(&self, id: MethodId) -> &Method {
        self.methods.get(id.0).unwrap_or_else(|| self.unarchive_method(id))
    }

    pub fn methods_of<'a>(&'a self, klass: &'a Klass) -> impl DoubleEndedIterator<Item = &'a Method> {
        klass.methods.iter().map(|&id| self.method(id))
    }

    #[inline(always)]
    pub fn has_init_state(&self, klass: &Klass, state: InitState) -> bool {
        self.init_state_is(klass.id, state)
    }

    #[inline(always)]
    pub fn init_state_is(&self, id: KlassId, state: InitState) -> bool {
        self.memory.read::<u8>(id.address().offset(INIT_STATE_OFFSET)) == state as u8
    }

    pub fn set_init_state(&self, klass: &Klass, state: InitState) {
        self.note_changed(klass.id);
        self.memory.write(klass.id.address().offset(INIT_STATE_OFFSET), state as u8);
    }

    /// One of the class's [`klass::CHANGING_WORDS`] is about to be written.
    pub fn note_changed(&self, id: KlassId) {
        let mut changed = self.changed.borrow_mut();
        if changed.last() != Some(&id) {
            changed.push(id);
        }
    }

    /// Whether what happens in this method is the library's business rather than the program's.
    pub fn is_internal(&self, method: &Method) -> bool {
        self.klass(method.holder).origin != KlassOrigin::Program
    }

    pub fn klass_ids(&self) -> impl Iterator<Item = KlassId> + use<> {
        (0..self.klasses.len()).map(KlassId)
    }

    /// Their names. No class of the boot image is read for this.
    pub fn initialized_boot_classes(&self) -> impl Iterator<Item = &str> {
        let archived = self.archived.iter().map(|class| (class.name.as_str(), class.loader));
        let all =
            archived.chain(self.later_klasses().map(|klass| (klass.name.as_str(), klass.loader))).zip(self.klass_ids());
        let is_wanted = |&((_, loader), id): &((&str, LoaderId), KlassId)| {
            loader == LoaderId::BOOT && self.init_state_is(id, InitState::Initialized)
        };
        all.filter(is_wanted).map(|((name, _), _)| name)
    }

    /// The classes that are not the boot image's.
    pub fn later_klasses(&self) -> impl Iterator<Item = &Klass> {
        self.klasses.later.iter()
    }

    /// `of` and its subclasses. No other class of the boot image is read for this.
    pub fn subclasses<'a>(&'a self, of: &'a Klass) -> impl Iterator<Item = &'a Klass> {
        let superclass = |id: &KlassId| self.archived[id.0 as usize].superclass;
        let ids = self.klass_ids().take(self.archived.len());
        let archived = ids.filter(move |&id| std::iter::successors(Some(id), superclass).any(|it| it == of.id));
        archived.map(|id| self.klass(id)).chain(self.later_klasses().filter(|klass| self.is_subtype(klass, of)))
    }

    /// Objects that exist already stay as they are.
    pub fn enable_bias(&self) {
        self.biasable.set(true);
        for id in self.klass_ids() {
            self.note_changed(id);
            self.set_first_prototype(id, self.has_instance_shape(id));
        }
    }

    pub(super) fn has_instance_shape(&self, id: KlassId) -> bool {
        let recipe = self.archived.get(id.0 as usize).map_or_else(|| &self.klass(id).recipe, |class| &class.recipe);
        !matches!(recipe, Recipe::Array(_) | Recipe::Primitive(_))
    }

    pub(super) fn set_first_prototype(&self, id: KlassId, is_instance: bool) {
        self.memory.write(id.address().offset(klass::PROTOTYPE_OFFSET), self.first_prototype(id, is_instance));
    }

    pub(super) fn first_prototype(&self, id: KlassId, is_instance: bool) -> u64 {
        if self.memory.objects.is_compact() {
            PROTOTYPE.0 | id.address().0 << 32
        } else if is_instance && self.biasable.get() {
            BIASABLE.0
        } else {
            PROTOTYPE.0
        }
    }

    pub fn allocate_static(&self, basic_type: BasicType) -> Result<Address, LinkError> {
        let slot = self.next_static.get();
        if slot == map::STATICS.end {
            return Err(LinkError::Full("static fields and string constants"));
        }
        self.next_static.set(slot + 8);
        if basic_type == BasicType::Reference {
            self.reference_slots.borrow_mut().push(slot);
        }
        Ok(slot)
    }

    pub fn is_subtype(&self, klass: &Klass, of: &Klass) -> bool {
        match (klass.shape, of.shape) {
            _ if klass.id == of.id => true,
            (Shape::Array { component: from, .. }, Shape::Array { component: to, .. }) => {
                self.is_subtype(self.klass(from), self.klass(to))
            }
            _ if of.is_interface() => klass.interfaces.contains(&of.id),
            _ => klass.lineage.get(of.lineage.len() - 1) == Some(&of.id),
        }
    }

    #[inline]
    pub fn is_instance(&self, object: Oop, of: &Klass) -> bool {
        self.check_subtype(self.klass_of(object), of)
    }

    /// Whether the class or one of its superclasses has this name. It loads nothing.
    pub fn extends(&self, klass: &Klass, name: &str) -> bool {
        klass.lineage.iter().any(|&id| self.klass(id).name == name)
    }

    /// Whether `value` may be an element of `array`.
    pub fn can_store(&self, array: Oop, value: Oop) -> bool {
        matches!(self.klass_of(array).shape, Shape::Array { component, .. } if self.is_instance(value, self.klass(component)))
    }

    /// The subtype check of running code, which leaves its answer where generated code looks first.
    #[inline]
    pub fn check_subtype(&self, klass: &Klass, of: &Klass) -> bool {
        let is_subtype = self.is_subtype(klass, of);
        if is_subtype && of.super_check_offset() == klass::SUPER_CACHE_OFFSET {
            self.memory.write(klass.id.address().offset(klass::SUPER_CACHE_OFFSET), of.id.address().0 as u32);
        }
        is_subtype
    }
}
