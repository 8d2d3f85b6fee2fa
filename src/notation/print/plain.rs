//! Expressions as plain Unicode, such as `λβμ₀²`, for messages.

use super::{Binding, Enclosure, Mark, Piece, Printer, Style};
use crate::core::{Expr, Head, Letter, Spelling, Stem};
use crate::notation::plain_text::{lowered, raised};
use crate::notation::{Relation, letter_text};
use crate::rational::Rational;

pub fn plain(expr: &Expr) -> String {
    Printer(&Plain).whole(expr)
}

struct Plain;

impl Style for Plain {
    fn letter(&self, letter: Letter) -> String {
        letter_text(letter)
    }

    fn spelling(&self, spelling: &Spelling) -> String {
        let mut text: String = spelling.increment.into_iter().collect();
        match &spelling.stem {
            Stem::Letter(letter) => text += &letter_text(*letter),
            Stem::Word(words) | Stem::Phrase(words) => text += words,
            Stem::Ket(label) => text += &format!("|{label}⟩"),
        }
        text += &"'".repeat(spelling.primes.into());
        text.extend(
            spelling
                .subscript
                .as_deref()
                .map(|script| self.subscript(script)),
        );
        text.extend(spelling.superscript.as_deref().map(raised));
        text
    }

    fn function(&self, name: &str) -> String {
        name.to_owned()
    }

    fn mark(&self, mark: Mark) -> &'static str {
        match mark {
            Mark::Infinity => "∞",
            Mark::Constant => "const",
            Mark::Sum => "Σ",
            Mark::Product => "Π",
            Mark::Integral => "∫",
            Mark::Differential => " d",
            Mark::Limit => "lim",
            Mark::Partial => "∂",
            Mark::And => " and ",
            Mark::Or => " or ",
            Mark::Otherwise => "otherwise",
            Mark::Mean => "E",
            Mark::Given => " | ",
            Mark::Transpose => "ᵀ",
            Mark::Kronecker => " ⊗ ",
            Mark::Hadamard => " ⊙ ",
            Mark::Dot => "·",
            Mark::Ellipsis => "…",
        }
    }

    fn relation(&self, relation: Relation) -> String {
        relation.glyph().to_string()
    }

    fn subscript(&self, script: &str) -> String {
        let is_word = script.chars().all(char::is_alphabetic);
        if is_word {
            format!("_{script}")
        } else {
            lowered(script)
        }
    }

    fn superscript(&self, script: &str) -> String {
        raised(script)
    }

    fn fraction(&self, top: &str, bottom: &str) -> Piece {
        (format!("{top}/{bottom}"), Binding::Sum)
    }

    fn enclosed(&self, enclosure: Enclosure, content: &str) -> String {
        match enclosure {
            Enclosure::Bars => format!("|{content}|"),
            Enclosure::Angles => format!("⟨{content}⟩"),
            Enclosure::EvaluationBar | Enclosure::Matrix => format!("[{content}]"),
            Enclosure::Cases => format!("{{{content}}}"),
        }
    }

    fn grid_separators(&self) -> [&'static str; 2] {
        [", ", "; "]
    }

    fn product(&self, printer: Printer, factors: &[Expr]) -> String {
        let (top, bottom) = top_and_bottom(factors);
        let top = juxtaposed(printer, top.factors());
        if bottom.is_one() {
            top
        } else {
            format!("{top}/{}", printer.at(&bottom, Binding::Power))
        }
    }

    fn power(&self, printer: Printer, base: &Expr, exponent: &Expr) -> String {
        let base = printer.at(base, Binding::Atom);
        match exponent.as_integer() {
            Some(-1) => format!("1/{base}"),
            _ if *exponent == Expr::ratio(1, 2) => format!("√{base}"),
            _ => base + &raised(&printer.whole(exponent)),
        }
    }
}

/// A product as the two parts of a fraction.
pub(super) fn top_and_bottom(factors: &[Expr]) -> (Expr, Expr) {
    let (mut top, mut bottom) = (Vec::new(), Vec::new());
    for factor in factors {
        match factor.parts() {
            (Head::Number(number), _) => {
                let denominator = Expr::number(number.denominator());
                top.push(factor * &denominator);
                bottom.push(denominator);
            }
            (Head::Pow, [base, exponent])
                if exponent.as_number().is_some_and(Rational::is_negative) =>
            {
                bottom.push(base.pow(&-exponent))
            }
            _ => top.push(factor.clone()),
        }
    }
    (Expr::product(top), Expr::product(bottom))
}

fn juxtaposed(printer: Printer, factors: &[Expr]) -> String {
    let mut text = String::new();
    for factor in factors {
        let own = printer.at(factor, Binding::Power);
        let starts_with_word = own.chars().take_while(char::is_ascii_alphabetic).count() > 1;
        if !text.is_empty() && own.starts_with(|first: char| first.is_ascii_digit()) {
            text.push('·');
        } else if !text.is_empty() && starts_with_word {
            text.push(' ');
        }
        text += &own;
    }
    text
}
