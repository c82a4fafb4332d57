//! What the runtime does about a symbol that does not link: it asks a class loader, throws, or refuses the program.

use hotglass_classfile::{BasicType, Member, Signature, class_of, dotted, release_of};

use super::{Local, Thread};
use crate::interpreter::InterpreterRuntime;
use crate::library;
use crate::oops::{Klass, KlassOrigin, LinkError, LoaderId, Oop};
use crate::threads::{JavaResult, Thrown};

const CLASS_LOADER: &str = "java/lang/ClassLoader";
/// A program that probes for optional classes fails to link again and again. Only the latest can end a thread.
const REMEMBERED_FAILURES: usize = 64;
const MAX_CAUSES: usize = 32;

/// A `LinkageError` that the VM has thrown.
pub struct LinkFailure {
    class: String,
    message: String,
    /// What the user is told if the program does not catch it.
    refusal: String,
}

impl<'a> Thread<'a> {
    /// Does what lets the link be tried again, or else throws.
    #[cold]
    pub fn resolve(self, error: LinkError) -> JavaResult<()> {
        let LinkError::NeedsLoader(loader, name) = &error else {
            return Err(self.throw_link_error(&error, Local::NULL));
        };
        self.scope(|| match self.ask_loader(*loader, name) {
            Ok(Some(_)) => Ok(()),
            Ok(None) => Err(self.throw_link_error(&error, Local::NULL)),
            Err(thrown) if self.is_pending("java/lang/ClassNotFoundException") => {
                Err(self.throw_link_error(&error, self.keep(self.take_exception(thrown))))
            }
            Err(thrown) => Err(thrown),
        })
    }

    /// `None` if it answers with null, or with another class.
    pub fn ask_loader(self, loader: LoaderId, name: &str) -> JavaResult<Option<&'a Klass>> {
        let arguments = [self.keep(self.loader_object(loader)), self.local_string(&dotted(name))?];
        let ask = || self.upcall(CLASS_LOADER, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", &arguments);
        let answer = if loader.is_built_in() { self.as_library_work(ask) } else { self.as_program_work(ask) }?;
        let klass = Oop::from_bits(self.bits(answer)).map(|mirror| self.vm.mirrored_klass(mirror));
        Ok(klass.filter(|klass| klass.name == name).inspect(|klass| self.metaspace().note_initiated(loader, klass)))
    }

