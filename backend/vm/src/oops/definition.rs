//! Makes a class from its definition, and lays it out.

use std::cell::OnceCell;

use bytes::Bytes;
use hotglass_classfile::{
    BasicType, ClassAccessFlags, ClassFile, Code, FieldAccessFlags, FieldDefinition, Kind, MethodAccessFlags,
    MethodDefinition, Op, Signature, dotted,
};
use hotglass_trace::ids::MethodId;

use super::klass::{self, KLASS_SIZE};
use super::method::{self, METHOD_SIZE};
use super::tiering::Tiering;
use super::{
    Field, Klass, KlassId, KlassOrigin, LinkError, LoaderId, Metaspace, Method, Recipe, Shape, Violation, adjustments,
};
use crate::library;
use crate::memory::{Address, map};

pub struct Definition {
    pub class: ClassFile,
    pub loader: LoaderId,
    pub recipe: Recipe,
    pub file: Option<Bytes>,
}

/// All that a dynamic class is made from. When a later run of a search defines the same again, it gets the class of
/// the earlier run. So ids mean the same in every schedule, and memory does not grow.
#[derive(PartialEq, Eq, Hash)]
pub struct Revival {
    name: String,
    loader: LoaderId,
    recipe: Recipe,
    supertypes: Vec<KlassId>,
}

impl Metaspace {
    pub fn define(&self, definition: Definition) -> Result<&Klass, LinkError> {
        self.define_at(definition, None)
    }

    /// `archived` is the id that the boot image has for the class.
    pub(super) fn define_at(&self, definition: Definition, archived: Option<KlassId>) -> Result<&Klass, LinkError> {
        let (superclass, interfaces) = self.supertypes(&definition)?;
        let supertypes = || superclass.into_iter().chain(interfaces.iter().copied());
        let Definition { class, loader, recipe, .. } = &definition;
        let is_dynamic = archived.is_none()
            && (supertypes().any(|klass| klass.is_dynamic)
                || matches!(recipe, Recipe::Defined(_))
                || matches!(recipe, &Recipe::CallSite(caller, _) if self.klass(self.method(caller).holder).is_dynamic));
        if !is_dynamic {
            let klass = self.lay_out(definition, superclass, &interfaces, archived, false)?;
            self.enter_in_tables(klass.id, &klass.name, &klass.recipe);
            return Ok(klass);
        }

        if recipe.is_named() && self.loaded_by(*loader, &class.name).is_some() {
            let problem = format!("attempted duplicate class definition for {}", dotted(&class.name));
            return Err(LinkError::Invalid(Violation::LinkageError, problem));
        }
        let supertypes = supertypes().map(|klass| klass.id).collect();
        let revival = Revival { name: class.name.clone(), loader: *loader, recipe: recipe.clone(), supertypes };
        let earlier = self.revivals.borrow().get(&revival).cloned().unwrap_or_default();
        let klass = match earlier.into_iter().find(|id| !self.loaders.borrow().dynamic_classes.contains(id)) {
            Some(id) => self.klass(id),
            None => {
                let klass = self.lay_out(definition, superclass, &interfaces, None, true)?;
                self.revivals.borrow_mut().entry(revival).or_default().push(klass.id);
                klass
            }
        };
        self.loaders.borrow_mut().dynamic_classes.insert(klass.id);
        if klass.recipe.is_named() {
            self.note_initiated(klass.loader, klass);
        }
        Ok(klass)
    }

    pub(super) fn enter_in_tables(&self, id: KlassId, name: &str, recipe: &Recipe) {
        match recipe {
            Recipe::Jdk(_) | Recipe::Ours | Recipe::ClassPath(_) => {
                _ = self.by_name.borrow_mut().insert(name.into(), id)
            }
            Recipe::Defined(_) => {}
            _ => _ = self.by_recipe.borrow_mut().insert(recipe.clone(), id),
        }
    }

