//! Register allocation by priority (after Chow and Hennessy): the values that gain most choose first, and each keeps
//! its register for its whole life. The rest live in the frame. Around a call, registers are saved and restored.

use hotglass_classfile::BinaryOp;
use hotglass_trace::event::Register::{self, R8, R9, R10, R11, R12, R13, Rbx, Rdi, Rdx, Rsi};

use super::graph::{Graph, Node, Operator, Value};
use super::liveness::Liveness;
use super::loops::Loop;
use crate::jit::fast_lock::LockCode;

/// rax and rcx are left for the emitter, which needs two for operands that are in the frame.
const REGISTERS: [Register; 10] = [R8, R9, R10, R11, R12, R13, Rdi, Rsi, Rbx, Rdx];
/// A guess at how often a loop goes round.
const LOOP_WEIGHT: f32 = 8.0;

/// For each node, the register of its result.
pub type Allocation = Vec<Option<Register>>;

#[derive(Clone, Default)]
struct Candidate {
    /// The loads and stores that a register saves, less those that it costs at calls.
    gain: f32,
    /// The values that are live at the same time.
    rivals: Vec<Value>,
    /// Sharing a register with one of these saves a move.
    partners: Vec<Value>,
    forbidden: u16,
}

pub fn allocate(graph: &Graph, liveness: &Liveness, loops: &[Loop], locks: LockCode) -> Allocation {
    let candidates = survey(graph, liveness, loops, locks);
    let mut order: Vec<usize> = (0..candidates.len()).filter(|&number| candidates[number].gain > 0.0).collect();
    order.retain(|&number| graph.nodes[number].kind.is_some() && graph.nodes[number].block.is_some());
    order.sort_by(|&one, &other| candidates[other].gain.total_cmp(&candidates[one].gain));

    let mut allocation: Allocation = vec![None; candidates.len()];
    for number in order {
        let candidate = &candidates[number];
        let held = |values: &[Value]| values.iter().filter_map(|value| allocation[value.0]).collect::<Vec<_>>();
        let taken = candidate.forbidden | mask(&held(&candidate.rivals));
        let mut choices = held(&candidate.partners).into_iter().chain(REGISTERS);
        allocation[number] = choices.find(|&register| taken & mask(&[register]) == 0);
    }
    allocation
}

fn survey(graph: &Graph, liveness: &Liveness, loops: &[Loop], locks: LockCode) -> Vec<Candidate> {
    let mut candidates = vec![Candidate::default(); graph.nodes.len()];
    for &block in &graph.order {
        let depth = loops.iter().filter(|found| found.blocks.contains(block.0)).count();
        let weight = LOOP_WEIGHT.powi(depth.min(8) as i32);
        for &value in &graph[block].nodes {
            let node = &graph[value];
            if !matches!(node.operator, Operator::Parameter(_)) {
                candidates[value.0].gain += weight;
            }
            node.inputs.iter().for_each(|input| candidates[input.0].gain += weight);
            for other in liveness.across(value) {
                if node.operator.is_call() {
                    candidates[other.0].gain -= 2.0 * weight;
                }
                if node.kind.is_some() {
                    candidates[value.0].rivals.push(other);
                    candidates[other.0].rivals.push(value);
                }
            }
            if let forbidden @ 1.. = mask(clobbered_by(node, locks)) {
                let survivors = liveness.across(value).chain(graph.state_values(value));
                survivors.for_each(|other| candidates[other.0].forbidden |= forbidden);
            }
            let partners = match node.operator {
                Operator::Phi => &node.inputs[..],
                Operator::Binary(_) | Operator::Negate | Operator::Convert(..) => &node.inputs[..1],
                _ => &[],
            };
            for &partner in partners {
                candidates[value.0].partners.push(partner);
                candidates[partner.0].partners.push(value);
            }
        }
    }
    candidates
}

fn clobbered_by(node: &Node, locks: LockCode) -> &'static [Register] {
    match node.operator {
        Operator::Lock(_) | Operator::Unlock(_) => locks.registers(),
        Operator::Binary(BinaryOp::Div | BinaryOp::Rem) => &[Rdx],
        _ => &[],
    }
}

fn mask(registers: &[Register]) -> u16 {
    registers.iter().fold(0, |mask, &register| mask | 1 << register as u16)
}
