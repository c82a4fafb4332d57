//! Vectorization (HotSpot's SuperWord). A counted loop that does the same to each element of some arrays gets a
//! vector loop in front of it, which takes as many of its rounds as fill whole vectors. The loop itself does the rest.
//!
//! It comes after `range_checks`, and takes only a loop in which no check and no branch is left.

use hotglass_classfile::{BasicType, BinaryOp, Condition, Kind};
use rustc_hash::FxHashMap;

use super::counted_loops::{CountedLoop, offset_from};
use super::graph::{Base, BlockId, Graph, Operator, Value};
use super::intrinsics::Numeric;
use super::kernel::{Kernel, MAX_STREAMS, MAX_VECTORS, Step};
use super::loops::{Dominators, Loop};
use crate::jit::compilation::Compilation;
use crate::jit::decisions::Decision;
use crate::jit::masm::has_packed;

/// A loop that the profile says is shorter than so many vectors would not earn back the cost of setting them up.
const LEAST_VECTORS: u64 = 3;

/// The elements that an access goes through: those of `array` at the counter plus or minus an offset.
#[derive(Clone, Copy)]
struct Stream {
    array: Value,
    offset: (BinaryOp, Value),
    element: BasicType,
    is_written: bool,
}

/// Turns the nodes of a loop into the steps of a kernel.
struct Translator<'p> {
    graph: &'p mut Graph,
    found: &'p Loop,
    counter: Value,
    kernel: Kernel,
    streams: Vec<Stream>,
    invariants: Vec<Value>,
    /// The step that computes each value for a whole vector.
    vectors: FxHashMap<Value, usize>,
}

pub fn run(compilation: &Compilation, graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) {
    for found in loops.iter().filter(|_| compilation.env.flags.use_super_word) {
        if let Some((at, lanes)) = vectorize(graph, dominators, found) {
            compilation.decide(Decision::Vectorized { at, lanes });
        }
    }
}

/// Gives the origin of the loop's test, and how many of its rounds are now done at once.
fn vectorize(graph: &mut Graph, dominators: &Dominators, found: &Loop) -> Option<(u32, u32)> {
    let ((before, _), counted) = (found.entry(graph)?, CountedLoop::of(graph, dominators, found)?);
    let counts_up = matches!(counted.condition, Condition::Less | Condition::LessOrEqual)
        && counted.stride.0 == BinaryOp::Add
        && graph.bits(counted.stride.1) == Some(1);
    let test = *graph[found.header].nodes.last().filter(|_| counts_up && found.latches.len() == 1)?;
    let in_loop = |value: &Value| found.defines(graph, *value) && graph[*value].operator != Operator::Phi;
    let body: Vec<Value> = graph.placed().filter(|value| in_loop(value) && *value != test).collect();
    let lane = body.iter().find_map(|&value| match graph[value].operator {
        Operator::Load(place) | Operator::Store(place) => Some(place.basic_type),
        _ => None,
    })?;
    let reduction = match graph.phis(found.header).filter(|&phi| phi != counted.counter).collect::<Vec<_>>()[..] {
        [] => None,
        [phi] => Some(phi),
        _ => return None,
    };

    let (kernel, origin) = (Kernel::new(lane), graph[test].origin);
    let (lanes, (streams, invariants, vectors)) = (kernel.lanes(), Default::default());
    let rounds = graph[counted.body].count;
    let all_sides: u64 = graph[found.header].successors.iter().map(|&side| graph[side].count).sum();
    if rounds < (all_sides - rounds) * LEAST_VECTORS * u64::from(lanes) {
        return None;
    }
    let mut translator = Translator { graph, found, counter: counted.counter, kernel, streams, invariants, vectors };
    body.into_iter().try_for_each(|value| translator.translate(value))?;
    reduction.map_or(Some(()), |phi| translator.reduce(phi))?;
    translator.insert(before, origin, counted, reduction).then_some((origin, lanes))
}

