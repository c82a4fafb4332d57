//! The `java.lang.Class` of each class, which is made when it is first wanted.

use hotglass_classfile::ClassAccessFlags;

use super::Thread;
use crate::oops::{Klass, KlassOrigin, Oop, Shape};
use crate::threads::JavaResult;

impl Thread<'_> {
    #[inline]
    pub fn mirror(self, klass: &Klass) -> JavaResult<Oop> {
        self.memory().oop_at(klass.id.mirror_slot()).map_or_else(|| self.make_mirror(klass), Ok)
    }

    #[cold]
    fn make_mirror(self, klass: &Klass) -> JavaResult<Oop> {
        let (metaspace, is_of_jdk) = (self.metaspace(), self.vm.jdk_release().is_some());
        let component = if let Shape::Array { component, .. } = klass.shape { Some(component) } else { None };
        component.filter(|_| is_of_jdk).map(|id| self.mirror(metaspace.klass(id))).transpose()?;
        let allocate = || self.new_instance(metaspace.klass(self.vm.well_known.class));
        let mirror = if klass.origin == KlassOrigin::Program || !klass.loader.is_built_in() {
            allocate()
        } else {
            self.as_library_work(allocate)
        }?;
        // Another thread may have made one while this one waited for memory.
        if let Some(earlier) = self.memory().oop_at(klass.id.mirror_slot()) {
            return Ok(earlier);
        }
        self.memory().write(mirror.field(self.vm.well_known.class_klass), klass.id.0);
        metaspace.note_changed(klass.id);
        self.memory().write(klass.id.mirror_slot(), mirror.bits());
        if is_of_jdk {
            self.set(mirror, "classLoader", self.loader_object(klass.loader).map_or(0, Oop::bits));
            self.set(mirror, "componentType", component.map_or(0, |id| self.memory().read(id.mirror_slot())));
            self.set(mirror, "primitive", klass.is_primitive().into());
            if metaspace.field_named(metaspace.klass_of(mirror), "modifiers").is_some() {
                self.set(mirror, "modifiers", self.modifiers(klass).into());
                self.set(mirror, "classFileAccessFlags", klass.flags.bits().into());
            }
            self.set(mirror, "module", self.module_object(klass).map_or(0, Oop::bits));
        }
        Ok(mirror)
    }

    /// `None` early in the boot, and on JDK 8.
    pub fn module_object(self, klass: &Klass) -> Option<Oop> {
        match (self.metaspace().module_of(klass), self.loader_object(klass.loader)) {
            (Some(module), _) => self.memory().oop_at(module.root),
            (None, Some(loader)) => self.get_object(loader, "unnamedModule"),
            (None, None) => self.memory().oop_at(self.vm.natives.roots.get().boot_unnamed_module?),
        }
    }

    /// What `Class.getModifiers` answers. A nested class has its own in an attribute.
    pub fn modifiers(self, klass: &Klass) -> u16 {
        const VISIBILITY: ClassAccessFlags =
            ClassAccessFlags::PUBLIC.union(ClassAccessFlags::PRIVATE).union(ClassAccessFlags::PROTECTED);
        if klass.shape != Shape::Instance {
            let element = self.metaspace().innermost(klass);
            let visibility = if element.is_primitive() { element.flags.bits() } else { self.modifiers(element) };
            return visibility & VISIBILITY.bits() | (ClassAccessFlags::ABSTRACT | ClassAccessFlags::FINAL).bits();
        }
        let nested = klass.name.contains('$').then(|| klass.reflection().inner_classes());
        let own = nested.into_iter().flatten().find(|inner| inner.name == klass.name);
        own.map_or(klass.flags.bits(), |inner| inner.flags) & !ClassAccessFlags::SUPER.bits()
    }
}
