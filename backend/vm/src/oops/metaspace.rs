//! Loads classes and lays them out. Loading runs no Java code, so it can happen at any time.

use std::cell::{Cell, OnceCell, RefCell};

use elsa::FrozenVec;
use hotglass_classfile as classfile;
use hotglass_classfile::{
    BasicType, ClassAccessFlags, ClassFile, FieldAccessFlags, FieldDefinition, Kind, MethodAccessFlags,
    MethodDefinition, Program, Signature, class_of,
};
use hotglass_trace::ids::MethodId;
use hotglass_trace::mark_word::PROTOTYPE;
use hotglass_trace::mark_word::bias::BIASABLE;
use rustc_hash::FxHashMap;

use super::klass::{self, INIT_STATE_OFFSET, InitState, KLASS_SIZE};
use super::method::{self, METHOD_SIZE};
use super::tiering::Tiering;
use super::{Field, Klass, KlassId, KlassOrigin, LinkError, Method, Oop, Shape};
use crate::library;
use crate::memory::{Address, Memory, map};

/// Keeps the recursion over supertypes well inside a thread's native stack.
const MAX_HIERARCHY_DEPTH: usize = 200;

pub struct Metaspace {
    pub(super) memory: Memory,
    program: Program,
    klasses: FrozenVec<Box<Klass>>,
    pub(super) methods: FrozenVec<Box<Method>>,
    by_name: RefCell<FxHashMap<String, KlassId>>,
    loading: RefCell<Vec<String>>,
    pub(super) next_static: Cell<Address>,
    /// Whether classes loaded from now on get a biasable prototype header.
    pub(super) biasable: Cell<bool>,
    /// The static fields and string constants that hold references.
    pub reference_slots: RefCell<Vec<Address>>,
}

impl Metaspace {
    pub fn new(memory: Memory, program: Program, biasable: bool) -> Self {
        Self {
            memory,
            program,
            klasses: FrozenVec::new(),
            methods: FrozenVec::new(),
            by_name: RefCell::default(),
            loading: RefCell::default(),
            next_static: Cell::new(map::STATICS.start),
            biasable: Cell::new(biasable),
            reference_slots: RefCell::default(),
        }
    }

    #[inline(always)]
    pub fn klass(&self, id: KlassId) -> &Klass {
        &self.klasses[id.0 as usize]
    }

    pub fn loaded_klass(&self, id: KlassId) -> Option<&Klass> {
        self.klasses.get(id.0 as usize)
    }

    #[inline(always)]
    pub fn klass_of(&self, object: Oop) -> &Klass {
        self.klass(self.memory.klass_id(object))
    }

    #[inline(always)]
    pub fn method(&self, id: MethodId) -> &Method {
        &self.methods[id.0 as usize]
    }

    #[inline(always)]
    pub fn has_init_state(&self, klass: &Klass, state: InitState) -> bool {
        self.memory.read::<u8>(klass.id.address().offset(INIT_STATE_OFFSET)) == state as u8
    }

    /// Whether what happens in this method is the library's business rather than the program's.
    pub fn is_internal(&self, method: &Method) -> bool {
        self.klass(method.holder).origin != KlassOrigin::Program
    }

    pub fn klasses(&self) -> impl Iterator<Item = &Klass> {
        self.klasses.iter()
    }

    pub fn loaded(&self, name: &str) -> Option<&Klass> {
        self.by_name.borrow().get(name).map(|&id| self.klass(id))
    }

    /// `name` has slashes, or is an array's descriptor.
    pub fn load(&self, name: &str) -> Result<&Klass, LinkError> {
        if let Some(klass) = self.loaded(name) {
            return Ok(klass);
        }
        if self.loading.borrow().iter().any(|loading| loading == name)
            || self.loading.borrow().len() > MAX_HIERARCHY_DEPTH
        {
            return Err(LinkError::Invalid(format!(
                "the supertypes of {} are circular or too deep",
                classfile::dotted(name)
            )));
        }
        self.loading.borrow_mut().push(name.to_owned());
        let klass = self.find_and_define(name);
        self.loading.borrow_mut().pop();
        klass
    }

    /// A class that the VM itself relies on.
    pub fn library_klass(&self, name: &str) -> &Klass {
        self.load(name).unwrap_or_else(|error| panic!("the class library is incomplete: {error}"))
    }

    pub fn primitive(&self, basic_type: BasicType) -> Result<&Klass, LinkError> {
        let (name, shape) = (basic_type.keyword(), Shape::Primitive(basic_type));
        match self.klasses().find(|klass| klass.shape == shape) {
            Some(klass) => Ok(klass),
            None => Ok(self.register(self.memberless(name, name, KlassOrigin::Library, shape)?)),
        }
    }

