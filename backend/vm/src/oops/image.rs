//! What running changes in classes and methods, saved and put back. Classes that were loaded later stay loaded.

use std::ops::Range;

use hotglass_trace::ids::MethodId;

use super::KlassId;
use super::klass::{CHANGING_WORDS, PROTOTYPE_OFFSET};
use super::loaders::LoadersMark;
use super::metaspace::Metaspace;
use super::method::METHOD_SIZE;
use super::tiering::Tiering;
use crate::memory::{Address, map};

/// All but the statics and the methods, which [`Metaspace::statics`] and [`Metaspace::method_records`] name.
pub struct MetaspaceImage {
    /// For each class, its words at [`CHANGING_WORDS`].
    klasses: Vec<[u64; CHANGING_WORDS.len()]>,
    static_bytes: u64,
    /// How many methods' records the caller saves.
    method_count: u32,
    loaders: LoadersMark,
}

impl Metaspace {
    pub fn statics(&self) -> Range<Address> {
        map::STATICS.start..self.next_static.get()
    }

    /// Each method's entry point and counters.
    pub fn method_records(&self) -> Range<Address> {
        map::METHODS.start..map::METHODS.start + u64::from(self.methods.len()) * METHOD_SIZE
    }

    pub fn image(&self, has_method_records: bool) -> MetaspaceImage {
        let words = |id: KlassId| CHANGING_WORDS.map(|offset| self.memory.read(id.address().offset(offset)));
        self.changed.take();
        MetaspaceImage {
            klasses: self.klass_ids().map(words).collect(),
            static_bytes: self.next_static.get() - map::STATICS.start,
            method_count: if has_method_records { self.methods.len() } else { 0 },
            loaders: self.loaders_mark(),
        }
    }

    /// Whether code that was compiled since `image` may depend on a class that is gone after a return to it.
    pub fn has_dynamic_links_since(&self, image: &MetaspaceImage) -> bool {
        self.has_linked_since(image.loaders)
    }

    /// What the image lacks is left as loading leaves it. With `keeps_code`, the methods stay as they are. Unless
    /// `all_have_changed`, the image must be the one that was last saved or restored.
    pub fn restore(&self, image: &MetaspaceImage, biasable: bool, keeps_code: bool, all_have_changed: bool) {
        self.biasable.set(biasable);
        let restore_klass = |id: KlassId| {
            let prototype = || self.first_prototype(id, self.has_instance_shape(id));
            let first = |offset| if offset == PROTOTYPE_OFFSET { prototype() } else { 0 };
            let words = image.klasses.get(id.0 as usize).copied().unwrap_or_else(|| CHANGING_WORDS.map(first));
            CHANGING_WORDS
                .into_iter()
                .zip(words)
                .for_each(|(at, word)| self.memory.write(id.address().offset(at), word));
        };
        self.changed.borrow_mut().drain(..).for_each(restore_klass);
        if all_have_changed {
            self.klass_ids().for_each(restore_klass);
        }
        self.memory.fill(map::STATICS.start + image.static_bytes..self.next_static.get(), 0);
        self.return_loaders_to(image.loaders);
        if !keeps_code {
            self.reset_methods_from(image.method_count);
        }
    }

    pub fn set_tiering(&mut self, id: MethodId, tiering: Tiering) {
        let methods = &mut self.methods;
        let method = match (id.0 as usize).checked_sub(methods.archived.len()) {
            Some(later) => &mut methods.later.as_mut()[later],
            None => methods.archived[id.0 as usize].get_mut().expect("a method that has run has been read"),
        };
        method.tiering = tiering;
    }

    pub fn reset_methods_from(&self, first: u32) {
        self.memory.fill(map::METHODS.start + u64::from(first) * METHOD_SIZE..self.method_records().end, 0);
        (first..self.methods.len()).for_each(|number| self.write_fresh_method(MethodId(number)));
    }
}
