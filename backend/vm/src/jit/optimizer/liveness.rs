//! Which values are still needed at each point, by later code or by deoptimization.

use fixedbitset::FixedBitSet;

use super::graph::{BlockId, Graph, Operator, Value};

pub struct Liveness {
    /// For each node, the values that are needed after it, its own result aside.
    across: Vec<Vec<Value>>,
}

impl Liveness {
    pub fn of(graph: &Graph) -> Self {
        let mut live_in = vec![FixedBitSet::with_capacity(graph.nodes.len()); graph.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in graph.order.iter().rev() {
                let live = walk_back(graph, block, &live_in, |_, _| {});
                changed |= live != live_in[block.0];
                live_in[block.0] = live;
            }
        }
        let mut across = vec![Vec::new(); graph.nodes.len()];
        for &block in &graph.order {
            walk_back(graph, block, &live_in, |value, live| across[value.0] = live.ones().map(Value).collect());
        }
        Self { across }
    }

    pub fn across(&self, value: Value) -> impl Iterator<Item = Value> {
        self.across[value.0].iter().copied()
    }
}

/// Shows `visit` each node with what is live across it, and gives what is live on entry to the block.
fn walk_back(
    graph: &Graph,
    block: BlockId,
    live_in: &[FixedBitSet],
    mut visit: impl FnMut(Value, &FixedBitSet),
) -> FixedBitSet {
    let in_storage = |value: Value| graph[value].block.map(|_| value.0);
    let mut live = FixedBitSet::with_capacity(graph.nodes.len());
    for &next in &graph[block].successors {
        live.union_with(&live_in[next.0]);
        live.extend(graph.phi_inputs(block, next).filter_map(|(_, input)| in_storage(input)));
    }
    for &value in graph[block].nodes.iter().rev() {
        live.remove(value.0);
        visit(value, &live);
        if graph[value].operator != Operator::Phi {
            live.extend(graph.uses(value).filter_map(in_storage));
        }
    }
    live
}
