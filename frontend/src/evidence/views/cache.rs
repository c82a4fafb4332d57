//! What each run did with its AOT cache, and why its lookups missed.

use hotglass_explain::imported::Describe;
use hotglass_trace::evidence::{CacheOutcome, CacheRun, Miss};
use yew::prelude::*;

use crate::evidence::parts::{Sheet, card, cite, figures, more, note};

const MAX_MISSES: usize = 200;

pub fn draw(sheet: Sheet) -> Option<Html> {
    (!sheet.file.cache_runs.is_empty()).then(|| sheet.file.cache_runs.iter().map(|it| run(sheet, it)).collect())
}

fn run(sheet: Sheet, run: &CacheRun) -> Html {
    let outcome = run.outcome.map(|(outcome, _)| outcome);
    let is_rejected = matches!(outcome, Some(CacheOutcome::CacheRejected | CacheOutcome::CodeCacheRejected));
    let objection =
        run.objection.as_ref().filter(|_| is_rejected).map(|(text, _)| note(format!("The JVM says: {text}")));
    let counts = [
        ("code blobs stored", run.blobs_written),
        ("code blobs read", run.blobs_read),
        ("methods stored", run.nmethods_written),
        ("methods preloaded", run.nmethods_preloaded),
        ("lookups that hit", run.nmethods_read),
        ("lookups that missed", run.miss_count),
    ];
    let counts: Vec<_> =
        counts.into_iter().filter(|(_, count)| *count > 0).map(|(name, count)| (name, Some(count))).collect();
    let misses = html! { <>{ for run.misses.iter().take(MAX_MISSES).map(|it| miss(sheet, it)) }{ more(run.miss_count as usize, MAX_MISSES) }</> };
    html! {
        <div class={classes!("sheet", if is_rejected { "tone-danger" } else { "tone-unlocked" })}>
            <section class="card headline">
                <h2>{ outcome.map_or_else(|| "The log does not say whether the cache was used".to_owned(), |outcome| outcome.describe()) }</h2>
                { objection }
            </section>
            if !counts.is_empty() { { figures(&counts) } }
            if run.miss_count > 0 { { card("Misses, each compiled by the JIT instead", misses) } }
            { sheet.bars("Classes left out, by reason", &run.classes_skipped) }
        </div>
    }
}

fn miss(sheet: Sheet, miss: &Miss) -> Html {
    html! {
        <div class={classes!("entry", sheet.mark(miss.line))}>
            <button onclick={sheet.seek(miss.line)}><code>{ &miss.method }</code></button>
            <p>
                { format!("Level {}: ", miss.level) }<b>{ &miss.explanation }</b>{ ". " }
                { miss.stored_at.map(|at| cite(sheet.player, at, "Show the store".to_owned())) }
            </p>
        </div>
    }
}
