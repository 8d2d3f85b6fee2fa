//! Writes the notation of operators as operations on matrices.

use super::Operators;
use crate::core::{Builtin, Expr, Head, Operation};
use crate::theory::Outline;

/// The axis is counted from 0.
pub fn pauli_matrix(axis: usize) -> Expr {
    let (zero, one, i) = (Expr::integer(0), Expr::integer(1), Expr::leaf(Head::I));
    let entries = match axis {
        0 => [zero.clone(), one.clone(), one, zero],
        1 => [zero.clone(), -&i, i, zero],
        _ => [one.clone(), zero.clone(), zero, -one],
    };
    Expr::raw(Head::Matrix(2), entries.to_vec())
}

/// The product of the columns of the 2 by 2 identity that the bits pick.
pub fn qubit_state(bits: &[bool]) -> Expr {
    let column = |bit: &bool| {
        Expr::raw(
            Head::Matrix(1),
            vec![Expr::integer((!bit).into()), Expr::integer((*bit).into())],
        )
    };
    bits.iter()
        .map(column)
        .reduce(|left, right| Builtin::Kronecker.of([left, right]))
        .unwrap_or(Expr::integer(1))
}

impl Operators<'_> {
    pub fn as_matrices(&self, sides: &[Expr; 2]) -> [Expr; 2] {
        let sides = sides.each_ref().map(|side| self.explicit(side));
        sides.each_ref().map(|side| self.beside(side, &sides))
    }

    pub fn explicit(&self, expr: &Expr) -> Expr {
        let inner = expr.map(|arg| self.explicit(arg));
        let is_operator = |part: &Expr| (self.outline)(part) == Outline::Matrix;
        match inner.parts() {
            (Head::Operation(Operation::Commutator), [a, b]) => a * b - b * a,
            (Head::Operation(Operation::Anticommutator), [a, b]) => a * b + b * a,
            (Head::Add | Head::Compare(_), operands) => {
                inner.map(|operand| self.beside(operand, operands))
            }
            (Head::Mul, factors) => self.product(factors),
            (Head::Pow, [base, exponent]) if *base.head() == Head::E && is_operator(exponent) => {
                exponent.then(Builtin::Exponential)
            }
            (Head::Call(wave @ (Builtin::Sin | Builtin::Cos)), [angle]) if is_operator(angle) => {
                let [ahead, behind] = [1, -1].map(|sign| {
                    (Expr::integer(sign) * Expr::leaf(Head::I) * angle).then(Builtin::Exponential)
                });
                match wave {
                    Builtin::Cos => (ahead + behind) / Expr::integer(2),
                    _ => (behind - ahead) * Expr::leaf(Head::I) / Expr::integer(2),
                }
            }
            (Head::Call(Builtin::Conjugate), [conjugated]) => self.conjugate(conjugated),
            _ => inner,
        }
    }

    /// A number that stands beside an operator is that multiple of the identity.
    fn beside(&self, operand: &Expr, all: &[Expr]) -> Expr {
        let is_number =
            (self.outline)(operand) == Outline::Scalar && !operand.is_zero() && !operand.is_order();
        if is_number
            && all
                .iter()
                .any(|other| (self.outline)(other) == Outline::Matrix)
        {
            operand * Builtin::Identity.of([])
        } else {
            operand.clone()
        }
    }

    /// Two kets or two bras side by side are the state of two systems.
    fn product(&self, factors: &[Expr]) -> Expr {
        let mut joined: Vec<Expr> = Vec::new();
        for factor in factors {
            let outline = (self.outline)(factor);
            // The ket of `⟨a|b⟩|c⟩` is spent on its bra.
            let is_open = Outline::of_product(joined.iter().map(self.outline)) == outline;
            let is_like = |last: &mut Expr| {
                matches!(outline, Outline::Column | Outline::Row) && (self.outline)(last) == outline
            };
            let last = joined.pop_if(|last| is_open && is_like(last));
            joined.push(last.map_or(factor.clone(), |last| {
                Builtin::Kronecker.of([last, factor.clone()])
            }));
        }
        Expr::product(joined)
    }

    /// Conjugation is carried down to the symbols, where what is assumed of them can undo it.
    fn conjugate(&self, expr: &Expr) -> Expr {
        use Builtin::{Conjugate, Exponential, Identity, Kronecker, Trace, Transpose};
        let has_matrices = expr.any(|part| (self.outline)(part) != Outline::Scalar);
        match expr.parts() {
            (Head::Number(_) | Head::Call(Identity), _) => expr.clone(),
            _ if !has_matrices => expr.then(Conjugate),
            (Head::Call(Conjugate), [inner]) => inner.clone(),
            (Head::Symbol(symbol) | Head::Apply(symbol, _), _) => match (self.properties)(symbol) {
                _ if !(self.is_complex)(symbol) => expr.clone(),
                properties if properties.is_hermitian => expr.then(Transpose),
                properties if properties.is_unitary => expr.powi(-1).then(Transpose),
                _ => expr.then(Conjugate),
            },
            (
                Head::Add
                | Head::Mul
                | Head::Matrix(_)
                | Head::Call(Transpose | Kronecker | Trace | Exponential),
                _,
            ) => expr.map(|arg| self.conjugate(arg)),
            (Head::Pow, [base, exponent]) if exponent.as_integer().is_some() => {
                self.conjugate(base).pow(exponent)
            }
            (Head::Sum(_), [term, ..]) => expr.with_body(self.conjugate(term)),
            _ => expr.then(Conjugate),
        }
    }
}