    /// The class for a descriptor in `klass`.
    pub fn load_type(self, klass: &'a Klass, descriptor: &str) -> JavaResult<&'a Klass> {
        self.link(|| self.metaspace().load_type(klass, descriptor))
    }

    pub fn loader_object(self, loader: LoaderId) -> Option<Oop> {
        self.memory().oop_at(self.metaspace().loader_root(loader)?)
    }

    pub fn loader_id(self, loader: Option<Oop>) -> LoaderId {
        let Some(loader) = loader else { return LoaderId::BOOT };
        if self.get(loader, "loaderData") == 0 {
            let built_in = match self.metaspace().klass_of(loader).name.as_str() {
                "jdk/internal/loader/ClassLoaders$PlatformClassLoader" | "sun/misc/Launcher$ExtClassLoader" => {
                    Some(LoaderId::PLATFORM)
                }
                "jdk/internal/loader/ClassLoaders$AppClassLoader" | "sun/misc/Launcher$AppClassLoader" => {
                    Some(LoaderId::APP)
                }
                _ => None,
            };
            self.set(loader, "loaderData", self.metaspace().add_loader(self.new_root(Some(loader)), built_in).0.into());
        }
        LoaderId(self.get(loader, "loaderData") as u32)
    }

    fn throw_link_error(self, error: &LinkError, cause: Local) -> Thrown {
        let Some(release) = self.vm.jdk_release() else { self.reject(&on_minimal_library(error)) };
        let (class, message) = match error {
            LinkError::NoClass(name) | LinkError::NeedsLoader(_, name) => ("NoClassDefFoundError", name.clone()),
            LinkError::NoMember { member, .. } => match method_text(member) {
                Some(method) => ("NoSuchMethodError", format!("'{method}'")),
                None => ("NoSuchFieldError", member.name.clone()),
            },
            LinkError::Invalid(violation, reason) => (violation.into(), reason.clone()),
            LinkError::Unsupported(_) | LinkError::Full(_) => self.reject(error),
        };
        let advice = match self.compiled_release().filter(|&compiled| compiled > release) {
            Some(compiled) if is_of_library(error) => {
                format!(
                    "; the program is for Java {compiled}, and runs on JDK {release}, so name a newer one with --jdk"
                )
            }
            _ if matches!(error, LinkError::NeedsLoader(..)) && !is_of_library(error) => {
                "; if it is in a jar, add that with -cp".to_owned()
            }
            _ => String::new(),
        };
        self.throw_linkage_error(class, &message, cause, &format!("{error}{advice}"))
    }

    /// Throws an error of `java.lang`. If the program does not catch it, the run is refused for `reason`.
    pub fn throw_linkage_error(self, class: &str, message: &str, cause: Local, reason: &str) -> Thrown {
        let (class, refusal) = (format!("java/lang/{class}"), self.with_location(&reason));
        let error = self.take_exception(self.throw(&class, message));
        if matches!(cause, Local::Object(_)) {
            self.set(error, "cause", self.bits(cause));
        }
        let mut failures = self.vm.link_failures.borrow_mut();
        failures.push_front(LinkFailure { class, message: message.to_owned(), refusal });
        failures.truncate(REMEMBERED_FAILURES);
        self.throw_object(error)
    }

    /// Why the run is refused, if `exception` or one of its causes is a failure to link. That is bad input, and no
    /// finding about the program's behaviour.
    pub fn refusal_for(self, exception: Oop) -> Option<String> {
        let causes = std::iter::successors(Some(exception), |&exception| self.get_object(exception, "cause"));
        causes.take(MAX_CAUSES).find_map(|exception| {
            let class = &self.metaspace().klass_of(exception).name;
            let message = self.vm.string_text(self.get_object(exception, "detailMessage")?);
            let failures = self.vm.link_failures.borrow();
            Some(failures.iter().find(|it| it.class == *class && it.message == message)?.refusal.clone())
        })
    }

    /// The release that the program's running class was compiled for.
    fn compiled_release(self) -> Option<u16> {
        let frame = self.vm.frames(&self).find(|frame| self.vm.origin_of(frame.method) == KlassOrigin::Program)?;
        release_of(self.metaspace().klass(frame.method.holder).file.as_ref()?)
    }

    /// Programs print this message, so it has the JDK's wording.
    pub fn throw_cast_failure(self, actual: &Klass, wanted: &Klass) -> Thrown {
        let ([from, to], [from_home, to_home]) =
            ([actual, wanted].map(Klass::java_name), [actual, wanted].map(|klass| self.home_of(klass)));
        let homes = if from_home == to_home {
            format!("{from} and {to} are in {from_home}")
        } else {
            format!("{from} is in {from_home}; {to} is in {to_home}")
        };
        let message = match self.vm.jdk_release() {
            Some(8) => format!("{from} cannot be cast to {to}"),
            _ => format!("class {from} cannot be cast to class {to} ({homes})"),
        };
        self.throw("java/lang/ClassCastException", &message)
    }

    fn home_of(self, klass: &Klass) -> String {
        let module = match self.metaspace().module_of(klass) {
            Some(module) => format!("module {}", module.name),
            None if klass.loader == LoaderId::BOOT && !self.metaspace().has_modules() => "module java.base".to_owned(),
            None => "unnamed module".to_owned(),
        };
        let loader = self.loader_object(klass.loader).filter(|_| !klass.loader.is_built_in()).map(|loader| {
            let name = self.get_object(loader, "nameAndId").map(|name| self.vm.string_text(name));
            name.unwrap_or_else(|| self.metaspace().klass_of(loader).java_name())
        });
        let built_in = || ["'bootstrap'", "'platform'", "'app'"][klass.loader.0 as usize].to_owned();
        format!("{module} of loader {}", loader.unwrap_or_else(built_in))
    }
}

fn is_of_library(error: &LinkError) -> bool {
    match error {
        LinkError::NoClass(name) | LinkError::NeedsLoader(_, name) => library::would_hold(name),
        _ => matches!(error, LinkError::NoMember { in_library: true, .. }),
    }
}

fn on_minimal_library(error: &LinkError) -> String {
    let advice = if is_of_library(error) { "; that is the minimal one, so leave out `--library minimal`" } else { "" };
    format!("{error}{advice}")
}

/// Such as `int Lib.ratio(java.lang.String)`. `None` for a field.
fn method_text(member: &Member) -> Option<String> {
    fn type_text(descriptor: &str) -> String {
        match (descriptor.strip_prefix('['), BasicType::of(descriptor)) {
            (Some(component), _) => type_text(component) + "[]",
            (None, BasicType::Reference) => dotted(class_of(descriptor)),
            (None, primitive) => primitive.keyword().to_owned(),
        }
    }
    let Signature { parameters, result } = Signature::parse(&member.descriptor)?;
    let (result, parameters) = (result.map_or("void".to_owned(), type_text), parameters.into_iter().map(type_text));
    Some(format!("{result} {}.{}({})", dotted(&member.class), member.name, parameters.collect::<Vec<_>>().join(", ")))
}
