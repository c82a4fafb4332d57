//! What running code has added to the loaded classes: loaders, modules, and *dynamic* classes, which it defined itself.
//!
//! All of it only grows, so a reset cuts each table back to a [`LoadersMark`].

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_classfile::BasicType;
use hotglass_trace::ids::MethodId;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Klass, KlassId, LinkError, Metaspace};
use crate::memory::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct LoaderId(pub u32);

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Loaders {
    /// The root that holds each `ClassLoader`.
    roots: IndexMap<LoaderId, Address, FxBuildHasher>,
    /// What each loader has defined, or has answered when it was asked for a name.
    pub(super) dictionary: IndexMap<(LoaderId, String), KlassId, FxBuildHasher>,
    modules: Vec<Module>,
    /// With slashes, each with its place in `modules`.
    packages: IndexMap<(LoaderId, String), u32, FxBuildHasher>,
    /// The root that holds each dynamic constant, by its class and its index in the constant pool.
    constants: IndexMap<(KlassId, u16), Address, FxBuildHasher>,
    roots_taken: u32,
    #[borsh(skip)]
    pub(super) dynamic_classes: IndexSet<KlassId, FxBuildHasher>,
    /// The symbols whose meaning depends on what has run.
    #[borsh(skip)]
    pub(super) dynamic_links: Vec<(MethodId, u32)>,
}

/// A named module.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Module {
    pub name: String,
    pub version: Option<String>,
    /// Holds its `java.lang.Module`.
    pub root: Address,
}

/// What keeps its objects alive only while a loader is.
pub struct LoaderRoots {
    pub id: LoaderId,
    /// The first holds the loader itself.
    pub slots: Vec<Address>,
    /// The loaders whose classes it has answered with.
    pub needs: Vec<LoaderId>,
}

/// The length of each table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LoadersMark([usize; 8]);

impl LoaderId {
    pub const BOOT: Self = Self(0);
    /// The extension loader, on JDK 8.
    pub const PLATFORM: Self = Self(1);
    pub const APP: Self = Self(2);

    /// The VM finds the classes of these three by itself, with no call to `loadClass`.
    pub fn is_built_in(self) -> bool {
        self <= Self::APP
    }
}

impl Metaspace {
    /// A null root that lasts until a reset.
    pub fn new_root(&self) -> Result<Address, LinkError> {
        let (mut loaders, mut pool) = (self.loaders.borrow_mut(), self.root_pool.borrow_mut());
        if loaders.roots_taken as usize == pool.len() {
            pool.push(self.allocate_static(BasicType::Reference)?);
        }
        loaders.roots_taken += 1;
        Ok(pool[loaders.roots_taken as usize - 1])
    }

    /// Gives an id to the loader in `root`: `built_in`, unless another has it already.
    pub fn add_loader(&self, root: Address, built_in: Option<LoaderId>) -> LoaderId {
        let roots = &mut self.loaders.borrow_mut().roots;
        let id = built_in.filter(|id| !roots.contains_key(id));
        let id = id.unwrap_or(LoaderId(LoaderId::APP.0 + 1 + roots.len() as u32));
        roots.insert(id, root);
        id
    }

    /// `None` for the boot loader, and on the minimal library.
    pub fn loader_root(&self, loader: LoaderId) -> Option<Address> {
        self.loaders.borrow().roots.get(&loader).copied()
    }

    /// `loader` has answered with `klass` when it was asked for that name.
    pub fn note_initiated(&self, loader: LoaderId, klass: &Klass) {
        self.loaders.borrow_mut().dictionary.entry((loader, klass.name.clone())).or_insert(klass.id);
    }

