//! Numbers, characters and named symbols.

use std::sync::LazyLock;

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::names::{self, Meaning, Role};
use super::rows::Builder;
use crate::core::{Font, Letter};
use crate::notation::latex::building::{number, push_known, push_symbol};
use crate::notation::plain_text::styled;
use crate::notation::{Fault, Kind, Latex, Node, Notation, Operator, Relation};
use crate::span::Span;

const EM_SPACE: char = '\u{2003}';
const DIGITS_IN_GROUP: usize = 3;

/// The letters of Unicode's mathematical alphabets, for which Typst has names such as `EE`.
static STYLED: LazyLock<FxHashMap<char, Letter>> = LazyLock::new(|| {
    use Font::{Blackboard, Bold, Calligraphic, Fraktur};
    let glyphs = ('0'..='z').chain('Α'..='ω');
    iproduct!([Bold, Blackboard, Calligraphic, Fraktur], glyphs)
        .filter_map(|(font, glyph)| Some((styled(glyph, font)?, Letter::in_font(glyph, font))))
        .collect()
});

impl Builder<'_> {
    /// Adds a number or a glyph. For Typst, small digits are part of a number.
    pub fn characters(&mut self, text: &str, span: Span) {
        let is_in_numeral = |next: char| next.is_ascii_digit() || next == '.';
        let has_numeral = text.starts_with(|first: char| first.is_ascii_digit());
        let rest = text.trim_start_matches(|next| has_numeral && is_in_numeral(next));
        let middle = span.end - rest.len();
        if has_numeral {
            self.numeral(Span::new(span.start, middle));
            self.complete_exponent();
        }
        for (offset, glyph) in rest.char_indices() {
            let start = middle + offset;
            self.character(Some(glyph), Span::new(start, start + glyph.len_utf8()));
        }
    }

    /// Typst reads `.5` and `1 000` as two things each, and shows one.
    fn numeral(&mut self, span: Span) {
        let digits = &self.text[span.range()];
        let is_group = digits.split('.').next().map(str::len) == Some(DIGITS_IN_GROUP);
        let start = self.nodes.pop_if(|last| match &last.kind {
            Kind::Period => last.span.end == span.start && !digits.contains('.'),
            Kind::Number(numeral) => is_group && last.is_bare() && !numeral.has_point(),
            _ => false,
        });
        let Some(start) = start else {
            return self.add(number(digits), span);
        };
        let first = start.numeral().map_or(".", |numeral| numeral.as_str());
        self.add(number(&[first, digits].concat()), start.span.join(span));
    }

    pub fn name(&mut self, name: &str, span: Span) {
        match (names::sign(name), names::glyph(name)) {
            (Some(meaning), _) => self.sign(meaning, span),
            (None, Some(glyph)) => self.character(glyph.parse().ok(), span),
            (None, None) if names::function(name).is_some() => {
                let command = name.into();
                self.add(Kind::Error(Fault::MissingArgument { command }), span);
            }
            (None, None) => self.unknown(name, span),
        }
    }

    /// Adds a glyph, however it is typed at `span`.
    pub fn character(&mut self, glyph: Option<char>, span: Span) {
        let typed = &self.text[span.range()];
        let Some(glyph) = glyph else {
            return self.decline(typed, span);
        };
        let text = &*glyph.encode_utf8(&mut [0; 4]).to_owned();
        match glyph {
            _ if let Some(meaning) = names::sign(text) => self.sign(meaning, span),
            _ if let Some(letter) = STYLED.get(&glyph) => self.add(Kind::italic(*letter), span),
            EM_SPACE => self.add(Kind::Gap, span),
            _ if glyph.is_whitespace() => {}
            _ if glyph.is_ascii_alphabetic() => self.add(Kind::italic(Letter::plain(glyph)), span),
            '=' if self.ends_with_equals_at(span.start) => {}
            // The sign is raised by itself, unless the author has raised it.
            '°' if self.nodes.is_empty() => self.add(Kind::Operator(Operator::Circle), span),
            _ => {
                push_symbol(&mut self.nodes, text, span);
                if typed != text && self.nodes.pop_if(|last| is_unread(last, span)).is_some() {
                    self.decline(typed, span);
                }
            }
        }
    }

    fn ends_with_equals_at(&self, offset: usize) -> bool {
        let last = self.nodes.last();
        last.is_some_and(|last| last.relation() == Some(Relation::Equal) && last.span.end == offset)
    }

    fn sign(&mut self, Meaning { role, target }: Meaning, span: Span) {
        let typed = &self.text[span.range()];
        let is_at_end = || {
            let rest = self.text[span.end..].trim_start();
            rest.is_empty() || rest.starts_with(['\\', '.', '#'])
        };
        match role {
            Role::Sign => self.like_latex(target, span),
            Role::Word => {
                let kind = Latex::symbol(&format!(r"\{target}")).cloned();
                self.add(kind.unwrap_or(Kind::Word(target.into())), span);
            }
            Role::Ignored => {}
            Role::EndMark if is_at_end() => {}
            _ => self.decline(typed, span),
        }
    }

    /// Adds what a LaTeX command stands for.
    pub fn like_latex(&mut self, command: &str, span: Span) {
        if let Some(kind) = Latex::symbol(command) {
            return push_known(&mut self.nodes, Node::new(kind.clone(), span));
        }
        match &*Latex.parse(command) {
            [only] if only.is_bare() && !matches!(only.kind, Kind::Error(_)) => {
                self.add(only.kind.clone(), span)
            }
            _ => self.decline(&self.text[span.range()], span),
        }
    }
}

/// Whether the glyph at this place was taken for a stray character or for prose.
fn is_unread(node: &Node, span: Span) -> bool {
    node.span == span && matches!(node.kind, Kind::Error(_) | Kind::Text(_))
}
