//! What running changes in the memory of classes and methods, saved and put back.

use hotglass_trace::ids::MethodId;

use super::klass::{CHANGING_WORDS, PROTOTYPE_OFFSET};
use super::method::METHOD_SIZE;
use super::{Klass, Metaspace};
use crate::jit::Tiering;
use crate::memory::map;

#[derive(Default)]
pub struct MetaspaceImage {
    /// For each class, its words at [`CHANGING_WORDS`].
    klasses: Vec<[u64; CHANGING_WORDS.len()]>,
    methods: Vec<u8>,
    statics: Vec<u8>,
}

impl Metaspace {
    pub fn image(&self) -> MetaspaceImage {
        let words = |klass: &Klass| CHANGING_WORDS.map(|offset| self.memory.read(klass.id.address().offset(offset)));
        let methods = map::METHODS.start..map::METHODS.start + self.methods.len() as u64 * METHOD_SIZE;
        MetaspaceImage {
            klasses: self.klasses().map(words).collect(),
            methods: self.memory.read_bytes(methods),
            statics: self.memory.read_bytes(map::STATICS.start..self.next_static.get()),
        }
    }

    /// What the image lacks is left as loading leaves it. With `keeps_code`, the methods stay as they are.
    pub fn restore(&self, image: Option<&MetaspaceImage>, biasable: bool, keeps_code: bool) {
        let (memory, empty) = (&self.memory, MetaspaceImage::default());
        let image = image.unwrap_or(&empty);
        self.biasable.set(biasable);
        for klass in self.klasses() {
            let first = |offset| if offset == PROTOTYPE_OFFSET { self.first_prototype(klass) } else { 0 };
            let words = image.klasses.get(klass.id.0 as usize).copied().unwrap_or_else(|| CHANGING_WORDS.map(first));
            (CHANGING_WORDS.into_iter().zip(words))
                .for_each(|(at, word)| memory.write(klass.id.address().offset(at), word));
        }
        memory.write_bytes(map::STATICS.start, &image.statics);
        memory.fill(map::STATICS.start + image.statics.len() as u64..self.next_static.get(), 0);
        if !keeps_code {
            memory.write_bytes(map::METHODS.start, &image.methods);
            self.reset_methods_from(image.methods.len() as u64 / METHOD_SIZE);
        }
    }

    /// Every method is as if it had never run.
    pub fn forget_code(&mut self) {
        self.methods.as_mut().iter_mut().for_each(|method| method.tiering = Tiering::default());
        self.reset_methods_from(0);
    }

    fn reset_methods_from(&self, first: u64) {
        let address = |number: u64| map::METHODS.start + number * METHOD_SIZE;
        let count = self.methods.len() as u64;
        self.memory.fill(address(first)..address(count), 0);
        (first..count).for_each(|number| self.write_fresh_method(MethodId(number as u32)));
    }
}
