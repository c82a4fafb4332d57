//! Recognises a loop that counts from one known end towards the other.

use hotglass_classfile::{BinaryOp, Condition, Kind};

use super::graph::{BlockId, Graph, Operator, Value};
use super::loops::{Dominators, Loop};

/// `for (counter = start; counter <condition> limit; counter += stride)`, where the loop changes only the counter.
#[derive(Clone, Copy)]
pub struct CountedLoop {
    pub counter: Value,
    pub start: Value,
    pub condition: Condition,
    pub limit: Value,
    /// It is added, or else subtracted.
    pub stride: (BinaryOp, Value),
    /// Where the loop goes on when the condition holds.
    pub body: BlockId,
}

/// How `value` differs from the counter, if that is by something that the loop does not change.
pub fn offset_from(graph: &mut Graph, found: &Loop, counter: Value, value: Value) -> Option<(BinaryOp, Value)> {
    let value = graph.source(value);
    if value == counter {
        return Some((BinaryOp::Add, graph.constant(Kind::Int, 0)));
    }
    let Operator::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) = graph[value].operator else { return None };
    let offset = match [0, 1].map(|input| graph.source(graph[value].inputs[input])) {
        [left, right] if left == counter => right,
        [left, right] if right == counter && op == BinaryOp::Add => left,
        _ => return None,
    };
    (!found.defines(graph, offset)).then_some((op, offset))
}

impl CountedLoop {
    /// The test must be in the header, so that it comes before every use and every step of the counter.
    pub fn of(graph: &mut Graph, dominators: &Dominators, found: &Loop) -> Option<Self> {
        let (header, &test) = (&graph[found.header], graph[found.header].nodes.last()?);
        let Operator::Branch(Kind::Int, condition) = graph[test].operator else { return None };
        let (body, condition) = match [0, 1].map(|side| found.blocks.contains(header.successors[side].0)) {
            [true, false] => (header.successors[0], condition),
            [false, true] => (header.successors[1], condition.negated()),
            _ => return None,
        };
        let (counter, limit) = (graph[test].inputs[0], graph[test].inputs[1]);
        let (&start, steps) = graph[counter].inputs.split_first()?;
        let is_counted = graph.phis(found.header).any(|phi| phi == counter)
            && !matches!(condition, Condition::Equal | Condition::NotEqual)
            && !found.defines(graph, limit)
            && steps.iter().all(|&step| step == steps[0])
            && found.latches.iter().all(|&latch| dominators.dominates(body, latch));
        let step = *steps.first().filter(|_| is_counted)?;
        Some(Self { counter, start, condition, limit, stride: offset_from(graph, found, counter, step)?, body })
    }
}
