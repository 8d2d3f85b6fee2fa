//! Which symbols are vectors and matrices. Beyond declarations and bold face, a note shows it by
//! transposes, traces and their neighbours. That is inferred once, for its whole derivation.

use rustc_hash::FxHashSet;

use super::{Scope, Usage, conventions};
use crate::core::{Builtin, Expr, Head, Nabla, Operation, Symbol};
use crate::theory::{Known, Layout, Outline};

/// Each round carries what is known one product or sum further.
const MOST_ROUNDS: usize = 4;

#[derive(Clone, Default)]
pub struct Matrices {
    inferred: FxHashSet<Symbol>,
    /// Those of them that the prose calls matrices.
    described: FxHashSet<Symbol>,
    /// Symbols such as the `xₙ` of `xₙᵀ w`, whose index counts vectors and not entries.
    families: FxHashSet<Symbol>,
}

impl Matrices {
    /// Infers from the sides of each chain of a note, with the scope at its end and the symbols that its prose calls matrices.
    pub fn infer(
        chains: &[Vec<Expr>],
        described: &[Symbol],
        scope: &Scope,
        usage: &Usage,
    ) -> Matrices {
        let mut inference = Inference {
            matrices: Matrices::default(),
            scope,
            usage,
        };
        for symbol in described
            .iter()
            .filter(|symbol| conventions::is_capital(symbol))
        {
            inference.mark_symbol(symbol, &[]);
            inference.matrices.described.insert(symbol.clone());
        }
        // Where vectors in space or states are written as such, their products and adjoints show nothing of other letters.
        let is_marked = |part: &Expr| {
            part.operation().is_some() || part.as_symbol().is_some_and(conventions::is_ket)
        };
        let has_transposes = !usage.transposed.is_empty();
        let is_telling = |sides: &&Vec<Expr>| {
            (has_transposes || !(usage.space.is_spatial() || usage.foreign.is_quantum))
                && !sides.iter().any(|side| side.any(is_marked))
        };
        let chains: Vec<&Vec<Expr>> = chains.iter().filter(is_telling).collect();
        let shows_matrices = chains
            .iter()
            .copied()
            .flatten()
            .any(|side| side.any(is_matrix_operation));
        if described.is_empty() && !shows_matrices {
            return inference.matrices;
        }
        for _ in 0..MOST_ROUNDS {
            let known = inference.matrices.inferred.len();
            for sides in chains.iter().copied() {
                for side in sides {
                    side.visit(&mut |part| inference.learn(part));
                }
                inference.align(sides);
            }
            if inference.matrices.inferred.len() == known {
                break;
            }
        }
        inference.matrices
    }

    /// What is known of a symbol, if it is not a scalar.
    pub fn known(&self, symbol: &Symbol, scope: &Scope) -> Option<Known> {
        let is_inferred = self.inferred.contains(symbol)
            && scope
                .get(symbol)
                .is_none_or(|declared| declared.shape.is_none());
        if let Some(variable) = conventions::variable_of_differential(symbol) {
            return self.known(&variable, scope);
        }
        scope.matrix(symbol).or_else(|| {
            is_inferred.then(|| Known {
                layout: conventions::layout(symbol),
                shape: None,
            })
        })
    }

    /// Whether only its neighbours show it to be a matrix.
    pub fn is_inferred(&self, symbol: &Symbol) -> bool {
        self.inferred.contains(symbol) && !self.described.contains(symbol)
    }

    pub(super) fn is_family(&self, symbol: &Symbol, scope: &Scope) -> bool {
        self.families.contains(symbol) || scope.is_family_of_matrices(symbol)
    }
}

/// Whether the operation shows that a step is about matrices.
pub(super) fn is_matrix_operation(expr: &Expr) -> bool {
    matches!(expr.head(), Head::Call(builtin) if builtin.native().is_none() && *builtin != Builtin::ByShape)
}

