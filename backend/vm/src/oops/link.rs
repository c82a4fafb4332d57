//! Resolves the symbols in a method's code, and selects the method that a virtual call runs.

use hotglass_classfile::{BasicType, InvokeKind, Member, MethodAccessFlags, Symbol};
use hotglass_trace::ids::MethodId;

use super::{Body, Field, Klass, KlassId, KlassOrigin, LinkError, Metaspace, Method, Oop, Violation};
use crate::library;
use crate::memory::Address;

/// A resolved symbol.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    Klass(KlassId),
    Field(KlassId, u32),
    Method(MethodId),
    /// The root that holds the string once it is made.
    String(Address),
}

impl Metaspace {
    /// Verifies a method the first time it is asked for.
    #[inline]
    pub fn verified<'a>(&self, method: &'a Method) -> Result<&'a Body, LinkError> {
        match method.body.get() {
            Some(body) => Ok(body),
            None => self.verify(method).map(|body| method.body.get_or_init(|| body)),
        }
    }

    #[inline]
    pub fn linked_klass(&self, method: &Method, symbol: u32) -> Result<&Klass, LinkError> {
        let Link::Klass(id) = self.link(method, symbol)? else { unreachable!("the op names a class") };
        Ok(self.klass(id))
    }

    #[inline]
    pub fn linked_field(&self, method: &Method, symbol: u32, is_static: bool) -> Result<&Field, LinkError> {
        let Link::Field(holder, index) = self.link(method, symbol)? else { unreachable!("the op names a field") };
        let field = &self.klass(holder).fields[index as usize];
        if field.is_static == is_static { Ok(field) } else { Err(wrong_staticness(&field.name)) }
    }

    #[inline]
    pub fn linked_method(&self, method: &Method, symbol: u32, kind: InvokeKind) -> Result<&Method, LinkError> {
        let Link::Method(id) = self.link(method, symbol)? else { unreachable!("the op names a method") };
        let callee = self.method(id);
        if callee.is_static() != kind.has_receiver() { Ok(callee) } else { Err(wrong_staticness(&callee.name)) }
    }

    #[inline]
    pub fn linked_string(&self, method: &Method, symbol: u32) -> Result<Address, LinkError> {
        let Link::String(slot) = self.link(method, symbol)? else { unreachable!("the op names a string") };
        Ok(slot)
    }

    #[inline(always)]
    fn link(&self, method: &Method, symbol: u32) -> Result<Link, LinkError> {
        match method.link_of(symbol).get() {
            Some(link) => Ok(link),
            None => self.resolve(method, symbol),
        }
    }

    #[cold]
    fn resolve(&self, method: &Method, symbol: u32) -> Result<Link, LinkError> {
        let accessor = self.klass(method.holder);
        let (link, target) = match &method.code.symbols[symbol as usize] {
            Symbol::Class(name) => {
                let klass = self.load_for(accessor, name)?;
                self.check_class_access(accessor, klass)?;
                (Link::Klass(klass.id), klass)
            }
            Symbol::Field(member) => {
                let (klass, field) = self.resolve_member(accessor, member, |klass| self.find_field(klass, member))?;
                let holder = self.klass(field.holder);
                self.check_member_access(accessor, holder, &field.name, field.flags)?;
                (Link::Field(holder.id, holder.fields.element_offset(field).unwrap_or_default() as u32), klass)
            }
            Symbol::Method(member) if !self.is_signature_polymorphic(member) => {
                let find = |klass| self.find_method(klass, &member.name, &member.descriptor);
                let (klass, callee) = self.resolve_member(accessor, member, find)?;
                // An array's `clone` is public, though it is `Object`'s.
                if !member.class.starts_with('[') {
                    self.check_member_access(accessor, self.klass(callee.holder), &callee.name, callee.flags)?;
                }
                (Link::Method(callee.id), klass)
            }
            Symbol::Method(_) | Symbol::CallSite(_) | Symbol::Computed(..) => {
                let callee = self.link_call_site(method, symbol)?;
                (Link::Method(callee.id), self.klass(callee.holder))
            }
            Symbol::String(_) => (Link::String(self.allocate_static(BasicType::Reference)?), accessor),
            Symbol::Unsupported(feature) => return Err(LinkError::Unsupported((*feature).to_owned())),
        };
        if target.id != accessor.id && (target.is_dynamic || !accessor.loader.is_built_in()) {
            self.loaders.borrow_mut().dynamic_links.push((method.id, symbol));
        }
        method.link_of(symbol).set(Some(link));
        Ok(link)
    }

    /// Gives the class that is named, and the member that `find` finds in it.
    pub fn resolve_member<'a, T>(
        &'a self,
        accessor: &'a Klass,
        member: &Member,
        find: impl Fn(&'a Klass) -> Option<T>,
    ) -> Result<(&'a Klass, T), LinkError> {
        let missing = |in_library| LinkError::NoMember { member: member.clone(), in_library };
        let klass = self.load_for(accessor, &member.class).map_err(|error| match error {
            LinkError::NoClass(name)
                if name == member.class && self.library.jdk().is_none() && library::would_hold(&name) =>
            {
                missing(true)
            }
            error => error,
        })?;
        self.check_class_access(accessor, klass)?;
        let mut supertypes = klass.lineage.iter().skip(1).chain(&klass.interfaces).chain([&klass.id]);
        let found =
            find(klass).ok_or_else(|| missing(supertypes.any(|&id| self.klass(id).origin == KlassOrigin::Library)));
        Ok((klass, found?))
    }

    pub fn find_field(&self, klass: &Klass, member: &Member) -> Option<&Field> {
        let declared = |id: &KlassId| {
            self.klass(*id)
                .fields
                .iter()
                .find(|field| field.name == member.name && field.descriptor == member.descriptor)
        };
        // A class's own interfaces come before its superclass; those it inherits come after that class's fields.
        klass.lineage.iter().rev().find_map(|id| {
            let class = self.klass(*id);
            let inherited = class.superclass.map_or(0, |parent| self.klass(parent).interfaces.len());
            declared(id).or_else(|| class.interfaces[inherited..].iter().rev().find_map(declared))
        })
    }

    /// The offset of a field that the VM itself relies on.
    pub fn library_field(&self, klass: &Klass, name: &str) -> u64 {
        self.field_offset(klass, name).unwrap_or_else(|| panic!("the class library has no {}.{name}", klass.name))
    }

    /// A method that the VM itself calls.
    pub fn library_method(&self, klass: &Klass, name: &str, descriptor: &str) -> &Method {
        self.find_method(klass, name, descriptor)
            .unwrap_or_else(|| panic!("the class library has no {}.{name}", klass.name))
    }

    pub fn field_offset(&self, klass: &Klass, name: &str) -> Option<u64> {
        self.field_named(klass, name).filter(|field| !field.is_static).map(|field| field.offset)
    }

    /// A superclass's comes first, so that no field of the program's can hide one that the VM relies on.
    pub fn field_named(&self, klass: &Klass, name: &str) -> Option<&Field> {
        klass.lineage.iter().flat_map(|&id| &self.klass(id).fields).find(|field| field.name == name)
    }

    /// The class that declares the field at `offset` of an instance.
    pub fn field_holder(&self, object: Oop, offset: u64) -> KlassId {
        let klass = self.klass_of(object);
        klass.lineage.iter().copied().find(|&id| offset < self.klass(id).fields_end).unwrap_or(klass.id)
    }

    pub fn declared_method(&self, klass: &Klass, name: &str, descriptor: &str) -> Option<&Method> {
        klass
            .methods
            .iter()
            .map(|&id| self.method(id))
            .find(|method| method.name == name && method.descriptor == descriptor)
    }

    /// Method resolution (JVMS 5.4.3.3).
    pub fn find_method(&self, klass: &Klass, name: &str, descriptor: &str) -> Option<&Method> {
        if name == "<init>" {
            return self.declared_method(klass, name, descriptor);
        }
        let inherited =
            klass.lineage.iter().rev().find_map(|&id| self.declared_method(self.klass(id), name, descriptor));
        inherited.or_else(|| self.most_specific(klass, name, descriptor))
    }

    /// Among the interface methods that no other overrides, a default one if there is any.
    fn most_specific(&self, klass: &Klass, name: &str, descriptor: &str) -> Option<&Method> {
        let declared = klass.interfaces.iter().filter_map(|&id| self.declared_method(self.klass(id), name, descriptor));
        let candidates: Vec<&Method> = declared.filter(|method| method.is_virtual()).collect();
        let overridden = |method: &Method| {
            candidates.iter().any(|other| self.klass(other.holder).interfaces.contains(&method.holder))
        };
        candidates.iter().copied().filter(|method| !overridden(method)).min_by_key(|method| method.is_abstract())
    }

    /// Method selection (JVMS 5.4.6).
    pub fn select<'a>(&'a self, receiver: &Klass, resolved: &'a Method) -> Option<&'a Method> {
        let holder = self.klass(resolved.holder);
        if !self.is_subtype(receiver, holder) {
            return None;
        } else if !resolved.is_virtual() {
            return Some(resolved);
        }
        let overrides = |method: &Method, overridden: &Method| {
            overridden.flags.intersects(MethodAccessFlags::PUBLIC | MethodAccessFlags::PROTECTED)
                || self.klass(method.holder).shares_package_with(self.klass(overridden.holder))
        };
        let subclasses =
            if holder.is_interface() { &receiver.lineage[..] } else { &receiver.lineage[holder.lineage.len()..] };
        let declared = subclasses
            .iter()
            .filter_map(|&id| self.declared_method(self.klass(id), &resolved.name, &resolved.descriptor));
        let selected = declared
            .filter(|method| !method.is_static() && !method.is_private())
            .fold(resolved, |selected, method| if overrides(method, selected) { method } else { selected });
        if self.klass(selected.holder).is_interface() {
            return self.most_specific(receiver, &resolved.name, &resolved.descriptor);
        }
        Some(selected)
    }

    pub fn member(&self, method: &Method) -> Member {
        Member::new(&self.klass(method.holder).name, &method.name, &method.descriptor)
    }
}

impl Method {
    /// The symbol and the root of each string constant that has been resolved.
    pub fn linked_strings(&self) -> impl Iterator<Item = (u32, Address)> {
        (0..).zip(self.links.get().into_iter().flatten()).filter_map(|(symbol, link)| match link.get()? {
            Link::String(slot) => Some((symbol, slot)),
            _ => None,
        })
    }
}

#[cold]
fn wrong_staticness(name: &str) -> LinkError {
    let problem = format!("{name} is used as static where it is not, or the reverse; recompile the program");
    LinkError::Invalid(Violation::IncompatibleClassChangeError, problem)
}
