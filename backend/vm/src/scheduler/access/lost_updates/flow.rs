//! Follows a value from the op that reads it to the op that writes its variable, by constant propagation with a taint.
//!
//! It starts from the frames as they were at the read, and takes only the branches that what it knows allows. It knows
//! nothing of the heap, so a value that is stored in a field and loaded again is not followed.

mod calls;
mod transfer;
mod value;

use std::collections::VecDeque;

use hotglass_classfile::{Code, InvokeKind, Kind, Member, Op};
use hotglass_trace::ids::MethodId;
use rustc_hash::FxHashMap;

pub use self::value::{Known, Masks, Taint, Value};

/// An analysis ends with what it has found after this many ops.
const MOST_STEPS: u32 = 20_000;
/// So many paths through one op are kept apart. Further ones are merged, so that every loop comes to an end.
const DISTINCT_PATHS: usize = 4;

/// A method, and the index of an op in it.
pub type Position = (MethodId, u32);
/// An op whose way on nothing known decides, and the index at which a path went on.
pub type Turn = (Position, u32);

pub trait Program<'a> {
    /// The op that made the read.
    fn read(&self) -> Position;
    /// Whether the optimizer may have merged the load at this op with the read, or moved the read away from it.
    fn shares_the_load(&self, load: Position) -> bool;
    /// The one method of the program's that a call can run.
    fn callee(&self, caller: Routine<'a>, kind: InvokeKind, member: &Member) -> Option<Routine<'a>>;
}

#[derive(Clone, Copy)]
pub struct Routine<'a> {
    pub id: MethodId,
    pub code: &'a Code,
    pub argument_slots: u16,
}

#[derive(Clone)]
pub struct Activation<'a> {
    pub routine: Routine<'a>,
    pub index: u32,
    /// The locals, then the operand stack. A caller's has its callee's arguments.
    pub slots: Vec<Value>,
}

/// The frames at the read, and the calls that lead to the write. Both begin with the same frame, their outermost.
pub struct Stretch<'a> {
    pub start: Vec<Activation<'a>>,
    pub route: Vec<(Routine<'a>, u32)>,
}

#[derive(Clone, Copy)]
pub struct Analysis<'q, 'a> {
    pub program: &'q dyn Program<'a>,
    pub stretch: &'q Stretch<'a>,
    /// What the read is taken to give.
    pub read: Known,
    /// An earlier path's, which are to be taken again.
    pub turns: Option<&'q [Turn]>,
    pub masks: Option<Masks>,
}

/// A path has come to the write.
pub struct Arrival {
    pub stored: Value,
    pub turns: Vec<Turn>,
}

#[derive(Clone)]
struct Path<'a> {
    /// Outermost first, and never empty.
    frames: Vec<Activation<'a>>,
    turns: Vec<Turn>,
}

struct Walk<'q, 'a> {
    analysis: Analysis<'q, 'a>,
    pending: VecDeque<Path<'a>>,
    /// For each stack of ops that has been jumped to, the slots of the paths that went on from there.
    seen: FxHashMap<Vec<Position>, Vec<Vec<Value>>>,
    arrivals: Vec<Arrival>,
    steps: u32,
}

impl Analysis<'_, '_> {
    /// Those with the fewest branches come first.
    pub fn arrivals(&self) -> Vec<Arrival> {
        let start = Path { frames: self.stretch.start.clone(), turns: Vec::new() };
        let mut walk = Walk {
            analysis: *self,
            pending: [start].into(),
            seen: FxHashMap::default(),
            arrivals: Vec::new(),
            steps: 0,
        };
        while let Some(path) = walk.pending.pop_front() {
            walk.follow(path);
        }
        walk.arrivals
    }
}

