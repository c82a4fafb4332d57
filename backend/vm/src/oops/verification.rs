//! Has a method verified against the loaded classes, and lays out its frame from what that shows.

use hotglass_classfile::BasicType;
use hotglass_classfile::verifier::{self, ClassHierarchy, ClassId, MethodToVerify};

use super::frame_layout::FrameLayout;
use super::{Body, Klass, KlassId, KlassOrigin, LinkError, LoaderId, Metaspace, Method, Shape, Violation};

/// The classes as the code of `holder` sees them.
struct Hierarchy<'a> {
    metaspace: &'a Metaspace,
    holder: &'a Klass,
}

impl Metaspace {
    pub(super) fn verify(&self, method: &Method) -> Result<Body, LinkError> {
        let holder = self.klass(method.holder);
        let subject = MethodToVerify {
            holder: ClassId(method.holder.0),
            descriptor: &method.descriptor,
            flags: method.flags,
            code: &method.code,
            is_trusted: holder.origin == KlassOrigin::Library || holder.loader == LoaderId::BOOT,
        };
        let maps = verifier::verify(&Hierarchy { metaspace: self, holder }, &subject).map_err(|error| {
            LinkError::Invalid(Violation::VerifyError, format!("in {} {error}", self.member(method)))
        })?;
        let lock_records = maps.iter().flatten().map(|map| map.locks).max().unwrap_or(0);
        let (arguments, max_stack) = (method.argument_slots, method.code.max_stack);
        let locals = method.code.max_locals.max(arguments);
        Ok(Body { layout: FrameLayout { arguments, locals, lock_records, max_stack }, maps })
    }
}

impl Hierarchy<'_> {
    fn klass_for(&self, class: ClassId) -> &Klass {
        self.metaspace.klass(KlassId(class.0))
    }
}

impl ClassHierarchy for Hierarchy<'_> {
    fn find(&self, name: &str) -> Option<ClassId> {
        self.metaspace.load_for(self.holder, name).ok().map(|klass| ClassId(klass.id.0))
    }

    fn is_interface(&self, class: ClassId) -> bool {
        self.klass_for(class).is_interface()
    }

    fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        self.metaspace.is_subtype(self.klass_for(class), self.klass_for(of))
    }

    fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        self.klass_for(class).lineage.iter().map(|id| ClassId(id.0)).collect()
    }

    fn elements(&self, class: ClassId) -> Option<(BasicType, ClassId)> {
        let Shape::Array { element, component } = self.klass_for(class).shape else { return None };
        Some((element, ClassId(component.0)))
    }

    fn array_of(&self, component: ClassId) -> Option<ClassId> {
        self.metaspace.array_of(self.klass_for(component)).ok().map(|array| ClassId(array.id.0))
    }
}
