//! Links `invokedynamic`. There are no method handles: for each bootstrap method that javac uses, the VM writes a
//! hidden class with a static method that does what the call site would, and the site calls that.

mod concat;
mod lambda;
mod record;
mod switch;
mod writer;

use hotglass_classfile::{CallSite, ClassAccessFlags, ClassFile, InvokeKind, MethodAccessFlags, Signature, Symbol};
use hotglass_trace::ids::MethodId;

use self::writer::CodeWriter;
use super::{Klass, KlassOrigin, LinkError, Metaspace, Method};

const TARGET: &str = "call$site";
const INFIX: &str = "$$Lambda$";

impl Metaspace {
    /// Loads a class, or makes it if the name is that of a call site's.
    pub fn load_any(&self, name: &str) -> Option<&Klass> {
        self.load(name).ok().or_else(|| {
            let (caller, number) = name.rsplit_once(INFIX)?;
            let (method, symbol) = self.call_sites(self.load(caller).ok()?).nth(number.parse().ok()?)?;
            Some(self.klass(self.linked_method(method, symbol, InvokeKind::Static).ok()?.holder))
        })
    }

    /// Each with its method and symbol.
    fn call_sites(&self, klass: &Klass) -> impl Iterator<Item = (&Method, u32)> {
        klass.methods.iter().map(|&id| self.method(id)).flat_map(|method| {
            let sites = (0..).zip(&method.code.symbols).filter(|(_, symbol)| matches!(symbol, Symbol::CallSite(_)));
            sites.map(move |(symbol, _)| (method, symbol))
        })
    }

    /// The class is named by the site's place in its caller, so that it has the same name in every run.
    pub(super) fn link_call_site(&self, method: &Method, symbol: u32, site: &CallSite) -> Result<MethodId, LinkError> {
        let caller = self.klass(method.holder);
        let number = self.call_sites(caller).take_while(|(at, index)| (at.id, *index) != (method.id, symbol)).count();
        let malformed =
            || LinkError::Invalid(format!("a call site has arguments that {} does not take", site.bootstrap.name));
        let signature = Signature::parse(&site.descriptor).ok_or_else(malformed)?;
        let name = format!("{}{INFIX}{number}", caller.name);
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
