//! Sentences about the order in which threads see each other's accesses.

use hotglass_trace::event::{BufferedStore, OrderCause, SourceAccess};
use hotglass_trace::ids::ThreadId;

use super::{Sentence, code};
use crate::say;

pub fn raced(variable: &str, earlier: &SourceAccess, later: &SourceAccess) -> Sentence {
    let deed =
        |access: &SourceAccess| say![if access.written { "the write of " } else { "the read of " }, access.thread];
    say!["Data race on ", code(variable), ": nothing orders ", deed(earlier), " and ", deed(later)]
}

pub fn ordered(actor: ThreadId, after: ThreadId, cause: OrderCause) -> Sentence {
    let release = match cause {
        OrderCause::Monitor => " before it released this lock",
        OrderCause::Volatile => " before it wrote this variable",
        OrderCause::Library => " before it synchronised inside the library",
        OrderCause::ThreadStart => " before it started this thread",
        OrderCause::ThreadEnd => " before it ended",
    };
    say![actor, " is now sure to see all that ", after, " did", release]
}

pub fn stores_held(actor: ThreadId, stores: &[BufferedStore]) -> Sentence {
    let Some(oldest) = stores.first() else { return say![actor, " has an empty store buffer"] };
    let others = if stores.len() > 1 { format!(", with {} behind it", stores.len() - 1) } else { String::new() };
    let store = format!("{} = {}", oldest.variable, oldest.value);
    say![
        code(&store),
        " is still in the store buffer of ",
        actor,
        others,
        "; other threads read ",
        code(&oldest.in_memory)
    ]
}
