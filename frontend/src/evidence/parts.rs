//! What the views of one file are drawn from.

use hotglass_trace::evidence::{Citation, Counted, FileReport};
use yew::prelude::*;

use super::{read_line, seq_of};
use crate::player::{Action, PlayerHandle, on};
use crate::widgets::{grouped, percent};

const MAX_BARS: usize = 8;

#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub player: &'a PlayerHandle,
    pub number: u32,
    pub file: &'a FileReport,
    /// The current line, if it is in this file; otherwise 0.
    pub cursor: u64,
}

impl Sheet<'_> {
    pub fn seek<T: 'static>(self, line: u64) -> Callback<T> {
        let seq = seq_of(&self.player.scene().recording, Citation { file: self.number, line });
        on(self.player, move |_| Action::Seek(seq))
    }

    /// Of `items` in the order of their lines, the last that begins at or before the cursor, or else the first.
    pub fn current<T>(self, items: &[T], line: impl Fn(&T) -> u64) -> Option<&T> {
        items.iter().rfind(|item| line(item) <= self.cursor).or(items.first())
    }

    pub fn mark(self, line: u64) -> Option<&'static str> {
        (line == self.cursor).then_some("current")
    }

    /// Buttons for going from one of several dumps or crashes to another.
    pub fn siblings(self, noun: &str, lines: &[u64], open: u64) -> Html {
        let button = |line: &u64| {
            html! {
                <button class="button" aria-pressed={(*line == open).to_string()} onclick={self.seek(*line)}>
                    { format!("{noun} at line {line}") }
                </button>
            }
        };
        html! { if lines.len() > 1 { <div class="siblings">{ for lines.iter().map(button) }</div> } }
    }

    pub fn bars(self, title: &'static str, counts: &[Counted]) -> Option<Html> {
        let most = counts.first()?.count;
        let bar = |counted: &Counted| {
            html! {
                <button class="counted" title={counted.name.clone()} onclick={self.seek(counted.line)}>
                    <span class="clipped">{ &counted.name }</span>
                    { meter(counted.count, most) }
                    <span class="amount">{ grouped(counted.count) }</span>
                </button>
            }
        };
        Some(card(title, html! { <>{ for counts.iter().take(MAX_BARS).map(bar) }{ more(counts.len(), MAX_BARS) }</> }))
    }
}

/// A link to a line, which also opens that line's view. In a long file, the trace may not have the line.
pub fn cite(player: &PlayerHandle, at: Citation, label: String) -> Html {
    let scene = player.scene();
    let seq = seq_of(&scene.recording, at);
    let read =
        scene.recording.event(seq).and_then(read_line).filter(|read| (read.file, read.line) == (at.file, at.line));
    match read {
        Some(_) => {
            html! { <button class="link cite" onclick={on(player, move |_| Action::Reveal(seq))}>{ label }</button> }
        }
        None => html! { <span>{ label }</span> },
    }
}

pub fn card(title: impl Into<AttrValue>, contents: Html) -> Html {
    html! { <section class="card"><h2>{ title.into() }</h2>{ contents }</section> }
}

/// A figure that the file does not give is shown as unknown.
pub fn figures(figures: &[(&'static str, Option<u64>)]) -> Html {
    let figure = |(name, value): &(&'static str, Option<u64>)| {
        html! { <div class="card"><dt>{ *name }</dt><dd>{ value.map_or("unknown".to_owned(), grouped) }</dd></div> }
    };
    html! { <dl class="figures">{ for figures.iter().map(figure) }</dl> }
}

pub fn meter(part: u64, whole: u64) -> Html {
    html! { <span class="share-bar"><span style={format!("width:{}", share(part, whole))} /></span> }
}

pub fn share(part: u64, whole: u64) -> String {
    percent((u128::from(part.min(whole)) * 1000 / u128::from(whole.max(1))) as usize, 1000)
}

pub fn more(count: usize, shown: usize) -> Option<Html> {
    (count > shown).then(|| note(format!("… and {} more", grouped((count - shown) as u64))))
}

pub fn note(text: impl Into<AttrValue>) -> Html {
    html! { <p class="muted footnote">{ text.into() }</p> }
}

/// A browser may break a line after a hyphen, which would part an option such as `-Xmx` from its first character.
pub fn prose(text: &str) -> Html {
    let word = |word: &str| match word.trim_start_matches('(').starts_with('-') {
        true => html! { <span class="jvm-option">{ word }</span> },
        false => word.into(),
    };
    text.split_inclusive(' ').map(word).collect()
}
