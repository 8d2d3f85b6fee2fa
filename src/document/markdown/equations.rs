//! The formulas in the bodies of MyST's `{math}` and `{eval-rst}` directives.

use super::fences::is_option;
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

/// The formulas of reStructuredText, each with whether it is a display.
pub fn in_rst(body: &Mapped) -> Vec<(Mapped, bool)> {
    let (mut cursor, mut formulas) = (Cursor::new(body.text()), Vec::new());
    while !cursor.rest().is_empty() {
        let (start, line) = (cursor.at, tex::first_line(cursor.rest()));
        cursor.skip_line();
        if let Some(argument) = line.trim_start().strip_prefix(".. math::") {
            let mut content = body.slice(cursor.since(cursor.at - argument.len()));
            push_indented(&mut content, body, &mut cursor, indentation(line));
            formulas.extend(
                separated(&content)
                    .into_iter()
                    .map(|equation| (equation, true)),
            );
        } else {
            let mut roles = Cursor::new(line);
            while let Some(role) = roles.until(":math:`").and_then(|_| roles.until("`")) {
                formulas.push((
                    body.slice(Span::new(start + role.start, start + role.end)),
                    false,
                ));
            }
        }
        cursor.eat("\n");
    }
    formulas
}

/// Adds the lines after the cursor that are indented by more than `outer`, without a directive's options.
fn push_indented(content: &mut Mapped, body: &Mapped, cursor: &mut Cursor, outer: usize) {
    while let Some(line) = cursor.rest().strip_prefix('\n').map(tex::first_line)
        && (line.trim().is_empty() || indentation(line) > outer)
    {
        let start = cursor.at;
        cursor.at += 1 + line.len();
        if !is_option(line.trim_start()) {
            content.push_slice(body, cursor.since(start));
        }
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
