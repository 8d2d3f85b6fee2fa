//! The macros and headers that front matter or a site's settings hold or name.

use itertools::Itertools;
use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};

use crate::document::includes::{Entry, Include, Kind, Outline};
use crate::document::limits;
use crate::document::macros::Definition;

#[derive(Clone, Copy)]
pub enum Syntax {
    Yaml,
    Toml,
}

/// The keys whose values are headers, or the names of files with headers or further settings.
#[rustfmt::skip]
const HEADER_KEYS: &[&str] = &[
    "header-includes", "include-in-header", "include-before-body", "include-before", "in_header", "before_body",
    "preamble", "metadata-files", "metadata-file", "extends",
];
/// Parts of the names of output formats for paper.
const PRINT_FORMATS: &[&str] = &["pdf", "latex", "beamer"];

pub fn settings_entries(text: &str, syntax: Syntax) -> Vec<Entry> {
    let settings = match syntax {
        _ if text.len() > limits::SETTINGS_BYTES => None,
        Syntax::Yaml => yaml(text),
        Syntax::Toml => toml::from_str(text).ok(),
    };
    let mut entries = Vec::new();
    collect(&settings.unwrap_or_default(), &mut entries);
    entries
}

pub(super) fn names_macros(key: &str) -> bool {
    key.to_ascii_lowercase().ends_with("macros")
}

fn collect(value: &Value, entries: &mut Vec<Entry>) {
    let Value::Object(table) = value else {
        return value
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|item| collect(item, entries));
    };
    // Each format typesets the same formulas. The macros for the web are the plainer ones, so they come last and win.
    let mut members: Vec<_> = table.iter().collect();
    members.sort_by_key(|(key, _)| !PRINT_FORMATS.iter().any(|format| key.contains(format)));
    for (key, value) in members {
        match value {
            Value::Object(macros)
                if names_macros(key) || (key == "math" && are_commands(macros)) =>
            {
                entries.push(definitions(macros))
            }
            _ if names_macros(key) || HEADER_KEYS.contains(&&**key) => {
                entries.extend(strings(value).into_iter().flat_map(header))
            }
            _ if key == "extra_javascript" => {
                let folder = table
                    .get("docs_dir")
                    .and_then(Value::as_str)
                    .unwrap_or("docs");
                entries.extend(
                    strings(value)
                        .into_iter()
                        .map(|name| file(&format!("{folder}/{name}"))),
                );
            }
            _ => collect(value, entries),
        }
    }
}

fn are_commands(table: &Map<String, Value>) -> bool {
    table.keys().all(|key| key.starts_with('\\'))
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(table) => table.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn header(text: &str) -> Vec<Entry> {
    if text.contains(['\\', '<']) {
        Outline::of_header(text).entries
    } else {
        vec![file(text)]
    }
}

fn file(name: &str) -> Entry {
    Entry::Includes(vec![Include::new(name, Kind::Asset)])
}

/// Each value is a body, MathJax's `[body, count, default]`, or MyST's `{macro: body}`.
pub(super) fn definitions(macros: &Map<String, Value>) -> Entry {
    let definition = |(name, value): (&String, &Value)| {
        let (body, count, default) = match value {
            // MathJax 2 also takes the name of a method first. This is the one that substitutes text.
            Value::Array(_) if value[0] == "Macro" => (&value[1], &value[2], &value[3]),
            Value::Array(_) => (&value[0], &value[1], &value[2]),
            Value::Object(_) => (&value["macro"], &Value::Null, &Value::Null),
            _ => (value, &Value::Null, &Value::Null),
        };
        let count = count
            .as_u64()
            .map(|count| count as usize)
            .or_else(|| count.as_str()?.parse().ok());
        // A list in place of the default gives delimiters to the arguments.
        let body = body.as_str().filter(|_| !default.is_array());
        Definition::configured(name, body, count, default.as_str())
    };
    Entry::Definitions(macros.iter().map(definition).collect())
}

/// The first document. Aliases are left out, since copies of copies grow without bound, and scalars stay strings.
fn yaml(text: &str) -> Option<Value> {
    let (mut parser, mut open) = (Parser::new_from_str(text), Vec::<Vec<Value>>::new());
    while open.len() <= limits::SETTINGS_DEPTH {
        let value = match parser.next_token().ok()?.0 {
            Event::StreamEnd => break,
            Event::Scalar(text, ..) => Value::String(text),
            Event::Alias(_) => Value::Null,
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::Array(open.pop()?),
            Event::MappingEnd => {
                let pairs = open.pop()?.into_iter().tuples();
                pairs
                    .filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value)))
                    .collect()
            }
            _ => continue,
        };
        match open.last_mut() {
            Some(items) => items.push(value),
            None => return Some(value),
        }
    }
    None
}
