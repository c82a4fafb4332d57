//! Finds HotSpot's lock sequences in a listing by their shape, whatever registers the compiler chose.

mod catalogue;

use hotglass_trace::evidence::Scheme;
use iced_x86::{Instruction, Mnemonic};

use self::catalogue::{SEQUENCES, Step};
use super::pattern::Bindings;

/// How many other instructions, such as moves between registers, may come before a required step.
const SLACK: usize = 2;
/// Likewise at the target of a jump.
const SLACK_AT_TARGET: usize = 4;

#[derive(Clone)]
pub struct Explanation {
    pub sequence: &'static str,
    pub scheme: Option<Scheme>,
    pub purpose: String,
}

/// The index of an instruction, and the step that it is.
type Matched = Vec<(usize, &'static Step)>;

struct Search<'a> {
    code: &'a [Instruction],
    explained: Vec<Option<Explanation>>,
}

pub fn explain(code: &[Instruction]) -> Vec<Option<Explanation>> {
    let mut search = Search { code, explained: vec![None; code.len()] };
    for sequence in SEQUENCES {
        // Most code has no lock in it.
        let has_step = |(pattern, _): &Step| code.iter().any(|it| Bindings::default().matching(pattern, it).is_some());
        if !sequence.steps.iter().filter(|(pattern, _)| !pattern.starts_with(['?', '@'])).all(has_step) {
            continue;
        }
        for start in 0..code.len() {
            for (index, (_, purpose)) in
                search.follow(sequence.steps, start, 0, Bindings::default()).unwrap_or_default()
            {
                let purpose = match purpose.split_once('|') {
                    Some((if_equal, _)) if code[index].mnemonic() == Mnemonic::Je => format!("jump if {if_equal}"),
                    Some((_, otherwise)) => format!("jump if {otherwise}"),
                    None => (*purpose).to_owned(),
                };
                search.explained[index] =
                    Some(Explanation { sequence: sequence.title, scheme: sequence.scheme, purpose });
            }
        }
    }
    search.explained
}

impl Search<'_> {
    fn follow(&self, steps: &'static [Step], next: usize, slack: usize, bindings: Bindings) -> Option<Matched> {
        let Some((step @ (pattern, _), rest)) = steps.split_first() else { return Some(Vec::new()) };
        if let Some(pattern) = pattern.strip_prefix('@') {
            let mut matched = self.follow(rest, next, slack, bindings)?;
            matched.extend(self.at_target(pattern, next, bindings).map(|index| (index, step)));
            return Some(matched);
        }
        let optional = pattern.strip_prefix('?');
        let reach = if optional.is_some() { 0 } else { slack };
        let taken = (next..=next + reach).find_map(|index| {
            let bindings = self.matching(optional.unwrap_or(pattern), index, bindings)?;
            let mut matched = self.follow(rest, index + 1, SLACK, bindings)?;
            matched.push((index, step));
            Some(matched)
        });
        taken.or_else(|| optional.and_then(|_| self.follow(rest, next, slack, bindings)))
    }

    fn at_target(&self, pattern: &str, after_jump: usize, bindings: Bindings) -> Option<usize> {
        let target = self.code.get(after_jump.checked_sub(1)?)?.near_branch_target();
        let first = self.code.binary_search_by_key(&target, Instruction::ip).ok()?;
        (first..=first + SLACK_AT_TARGET).find(|index| self.matching(pattern, *index, bindings).is_some())
    }

    fn matching(&self, pattern: &str, index: usize, bindings: Bindings) -> Option<Bindings> {
        bindings.matching(pattern, self.code.get(index).filter(|_| self.explained[index].is_none())?)
    }
}