/// The outline of an expression, given the layout of each symbol or member that is not a scalar.
pub(super) fn outline(expr: &Expr, layout: &dyn Fn(&Expr) -> Option<Layout>) -> Outline {
    let of = |inner: &Expr| outline(inner, layout);
    match expr.parts() {
        (Head::Symbol(_) | Head::Apply(..), _) => match layout(expr) {
            None => Outline::Scalar,
            Some(Layout::Vector) => Outline::Column,
            Some(Layout::Matrix | Layout::Square) => Outline::Matrix,
        },
        (Head::Call(Builtin::Transpose), [inner]) => of(inner).transposed(),
        (Head::Add, terms) => terms
            .iter()
            .map(of)
            .find(|own| *own != Outline::Scalar)
            .unwrap_or(Outline::Scalar),
        (Head::Mul, factors) => Outline::of_product(factors.iter().map(of)),
        (Head::Pow, [base, exponent])
            if *base.head() == Head::E && of(exponent) == Outline::Matrix =>
        {
            Outline::Matrix
        }
        (
            Head::Pow
            | Head::Sum(_)
            | Head::Expectation
            | Head::Conditional(1)
            | Head::Derivative
            | Head::Integral(_)
            | Head::Antiderivative(_)
            | Head::Call(Builtin::Conjugate)
            | Head::Operation(
                Operation::Differential
                | Operation::Partial
                | Operation::Contraction
                | Operation::Nabla(Nabla::Laplacian, _),
            ),
            [inner, ..],
        ) => of(inner),
        (Head::Operation(Operation::Nabla(Nabla::Gradient, _)), [field])
            if of(field) != Outline::Scalar =>
        {
            Outline::Matrix
        }
        (
            Head::Operation(Operation::Cross | Operation::Nabla(Nabla::Gradient | Nabla::Curl, _)),
            _,
        ) => Outline::Column,
        (Head::Operation(Operation::Commutator | Operation::Anticommutator), _) => Outline::Matrix,
        (Head::Call(Builtin::Dot), [left, right]) => match (of(left), of(right)) {
            (Outline::Column, Outline::Column) => Outline::Scalar,
            (Outline::Column, Outline::Matrix) => Outline::Column,
            (left, right) => Outline::of_product([left, right]),
        },
        (Head::Call(Builtin::Kronecker), [left, right]) => match (of(left), of(right)) {
            (left, right) if left == right && left != Outline::Scalar => left,
            _ => Outline::Matrix,
        },
        (Head::Call(Builtin::Exponential), _) => Outline::Matrix,
        (Head::Matrix(1), _) => Outline::Column,
        (Head::Matrix(columns), entries) if entries.len() == *columns => Outline::Row,
        (Head::Matrix(_) | Head::Call(Builtin::Identity), _) => Outline::Matrix,
        _ => Outline::Scalar,
    }
}

/// How sure a sign is that something is not a scalar.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Likely,
    /// It is transposed.
    Certain,
}

struct Inference<'a> {
    matrices: Matrices,
    scope: &'a Scope,
    usage: &'a Usage,
}

