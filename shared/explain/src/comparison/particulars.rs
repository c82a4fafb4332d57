//! What the sentence of an event cuts short, rounds or leaves out, and where two such texts part.

use hotglass_trace::event::{Event, EventKind, RebuiltFrame};
use hotglass_trace::recording::Recording;

use crate::narration::{method_name, object_name};

/// How many characters are quoted before the first that differs, and from it on.
const QUOTED_BEFORE: usize = 20;
const QUOTED_AFTER: usize = 30;

/// `None` if the sentence says all that matters.
pub fn particulars(run: &Recording, event: &Event) -> Option<String> {
    use EventKind::*;
    Some(match &event.kind {
        Output { text, .. } => text.clone(),
        Finding { finding } => finding.message.clone(),
        LineRead { read } => read.text.clone(),
        Parked { timeout_nanos: Some(nanos), .. } | WaitStarted { timeout_nanos: Some(nanos), .. } => {
            format!("{nanos} ns")
        }
        ObjectAllocated { size, .. } | PromotionFailed { size, .. } | EdenFilled { used: size } => {
            format!("{size} bytes")
        }
        CollectionEnded { usage, .. } => format!("{} bytes young, {} old", usage.young(), usage.old),
        ObjectsReclaimed { objects } => objects.iter().map(|id| object_name(run, *id)).collect::<Vec<_>>().join(", "),
        Deoptimized { frames, .. } => frames.iter().map(|it| variables(run, it)).collect::<Vec<_>>().join("; "),
        _ => return None,
    })
}

fn variables(run: &Recording, frame: &RebuiltFrame) -> String {
    // An object is given by its class and its address, and the address tells nothing.
    let without_address = |text: &str| text.split("0x").next().unwrap_or_default().to_owned();
    let values = frame.values.iter().map(|value| format!(" {} = {}", value.name, without_address(&value.text)));
    format!("{}:{}", method_name(run, frame.method), values.collect::<Vec<_>>().join(","))
}

/// Quotes each text around the first character in which they differ, with line breaks made visible.
pub fn contrast(texts: [&str; 2]) -> Option<[String; 2]> {
    if texts[0] == texts[1] {
        return None;
    }
    let common = texts[0].chars().zip(texts[1].chars()).take_while(|(one, other)| one == other);
    let parting: usize = common.map(|(character, _)| character.len_utf8()).sum();
    let before = &texts[0][..parting];
    let line_start = before.rfind('\n').map_or(0, |index| index + 1);
    let skipped = before[line_start..].chars().count().saturating_sub(QUOTED_BEFORE);
    let place = if line_start > 0 { format!("line {}: ", before.matches('\n').count() + 1) } else { String::new() };
    Some(texts.map(|text| {
        let mut rest = text[line_start..].split_inclusive('\n').next().unwrap_or_default().chars().skip(skipped);
        let quote: String = rest.by_ref().take(QUOTED_BEFORE + QUOTED_AFTER).map(visible).collect();
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        match quote.as_str() {
            "" => format!("{place}(nothing)"),
            _ => format!("{place}{}{quote}{}", ellipsis(skipped > 0), ellipsis(rest.next().is_some())),
        }
    }))
}

fn visible(character: char) -> String {
    if character.is_control() { character.escape_debug().to_string() } else { character.to_string() }
}
