//! A macro with a body to substitute, and what a call of it does to the text around it.

use super::{Macro, Macros, branching};
use crate::core::fingerprint;
use crate::document::conditionals::looks_like_switch;
use crate::document::delimiters::is_display_only;
use crate::document::includes::Include;
use crate::document::tex::{self, Cursor};

#[derive(Clone, Hash)]
pub struct Template {
    pub(super) parameters: Vec<Parameter>,
    pub(super) body: String,
    effects: Effects,
    /// The same for two templates that differ only in white space.
    fingerprint: u128,
}

#[derive(Clone, Hash)]
pub(super) enum Parameter {
    Required,
    /// In square brackets, with its default.
    Optional(String),
    /// Between other delimiters. It is optional if it has a default.
    Enclosed {
        open: String,
        close: String,
        default: Option<String>,
    },
    /// Whether this token comes next.
    Flag(String),
    /// An argument that runs up to this text.
    Until(String),
    /// Text that must follow the name. It is not an argument.
    Prefix(String),
    /// A star that may follow the name. It is not an argument.
    Star,
}

/// What a call does in running text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    pub opens_display: bool,
    pub closes_display: bool,
    /// A lone `$$` closes a display if one is open, and else opens one.
    pub toggles_display: bool,
    pub includes: bool,
}

impl Macro {
    pub(super) fn template(parameters: Vec<Parameter>, body: String) -> Macro {
        // In `.deriv` text, a line break would end the statement.
        let body = body
            .replace("\\@ifstar", branching::IF_STAR)
            .replace('\n', " ");
        let effects = Effects::of(&body, None);
        let computes =
            |(at, token): (usize, &str)| is_programming(token, &body[at + token.len()..]);
        if !effects.includes && tex::tokens(&body).any(computes) {
            return Macro::Opaque;
        }
        let visible: Vec<&str> = tex::tokens(&body)
            .map(|(_, token)| token)
            .filter(|token| !token.trim().is_empty())
            .collect();
        let fingerprint = fingerprint(&(&parameters, visible));
        Macro::Template(Template {
            parameters,
            body,
            effects,
            fingerprint,
        })
    }

    /// The macro with the effects of those that it calls, if they add any.
    pub(super) fn with_effects_through(&self, macros: &Macros) -> Option<Macro> {
        let Macro::Template(template) = self else {
            return None;
        };
        let effects = Effects::of(&template.body, Some(macros));
        (effects != template.effects).then(|| {
            Macro::Template(Template {
                effects,
                ..template.clone()
            })
        })
    }

    pub fn effects(&self) -> Effects {
        match self {
            Macro::Template(template) => template.effects,
            _ => Effects::default(),
        }
    }

    pub(super) fn agrees_with(&self, other: &Macro) -> bool {
        match (self, other) {
            (Macro::Template(own), Macro::Template(other)) => own.fingerprint == other.fingerprint,
            (Macro::Primitive(own), Macro::Primitive(other)) => own == other,
            (Macro::Switch(own), Macro::Switch(other)) => own == other,
            (Macro::Hidden, Macro::Hidden) => true,
            _ => std::ptr::eq(self, other),
        }
    }

    /// Whether the macro throws its arguments away, which is a common way to comment text out.
    pub fn is_empty(&self) -> bool {
        matches!(self, Macro::Template(template) if template.body.is_empty())
    }

    /// Moves past the bracketed and delimited arguments of a call in running text.
    pub fn skip_arguments(&self, cursor: &mut Cursor) {
        let Macro::Template(template) = self else {
            return;
        };
        for parameter in &template.parameters {
            match parameter {
                Parameter::Required => _ = cursor.group(),
                Parameter::Optional(_) => _ = cursor.optional(),
                Parameter::Enclosed { open, close, .. } => _ = cursor.enclosed(open, close),
                Parameter::Flag(text) | Parameter::Prefix(text) => _ = cursor.eat_next(text),
                Parameter::Star => _ = cursor.eat_next("*"),
                Parameter::Until(end) => _ = cursor.attempt(|cursor| skip_past(cursor, end)),
            }
        }
    }
}

/// Moves past the next `end` that is not the start of a longer command.
fn skip_past(cursor: &mut Cursor, end: &str) -> Option<()> {
    let ends_in_word = tex::tokens(end)
        .last()
        .is_some_and(|(_, token)| tex::is_control_word(token));
    loop {
        cursor.until(end)?;
        if !ends_in_word
            || !cursor
                .rest()
                .starts_with(|next: char| next.is_ascii_alphabetic())
        {
            return Some(());
        }
    }
}

impl Effects {
    fn of(body: &str, macros: Option<&Macros>) -> Effects {
        let (mut effects, mut cursor) = (Effects::default(), Cursor::new(body));
        let (mut double_dollars, mut is_inline) = (0, false);
        while let Some((_, token)) = cursor.token_at(|byte| matches!(byte, b'\\' | b'$')) {
            let mut called = None;
            match token {
                "$" if !is_inline && cursor.eat("$") => double_dollars += 1,
                "$" => is_inline = !is_inline,
                "\\[" => effects.opens_display = true,
                "\\]" => effects.closes_display = true,
                "\\begin" | "\\end" => {
                    let name = cursor.name_ahead().unwrap_or_default();
                    effects.opens_display |= token == "\\begin" && is_display_only(name);
                    effects.closes_display |= token == "\\end" && is_display_only(name);
                    called = macros.and_then(|macros| macros.environment(token, name));
                }
                _ => {
                    effects.includes |= Include::is_made_by(token);
                    called = macros
                        .and_then(|macros| macros.defined(token))
                        .map(AsRef::as_ref);
                }
            }
            let called = called.map(Macro::effects).unwrap_or_default();
            effects.opens_display |= called.opens_display;
            effects.closes_display |= called.closes_display;
            effects.includes |= called.includes;
            double_dollars += usize::from(called.toggles_display);
        }
        effects.toggles_display = double_dollars % 2 == 1;
        effects.opens_display |= double_dollars > 1;
        effects.closes_display |= double_dollars > 1;
        effects
    }

    pub fn could_open_display(self) -> bool {
        self.opens_display || self.toggles_display
    }
}

/// Whether a command of a macro's body computes or draws, so that the body is no formula.
fn is_programming(token: &str, rest: &str) -> bool {
    const COMMANDS: &[&str] = &[
        "\\@",
        "\\csname",
        "\\expandafter",
        "\\futurelet",
        "\\mathchoice",
        "\\mathpalette",
        "\\ooalign",
        "\\setbox",
        "\\setlength",
        "\\tikz",
        "\\put",
        "\\def",
        "\\let",
        "\\newcommand",
        "\\renewcommand",
    ];
    let can_be_decided = || {
        matches!(token, "\\iff" | "\\ifmmode")
            || looks_like_switch(token, rest)
            || branching::decides(token)
    };
    COMMANDS.contains(&token)
        || ((token.starts_with("\\if") || token.starts_with("\\If")) && !can_be_decided())
        || (tex::is_control_word(token) && rest.starts_with('@'))
}
