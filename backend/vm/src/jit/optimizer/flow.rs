//! What the parser must know about a method's ops before it starts.

use hotglass_classfile::{Code, Kind, Op};

use crate::oops::Method;

/// HotSpot leaves methods of more than 8000 bytes to the interpreter; we leave them to the baseline compiler.
const HUGE_METHOD_BYTES: u32 = 8000;
const MAX_LOCALS_TIMES_OPS: usize = 1 << 20;

pub struct Flow {
    /// The reachable ops, handlers included, in reverse postorder: each after all that lead to it, back edges aside.
    pub order: Vec<u32>,
    /// For each op, its place in `order`.
    pub position: Vec<usize>,
    /// For each op, whether a back edge leads to it.
    pub is_loop_header: Vec<bool>,
    /// For each op and local, the kind of its value if some later op will read it, a handler's included.
    pub live_locals: Vec<Vec<Option<Kind>>>,
}

impl Flow {
    /// `None` if the method is too large.
    pub fn of(method: &Method) -> Option<Self> {
        let (code, locals) = (&method.code, usize::from(method.body().layout.locals));
        if code.size() > HUGE_METHOD_BYTES || locals * code.ops.len() > MAX_LOCALS_TIMES_OPS {
            return None;
        }
        let (order, is_loop_header) = walk(code);
        let mut position = vec![0; code.ops.len()];
        order.iter().enumerate().for_each(|(place, &index)| position[index as usize] = place);
        Some(Self { order, position, is_loop_header, live_locals: live_locals(method, locals) })
    }
}

/// Depth first, and the highest successor first, so that the order comes out close to the bytecode's own.
fn walk(code: &Code) -> (Vec<u32>, Vec<bool>) {
    let ascending_successors = |index| {
        let mut successors = code.successors(index);
        if code.ops[index as usize].can_throw() {
            successors.extend(code.handlers_at(index).map(|handler| handler.target));
        }
        successors.sort_unstable();
        (index, successors)
    };
    let [mut seen, mut finished, mut is_loop_header] = std::array::from_fn(|_| vec![false; code.ops.len()]);
    let (mut path, mut order) = (vec![ascending_successors(0)], Vec::new());
    seen[0] = true;
    while let Some((index, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut seen[next as usize], true) => path.push(ascending_successors(next)),
            Some(next) => is_loop_header[next as usize] |= !finished[next as usize],
            None => {
                finished[*index as usize] = true;
                order.push(*index);
                path.pop();
            }
        }
    }
    order.reverse();
    (order, is_loop_header)
}

fn live_locals(method: &Method, locals: usize) -> Vec<Vec<Option<Kind>>> {
    let code = &method.code;
    let mut live = vec![vec![None; locals]; code.ops.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for index in (0..code.ops.len() as u32).rev().filter(|&index| method.body().is_reachable(index)) {
            let op = code.ops[index as usize];
            let handlers = code.handlers_at(index).filter(|_| op.can_throw()).map(|handler| handler.target);
            let mut before = vec![None; locals];
            for next in code.successors(index).into_iter().chain(handlers) {
                before.iter_mut().zip(&live[next as usize]).for_each(|(local, later)| *local = local.or(*later));
            }
            match op {
                Op::Load(kind, slot) => before[usize::from(slot)] = Some(kind),
                Op::Increment(slot, _) => before[usize::from(slot)] = Some(Kind::Int),
                Op::Store(_, slot) => before[usize::from(slot)] = None,
                _ => {}
            }

            changed |= before != live[index as usize];
            live[index as usize] = before;
        }
    }
    live
}
