//! Reads the typeset cells of a Jupyter notebook, with offsets into its JSON as stored.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::builder::Builder;
use super::markdown::Dialect;
use super::tex::{self, Cursor};
use super::{Mapped, markdown};
use crate::outcome::Problem;
use crate::span::Span;

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}

/// Where each cell's source stands in the JSON, and its type.
fn cells(json: &str) -> serde_json::Result<Vec<(Span, String)>> {
    let mut end = 0;
    let place = |cell: Cell| {
        let source = cell.source.map(RawValue::get);
        // A borrowed raw value is a slice of the file.
        let start = source.map_or(end, |source| source.as_ptr().addr() - json.as_ptr().addr());
        end = start + source.map_or(0, str::len);
        (Span::new(start, end), cell.cell_type)
    };
    Ok(serde_json::from_str::<Notebook>(json)?
        .cells
        .into_iter()
        .map(place)
        .collect())
}

/// Where the source of each cell, of any kind, stands in a notebook's JSON. A malformed notebook has none.
pub fn notebook_cells(json: &str) -> Vec<Span> {
    cells(json)
        .unwrap_or_default()
        .into_iter()
        .map(|(source, _)| source)
        .collect()
}

pub fn read(file: &Mapped, builder: &mut Builder) {
    let json = file.text();
    match cells(json) {
        Ok(cells) => {
            for (source, cell_type) in cells {
                read_cell(file.slice(source), &cell_type, builder);
            }
        }
        Err(error) => {
            let line_start: usize = json
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let at = json.floor_char_boundary(line_start + error.column().saturating_sub(1));
            let message = format!("this is not a notebook in format 4: {error}");
            builder.error(Problem::new(file.origin(Span::new(at, at)), message));
        }
    }
}

fn read_cell(json: Mapped, cell_type: &str, builder: &mut Builder) {
    const TYPESET_MAGICS: &[&str] = &["%%latex", "%%markdown"];
    match cell_type {
        "markdown" => markdown::read(&joined_strings(json), Dialect::Common, builder),
        "raw" => markdown::read(&joined_strings(json), Dialect::Unseen, builder),
        _ if TYPESET_MAGICS
            .iter()
            .any(|magic| json.text().contains(magic)) =>
        {
            let code = joined_strings(json);
            let magic = tex::first_line(code.text());
            if TYPESET_MAGICS.contains(&magic.trim()) {
                let body = code.slice(Span::new(magic.len(), code.text().len()));
                markdown::read(&body, Dialect::PlainText, builder);
            }
        }
        _ => {}
    }
}

/// A text as it stands inside a JSON string.
pub fn escape(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// The contents of a JSON string, or of all the strings of a list.
fn joined_strings(json: Mapped) -> Mapped {
    let (mut cursor, mut joined) = (Cursor::new(json.text()), Mapped::default());
    while cursor.until("\"").is_some() {
        while let Some(length) = cursor.rest().find(['"', '\\']) {
            joined.push_slice(&json, Span::new(cursor.at, cursor.at + length));
            cursor.at += length;
            if cursor.eat("\"") {
                break;
            }
            let (character, length) = unescape(cursor.rest());
            let is_lone_return = character == '\r' && !cursor.rest()[length..].starts_with("\\n");
            let character = if is_lone_return { '\n' } else { character };
            joined.push_replacement(
                character.encode_utf8(&mut [0; 4]),
                json.origin(Span::new(cursor.at, cursor.at + length)),
            );
            cursor.at += length;
        }
    }
    joined
}

/// The character that a well-formed JSON escape at the start of `text` stands for, and the escape's length.
fn unescape(text: &str) -> (char, usize) {
    let decoded = |length: usize| {
        Some((
            serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?,
            length,
        ))
    };
    match text.as_bytes().get(1) {
        Some(b'\\') => ('\\', 2),
        Some(b'n') => ('\n', 2),
        Some(b'u') => decoded(6)
            .or_else(|| decoded(12))
            .unwrap_or((char::REPLACEMENT_CHARACTER, 6)),
        _ => decoded(2).unwrap_or((char::REPLACEMENT_CHARACTER, 1)),
    }
}
