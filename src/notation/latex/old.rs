//! Names as LaTeX strings, for the stages that do not yet read structured letters.

use std::cell::RefCell;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Latex;
use crate::core::{Accent, Font, Letter};
use crate::notation::{Bracket, Fault, Kind, Node, Notation, Operator, Relation, Row};

pub fn parse(text: &str) -> Row {
    Latex.parse(text)
}

impl Relation {
    pub fn latex(self) -> &'static str {
        Latex.relation_sign(self)
    }
}

impl Node {
    /// A letter with its accents and font, spelt as in `λ` or `\hat{\mathbf{x}}`.
    pub fn old_name(&self) -> Option<&str> {
        self.letter().map(old_name)
    }
}

fn old_name(letter: Letter) -> &'static str {
    thread_local! {
        static NAMES: RefCell<FxHashMap<Letter, &'static str>> = RefCell::default();
    }
    NAMES.with_borrow_mut(|names| *names.entry(letter).or_insert_with(|| spell(letter).leak()))
}

fn spell(letter: Letter) -> String {
    let font = match letter.font {
        Font::Plain => None,
        Font::Bold => Some("mathbf"),
        Font::Blackboard => Some("mathbb"),
        Font::Calligraphic => Some("mathcal"),
        Font::Fraktur => Some("mathfrak"),
    };
    let commands = font
        .into_iter()
        .chain(letter.accents().rev().map(accent_command));
    commands.fold(letter.glyph.to_string(), |inner, command| {
        format!(r"\{command}{{{inner}}}")
    })
}

fn accent_command(accent: Accent) -> &'static str {
    match accent {
        Accent::Hat => "hat",
        Accent::Tilde => "tilde",
        Accent::Check => "check",
        Accent::Bar => "bar",
        Accent::Arrow => "vec",
        Accent::Dot => "dot",
        Accent::DoubleDot => "ddot",
        Accent::TripleDot => "dddot",
        Accent::Underline => "underline",
        Accent::Breve => "breve",
        Accent::Ring => "mathring",
        Accent::Acute => "acute",
        Accent::Grave => "grave",
    }
}

/// A spelling that is the same for rows that look the same.
pub fn old_spelling(row: &[Node]) -> String {
    let mut text = String::new();
    for node in row {
        text += &core_spelling(node);
        text.extend(std::iter::repeat_n('\'', node.primes.into()));
        for (mark, script) in [('_', &node.subscript), ('^', &node.superscript)] {
            if let Some(script) = script {
                let _ = write!(text, "{mark}{{{}}}", old_spelling(script));
            }
        }
    }
    text
}

fn core_spelling(node: &Node) -> String {
    use Operator::{Dot, Minus, Plus, Slash, Star};
    match &node.kind {
        Kind::Number(numeral) => numeral.as_str().into(),
        Kind::Letter { letter, .. } => old_name(*letter).into(),
        Kind::Word(word) | Kind::Text(word) => word.to_string(),
        Kind::Operator(operator @ (Plus | Minus | Star | Dot | Slash)) => operator.glyphs().into(),
        Kind::Operator(operator) => format!("{operator:?}"),
        Kind::Relation(Relation::Other(_)) => r"\bowtie".into(),
        Kind::Relation(Relation::Rises | Relation::Falls) => r"\to".into(),
        Kind::Relation(relation) => relation.latex().into(),
        Kind::Comma | Kind::Semicolon => ",".into(),
        Kind::Fence(..) => "|".into(),
        Kind::Infinity => "∞".into(),
        Kind::Dots => "…".into(),
        Kind::Group(Bracket::Bar | Bracket::DoubleBar, _, row) => {
            format!("|{}|", old_spelling(row))
        }
        Kind::Group(_, _, row) => format!("({})", old_spelling(row)),
        Kind::Fraction(top, bottom) => {
            format!("({})/({})", old_spelling(top), old_spelling(bottom))
        }
        Kind::Accent(accent, row) => {
            format!(r"\{}{{{}}}", accent_command(*accent), old_spelling(row))
        }
        Kind::Error(Fault::UnknownCommand { command }) => command.to_string(),
        Kind::Gap | Kind::Align | Kind::RowBreak => String::new(),
        Kind::Big(big) => format!("{big:?}"),
        other => node.rows().fold(
            format!("{:?}", std::mem::discriminant(other)),
            |text, row| format!("{text}{{{}}}", old_spelling(row)),
        ),
    }
}
