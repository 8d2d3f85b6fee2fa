//! A row as plain Unicode, in no notation.

use super::fault::Fault;
use super::signs::{Big, Bracket, Facing};
use super::tree::{Kind, Node, Row};
use crate::core::{Accent, Font, Letter};

/// The characters that have small forms, and those forms.
const SCRIPTABLE: &str = "0123456789+-";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";

/// Text that is equal for rows that look the same, and differs for rows that look different. It names what has no
/// other meaning, and may be shown to users.
///
/// It ignores what authors vary without meaning anything: space, the size of brackets, upright against slanted
/// type, and variants of one sign, such as `≤` and `⩽` or `*` and `⋆`.
pub fn plain_text(row: &[Node]) -> String {
    let mut text = String::new();
    for node in row {
        push_core(&mut text, &node.kind);
        text.extend(std::iter::repeat_n('′', node.primes.into()));
        if let Some(script) = &node.subscript {
            text += &lowered(&plain_text(script));
        }
        if let Some(script) = &node.superscript {
            text += &raised(&plain_text(script));
        }
    }
    text
}

/// The glyph in its font, with its accents as combining marks.
pub fn letter_text(letter: Letter) -> String {
    let mut text = String::new();
    push_letter(&mut text, letter);
    text
}

fn push_letter(text: &mut String, letter: Letter) {
    match (styled(letter.glyph, letter.font), letter.font) {
        (Some(glyph), _) => text.push(glyph),
        (None, Font::Plain) => text.push(letter.glyph),
        // Unicode lacks this glyph in this font, so a small initial stands for the font.
        (None, Font::Bold) => text.extend([letter.glyph, 'ᵇ']),
        (None, Font::Blackboard) => text.extend([letter.glyph, 'ᵈ']),
        (None, Font::Calligraphic) => text.extend([letter.glyph, 'ᶜ']),
        (None, Font::Fraktur) => text.extend([letter.glyph, 'ᶠ']),
    }
    text.extend(letter.accents().rev().map(combining_mark));
}

fn push_core(text: &mut String, kind: &Kind) {
    match kind {
        Kind::Number(numeral) => *text += numeral.as_str(),
        Kind::Letter { letter, .. } => push_letter(text, *letter),
        Kind::Word(words) | Kind::Text(words) | Kind::Unit(words) => *text += words,
        Kind::Operator(operator) => *text += operator.glyphs(),
        Kind::Relation(relation) => text.push(relation.glyph()),
        Kind::Arrow(arrow) => text.push(arrow.glyph()),
        Kind::Big(Big::Sum) => text.push('∑'),
        Kind::Big(Big::Product) => text.push('∏'),
        Kind::Big(Big::Integral(count)) => *text += &"∫".repeat((*count).into()),
        Kind::Big(Big::Limit) => *text += "lim",
        Kind::Group(open, close, row) => {
            text.extend([open.glyphs()[0], &plain_text(row), close.glyphs()[1]])
        }
        Kind::Fraction(top, bottom) => *text += &format!("{}⁄{}", operand(top), operand(bottom)),
        Kind::Binomial(top, bottom) => {
            *text += &format!("({}¦{})", plain_text(top), plain_text(bottom))
        }
        Kind::Root(None, row) => *text += &format!("√{}", operand(row)),
        Kind::Root(Some(degree), row) => {
            *text += &format!("√[{}]{}", plain_text(degree), operand(row))
        }
        Kind::Accent(accent, row) => {
            *text += &format!("{}{}", operand(row), combining_mark(*accent))
        }
        Kind::Cancelled(row) => *text += &operand(row),
        Kind::Grid(grid) => *text += &format!("⟦{}⟧", grid_text(grid)),
        Kind::Cases(grid) => *text += &format!("⦃{}⦄", grid_text(grid)),
        Kind::Fence(bracket, facing) => *text += fence_text(*bracket, *facing),
        Kind::Infinity => text.push('∞'),
        Kind::Partial => text.push('∂'),
        Kind::Nabla => text.push('∇'),
        Kind::Dots => text.push('…'),
        Kind::Comma => text.push(','),
        Kind::Semicolon => text.push(';'),
        Kind::Colon => text.push(':'),
        Kind::Period => text.push('.'),
        Kind::Or => text.push('∨'),
        Kind::And => text.push('∧'),
        Kind::Gap | Kind::Align | Kind::RowBreak => {}
        Kind::Error(fault) => push_fault(text, fault),
    }
}

fn push_fault(text: &mut String, fault: &Fault) {
    match fault {
        Fault::UnknownCommand { command } => *text += command,
        Fault::Declined { typed, .. } => *text += typed,
        Fault::UnknownCharacter { character } => text.push(*character),
        Fault::Unclosed(bracket) => *text += fence_text(*bracket, Facing::Opens),
        Fault::ClosesNothing(bracket) => *text += fence_text(*bracket, Facing::Closes),
        Fault::BraKet(facing) => *text += fence_text(Bracket::Angle, *facing),
        _ => text.push(char::REPLACEMENT_CHARACTER),
    }
}

fn fence_text(bracket: Bracket, facing: Facing) -> &'static str {
    let [opening, closing] = bracket.glyphs();
    if facing == Facing::Closes {
        closing
    } else {
        opening
    }
}

fn grid_text(grid: &[Vec<Row>]) -> String {
    let line_text = |line: &Vec<Row>| {
        let cells: Vec<String> = line.iter().map(|cell| plain_text(cell)).collect();
        cells.join(", ")
    };
    grid.iter().map(line_text).collect::<Vec<_>>().join("; ")
}

