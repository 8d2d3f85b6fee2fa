//! Recognises the modulus of a congruence, however it is written.

use super::signs::{Bracket, Operator};
use super::tree::{Kind, Node, Row, any_node};
use crate::core::Letter;

/// Whether a row names a modulus, as `a ≡ b (mod n)` does. A remainder between two operands is none.
///
/// Ask it of a whole formula: a modulus in brackets is a remark, and so no part of any side.
pub fn has_modulus(row: &[Node]) -> bool {
    any_node(row, &|node| match &node.kind {
        Kind::Operator(operator) => *operator == Operator::Modulus,
        Kind::Word(words) | Kind::Text(words) => names_modulus(words),
        Kind::Group(Bracket::Round | Bracket::Invisible, _, inner) => after_mod(inner).is_some(),
        _ => false,
    })
}

fn names_modulus(words: &str) -> bool {
    let is_mod = |text: &str| {
        let first_word = text
            .trim_start()
            .split(|character: char| !character.is_alphabetic())
            .next();
        matches!(first_word, Some("mod" | "modulo"))
    };
    words.split('(').any(is_mod)
}

/// What follows the `mod` that opens a row.
fn after_mod(row: &[Node]) -> Option<&[Node]> {
    match row {
        [first, rest @ ..] if first.operator() == Some(Operator::Modulo) => Some(rest),
        [m, o, d, rest @ ..]
            if m.is_letter('m') && o.is_letter('o') && d.is_letter('d') && !rest.is_empty() =>
        {
            Some(rest)
        }
        _ => None,
    }
}

fn is_mod(node: &Node) -> bool {
    let is_word = matches!(&node.kind, Kind::Word(word) | Kind::Text(word) if matches!(word.trim(), "mod" | "modulo"));
    node.is_bare() && (is_word || node.operator() == Some(Operator::Modulus))
}

/// The row with each modulus as `\pmod` gives it, so that none is taken for a remark.
pub(super) fn with_plain_moduli(row: &[Node]) -> Vec<Node> {
    let mut plain = Vec::with_capacity(row.len());
    let mut follows_operand = false;
    for (position, node) in row.iter().enumerate() {
        let sign = || Node::new(Kind::Operator(Operator::Modulus), node.span);
        let has_operand = row.get(position + 1).is_some_and(|next| {
            next.letter().is_some() || next.numeral().is_some() || next.bracketed().is_some()
        });
        match enclosed_modulus(node).filter(|_| follows_operand) {
            Some(modulus) => {
                plain.extend([sign(), Node::new(Kind::invisible_group(modulus), node.span)])
            }
            None if is_mod(node) && follows_operand && has_operand => plain.push(sign()),
            None => plain.push(node.clone()),
        }
        if !node.is_layout() {
            follows_operand = !node.is_infix();
        }
    }
    plain
}

/// The `n` of `(mod n)`, in a formula or in words.
fn enclosed_modulus(node: &Node) -> Option<Row> {
    match &node.kind {
        Kind::Group(Bracket::Round, _, inner) if node.is_bare() => {
            let (first, rest) = inner.split_first()?;
            let modulus = if is_mod(first) {
                rest
            } else {
                after_mod(inner)?
            };
            let is_formula = !modulus.is_empty()
                && modulus
                    .iter()
                    .all(|node| !matches!(node.kind, Kind::Text(_)));
            is_formula.then(|| {
                modulus
                    .iter()
                    .filter(|node| !node.is_layout())
                    .cloned()
                    .collect()
            })
        }
        Kind::Text(words) => {
            let modulus = words
                .trim()
                .trim_matches(['(', ')'])
                .strip_prefix("mod")?
                .strip_prefix(' ')?
                .trim();
            let kind = match modulus.parse::<char>() {
                _ if modulus.parse::<u64>().is_ok() => Kind::Number(modulus.into()),
                Ok(glyph) => Kind::italic(Letter::plain(glyph)),
                Err(_) => return None,
            };
            Some([Node::new(kind, node.span)].into())
        }
        _ => None,
    }
}

/// A side without the modulus that ends it, and that modulus. With several, they are remainders.
pub fn split_modulus(side: &[Node]) -> Option<(&[Node], &[Node])> {
    let is_sign =
        |node: &Node| matches!(node.operator(), Some(Operator::Modulo | Operator::Modulus));
    let (value, rest) = side.split_at(side.iter().position(is_sign)?);
    let modulus = &rest[1..];
    (!value.is_empty() && !modulus.is_empty() && !modulus.iter().any(Node::is_infix))
        .then_some((value, modulus))
}

#[cfg(test)]
mod tests {
    use super::has_modulus;
    use crate::notation::{Latex, Notation};

    #[test]
    fn a_modulus_is_found_however_it_is_written() {
        for modulus in [
            r"\pmod{n}",
            r"\mod n",
            r"(\text{mod } n)",
            r"\text{ (mod 7)}",
            r"(\mathrm{mod}\ n)",
            r"(\operatorname{mod} n)",
            r"(mod\ n)",
            r"(\bmod n)",
            r"\text{ modulo } n",
        ] {
            assert!(
                has_modulus(&Latex.parse(&format!("a = b {modulus}"))),
                "{modulus}"
            );
        }
    }

    #[test]
    fn a_remainder_or_a_longer_word_is_no_modulus() {
        for text in [r"a \bmod n = b", r"p_{\text{model}} = q", r"x_{mode} = 1"] {
            assert!(!has_modulus(&Latex.parse(text)), "{text}");
        }
    }
}
