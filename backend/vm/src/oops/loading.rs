//! Finds the class that a name means to a loader. It runs no Java code: where a loader of the program's must be
//! asked, it fails with [`LinkError::NeedsLoader`], and the runtime asks and tries again.

use bytes::Bytes;
use hotglass_classfile::{self as classfile, BasicType, ClassSource, NEWEST_JAVA, ProgramError, class_of, dotted};

use super::definition::Definition;
use super::{Klass, LinkError, LoaderId, Metaspace, Recipe, Shape, Violation};
use crate::library;

/// Keeps the recursion over supertypes well inside a thread's native stack.
const MAX_HIERARCHY_DEPTH: usize = 200;
const JAVA_BASE: &str = "java.base";

impl Metaspace {
    /// A class of the built-in loaders that has been loaded.
    pub fn loaded(&self, name: &str) -> Option<&Klass> {
        self.loaded_by(LoaderId::APP, name)
    }

    pub fn loaded_by(&self, loader: LoaderId, name: &str) -> Option<&Klass> {
        let found = self.by_name.borrow().get(name).copied().filter(|_| loader.is_built_in());
        found.map(|id| self.klass(id)).filter(|klass| klass.loader <= loader).or_else(|| {
            let answered = self.loaders.borrow().dictionary.get(&(loader, name.to_owned())).copied();
            answered.map(|id| self.klass(id))
        })
    }

    /// As the program's own classes see it. `name` has slashes, or is an array's descriptor.
    pub fn load(&self, name: &str) -> Result<&Klass, LinkError> {
        self.load_by(LoaderId::APP, name)
    }

    /// A class that the VM itself relies on.
    pub fn library_klass(&self, name: &str) -> &Klass {
        self.load_by(LoaderId::BOOT, name).unwrap_or_else(|error| panic!("the class library is incomplete: {error}"))
    }

    /// What a name means in the code of `klass`, which can name itself even if no loader can.
    pub fn load_for<'a>(&'a self, klass: &'a Klass, name: &str) -> Result<&'a Klass, LinkError> {
        if name == klass.name { Ok(klass) } else { self.load_by(klass.loader, name) }
    }

    /// The class for a field's or a result's descriptor in `klass`.
    pub fn load_type<'a>(&'a self, klass: &'a Klass, descriptor: &str) -> Result<&'a Klass, LinkError> {
        match BasicType::of(descriptor) {
            _ if descriptor == "V" => self.primitive(None),
            BasicType::Reference => self.load_for(klass, class_of(descriptor)),
            primitive => self.primitive(Some(primitive)),
        }
    }

    pub fn load_by(&self, loader: LoaderId, name: &str) -> Result<&Klass, LinkError> {
        if let Some(component) = name.strip_prefix('[') {
            return self.array_of(match BasicType::of(component) {
                BasicType::Reference if component == class_of(component) && !component.starts_with('[') => {
                    return Err(LinkError::NoClass(name.to_owned()));
                }
                BasicType::Reference => self.load_by(loader, class_of(component))?,
                primitive => self.primitive(Some(primitive))?,
            });
        }
        match self.find(loader, name)? {
            Some(klass) => Ok(klass),
            None if self.loader_root(loader).is_none() => Err(LinkError::NoClass(name.to_owned())),
            None => Err(LinkError::NeedsLoader(loader, name.to_owned())),
        }
    }

    /// `None` if only the loader itself could say.
    pub fn find(&self, loader: LoaderId, name: &str) -> Result<Option<&Klass>, LinkError> {
        if let Some(klass) = self.loaded_by(loader, name) {
            return Ok(Some(klass));
        }
        let located = if loader.is_built_in() { self.locate(loader, name)? } else { None };
        let Some((loader, recipe, bytes)) = located else { return Ok(None) };
        if self.loading.borrow().iter().any(|loading| loading == name)
            || self.loading.borrow().len() > MAX_HIERARCHY_DEPTH
        {
            let problem = format!("the supertypes of {} are circular or too deep", dotted(name));
            return Err(LinkError::Invalid(Violation::ClassCircularityError, problem));
        }
        self.loading.borrow_mut().push(name.to_owned());
        let klass = self.read_definition(loader, recipe, Some(name), bytes).and_then(|it| self.define(it));
        self.loading.borrow_mut().pop();
        klass.map(Some)
    }