impl Inference<'_> {
    fn outline(&self, expr: &Expr) -> Outline {
        outline(expr, &|part| {
            let symbol = part.head().symbol()?;
            let is_entry = part.is_indexed()
                && !conventions::is_bold_symbol(symbol)
                && !self.matrices.is_family(symbol, self.scope);
            if is_entry {
                None
            } else {
                Some(self.matrices.known(symbol, self.scope)?.layout)
            }
        })
    }

    fn is_shaped(&self, expr: &Expr) -> bool {
        self.outline(expr) != Outline::Scalar
    }

    /// Returns whether the parts of the expression have more to show.
    fn learn(&mut self, expr: &Expr) -> bool {
        match expr.parts() {
            (Head::Call(Builtin::ByShape), [probe, ..]) => {
                probe.visit(&mut |part| self.learn(part));
                return false;
            }
            (Head::Call(Builtin::Transpose), [inner]) => self.mark(inner, Certainty::Certain),
            (
                Head::Call(
                    Builtin::Trace | Builtin::Determinant | Builtin::Vectorize | Builtin::Kronecker,
                ),
                args,
            ) => {
                let is_named = |arg: &Expr| arg.as_symbol().is_some_and(conventions::is_capital);
                for arg in args {
                    self.mark(
                        arg,
                        if is_named(arg) {
                            Certainty::Certain
                        } else {
                            Certainty::Likely
                        },
                    );
                }
            }
            (Head::Add, terms) => self.align(terms),
            (Head::Mul, factors) => self.learn_from_neighbours(factors),
            _ => {}
        }
        true
    }

    fn learn_from_neighbours(&mut self, factors: &[Expr]) {
        for (position, factor) in factors.iter().enumerate() {
            if self.is_shaped(factor) {
                continue;
            }
            let (earlier, later) = (&factors[..position], &factors[position + 1..]);
            let before = Outline::of_product(earlier.iter().map(|factor| self.outline(factor)));
            let is_awaited = matches!(before, Outline::Row | Outline::Matrix);
            let acts_on_next = later.first().is_some_and(|next| {
                matches!(self.outline(next), Outline::Column | Outline::Matrix)
            });
            let is_last = later.iter().all(|factor| self.is_scalar(factor));
            if (has_capital(factor) && (is_awaited || acts_on_next)) || (is_awaited && is_last) {
                self.mark(factor, Certainty::Likely);
            }
        }
    }

    /// Terms and sides have one shape.
    fn align(&mut self, exprs: &[Expr]) {
        if !exprs.iter().any(|expr| self.is_surely_shaped(expr)) {
            return;
        }
        for expr in exprs {
            if !expr.factors().iter().any(|factor| self.is_shaped(factor)) {
                self.mark(expr, Certainty::Likely);
            }
        }
    }

    /// `Yᵀ Y`, and a row that lacks its column, may yet be scalars.
    fn is_surely_shaped(&self, expr: &Expr) -> bool {
        if expr.terms().len() > 1 {
            return expr.terms().iter().any(|term| self.is_surely_shaped(term));
        }
        let first = expr.factors().iter().find(|factor| self.is_shaped(factor));
        let starts_transposed = expr.factors().len() > 1
            && first.is_some_and(|first| *first.head() == Head::Call(Builtin::Transpose));
        match self.outline(expr) {
            Outline::Scalar => false,
            Outline::Column => true,
            Outline::Row | Outline::Matrix => !starts_transposed,
        }
    }

    /// Whether the way it is written rules out a matrix.
    fn is_scalar(&self, expr: &Expr) -> bool {
        match expr.parts() {
            (Head::Symbol(symbol), []) => conventions::bare_letter(symbol)
                .is_some_and(|letter| self.usage.scalars.contains(&letter)),
            (Head::Pow, [base, exponent]) => exponent.as_integer().is_none() || !has_capital(base),
            (
                Head::Symbol(_)
                | Head::Add
                | Head::Mul
                | Head::Sum(_)
                | Head::Expectation
                | Head::Covariance
                | Head::Conditional(_)
                | Head::Call(Builtin::Transpose),
                _,
            ) => expr.is_constant(),
            _ => true,
        }
    }

    /// Records that the expression is not a scalar.
    fn mark(&mut self, expr: &Expr, certainty: Certainty) {
        let is_certain = certainty == Certainty::Certain;
        match expr.parts() {
            (Head::Apply(function, _), _) if is_certain => {
                _ = self.matrices.inferred.insert(function.clone())
            }
            (Head::Call(Builtin::Conjugate), [inner]) => self.mark(inner, certainty),
            _ if !is_certain && self.is_scalar(expr) => {}
            (Head::Symbol(symbol), indices) if indices.len() < 2 || is_certain => {
                self.mark_symbol(symbol, indices)
            }
            (Head::Add, terms) => terms.iter().for_each(|term| self.mark(term, certainty)),
            (
                Head::Pow
                | Head::Sum(_)
                | Head::Expectation
                | Head::Covariance
                | Head::Conditional(_),
                [inner, ..],
            ) => self.mark(inner, Certainty::Likely),
            (Head::Mul, factors) => self.mark_product(factors),
            _ => {}
        }
    }

    fn mark_symbol(&mut self, symbol: &Symbol, indices: &[Expr]) {
        if conventions::is_bold_symbol(symbol) || conventions::is_identity(symbol) {
            return;
        }
        self.matrices.inferred.insert(symbol.clone());
        if !indices.is_empty() {
            self.matrices.families.insert(symbol.clone());
        }
    }

    /// Of a product that shows no shape yet, the capitals and the last factor are the matrices.
    fn mark_product(&mut self, factors: &[Expr]) {
        let shows_shape = |factor: &Expr| {
            self.is_shaped(factor) || factor.as_symbol().is_some_and(conventions::is_identity)
        };
        if factors.iter().any(shows_shape) {
            return;
        }
        let candidates: Vec<&Expr> = factors
            .iter()
            .filter(|factor| !self.is_scalar(factor))
            .collect();
        for factor in candidates
            .iter()
            .filter(|factor| has_capital(factor))
            .chain(candidates.last())
        {
            self.mark(factor, Certainty::Likely);
        }
    }
}

fn has_capital(expr: &Expr) -> bool {
    match expr.parts() {
        (Head::Symbol(symbol), indices) => conventions::is_capital(symbol) && indices.len() < 2,
        (Head::Pow | Head::Call(Builtin::Transpose), [inner, ..]) => has_capital(inner),
        (Head::Add | Head::Mul, parts) => parts.iter().any(has_capital),
        _ => false,
    }
}
