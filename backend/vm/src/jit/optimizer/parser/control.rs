//! Branches, and the places where paths meet.

use hotglass_classfile::{Condition, Kind, SwitchTable};
use hotglass_trace::event::{TrapAction, TrapReason};

use super::{Next, Parser, Slots};
use crate::code::Resume;
use crate::jit::optimizer::graph::{BlockId, Check, Operator, Value};

/// How often a branch must have run before the side that it never took is left out.
const MATURE_BRANCH_COUNT: u64 = 40;
/// A side is rare if the other is taken so many times as often.
const RARE_BRANCH_ODDS: u64 = 30;

impl Parser<'_, '_> {
    /// Moves on to the op `index`, given where the last op went. False if nothing leads there.
    pub(super) fn arrive_at(&mut self, index: u32, previous: Next) -> bool {
        let is_header = self.flow.is_loop_header[index as usize];
        let runs_on = matches!(previous, Next::Op(next) if next == index) && !self.arrivals.contains_key(&index);
        if let (Next::Op(target), false) = (previous, runs_on) {
            self.jump(target);
        }
        self.index = index;
        self.origin = self.compilation.origin_beside(self.origin, index);
        if !runs_on {
            let Some(arrivals) = self.arrivals.remove(&index) else { return false };
            let slots = self.join(arrivals);
            self.take_slots(&slots);
        }
        if is_header {
            self.enter_loop();
        }
        true
    }

    /// Continues in a block that all of `arrivals` lead to, and gives its slots.
    pub(super) fn join(&mut self, mut arrivals: Vec<(BlockId, Slots)>) -> Slots {
        if let [(block, slots)] = arrivals.as_mut_slice() {
            self.block = *block;
            return std::mem::take(slots);
        }
        let merge = self.graph.add_block();
        for (block, _) in &arrivals {
            self.block = *block;
            self.go_to(merge);
        }
        self.block = merge;
        let merged = |slot: usize| {
            let inputs: Vec<Value> = arrivals.iter().map(|(_, slots)| slots[slot]).collect::<Option<_>>()?;
            let is_same = inputs.iter().all(|&input| input == inputs[0]);
            Some(if is_same { inputs[0] } else { self.add(Operator::Phi, self.graph[inputs[0]].kind, &inputs) })
        };
        (0..arrivals[0].1.len()).map(merged).collect()
    }

    /// What the loop will change is not known yet, so every live slot gets a phi.
    fn enter_loop(&mut self) {
        self.graph[self.block].loop_entry = Some(self.state(self.index, Resume::Op));
        let header = self.graph.add_block();
        self.go_to(header);
        self.block = header;
        let live = self.live_slots(self.index, self.top).into_iter();
        let phis: Slots =
            live.map(|slot| slot.map(|value| self.add(Operator::Phi, self.graph[value].kind, &[value]))).collect();
        self.take_slots(&phis);
        self.headers.insert(self.index, (header, phis));
    }

    /// Has the current block go on at the op `target`.
    pub(super) fn jump(&mut self, target: u32) {
        let slots = self.live_slots(target, self.top);
        if let Some((header, phis)) = self.headers.get(&target).cloned() {
            self.go_to(header);
            for (phi, value) in phis.into_iter().zip(slots).filter_map(|(phi, value)| phi.zip(value)) {
                self.graph[phi].inputs.push(value);
            }
        } else if (self.first_position..=self.flow.position[self.index as usize])
            .contains(&self.flow.position[target as usize])
        {
            // A back edge of a loop that was entered only from the side.
            let source = std::mem::replace(&mut self.index, target);
            self.leave_to_interpreter();
            self.index = source;
        } else {
            self.arrivals.entry(target).or_default().push((self.block, slots));
        }
    }

