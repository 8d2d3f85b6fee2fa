//! Guesses which plain letters of a note are vectors and matrices, from transposes, traces and their neighbours.

use rustc_hash::FxHashSet;

use super::usage::Usage;
use crate::core::{Builtin, Expr, Head, Name};

#[derive(Clone, Default)]
pub struct Ranks {
    matrices: FxHashSet<Name>,
    /// Letters such as the `x_n` of `x_n^T w`, whose index counts vectors and not entries.
    vector_families: FxHashSet<Name>,
}

/// Lower case is taken for a column and upper case for a matrix.
#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Scalar,
    Column,
    Row,
    Matrix,
}

impl Ranks {
    /// For declared text, where only families need telling from entries.
    pub fn declared(vector_families: impl IntoIterator<Item = Name>) -> Ranks {
        Ranks {
            vector_families: vector_families.into_iter().collect(),
            ..Ranks::default()
        }
    }

    /// Guesses from the sides of a derivation's chains.
    pub fn guess(self, chains: &[Vec<Expr>], usage: &Usage) -> Ranks {
        let mut guesser = Guesser { ranks: self, usage };
        for _ in 0..4 {
            let known = guesser.ranks.matrices.len();
            for sides in chains {
                sides
                    .iter()
                    .for_each(|side| side.visit(&mut |part| guesser.learn(part)));
                guesser.align(sides);
            }
            if guesser.ranks.matrices.len() == known {
                break;
            }
        }
        guesser.ranks
    }

    pub fn is_matrix(&self, name: &Name) -> bool {
        self.matrices.contains(name)
    }

    pub(super) fn is_vector_family(&self, name: &Name) -> bool {
        self.vector_families.contains(name)
    }
}

struct Guesser<'a> {
    ranks: Ranks,
    usage: &'a Usage,
}

