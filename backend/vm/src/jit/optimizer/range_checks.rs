//! Range check elimination. In a counted loop the index runs from one known end towards the other, so two guards
//! before the loop can stand for the check of every element.

use hotglass_classfile::{BasicType, BinaryOp, Condition, Kind};

use super::counted_loops::{CountedLoop, offset_from};
use super::graph::{BlockId, Check, Graph, Operator, StateId, Value};
use super::hoisting::predicate_at;
use super::loops::{Dominators, Loop};
use crate::code::Trap;
use crate::jit::compilation::Compilation;
use crate::jit::decisions::{Decision, Operation, Removal};

/// Writes guards at the end of the block before a loop. They reckon in longs, where nothing overflows.
struct Predicates<'p> {
    graph: &'p mut Graph,
    block: BlockId,
    state: StateId,
    trap: Trap,
    origin: u32,
}

pub fn run(compilation: &Compilation, graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) {
    for found in loops.iter().filter(|_| compilation.env.flags.range_check_elimination) {
        let Some((block, state)) = found.entry(graph) else { continue };
        let Some(trap) = predicate_at(compilation, graph, state) else { continue };
        let Some(counted) = CountedLoop::of(graph, dominators, found) else { continue };
        let is_counted = |block: BlockId| {
            found.blocks.contains(block.0)
                && dominators.dominates(counted.body, block)
                && found.runs_each_time(dominators, block)
        };
        let checks = graph.placed().filter(|&value| {
            let node = &graph[value];
            node.operator == Operator::Guard(Check::Below)
                && node.trap.is_some()
                && node.block.is_some_and(is_counted)
                && !found.defines(graph, node.inputs[1])
        });
        for check in checks.collect::<Vec<_>>() {
            let (index, length, origin) = (graph[check].inputs[0], graph[check].inputs[1], graph[check].origin);
            let Some(offset) = offset_from(graph, found, counted.counter, index) else { continue };
            Predicates { graph, block, state, trap, origin }.keep_in_range(counted, offset, length);
            graph.replace(check, index);
            let (what, why) = (Operation::RangeCheck, Removal::LoopBounds);
            compilation.decide(Decision::Removed { at: origin, what, why, klass: None });
        }
        graph.apply_replacements();
    }
}

impl Predicates<'_> {
    fn keep_in_range(&mut self, counted: CountedLoop, offset: (BinaryOp, Value), length: Value) {
        let [start, limit, length] = [counted.start, counted.limit, length].map(|value| self.widen(value));
        let (zero, one) = (self.constant(0), self.graph.constant(Kind::Int, 1));
        let last = match counted.condition {
            Condition::Less => self.apply(limit, (BinaryOp::Sub, one)),
            Condition::Greater => self.apply(limit, (BinaryOp::Add, one)),
            _ => limit,
        };
        // The counter must move towards the limit, and must not wrap round on its last step.
        let (step, beyond) = (self.apply(zero, counted.stride), self.apply(last, counted.stride));
        let ends = if matches!(counted.condition, Condition::Less | Condition::LessOrEqual) {
            let maximum = self.constant(i32::MAX);
            self.require(step, Condition::GreaterOrEqual, zero);
            // With a step of one, a counter that is below any int cannot overflow.
            if counted.condition != Condition::Less
                || counted.stride.0 != BinaryOp::Add
                || self.graph.bits(counted.stride.1) != Some(1)
            {
                self.require(beyond, Condition::LessOrEqual, maximum);
            }
            [start, last]
        } else {
            let minimum = self.constant(i32::MIN);
            self.require(step, Condition::LessOrEqual, zero);
            self.require(beyond, Condition::GreaterOrEqual, minimum);
            [last, start]
        };
        let [lowest, highest] = ends.map(|end| self.apply(end, offset));
        self.require(lowest, Condition::GreaterOrEqual, zero);
        self.require(highest, Condition::Less, length);
    }

    fn constant(&mut self, value: i32) -> Value {
        self.graph.constant(Kind::Long, i64::from(value) as u64)
    }

    fn widen(&mut self, value: Value) -> Value {
        self.add(Operator::Convert(Kind::Int, BasicType::Long), &[value])
    }

    fn apply(&mut self, left: Value, (op, right): (BinaryOp, Value)) -> Value {
        let right = self.widen(right);
        self.add(Operator::Binary(op), &[left, right])
    }

    fn require(&mut self, left: Value, condition: Condition, right: Value) {
        let guard = self.add(Operator::Guard(Check::Compare(Kind::Long, condition)), &[left, right]);
        (self.graph[guard].state, self.graph[guard].trap) = (Some(self.state), Some(self.trap));
    }

    fn add(&mut self, operator: Operator, inputs: &[Value]) -> Value {
        self.graph.add_before_end(self.block, self.origin, operator, Some(Kind::Long), inputs)
    }
}
