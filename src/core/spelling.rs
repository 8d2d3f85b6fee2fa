//! How a name looks on the page, in no particular notation.
//!
//! Only the front end and the report read a spelling. The symbols of a claim have none.

use std::sync::Arc;

/// One letter with its font and accents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Letter {
    pub glyph: char,
    pub font: Font,
    /// The outer accent, then the one under it.
    accents: [Option<Accent>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Font {
    Plain,
    Bold,
    Blackboard,
    Calligraphic,
    Fraktur,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Accent {
    Hat,
    Tilde,
    Check,
    Bar,
    Arrow,
    Dot,
    DoubleDot,
    TripleDot,
    Underline,
    Breve,
    Ring,
    Acute,
    Grave,
}

/// A name with the marks that belong to it, such as `μ₀` or `θ^ML`. An index is not one of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spelling {
    /// The `Δ`, `δ` or `d` that makes it a change in something.
    pub increment: Option<char>,
    pub stem: Stem,
    pub primes: u8,
    /// Scripts are plain text that differs whenever they look different.
    pub subscript: Option<Arc<str>>,
    pub superscript: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stem {
    Letter(Letter),
    /// An upright word, such as `SSE`.
    Word(Arc<str>),
    /// Prose, or the plain text of something that is not understood.
    Phrase(Arc<str>),
    /// A state, by the plain text between its bar and its angle bracket.
    Ket(Arc<str>),
}

impl Letter {
    pub const fn plain(glyph: char) -> Letter {
        Letter::in_font(glyph, Font::Plain)
    }

    pub const fn in_font(glyph: char, font: Font) -> Letter {
        Letter {
            glyph,
            font,
            accents: [None; 2],
        }
    }

    pub fn with_font(self, font: Font) -> Letter {
        Letter { font, ..self }
    }

    /// `None` if the letter has no room for another accent.
    pub fn with_accent(self, accent: Accent) -> Option<Letter> {
        let [outer, None] = self.accents else {
            return None;
        };
        let accents = [Some(accent), outer];
        Some(Letter { accents, ..self })
    }

    /// The letter under its outer accent, if that is this one.
    pub fn under(self, accent: Accent) -> Option<Letter> {
        let [outer, inner] = self.accents;
        let accents = [inner, None];
        (outer == Some(accent)).then_some(Letter { accents, ..self })
    }

    /// The letter with this accent removed, wherever it stands.
    pub fn without(self, accent: Accent) -> Letter {
        let mut kept = self.accents().filter(|own| *own != accent);
        let accents = [kept.next(), kept.next()];
        Letter { accents, ..self }
    }

    /// From the outside in.
    pub fn accents(self) -> impl DoubleEndedIterator<Item = Accent> {
        self.accents.into_iter().flatten()
    }

    /// The glyph, if the letter has neither a font nor an accent.
    pub fn as_plain(self) -> Option<char> {
        (self == Letter::plain(self.glyph)).then_some(self.glyph)
    }
}

impl From<Stem> for Spelling {
    fn from(stem: Stem) -> Spelling {
        Spelling {
            increment: None,
            stem,
            primes: 0,
            subscript: None,
            superscript: None,
        }
    }
}

impl From<Letter> for Spelling {
    fn from(letter: Letter) -> Spelling {
        Stem::Letter(letter).into()
    }
}

impl Spelling {
    pub fn letter(&self) -> Option<Letter> {
        match self.stem {
            Stem::Letter(letter) => Some(letter),
            Stem::Word(_) | Stem::Phrase(_) | Stem::Ket(_) => None,
        }
    }
}