impl Guesser<'_> {
    fn rank(&self, expr: &Expr) -> Rank {
        match expr.parts() {
            (Head::Symbol(name), indices)
                if !indices.is_empty() && !name.is_bold() && !self.ranks.is_vector_family(name) =>
            {
                Rank::Scalar
            }
            (Head::Symbol(name) | Head::Apply(name, _), _)
                if name.is_bold() || self.ranks.is_matrix(name) =>
            {
                if name.letter().is_uppercase() {
                    Rank::Matrix
                } else {
                    Rank::Column
                }
            }
            (Head::Call(Builtin::Transpose), [inner]) => match self.rank(inner) {
                Rank::Column => Rank::Row,
                Rank::Row => Rank::Column,
                rank => rank,
            },
            (Head::Add, terms) => terms
                .iter()
                .map(|term| self.rank(term))
                .find(|rank| *rank != Rank::Scalar)
                .unwrap_or(Rank::Scalar),
            (Head::Mul, factors) => factors.iter().fold(Rank::Scalar, |left, factor| {
                match (left, self.rank(factor)) {
                    (Rank::Scalar, rank) | (rank, Rank::Scalar) => rank,
                    (Rank::Row, Rank::Column) => Rank::Scalar,
                    (Rank::Row, _) => Rank::Row,
                    (_, Rank::Column) => Rank::Column,
                    _ => Rank::Matrix,
                }
            }),
            (Head::Pow | Head::Sum(_) | Head::Expectation, [inner, ..]) => self.rank(inner),
            (Head::Matrix(1), _) => Rank::Column,
            (Head::Matrix(_) | Head::Call(Builtin::Identity | Builtin::Kronecker), _) => {
                Rank::Matrix
            }
            _ => Rank::Scalar,
        }
    }

    fn learn(&mut self, expr: &Expr) -> bool {
        match expr.parts() {
            (Head::Call(Builtin::ByShape), [probe, ..]) => {
                probe.visit(&mut |part| self.learn(part));
                return false;
            }
            (Head::Call(Builtin::Transpose), [inner]) => self.mark(inner, true),
            (
                Head::Call(
                    Builtin::Trace | Builtin::Determinant | Builtin::Vectorize | Builtin::Kronecker,
                ),
                args,
            ) => {
                args.iter().for_each(|arg| self.mark(arg, false));
            }
            (Head::Add, terms) => self.align(terms),
            (Head::Mul, factors) => {
                for (position, factor) in factors.iter().enumerate() {
                    if self.rank(factor) != Rank::Scalar {
                        continue;
                    }
                    let before = self.rank(&Expr::product(factors[..position].iter().cloned()));
                    let next = factors
                        .get(position + 1)
                        .map_or(Rank::Scalar, |next| self.rank(next));
                    let is_last = factors[position + 1..]
                        .iter()
                        .all(|later| self.is_scalar(later));
                    let awaits = matches!(before, Rank::Row | Rank::Matrix);
                    if is_capital(factor) && (awaits || matches!(next, Rank::Column | Rank::Matrix))
                        || awaits && is_last
                    {
                        self.mark(factor, false);
                    }
                }
            }
            _ => {}
        }
        true
    }

    /// Terms and sides have one shape.
    fn align(&mut self, exprs: &[Expr]) {
        if exprs
            .iter()
            .any(|expr| self.rank(expr) != Rank::Scalar && self.is_complete(expr))
        {
            for expr in exprs {
                if self.rank(expr) == Rank::Scalar
                    && expr
                        .factors()
                        .iter()
                        .all(|factor| self.rank(factor) == Rank::Scalar)
                {
                    self.mark(expr, false);
                }
            }
        }
    }

    /// Whether the rank is sure: `Y^T Y` and a row that lacks its column may yet be scalars.
    fn is_complete(&self, expr: &Expr) -> bool {
        let mut ranked = expr
            .factors()
            .iter()
            .filter(|factor| self.rank(factor) != Rank::Scalar);
        let starts_transposed = ranked
            .next()
            .is_some_and(|first| *first.head() == Head::Call(Builtin::Transpose));
        expr.terms().len() == 1
            && (!starts_transposed || self.rank(expr) == Rank::Column || expr.factors().len() == 1)
            || expr.terms().len() > 1
                && expr
                    .terms()
                    .iter()
                    .any(|term| self.rank(term) != Rank::Scalar && self.is_complete(term))
    }

    fn is_scalar(&self, expr: &Expr) -> bool {
        match expr.parts() {
            (Head::Symbol(name), []) => self.usage.scalars.contains(name.text()),
            (Head::Pow, [base, exponent]) => exponent.as_integer().is_none() || !is_capital(base),
            (
                Head::Symbol(_)
                | Head::Add
                | Head::Mul
                | Head::Sum(_)
                | Head::Expectation
                | Head::Call(Builtin::Transpose),
                _,
            ) => expr.is_constant(),
            _ => true,
        }
    }

    /// Records that the expression is not a scalar.
    fn mark(&mut self, expr: &Expr, is_certain: bool) {
        match expr.parts() {
            (Head::Apply(name, _), _) if is_certain => {
                self.ranks.matrices.insert(name.clone());
            }
            _ if !is_certain && self.is_scalar(expr) => {}
            (Head::Symbol(name), indices)
                if !name.is_bold()
                    && name.text() != "I"
                    && !name.text().starts_with("I_")
                    && (indices.len() < 2 || is_certain) =>
            {
                self.ranks.matrices.insert(name.clone());
                self.ranks
                    .vector_families
                    .extend((!indices.is_empty()).then(|| name.clone()));
            }
            (Head::Add, terms) => terms.iter().for_each(|term| self.mark(term, is_certain)),
            (Head::Pow | Head::Sum(_) | Head::Expectation, [inner, ..]) => self.mark(inner, false),
            (Head::Mul, factors) => {
                let has_identity = factors
                    .iter()
                    .any(|factor| factor.as_name().is_some_and(|name| name.letter() == 'I'));
                let candidates: Vec<&Expr> = factors
                    .iter()
                    .filter(|factor| !self.is_scalar(factor))
                    .collect();
                if !has_identity
                    && factors
                        .iter()
                        .all(|factor| self.rank(factor) == Rank::Scalar)
                {
                    candidates
                        .iter()
                        .filter(|factor| is_capital(factor))
                        .chain(candidates.last())
                        .for_each(|factor| self.mark(factor, false));
                }
            }
            _ => {}
        }
    }
}

fn is_capital(expr: &Expr) -> bool {
    match expr.parts() {
        (Head::Symbol(name), indices) => name.letter().is_uppercase() && indices.len() < 2,
        (Head::Pow | Head::Call(Builtin::Transpose), [inner, ..]) => is_capital(inner),
        (Head::Add | Head::Mul, parts) => parts.iter().any(is_capital),
        _ => false,
    }
}
