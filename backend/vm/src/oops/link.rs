//! Resolves the symbols in a method's code, and selects the method that a virtual call runs.

use hotglass_classfile::{BasicType, InvokeKind, Member, MethodAccessFlags, Symbol, dotted};
use hotglass_trace::ids::MethodId;

use super::klass::dispatch_cache_offset;
use super::{Body, Field, Klass, KlassId, Metaspace, Method, Oop};
use crate::library;
use crate::memory::Address;

#[derive(Clone, Debug)]
pub enum LinkError {
    NoClass(String),
    /// `in_library` if the member would have been the library's, by the class named or one above it.
    NoMember {
        member: Member,
        in_library: bool,
    },
    Unsupported(String),
    Invalid(String),
    Full(&'static str),
}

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
        match method.links[symbol as usize].get() {
            Some(link) => Ok(link),
            None => self.resolve(method, symbol),
        }
    }

    #[cold]
    fn resolve(&self, method: &Method, symbol: u32) -> Result<Link, LinkError> {
        let link = match &method.code.symbols[symbol as usize] {
            Symbol::Class(name) => Link::Klass(self.load(name)?.id),
            Symbol::Field(member) => self.resolve_member(member, |klass| self.find_field(klass, member))?,
            Symbol::Method(member) => self.resolve_member(member, |klass| {
                self.find_method(klass, &member.name, &member.descriptor).map(|method| Link::Method(method.id))
            })?,
            Symbol::String(_) => Link::String(self.allocate_static(BasicType::Reference)?),
            Symbol::CallSite(site) => Link::Method(self.link_call_site(method, symbol, site)?),
            Symbol::Unsupported(feature) => return Err(LinkError::Unsupported((*feature).to_owned())),
        };
        method.links[symbol as usize].set(Some(link));
        Ok(link)
    }

    fn resolve_member(&self, member: &Member, find: impl Fn(&Klass) -> Option<Link>) -> Result<Link, LinkError> {
        let missing = |in_library| LinkError::NoMember { member: member.clone(), in_library };
        let klass = self.load(&member.class).map_err(|error| match error {
            LinkError::NoClass(name) if name == member.class && library::would_hold(&name) => missing(true),
            error => error,
        })?;
        let mut supertypes = klass.lineage.iter().skip(1).chain(&klass.interfaces).chain([&klass.id]);
        find(klass).ok_or_else(|| missing(supertypes.any(|&id| self.klass(id).origin == super::KlassOrigin::Library)))
    }

    fn find_field(&self, klass: &Klass, member: &Member) -> Option<Link> {
        let declared = |id: &KlassId| {
            let matches = |field: &Field| field.name == member.name && field.descriptor == member.descriptor;
            self.klass(*id).fields.iter().position(matches).map(|index| Link::Field(*id, index as u32))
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
        let mut fields = klass.lineage.iter().rev().flat_map(|&id| &self.klass(id).fields);
        fields.find(|field| field.name == name && !field.is_static).map(|field| field.offset)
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

    /// The method that a call to `resolved` runs on an instance of `receiver`, through the class's dispatch cache.
    /// `None` if the class is not a subtype of the method's.
    #[inline]
    pub fn dispatch<'a>(&'a self, receiver: KlassId, resolved: &'a Method) -> Option<&'a Method> {
        let entry = receiver.address().offset(dispatch_cache_offset(resolved.id));
        if u64::from(self.memory.read::<u32>(entry)) == resolved.address().0 {
            return Some(self.method(Method::id_at(Address(self.memory.read::<u32>(entry + 4).into()))));
        }
        let selected = self.select(self.klass(receiver), resolved)?;
        self.memory.write(entry, resolved.address().0 as u32);
        self.memory.write(entry + 4, selected.address().0 as u32);
        Some(selected)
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
                || self.klass(method.holder).package() == self.klass(overridden.holder).package()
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
        (0..).zip(&self.links).filter_map(|(symbol, link)| match link.get()? {
            Link::String(slot) => Some((symbol, slot)),
            _ => None,
        })
    }
}

#[cold]
fn wrong_staticness(name: &str) -> LinkError {
    LinkError::Invalid(format!("{name} is used as static where it is not, or the reverse; recompile the program"))
}

impl std::fmt::Display for LinkError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoClass(name) if library::would_hold(name) => {
                write!(formatter, "Hotglass's class library has no {}", dotted(name))
            }
            Self::NoClass(name) => write!(formatter, "the program has no class {}", dotted(name)),
            Self::NoMember { member, in_library: true } => {
                write!(formatter, "Hotglass's class library has no {member}")
            }
            Self::NoMember { member, .. } => {
                write!(formatter, "the program has no {member}; recompile its classes together")
            }
            Self::Unsupported(feature) => write!(formatter, "Hotglass does not support {feature}"),
            Self::Invalid(reason) => write!(formatter, "a class file is not valid: {reason}"),
            Self::Full(what) => write!(formatter, "the program has more {what} than Hotglass has room for"),
        }
    }
}
