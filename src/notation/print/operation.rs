//! The operations of vectors, operators, indices and differentials, as text.

use itertools::Itertools;

use super::{Binding, Mark, Piece, Printer};
use crate::core::{Expr, Font, Letter, Level, Nabla, Operation};

impl Printer<'_> {
    pub(super) fn operation(self, operation: Operation, args: &[Expr]) -> Piece {
        let named = |name: &str| self.called(self.0.function(name), args);
        let text = match (operation, args) {
            (Operation::Cross, _) => named("cross"),
            (Operation::Nabla(Nabla::Gradient, _), _) => named("grad"),
            (Operation::Nabla(Nabla::Divergence, _), _) => named("div"),
            (Operation::Nabla(Nabla::Curl, _), _) => named("curl"),
            (Operation::Nabla(Nabla::Laplacian, _), _) => self.called(self.glyph('Δ'), args),
            (Operation::Commutator, _) => format!("[{}]", self.list(args, ", ")),
            (Operation::Anticommutator, _) => {
                format!("[{}]{}", self.list(args, ", "), self.0.subscript("+"))
            }
            (Operation::Differential, _) => self.called(self.glyph('d'), args),
            (Operation::Position, _) => self.0.letter(Letter::in_font('x', Font::Bold)),
            (Operation::Metric, _) => self.glyph('g'),
            (Operation::Delta, _) => self.glyph('δ'),
            (Operation::Permutation, _) => self.glyph('ε'),
            (Operation::Tensor, [tensor, indices @ ..]) => self.placed(self.whole(tensor), indices),
            (Operation::Partial, [_, indices @ ..]) => {
                self.called(self.placed(self.mark(Mark::Partial), indices), &args[..1])
            }
            (Operation::Index(..) | Operation::Contraction, [inner, ..]) => {
                return self.piece(inner);
            }
            _ => self.mark(Mark::Ellipsis),
        };
        (text, Binding::Atom)
    }

    /// The base with its upper and its lower indices.
    fn placed(self, base: String, indices: &[Expr]) -> String {
        let is_upper =
            |index: &&Expr| matches!(index.operation(), Some(Operation::Index(Level::Upper, _)));
        let (upper, lower): (Vec<&Expr>, Vec<&Expr>) = indices.iter().partition(is_upper);
        let script = |indices: &[&Expr]| indices.iter().map(|index| self.whole(index)).join(" ");
        let mut text = base;
        if !upper.is_empty() {
            text += &self.0.superscript(&script(&upper));
        }
        if !lower.is_empty() {
            text += &self.0.subscript(&script(&lower));
        }
        text
    }
}
