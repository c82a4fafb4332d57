//! The columns of a compilation log.

use crate::import::line::Line;
use crate::import::scan;

/// Without attributes, the level is this far from the id. No two other columns are.
const GAP_BEFORE_LEVEL: usize = 7;

/// What comes before the method's name.
#[derive(Clone, Copy)]
pub struct Head {
    pub id: u32,
    pub level: Option<u8>,
    pub is_osr: bool,
    pub is_native: bool,
    /// Only PrintCompilation has the column.
    pub has_time: bool,
}

pub struct Tail<'a> {
    pub method: &'a str,
    /// It tells overloads apart.
    pub size: Option<u64>,
    /// Such as `made not entrant: not used`.
    pub remark: &'a str,
}

pub struct Trap<'a> {
    pub id: u32,
    pub level: Option<u8>,
    pub is_osr: bool,
    /// Where it trapped, which may have been inlined.
    pub method: &'a str,
    pub reason: &'a str,
}

/// With the rest of the line.
pub fn head<'a>(line: &Line<'a>) -> Option<(Head, &'a str)> {
    let (mut rest, mut numbers, mut count) = (line.message, [0u64; 3], 0);
    let (mut before_attributes, mut last_gap, mut is_osr, mut is_native) = (None, 0, false, false);
    loop {
        let trimmed = rest.trim_ascii_start();
        let word = trimmed.split(' ').next().unwrap_or_default();
        if let (Ok(number), Some(slot)) = (word.parse(), numbers.get_mut(count)) {
            (*slot, last_gap, count) = (number, rest.len() - trimmed.len(), count + 1);
        } else if count > 0 && !word.is_empty() && word.bytes().all(|it| b"%s!bnAPR-".contains(&it)) {
            before_attributes.get_or_insert(count);
            (is_osr, is_native) = (is_osr | word.contains('%'), is_native | word.contains('n'));
        } else {
            rest = trimmed;
            break;
        }
        rest = &trimmed[word.len()..];
    }
    let has_level = match (before_attributes, count) {
        (Some(before), _) => count > before,
        (None, 2) => numbers[1] <= 4 && (line.is_decorated() || last_gap >= GAP_BEFORE_LEVEL),
        (None, _) => count == 3,
    };
    let level = has_level.then(|| numbers[count - 1]);
    let id_column = count.checked_sub(1 + usize::from(has_level))?;
    if level.is_some_and(|level| level > 4) || id_column > 1 {
        return None;
    }
    let (id, level) = (u32::try_from(numbers[id_column]).ok()?, level.map(|level| level as u8));
    Some((Head { id, level, is_osr, is_native, has_time: id_column == 1 }, rest))
}

pub fn tail(text: &str) -> Option<Tail<'_>> {
    // The sweeper may find the method unloaded.
    if let Some(remark) = text.strip_prefix("(method)") {
        return Some(Tail { method: "(unloaded method)", size: None, remark: remark.trim_ascii() });
    }
    let after = scan::after(text, " (")?;
    let (name, (inside, remark)) = (&text[..text.len() - after.len() - 2], after.split_once(')')?);
    let size = if inside == "native" { None } else { Some(inside.strip_suffix(" bytes")?.parse().ok()?) };
    let method =
        name.rsplit_once('@').filter(|(method, _)| method.ends_with(' ')).map_or(name, |(it, _)| it.trim_end());
    let remark = remark.trim_ascii().trim_start_matches("(static)").trim_ascii();
    (method.contains("::") && !method.starts_with(['@', '('])).then_some(Tail { method, size, remark })
}

pub fn trap(message: &str) -> Option<Trap<'_>> {
    let rest = message.strip_prefix("cid=")?;
    let (before, after) = rest.split_once(" trap_bci=")?;
    Some(Trap {
        id: u32::try_from(scan::number(rest)?).ok()?,
        level: scan::number_after(before, "level=").and_then(|level| u8::try_from(level).ok()),
        is_osr: before.contains(" osr "),
        method: before.rsplit(' ').next()?.split('(').next()?,
        reason: after.split(' ').skip(1).find(|word| !word.contains('=') && !word.is_empty())?,
    })
}
