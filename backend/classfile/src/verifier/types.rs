//! The verifier's lattice of types.

use super::{ClassHierarchy, ClassId};
use crate::{BasicType, Kind, class_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Unusable,
    Number(Kind),
    /// The slot after a long or double.
    SecondHalf,
    Null,
    Object(ClassId),
    /// Made by the `new` at this index, and not yet constructed.
    Unconstructed(u32),
    /// A reference whose class is not checked. Either the code is the library's, or the class is missing, which is
    /// reported only if the op that needs it runs.
    Unchecked,
}

pub struct Types<'a> {
    pub classes: &'a dyn ClassHierarchy,
    pub is_trusted: bool,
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
        if self.is_trusted { Type::Unchecked } else { self.classes.find(class).map_or(Type::Unchecked, Type::Object) }
    }

    /// Any object passes for an interface; the call checks it.
    pub fn is_assignable(&self, from: Type, to: Type) -> bool {
        match (from, to) {
            (Type::Object(from), Type::Object(to)) => self.is_class_assignable(from, to),
            (Type::Null | Type::Unchecked | Type::Object(_), Type::Object(_) | Type::Unchecked) => true,
            _ => from == to,
        }
    }

    fn is_class_assignable(&self, from: ClassId, to: ClassId) -> bool {
        match (self.references_in(from), self.references_in(to)) {
            (Some(from), Some(to)) => self.is_class_assignable(from, to),
            _ => self.classes.is_interface(to) || self.classes.is_subtype(from, to),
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

    fn common_superclass(&self, one: ClassId, other: ClassId) -> Option<ClassId> {
        if let (Some(one), Some(other)) = (self.references_in(one), self.references_in(other)) {
            return self.classes.array_of(self.common_superclass(one, other)?);
        }
        let lineages = self.classes.lineage(one).into_iter().zip(self.classes.lineage(other));
        lineages.take_while(|(one, other)| one == other).last().map(|(common, _)| common)
    }

    /// The type of an element of `array`, if that is an array of `wanted`, or with `None` of anything.
    pub fn element(&self, array: Type, wanted: Option<BasicType>) -> Option<Type> {
        let of_references = match array {
            Type::Null | Type::Unchecked => array,
            Type::Object(class) => {
                let (element, component) = self.classes.elements(class)?;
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

    fn references_in(&self, array: ClassId) -> Option<ClassId> {
        let (element, component) = self.classes.elements(array)?;
        (element == BasicType::Reference).then_some(component)
    }
}
