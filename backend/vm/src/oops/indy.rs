//! Links `invokedynamic`. There are no method handles: for each bootstrap method that javac uses, the VM writes a
//! hidden class with a static method that does what the call site would, and the site calls that.

mod concat;
mod lambda;
mod record;
mod switch;
mod writer;

use hotglass_shared::ids::MethodId;

use self::writer::CodeWriter;
use super::{Klass, KlassOrigin, LinkError, Metaspace};
use crate::classfile::{CallSite, ClassAccessFlags, ClassFile, MethodAccessFlags, Signature};

const TARGET: &str = "call$site";

impl Metaspace {
    pub(super) fn link_call_site(&self, caller: &Klass, site: &CallSite) -> Result<MethodId, LinkError> {
        let malformed =
            || LinkError::Invalid(format!("a call site has arguments that {} does not take", site.bootstrap.name));
        let signature = Signature::parse(&site.descriptor).ok_or_else(malformed)?;
        self.hidden_classes.set(self.hidden_classes.get() + 1);
        let name = format!("{}$$Lambda${}", caller.name, self.hidden_classes.get());
        let mut class = ClassFile {
            simple_name: name.rsplit('/').next().unwrap_or_default().to_owned(),
            name,
            flags: ClassAccessFlags::FINAL | ClassAccessFlags::SYNTHETIC,
            superclass: Some("java/lang/Object".to_owned()),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            source_file: None,
        };
        let mut target = CodeWriter::new(TARGET, &site.descriptor, MethodAccessFlags::STATIC);
        let written = match (site.bootstrap.class.as_str(), site.bootstrap.name.as_str()) {
            ("java/lang/invoke/LambdaMetafactory", _) => lambda::write(&mut target, &mut class, site, &signature),
            ("java/lang/invoke/StringConcatFactory", _) => concat::write(&mut target, site, &signature),
            ("java/lang/runtime/ObjectMethods", _) => record::write(&mut target, site, &caller.simple_name),
            ("java/lang/runtime/SwitchBootstraps", name) => switch::write(&mut target, site, name == "enumSwitch"),
            _ => return Err(LinkError::Unsupported(format!("the bootstrap method {}", site.bootstrap))),
        };
        written.ok_or_else(malformed)?;
        class.methods.insert(0, target.finish());
        Ok(self.define(class, KlassOrigin::Hidden)?.methods[0])
    }
}
