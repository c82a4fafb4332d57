//! Translates the training run's ids and addresses into this run's, by way of names.
//!
//! The build and the class files are the same in both, so a member is known by its place in its class.

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};
use hotglass_trace::ids::MethodId;
use zlib_rs::crc32::crc32;

use crate::code::CompiledCode;
use crate::memory::{Address, map};
use crate::oops::method::METHOD_SIZE;
use crate::oops::{Klass, KlassId, Metaspace, Method, Recipe};

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct Directory {
    /// By class id, for those after the boot image's. `None` for a dynamic class.
    classes: BTreeMap<u32, Option<String>>,
    /// The checksum of each file that came from the class path.
    files: BTreeMap<String, u32>,
    /// Where the boot image's methods and statics end. They are at the same places in every run.
    archived_methods: u32,
    archived_statics: u64,
    /// The id of each class's first method, and that of the class. The others follow it.
    first_methods: BTreeMap<u32, u32>,
    statics: BTreeMap<u64, Static>,
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
enum Static {
    Field { class: u32, index: u32 },
    String { method: MethodId, symbol: u32 },
}

impl Directory {
    pub fn of(metaspace: &Metaspace) -> Self {
        let mut directory = Self::default();
        (directory.archived_methods, Address(directory.archived_statics)) = metaspace.archived_ends();
        for method in metaspace.read_methods() {
            let strings =
                method.linked_strings().map(|(symbol, slot)| (slot.0, Static::String { method: method.id, symbol }));
            directory.statics.extend(strings);
        }
        for klass in metaspace.later_klasses() {
            let class = klass.id.0;
            directory.classes.insert(class, (!klass.is_dynamic).then(|| klass.name.clone()));
            if let (Recipe::ClassPath(_), Some(file)) = (&klass.recipe, &klass.file) {
                directory.files.insert(klass.name.clone(), crc32(0, file));
            }
            directory.first_methods.extend(klass.methods.first().map(|first| (first.0, class)));
            let fields = (0..).zip(&klass.fields).filter(|(_, field)| field.is_static);
            directory.statics.extend(fields.map(|(index, field)| (field.offset, Static::Field { class, index })));
        }
        directory
    }

    /// Whether the class path still has the files that the training run loaded.
    pub fn fits(&self, metaspace: &Metaspace) -> bool {
        self.files.iter().all(|(name, &checksum)| {
            metaspace.class_path_file(name).ok().flatten().is_some_and(|source| crc32(0, &source.bytes) == checksum)
        })
    }

    /// Rewrites stored code for this run. Loads the classes that it mentions, but initialises none.
    pub fn relocate(&self, metaspace: &Metaspace, mut code: CompiledCode) -> Option<CompiledCode> {
        for &offset in &code.relocations {
            let operand = code.bytes[offset as usize..].first_chunk_mut()?;
            let relocated = self.address(metaspace, Address(u32::from_le_bytes(*operand).into()))?;
            *operand = (relocated.0 as u32).to_le_bytes();
        }
        for (address, _) in code.symbols.iter_mut().filter(|(address, _)| map::METADATA.contains(&Address(*address))) {
            *address = self.address(metaspace, Address(*address))?.0;
        }
        let dependencies = code.dependencies.iter_mut().flat_map(|it| [&mut it.resolved, &mut it.target]);
        let in_sites = code.sites.iter_mut().flat_map(|site| {
            site.scopes.iter_mut().map(|scope| &mut scope.method).chain(site.trap.as_mut().map(|trap| &mut trap.method))
        });
        for id in dependencies.chain(in_sites).chain(&mut code.inlined).chain(code.log.methods_mut()) {
            *id = self.method(metaspace, *id)?.id;
        }
        for object in code.sites.iter_mut().flat_map(|site| &mut site.objects) {
            object.klass = self.klass(metaspace, object.klass)?.id;
        }
        // Deoptimization needs their frame layouts.
        code.inlined.iter().all(|&id| metaspace.verified(metaspace.method(id)).is_ok()).then_some(code)
    }

    pub fn klass<'a>(&self, metaspace: &'a Metaspace, id: KlassId) -> Option<&'a Klass> {
        match self.classes.get(&id.0) {
            Some(name) => metaspace.load_any(name.as_ref()?),
            None => metaspace.is_archived(id).then(|| metaspace.klass(id)),
        }
    }

    pub fn method<'a>(&self, metaspace: &'a Metaspace, id: MethodId) -> Option<&'a Method> {
        if id.0 < self.archived_methods {
            return Some(metaspace.method(id));
        }
        let (first, &class) = self.first_methods.range(..=id.0).next_back()?;
        Some(metaspace.method(*self.klass(metaspace, KlassId(class))?.methods.get((id.0 - first) as usize)?))
    }

    fn address(&self, metaspace: &Metaspace, stored: Address) -> Option<Address> {
        if map::METHODS.contains(&stored) {
            let offset = (stored - map::METHODS.start) % METHOD_SIZE;
            return Some(self.method(metaspace, Method::id_at(stored))?.address() + offset);
        } else if map::KLASSES.contains(&stored) {
            let id = KlassId::at(stored);
            return Some(self.klass(metaspace, id)?.id.address() + (stored - id.address()));
        } else if stored.0 < self.archived_statics {
            return Some(stored);
        }
        match *self.statics.get(&stored.0)? {
            Static::Field { class, index } => {
                Some(Address(self.klass(metaspace, KlassId(class))?.fields.get(index as usize)?.offset))
            }
            Static::String { method, symbol } => metaspace.linked_string(self.method(metaspace, method)?, symbol).ok(),
        }
    }
}
