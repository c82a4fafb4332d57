//! What the optimizing compiler decides, and where. It reaches the trace as the nmethod's [`CompileLog`].
//!
//! A place is an *origin*, which every node has. An op of the compiled method is its own origin, and each op of an
//! inlined method gets a higher number from [`Compilation::inlined_origin`]. So a pass reports a node like this:
//!
//! ```text
//! let at = graph[lock].origin;
//! compilation.decide(Decision::Removed { at, what: Operation::Lock, why: Removal::Nested, klass: None });
//! ```

use hotglass_trace::ids::MethodId;
use hotglass_trace::record::compile_log::{self, CompileLog, Inlining, Position};
pub use hotglass_trace::record::compile_log::{Dispatch, Escape, Operation, Refusal, Removal};
use rustc_hash::FxHashMap;

use super::compilation::Compilation;
use crate::code::CompiledCode;
use crate::oops::KlassId;

/// `at` and `through` are origins.
#[derive(Clone)]
pub enum Decision {
    /// One for each callee of the call. Without a `refusal` it is inlined. `receivers` are the profile's.
    Call {
        at: u32,
        callee: MethodId,
        refusal: Option<Refusal>,
        dispatch: Dispatch,
        receivers: Vec<KlassId>,
    },
    Removed {
        at: u32,
        what: Operation,
        why: Removal,
        klass: Option<KlassId>,
    },
    /// The allocation at `at` stays, because of the node at `through`.
    Escaped {
        at: u32,
        klass: KlassId,
        why: Escape,
        through: u32,
    },
    Vectorized {
        at: u32,
        lanes: u32,
    },
}

#[derive(Default)]
pub struct Decisions {
    /// The origins that follow the compiled method's own ops.
    inlined_ops: Vec<InlinedOp>,
    made: Vec<Decision>,
}

#[derive(Clone, Copy)]
struct InlinedOp {
    method: MethodId,
    index: u32,
    /// The origin of the call.
    call: u32,
}

impl Compilation<'_> {
    /// Keeps the decision if the run is recorded. A pass that runs twice may say the same thing twice.
    pub fn decide(&self, decision: Decision) {
        if self.probes {
            self.decisions.borrow_mut().made.push(decision);
        }
    }

    /// A new origin, for an op of a method that is being inlined at the origin `call`.
    pub fn inlined_origin(&self, call: u32, method: MethodId, index: u32) -> u32 {
        let inlined_ops = &mut self.decisions.borrow_mut().inlined_ops;
        inlined_ops.push(InlinedOp { method, index, call });
        (self.method.code.ops.len() + inlined_ops.len() - 1) as u32
    }

    /// The origin of the op `index` in the same method, inlined at the same call, as `origin`.
    pub fn origin_beside(&self, origin: u32, index: u32) -> u32 {
        self.inlined_op(origin).map_or(index, |op| self.inlined_origin(op.call, op.method, index))
    }

    /// The op of the compiled method that an origin belongs to.
    pub fn outermost_index(&self, origin: u32) -> u32 {
        self.inlined_op(origin).map_or(origin, |op| self.outermost_index(op.call))
    }

    /// Gives optimized code its log, and leaves only the compiled method's own ops in its origins.
    pub(super) fn close_log(&self, mut code: CompiledCode) -> CompiledCode {
        if self.probes {
            let mut writer = LogWriter { compilation: self, log: CompileLog::default(), indexes: FxHashMap::default() };
            self.decisions.borrow().made.iter().for_each(|decision| writer.add(decision));
            writer.log.origins =
                code.origins.iter().map(|&(offset, origin)| (offset, origin.map(|it| writer.position(it)))).collect();
            writer.log.origins.dedup_by_key(|(_, position)| *position);
            code.log = writer.log;
        }
        code.origins.iter_mut().for_each(|(_, origin)| *origin = origin.map(|it| self.outermost_index(it)));
        code.origins.dedup_by_key(|(_, index)| *index);
        code
    }

    fn inlined_op(&self, origin: u32) -> Option<InlinedOp> {
        let number = (origin as usize).checked_sub(self.method.code.ops.len())?;
        Some(self.decisions.borrow().inlined_ops[number])
    }
}

/// Puts decisions into the trace's terms: bytecode positions and names.
struct LogWriter<'c, 'a> {
    compilation: &'c Compilation<'a>,
    log: CompileLog,
    indexes: FxHashMap<Position, u32>,
}

impl LogWriter<'_, '_> {
    fn add(&mut self, decision: &Decision) {
        let metaspace = self.compilation.env.metaspace;
        let name = |klass: KlassId| metaspace.klass(klass).display_name();
        let logged = match *decision {
            Decision::Call { at, callee, refusal, dispatch, ref receivers } => {
                let callee = metaspace.method(callee);
                compile_log::Decision::Call {
                    at: self.position(at),
                    callee: format!("{}.{}", name(callee.holder), callee.name),
                    bytes: if callee.code.ops.is_empty() { 0 } else { callee.code.size() },
                    inlining: refusal.map_or(Inlining::Inlined(callee.id), Inlining::Refused),
                    dispatch,
                    receivers: receivers.iter().copied().map(name).collect(),
                }
            }
            Decision::Removed { at, what, why, klass } => {
                compile_log::Decision::Removed { at: self.position(at), what, why, class: klass.map(name) }
            }
            Decision::Escaped { at, klass, why, through } => {
                let (at, through) = (self.position(at), self.position(through));
                compile_log::Decision::Escaped { at, class: name(klass), why, through }
            }
            Decision::Vectorized { at, lanes } => compile_log::Decision::Vectorized { at: self.position(at), lanes },
        };
        if !self.log.decisions.contains(&logged) {
            self.log.decisions.push(logged);
        }
    }

    fn position(&mut self, origin: u32) -> u32 {
        let (method, index, caller) = match self.compilation.inlined_op(origin) {
            Some(op) => (self.compilation.env.metaspace.method(op.method), op.index, Some(self.position(op.call))),
            None => (self.compilation.method, origin, None),
        };
        let position = Position { method: method.id, bci: method.code.bci(index), caller };
        *self.indexes.entry(position).or_insert_with(|| {
            self.log.positions.push(position);
            self.log.positions.len() as u32 - 1
        })
    }
}
