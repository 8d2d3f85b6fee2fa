//! Recognises the modulus of a congruence, however it is written.

use super::signs::{Bracket, Operator};
use super::tree::{Kind, Node, any_node};

/// Whether a row names a modulus, as `a ≡ b (mod n)` does. A remainder between two operands is none.
///
/// Ask it of a whole formula: a modulus in brackets is a remark, and so no part of any side.
pub fn has_modulus(row: &[Node]) -> bool {
    any_node(row, &|node| match &node.kind {
        Kind::Operator(operator) => *operator == Operator::Modulus,
        Kind::Word(words) | Kind::Text(words) => names_modulus(words),
        Kind::Group(Bracket::Round | Bracket::Invisible, _, inner) => opens_with_mod(inner),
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

fn opens_with_mod(row: &[Node]) -> bool {
    match row {
        [first, ..] if first.operator() == Some(Operator::Modulo) => true,
        [m, o, d, _, ..] => m.is_letter('m') && o.is_letter('o') && d.is_letter('d'),
        _ => false,
    }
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