impl<'a> Walk<'_, 'a> {
    /// Up to the path's next jump. `None` if it ends without one.
    fn follow(&mut self, mut path: Path<'a>) -> Option<()> {
        while self.steps < MOST_STEPS {
            self.steps += 1;
            let (position, code) = (path.top().position(), path.top().routine.code);
            let op = *code.ops.get(position.1 as usize)?;
            if self.depth_on_route(&path) == Some(self.analysis.stretch.route.len()) {
                let stored = path.top_mut().pop_stored(op)?;
                self.arrivals.push(Arrival { stored, turns: path.turns });
                return None;
            } else if self.steps > 1 && self.is_at_start(&path) && position == self.analysis.program.read() {
                // To read again here would have replaced the read.
                return None;
            }
            if matches!(op, Op::Invoke(..) | Op::Throw) {
                self.enter_handlers(&path);
            }
            match op {
                Op::Goto(target) => return self.branch(path, Some(target)),
                Op::If(kind, condition, target) | Op::IfCompare(kind, condition, target) => {
                    let right =
                        if let Op::If(..) = op { Known::constant(kind, 0) } else { path.top_mut().pop(kind)?.known };
                    let holds = path.top_mut().pop(kind)?.known.satisfies(kind, condition, right);
                    return self.branch(path, holds.map(|holds| if holds { target } else { position.1 + 1 }));
                }
                Op::Switch(table) => {
                    let key = path.top_mut().pop(Kind::Int)?.known.bits();
                    return self.branch(path, key.map(|key| code.switches[table as usize].target(key as i32)));
                }
                Op::Invoke(kind, symbol) => self.call(&mut path, kind, symbol)?,
                Op::Return(kind) => path.return_to_caller(kind)?,
                Op::Throw | Op::Unsupported(_) => return None,
                _ => {
                    let is_load = matches!(op, Op::GetField(_) | Op::GetStatic(_) | Op::ArrayLoad(_));
                    let is_the_read = is_load && self.is_the_read(position);
                    path.execute(op, is_the_read.then_some(self.analysis.read), self.analysis.masks)?;
                    path.top_mut().index += 1;
                }
            }
        }
        None
    }

    fn is_the_read(&self, load: Position) -> bool {
        let program = self.analysis.program;
        self.steps == 1 && load == program.read() || program.shares_the_load(load)
    }

    fn is_at_start(&self, path: &Path) -> bool {
        path.positions().eq(self.analysis.stretch.start.iter().map(Activation::position))
    }

    /// How many frames the path has, if they all stand where those of the write do.
    fn depth_on_route(&self, path: &Path) -> Option<usize> {
        let route = self.analysis.stretch.route.get(..path.frames.len())?;
        path.positions().eq(route.iter().map(|&(routine, index)| (routine.id, index))).then_some(route.len())
    }

    /// Goes on at `target`, or at every successor if that is not known.
    fn branch(&mut self, path: Path<'a>, target: Option<u32>) -> Option<()> {
        if let Some(target) = target {
            self.jump(path, target);
            return Some(());
        }
        let position = path.top().position();
        let earlier = self.analysis.turns.unwrap_or_default();
        let is_free = earlier.iter().all(|&(at, _)| at != position);
        for target in path.top().routine.code.successors(position.1) {
            if is_free || earlier.contains(&(position, target)) {
                self.jump(path.turning(target), target);
            }
        }
        Some(())
    }

    fn enter_handlers(&mut self, path: &Path<'a>) {
        let (position, code) = (path.top().position(), path.top().routine.code);
        for handler in code.handlers_at(position.1) {
            if self.analysis.turns.is_none_or(|turns| turns.contains(&(position, handler.target))) {
                let mut caught = path.turning(handler.target);
                let slots = &mut caught.top_mut().slots;
                slots.truncate(code.max_locals.into());
                slots.push(Known::NotNull.into());
                self.jump(caught, handler.target);
            }
        }
    }

    fn jump(&mut self, mut path: Path<'a>, target: u32) {
        path.top_mut().index = target;
        let earlier = self.seen.entry(path.positions().collect()).or_default();
        if earlier.len() == DISTINCT_PATHS {
            let last = &earlier[DISTINCT_PATHS - 1];
            path.slots_mut().zip(last).for_each(|(slot, &other)| *slot = slot.merged(other));
        }
        let slots: Vec<Value> = path.slots_mut().map(|slot| *slot).collect();
        if !earlier.contains(&slots) {
            earlier.truncate(DISTINCT_PATHS - 1);
            earlier.push(slots);
            self.pending.push_back(path);
        }
    }
}

impl<'a> Path<'a> {
    fn top(&self) -> &Activation<'a> {
        self.frames.last().expect("a path has a frame")
    }

    fn top_mut(&mut self) -> &mut Activation<'a> {
        self.frames.last_mut().expect("a path has a frame")
    }

    fn positions(&self) -> impl Iterator<Item = Position> {
        self.frames.iter().map(Activation::position)
    }

    fn slots_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.frames.iter_mut().flat_map(|frame| &mut frame.slots)
    }

    fn turning(&self, target: u32) -> Self {
        let mut path = self.clone();
        path.turns.push((self.top().position(), target));
        path
    }
}

impl Activation<'_> {
    fn position(&self) -> Position {
        (self.routine.id, self.index)
    }
}
