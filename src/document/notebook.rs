//! Reads the typeset cells of a Jupyter notebook, with offsets into its JSON as stored.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::builder::Builder;
use super::markdown::Dialect;
use super::tex::{self, Cursor};
use super::{Mapped, markdown};
use crate::outcome::Problem;
use crate::span::Span;

pub const MOST_BYTES: usize = 256 << 20;
const DEEPEST_HEADING: usize = 6;

/// What Python writes for the numbers that JSON lacks, each with a number of the same length.
const NON_FINITE_NUMBERS: [(&str, &str); 2] = [("NaN", "0.0"), ("Infinity", "0.000000")];

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow, default)]
    cells: Vec<StoredCell<'a>>,
    /// Where the formats before the fourth keep their cells.
    #[serde(borrow, default)]
    worksheets: Vec<Notebook<'a>>,
}

#[derive(Deserialize)]
struct StoredCell<'a> {
    cell_type: Kind,
    #[serde(borrow, alias = "input")]
    source: Option<&'a RawValue>,
    level: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Markdown,
    Heading,
    Raw,
    #[serde(other)]
    Code,
}

struct Cell {
    kind: Kind,
    /// Where its source stands in the JSON.
    source: Span,
    heading_level: usize,
}

fn cells(json: &str) -> serde_json::Result<Vec<Cell>> {
    // Editors make an empty file first, and take it for a notebook without cells.
    if json.trim().is_empty() {
        return Ok(Vec::new());
    }
    let json = with_finite_numbers(json);
    let Notebook { cells, worksheets } = serde_json::from_str(&json)?;
    let mut end = 0;
    let place = |cell: StoredCell| {
        let source = cell.source.map(RawValue::get);
        // A borrowed raw value is a slice of the file.
        let start = source.map_or(end, |source| source.as_ptr().addr() - json.as_ptr().addr());
        end = start + source.map_or(0, str::len);
        Cell {
            kind: cell.cell_type,
            source: Span::new(start, end),
            heading_level: cell.level.unwrap_or(1).clamp(1, DEEPEST_HEADING),
        }
    };
    let older_cells = worksheets.into_iter().flat_map(|sheet| sheet.cells);
    Ok(cells.into_iter().chain(older_cells).map(place).collect())
}

/// Valid JSON with the same offsets. Strings change too, which does no harm since sources are taken from the file.
fn with_finite_numbers(json: &str) -> Cow<'_, str> {
    let mut json = Cow::Borrowed(json);
    for (word, number) in NON_FINITE_NUMBERS {
        if json.contains(word) {
            json = json.replace(word, number).into();
        }
    }
    json
}

/// Where the source of each cell, of any kind, stands in a notebook's JSON. A malformed notebook has none.
pub fn notebook_cells(json: &str) -> Vec<Span> {
    let cells = cells(json).unwrap_or_default();
    cells.iter().map(|cell| cell.source).collect()
}

pub fn read(file: &Mapped, builder: &mut Builder) {
    let json = file.text();
    if json.len() > MOST_BYTES {
        let message = format!("this notebook is larger than {} MB", MOST_BYTES >> 20);
        return builder.error(Problem::new(Span::default(), message));
    }
    match cells(json) {
        Ok(cells) => {
            for cell in cells {
                read_cell(file.slice(cell.source), &cell, builder);
            }
        }
        Err(error) => {
            let line_start: usize = json
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let at = json.floor_char_boundary(line_start + error.column().saturating_sub(1));
            let message = format!("this is not a notebook: {error}");
            builder.error(Problem::new(file.origin(Span::new(at, at)), message));
        }
    }
}

fn read_cell(json: Mapped, cell: &Cell, builder: &mut Builder) {
    const TYPESET_MAGICS: &[&str] = &["%%latex", "%%markdown"];
    match cell.kind {
        Kind::Markdown => markdown::read(&joined_strings(json), Dialect::Common, builder),
        Kind::Heading => {
            let (mut heading, start) = (Mapped::default(), json.origin(Span::default()));
            heading.push_replacement(&format!("{} ", "#".repeat(cell.heading_level)), start);
            let title = joined_strings(json);
            heading.push_slice(&title, Span::new(0, title.text().len()));
            markdown::read(&heading, Dialect::Common, builder);
        }
        Kind::Raw => markdown::read(&joined_strings(json), Dialect::Unseen, builder),
        Kind::Code
            if TYPESET_MAGICS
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
        Kind::Code => {}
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