    /// Those of the program's that have not died, and the loaders that a built-in one needs.
    pub fn mortal_loaders(&self) -> (Vec<LoaderRoots>, Vec<LoaderId>) {
        let (loaders, mut needed) = (self.loaders.borrow(), Vec::new());
        let living =
            loaders.roots.iter().filter(|&(id, &root)| !id.is_built_in() && self.memory.oop_at(root).is_some());
        let mut mortal: IndexMap<LoaderId, LoaderRoots, FxBuildHasher> =
            living.map(|(&id, &root)| (id, LoaderRoots { id, slots: vec![root], needs: Vec::new() })).collect();
        if mortal.is_empty() {
            return Default::default();
        }
        for klass in self.later_klasses() {
            let statics =
                klass.fields.iter().filter(|field| field.is_static && field.basic_type == BasicType::Reference);
            let slots = statics.map(|field| Address(field.offset)).chain([klass.id.mirror_slot()]);
            mortal.entry(klass.loader).and_modify(|loader| loader.slots.extend(slots));
        }
        for ((asked, _), &answer) in loaders.dictionary.iter().filter(|(_, answer)| !self.is_archived(**answer)) {
            match mortal.get_mut(asked) {
                Some(loader) => loader.needs.push(self.klass(answer).loader),
                None => needed.extend(asked.is_built_in().then(|| self.klass(answer).loader)),
            }
        }
        (mortal.into_values().collect(), needed)
    }

    pub fn add_module(&self, loader: LoaderId, module: Module, packages: impl IntoIterator<Item = String>) {
        let loaders = &mut *self.loaders.borrow_mut();
        loaders.packages.extend(packages.into_iter().map(|package| ((loader, package), loaders.modules.len() as u32)));
        loaders.modules.push(module);
    }

    pub fn has_modules(&self) -> bool {
        !self.loaders.borrow().modules.is_empty()
    }

    /// `None` for an unnamed module.
    pub fn module_with(&self, loader: LoaderId, package: &str) -> Option<Module> {
        let loaders = self.loaders.borrow();
        Some(loaders.modules[*loaders.packages.get(&(loader, package.to_owned()))? as usize].clone())
    }

    /// An array is in the module of its elements, and a primitive type in `java.base`.
    pub fn module_of(&self, klass: &Klass) -> Option<Module> {
        let element = self.innermost(klass);
        self.module_with(element.loader, if element.is_primitive() { "java/lang" } else { element.package() })
    }

    pub fn constant_root(&self, klass: KlassId, index: u16) -> Option<Address> {
        self.loaders.borrow().constants.get(&(klass, index)).copied()
    }

    pub fn add_constant(&self, klass: KlassId, index: u16, root: Address) {
        self.loaders.borrow_mut().constants.insert((klass, index), root);
    }

    pub(super) fn loaders_mark(&self) -> LoadersMark {
        let Loaders { roots, dictionary, modules, packages, constants, roots_taken, dynamic_classes, dynamic_links } =
            &*self.loaders.borrow();
        LoadersMark([
            roots.len(),
            dictionary.len(),
            modules.len(),
            packages.len(),
            constants.len(),
            *roots_taken as usize,
            dynamic_classes.len(),
            dynamic_links.len(),
        ])
    }

    /// Whether compiled code may have built in a link that a return to `mark` would undo.
    pub(super) fn has_linked_since(&self, LoadersMark([.., links]): LoadersMark) -> bool {
        self.loaders.borrow().dynamic_links.len() > links
    }

    pub(super) fn return_loaders_to(&self, mark: LoadersMark) {
        if mark == self.loaders_mark() {
            return;
        }
        let LoadersMark([roots, dictionary, modules, packages, constants, roots_taken, classes, links]) = mark;
        let unlinked = self.loaders.borrow_mut().dynamic_links.split_off(links);
        unlinked.into_iter().for_each(|(method, symbol)| self.method(method).link_of(symbol).set(None));
        let loaders = &mut *self.loaders.borrow_mut();
        loaders.roots.truncate(roots);
        loaders.dictionary.truncate(dictionary);
        loaders.modules.truncate(modules);
        loaders.packages.truncate(packages);
        loaders.constants.truncate(constants);
        loaders.roots_taken = roots_taken as u32;
        loaders.dynamic_classes.truncate(classes);
    }
}
