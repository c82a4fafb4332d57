//! Whether to inline a call, and the parsing of the callee in its place.

use super::calls::Call;
use super::{Next, Parser, Slots};
use crate::code::Resume;
use crate::jit::decisions::Refusal;
use crate::jit::optimizer::flow::Flow;
use crate::jit::optimizer::graph::BlockId;
use crate::oops::frame_layout::{ARGUMENTS_OFFSET, FrameLayout};
use crate::oops::{Level, LoaderId, Method};

/// Calls at one site that make it hot (HotSpot's `InlineFrequencyCount`).
const FREQUENT_CALL_COUNT: u64 = 100;
/// Bytes of a method that is inlined even where it was never called (`MaxTrivialSize`).
const TRIVIAL_SIZE: u32 = 6;
/// Nothing more is inlined into a graph of this size.
const INLINING_BUDGET_NODES: usize = 3000;
/// What a node comes to in machine code, its rare paths included.
const BYTES_PER_NODE: u64 = 10;
/// How far below the compiled method's own frame the inlined frames may reach, and the lock records among them.
const INLINED_FRAMES_BYTES: i32 = 4096;
const INLINED_LOCKS_BYTES: i32 = 256;

impl<'a> Parser<'_, 'a> {
    pub(super) fn inlinable(&self, callee: &'a Method) -> Result<Flow, Refusal> {
        let env = self.compilation.env;
        let active = || self.graph.frames(self.caller).map(|frame| frame.method).chain([self.method.id]);
        let refusal = match () {
            () if callee.is_native() => Some(Refusal::Native),
            () if !env.flags.inline => Some(Refusal::Disabled),
            () if callee.code.ops.is_empty() => Some(Refusal::NotCompilable),
            // Its whole purpose is to be a call that uses its argument.
            () if callee.name == "reachabilityFence" && env.metaspace.is_internal(callee) => Some(Refusal::DontInline),
            () if active().count() as u64 > env.flags.max_inline_level => Some(Refusal::TooDeep),
            () if active().filter(|&method| method == callee.id).count() > 1 => Some(Refusal::Recursive),
            () if self.graph.nodes.len() - self.graph.peeled_nodes >= INLINING_BUDGET_NODES => Some(Refusal::NodeLimit),
            () if self.is_forced(callee) => None,
            () => self.refusal_for_size(callee),
        };
        refusal.map_or(Ok(()), Err)?;
        let body = env.metaspace.verified(callee).map_err(|_| Refusal::NotCompilable)?;
        if !self.has_room_for(body.layout) {
            return Err(Refusal::FrameTooLarge);
        }
        Flow::of(callee).ok_or(Refusal::NotCompilable)
    }

    /// The library marks what must be inlined for method handles and `Unsafe` to cost nothing.
    fn is_forced(&self, method: &Method) -> bool {
        let env = self.compilation.env;
        method.marks.is_force_inline && env.metaspace.klass(method.holder).loader == LoaderId::BOOT && !env.has_schedule
    }

    fn refusal_for_size(&self, callee: &Method) -> Option<Refusal> {
        let (env, size) = (self.compilation.env, callee.code.size());
        let is_over = |limit: u64| u64::from(size) > limit;
        let compiled = env.installed(callee, None).filter(|code| code.level == Level::Optimized);
        match self.compilation.profile(self.method).map(|profile| profile.call_count(self.index)) {
            _ if size <= TRIVIAL_SIZE && !is_over(env.flags.max_inline_size) => None,
            // The profile of a forced method is shared by all its uses, and says little of this one.
            Some(0) if !self.is_forced(self.method) => Some(Refusal::NeverExecuted),
            _ if !is_over(env.flags.max_inline_size) => None,
            Some(FREQUENT_CALL_COUNT..) if is_over(env.flags.freq_inline_size) => Some(Refusal::HotTooBig),
            Some(FREQUENT_CALL_COUNT..) => {
                // Code for a trace is longer, and recording must change no decision. So the measure is its nodes.
                let is_big =
                    compiled.is_some_and(|code| code.code.nodes * BYTES_PER_NODE > env.flags.inline_small_code);
                is_big.then_some(Refusal::AlreadyCompiledBig)
            }
            _ => Some(Refusal::TooBig),
        }
    }

    /// Every call of the compiled method pays for the room, even one that never comes to the callee.
    fn has_room_for(&self, callee: FrameLayout) -> bool {
        let root = self.graph.frames(self.caller).last().map_or(self.method.id, |frame| frame.method);
        let root = self.compilation.env.metaspace.method(root).body().layout;
        let beyond_root = |offset: i32| root.bottom() - (self.fp_offset_of(callee) + offset);
        beyond_root(callee.bottom()) <= INLINED_FRAMES_BYTES
            && (callee.lock_records == 0 || beyond_root(callee.stack_top(0)) <= INLINED_LOCKS_BYTES)
    }

    /// The callee's arguments begin where those that were popped did.
    fn fp_offset_of(&self, callee: FrameLayout) -> i32 {
        let depth = (self.top - self.locals()) as u16 + callee.arguments;
        self.fp_offset + self.method.body().layout.stack_top(depth) - ARGUMENTS_OFFSET
    }

    /// The callee has no frame, but is given the place where the interpreter would put one. Its lock records are
    /// there, and so need not move if it is deoptimized.
    pub(super) fn inline(&mut self, call: &Call<'a>, flow: Flow) -> Next {
        let (callee, catchers) = (call.callee, self.catchers());
        let fp_offset = self.fp_offset_of(callee.body().layout);
        let caller = Some(self.state(self.index, Resume::NextOp(call.result)));
        self.compilation.note_inlined(callee);
        let mut parser = Parser::new(self.compilation, self.graph, callee, flow, self.block, fp_offset, caller);
        (parser.origin, parser.top) = (self.compilation.inlined_origin(self.origin, callee.id, 0), 0);
        parser.callers = catchers;
        call.arguments.iter().for_each(|&argument| parser.push(argument));
        parser.top = parser.locals();
        parser.begin_method();
        parser.parse_from(0);

        let Parser { mut returns, throws, .. } = parser;
        if !throws.is_empty() {
            let exception = self.join(throws)[0].expect("each path has an exception");
            self.throw(exception);
        }
        returns.iter_mut().for_each(|(_, result)| result[0] = result[0].filter(|_| call.result.is_some()));
        self.join_results(returns)
    }

    /// Goes on after a call, from each of the blocks in which it ends. The only slot of each is its result.
    pub(super) fn join_results(&mut self, ends: Vec<(BlockId, Slots)>) -> Next {
        if ends.is_empty() {
            return Next::Nowhere;
        }
        if let Some(result) = self.join(ends)[0] {
            self.push(result);
        }
        Next::Op(self.index + 1)
    }
}
