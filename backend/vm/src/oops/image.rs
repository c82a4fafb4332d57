//! What running changes in classes and methods, saved and put back. Classes that were loaded later stay loaded.

use std::ops::Range;

use hotglass_trace::ids::MethodId;

use super::klass::{CHANGING_WORDS, Klass, PROTOTYPE_OFFSET};
use super::metaspace::Metaspace;
use super::method::{METHOD_SIZE, Method};
use super::tiering::Tiering;
use crate::memory::{Address, map};

/// All but the statics and the methods, which [`Metaspace::statics`] and [`Metaspace::method_records`] name.
#[derive(Default)]
pub struct MetaspaceImage {
    /// For each class, its words at [`CHANGING_WORDS`].
    klasses: Vec<[u64; CHANGING_WORDS.len()]>,
    static_bytes: u64,
    method_count: u64,
}

impl Metaspace {
    pub fn statics(&self) -> Range<Address> {
        map::STATICS.start..self.next_static.get()
    }

    /// Each method's entry point and counters.
    pub fn method_records(&self) -> Range<Address> {
        map::METHODS.start..map::METHODS.start + self.methods.len() as u64 * METHOD_SIZE
    }

    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter()
    }

    pub fn image(&self) -> MetaspaceImage {
        let words = |klass: &Klass| CHANGING_WORDS.map(|offset| self.memory.read(klass.id.address().offset(offset)));
        MetaspaceImage {
            klasses: self.klasses().map(words).collect(),
            static_bytes: self.next_static.get() - map::STATICS.start,
            method_count: self.methods.len() as u64,
        }
    }

    /// What the image lacks is left as loading leaves it. With `keeps_code`, the methods stay as they are.
    pub fn restore(&self, image: &MetaspaceImage, biasable: bool, keeps_code: bool) {
        self.biasable.set(biasable);
        for klass in self.klasses() {
            let first = |offset| if offset == PROTOTYPE_OFFSET { self.first_prototype(klass) } else { 0 };
            let words = image.klasses.get(klass.id.0 as usize).copied().unwrap_or_else(|| CHANGING_WORDS.map(first));
            (CHANGING_WORDS.into_iter().zip(words))
                .for_each(|(at, word)| self.memory.write(klass.id.address().offset(at), word));
        }
        self.memory.fill(map::STATICS.start + image.static_bytes..self.next_static.get(), 0);
        if !keeps_code {
            self.reset_methods_from(image.method_count);
        }
    }

    /// `saved` is by method. The methods beyond it are as if they had never been compiled.
    pub fn restore_tierings(&mut self, saved: &[Tiering]) {
        for (number, method) in self.methods.as_mut().iter_mut().enumerate() {
            method.tiering = saved.get(number).cloned().unwrap_or_default();
        }
    }

    pub fn reset_methods_from(&self, first: u64) {
        let address = |number: u64| map::METHODS.start + number * METHOD_SIZE;
        let count = self.methods.len() as u64;
        self.memory.fill(address(first)..address(count), 0);
        (first..count).for_each(|number| self.write_fresh_method(MethodId(number as u32)));
    }
}