    fn supertypes(&self, definition: &Definition) -> Result<(Option<&Klass>, Vec<&Klass>), LinkError> {
        let Definition { class, loader, .. } = definition;
        let invalid =
            |violation, problem: &str| Err(LinkError::Invalid(violation, format!("{} {problem}", dotted(&class.name))));
        let superclass = class.superclass.as_deref().map(|name| self.load_by(*loader, name)).transpose()?;
        match superclass {
            None if *loader != LoaderId::BOOT => return invalid(Violation::ClassFormatError, "has no superclass"),
            Some(parent) if parent.is_interface() || parent.flags.contains(ClassAccessFlags::FINAL) => {
                return invalid(Violation::IncompatibleClassChangeError, "extends an interface or a final class");
            }
            _ => {}
        }
        let interfaces = class.interfaces.iter().map(|name| self.load_by(*loader, name));
        let interfaces: Vec<&Klass> = interfaces.collect::<Result<_, _>>()?;
        if !interfaces.iter().all(|interface| interface.is_interface()) {
            return invalid(Violation::IncompatibleClassChangeError, "implements a class that is not an interface");
        }
        Ok((superclass, interfaces))
    }

    fn lay_out(
        &self,
        Definition { mut class, loader, recipe, file }: Definition,
        superclass: Option<&Klass>,
        interfaces: &[&Klass],
        archived: Option<KlassId>,
        is_dynamic: bool,
    ) -> Result<&Klass, LinkError> {
        let declared_flags: Vec<MethodAccessFlags> = class.methods.iter().map(|method| method.flags).collect();
        if matches!(recipe, Recipe::Jdk(_)) {
            adjustments::apply(&mut class);
        }
        let mut klass = self.memberless(class.name, class.simple_name, recipe, Shape::Instance, archived)?;
        if let Some(parent) = superclass {
            klass.superclass = Some(parent.id);
            klass.lineage.splice(..0, parent.lineage.iter().copied());
            klass.interfaces.clone_from(&parent.interfaces);
            klass.fields_end = parent.fields_end;
            klass.reference_offsets.clone_from(&parent.reference_offsets);
        }
        for &id in interfaces.iter().flat_map(|interface| interface.interfaces.iter().chain([&interface.id])) {
            if !klass.interfaces.contains(&id) {
                klass.interfaces.push(id);
            }
        }
        // As in HotSpot, a `finalize` that only returns does not count.
        let finalize = class.methods.iter().find(|method| method.name == "finalize" && method.descriptor == "()V");
        klass.has_finalizer = match finalize.and_then(|method| method.code.as_ref()) {
            Some(code) => code.ops != [Op::Return(None)],
            None => superclass.is_some_and(|parent| parent.has_finalizer),
        };
        self.lay_out_fields(&mut klass, class.fields)?;

        let first = archived.map_or(self.methods.len(), |id| self.archived[id.0 as usize].first_method);
        let methods = class.methods.into_iter().zip(first..).map(|(method, id)| {
            let declared_flags = declared_flags.get((id - first) as usize).copied().unwrap_or(method.flags);
            self.new_method(MethodId(id), klass.id, method, declared_flags)
        });
        let methods: Vec<Method> = methods.collect::<Result<_, _>>()?;
        klass.methods = methods.into_iter().map(|method| self.methods.put(method.id.0, method).id).collect();
        if archived.is_none() {
            klass.methods.iter().for_each(|&id| self.write_fresh_method(id));
        }
        let (flags, source_file) = (class.flags, class.source_file);
        let direct_interfaces = interfaces.iter().map(|interface| interface.id).collect();
        Ok(self.register(Klass { flags, source_file, loader, direct_interfaces, is_dynamic, file, ..klass }))
    }

    /// Makes a class that has no file.
    pub(super) fn make(&self, recipe: Recipe, archived: Option<KlassId>) -> Result<&Klass, LinkError> {
        let klass = match recipe {
            Recipe::Primitive(basic_type) => {
                let name = basic_type.map_or("void", BasicType::keyword);
                self.memberless(name.to_owned(), name.to_owned(), recipe, Shape::Primitive(basic_type), archived)?
            }
            Recipe::Array(component) => self.array(self.klass(component), archived)?,
            Recipe::CallSite(caller, symbol) => return self.define_at(self.call_site_class(caller, symbol)?, archived),
            Recipe::Intrinsic(name, descriptor) => {
                return self.define_at(super::indy::intrinsic_class(name, descriptor), archived);
            }
            _ => unreachable!("the class has a file"),
        };
        self.enter_in_tables(klass.id, &klass.name, &klass.recipe);
        Ok(self.register(klass))
    }

