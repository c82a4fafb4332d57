//! Value numbering: a node goes if its result is known, or was computed on every path that leads to it.

use hotglass_classfile::{BasicType, Condition, Kind};
use rustc_hash::FxHashMap;

use super::graph::{Check, Graph, Operator, Place, Value};
use super::loops::Dominators;
use crate::arithmetic;
use crate::jit::compilation::Compilation;
use crate::oops::KlassId;

/// An input, compared by its bits if it is a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Input {
    Constant(u64),
    Value(Value),
}

/// A value that memory is known to hold.
#[derive(Clone)]
struct Contents {
    place: Place,
    address: Vec<Input>,
    value: Value,
}

struct Numbering<'p> {
    compilation: &'p Compilation<'p>,
    graph: &'p mut Graph,
    dominators: &'p Dominators,
    computed: FxHashMap<(Operator, Option<Kind>, Vec<Input>), Vec<Value>>,
}

pub fn run(compilation: &Compilation, graph: &mut Graph, dominators: &Dominators) {
    let mut known_at_end: Vec<Vec<Contents>> = vec![Vec::new(); graph.blocks.len()];
    let order = graph.order.clone();
    let mut numbering = Numbering { compilation, graph, dominators, computed: FxHashMap::default() };
    for block in order {
        // What memory holds is forgotten where paths meet.
        let mut known = match numbering.graph[block].predecessors[..] {
            [only] => known_at_end[only.0].clone(),
            _ => Vec::new(),
        };
        for value in numbering.graph[block].nodes.clone() {
            let graph = &mut *numbering.graph;
            graph[value].inputs = graph[value].inputs.iter().map(|&input| graph.resolved(input)).collect();
            let same = numbering.folded(value).or_else(|| numbering.recomputed(value));
            if let Some(same) = same.or_else(|| numbering.reloaded(value, &mut known)) {
                numbering.graph.replace(value, same);
            }
        }
        known_at_end[block.0] = known;
    }
    graph.apply_replacements();
}

impl Numbering<'_> {
    fn folded(&mut self, value: Value) -> Option<Value> {
        let (graph, node) = (&*self.graph, &self.graph[value]);
        let bits = |input: usize| graph.bits(graph.source(node.inputs[input]));
        let kind = node.kind?;
        let result = match node.operator {
            Operator::Guard(check) => return self.holds(check, &node.inputs).then(|| node.inputs[0]),
            Operator::Binary(op) => arithmetic::binary(kind, op, bits(0)?, bits(1)?)?,
            Operator::Negate => arithmetic::negate(kind, bits(0)?),
            Operator::Convert(from, to) => arithmetic::convert(from, to, bits(0)?),
            Operator::Compare(kind, unordered) => arithmetic::compare(kind, bits(0)?, bits(1)?, unordered),
            Operator::InstanceOf(klass) => self.is_instance(node.inputs[0], klass)?.into(),
            Operator::ArrayLength => match graph[node.inputs[0]].operator {
                Operator::Object(array) => self.compilation.env.memory.array_length(array).into(),
                Operator::New(_) => return Some(graph[node.inputs[0]].inputs[0]),
                _ => return None,
            },
            _ => return None,
        };
        Some(self.graph.constant(kind, result))
    }

    fn holds(&self, check: Check, inputs: &[Value]) -> bool {
        let bits = |input: usize| self.graph.bits(inputs[input]);
        match check {
            Check::Compare(Kind::Reference, Condition::NotEqual) => bits(1) == Some(0) && self.is_non_null(inputs[0]),
            Check::Compare(kind, condition) => bits(0).zip(bits(1)).is_some_and(|(left, right)| {
                condition.holds(arithmetic::signed(kind, left), arithmetic::signed(kind, right))
            }),
            Check::Below => bits(0).zip(bits(1)).is_some_and(|(index, length)| (index as u32) < length as u32),
            Check::Exact(klass) => self.graph.exact_klass(self.compilation.env.memory, inputs[0]) == Some(klass),
            Check::Cast(klass) => bits(0).is_some() || self.is_instance(inputs[0], klass) == Some(true),
            Check::Storable => bits(0).is_some(),
            Check::Locked(_) | Check::Stress => false,
        }
    }

    fn is_non_null(&self, value: Value) -> bool {
        let (node, method) = (&self.graph[value], self.compilation.method);
        match node.operator {
            Operator::New(_) | Operator::Object(_) | Operator::Root(_) | Operator::Execute => true,
            Operator::Guard(Check::Compare(_, Condition::NotEqual)) if self.graph.bits(node.inputs[1]).is_some() => {
                true
            }
            Operator::Guard(_) => self.is_non_null(node.inputs[0]),
            Operator::Parameter(offset) => {
                !method.is_static() && self.compilation.osr_index.is_none() && offset == method.body().layout.local(0)
            }
            _ => false,
        }
    }

    fn is_instance(&self, value: Value, of: KlassId) -> Option<bool> {
        let (metaspace, memory) = (self.compilation.env.metaspace, self.compilation.env.memory);
        Some(metaspace.is_subtype(metaspace.klass(self.graph.exact_klass(memory, value)?), metaspace.klass(of)))
    }

    fn recomputed(&mut self, value: Value) -> Option<Value> {
        let node = &self.graph[value];
        if !node.operator.is_pure() && !matches!(node.operator, Operator::InitBarrier(_)) {
            return None;
        }
        let equals = self.computed.entry((node.operator, node.kind, key(self.graph, &node.inputs))).or_default();
        let comes_first = |equal: &Value| {
            self.graph[*equal].block.zip(node.block).is_some_and(|(one, other)| self.dominators.dominates(one, other))
        };
        let earlier = equals.iter().copied().find(comes_first);
        equals.extend(earlier.is_none().then_some(value));
        earlier
    }

    /// Keeps `known` up to date, and answers a load from it.
    fn reloaded(&self, value: Value, known: &mut Vec<Contents>) -> Option<Value> {
        let node = &self.graph[value];
        known.retain(|contents| !node.operator.overwrites(contents.place));
        let (place, address, value) = match (node.operator, node.inputs.split_last()) {
            (Operator::Load(place), _) => (place, key(self.graph, &node.inputs), value),
            // A store of a byte, char or short drops bits, so what it leaves is not its input.
            (Operator::Store(place), Some((&stored, address))) if place.basic_type.size() >= BasicType::Int.size() => {
                (place, key(self.graph, address), stored)
            }
            _ => return None,
        };
        let earlier = known.iter().find(|contents| contents.place == place && contents.address == address);
        let earlier = earlier.map(|contents| contents.value);
        if earlier.is_none() && !place.is_volatile {
            known.push(Contents { place, address, value });
        }
        earlier
    }
}

fn key(graph: &Graph, inputs: &[Value]) -> Vec<Input> {
    inputs.iter().map(|&input| graph.bits(input).map_or(Input::Value(input), Input::Constant)).collect()
}
