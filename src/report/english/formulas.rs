//! Formulas inside sentences.

use crate::core::{Expr, Symbol};
use crate::notation::{plain, typeset};

/// A value with more characters of plain text is left out of its sentence.
const LONGEST_PLAIN: usize = 80;
const LONGEST_TYPESET: usize = 400;

#[derive(Clone, Copy)]
pub enum Formulas {
    Plain,
    /// As LaTeX between `\(` and `\)`.
    Typeset {
        has_matrices: bool,
    },
}

impl Formulas {
    pub fn delimited(latex: &str) -> String {
        format!(r"\({latex}\)")
    }

    pub fn whole(self, expr: &Expr) -> String {
        self.enclosed(self.text(expr))
    }

    pub fn name(self, symbol: &Symbol) -> String {
        self.whole(&Expr::symbol(symbol))
    }

    pub fn shortened(self, expr: &Expr) -> String {
        self.enclosed(self.short_text(expr))
    }

    pub fn equation(self, term: &Expr, value: &Expr) -> String {
        self.enclosed(format!("{} = {}", self.text(term), self.short_text(value)))
    }

    fn text(self, expr: &Expr) -> String {
        match self {
            Formulas::Plain => plain(expr),
            Formulas::Typeset { has_matrices } => typeset(expr, has_matrices),
        }
    }

    fn short_text(self, expr: &Expr) -> String {
        let longest = match self {
            Formulas::Plain => LONGEST_PLAIN,
            Formulas::Typeset { .. } => LONGEST_TYPESET,
        };
        if plain(expr).chars().count() <= longest {
            self.text(expr)
        } else {
            "…".to_owned()
        }
    }

    fn enclosed(self, text: String) -> String {
        match self {
            Formulas::Plain => text,
            Formulas::Typeset { .. } => Formulas::delimited(&text),
        }
    }
}
