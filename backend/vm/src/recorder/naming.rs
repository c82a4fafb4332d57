//! Finds a name for an object among the variables and fields that refer to it. Objects have no names, so this is a
//! guess at what the program's author would call it: the name nearest to where the program starts.

use hotglass_classfile::BasicType;

use super::Recorder;
use crate::memory::Address;
use crate::oops::{KlassOrigin, Oop, Shape};
use crate::universe::Frame;

/// Bounds on the search, which runs once for each object.
const MAX_THREADS: usize = 32;
const MAX_FRAMES: usize = 64;
const MAX_ELEMENTS: u32 = 64;
const MAX_DEPTH: u32 = 2;

impl<'a> Recorder<'a> {
    /// For messages: `account (Account)`.
    pub fn describe_object(self, object: Oop) -> String {
        let class = self.known_class(object);
        let name = self.infer_name(object).or_else(|| self.recorded_name(object));
        name.map_or_else(|| format!("an instance of {class}"), |name| format!("{name} ({class})"))
    }

    /// The name of the class by which the program knows the object.
    pub(super) fn known_class(self, object: Oop) -> String {
        let klass = self.metaspace().klass_of(object);
        // A thread parks on the synchronizer inside a lock, latch or semaphore; the program knows only the outside.
        let outer = klass.name.split_once('$').filter(|(_, inner)| inner.ends_with("Sync"));
        let outer = outer.and_then(|(outer, _)| self.metaspace().loaded(outer));
        outer.filter(|outer| outer.origin == KlassOrigin::Library).unwrap_or(klass).display_name()
    }

    pub fn infer_name(self, object: Oop) -> Option<String> {
        let klass = self.metaspace().klass_of(object);
        if klass.id == self.universe.well_known.class {
            return Some(format!("{}.class", self.universe.mirrored_klass(object).display_name()));
        } else if self.metaspace().is_subtype(klass, self.metaspace().klass(self.universe.well_known.thread)) {
            return Some(format!("Thread \"{}\"", self.universe.thread_name(object)));
        }
        self.scopes().find_map(|scope| (0..=MAX_DEPTH).find_map(|depth| self.name_in(&scope, object, depth)))
    }

    /// The objects that the program's static fields and named locals hold.
    pub fn objects_in_variables(self) -> Vec<Oop> {
        self.scopes()
            .flatten()
            .filter(|(name, _)| *name != "this" && !name.contains('$'))
            .map(|(_, object)| object)
            .collect()
    }

    /// The variables of each scope, from the outermost in.
    fn scopes(self) -> impl Iterator<Item = Vec<(&'a str, Oop)>> {
        let frames = self.universe.threads.live().into_iter().take(MAX_THREADS).flat_map(move |thread| {
            let innermost: Vec<Frame> = self.universe.frames(thread).take(MAX_FRAMES).collect();
            innermost.into_iter().rev().filter(move |frame| !self.metaspace().is_internal(frame.method))
        });
        std::iter::once(self.static_variables()).chain(frames.map(move |frame| self.local_variables(frame)))
    }

    fn static_variables(self) -> Vec<(&'a str, Oop)> {
        let fields = self
            .metaspace()
            .later_klasses()
            .filter(|klass| klass.origin == KlassOrigin::Program)
            .flat_map(|klass| &klass.fields);
        let references = fields.filter(|field| field.is_static && field.basic_type == BasicType::Reference);
        references
            .filter_map(|field| Some((field.name.as_str(), self.memory().oop_at(Address(field.offset))?)))
            .collect()
    }

    fn local_variables(self, frame: Frame<'a>) -> Vec<(&'a str, Oop)> {
        let named =
            |(slot, address)| Some((frame.method.code.variable(slot, frame.index)?, self.memory().oop_at(address)?));
        frame.reference_slots().filter_map(named).collect()
    }

    fn name_in(self, scope: &[(&str, Oop)], target: Oop, depth: u32) -> Option<String> {
        let path = |&(name, value): &(&str, Oop)| Some(format!("{name}{}", self.path(value, target, depth)?));
        let name = scope.iter().filter_map(path).find(|name| name != "this")?;
        // javac keeps a captured variable `x` in the field `val$x`, and the enclosing instance in `this$0`.
        Some(name.replace(".this$0", "").replace("val$", "").trim_start_matches("this.").to_owned())
            .filter(|name| name != "this")
    }

    /// The fields and indexes that lead from one object to another in exactly `depth` steps.
    fn path(self, from: Oop, target: Oop, depth: u32) -> Option<String> {
        if depth == 0 {
            return (from == target).then(String::new);
        }
        let onward = |slot: Address| self.path(self.memory().oop_at(slot)?, target, depth - 1);
        let klass = self.metaspace().klass_of(from);
        if let Shape::Array { element: BasicType::Reference, .. } = klass.shape {
            let mut indexes = 0..self.memory().array_length(from).min(MAX_ELEMENTS);
            return indexes.find_map(|index| {
                Some(format!("[{index}]{}", onward(self.memory().element(from, BasicType::Reference, index))?))
            });
        }
        if klass.origin == KlassOrigin::Library
            && let Some(sync) = klass.fields.iter().find(|field| field.name == "sync")
        {
            return onward(from.field(sync.offset));
        }
        let classes = klass
            .lineage
            .iter()
            .map(|&id| self.metaspace().klass(id))
            .filter(|klass| klass.origin == KlassOrigin::Program);
        let mut fields = classes
            .flat_map(|klass| &klass.fields)
            .filter(|field| !field.is_static && field.basic_type == BasicType::Reference);
        fields.find_map(|field| Some(format!(".{}{}", field.name, onward(from.field(field.offset))?)))
    }
}
