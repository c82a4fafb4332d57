//! How the VM's own code handles Java objects across safepoints, and their fields by name.

use hotglass_classfile::{BasicType, Kind};

use super::Thread;
use crate::memory::Address;
use crate::oops::{Field, Klass, Method, Oop};
use crate::threads::JavaResult;

/// A value that stays right across a safepoint, like a local reference of JNI. One that holds an object lasts until the
/// native method, or the [`Thread::scope`], that made it ends.
#[derive(Clone, Copy)]
pub enum Local {
    /// A number, or null.
    Bits(u64),
    /// A place among the thread's handles.
    Object(usize),
}

impl Local {
    pub const NULL: Self = Self::Bits(0);

    pub fn int(value: i32) -> Self {
        Self::Bits(u64::from(value as u32))
    }
}

impl<'a> Thread<'a> {
    pub fn keep(self, object: impl Into<Option<Oop>>) -> Local {
        let mut handles = self.stack.handles.borrow_mut();
        object.into().map_or(Local::NULL, |object| {
            handles.push(object);
            Local::Object(handles.len() - 1)
        })
    }

    #[inline]
    pub fn bits(self, local: Local) -> u64 {
        match local {
            Local::Bits(bits) => bits,
            Local::Object(index) => self.stack.handles.borrow()[index].bits(),
        }
    }

    /// For a local that is known not to be null.
    pub fn oop(self, local: Local) -> Oop {
        Oop::at(Address(self.bits(local)))
    }

    /// The locals that `body` makes are gone afterwards.
    #[inline]
    pub fn scope<T>(self, body: impl FnOnce() -> T) -> T {
        let before = self.stack.handles.borrow().len();
        let result = body();
        self.stack.handles.borrow_mut().truncate(before);
        result
    }

    pub fn local_string(self, text: &str) -> JavaResult<Local> {
        Ok(self.keep(self.new_string_from(text)?))
    }

    /// The library compares the names of members by identity.
    pub fn local_name(self, text: &str) -> JavaResult<Local> {
        Ok(self.keep(self.intern(&text.encode_utf16().collect::<Vec<u16>>())?))
    }

    pub fn optional_string(self, text: Option<&str>) -> JavaResult<Local> {
        text.map_or(Ok(Local::NULL), |text| self.local_string(text))
    }

    pub fn local_mirror(self, klass: &Klass) -> JavaResult<Local> {
        Ok(self.keep(self.mirror(klass)?))
    }

    pub fn local_bytes(self, bytes: Option<&[u8]>) -> JavaResult<Local> {
        bytes.map_or(Ok(Local::NULL), |bytes| Ok(self.keep(self.new_primitive_array(BasicType::Byte, bytes)?)))
    }

    /// An array of the library's class `component`, with an element made from each item.
    pub fn local_array<T>(
        self,
        component: &str,
        items: impl IntoIterator<Item = T>,
        mut element: impl FnMut(T) -> JavaResult<Local>,
    ) -> JavaResult<Local> {
        let items: Vec<T> = items.into_iter().collect();
        let klass = self.linked(self.metaspace().array_of(self.metaspace().library_klass(component)));
        let array = self.keep(self.new_array(klass, items.len() as i32)?);
        for (index, item) in (0..).zip(items) {
            let value = self.scope(|| element(item).map(|value| self.bits(value)))?;
            self.set_element(self.oop(array), index, value);
        }
        Ok(array)
    }

    pub fn set_element(self, array: Oop, index: u32, reference: u64) {
        self.store_reference(self.memory().element(array, BasicType::Reference, index), reference);
    }

    /// An instance of a library class on which no constructor has run.
    pub fn local_object(self, class: &str, fields: &[(&str, Local)]) -> JavaResult<Local> {
        let klass = self.metaspace().library_klass(class);
        self.initialize(klass)?;
        let object = self.new_instance(klass)?;
        fields.iter().for_each(|&(name, value)| self.set(object, name, self.bits(value)));
        Ok(self.keep(object))
    }

    pub fn construct(self, class: &str, descriptor: &str, arguments: &[Local]) -> JavaResult<Local> {
        let object = self.local_object(class, &[])?;
        let constructor = self.metaspace().library_method(self.metaspace().library_klass(class), "<init>", descriptor);
        self.call_with(constructor, &[&[object], arguments].concat())?;
        Ok(object)
    }

    /// Calls a library class's method, or the one that overrides it for the receiver, which comes first.
    pub fn upcall(self, class: &str, name: &str, descriptor: &str, arguments: &[Local]) -> JavaResult<Local> {
        let method = self.metaspace().library_method(self.metaspace().library_klass(class), name, descriptor);
        if method.is_static() {
            self.initialize(self.metaspace().klass(method.holder))?;
            return self.call_with(method, arguments);
        }
        self.call_with(self.select(self.oop(arguments[0]), method)?, arguments)
    }

    /// `arguments` has one for each value, even a long.
    pub fn call_with(self, method: &'a Method, arguments: &[Local]) -> JavaResult<Local> {
        self.prepare_call(method)?;
        let result = self.call(method, &slots_for(method, arguments.iter().map(|&argument| self.bits(argument))))?;
        Ok(if method.result == Some(Kind::Reference) { self.keep(Oop::from_bits(result)) } else { Local::Bits(result) })
    }

    /// A field that the class does not have in this JDK reads as zero.
    pub fn get(self, object: Oop, name: &str) -> u64 {
        let field = self.metaspace().field_named(self.metaspace().klass_of(object), name);
        field.map_or(0, |field| self.memory().load(field.basic_type, object.field(field.offset)))
    }

    pub fn get_object(self, object: Oop, name: &str) -> Option<Oop> {
        Oop::from_bits(self.get(object, name))
    }

    /// Does nothing if the class has no such field in this JDK.
    pub fn set(self, object: Oop, name: &str, bits: u64) {
        match self.metaspace().field_named(self.metaspace().klass_of(object), name) {
            Some(&Field { basic_type: BasicType::Reference, offset, .. }) => {
                self.store_reference(object.field(offset), bits)
            }
            Some(field) => self.memory().store(field.basic_type, object.field(field.offset), bits),
            None => {}
        }
    }

    /// A static field of a library class, which takes a word whatever its type.
    pub fn static_slot(self, class: &str, name: &str) -> Option<Address> {
        let field = self.metaspace().field_named(self.metaspace().library_klass(class), name);
        field.filter(|field| field.is_static).map(|field| Address(field.offset))
    }

    pub fn get_static(self, class: &str, name: &str) -> Option<Oop> {
        self.memory().oop_at(self.static_slot(class, name)?)
    }

    pub fn set_static(self, class: &str, name: &str, bits: u64) {
        self.static_slot(class, name).into_iter().for_each(|slot| self.memory().write(slot, bits));
    }

    /// Keeps `object` alive, and gives the slot that follows it.
    pub fn new_root(self, object: Option<Oop>) -> Address {
        let root = self.linked(self.metaspace().new_root());
        self.memory().write(root, object.map_or(0, Oop::bits));
        root
    }
}

/// A long or a double takes two.
pub fn slots_for(method: &Method, values: impl Iterator<Item = u64>) -> Vec<u64> {
    let slots = |(kind, value): (&Kind, u64)| std::iter::repeat_n(value, kind.slots().into());
    method.arguments.iter().zip(values).flat_map(slots).collect()
}
