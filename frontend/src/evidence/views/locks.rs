//! Monitors' lives, and what happened to biases.

use hotglass_trace::evidence::{Bias, BulkOperation, MonitorEnd, MonitorLife, Monitors};
use yew::prelude::*;

use crate::evidence::parts::{Sheet, card, figures, more, note, share};
use crate::widgets::grouped;

const MAX_ROWS: usize = 150;

pub fn draw(sheet: Sheet) -> Option<Html> {
    let parts = [
        sheet.file.monitors.as_ref().map(|it| monitors(sheet, it)),
        sheet.file.bias.as_ref().map(|it| bias(sheet, it)),
    ];
    parts.iter().any(Option::is_some).then(|| parts.into_iter().flatten().collect())
}

fn monitors(sheet: Sheet, monitors: &Monitors) -> Html {
    let has_lines = monitors.inflations + monitors.deflations > 0;
    html! {
        <div class="sheet tone-monitor">
            { figures(&[
                ("inflations", has_lines.then_some(monitors.inflations)),
                ("deflations", has_lines.then_some(monitors.deflations)),
                ("in the deflater's totals", monitors.deflated_reported),
            ][..2 + usize::from(monitors.deflated_reported.is_some())]) }
            { sheet.bars("Inflations by class", &monitors.by_class) }
            { sheet.bars("Inflations by cause", &monitors.by_cause) }
            { lives(sheet, monitors) }
        </div>
    }
}

fn lives(sheet: Sheet, monitors: &Monitors) -> Option<Html> {
    let current = monitors.lives.partition_point(|life| life.line <= sheet.cursor);
    let lives = monitors.lives.chunks(MAX_ROWS).nth(current.saturating_sub(1) / MAX_ROWS)?;
    let end =
        |life: &MonitorLife| life.end.map(|(MonitorEnd::Deflated { line, .. } | MonitorEnd::Reused { line })| line);
    let first = lives.first()?.line;
    let last = lives.iter().map(|life| end(life).unwrap_or(life.line)).max()?.saturating_add(1);
    let place = |line: u64| share(line.saturating_sub(first), last.saturating_sub(first));
    let row = |life: &MonitorLife| {
        let (class, fate) = match life.end {
            Some(MonitorEnd::Deflated { uptime_millis, .. }) => match uptime_millis.zip(life.uptime_millis) {
                Some((end, start)) => ("", format!("deflated after {} ms", grouped(end.saturating_sub(start)))),
                None => ("", "deflated".to_owned()),
            },
            Some(MonitorEnd::Reused { .. }) => ("unended", "ended without a line".to_owned()),
            None => ("unended", "no deflation logged".to_owned()),
        };
        let monitor = life.monitor.map(|monitor| format!(", monitor {monitor}")).unwrap_or_default();
        let cause = life.cause.as_ref().map(|cause| format!(", by {cause}")).unwrap_or_default();
        let style = format!("left:{};right:calc(100% - {})", place(life.line), place(end(life).unwrap_or(last)));
        html! {
            <button class={classes!("counted", sheet.mark(life.line), end(life).and_then(|end| sheet.mark(end)))}
                title={format!("{} at {}{monitor}{cause}", life.class, life.object)} onclick={sheet.seek(life.line)}>
                <span class="clipped">{ life.class.rsplit('.').next().unwrap_or_default() }</span>
                <span class="share-bar lifespan"><span {class} {style} /></span>
                <span class="muted fate">{ fate }</span>
            </button>
        }
    };
    let footnote = format!(
        "Lines {first} to {} of the log, from left to right. A life is paired by its monitor, as objects move.",
        last - 1
    );
    let rest = more(monitors.inflations as usize, lives.len());
    Some(card("Each monitor's life", html! { <>{ note(footnote) }{ for lives.iter().map(row) }{ rest }</> }))
}

fn bias(sheet: Sheet, bias: &Bias) -> Html {
    let row = |operation: &BulkOperation| {
        let (name, effect) = match operation.revokes {
            true => ("Bulk revocation", "is never biased again"),
            false => ("Bulk rebias", "gets a new epoch: its old biases are free to take"),
        };
        html! {
            <button class={classes!("entry", sheet.mark(operation.line))} onclick={sheet.seek(operation.line)}>
                <b>{ name }</b>{ ": " }<code>{ &operation.class }</code>{ format!(" {effect}") }
            </button>
        }
    };
    let operations = &bias.bulk_operations;
    html! {
        <div class="sheet tone-0">
            { figures(&[
                ("biases revoked while free", Some(bias.revoked_unlocked)),
                ("revoked while held", Some(bias.revoked_locked)),
                ("bulk rebiases", Some(bias.bulk_rebias)),
                ("bulk revocations", Some(bias.bulk_revoke)),
            ]) }
            { sheet.bars("Revocations by class", &bias.by_class) }
            if !operations.is_empty() {
                { card("Bulk operations", html! { <>{ for operations.iter().take(MAX_ROWS).map(row) }{ more(operations.len(), MAX_ROWS) }</> }) }
            }
        </div>
    }
}