    fn array(&self, component: &Klass, archived: Option<KlassId>) -> Result<Klass, LinkError> {
        let [object, interfaces @ ..] =
            ["java/lang/Object", "java/lang/Cloneable", "java/io/Serializable"].map(|name| self.library_klass(name).id);
        let element =
            if let Shape::Primitive(Some(element)) = component.shape { element } else { BasicType::Reference };
        let (name, shape) = (format!("[{}", component.descriptor()), Shape::Array { element, component: component.id });
        let klass = self.memberless(
            name,
            format!("{}[]", component.simple_name),
            Recipe::Array(component.id),
            shape,
            archived,
        )?;
        Ok(Klass {
            superclass: Some(object),
            lineage: vec![object, klass.id],
            interfaces: interfaces.to_vec(),
            direct_interfaces: interfaces.to_vec(),
            origin: component.origin,
            loader: component.loader,
            is_dynamic: component.is_dynamic,
            ..klass
        })
    }

    /// Unless it is archived it gets the next id, and must be registered before any other is started.
    fn memberless(
        &self,
        name: String,
        simple_name: String,
        recipe: Recipe,
        shape: Shape,
        archived: Option<KlassId>,
    ) -> Result<Klass, LinkError> {
        let id = archived.unwrap_or(KlassId(self.klasses.len()));
        if id.address() + KLASS_SIZE > map::KLASSES.end {
            return Err(LinkError::Full("classes"));
        }
        let origin = match &recipe {
            Recipe::Jdk(_) | Recipe::Ours | Recipe::Primitive(_) => KlassOrigin::Library,
            _ if !recipe.is_named() => KlassOrigin::Hidden,
            Recipe::Defined(_) if library::is_generated_by_jdk(&name) => KlassOrigin::Library,
            _ if library::is_test_framework(&name) => KlassOrigin::Library,
            _ => KlassOrigin::Program,
        };
        Ok(Klass {
            id,
            sharing: if origin == KlassOrigin::Library { super::Sharing::of(&name) } else { super::Sharing::Other },
            name,
            simple_name,
            origin,
            shape,
            recipe,
            loader: LoaderId::BOOT,
            is_dynamic: false,
            flags: ClassAccessFlags::PUBLIC | ClassAccessFlags::FINAL,
            superclass: None,
            lineage: vec![id],
            interfaces: Vec::new(),
            direct_interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            fields_end: self.memory.objects.header_size() as u64,
            reference_offsets: Vec::new(),
            has_finalizer: false,
            source_file: None,
            file: None,
            reflection: OnceCell::new(),
            vtable: OnceCell::new(),
        })
    }

    fn register(&self, klass: Klass) -> &Klass {
        let address = klass.id.address();
        if klass.id.0 == self.klasses.len() {
            for (depth, ancestor) in (0..).zip(klass.lineage.iter().take(klass::DISPLAY_LENGTH)) {
                self.memory.write(address.offset(klass::DISPLAY_OFFSET + 4 * depth), ancestor.address().0 as u32);
            }
            self.memory.write(address.offset(klass::SUPER_CHECK_OFFSET), klass.super_check_offset() as u32);
            if let Shape::Array { component, .. } = klass.shape {
                self.memory.write(address.offset(klass::COMPONENT_OFFSET), component.address().0 as u32);
            }
            self.set_first_prototype(klass.id, klass.shape == Shape::Instance);
        }
        self.memory.write_bytes(address.offset(klass::SECONDARY_SUPERS_OFFSET), &klass.secondary_supers());
        self.describe_layout(&klass);
        self.klasses.put(klass.id.0, klass)
    }

    /// For the intrinsics of `Unsafe` and `arraycopy`. To read a `Reference` needs a barrier, so it is left undescribed.
    fn describe_layout(&self, klass: &Klass) {
        let (address, objects) = (klass.id.address(), self.memory.objects);
        let base = klass.lineage.get(1).map(|&id| if id == klass.id { klass } else { self.klass(id) });
        match klass.shape {
            Shape::Array { element, .. } => {
                let contents =
                    if element == BasicType::Reference { klass::Contents::Reference } else { klass::Contents::Number };
                let layout = [contents as u8, element.size().ilog2() as u8, objects.elements_offset(element) as u8];
                self.memory.write_bytes(address.offset(klass::ELEMENT_CONTENTS_OFFSET), &layout);
            }
            Shape::Instance
                if klass.is_instantiable() && base.is_none_or(|it| it.name != "java/lang/ref/Reference") =>
            {
                let map = klass.field_map(objects.header_size() as u64);
                self.memory.write_bytes(address.offset(klass::FIELD_MAP_OFFSET), &map);
            }
            _ => {}
        }
    }

