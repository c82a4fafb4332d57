//! The compiler's picture of a method: blocks of nodes in static single assignment form, each node one value.

mod operator;

use std::ops::{Index, IndexMut};

use hotglass_classfile::{BasicType, Kind};
use hotglass_trace::ids::MethodId;
use hotglass_trace::record::Annotation;
use rustc_hash::FxHashMap;

pub use self::operator::{Base, Check, Operator, Place};
use super::kernel::Kernel;
use crate::code::{Landing, Resume, Trap};
use crate::jit::decisions::Operation;
use crate::memory::Memory;
use crate::oops::{KlassId, Oop};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(usize);

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    /// The entry comes first, and every block after those that dominate it.
    pub order: Vec<BlockId>,
    pub states: Vec<FrameState>,
    /// For each `Switch`, its keys in order, each with the number of a successor. Successor 0 is the default.
    pub switches: Vec<Vec<(i32, u32)>>,
    /// How many of the nodes only lead from the entry of OSR code to the start of a loop around it.
    pub peeled_nodes: usize,
    /// For each `VectorLoop`.
    pub kernels: Vec<Kernel>,
    /// What the viewer is to say of a node, where its operator does not tell.
    pub remarks: FxHashMap<Value, Annotation>,
    /// How far below rbp the interpreter's frames for this method and those inlined in it would reach.
    pub frames_bottom: i32,
    /// How far the part of them reaches that optimized code keeps: the lock records, and after OSR the first frame.
    pub reserved_bottom: i32,
}

#[derive(Default)]
pub struct Block {
    /// Phis first, and last the node that leaves the block.
    pub nodes: Vec<Value>,
    /// In the order of each phi's inputs.
    pub predecessors: Vec<BlockId>,
    pub successors: Vec<BlockId>,
    /// Only in the block that leads into a loop: the frames on the way in.
    pub loop_entry: Option<StateId>,
    /// It is for an exception, or the profile says that it seldom runs.
    pub is_rare: bool,
    /// For one side of a branch, how often the profile saw it taken.
    pub count: u64,
}

pub struct Node {
    pub operator: Operator,
    /// `None` if it has no result.
    pub kind: Option<Kind>,
    pub inputs: Vec<Value>,
    /// `None` for a constant or a virtual object, which belong to no block.
    pub block: Option<BlockId>,
    /// The op that it came from, which may be an inlined one: see `jit::decisions`.
    pub origin: u32,
    /// Present if the runtime can see the frame here.
    pub state: Option<StateId>,
    pub trap: Option<Trap>,
    pub hoisted: bool,
    /// For a call that no `Catch` follows.
    pub landing: Landing,
    /// A store that needs no barriers, or the allocation of its object: see `fresh_stores`.
    pub is_fresh: bool,
    /// What stands for this node now that it has been optimized away.
    replacement: Option<Value>,
}

/// What one interpreter frame would hold at some op.
#[derive(Clone)]
pub struct FrameState {
    pub method: MethodId,
    pub index: u32,
    /// Where its frame pointer would be, from rbp.
    pub fp_offset: i32,
    /// The locals, then the operand stack. A dead slot is `None`, as is the second of a long or double.
    pub slots: Vec<Option<Value>>,
    pub resume: Resume,
    pub caller: Option<StateId>,
    /// Each virtual object that the frames lead to. Only the innermost frame has these, and the next.
    pub objects: Vec<ObjectState>,
    /// The lock record and the object of each lock that is held here only as far as the bytecode goes.
    pub eliminated_locks: Vec<(i32, Value)>,
}

/// What a virtual object would hold at some op.
#[derive(Clone)]
pub struct ObjectState {
    pub object: Value,
    /// With their offsets. The rest are zero.
    pub fields: Vec<(u32, BasicType, Value)>,
}

