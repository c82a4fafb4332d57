//! Branches, and the places where paths meet.

use hotglass_classfile::{Condition, Kind, SwitchTable};
use hotglass_trace::event::{TrapAction, TrapReason};

use super::{Next, Parser, Slots};
use crate::arithmetic;
use crate::code::Resume;
use crate::jit::optimizer::graph::{BlockId, Check, Operator, Value};

/// How often a branch must have run before the side that it never took is left out.
const MATURE_BRANCH_COUNT: u64 = 40;

impl Parser<'_, '_> {
    /// Moves on to the op `index`, given where the last op went. False if nothing leads there.
    pub(super) fn arrive_at(&mut self, index: u32, previous: Next) -> bool {
        let is_header = self.flow.is_loop_header[index as usize];
        let runs_on = matches!(previous, Next::Op(next) if next == index) && !self.arrivals.contains_key(&index);
        if let (Next::Op(target), false) = (previous, runs_on) {
            self.jump(target);
        }
        self.index = index;
        if self.caller.is_none() {
            self.origin = index;
        }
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
        } else if self.flow.position[target as usize] <= self.flow.position[self.index as usize] {
            // A back edge of a loop that was entered only from the side, as on-stack replacement can make happen.
            let source = std::mem::replace(&mut self.index, target);
            self.leave_to_interpreter();
            self.index = source;
        } else {
            self.arrivals.entry(target).or_default().push((self.block, slots));
        }
    }

    pub(super) fn branch(&mut self, kind: Kind, condition: Condition, operands: [Value; 2], target: u32) -> Next {
        let (kind, operands) = match (self.graph[operands[0]].operator, self.graph.bits(operands[1])) {
            (Operator::Compare(Kind::Long, _), Some(0)) => (Kind::Long, self.graph[operands[0]].inputs.clone()),
            _ => (kind, operands.to_vec()),
        };
        let next = self.index + 1;
        if let (Some(left), Some(right)) = (self.graph.bits(operands[0]), self.graph.bits(operands[1])) {
            let is_taken = condition.holds(arithmetic::signed(kind, left), arithmetic::signed(kind, right));
            return Next::Op(if is_taken { target } else { next });
        }
        let profile = self.compilation.profile(self.method).filter(|_| self.may_speculate(TrapReason::UnstableIf));
        let (seen, unseen, condition) = match profile.map(|profile| profile.branch_counts(self.index)) {
            Some((MATURE_BRANCH_COUNT.., 0)) => (target, next, condition),
            Some((0, MATURE_BRANCH_COUNT..)) => (next, target, condition.negated()),
            _ => return self.fork(Operator::Branch(kind, condition), &operands, &[target, next]),
        };
        let check = Check::Compare(kind, condition);
        let guard = self.guard_with(check, &operands, TrapReason::UnstableIf, TrapAction::Reinterpret);
        self.graph[guard].state = Some(self.state(unseen, Resume::Op));
        Next::Op(seen)
    }

    pub(super) fn switch(&mut self, table: &SwitchTable) -> Next {
        let key = self.pop(Kind::Int);
        let mut targets = vec![table.default];
        let numbered = |&(key, target): &(i32, u32)| {
            if !targets.contains(&target) {
                targets.push(target);
            }
            (key, targets.iter().take_while(|&&known| known != target).count() as u32)
        };
        let cases = table.cases.iter().map(numbered).collect();
        self.graph.switches.push(cases);
        self.fork(Operator::Switch(self.graph.switches.len() - 1), &[key], &targets)
    }

    /// Each way out gets a block of its own, which is where the moves for phis will go.
    fn fork(&mut self, operator: Operator, inputs: &[Value], targets: &[u32]) -> Next {
        self.add(operator, None, inputs);
        let from = self.block;
        for &target in targets {
            self.block = self.graph.add_block();
            self.graph.link(from, self.block);
            self.jump(target);
        }
        Next::Nowhere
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
