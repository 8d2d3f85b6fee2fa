//! Expressions as LaTeX that is meant to be looked at, with fraction bars and brackets that grow.

use super::plain::top_and_bottom;
use super::{Binding, Enclosure, Mark, Piece, Printer, Style};
use crate::core::{Expr, Letter, Spelling};
use crate::notation::{Latex, Relation};
use crate::rational::Rational;

const TALL_COMMANDS: [&str; 5] = [r"\frac", r"\sum", r"\prod", r"\int", r"\begin"];

/// Where there may be matrices, the factors keep their order and an inverse is no fraction.
pub fn typeset(expr: &Expr, has_matrices: bool) -> String {
    Printer(&Typeset { has_matrices }).whole(expr)
}

struct Typeset {
    has_matrices: bool,
}

impl Style for Typeset {
    fn product(&self, printer: Printer, factors: &[Expr]) -> String {
        let (top, bottom) = top_and_bottom(factors);
        if bottom.is_one() || self.has_matrices {
            let each = factors
                .iter()
                .map(|factor| printer.at(factor, Binding::Power));
            each.reduce(juxtaposed).unwrap_or_default()
        } else {
            self.fraction(&printer.whole(&top), &printer.whole(&bottom))
                .0
        }
    }

    fn power(&self, printer: Printer, base: &Expr, exponent: &Expr) -> String {
        if exponent.as_number().is_some_and(Rational::is_negative) && !self.has_matrices {
            self.fraction("1", &printer.whole(&base.pow(&-exponent))).0
        } else {
            Latex.power(printer, base, exponent)
        }
    }

    fn bracketed(&self, text: &str) -> String {
        // Chromium pads a bracket that may grow, even where it does not.
        if TALL_COMMANDS.iter().any(|command| text.contains(command)) {
            format!(r"\left({text}\right)")
        } else {
            format!("({text})")
        }
    }

    fn letter(&self, letter: Letter) -> String {
        Latex.letter(letter)
    }

    fn spelling(&self, spelling: &Spelling) -> String {
        let text = Latex.spelling(spelling);
        // A power may follow.
        if spelling.superscript.is_some() {
            format!("{{{text}}}")
        } else {
            text
        }
    }

    fn function(&self, name: &str) -> String {
        Latex.function(name)
    }

    fn mark(&self, mark: Mark) -> &'static str {
        Latex.mark(mark)
    }

    fn relation(&self, relation: Relation) -> String {
        Latex.relation(relation)
    }

    fn subscript(&self, script: &str) -> String {
        Latex.subscript(script)
    }

    fn superscript(&self, script: &str) -> String {
        Latex.superscript(script)
    }

    fn fraction(&self, top: &str, bottom: &str) -> Piece {
        Latex.fraction(top, bottom)
    }

    fn enclosed(&self, enclosure: Enclosure, content: &str) -> String {
        Latex.enclosed(enclosure, content)
    }

    fn grid_separators(&self) -> [&'static str; 2] {
        Latex.grid_separators()
    }
}

fn juxtaposed(before: String, factor: String) -> String {
    let starts_with_digit = factor.starts_with(|first: char| first.is_ascii_digit());
    let sign = if starts_with_digit {
        Latex.mark(Mark::Dot)
    } else {
        " "
    };
    before + sign + &factor
}
