//! Register allocation by priority (after Chow and Hennessy): the values that gain most choose first, and each keeps
//! its register for its whole life. The rest live in the frame. Around a call, registers are saved and restored.

use hotglass_classfile::{BinaryOp, Kind};
use hotglass_trace::event::Register::{self, R8, R9, R10, R11, R12, R13, Rbx, Rdi, Rdx, Rsi};

use super::graph::{Graph, Node, Operator, Value};
use super::intrinsics::{FastPath, Numeric};
use super::liveness::Liveness;
use super::loops::Loop;
use crate::code::{KEPT_XMM_REGISTERS, Location};
use crate::jit::fast_lock::LockCode;

/// rax and rcx are left for the emitter, which needs two for operands that are in the frame.
const REGISTERS: [Register; 10] = [R8, R9, R10, R11, R12, R13, Rdi, Rsi, Rbx, Rdx];
/// A guess at how often a loop goes round.
const LOOP_WEIGHT: f32 = 8.0;
/// The same for how often a rare block runs.
const RARE_WEIGHT: f32 = 1.0 / 32.0;

/// For each node, the register of its result: an XMM register for a float or a double, and else a general one.
pub type Allocation = Vec<Option<Location>>;

#[derive(Clone, Default)]
struct Candidate {
    /// The loads and stores that a register saves, less those that it costs at calls.
    gain: f32,
    /// The values that are live at the same time.
    rivals: Vec<Value>,
    /// Sharing a register with one of these saves a move.
    partners: Vec<Value>,
    forbidden: u32,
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
        let taken = candidate.forbidden | mask(held(&candidate.rivals));
        let is_floating = matches!(graph.nodes[number].kind, Some(Kind::Float | Kind::Double));
        let all = REGISTERS.map(Location::Register).into_iter().chain(KEPT_XMM_REGISTERS.map(Location::Xmm));
        let mut choices = held(&candidate.partners).into_iter().chain(all);
        allocation[number] =
            choices.find(|&choice| matches!(choice, Location::Xmm(_)) == is_floating && taken & mask([choice]) == 0);
    }
    allocation
}

fn survey(graph: &Graph, liveness: &Liveness, loops: &[Loop], locks: LockCode) -> Vec<Candidate> {
    let mut candidates = vec![Candidate::default(); graph.nodes.len()];
    for &block in &graph.order {
        let depth = loops.iter().filter(|found| found.blocks.contains(block.0)).count();
        let weight = LOOP_WEIGHT.powi(depth.min(8) as i32) * if graph[block].is_rare { RARE_WEIGHT } else { 1.0 };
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
            if let forbidden @ 1.. = clobbered_by(graph, node, locks) {
                // A fast path needs its inputs again if it has to call, and a vector loop reads them one by one.
                let keeps_inputs = matches!(node.operator, Operator::FastPath(..) | Operator::VectorLoop(_));
                let inputs = node.inputs.iter().copied().filter(|_| keeps_inputs);
                let survivors = liveness.across(value).chain(graph.state_values(value)).chain(inputs);
                survivors.for_each(|other| candidates[other.0].forbidden |= forbidden);
            }
            let partners = match node.operator {
                Operator::Phi => &node.inputs[..],
                Operator::Binary(_) | Operator::Negate | Operator::Convert(..) | Operator::Numeric(_) => {
                    &node.inputs[..1]
                }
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

fn clobbered_by(graph: &Graph, node: &Node, locks: LockCode) -> u32 {
    let general = |registers: &[Register]| mask(registers.iter().copied().map(Location::Register));
    match node.operator {
        // A virtual thread may unmount here, and takes only the general registers with it.
        Operator::Lock(_) => general(locks.registers()) | mask(KEPT_XMM_REGISTERS.map(Location::Xmm)),
        Operator::Unlock(_) => general(locks.registers()),
        Operator::Binary(BinaryOp::Div | BinaryOp::Rem) if matches!(node.kind, Some(Kind::Int | Kind::Long)) => {
            general(&[Rdx])
        }
        Operator::Numeric(Numeric::MultiplyHigh | Numeric::StrictMath(_) | Numeric::FusedMultiplyAdd) => {
            general(&[Rdx])
        }
        Operator::FastPath(FastPath::Unsafe(..), _) => general(&[Rdx, Rsi]),
        Operator::FastPath(FastPath::ArrayCopy | FastPath::BytesEqual | FastPath::IndexOfByte, _) => {
            general(&[Rdx, Rsi, Rdi])
        }
        Operator::VectorLoop(kernel) => mask(graph.kernels[kernel].registers()),
        _ => 0,
    }
}

fn mask(registers: impl IntoIterator<Item = Location>) -> u32 {
    let bit = |location| match location {
        Location::Register(register) => 1 << register as u32,
        Location::Xmm(number) => 1 << (16 + number),
        _ => 0,
    };
    registers.into_iter().map(bit).fold(0, |mask, bit| mask | bit)
}
