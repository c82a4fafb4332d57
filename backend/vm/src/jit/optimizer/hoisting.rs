//! Loop-invariant code motion. This is why a loop can miss a change to a field that is not volatile.

use hotglass_trace::event::{TrapAction, TrapReason};

use super::graph::{BlockId, Graph, Operator, Value};
use super::loops::{Dominators, Loop};
use crate::code::Trap;
use crate::jit::compilation::Compilation;

pub fn run(compilation: &Compilation, graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) {
    loops.iter().for_each(|found| hoist_from(compilation, graph, dominators, found));
}

fn hoist_from(compilation: &Compilation, graph: &mut Graph, dominators: &Dominators, found: &Loop) {
    let before = graph[found.header].predecessors[0];
    let is_only_way_in = graph[found.header].predecessors.len() == found.latches.len() + 1;
    let Some(entry) = graph[before].loop_entry.filter(|_| is_only_way_in) else { return };
    // A guard that is moved can fail where the loop would never have reached it. After that happens, none is moved.
    let (method, index) = (graph[entry].method, graph[entry].index);
    let predicate = Trap { method, index, reason: TrapReason::Predicate, action: TrapAction::MakeNotEntrant };
    let moves_guards = compilation.env.metaspace.method(method).tiering.trap_count(index, predicate.reason) == 0;

    let blocks: Vec<BlockId> = graph.order.iter().copied().filter(|block| found.blocks.contains(block.0)).collect();
    let operators: Vec<Operator> =
        blocks.iter().flat_map(|&block| &graph[block].nodes).map(|&value| graph[value].operator).collect();
    let is_invariant = |graph: &Graph, value: Value| {
        let can_move = match graph[value].operator {
            Operator::Load(place) => !operators.iter().any(|operator| operator.overwrites(place)),
            operator @ Operator::Guard(_) => operator.is_pure() && moves_guards,
            operator => operator.is_pure(),
        };
        let is_outside = |input: &Value| graph[*input].block.is_none_or(|block| !found.blocks.contains(block.0));
        can_move && graph[value].inputs.iter().all(is_outside)
    };

    let runs_each_time = |block: &BlockId| found.latches.iter().any(|&latch| dominators.dominates(*block, latch));
    for block in blocks.into_iter().filter(runs_each_time) {
        for value in std::mem::take(&mut graph[block].nodes) {
            if !is_invariant(graph, value) {
                graph[block].nodes.push(value);
                continue;
            }
            let node = &mut graph[value];
            (node.block, node.hoisted) = (Some(before), true);
            if node.trap.is_some() {
                (node.state, node.trap) = (Some(entry), Some(predicate));
            }
            let report = graph.report_of(value);
            if let Some(report) = report {
                graph[block].nodes.retain(|&other| other != report);
                (graph[report].block, graph[report].state) = (Some(before), Some(entry));
            }
            let nodes = &mut graph[before].nodes;
            let end = nodes.len() - 1;
            nodes.splice(end..end, report.into_iter().chain([value]));
        }
    }
}
