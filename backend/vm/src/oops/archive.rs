//! The classes' part of a boot image. It holds no class file of the JDK's, only where each class and method was, so
//! that reading the file again gives the same ids, offsets and addresses.

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_trace::ids::MethodId;

use super::klass::{DISPLAY_LENGTH, DISPLAY_OFFSET, MIRROR_OFFSET, SUPER_CACHE_OFFSET};
use super::loaders::Loaders;
use super::{Klass, KlassId, LinkError, LoaderId, Metaspace, Method, Recipe};
use crate::memory::{Address, map};

/// The part of a class's memory that generated code reads before anything has asked for the class.
const RECORD_BYTES: usize = DISPLAY_OFFSET as usize + 4 * DISPLAY_LENGTH;

#[derive(BorshSerialize, BorshDeserialize)]
pub struct ArchivedMetaspace {
    classes: Vec<ArchivedClass>,
    method_count: u32,
    statics: Vec<u8>,
    reference_slots: Vec<Address>,
    root_pool: Vec<Address>,
    loaders: Loaders,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct ArchivedClass {
    pub name: String,
    pub loader: LoaderId,
    pub recipe: Recipe,
    pub superclass: Option<KlassId>,
    pub first_method: u32,
    pub first_static: Address,
    record: [u8; RECORD_BYTES],
}

impl Metaspace {
    /// The roots must already point to where the image has their objects.
    pub fn archive(&self) -> ArchivedMetaspace {
        let mut next_method = 0;
        let archived = |klass: &Klass| {
            let (address, first_method) = (klass.id.address(), next_method);
            next_method += klass.methods.len() as u32;
            let mut record = [0; RECORD_BYTES];
            record.copy_from_slice(&self.memory.read_bytes(address..address + RECORD_BYTES as u64));
            record[SUPER_CACHE_OFFSET as usize..][..4].fill(0);
            let first_static = klass.fields.iter().find(|field| field.is_static).map_or(0, |field| field.offset);
            ArchivedClass {
                name: klass.name.clone(),
                loader: klass.loader,
                recipe: klass.recipe.clone(),
                superclass: klass.superclass,
                first_method,
                first_static: Address(first_static),
                record,
            }
        };
        ArchivedMetaspace {
            classes: self.later_klasses().map(archived).collect(),
            method_count: self.methods.len(),
            statics: self.memory.read_bytes(self.statics()),
            reference_slots: self.reference_slots.borrow().clone(),
            root_pool: self.root_pool.borrow().clone(),
            loaders: self.loaders.borrow().clone(),
        }
    }

    /// Comes before any class is loaded.
    pub fn adopt(&mut self, archive: ArchivedMetaspace) {
        const { assert!((MIRROR_OFFSET as usize) < RECORD_BYTES) };
        self.klasses.archived.resize_with(archive.classes.len(), Default::default);
        self.methods.archived.resize_with(archive.method_count as usize, Default::default);
        self.archived = archive.classes;
        for (id, class) in self.klass_ids().zip(&self.archived) {
            self.memory.write_bytes(id.address(), &class.record);
            self.set_first_prototype(id, self.has_instance_shape(id));
            self.enter_in_tables(id, &class.name, &class.recipe);
        }
        (0..archive.method_count).for_each(|id| self.write_fresh_method(MethodId(id)));
        self.memory.write_bytes(map::STATICS.start, &archive.statics);
        self.next_static.set(map::STATICS.start + archive.statics.len() as u64);
        self.archived_statics_end = self.next_static.get();
        self.reference_slots.replace(archive.reference_slots);
        self.root_pool.replace(archive.root_pool);
        self.loaders.replace(archive.loaders);
    }

    /// How many methods the boot image has, and where its statics end.
    pub fn archived_ends(&self) -> (u32, Address) {
        (self.methods.archived.len() as u32, self.archived_statics_end)
    }

    /// All but those of the boot image's classes that nothing has asked for.
    pub fn read_methods(&self) -> impl Iterator<Item = &Method> {
        (0..self.methods.len()).filter_map(|id| self.methods.get(id))
    }

    pub fn is_archived(&self, id: KlassId) -> bool {
        (id.0 as usize) < self.archived.len()
    }

    #[cold]
    pub(super) fn unarchive(&self, id: KlassId) -> &Klass {
        let ArchivedClass { name, loader, recipe, .. } = &self.archived[id.0 as usize];
        let klass = match recipe {
            Recipe::Jdk(_) | Recipe::Ours | Recipe::Defined(_) => self
                .file_for(recipe, name)
                .ok_or_else(|| LinkError::NoClass(name.clone()))
                .and_then(|file| self.read_definition(*loader, recipe.clone(), Some(name), file))
                .and_then(|definition| self.define_at(definition, Some(id))),
            _ => self.make(recipe.clone(), Some(id)),
        };
        klass.unwrap_or_else(|error| panic!("the JDK has changed since its library was booted: {error}"))
    }

    #[cold]
    pub(super) fn unarchive_method(&self, id: MethodId) -> &Method {
        self.unarchive(KlassId(self.archived.partition_point(|class| class.first_method <= id.0) as u32 - 1));
        self.methods.get(id.0).expect("a class has the methods that the boot image counted")
    }
}
