//! Fonts, accents and text: what turns letters into other letters, words or prose.

use super::symbols::letter;
use crate::core::{Accent, Font, Letter};
use crate::notation::plain_text::styled;
use crate::notation::{Kind, Node, Operator, Row};
use crate::span::Span;

/// Upright letters join into words up to this length. A word is copied for each letter that is added.
const LONGEST_WORD: usize = 40;

/// The nodes under a font command, which is named without its backslash.
pub(super) fn in_font(mut nodes: Vec<Node>, command: &str) -> Vec<Node> {
    let font = match command {
        "mathbf" | "mathbfit" | "boldsymbol" | "bm" | "pmb" | "bold" | "symbf" => Font::Bold,
        "mathbb" | "mathbbm" | "mathds" => Font::Blackboard,
        "mathcal" | "mathscr" if nodes.len() == 1 => Font::Calligraphic,
        "mathfrak" => Font::Fraktur,
        "mathnormal" => return nodes,
        _ => return upright(nodes),
    };
    for node in &mut nodes {
        let letter = match &node.kind {
            Kind::Letter { letter, .. } if letter.font != font => *letter,
            Kind::Number(digit) if digit.as_str() == "0" => Letter::plain('0'),
            Kind::Number(digit) if digit.as_str() == "1" => Letter::plain('1'),
            _ => continue,
        };
        node.kind = Kind::italic(restyled(letter, font));
    }
    nodes
}

/// The same for a command with an argument, typed at `whole`.
pub fn in_whole_font(nodes: Vec<Node>, command: &str, whole: Span) -> Vec<Node> {
    let mut styled = in_font(nodes, command);
    if let [only] = styled.as_mut_slice() {
        (only.span, only.core) = (whole, whole);
    }
    styled
}

/// A letter has one font. An inner one moves into its glyph, so that a bold `𝒳` is neither `𝐗` nor `𝒳`.
fn restyled(mut letter: Letter, font: Font) -> Letter {
    letter.glyph = styled(letter.glyph, letter.font).unwrap_or(letter.glyph);
    letter.with_font(font)
}

/// Sets letters upright, and joins runs of them into words.
fn upright(nodes: Vec<Node>) -> Vec<Node> {
    let mut joined: Vec<Node> = Vec::new();
    for mut node in nodes {
        if let Kind::Letter { is_upright, .. } = &mut node.kind {
            *is_upright = true;
        }
        if let Some(last) = joined.last()
            && let Some(word) = joined_word(last, &node)
        {
            node.kind = Kind::Word(word.into());
            (node.span, node.core) = (last.span.join(node.span), last.span.join(node.core));
            joined.pop();
        }
        joined.push(node);
    }
    // The stop of an abbreviation such as `const.` ends no sentence.
    if let [.., word, stop] = joined.as_slice()
        && word.word().is_some()
        && matches!(stop.kind, Kind::Period)
    {
        joined.pop();
    }
    joined.into_iter().flat_map(split_differential).collect()
}

fn joined_word(last: &Node, next: &Node) -> Option<String> {
    let ascii = |node: &Node| node.letter()?.as_plain().filter(char::is_ascii);
    let added = ascii(next)?;
    let start = match last.word() {
        Some(word) => word.to_owned(),
        None => ascii(last)?.to_string(),
    };
    let touches = last.is_bare() && last.span.end == next.span.start;
    (touches && start.len() < LONGEST_WORD).then(|| format!("{start}{added}"))
}

/// An upright `dx` is a differential, not a word.
fn split_differential(node: Node) -> Vec<Node> {
    let after_d = node.word().and_then(|word| word.strip_prefix('d'));
    match after_d.map(str::parse::<char>) {
        Some(Ok(variable)) => vec![
            Node::new(letter('d'), node.core),
            Node {
                kind: letter(variable),
                ..node
            },
        ],
        _ => vec![node],
    }
}

/// An accent on one letter makes a new letter. A bar or a dot over a power is over all of it.
pub fn accented(command: &str, content: Row, whole: Span) -> Node {
    let accent = accent(command);
    let covers_power = matches!(
        accent,
        Accent::Bar | Accent::Dot | Accent::DoubleDot | Accent::TripleDot
    );
    if let [only] = &*content
        && (!covers_power || only.superscript.is_none())
        && let Some(letter) = only.letter().and_then(|letter| letter.with_accent(accent))
    {
        return Node {
            kind: Kind::italic(letter),
            core: whole,
            span: whole,
            ..only.clone()
        };
    }
    Node::new(Kind::Accent(accent, content), whole)
}

fn accent(command: &str) -> Accent {
    match command.trim_start_matches("wide") {
        "hat" => Accent::Hat,
        "tilde" => Accent::Tilde,
        "check" => Accent::Check,
        "bar" | "overline" => Accent::Bar,
        "vec" | "overrightarrow" => Accent::Arrow,
        "dot" => Accent::Dot,
        "ddot" => Accent::DoubleDot,
        "dddot" => Accent::TripleDot,
        "underline" => Accent::Underline,
        "breve" => Accent::Breve,
        "acute" => Accent::Acute,
        "grave" => Accent::Grave,
        _ => Accent::Ring,
    }
}

/// What the content of a text command is, unless it is blank. Space around a word makes it prose.
pub fn text_kind(command: &str, content: &str) -> Option<Kind> {
    let word = content.trim().trim_end_matches('.');
    let is_spaced = content.trim().len() != content.len();
    let is_name = word
        .chars()
        .all(|character| character.is_ascii_alphabetic())
        && (!is_spaced || word.starts_with("const"));
    Some(match word {
        _ if command.ends_with("intertext") => Kind::RowBreak,
        "" => return None,
        "," => Kind::Comma,
        "%" | r"\%" => Kind::Operator(Operator::Percent),
        "or" => Kind::Or,
        "and" => Kind::And,
        _ if is_name => text_name(command, word),
        _ => Kind::Text(content.trim().into()),
    })
}

fn text_name(command: &str, name: &str) -> Kind {
    match name.parse::<char>() {
        Ok(glyph) if command == "textbf" => Kind::italic(Letter::in_font(glyph, Font::Bold)),
        Ok(glyph) => Kind::Letter {
            letter: Letter::plain(glyph),
            is_upright: true,
        },
        Err(_) => Kind::Word(name.into()),
    }
}
