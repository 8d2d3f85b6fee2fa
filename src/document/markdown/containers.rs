//! Block quotes, list items and admonitions: the blocks that put a prefix on each of their lines.

use crate::document::Mapped;
use crate::span::Span;

const TAB_COLUMNS: usize = 4;
/// The indentation of code, and of the body of an admonition or a footnote.
const BLOCK_COLUMNS: usize = 4;
/// Deeper markers are read as text, which bounds the work for each line.
const MOST_NESTED: usize = 32;

/// What remains of a line as its prefixes are taken off.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    rest: &'a str,
    /// The columns left over from a tab that was taken off in part.
    spare: usize,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Line<'a> {
        Line {
            rest: text,
            spare: 0,
        }
    }

    pub fn rest(self) -> &'a str {
        self.rest
    }

    pub fn content(self) -> &'a str {
        self.rest.trim_start()
    }

    pub fn indentation(self) -> usize {
        self.spare + self.rest.chars().map_while(columns).sum::<usize>()
    }

    pub fn is_indented(mut self) -> bool {
        self.unindent(BLOCK_COLUMNS)
    }

    /// Takes off up to `wanted` columns, and tells whether there were that many.
    pub fn unindent(&mut self, wanted: usize) -> bool {
        while self.spare < wanted {
            let mut characters = self.rest.chars();
            let Some(width) = characters.next().and_then(columns) else {
                self.spare = 0;
                return false;
            };
            (self.rest, self.spare) = (characters.as_str(), self.spare + width);
        }
        self.spare -= wanted;
        true
    }

    fn unquoted(self) -> Option<Line<'a>> {
        let mut line = Line::new(self.content().strip_prefix('>')?);
        line.unindent(1);
        Some(line)
    }
}

fn columns(character: char) -> Option<usize> {
    match character {
        '\t' => Some(TAB_COLUMNS),
        ' ' | '\u{a0}' => Some(1),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Quote,
    Indented(usize),
}

/// The open containers, outermost first.
#[derive(Default)]
pub struct Containers(Vec<Container>);

impl Containers {
    /// Closes the containers that a line leaves, opens those that it starts, and takes off their prefixes.
    pub fn enter<'a>(&mut self, line: Line<'a>, continues_paragraph: bool) -> Line<'a> {
        let (mut line, kept) = self.continued(line);
        // The later lines of a paragraph may leave its prefixes out.
        if continues_paragraph && !could_start_block(line.content()) {
            return line;
        }
        self.0.truncate(kept);
        while !line.is_indented() && self.0.len() < MOST_NESTED {
            let (content, indentation) = (line.content(), line.indentation());
            if let Some(inside) = line.unquoted() {
                self.0.push(Container::Quote);
                line = inside;
            } else if let Some(marker) = list_marker(content) {
                let item = content[marker..].trim_start();
                let gap = (content.len() - marker - item.len()).clamp(1, BLOCK_COLUMNS);
                // The label of a Pandoc example may be long, so its body has a fixed indentation.
                let is_example = content[..marker].contains('@');
                let width = if is_example {
                    BLOCK_COLUMNS
                } else {
                    marker + gap
                };
                self.0.push(Container::Indented(indentation + width));
                line = Line::new(item);
            } else {
                if admonition(content).is_some()
                    || (content.starts_with("[^") && content.contains("]:"))
                {
                    self.0
                        .push(Container::Indented(indentation + BLOCK_COLUMNS));
                }
                break;
            }
        }
        line
    }

    /// A line of a fenced block without its prefixes. Leaving a quote ends the block; too little indentation does not.
    pub fn continue_fence<'a>(&self, line: Line<'a>) -> Option<Line<'a>> {
        let (line, kept) = self.continued(line);
        (!self.0[kept..].contains(&Container::Quote)).then_some(line)
    }

    /// A formula without the quote marks at the start of its later lines.
    pub fn unquote(&self, formula: Mapped) -> Mapped {
        let depth = self
            .0
            .iter()
            .filter(|container| **container == Container::Quote)
            .count();
        if depth == 0 {
            return formula;
        }
        let (mut edits, mut start) = (Vec::new(), 0);
        for text in formula.text().split_inclusive('\n') {
            let inside =
                (0..depth).fold(Line::new(text), |line, _| line.unquoted().unwrap_or(line));
            if start > 0 {
                edits.push((Span::new(start, start + text.len() - inside.rest.len()), ""));
            }
            start += text.len();
        }
        formula.edited(&edits)
    }

    /// The line inside the containers that it stays in, and how many those are.
    fn continued<'a>(&self, mut line: Line<'a>) -> (Line<'a>, usize) {
        for (index, container) in self.0.iter().enumerate() {
            let mut inside = line;
            line = match container {
                Container::Quote if let Some(inside) = line.unquoted() => inside,
                Container::Indented(width)
                    if inside.unindent(*width) || inside.content().is_empty() =>
                {
                    inside
                }
                _ => return (line, index),
            };
        }
        (line, self.0.len())
    }
}

fn could_start_block(content: &str) -> bool {
    content.is_empty()
        || content.starts_with(['>', '#', '`', '~', '['])
        || list_marker(content).is_some()
        || admonition(content).is_some()
}

/// The length of the bullet, the label such as `2.` or `(b)`, or the definition's colon that a line starts with.
fn list_marker(content: &str) -> Option<usize> {
    let marker = content.split(char::is_whitespace).next()?;
    let is_label = |label: &str| match label.as_bytes() {
        [] => false,
        [only] => only.is_ascii_alphanumeric() || b"#@".contains(only),
        // Pandoc's numbered examples.
        [b'@', ..] => true,
        label => {
            label.iter().all(u8::is_ascii_digit)
                || label.iter().all(|numeral| b"ivx".contains(numeral))
                || label.iter().all(|numeral| b"IVX".contains(numeral))
        }
    };
    let label = marker.trim_start_matches('(').strip_suffix(['.', ')']);
    (matches!(marker, "-" | "+" | "*" | ":" | "~") || label.is_some_and(is_label))
        .then_some(marker.len())
}

/// The kind and the title of the MkDocs admonition or tab that a line starts.
pub fn admonition(content: &str) -> Option<(&str, &str)> {
    let is_tab = content.starts_with("=== \"");
    let header = ["!!!", "???+", "???"]
        .iter()
        .find_map(|marker| content.strip_prefix(marker));
    let header = header.or_else(|| is_tab.then(|| &content[3..]))?.trim();
    let (kind, title) = header.split_once('"').unwrap_or((header, header));
    Some((kind.trim(), title.trim_end_matches('"')))
}
