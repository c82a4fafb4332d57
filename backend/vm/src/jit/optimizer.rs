//! The optimizing compiler: our small counterpart of C2. Each step has a module, and runs in this order.
//!
//! | Step | Does |
//! |---|---|
//! | `flow` | orders a method's ops, and finds its loops and live locals |
//! | `parser` | turns ops into a `graph` in SSA form, inlining calls and making guards of what the profile never saw |
//! | `numbering` | folds constants, and computes each value and each check only once |
//! | `hoisting` | moves what a loop does not change to before the loop |
//! | `cleanup` | drops needless phis, and values that nothing uses |
//! | `allocator` | gives each value a register or a stack slot, going by `liveness` |
//! | `emitter` | writes machine code, and the sites from which a frame can be rebuilt for the interpreter |
//!
//! The code has no paths for exceptions or for anything else that is rare: there it deoptimizes.

mod allocator;
mod cleanup;
mod emitter;
mod flow;
mod graph;
mod hoisting;
mod liveness;
mod loops;
mod numbering;
mod parser;
#[cfg(test)]
mod tests;

use super::compilation::Compilation;
use crate::code::CompiledCode;

/// `None` if the method is too large.
pub fn compile(compilation: &Compilation) -> Option<CompiledCode> {
    let mut graph = parser::parse(compilation)?;
    cleanup::remove_trivial_phis(&mut graph);
    let dominators = loops::Dominators::of(&graph);
    let loops = loops::find(&graph, &dominators);
    numbering::run(compilation, &mut graph, &dominators);
    hoisting::run(compilation, &mut graph, &dominators, &loops);
    numbering::run(compilation, &mut graph, &dominators);
    cleanup::remove_dead_values(&mut graph);
    let liveness = liveness::Liveness::of(&graph);
    let allocation = allocator::allocate(&graph, &liveness, &loops, compilation.env.lock_code);
    Some(emitter::emit(compilation, &graph, &liveness, &allocation, &loops))
}
