//! Sentences about the AOT cache.

use hotglass_trace::event::{AotCandidate, AotMismatch};
use hotglass_trace::ids::{CodeId, MethodId, ThreadId};
use hotglass_trace::recording::Recording;

use super::compiler::{method, nmethod_name};
use super::{Sentence, code, count};
use crate::say;

pub fn opened(recording: &Recording) -> Sentence {
    let entries = recording.aot_cache().map_or(0, |cache| cache.entries.len());
    say!["The VM opened an AOT cache with ", count(entries as u64, "entry", "entries"), " of compiled code"]
}

pub fn stored(recording: &Recording, entry: u32) -> Sentence {
    let Some((entry, trained)) = recording.aot_cache().and_then(|cache| cache.entry(entry)) else {
        return say!["Assembly stored an entry in the AOT cache"];
    };
    let kind = if entry.preload { "preload" } else { "normal" };
    say![
        format!("Assembly stored a {kind} entry for "),
        code(trained.short_name()),
        format!(" at level {}", entry.level)
    ]
}

pub fn replayed(recording: &Recording, actor: ThreadId, id: MethodId, level: u8) -> Sentence {
    let why = format!(" at level {level}, as in training, now that the classes it needs are initialised");
    say![actor, " asked for ", method(recording, id), why]
}

pub fn looked_up(recording: &Recording, id: MethodId, level: u8, candidates: &[AotCandidate]) -> Sentence {
    let wanted = say![method(recording, id), format!(" at level {level}")];
    // The checks run in order, so the entry that got furthest is the nearest miss.
    let nearness = |mismatch: &AotMismatch| match mismatch {
        AotMismatch::Barriers => 0,
        AotMismatch::Level => 1,
        AotMismatch::Invalidated => 2,
        AotMismatch::Uninitialized => 3,
        AotMismatch::DecompileCount => 4,
    };
    if candidates.iter().any(|candidate| candidate.mismatch.is_none()) {
        return say!["The AOT cache has ", wanted];
    }
    match candidates.iter().filter_map(|candidate| candidate.mismatch).max_by_key(nearness) {
        Some(mismatch) => say!["The lookup of ", wanted, " missed: the nearest entry ", aot_mismatch(mismatch)],
        None => say!["The AOT cache has no entry for ", wanted],
    }
}

/// What is wrong with an entry, as a predicate.
pub fn aot_mismatch(mismatch: AotMismatch) -> &'static str {
    match mismatch {
        AotMismatch::Invalidated => "has been invalidated",
        AotMismatch::Barriers => "has class-initialisation barriers",
        AotMismatch::Level => "is for another level",
        AotMismatch::DecompileCount => "has another decompile count",
        AotMismatch::Uninitialized => "needs a class that is not initialised yet",
    }
}

pub fn loaded(recording: &Recording, actor: ThreadId, entry: u32, id: CodeId, relocations: u32) -> Sentence {
    let preload = recording.aot_cache().and_then(|cache| cache.entry(entry)).is_some_and(|(entry, _)| entry.preload);
    let verb = if preload { " preloaded " } else { " loaded " };
    let relocated = match relocations {
        0 => String::new(),
        _ => format!(", and rewrote {} in it", count(relocations.into(), "address", "addresses")),
    };
    say![actor, verb, nmethod_name(recording, id), " from the AOT cache", relocated]
}
