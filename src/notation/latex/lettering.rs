//! Fonts, accents and text: what turns letters into other letters, words or prose.

use std::sync::Arc;

use super::symbols::letter;
use crate::notation::tree::{Kind, Letter, Node, Operator, Row};
use crate::span::Span;

pub(super) fn in_font(mut nodes: Vec<Node>, font: &str) -> Vec<Node> {
    let font = match font {
        "mathbf" | "mathbfit" | "boldsymbol" | "bm" | "pmb" | "bold" | "symbf" => "mathbf",
        "mathbb" | "mathbbm" | "mathds" => "mathbb",
        "mathcal" | "mathscr" if nodes.len() == 1 => "mathcal",
        "mathfrak" => font,
        "mathnormal" => return nodes,
        _ => return upright(nodes),
    };
    for node in &mut nodes {
        let styled = |name: &str| {
            Kind::Letter(Letter {
                name: format!("\\{font}{{{name}}}").into(),
                is_upright: false,
            })
        };
        node.kind = match &node.kind {
            Kind::Letter(letter) if letter.name.contains(font) => continue,
            // Accents go outside fonts, whichever way they were typed.
            Kind::Letter(Letter { name, .. })
                if name.ends_with('}') && !name.starts_with(r"\math") =>
            {
                let (accent, inner) = name[..name.len() - 1].split_once('{').unwrap_or_default();
                Kind::Letter(Letter {
                    name: format!("{accent}{{\\{font}{{{inner}}}}}").into(),
                    is_upright: false,
                })
            }
            Kind::Letter(letter) => styled(&letter.name),
            Kind::Number(digit) if ["0", "1"].contains(&&**digit) => styled(digit),
            _ => continue,
        };
    }
    nodes
}

/// Joins runs of letters into words.
fn upright(nodes: Vec<Node>) -> Vec<Node> {
    let mut joined: Vec<Node> = Vec::new();
    for mut node in nodes {
        if let Kind::Letter(letter) = &mut node.kind {
            letter.is_upright = true;
            let last = joined
                .last()
                .filter(|last| last.is_bare() && last.span.end == node.span.start);
            let start = last
                .and_then(|last| last.word().or(last.letter()))
                .filter(|start| start.is_ascii());
            if let Some(start) = start.filter(|start| start.len() < 40 && letter.name.len() == 1) {
                node.kind = Kind::Word(format!("{start}{}", letter.name).into());
                let first = joined.pop().map_or(node.span, |last| last.span);
                (node.span, node.core) = (first.join(node.span), first.join(node.core));
            }
        }
        joined.push(node);
    }
    // An upright `dx` is a differential, not a word.
    let split = |node: Node| match node
        .word()
        .and_then(|word| word.strip_prefix('d'))
        .map(str::parse::<char>)
    {
        Some(Ok(variable)) => vec![
            Node::new(letter('d'), node.core),
            Node {
                kind: letter(variable),
                ..node
            },
        ],
        _ => vec![node],
    };
    joined.into_iter().flat_map(split).collect()
}

/// An accent on one letter makes a new letter.
pub(super) fn accented(accent: &str, content: Row, whole: Span) -> Node {
    const ACCENTS: [&str; 9] = [
        "hat",
        "tilde",
        "check",
        "bar",
        "vec",
        "dot",
        "ddot",
        "underline",
        "breve",
    ];
    let accent = match accent.trim_start_matches("wide") {
        "overline" => "bar",
        "overrightarrow" => "vec",
        accent => ACCENTS
            .into_iter()
            .find(|known| *known == accent)
            .unwrap_or("mathring"),
    };
    match &*content {
        [
            only @ Node {
                kind: Kind::Letter(letter),
                ..
            },
        ] if only.superscript.is_none() || accent != "bar" => {
            let name = format!("\\{accent}{{{}}}", letter.name).into();
            let kind = Kind::Letter(Letter {
                name,
                is_upright: false,
            });
            Node {
                kind,
                core: whole,
                span: whole,
                ..only.clone()
            }
        }
        _ => Node::new(Kind::Accent(accent, content), whole),
    }
}

pub(super) fn push_text(nodes: &mut Vec<Node>, command: &str, raw: &str, whole: Span) {
    let content = raw
        .strip_prefix('{')
        .map_or(raw, |rest| rest.strip_suffix('}').unwrap_or(rest));
    let word = content.trim().trim_end_matches('.');
    let is_word = word
        .chars()
        .all(|character| character.is_ascii_alphabetic());
    let is_spaced = content.trim().len() != content.len();
    let kind = match word {
        _ if command.ends_with("intertext") => Kind::RowBreak,
        "" => return,
        "," => Kind::Comma,
        "%" | r"\%" => Kind::Operator(Operator::Percent),
        "or" => Kind::Or,
        "and" => Kind::And,
        _ if is_word && word.len() == 1 && !is_spaced => {
            let name: Arc<str> = if command == "textbf" {
                format!(r"\mathbf{{{word}}}").into()
            } else {
                word.into()
            };
            Kind::Letter(Letter {
                name,
                is_upright: command != "textbf",
            })
        }
        _ if is_word && (!is_spaced || word.starts_with("const")) => Kind::Word(word.into()),
        _ => Kind::Text(content.trim().into()),
    };
    nodes.push(Node::new(kind, whole));
}
