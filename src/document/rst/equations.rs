//! The `math` directive, which MyST has too.

use crate::document::Mapped;
use crate::document::tex::{self, Cursor};
use crate::span::Span;

pub const LABEL_OPTIONS: [&str; 2] = ["label", "name"];

/// The display that a `math` directive makes. A blank line ends a row of it, but not within an environment or a group.
pub fn display(body: Mapped, label: Option<&str>) -> Mapped {
    let body = body.trimmed();
    let (mut cursor, mut row_ends, mut depth) = (Cursor::new(body.text()), Vec::new(), 0_usize);
    while let Some((at, token)) = cursor.token_at(|byte| b"\\{}\n".contains(&byte)) {
        match token {
            "{" | "\\begin" | "\\left" => depth += 1,
            "}" | "\\end" | "\\right" => depth = depth.saturating_sub(1),
            "\n" if depth == 0 && tex::first_line(cursor.rest()).trim().is_empty() => {
                row_ends.push((cursor.since(at), "\n\\\\"));
            }
            _ => {}
        }
    }
    let mut display = body.edited(&row_ends);
    if let Some(label) = label.filter(|_| !display.text().is_empty()) {
        let end = display.whole().end;
        display.push_replacement(&format!("\n\\label{{{label}}}"), Span::new(end, end));
    }
    display
}

/// The name and the value of an option of a directive, as in `:label: mean`.
pub fn option(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_in_name = |byte: u8| byte.is_ascii_alphabetic() || byte == b'-';
    name.bytes().all(is_in_name).then_some((name, value.trim()))
}