impl Translator<'_> {
    /// `None` if the node stands in the way. A computation with no vector form does so only if an effect needs it.
    fn translate(&mut self, value: Value) -> Option<()> {
        let (operator, inputs) = (self.graph[value].operator, self.graph[value].inputs.clone());
        let vector = match operator {
            Operator::Poll | Operator::Goto => None,
            Operator::Load(place) if place.base == Base::Element => {
                let stream = self.stream(&inputs, place.basic_type, false)?;
                Some(self.kernel.add(Step::Load { stream }))
            }
            Operator::Store(place) if place.base == Base::Element => {
                let (stream, from) = (self.stream(&inputs, place.basic_type, true)?, self.vector(inputs[2])?);
                self.kernel.add(Step::Store { stream, from });
                None
            }
            Operator::Guard(_) => return None,
            _ if operator.is_pure() => self.compute(value, operator, &inputs),
            _ => return None,
        };
        self.vectors.extend(vector.map(|vector| (value, vector)));
        self.kernel.origins.resize(self.kernel.steps.len(), self.graph[value].origin);
        Some(())
    }

    fn compute(&mut self, value: Value, operator: Operator, inputs: &[Value]) -> Option<usize> {
        let lane = self.lane_for(self.graph[value].kind?)?;
        let is_known = |input: &Value| self.vectors.contains_key(input) || !self.found.defines(self.graph, *input);
        let step = match Some(operator).filter(|_| inputs.iter().all(is_known))? {
            Operator::Convert(Kind::Int, to) if to.kind() == Kind::Int && to.size() >= lane.size() => {
                return self.vector(inputs[0]);
            }
            Operator::Binary(op) if !has_packed(lane, op) => return None,
            Operator::Binary(op @ (BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr)) => {
                Step::Shift { lane, op, count: self.graph.bits(inputs[1])?, left: self.vector(inputs[0])? }
            }
            Operator::Binary(op) => {
                Step::Binary { lane, op, left: self.vector(inputs[0])?, right: self.vector(inputs[1])? }
            }
            Operator::Numeric(Numeric::SquareRoot) => Step::SquareRoot { of: self.vector(inputs[0])? },
            _ => return None,
        };
        Some(self.kernel.add(step))
    }

    /// `phi` must gather integers, in a way that does not depend on their order.
    fn reduce(&mut self, phi: Value) -> Option<()> {
        let next = self.graph[phi].inputs[1];
        let lane =
            self.lane_for(self.graph[phi].kind?).filter(|lane| matches!(lane, BasicType::Int | BasicType::Long))?;
        let Operator::Binary(op @ (BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor)) = self.graph[next].operator else {
            return None;
        };
        let term = self.graph[next].inputs[1 - self.graph[next].inputs.iter().position(|&input| input == phi)?];
        let from = self.vector(term)?;
        self.kernel.add(Step::Accumulate { lane, op, from });
        self.kernel.origins.resize(self.kernel.steps.len(), self.graph[next].origin);
        Some(())
    }

    /// The type of the lanes in which a value of this kind is computed. All are equally wide.
    fn lane_for(&self, kind: Kind) -> Option<BasicType> {
        let (own, element) = (BasicType::from(kind), self.kernel.element);
        let is_narrowed = kind == Kind::Int && element.kind() == Kind::Int;
        if is_narrowed {
            Some(element)
        } else {
            Some(own).filter(|_| kind != Kind::Reference && own.size() == element.size())
        }
    }

    fn vector(&mut self, value: Value) -> Option<usize> {
        if !self.found.defines(self.graph, value) && !self.vectors.contains_key(&value) {
            self.vectors.insert(value, self.kernel.add(Step::Broadcast { invariant: self.invariants.len() }));
            self.invariants.push(value);
        }
        self.vectors.get(&value).copied()
    }

    /// `inputs` are those of a load or a store.
    fn stream(&mut self, inputs: &[Value], element: BasicType, is_written: bool) -> Option<usize> {
        let is_fit = element != BasicType::Reference && element.size() == self.kernel.element.size();
        let array = Some(inputs[0]).filter(|&array| is_fit && !self.found.defines(self.graph, array))?;
        let stream = Stream {
            array,
            offset: offset_from(self.graph, self.found, self.counter, inputs[1])?,
            element,
            is_written,
        };
        let known = self.streams.iter().position(|other| other.array == array && self.are_in_step(*other, stream));
        let number = known.unwrap_or(self.streams.len());
        self.streams.extend(known.is_none().then_some(stream));
        self.streams[number].is_written |= is_written;
        Some(number)
    }

    fn are_in_step(&self, Stream { offset: one, .. }: Stream, Stream { offset: other, .. }: Stream) -> bool {
        let constant = |(op, offset): (BinaryOp, Value)| Some((op, self.graph.bits(offset)?));
        one == other || constant(one).is_some_and(|one| Some(one) == constant(other))
    }

    /// Puts the vector loop at the end of `block`, and has the loop start where that ends. False if registers are lacking.
    fn insert(mut self, block: BlockId, origin: u32, counted: CountedLoop, reduction: Option<Value>) -> bool {
        if self.streams.len() > MAX_STREAMS || self.kernel.steps.len() > MAX_VECTORS {
            return false;
        }
        // Two streams may be parts of one array, so that a round reads what one just before has written.
        let may_collide = |&(one, other): &(usize, usize)| {
            let (one, other) = (self.streams[one], self.streams[other]);
            one.element == other.element && (one.is_written || other.is_written) && !self.are_in_step(one, other)
        };
        let pairs = (0..self.streams.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let rivals: Vec<(usize, usize)> = pairs.filter(may_collide).collect();

        let (graph, lanes) = (self.graph, self.kernel.lanes());
        let mut add = |operator, kind, inputs: &[Value]| graph.add_before_end(block, origin, operator, kind, inputs);
        let start_of = |&Stream { array, offset: (op, offset), .. }: &Stream| {
            [array, add(Operator::Binary(op), Some(Kind::Int), &[counted.start, offset])]
        };
        let starts: Vec<[Value; 2]> = self.streams.iter().map(start_of).collect();
        let tests = rivals.into_iter().flat_map(|(one, other)| [starts[one], starts[other]]).flatten();
        let bounds: Vec<Value> = [counted.start, counted.limit].into_iter().chain(tests).collect();
        let rounds = add(Operator::VectorRounds { lanes }, Some(Kind::Int), &bounds);
        let inputs = [&[rounds], starts.as_flattened(), &self.invariants].concat();
        let (operator, kind) = (Operator::VectorLoop(graph.kernels.len()), reduction.and_then(|phi| graph[phi].kind));
        let result = graph.add_before_end(block, origin, operator, kind, &inputs);
        self.kernel.streams = starts.len();
        graph.kernels.push(self.kernel);

        for (phi, done) in [(counted.counter, rounds)].into_iter().chain(reduction.map(|phi| (phi, result))) {
            let (operator, kind, start) = (graph[graph[phi].inputs[1]].operator, graph[phi].kind, graph[phi].inputs[0]);
            graph[phi].inputs[0] = graph.add_before_end(block, origin, operator, kind, &[start, done]);
        }
        true
    }
}