fn operand(row: &[Node]) -> String {
    delimited(plain_text(row))
}

/// Brackets show where anything longer than one character ends.
fn delimited(text: String) -> String {
    if text.chars().count() == 1 {
        text
    } else {
        format!("({text})")
    }
}

pub(super) fn lowered(script: &str) -> String {
    script_text(script, '_', SUBSCRIPTS)
}

pub(super) fn raised(script: &str) -> String {
    script_text(script, '^', SUPERSCRIPTS)
}

fn script_text(text: &str, mark: char, small_forms: &str) -> String {
    let small = |character| small_forms.chars().nth(SCRIPTABLE.find(character)?);
    let all_small: Option<String> = text.chars().map(small).collect();
    all_small.unwrap_or_else(|| format!("{mark}{}", delimited(text.to_owned())))
}

fn combining_mark(accent: Accent) -> char {
    match accent {
        Accent::Hat => '\u{302}',
        Accent::Tilde => '\u{303}',
        Accent::Check => '\u{30C}',
        Accent::Bar => '\u{304}',
        Accent::Arrow => '\u{20D7}',
        Accent::Dot => '\u{307}',
        Accent::DoubleDot => '\u{308}',
        Accent::TripleDot => '\u{20DB}',
        Accent::Underline => '\u{332}',
        Accent::Breve => '\u{306}',
        Accent::Ring => '\u{30A}',
        Accent::Acute => '\u{301}',
        Accent::Grave => '\u{300}',
    }
}

/// The character for a glyph in a font other than the plain one, if Unicode has it.
pub(super) fn styled(glyph: char, font: Font) -> Option<char> {
    // Unicode had these before its mathematical alphabets, which have holes in their places.
    let (plain, older) = match font {
        Font::Plain => return None,
        Font::Bold => ("ϑϰϕϱϖ", "𝛝𝛞𝛟𝛠𝛡"),
        Font::Blackboard => ("CHNPQRZ", "ℂℍℕℙℚℝℤ"),
        Font::Calligraphic => ("BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
        Font::Fraktur => ("CHIRZ", "ℭℌℑℜℨ"),
    };
    if let Some((_, exception)) = plain
        .chars()
        .zip(older.chars())
        .find(|(own, _)| *own == glyph)
    {
        return Some(exception);
    }
    let (first, styled_first) = match (font, glyph) {
        (Font::Bold, 'A'..='Z') => ('A', '𝐀'),
        (Font::Bold, 'a'..='z') => ('a', '𝐚'),
        (Font::Bold, 'Α'..='Ω') => ('Α', '𝚨'),
        (Font::Bold, 'α'..='ω') => ('α', '𝛂'),
        (Font::Bold, '0'..='9') => ('0', '𝟎'),
        (Font::Blackboard, 'A'..='Z') => ('A', '𝔸'),
        (Font::Blackboard, 'a'..='z') => ('a', '𝕒'),
        (Font::Blackboard, '0'..='9') => ('0', '𝟘'),
        (Font::Calligraphic, 'A'..='Z') => ('A', '𝒜'),
        (Font::Calligraphic, 'a'..='z') => ('a', '𝒶'),
        (Font::Fraktur, 'A'..='Z') => ('A', '𝔄'),
        (Font::Fraktur, 'a'..='z') => ('a', '𝔞'),
        _ => return None,
    };
    char::from_u32(u32::from(styled_first) + u32::from(glyph) - u32::from(first))
}

#[cfg(test)]
mod tests {
    use crate::notation::{Latex, Notation};

    fn plain(text: &str) -> String {
        super::plain_text(&Latex.parse(text))
    }

    #[test]
    fn it_reads_as_the_page_does() {
        assert_eq!(plain(r"v_\parallel + \mu_0^{-1}"), "v_∥+μ₀⁻¹");
        assert_eq!(
            plain(r"\mathbb{R} \boldsymbol\mu \mathcal{L} \mathbf{1}"),
            "ℝ𝛍ℒ𝟏"
        );
        assert_eq!(
            plain(r"\theta_\text{ML} \frac{a}{b+c} \foo"),
            r"θ_(ML)a⁄(b+c)\foo"
        );
    }

    #[test]
    fn rows_that_look_the_same_are_equal() {
        for (one, other) in [
            (r"x^2_i", r"{x}_{i}^{2}"),
            (r"\left( a \right)", "(a)"),
            (r"\hat{\mathbf{x}}", r"\bm{\widehat x}"),
            (r"\alpha \le f'", r"α ≤ f^\prime"),
            (r"\not\in", r"\notin"),
        ] {
            assert_eq!(plain(one), plain(other));
        }
    }

    #[test]
    fn rows_that_look_different_differ() {
        let rows = r"v_\parallel v_\perp v_\pm v_\mp v_\times v_\dagger v_\nabla v_\partial v_{最大} v_{最小} (a) [a]
            \{a\} |a| \|a\| a,b a;b a:b a_{ij} a_ij a_{12} a_12 a_{(1)} a_1 \frac{a}{b}c \frac{a}{bc} a/bc \sqrt{a}b
            \sqrt{ab} \bar{ab} a\bar{b} \acute{a} \grave{a} \mathbf{X} \mathcal{X} \mathbf{\mathcal{X}} \ell
            \bm\ell \subset \not\subset \hat{\dot{a}} \dot{\hat{a}} ? @";
        let mut seen = std::collections::HashMap::new();
        for row in rows.split_whitespace() {
            assert!(!plain(row).contains('\\'), "{row}");
            assert_eq!(seen.insert(plain(row), row), None, "{row}");
        }
    }
}
