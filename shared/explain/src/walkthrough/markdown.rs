//! The Markdown of a walkthrough, read into a tree so that the viewer needs no parser and never handles HTML.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Paragraph(Vec<Inline>),
    List(Vec<Vec<Inline>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inline {
    Text(String),
    Code(String),
    Emphasis(String),
    /// Shown in a thread's colour if it is that thread's name.
    Strong(String),
    Link {
        text: String,
        url: String,
    },
}

/// A `##` heading and what follows it.
pub(super) struct Section {
    pub title: String,
    pub query: Option<String>,
    /// The words after `event` on the query's fence.
    pub runs: Vec<String>,
    pub body: Vec<Block>,
}

pub(super) fn sections(markdown: &str) -> Result<Vec<Section>, String> {
    let mut parser = Parser::new(markdown);
    let mut sections = Vec::new();
    while let Some(event) = parser.next() {
        if let Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) = event {
            sections.push(Section { title: plain_text(&mut parser)?, query: None, runs: Vec::new(), body: Vec::new() });
            continue;
        }
        let section = sections.last_mut().ok_or("there is text before the first ## heading")?;
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) if fence.split(' ').next() == Some("event") => {
                section.runs = fence.split_whitespace().skip(1).map(str::to_owned).collect();
                section.query = Some(plain_text(&mut parser)?);
            }
            Event::Start(Tag::Paragraph) => section.body.push(Block::Paragraph(inlines(&mut parser)?)),
            Event::Start(Tag::List(None)) => {
                let mut items = Vec::new();
                while let Some(Event::Start(Tag::Item)) = parser.next() {
                    items.push(inlines(&mut parser)?);
                }
                section.body.push(Block::List(items));
            }
            other => return Err(unsupported(&other)),
        }
    }
    Ok(sections)
}

/// Reads up to the end of the paragraph or list item that was just opened.
fn inlines(parser: &mut Parser<'_>) -> Result<Vec<Inline>, String> {
    let mut inlines = Vec::new();
    while let Some(event) = parser.next() {
        let inline = match event {
            Event::End(TagEnd::Paragraph | TagEnd::Item) => break,
            Event::Text(text) => Inline::Text(text.into_string()),
            Event::SoftBreak => Inline::Text(" ".into()),
            Event::Code(code) => Inline::Code(code.into_string()),
            Event::Start(Tag::Emphasis) => Inline::Emphasis(plain_text(parser)?),
            Event::Start(Tag::Strong) => Inline::Strong(plain_text(parser)?),
            Event::Start(Tag::Link { dest_url, .. }) => {
                Inline::Link { text: plain_text(parser)?, url: dest_url.into_string() }
            }
            other => return Err(unsupported(&other)),
        };
        match (inlines.last_mut(), inline) {
            (Some(Inline::Text(text)), Inline::Text(more)) => text.push_str(&more),
            (_, inline) => inlines.push(inline),
        }
    }
    Ok(inlines)
}

/// Reads up to the end of the element that was just opened.
fn plain_text(parser: &mut Parser<'_>) -> Result<String, String> {
    let mut text = String::new();
    for event in parser {
        match event {
            Event::End(_) => break,
            Event::Text(more) | Event::Code(more) => text.push_str(&more),
            Event::SoftBreak => text.push(' '),
            other => return Err(unsupported(&other)),
        }
    }
    Ok(text)
}

fn unsupported(event: &Event<'_>) -> String {
    format!("this Markdown is not supported here: {event:?}")
}
