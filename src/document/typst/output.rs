//! Joins the text of a formula and the content of its names, so that Typst would group them as it did before.

use typst_syntax::SyntaxKind;

use super::value::{Arguments, Value};
use crate::document::Mapped;
use crate::notation::typst_syntax::{Part, within_depth};
use crate::span::Span;

/// Where content is put.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// In a row, among other things.
    Row,
    /// As a script, its base, or a part of a fraction.
    Operand,
}

#[derive(Default)]
pub struct Output {
    text: Mapped,
    /// Whether the last piece did not stand before the next one in the file.
    is_at_seam: bool,
}

impl Output {
    pub fn finish(self) -> Mapped {
        self.text
    }

    /// Adds text that is used at `origin`. Only what was typed there, as an argument, keeps its own place.
    pub fn push(&mut self, text: &Mapped, origin: Span) {
        if !origin.covers(text.whole()) {
            return self.write(text.text(), origin);
        }
        self.separate(text.text(), text.origin(Span::default()));
        self.text.push_slice(text, Span::new(0, text.text().len()));
    }

    /// Adds text that stands for the whole of `origin`.
    pub fn write(&mut self, text: &str, origin: Span) {
        self.separate(text, origin);
        self.text.push_replacement(text, origin);
    }

    /// Keeps what comes next from joining what is there into a name, a number or a call.
    pub fn seam(&mut self) {
        self.is_at_seam = true;
    }

    fn separate(&mut self, next: &str, origin: Span) {
        let last = self.text.text();
        let is_apart = last.is_empty()
            || last.ends_with([' ', '\n', '(', '^', '_', '/'])
            || next.starts_with(char::is_whitespace)
            || (next.starts_with([')', '^', '_', '/', ',', ';', '\'', '!'])
                && !last.ends_with('\\'));
        if !next.is_empty() && std::mem::take(&mut self.is_at_seam) && !is_apart {
            self.text
                .push_replacement(" ", Span::new(origin.start, origin.start));
        }
    }

    /// Adds content as one thing. Where it would fall apart, it becomes an equation within the equation.
    pub fn splice(&mut self, content: &Mapped, place: Place, origin: Span) {
        self.seam();
        if holds_together(content.text(), place) {
            self.push(content, origin);
        } else {
            self.write("#$ ", origin);
            self.push(content, origin);
            self.write(" $;", origin);
        }
        self.seam();
    }

    /// Adds a value, if it can be shown.
    pub fn value(&mut self, value: &Value, place: Place, origin: Span) -> Option<()> {
        if let Value::Content(content) = value {
            self.splice(&content.text, place, origin);
        } else {
            let name = value.math_name()?;
            self.seam();
            self.write(name, origin);
            self.seam();
        }
        Some(())
    }

    /// Adds a call of one of Typst's own functions. A list among its arguments is a row.
    pub fn call(&mut self, name: &str, arguments: &Arguments, origin: Span) -> Option<()> {
        self.write(&format!("{name}("), origin);
        for (name, value) in &arguments.named {
            self.write(&format!("{name}: "), origin);
            match value {
                Value::Content(content) if content.text.text().is_empty() => {
                    self.write("#none", origin)
                }
                _ if self.value(value, Place::Row, origin).is_some() => {}
                _ => self.write("#auto", origin),
            }
            self.write(", ", origin);
        }
        self.values(&arguments.positional, origin)?;
        self.write(")", origin);
        Some(())
    }

    pub fn values(&mut self, values: &[Value], origin: Span) -> Option<()> {
        for (position, value) in values.iter().enumerate() {
            let separator = if let Value::List(row) = value {
                for (column, entry) in row.positional.iter().enumerate() {
                    self.write(if column > 0 { ", " } else { "" }, origin);
                    self.value(entry, Place::Row, origin)?;
                }
                "; "
            } else {
                self.value(value, Place::Row, origin)?;
                ", "
            };
            if position + 1 < values.len() {
                self.write(separator, origin);
            }
        }
        Some(())
    }
}

/// In a row, only a separator or a lone bracket can regroup what is around it.
fn holds_together(text: &str, place: Place) -> bool {
    const REGROUPING: [char; 9] = [',', ';', ':', '(', ')', '[', ']', '{', '}'];
    fn regroups(part: Part) -> bool {
        match part.kind() {
            SyntaxKind::Math => part.parts().any(regroups),
            kind => kind == SyntaxKind::MathText && part.text().starts_with(REGROUPING),
        }
    }
    if place == Place::Row && !text.contains(REGROUPING) {
        return true;
    }
    within_depth(typst_syntax::parse_math(text)).is_some_and(|tree| match place {
        Place::Row => !regroups(Part::root(&tree)),
        Place::Operand => Part::root(&tree).holds_one_token(),
    })
}
