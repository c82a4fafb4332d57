//! The class library's native methods, with a file for each area. Each file's `find` is its table.
//!
//! A native runs in a frame of its own, and reads its arguments from there, so they are right after a collection.
//! It reports what it reads or writes of a shared object, as bytecode does. Only the library's classes have natives.

mod arrays;
mod classes;
mod numbers;
mod system;
mod threads;

use std::cell::RefCell;

use hotglass_trace::ids::MethodId;
use oorandom::Rand64;
use rustc_hash::FxHashMap;

use crate::interpreter::InterpreterRuntime;
use crate::memory::Address;
use crate::oops::{KlassOrigin, LinkError, Method, Oop};
use crate::runtime::Thread;
use crate::threads::JavaResult;

/// To convert a character takes as long as to copy this much.
const BYTES_PER_CONVERTED_CHAR: u64 = 8;

/// Gives the result as the bits of a stack slot, or 0 for `void`.
type Native = fn(Thread, Arguments) -> JavaResult<u64>;

pub struct Natives {
    bound: RefCell<FxHashMap<MethodId, Native>>,
    entropy: RefCell<Entropy>,
}

/// What stands in for the world's randomness.
pub type Entropy = Rand64;

/// A native method's arguments, by slot. Each is read from the frame anew, and so is right after a safepoint.
#[derive(Clone, Copy)]
struct Arguments<'a> {
    thread: Thread<'a>,
    method: &'a Method,
    fp: Address,
}

impl Natives {
    pub fn new(seed: u64) -> Self {
        Self { bound: RefCell::default(), entropy: RefCell::new(Rand64::new(seed.into())) }
    }

    pub fn entropy(&self) -> Entropy {
        *self.entropy.borrow()
    }

    /// The methods stay bound.
    pub fn restore(&self, entropy: Entropy) {
        self.entropy.replace(entropy);
    }
}

impl<'a> Thread<'a> {
    /// Runs the native method whose frame is on top, at `fp`.
    pub fn call_native(self, method: &'a Method, fp: Address) -> JavaResult<u64> {
        let bound = self.vm.natives.bound.borrow().get(&method.id).copied();
        let native = bound.unwrap_or_else(|| self.bind_native(method));
        if let Some(run) = self.scheduler.controlled_run().filter(|_| !threads::only_looks(&method.name)) {
            run.spin.forget_frames();
        }
        native(self, Arguments { thread: self, method, fp })
    }

    #[cold]
    fn bind_native(self, method: &Method) -> Native {
        let klass = self.metaspace().klass(method.holder);
        let tables = [arrays::find, classes::find, numbers::find, system::find, threads::find];
        let found = tables
            .into_iter()
            .find_map(|find| find(&klass.name, &method.name))
            .filter(|_| klass.origin == KlassOrigin::Library);
        let native =
            self.linked(found.ok_or_else(|| {
                LinkError::Unsupported(format!("the native method {}", self.metaspace().member(method)))
            }));
        self.vm.natives.bound.borrow_mut().insert(method.id, native);
        native
    }
}

impl Arguments<'_> {
    fn bits(self, slot: u16) -> u64 {
        self.thread.memory().read(self.fp.offset(self.method.body().layout.local(slot)))
    }

    fn int(self, slot: u16) -> i32 {
        self.bits(slot) as i32
    }

    fn long(self, slot: u16) -> i64 {
        self.bits(slot) as i64
    }

    fn double(self, slot: u16) -> f64 {
        f64::from_bits(self.bits(slot))
    }

    /// Throws if it is null.
    fn object(self, slot: u16) -> JavaResult<Oop> {
        self.thread.non_null(self.bits(slot))
    }

    fn text(self, slot: u16) -> JavaResult<String> {
        let text = self.thread.vm.string_text(self.object(slot)?);
        self.thread.spend_on_bytes(text.len() as u64 * BYTES_PER_CONVERTED_CHAR);
        Ok(text)
    }
}

fn string(thread: Thread, text: &str) -> JavaResult<u64> {
    thread.new_string_from(text).map(Oop::bits)
}

fn interned(thread: Thread, text: &str) -> JavaResult<u64> {
    thread.intern(&text.encode_utf16().collect::<Vec<u16>>()).map(Oop::bits)
}
