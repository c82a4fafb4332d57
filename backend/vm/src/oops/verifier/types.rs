//! The verifier's lattice of types.

use crate::classfile::{BasicType, Kind, class_of};
use crate::oops::{KlassId, Metaspace, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Unusable,
    Number(Kind),
    /// The slot after a long or double.
    SecondHalf,
    Null,
    Object(KlassId),
    /// Made by the `new` at this index, and not yet constructed.
    Unconstructed(u32),
    /// A reference whose class is not checked. Either the code is the library's, or the class is missing, which is
    /// reported only if the op that needs it runs.
    Unchecked,
}

pub struct Types<'a> {
    pub metaspace: &'a Metaspace,
    /// Skipping the library's classes saves loading all that they mention.
    pub trusted: bool,
}

impl Type {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Unusable | Self::SecondHalf => None,
            Self::Number(kind) => Some(kind),
            Self::Null | Self::Object(_) | Self::Unconstructed(_) | Self::Unchecked => Some(Kind::Reference),
        }
    }
}

impl Types<'_> {
    pub fn described(&self, descriptor: &str) -> Type {
        match Kind::of(descriptor) {
            Kind::Reference => self.named(class_of(descriptor)),
            kind => Type::Number(kind),
        }
    }

    pub fn named(&self, class: &str) -> Type {
        if self.trusted {
            Type::Unchecked
        } else {
            self.metaspace.load(class).map_or(Type::Unchecked, |klass| Type::Object(klass.id))
        }
    }

    /// Any object passes for an interface; the call checks it.
    pub fn is_assignable(&self, from: Type, to: Type) -> bool {
        match (from, to) {
            (Type::Object(from), Type::Object(to)) => self.is_klass_assignable(from, to),
            (Type::Null | Type::Unchecked | Type::Object(_), Type::Object(_) | Type::Unchecked) => true,
            _ => from == to,
        }
    }

    fn is_klass_assignable(&self, from: KlassId, to: KlassId) -> bool {
        match (self.references_in(from), self.references_in(to)) {
            (Some(from), Some(to)) => self.is_klass_assignable(from, to),
            _ => {
                self.metaspace.klass(to).is_interface()
                    || self.metaspace.is_subtype(self.metaspace.klass(from), self.metaspace.klass(to))
            }
        }
    }

    pub fn merge(&self, one: Type, other: Type) -> Type {
        match (one, other) {
            _ if one == other => one,
            (Type::Object(one), Type::Object(other)) => {
                self.common_superclass(one, other).map_or(Type::Unchecked, Type::Object)
            }
            (Type::Null, known @ (Type::Object(_) | Type::Unchecked))
            | (known @ (Type::Object(_) | Type::Unchecked), Type::Null) => known,
            (Type::Object(_), Type::Unchecked) | (Type::Unchecked, Type::Object(_)) => Type::Unchecked,
            _ => Type::Unusable,
        }
    }

    fn common_superclass(&self, one: KlassId, other: KlassId) -> Option<KlassId> {
        if let (Some(one), Some(other)) = (self.references_in(one), self.references_in(other)) {
            let component = self.metaspace.klass(self.common_superclass(one, other)?);
            return self.metaspace.array_of(component).ok().map(|array| array.id);
        }
        let lineages = self.metaspace.klass(one).lineage.iter().zip(&self.metaspace.klass(other).lineage);
        lineages.take_while(|(one, other)| one == other).last().map(|(common, _)| *common)
    }

    /// The type of an element of `array`, if that is an array of `wanted`, or with `None` of anything.
    pub fn element(&self, array: Type, wanted: Option<BasicType>) -> Option<Type> {
        let of_references = match array {
            Type::Null | Type::Unchecked => array,
            Type::Object(klass) => {
                let Shape::Array { element, component } = self.metaspace.klass(klass).shape else { return None };
                let element = if element == BasicType::Boolean { BasicType::Byte } else { element };
                wanted.is_none_or(|wanted| wanted == element).then_some(Type::Object(component))?
            }
            _ => return None,
        };
        Some(
            wanted
                .filter(|&wanted| wanted != BasicType::Reference)
                .map_or(of_references, |wanted| Type::Number(wanted.kind())),
        )
    }

    fn references_in(&self, array: KlassId) -> Option<KlassId> {
        match self.metaspace.klass(array).shape {
            Shape::Array { element: BasicType::Reference, component } => Some(component),
            _ => None,
        }
    }
}
