//! Access control (JVMS 5.4.4), for the program's own code. What a module exports is not checked.

use hotglass_classfile::{ClassAccessFlags, FieldAccessFlags};

use super::{Klass, KlassOrigin, LinkError, Metaspace, Recipe, Violation};

impl Metaspace {
    pub(super) fn check_class_access(&self, accessor: &Klass, named: &Klass) -> Result<(), LinkError> {
        let class = self.innermost(named);
        let is_allowed = class.flags.contains(ClassAccessFlags::PUBLIC) || accessor.shares_package_with(class);
        refuse_unless(is_allowed, accessor, || format!("class {}", class.java_name()))
    }

    pub(super) fn check_member_access(
        &self,
        accessor: &Klass,
        holder: &Klass,
        name: &str,
        flags: FieldAccessFlags,
    ) -> Result<(), LinkError> {
        let is_allowed = match flags {
            _ if accessor.origin != KlassOrigin::Program || accessor.id == holder.id => true,
            _ if flags.contains(FieldAccessFlags::PUBLIC) => true,
            _ if flags.contains(FieldAccessFlags::PRIVATE) => self.are_nestmates(accessor, holder),
            _ if flags.contains(FieldAccessFlags::PROTECTED) && self.is_subtype(accessor, holder) => true,
            _ => accessor.shares_package_with(holder),
        };
        refuse_unless(is_allowed, accessor, || format!("{}.{name}", holder.java_name()))
    }

    pub fn are_nestmates(&self, one: &Klass, other: &Klass) -> bool {
        one.shares_package_with(other) && self.nest_host_name(one) == self.nest_host_name(other)
    }

    pub fn nest_host_name(&self, klass: &Klass) -> String {
        match &klass.recipe {
            &Recipe::CallSite(caller, _) => self.nest_host_name(self.klass(self.method(caller).holder)),
            Recipe::Defined(defined) if let Some(host) = defined.host => self.nest_host_name(self.klass(host)),
            _ => {
                let reflection = klass.reflection();
                reflection.named_by(&reflection.class, "NestHost").unwrap_or_else(|| klass.name.clone())
            }
        }
    }
}

fn refuse_unless(is_allowed: bool, accessor: &Klass, what: impl FnOnce() -> String) -> Result<(), LinkError> {
    if is_allowed || accessor.origin != KlassOrigin::Program {
        return Ok(());
    }
    let problem = format!("class {} tried to access {}", accessor.java_name(), what());
    Err(LinkError::Invalid(Violation::IllegalAccessError, problem))
}
