//! Which accesses the program answers for, and the report of a data race between two of them.

use hotglass_classfile::Op;
use hotglass_search::{Rival, Site};
use hotglass_trace::event::{EventKind, SourceAccess};
use hotglass_trace::exploration::{RacingAccess, RacingKind};
use hotglass_trace::ids::{MethodId, ThreadId};
use hotglass_trace::record::{Finding, FindingKind};

use super::{Access, Place, ProgramPoint};
use crate::oops::{Klass, KlassOrigin, Recipe, Sharing, is_cached_view};
use crate::scheduler::controlled::ControlledRun;
use crate::scheduler::current::Current;
use crate::universe::Frame;

/// A call into a collection that goes deeper than this is not followed back.
const MAX_LIBRARY_FRAMES: usize = 24;

impl<'a> Current<'a> {
    /// The program's own op, or its call into a library class that leaves synchronisation to its caller. `None` for any
    /// other access of the library's.
    #[inline]
    pub(super) fn answerable_site(&self, place: Place, op: Option<ProgramPoint>) -> Option<Site> {
        // A collection orders all that the program did before a finalizer or a cleaning action.
        if self.is_housekeeper.get() {
            return None;
        }
        let klass = op.map(|op| self.metaspace().klass(op.method.holder));
        match op.zip(klass) {
            Some((op, klass)) if klass.origin == KlassOrigin::Program => {
                return Some(Site { method: op.method.id.0, index: op.index });
            }
            Some((_, klass)) if klass.sharing != Sharing::Unsynchronized => return None,
            _ => {}
        }
        let is_programs_to_share = match place {
            Place::Field { holder, .. } | Place::Static { holder, .. } => {
                let holder = self.metaspace().klass(holder);
                holder.origin == KlassOrigin::Program
                    || holder.sharing == Sharing::Unsynchronized && matches!(place, Place::Field { .. })
            }
            Place::Elements { .. } => true,
            Place::Native { .. } | Place::Header(_) | Place::MonitorWord(_) => false,
        };
        is_programs_to_share.then(|| self.call_into_library(op.is_none()))?.map(|(site, _)| site)
    }

    #[cold]
    pub(super) fn notice_race(&self, run: &ControlledRun, access: Access, site: Site, rival: Rival, position: u64) {
        if self.is_cached_view(access.place) {
            return;
        }
        let is_new = run.execution.borrow_mut().is_new_race(rival.site, site);
        let is_finding = run.fails_on_race && !self.recorder.has_reported(FindingKind::DataRace);
        if !is_new && !is_finding {
            return;
        }
        let own = Rival { thread: self.id, is_write: access.is_write(), site, position };
        let (variable, [first, second]) =
            (self.raced_variable(access.place), [rival, own].map(|it| self.racing_access(it)));
        if self.recorder.is_recording() {
            let [earlier, later] = [rival, own].map(|it| Box::new(self.source_access(it)));
            self.record(|| EventKind::Raced { variable: variable.clone(), earlier, later });
        }
        if is_finding {
            let line =
                |RacingAccess { thread, kind, at }: &RacingAccess| format!("\n    a {kind} by \"{thread}\" at {at}");
            let message =
                format!("data race: nothing orders these accesses to {variable}{}{}", line(&first), line(&second));
            self.recorder.report(self.id, Finding { kind: FindingKind::DataRace, message, cycle: Vec::new() });
        }
        run.execution.borrow_mut().report_race(variable, [first, second]);
    }

    /// The program's call that has led here, and the outermost frame of an unsynchronised class between the two.
    fn call_into_library(&self, is_in_native: bool) -> Option<(Site, Option<Frame<'a>>)> {
        let (metaspace, mut collection) = (self.metaspace(), None);
        let frames = self.universe.frames(self.java_thread).skip(is_in_native.into());
        for frame in frames.take(MAX_LIBRARY_FRAMES) {
            let klass = metaspace.klass(frame.method.holder);
            match (klass.origin, klass.sharing) {
                (KlassOrigin::Program, _) => {
                    return Some((Site { method: frame.method.id.0, index: frame.index }, collection));
                }
                (KlassOrigin::Hidden, _) if let Some(site) = self.method_reference_site(klass) => {
                    return Some((site, collection));
                }
                (KlassOrigin::Hidden, _) | (_, Sharing::Accessor) => {}
                (_, Sharing::Unsynchronized) => collection = Some(frame),
                _ => return None,
            }
        }
        None
    }

    /// With `list::add` no frame of the program's makes the call, so the reference itself stands for it.
    fn method_reference_site(&self, klass: &Klass) -> Option<Site> {
        let Recipe::CallSite(caller, symbol) = klass.recipe else { return None };
        let caller = Some(self.metaspace().method(caller)).filter(|caller| !self.metaspace().is_internal(caller))?;
        let index = caller.code.ops.iter().position(|op| matches!(*op, Op::Invoke(_, used) if used == symbol))?;
        Some(Site { method: caller.id.0, index: index as u32 })
    }

    fn is_cached_view(&self, place: Place) -> bool {
        let Place::Field { holder, offset, .. } = place else { return false };
        let holder = self.metaspace().klass(holder);
        holder.sharing == Sharing::Unsynchronized
            && holder.fields.iter().any(|field| field.offset == offset && is_cached_view(&field.name))
    }

    /// Inside a collection, that is the collection: `names (ArrayList)`.
    fn raced_variable(&self, place: Place) -> String {
        let top = self.top_frame().method;
        let call = self.metaspace().is_internal(top).then(|| self.call_into_library(top.is_native())).flatten();
        let Some(frame) = call.and_then(|(_, collection)| collection) else { return self.variable_name(place) };
        let receiver =
            frame.reference_slots().find(|&(slot, _)| slot == 0).and_then(|(_, at)| self.memory().oop_at(at));
        let klass = receiver.map_or(self.metaspace().klass(frame.method.holder), |it| self.metaspace().klass_of(it));
        let class = klass.name.rsplit('/').next().and_then(|name| name.split('$').next()).unwrap_or_default();
        let name = receiver.filter(|_| !klass.name.contains('$')).and_then(|it| self.recorder.infer_name(it));
        name.map_or_else(|| class.to_owned(), |name| format!("{name} ({class})"))
    }

    fn racing_access(&self, Rival { thread, is_write, site, .. }: Rival) -> RacingAccess {
        RacingAccess {
            thread: self.name_of(thread),
            kind: if is_write { RacingKind::Write } else { RacingKind::Read },
            at: self.universe.location_in(self.metaspace().method(MethodId(site.method)), site.index),
        }
    }

    fn source_access(&self, Rival { thread, is_write, site, position }: Rival) -> SourceAccess {
        let method = self.metaspace().method(MethodId(site.method));
        self.recorder.define_method(method.id);
        SourceAccess { thread, written: is_write, method: method.id, bci: method.code.bci(site.index), position }
    }

    fn name_of(&self, thread: ThreadId) -> String {
        self.universe.threads.get(thread).name.borrow().clone()
    }
}