    pub(super) fn branch(&mut self, kind: Kind, condition: Condition, operands: [Value; 2], target: u32) -> Next {
        // A branch on the result of a comparison can compare for itself.
        let compared = self.graph[operands[0]].inputs.clone();
        let (check, operands) = match (self.graph[operands[0]].operator, self.graph.bits(operands[1])) {
            (Operator::Compare(Kind::Long, _), Some(0)) => (Check::Compare(Kind::Long, condition), compared),
            (Operator::Compare(kind, unordered), Some(0)) => {
                (Check::Floating(kind, condition, condition.holds(unordered.into(), 0)), compared)
            }
            _ => (Check::Compare(kind, condition), operands.to_vec()),
        };
        let next = self.index + 1;
        if let Some(is_taken) = self.outcome(check, &operands) {
            return Next::Op(if is_taken { target } else { next });
        }
        let counts = self.compilation.profile(self.method).map_or((0, 0), |profile| profile.branch_counts(self.index));
        let (seen, unseen, check) = match counts {
            (MATURE_BRANCH_COUNT.., 0) if self.may_speculate(TrapReason::UnstableIf) => (target, next, check),
            (0, MATURE_BRANCH_COUNT..) if self.may_speculate(TrapReason::UnstableIf) => (next, target, check.negated()),
            (taken, not_taken) => {
                let operator = if let Check::Compare(kind, condition) = check {
                    Operator::Branch(kind, condition)
                } else {
                    Operator::Test(check)
                };
                let sides = self.split(operator, &operands, 2);
                for (side, index, count, other) in
                    [(sides[0], target, taken, not_taken), (sides[1], next, not_taken, taken)]
                {
                    self.graph[side].is_rare = count.max(1) * RARE_BRANCH_ODDS < other;
                    (self.block, self.graph[side].count) = (side, count);
                    self.jump(index);
                }
                return Next::Nowhere;
            }
        };
        if let Check::Compare(Kind::Int, condition) = check
            && self.is_test_of_counter(condition, operands[0])
        {
            let sides = self.split(Operator::Branch(Kind::Int, condition), &operands, 2);
            self.block = sides[1];
            self.trap(TrapReason::UnstableIf, TrapAction::Reinterpret);
            let trap = self.graph[sides[1]].nodes[0];
            (self.block, self.graph[trap].state) = (sides[0], Some(self.state(unseen, Resume::Op)));
            return Next::Op(seen);
        }
        let guard = self.guard_with(check, &operands, TrapReason::UnstableIf, TrapAction::Reinterpret);
        self.graph[guard].state = Some(self.state(unseen, Resume::Op));
        Next::Op(seen)
    }

    /// Such a test stays a branch even if the loop has never ended, so that the loop is known for a counted one.
    fn is_test_of_counter(&self, condition: Condition, operand: Value) -> bool {
        !matches!(condition, Condition::Equal | Condition::NotEqual)
            && self.headers.values().any(|(header, phis)| *header == self.block && phis.contains(&Some(operand)))
    }

    pub(super) fn switch(&mut self, table: &SwitchTable) -> Next {
        let key = self.pop(Kind::Int);
        if let Some(bits) = self.graph.bits(key) {
            return Next::Op(table.target(bits as i32));
        }
        let mut targets = vec![table.default];
        let numbered = |&(key, target): &(i32, u32)| {
            if !targets.contains(&target) {
                targets.push(target);
            }
            (key, targets.iter().take_while(|&&known| known != target).count() as u32)
        };
        let cases = table.cases.iter().map(numbered).collect();
        self.graph.switches.push(cases);
        let sides = self.split(Operator::Switch(self.graph.switches.len() - 1), &[key], targets.len());
        for (side, target) in sides.into_iter().zip(targets) {
            self.block = side;
            self.jump(target);
        }
        Next::Nowhere
    }

    /// Ends the block. Each way out gets a block of its own, which is where the moves for phis will go.
    pub(super) fn split(&mut self, operator: Operator, inputs: &[Value], ways: usize) -> Vec<BlockId> {
        self.add(operator, None, inputs);
        let sides: Vec<BlockId> = (0..ways).map(|_| self.graph.add_block()).collect();
        sides.iter().for_each(|&side| self.graph.link(self.block, side));
        sides
    }

    fn go_to(&mut self, target: BlockId) {
        self.add(Operator::Goto, None, &[]);
        self.graph.link(self.block, target);
    }

    fn take_slots(&mut self, slots: &Slots) {
        self.slots[..slots.len()].copy_from_slice(slots);
        self.top = slots.len();
    }
}