    /// Parents first: the library, and then the class path. Gives the loader that defines the class.
    fn locate(&self, asked: LoaderId, name: &str) -> Result<Option<(LoaderId, Recipe, Bytes)>, LinkError> {
        let package = name.rsplit_once('/').map_or("", |(package, _)| package);
        let in_module = |loader: LoaderId| Some((loader, self.module_with(loader, package)?.name));
        let home = match self.library.jdk() {
            Some(_) if self.has_modules() => (0..=asked.0).map(LoaderId).find_map(in_module),
            Some(_) => Some((LoaderId::BOOT, JAVA_BASE.to_owned())),
            None => None,
        };
        let in_jdk = home.map(|(loader, module)| (loader, Recipe::Jdk(module)));
        let mut recipes = in_jdk.into_iter().chain([(LoaderId::BOOT, Recipe::Ours)]);
        let found = recipes.find_map(|(loader, recipe)| Some((loader, recipe.clone(), self.file_for(&recipe, name)?)));
        if found.is_some() || asked != LoaderId::APP {
            return Ok(found);
        }
        let source = self
            .class_path_file(name)
            .map_err(|error| LinkError::Invalid(Violation::ClassFormatError, error.to_string()))?;
        Ok(source.map(|ClassSource { bytes, entry }| (LoaderId::APP, Recipe::ClassPath(entry as u32), bytes)))
    }

    pub fn class_path_file(&self, name: &str) -> Result<Option<ClassSource>, ProgramError> {
        self.program.class_file(name, self.library.jdk().map_or(NEWEST_JAVA, |jdk| jdk.release))
    }

    pub(super) fn file_for(&self, recipe: &Recipe, name: &str) -> Option<Bytes> {
        match recipe {
            Recipe::Jdk(module) => self.library.jdk()?.class_file(module, name),
            Recipe::Ours if self.library.jdk().is_none() => library::minimal_class(name),
            Recipe::Ours => library::support_class(name),
            Recipe::Defined(defined) => Some(Bytes::copy_from_slice(&defined.bytes)),
            _ => None,
        }
    }

    /// `name` is what the class is expected to call itself.
    pub fn read_definition(
        &self,
        loader: LoaderId,
        recipe: Recipe,
        name: Option<&str>,
        bytes: Bytes,
    ) -> Result<Definition, LinkError> {
        let parsed = if matches!(recipe, Recipe::Jdk(_)) {
            classfile::parse_lazily(bytes.clone())
        } else {
            classfile::parse(&bytes)
        };
        let class = parsed.map_err(|reason| {
            let file = match (&recipe, name) {
                (&Recipe::ClassPath(entry), Some(name)) => self.program.describe_file(name, entry as usize),
                _ => name.map_or_else(|| "a class that the program defines".to_owned(), dotted),
            };
            let is_too_new = classfile::release_of(&bytes).is_some_and(|release| release > NEWEST_JAVA);
            let violation =
                if is_too_new { Violation::UnsupportedClassVersionError } else { Violation::ClassFormatError };
            LinkError::Invalid(violation, format!("{file} cannot be read, since {reason}"))
        })?;
        if let Some(name) = name.filter(|&name| name != class.name) {
            return Err(LinkError::Invalid(
                Violation::NoClassDefFoundError,
                format!("{name} (wrong name: {})", class.name),
            ));
        }
        Ok(Definition { class, loader, recipe, file: Some(bytes) })
    }

    /// `None` is `void`.
    pub fn primitive(&self, basic_type: Option<BasicType>) -> Result<&Klass, LinkError> {
        self.made_from(Recipe::Primitive(basic_type))
    }

    pub fn array_of(&self, component: &Klass) -> Result<&Klass, LinkError> {
        self.made_from(Recipe::Array(component.id))
    }

    /// The class itself, or the one that an array finally holds.
    pub fn innermost<'a>(&'a self, klass: &'a Klass) -> &'a Klass {
        match klass.shape {
            Shape::Array { component, .. } => self.innermost(self.klass(component)),
            _ => klass,
        }
    }

    /// A class that has no file. There is one for each recipe.
    pub(super) fn made_from(&self, recipe: Recipe) -> Result<&Klass, LinkError> {
        let known = self.by_recipe.borrow().get(&recipe).copied();
        known.map_or_else(|| self.make(recipe, None), |id| Ok(self.klass(id)))
    }
}
