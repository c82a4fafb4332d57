//! The optimizing compiler: our small counterpart of C2. Each step has a module, and runs in this order.
//!
//! | Step | Does |
//! |---|---|
//! | `flow` | orders a method's ops, and finds its loops and live locals |
//! | `parser` | turns ops into a `graph` in SSA form, inlining calls and `intrinsics`, and making guards of what the profile never saw |
//! | `numbering` | computes each value and each check only once, and not at all if `folding` knows it |
//! | `escape` | finds the objects that stay in this code, for `scalar_replacement` and for `locks` to elide |
//! | `locks` | also removes nested locks, and joins adjacent ones |
//! | `hoisting` | moves what a loop does not change to before the loop |
//! | `range_checks` | checks the two ends of one of the `counted_loops` in place of each index |
//! | `division` | multiplies where the bytecode divides by a constant |
//! | `cleanup` | drops needless phis, and values that nothing uses |
//! | `vectors` | does the rounds of a simple loop several at a time, as a `kernel` |
//! | `fresh_stores` | spares a new object G1's barriers |
//! | `layout` | puts rare blocks last |
//! | `allocator` | gives each value a register or a stack slot, going by `liveness` |
//! | `emitter` | writes machine code, and the sites from which a frame can be rebuilt for the interpreter |
//!
//! The code has no paths for what has not happened yet, an exception for one: there it deoptimizes.

mod allocator;
mod cleanup;
mod counted_loops;
mod division;
mod emitter;
mod escape;
mod flow;
mod folding;
mod fresh_stores;
mod graph;
mod hoisting;
mod intrinsics;
mod kernel;
mod layout;
mod liveness;
mod locks;
mod loops;
mod numbering;
mod parser;
mod range_checks;
mod scalar_replacement;
#[cfg(test)]
mod tests;
mod vectors;

use super::compilation::Compilation;
use crate::code::CompiledCode;

/// `None` if the method is too large.
pub fn compile(compilation: &Compilation) -> Option<CompiledCode> {
    let mut graph = parser::parse(compilation)?;
    cleanup::remove_trivial_phis(&mut graph);
    let dominators = loops::Dominators::of(&graph);
    let loops = loops::find(&graph, &dominators);
    numbering::run(compilation, &mut graph, &dominators);
    // A search must see every lock and every access that the bytecode has.
    if !compilation.env.has_schedule {
        escape::run(compilation, &mut graph, &dominators);
        locks::eliminate_nested(compilation, &mut graph);
        locks::coarsen(compilation, &mut graph);
    }
    hoisting::run(compilation, &mut graph, &dominators, &loops);
    range_checks::run(compilation, &mut graph, &dominators, &loops);
    division::run(&mut graph);
    numbering::run(compilation, &mut graph, &dominators);
    cleanup::remove_dead_values(&mut graph);
    if !compilation.env.has_schedule {
        vectors::run(compilation, &mut graph, &dominators, &loops);
    }
    fresh_stores::run(compilation, &mut graph);
    layout::spread_rarity(&mut graph, &dominators, &loops);
    let liveness = liveness::Liveness::of(&graph);
    let allocation = allocator::allocate(&graph, &liveness, &loops, compilation.env.lock_code);
    Some(emitter::emit(compilation, &graph, &liveness, &allocation, &loops))
}
