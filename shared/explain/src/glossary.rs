//! The terms in `static/glossary.json`, and finding them in a text.

use serde::Deserialize;

#[derive(Deserialize, PartialEq)]
pub struct Term {
    pub term: String,
    /// Other words that open it.
    also: Vec<String>,
    pub meaning: String,
    pub walkthrough: String,
}

impl Term {
    pub fn id(&self) -> String {
        self.term.replace(' ', "-").to_ascii_lowercase()
    }

    /// Where it first stands in a lower-case text.
    pub fn place_in(&self, text: &str) -> Option<(usize, usize)> {
        let is_in_word = |index: usize| {
            text.as_bytes().get(index).is_some_and(|it| it.is_ascii_alphanumeric() || b"_-".contains(it))
        };
        let place = |name: &String| {
            let name = name.to_ascii_lowercase();
            text.match_indices(&name).find_map(|(start, _)| {
                let end = start + name.len() + usize::from(text[start + name.len()..].starts_with('s'));
                (!is_in_word(start.wrapping_sub(1)) && !is_in_word(end)).then_some((start, end))
            })
        };
        self.also.iter().chain([&self.term]).filter_map(place).min_by_key(|(start, end)| (*start, usize::MAX - end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_found_only_as_a_whole_word_or_its_plural() {
        let term =
            Term { term: "card".into(), also: vec!["card table".into()], meaning: "".into(), walkthrough: "".into() };
        let places = ["discard the cardinal", "two cards", "the card table"].map(|text| term.place_in(text));
        assert_eq!(places, [None, Some((4, 9)), Some((4, 14))]);
    }
}
