//! The terms in `static/glossary.json`, and finding them in a text.

use std::rc::Rc;

use serde::Deserialize;
use yew::prelude::*;

use crate::hosting;
use crate::load::rest;

#[derive(Deserialize, PartialEq)]
pub struct Term {
    pub term: String,
    /// Other words that open it.
    also: Vec<String>,
    pub meaning: String,
    pub walkthrough: String,
}

/// `None` while it loads.
#[hook]
pub fn use_glossary() -> Rc<Option<Result<Vec<Term>, String>>> {
    rest::use_fetched(hosting::asset("glossary.json"))
}

/// Marks each term of one step where it first appears.
pub struct Marker<'a> {
    unused: Vec<&'a Term>,
}

impl<'a> Marker<'a> {
    pub fn new(terms: &'a [Term]) -> Self {
        Self { unused: terms.iter().collect() }
    }

    pub fn mark(&mut self, text: &str) -> Html {
        let lower = text.to_ascii_lowercase();
        let found = self.unused.iter().enumerate().filter_map(|(index, term)| Some((term.place_in(&lower)?, index)));
        // Of two that begin together, the longer.
        let Some(((start, end), index)) = found.min_by_key(|((start, end), _)| (*start, usize::MAX - end)) else {
            return text.into();
        };
        let term = self.unused.swap_remove(index);
        html! { <>{ &text[..start] }{ term.button(&text[start..end]) }{ self.mark(&text[end..]) }</> }
    }
}

impl Term {
    pub fn id(&self) -> String {
        self.term.replace(' ', "-").to_ascii_lowercase()
    }

    fn place_in(&self, text: &str) -> Option<(usize, usize)> {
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

    fn button(&self, words: &str) -> Html {
        let id = format!("term-{}", self.id());
        html! {
            <>
                <button class="term" popovertarget={id.clone()}>{ words }</button>
                <span {id} class="card definition" popover="auto">
                    <b>{ &self.term }</b>{ " " }{ &self.meaning }{ " " }
                    <a href={format!("{}#{}", hosting::page("glossary"), self.id())}>{ "Glossary" }</a>
                </span>
            </>
        }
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