    /// Takes the largest field that is aligned where the last one ended, so that small fields fill the gaps.
    fn lay_out_fields(&self, klass: &mut Klass, mut fields: Vec<FieldDefinition>) -> Result<(), LinkError> {
        let size = |field: &FieldDefinition| BasicType::of(&field.descriptor).size();
        let is_static = |field: &FieldDefinition| field.flags.contains(FieldAccessFlags::STATIC);
        let mut archived_static = self.archived.get(klass.id.0 as usize).map(|class| class.first_static);
        fields.sort_by_key(|field| std::cmp::Reverse(size(field)));
        while !fields.is_empty() {
            let aligned =
                fields.iter().position(|field| is_static(field) || klass.fields_end.is_multiple_of(size(field)));
            let field = fields.remove(aligned.unwrap_or(0));
            let basic_type = BasicType::of(&field.descriptor);
            let is_static = is_static(&field);
            let offset = match &mut archived_static {
                Some(next) if is_static => std::mem::replace(next, *next + 8).0,
                None if is_static => self.allocate_static(basic_type)?.0,
                _ => {
                    let offset = klass.fields_end.next_multiple_of(basic_type.size());
                    klass.fields_end = offset + basic_type.size();
                    klass.reference_offsets.extend((basic_type == BasicType::Reference).then_some(offset));
                    offset
                }
            };
            let FieldDefinition { name, descriptor, constant, flags } = field;
            klass.fields.push(Field {
                holder: klass.id,
                is_final: flags.contains(FieldAccessFlags::FINAL) && !adjustments::is_set_by_vm(&klass.name, &name),
                is_volatile: flags.contains(FieldAccessFlags::VOLATILE) || adjustments::is_referent(&klass.name, &name),
                is_referent: adjustments::is_referent(&klass.name, &name),
                name,
                descriptor,
                flags,
                basic_type,
                is_static,
                is_set_late: Default::default(),
                offset,
                constant,
            });
        }
        Ok(())
    }

    fn new_method(
        &self,
        id: MethodId,
        holder: KlassId,
        MethodDefinition { name, descriptor, flags, code, marks }: MethodDefinition,
        declared_flags: MethodAccessFlags,
    ) -> Result<Method, LinkError> {
        let signature = Signature::parse(&descriptor).filter(|signature| signature.parameter_slots() <= 255);
        let signature = signature.ok_or_else(|| {
            LinkError::Invalid(Violation::ClassFormatError, format!("the method {name} has a bad descriptor"))
        })?;
        if Method::address_of(id) + METHOD_SIZE > map::METHODS.end {
            return Err(LinkError::Full("methods"));
        }
        let receiver = (!flags.contains(MethodAccessFlags::STATIC)).then_some(Kind::Reference);
        let arguments: Vec<Kind> =
            receiver.into_iter().chain(signature.parameters.iter().map(|parameter| Kind::of(parameter))).collect();
        let code = code.unwrap_or_else(|| Code::default().into_lazy());
        Ok(Method {
            id,
            holder,
            name,
            flags,
            declared_flags,
            marks,
            argument_slots: arguments.iter().map(|kind| kind.slots()).sum(),
            arguments,
            result: signature.result.map(Kind::of),
            descriptor,
            links: OnceCell::new(),
            code,
            tiering: Tiering::default(),
            body: OnceCell::new(),
            table_slot: OnceCell::new(),
        })
    }

    pub(super) fn write_fresh_method(&self, id: MethodId) {
        let address: Address = Method::address_of(id);
        self.memory.write(address.offset(method::ENTRY_OFFSET), map::INTERPRETER_ENTRY.0);
        self.memory.write(address.offset(method::ID_OFFSET), id.0);
    }
}
