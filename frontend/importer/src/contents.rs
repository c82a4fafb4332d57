//! Lists what a trace holds, for someone who is about to upload it.
//!
//! The texts that people look for first are moved out of their records into sections of their own. Whatever is left of
//! a record is then listed field by field from its JSON form, so a field that is added later appears by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use hotglass_trace::event::EventKind;
use hotglass_trace::evidence::{ReadLine, Report};
use hotglass_trace::record::{Definition, Header, Record};
use serde_json::{Value, to_value};

/// A label and a text.
type Row = (String, String);
type Section = (String, Vec<Row>);

/// The field that names the variant of a record.
const TAG: &str = "kind";

#[derive(Default)]
pub struct Contents {
    sources: Vec<Section>,
    arguments: Vec<Row>,
    output: String,
    file_names: Vec<String>,
    environment: Vec<Row>,
    /// By the index of their file.
    kept_lines: BTreeMap<u32, Vec<Row>>,
    /// By the title of their section, each once.
    other_texts: BTreeMap<&'static str, BTreeSet<Row>>,
    /// Texts such as `0x7f08f0014805`, which would bury the others.
    words: BTreeSet<Row>,
    /// How many numbers and truth values each field holds.
    numbers: BTreeMap<String, u64>,
}

impl Contents {
    pub fn add(&mut self, record: Record) -> serde_json::Result<()> {
        let (title, rest) = match record {
            Record::Header(mut header) => {
                self.take_from_header(&mut header);
                ("Settings and origin", to_value(header)?)
            }
            Record::Definition(mut definition) => {
                let title = match &mut *definition {
                    Definition::Evidence(report) => {
                        self.take_from_report(report);
                        "What was drawn from the files"
                    }
                    _ => "Threads, objects, methods and their code",
                };
                (title, to_value(definition)?)
            }
            Record::Event(mut event) => {
                self.take_from_event(&mut event.kind);
                ("Other texts in the events", to_value(event)?)
            }
            Record::End(outcome) => ("How it ended", to_value(outcome)?),
        };
        let mut path = rest[TAG].as_str().unwrap_or_default().to_owned();
        self.list(title, &mut path, rest);
        Ok(())
    }

    pub fn into_sections(self) -> Vec<Section> {
        let file_name = |file: u32| self.file_names.get(file as usize).map_or("a file", String::as_str);
        let numbers = self.numbers.into_iter().map(|(field, count)| (field, format!("{count} ×")));
        let mut sections = self.sources;
        sections.extend([
            ("Arguments and JVM options".to_owned(), self.arguments),
            ("Output".to_owned(), numbered(self.output.lines())),
            ("File names".to_owned(), numbered(self.file_names.iter().map(String::as_str))),
            ("Command line and environment variables".to_owned(), self.environment),
        ]);
        sections
            .extend(self.kept_lines.into_iter().map(|(file, rows)| (format!("Lines of {}", file_name(file)), rows)));
        sections
            .extend(self.other_texts.into_iter().rev().map(|(title, rows)| (title.to_owned(), Vec::from_iter(rows))));
        sections.push(("Addresses and machine words".to_owned(), Vec::from_iter(self.words)));
        sections.push(("Fields that hold only numbers, or yes and no".to_owned(), numbers.collect()));
        sections.retain(|(_, rows)| !rows.is_empty());
        sections
    }

    fn take_from_header(&mut self, header: &mut Header) {
        for source in &mut header.program.sources {
            self.sources.push((format!("Source code of {}", source.name), numbered(take(&mut source.text).lines())));
        }
        self.arguments.extend(labelled("argument", take(&mut header.settings.arguments)));
        self.arguments.extend(labelled("option", take(&mut header.settings.flags)));
    }

    fn take_from_report(&mut self, report: &mut Report) {
        for file in &mut report.files {
            self.environment.extend(labelled(&file.name, take(&mut file.environment)));
            self.file_names.push(take(&mut file.name));
        }
    }

    fn take_from_event(&mut self, kind: &mut EventKind) {
        match kind {
            EventKind::Output { text, .. } => self.output.push_str(&take(text)),
            EventKind::LineRead { read } => {
                let ReadLine { file, line, text, .. } = &mut **read;
                self.kept_lines.entry(*file).or_default().push((line.to_string(), take(text)));
            }
            _ => {}
        }
    }

    /// `path` names the fields that lead to `value`, and is the same again afterwards.
    fn list(&mut self, title: &'static str, path: &mut String, value: Value) {
        match value {
            Value::Null => {}
            Value::Bool(_) | Value::Number(_) => match self.numbers.get_mut(path.as_str()) {
                Some(count) => *count += 1,
                None => _ = self.numbers.insert(path.clone(), 1),
            },
            Value::String(text) if text.is_empty() => {}
            Value::String(text) if is_word(&text) => _ = self.words.insert((path.clone(), text)),
            Value::String(text) => _ = self.other_texts.entry(title).or_default().insert((path.clone(), text)),
            Value::Array(items) => items.into_iter().for_each(|item| self.list(title, path, item)),
            Value::Object(fields) => {
                let length = path.len();
                for (name, value) in fields {
                    // The path begins with the record's tag, which needs no row besides.
                    if name == TAG && value == path.as_str() {
                        continue;
                    }
                    path.extend([if length == 0 { "" } else { " › " }, &name]);
                    self.list(title, path, value);
                    path.truncate(length);
                }
            }
        }
    }
}

fn numbered<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Row> {
    lines.zip(1_u64..).map(|(line, number)| (number.to_string(), line.to_owned())).collect()
}

fn labelled(label: &str, texts: Vec<String>) -> impl Iterator<Item = Row> {
    texts.into_iter().map(move |text| (label.to_owned(), text))
}

fn is_word(text: &str) -> bool {
    text.strip_prefix("0x").is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