impl Graph {
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() - 1)
    }

    /// Puts the node at the end of `block`.
    pub fn add_node(
        &mut self,
        block: BlockId,
        origin: u32,
        operator: Operator,
        kind: Option<Kind>,
        inputs: &[Value],
    ) -> Value {
        let value = self.new_node(block, origin, operator, kind, inputs);
        if self[block].nodes.is_empty() {
            self.order.push(block);
        }
        self[block].nodes.push(value);
        value
    }

    /// Puts the node just before the one that leaves `block`.
    pub fn add_before_end(
        &mut self,
        block: BlockId,
        origin: u32,
        operator: Operator,
        kind: Option<Kind>,
        inputs: &[Value],
    ) -> Value {
        let (value, end) = (self.new_node(block, origin, operator, kind, inputs), self[block].nodes.len() - 1);
        self[block].nodes.insert(end, value);
        value
    }

    /// A node that the caller will put among those of `block`.
    pub fn new_node(
        &mut self,
        block: BlockId,
        origin: u32,
        operator: Operator,
        kind: Option<Kind>,
        inputs: &[Value],
    ) -> Value {
        let value = self.constant(kind.unwrap_or(Kind::Int), 0);
        self[value] = Node { operator, kind, inputs: inputs.to_vec(), block: Some(block), origin, ..self[value] };
        value
    }

    /// The nodes that are in a block, in order.
    pub fn placed(&self) -> impl Iterator<Item = Value> {
        self.order.iter().flat_map(|&block| &self[block].nodes).copied()
    }

    /// Takes nodes that nothing uses out of their blocks.
    pub fn remove(&mut self, doomed: &[Value]) {
        for &value in doomed {
            let block = self[value].block.expect("the node is in a block");
            self[block].nodes.retain(|&other| other != value);
        }
    }

    pub fn constant(&mut self, kind: Kind, bits: u64) -> Value {
        self.nodes.push(Node {
            operator: Operator::Constant(bits),
            kind: Some(kind),
            inputs: Vec::new(),
            block: None,
            origin: 0,
            state: None,
            trap: None,
            hoisted: false,
            landing: Landing::Interpreter,
            is_fresh: false,
            replacement: None,
        });
        Value(self.nodes.len() - 1)
    }

    pub fn add_state(&mut self, state: FrameState) -> StateId {
        self.states.push(state);
        StateId(self.states.len() - 1)
    }

    pub fn link(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.push(to);
        self[to].predecessors.push(from);
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        if let Operator::Constant(bits) = self[value].operator { Some(bits) } else { None }
    }

    /// The value behind any guards on it.
    pub fn source(&self, value: Value) -> Value {
        match (self[value].operator, self[value].inputs.first()) {
            (Operator::Guard(_), Some(&input)) => self.source(input),
            _ => value,
        }
    }

    /// The object that the code embeds, if the value is one.
    pub fn object(&self, value: Value) -> Option<Oop> {
        if let Operator::Object(object) = self[self.source(value)].operator { Some(object) } else { None }
    }

    /// The class of an object that is known not to be null.
    pub fn exact_klass(&self, memory: &Memory, value: Value) -> Option<KlassId> {
        match self[value].operator {
            Operator::New(klass) | Operator::Guard(Check::Exact(klass)) => Some(klass),
            Operator::Object(object) => Some(memory.klass_id(object)),
            Operator::Guard(_) => self.exact_klass(memory, self[value].inputs[0]),
            _ => None,
        }
    }

    /// The node that reports a load or a store, if one does. The parser makes it just before.
    pub fn report_of(&self, access: Value) -> Option<Value> {
        let report = Value(access.0.checked_sub(1)?);
        matches!(self[report].operator, Operator::Access { of, .. } if of == access).then_some(report)
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self[block].nodes.iter().copied().take_while(|&value| self[value].operator == Operator::Phi)
    }

    /// Each phi of `to`, with the value that it takes on arrival from `from`.
    pub fn phi_inputs(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = (Value, Value)> {
        let edge = self[to].predecessors.iter().take_while(move |&&before| before != from).count();
        self.phis(to).map(move |phi| (phi, self[phi].inputs[edge]))
    }

    /// Innermost first.
    pub fn frames(&self, state: Option<StateId>) -> impl Iterator<Item = &FrameState> {
        std::iter::successors(state.map(|state| &self[state]), |frame| frame.caller.map(|caller| &self[caller]))
    }

    /// The values that deoptimizing at this node would need.
    pub fn state_values(&self, value: Value) -> impl Iterator<Item = Value> {
        let state = self[value].state.filter(|&state| self[state].resume != Resume::Never);
        self.values_in(state)
    }

    pub fn values_in(&self, state: Option<StateId>) -> impl Iterator<Item = Value> {
        self.frames(state).flat_map(|frame| {
            let fields = frame.objects.iter().flat_map(|object| &object.fields).map(|&(.., value)| value);
            let locked = frame.eliminated_locks.iter().map(|&(_, object)| object);
            frame.slots.iter().flatten().copied().chain(fields).chain(locked)
        })
    }

    pub fn uses(&self, value: Value) -> impl Iterator<Item = Value> {
        self[value].inputs.iter().copied().chain(self.state_values(value))
    }

    /// Takes effect everywhere at the next [`Graph::apply_replacements`].
    pub fn replace(&mut self, value: Value, with: Value) {
        self[value].replacement = Some(with);
    }

    pub fn resolved(&self, value: Value) -> Value {
        std::iter::successors(Some(value), |&value| self[value].replacement).last().unwrap_or(value)
    }

    pub fn apply_replacements(&mut self) {
        self.rewrite_uses(Self::resolved);
        let nodes = &self.nodes;
        self.blocks.iter_mut().for_each(|block| block.nodes.retain(|value| nodes[value.0].replacement.is_none()));
    }

    pub fn rewrite_uses(&mut self, rewrite: fn(&Self, Value) -> Value) {
        let rewritten: Vec<Value> = (0..self.nodes.len()).map(|number| rewrite(self, Value(number))).collect();
        let inputs = self.nodes.iter_mut().flat_map(|node| &mut node.inputs);
        let slots = self.states.iter_mut().flat_map(|state| {
            let fields = state.objects.iter_mut().flat_map(|object| &mut object.fields).map(|(.., value)| value);
            let locked = state.eliminated_locks.iter_mut().map(|(_, object)| object);
            state.slots.iter_mut().flatten().chain(fields).chain(locked)
        });
        inputs.chain(slots).for_each(|value| *value = rewritten[value.0]);
    }
}

impl Node {
    /// What the bytecode calls it, if it is a load or a check.
    pub fn operation(&self) -> Option<Operation> {
        match self.operator {
            Operator::Load(_) => Some(Operation::Load),
            _ => Operation::checked_for(self.trap?.reason),
        }
    }
}

macro_rules! index {
    ($($id:ty => $field:ident: $item:ty),*) => {$(
        impl Index<$id> for Graph {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }

        impl IndexMut<$id> for Graph {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0]
            }
        }
    )*};
}

index!(Value => nodes: Node, BlockId => blocks: Block, StateId => states: FrameState);
