//! Fenced blocks, and what each dialect keeps in them.

use crate::document::sectioning::environment_starts_section;

/// The opening line of a fenced block.
pub struct Fence<'a> {
    marker: char,
    pub length: usize,
    info: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Code,
    Math,
    Deriv,
    /// A directive or a division that holds more Markdown.
    Prose,
}

/// The MyST directives that hold Markdown. Any other name in braces is a language, as in Quarto.
const PROSE_DIRECTIVES: &[&str] = &[
    "admonition",
    "attention",
    "caution",
    "danger",
    "dropdown",
    "error",
    "figure",
    "hint",
    "important",
    "margin",
    "note",
    "proof",
    "seealso",
    "sidebar",
    "solution",
    "tab-item",
    "tab-set",
    "tip",
    "toggle",
    "topic",
    "warning",
];

impl<'a> Fence<'a> {
    pub fn opened_by(line: &'a str) -> Option<Fence<'a>> {
        let marker = line
            .chars()
            .next()
            .filter(|first| matches!(first, '`' | '~' | ':'))?;
        let info = line.trim_start_matches(marker);
        let length = line.len() - info.len();
        (length >= 3 && !(marker == '`' && info.contains('`'))).then_some(Fence {
            marker,
            length,
            info,
        })
    }

    pub fn is_closed_by(&self, line: &str) -> bool {
        let is_like = |other: Fence| {
            other.marker == self.marker
                && other.length >= self.length
                && other.info.trim().is_empty()
        };
        Fence::opened_by(line).is_some_and(is_like)
    }

    /// The language or directive; for a Quarto label such as `{#thm-mean}`, its kind.
    pub fn name(&self) -> &'a str {
        let info = self.info.trim_start().trim_start_matches(['{', '.']);
        let name = info
            .split(|end: char| end.is_whitespace() || matches!(end, '}' | ','))
            .next()
            .unwrap_or(info);
        name.strip_prefix('#')
            .and_then(|label| label.split('-').next())
            .unwrap_or(name)
    }

    /// What follows a directive's name, up to the end of the line.
    pub fn argument(&self) -> &'a str {
        self.info
            .split_once('}')
            .map_or("", |(_, argument)| argument)
    }

    pub fn kind(&self) -> Kind {
        let (name, is_directive) = (self.name(), self.info.trim_start().starts_with('{'));
        match name {
            "math" | "katex" => Kind::Math,
            "deriv" => Kind::Deriv,
            "code" | "code-block" | "code-cell" => Kind::Code,
            _ if self.marker == ':' => Kind::Prose,
            _ if !is_directive => Kind::Code,
            "=latex" | "=tex" => Kind::Prose,
            _ if PROSE_DIRECTIVES.contains(&name) || name.starts_with("prf:") => Kind::Prose,
            _ if environment_starts_section(name) => Kind::Prose,
            _ => Kind::Code,
        }
    }
}

/// Whether a line sets an option of a directive, as `:label: mean` does.
pub fn is_option(line: &str) -> bool {
    let name = line.strip_prefix(':').and_then(|rest| rest.split_once(':'));
    name.is_some_and(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphabetic()))
}