    pub fn array_of(&self, component: &Klass) -> Result<&Klass, LinkError> {
        match component.shape {
            Shape::Primitive(element) => self.load(&format!("[{}", element.descriptor())),
            _ => self.load(&classfile::array_of(&component.name)),
        }
    }

    fn find_and_define(&self, name: &str) -> Result<&Klass, LinkError> {
        if let Some(component) = name.strip_prefix('[') {
            self.define_array(name, component)
        } else if let Some(bytes) = library::class_file(name) {
            self.define(classfile::parse(&bytes).map_err(LinkError::Invalid)?, KlassOrigin::Library)
        } else {
            let class = self.program.class(name).ok_or_else(|| LinkError::NoClass(name.to_owned()))?;
            self.define(class.clone(), KlassOrigin::Program)
        }
    }

    fn define_array(&self, name: &str, component: &str) -> Result<&Klass, LinkError> {
        let element = BasicType::of(component);
        let component =
            if element == BasicType::Reference { self.load(class_of(component)) } else { self.primitive(element) }?;
        let object = self.load("java/lang/Object")?.id;
        let interfaces = vec![self.load("java/lang/Cloneable")?.id, self.load("java/io/Serializable")?.id];
        let shape = Shape::Array { element, component: component.id };
        let klass = self.memberless(name, &format!("{}[]", component.simple_name), component.origin, shape)?;
        Ok(self.register(Klass { superclass: Some(object), lineage: vec![object, klass.id], interfaces, ..klass }))
    }

    pub fn define(&self, class: ClassFile, origin: KlassOrigin) -> Result<&Klass, LinkError> {
        let invalid = |problem: &str| Err(LinkError::Invalid(format!("{} {problem}", classfile::dotted(&class.name))));
        let superclass = class.superclass.as_deref().map(|name| self.load(name)).transpose()?;
        match superclass {
            None if origin == KlassOrigin::Program => return invalid("has no superclass"),
            Some(parent) if parent.is_interface() || parent.flags.contains(ClassAccessFlags::FINAL) => {
                return invalid("extends an interface or a final class");
            }
            _ => {}
        }
        let mut interfaces = superclass.map(|parent| parent.interfaces.clone()).unwrap_or_default();
        for name in &class.interfaces {
            let interface = self.load(name)?;
            if !interface.is_interface() {
                return invalid("implements a class that is not an interface");
            }
            for id in interface.interfaces.iter().chain([&interface.id]) {
                if !interfaces.contains(id) {
                    interfaces.push(*id);
                }
            }
        }

        let mut klass = self.memberless(&class.name, &class.simple_name, origin, Shape::Instance)?;
        if let Some(parent) = superclass {
            klass.superclass = Some(parent.id);
            klass.lineage.splice(..0, parent.lineage.iter().copied());
            klass.fields_end = parent.fields_end;
            klass.reference_offsets.clone_from(&parent.reference_offsets);
        }
        self.lay_out_fields(&mut klass, class.fields)?;
        klass.methods =
            class.methods.into_iter().map(|method| self.define_method(klass.id, method)).collect::<Result<_, _>>()?;
        Ok(self.register(Klass { flags: class.flags, interfaces, source_file: class.source_file, ..klass }))
    }

    /// The next class, to be registered before any other is started.
    fn memberless(&self, name: &str, simple_name: &str, origin: KlassOrigin, shape: Shape) -> Result<Klass, LinkError> {
        let id = KlassId(self.klasses.len() as u32);
        if id.address() + KLASS_SIZE > map::KLASSES.end {
            return Err(LinkError::Full("classes"));
        }
        Ok(Klass {
            id,
            name: name.to_owned(),
            simple_name: simple_name.to_owned(),
            origin,
            shape,
            flags: ClassAccessFlags::PUBLIC | ClassAccessFlags::FINAL,
            superclass: None,
            lineage: vec![id],
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            fields_end: self.memory.objects.header_size() as u64,
            reference_offsets: Vec::new(),
            source_file: None,
        })
    }

