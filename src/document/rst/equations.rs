//! The equations of a `math` directive, which MyST has too.

use crate::document::Mapped;
use crate::document::tex::{self, Cursor};
use crate::span::Span;

/// The equations of a `math` directive. A blank line ends one, unless it stands within an environment or a group.
pub fn separated(body: &Mapped) -> Vec<Mapped> {
    let (mut cursor, mut equations) = (Cursor::new(body.text()), Vec::new());
    let (mut start, mut depth) = (0, 0_usize);
    while let Some((at, token)) = cursor.token_at(|byte| b"\\{}\n".contains(&byte)) {
        match token {
            "{" | "\\begin" | "\\left" => depth += 1,
            "}" | "\\end" | "\\right" => depth = depth.saturating_sub(1),
            "\n" if depth == 0 && tex::first_line(cursor.rest()).trim().is_empty() => {
                equations.push(body.slice(Span::new(start, at)));
                start = at;
            }
            _ => {}
        }
    }
    equations.push(body.slice(cursor.since(start)));
    equations
}

/// The name and the value of an option of a directive, as in `:label: mean`.
pub fn option(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_in_name = |byte: u8| byte.is_ascii_alphabetic() || byte == b'-';
    name.bytes().all(is_in_name).then_some((name, value.trim()))
}
