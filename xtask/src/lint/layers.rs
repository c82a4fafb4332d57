//! Holds the VM's modules to their layers: a module names only those below it, and adds methods only to its own types.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use proc_macro2::{TokenStream, TokenTree};
use syn::{Item, Type};

use crate::generate::files_under;
use crate::root;

const SOURCES: &str = "backend/vm/src";

/// The highest first. Two modules of one layer do not know each other, except in [`WHOLE_VM`].
const LAYERS: [&[&str]; 14] = [
    WHOLE_VM,
    &["interpreter"],
    &["jit"],
    &["jvmti"],
    &["locks", "heap"],
    &["crash"],
    &["scheduler"],
    &["recorder"],
    &["universe"],
    &["code"],
    &["threads"],
    &["oops"],
    &["memory", "flags", "library", "arithmetic", "rehearsal"],
    &["api"],
];
const WHOLE_VM: &[&str] = &["runtime", "natives"];

/// A module, and a type of a lower one that it may give methods. `Memory` cannot name an `Oop` itself.
const EXTENSIONS: [(&str, &str); 1] = [("oops", "Memory")];

struct Source {
    /// Below [`SOURCES`].
    path: String,
    /// The top-level module that the file is part of.
    module: String,
    /// How many `super`s lead from the file to the crate's root.
    depth: usize,
    tokens: TokenStream,
    items: Vec<Item>,
}

pub fn violations() -> Result<Vec<String>> {
    let folder = root().join(SOURCES);
    let mut sources = Vec::new();
    for file in files_under(&folder, &["rs"])?.iter().filter(|file| **file != folder.join("lib.rs")) {
        let source = Source::parse(file.strip_prefix(&folder)?, &fs::read_to_string(file)?);
        sources.push(source.with_context(|| file.display().to_string())?);
    }
    Ok(violations_in(&sources))
}

fn violations_in(sources: &[Source]) -> Vec<String> {
    let mut violations = Vec::new();
    for source @ Source { path, module, .. } in sources {
        let mut report = |problem: String| violations.push(format!("{SOURCES}/{path}: {problem}"));
        let Some(layer) = layer_of(module) else {
            report(format!("`{module}` has no layer in {}", file!()));
            continue;
        };
        let mut named = BTreeSet::new();
        collect_root_names(source.tokens.clone(), source.depth, &mut named);
        // The root's own types are those of `api`, the lowest layer.
        for name in named.iter().filter(|name| !name.starts_with(char::is_uppercase)) {
            if !are_one_part(module, name) && layer_of(name).is_none_or(|other| other <= layer) {
                report(format!("`{module}` must not use `crate::{name}`, which is not below it"));
            }
        }
        let is_own = |name: &str| {
            EXTENSIONS.contains(&(module, name))
                || sources.iter().any(|other| are_one_part(module, &other.module) && other.defines(name))
        };
        for name in source.extended_types().filter(|name| !is_own(name)) {
            report(format!("`{module}` must not add methods to `{name}`, which is another module's type"));
        }
    }
    violations
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn are_one_part(one: &str, other: &str) -> bool {
    one == other || WHOLE_VM.contains(&one) && WHOLE_VM.contains(&other)
}

/// Finds what follows `crate::`, or as many `super::`s as reach the root. Tokens show what macros are given, too.
fn collect_root_names(tokens: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |index: usize, text: &str| {
        tokens.get(index).is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
    };
    let is_segment = |index: usize, name: &str| is(index, name) && is(index + 1, ":") && is(index + 2, ":");
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_inline_module = index >= 2 && is(index - 2, "mod");
            collect_root_names(group.stream(), depth + usize::from(is_inline_module), names);
        }
        let climbs_to_root = (0..depth).all(|step| is_segment(index + 3 * step, "super"));
        let Some(segments) = is_segment(index, "crate").then_some(1).or(climbs_to_root.then_some(depth)) else {
            continue;
        };
        match tokens.get(index + 3 * segments) {
            Some(TokenTree::Group(list)) => {
                let list: Vec<String> = list.stream().into_iter().map(|token| token.to_string()).collect();
                names.extend(list.split(|token| token == ",").filter_map(|path| path.first().cloned()));
            }
            name => names.extend(name.map(ToString::to_string)),
        }
    }
}

impl Source {
    fn parse(path: &Path, text: &str) -> Result<Self> {
        let module = path.with_extension("").iter().next().context("the path is empty")?.to_string_lossy().into_owned();
        let tokens: TokenStream = text.parse().map_err(|error| anyhow!("{error}"))?;
        let items = syn::parse2::<syn::File>(tokens.clone())?.items;
        Ok(Self { path: path.display().to_string(), module, depth: path.iter().count(), tokens, items })
    }

    fn defines(&self, name: &str) -> bool {
        self.items.iter().any(|item| match item {
            Item::Struct(item) => item.ident == name,
            Item::Enum(item) => item.ident == name,
            Item::Macro(item) => item.mac.tokens.to_string().contains(&format!("struct {name} ")),
            _ => false,
        })
    }

    /// The types that it has an `impl` for, with no trait.
    fn extended_types(&self) -> impl Iterator<Item = String> {
        self.items.iter().filter_map(|item| match item {
            Item::Impl(block) if block.trait_.is_none() => match &*block.self_ty {
                Type::Path(name) => Some(name.path.segments.last()?.ident.to_string()),
                _ => None,
            },
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(files: &[(&str, &str)]) -> usize {
        let sources: Vec<_> = files.iter().map(|(path, text)| Source::parse(Path::new(path), text).unwrap()).collect();
        violations_in(&sources).len()
    }

    #[test]
    fn a_module_may_name_itself_and_what_is_below_it() {
        let text = "use crate::{Host, oops::Oop, locks::Monitor}; use super::Locker; pub(crate) fn f() {}";
        assert_eq!(count(&[("locks/wait.rs", text)]), 0);
        assert_eq!(count(&[("locks.rs", "mod tests { use super::*; } // crate::runtime")]), 0);
        assert_eq!(count(&[("natives.rs", "use crate::runtime::Vm;"), ("runtime.rs", "use crate::natives::A;")]), 0);
    }

    #[test]
    fn an_import_that_points_up_or_sideways_is_found_however_it_is_written() {
        for text in [
            "use crate::runtime::Vm;",
            "use crate::heap::CollectedHeap;",
            "use crate::{oops::Oop, jit::{Jit, Aot}};",
            "use crate::*;",
            "use super::super::jit::Jit;",
            "mod tests { use super::super::super::jit::Jit; }",
            "fn f() { crate::jit::compile() }",
            "fn f() { assert!(crate::run()) }",
        ] {
            assert_eq!(count(&[("locks/wait.rs", text)]), 1, "{text}");
        }
    }

    #[test]
    fn a_part_keeps_its_logic_on_its_own_types() {
        let current = ("scheduler/current.rs", "pub struct Current<'a>(&'a u8);");
        assert_eq!(count(&[current, ("scheduler/ticks.rs", "impl Current<'_> {}")]), 0);
        assert_eq!(count(&[current, ("locks.rs", "impl Locking for Current<'_> {}")]), 0);
        assert_eq!(count(&[current, ("locks.rs", "impl Current<'_> {}")]), 1);
        assert_eq!(count(&[("flags.rs", "macro_rules! flags { () => { struct Flags {} } } impl Flags {}")]), 0);
    }

    #[test]
    fn a_new_module_must_be_given_a_layer() {
        assert_eq!(count(&[("continuations.rs", "")]), 1);
    }
}