    fn register(&self, klass: Klass) -> &Klass {
        let address = klass.id.address();
        for (depth, ancestor) in klass.lineage.iter().take(klass::DISPLAY_LENGTH).enumerate() {
            self.memory.write(address.offset(klass::DISPLAY_OFFSET + 4 * depth as i32), ancestor.address().0 as u32);
        }
        self.memory.write(address.offset(klass::SUPER_CHECK_OFFSET), klass.super_check_offset() as u32);
        if let Shape::Array { component, .. } = klass.shape {
            self.memory.write(address.offset(klass::COMPONENT_OFFSET), component.address().0 as u32);
        }
        if !matches!(klass.shape, Shape::Primitive(_)) {
            self.by_name.borrow_mut().insert(klass.name.clone(), klass.id);
        }
        self.set_first_prototype(&klass);
        self.klasses.push_get(Box::new(klass))
    }

    /// Objects that exist already stay as they are.
    pub fn enable_bias(&self) {
        self.biasable.set(true);
        self.klasses().for_each(|klass| self.set_first_prototype(klass));
    }

    fn set_first_prototype(&self, klass: &Klass) {
        self.memory.write(klass.id.address().offset(klass::PROTOTYPE_OFFSET), self.first_prototype(klass));
    }

    pub(super) fn first_prototype(&self, klass: &Klass) -> u64 {
        match klass.shape {
            _ if self.memory.objects.is_compact() => PROTOTYPE.0 | klass.id.address().0 << 32,
            Shape::Instance if self.biasable.get() => BIASABLE.0,
            _ => PROTOTYPE.0,
        }
    }

    /// Takes the largest field that is aligned where the last one ended, so that small fields fill the gaps.
    fn lay_out_fields(&self, klass: &mut Klass, mut fields: Vec<FieldDefinition>) -> Result<(), LinkError> {
        let size = |field: &FieldDefinition| BasicType::of(&field.descriptor).size();
        let is_static = |field: &FieldDefinition| field.flags.contains(FieldAccessFlags::STATIC);
        fields.sort_by_key(|field| std::cmp::Reverse(size(field)));
        while !fields.is_empty() {
            let aligned =
                fields.iter().position(|field| is_static(field) || klass.fields_end.is_multiple_of(size(field)));
            let field = fields.remove(aligned.unwrap_or(0));
            let basic_type = BasicType::of(&field.descriptor);
            let is_static = is_static(&field);
            let offset = if is_static {
                self.allocate_static(basic_type)?.0
            } else {
                let offset = klass.fields_end.next_multiple_of(basic_type.size());
                klass.fields_end = offset + basic_type.size();
                klass.reference_offsets.extend((basic_type == BasicType::Reference).then_some(offset));
                offset
            };
            let FieldDefinition { name, descriptor, constant, flags } = field;
            let [is_final, is_volatile] =
                [FieldAccessFlags::FINAL, FieldAccessFlags::VOLATILE].map(|flag| flags.contains(flag));
            klass.fields.push(Field {
                holder: klass.id,
                name,
                descriptor,
                basic_type,
                is_static,
                is_final,
                is_set_late: Default::default(),
                is_volatile,
                offset,
                constant,
            });
        }
        Ok(())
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

    fn define_method(&self, holder: KlassId, definition: MethodDefinition) -> Result<MethodId, LinkError> {
        let MethodDefinition { name, descriptor, flags, code } = definition;
        let signature = Signature::parse(&descriptor).filter(|signature| signature.parameter_slots() <= 255);
        let signature =
            signature.ok_or_else(|| LinkError::Invalid(format!("the method {name} has a bad descriptor")))?;
        let receiver = (!flags.contains(MethodAccessFlags::STATIC)).then_some(Kind::Reference);
        let arguments: Vec<Kind> =
            receiver.into_iter().chain(signature.parameters.iter().map(|parameter| Kind::of(parameter))).collect();
        let code = code.unwrap_or_default();
        let method = Method {
            id: MethodId(self.methods.len() as u32),
            holder,
            name,
            flags,
            argument_slots: arguments.iter().map(|kind| kind.slots()).sum(),
            arguments,
            result: signature.result.map(Kind::of),
            descriptor,
            links: vec![Cell::new(None); code.symbols.len()],
            code,
            tiering: Tiering::default(),
            body: OnceCell::new(),
        };
        if method.address() + METHOD_SIZE > map::METHODS.end {
            return Err(LinkError::Full("methods"));
        }
        self.write_fresh_method(method.id);
        Ok(self.methods.push_get(Box::new(method)).id)
    }

    pub(super) fn write_fresh_method(&self, id: MethodId) {
        let address = Method::address_of(id);
        self.memory.write(address.offset(method::ENTRY_OFFSET), map::INTERPRETER_ENTRY.0);
        self.memory.write(address.offset(method::ID_OFFSET), id.0);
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
