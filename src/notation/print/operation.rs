//! The operations of vectors, operators, indices and differentials, as text.

use itertools::Itertools;

use super::{Binding, Mark, Piece, Printer};
use crate::core::{Accent, Expr, Font, Frame, Head, Letter, Nabla, Operation};

impl Printer<'_> {
    pub(super) fn operation(self, operation: Operation, args: &[Expr]) -> Piece {
        let named = |name: &str| self.called(self.0.function(name), args);
        let text = match (operation, args) {
            (Operation::Cross, _) => named("cross"),
            (Operation::Nabla(Nabla::Gradient), _) => named("grad"),
            (Operation::Nabla(Nabla::Divergence), _) => named("div"),
            (Operation::Nabla(Nabla::Curl), _) => named("curl"),
            (Operation::Nabla(Nabla::Laplacian), _) => self.called(self.glyph('Δ'), args),
            (Operation::Along, _) => named("along"),
            (Operation::Basis(frame, axis), _) => self.unit_vector(frame, axis),
            (Operation::Position, _) => self.bold('r'),
            (Operation::Commutator, _) => format!("[{}]", self.list(args, ", ")),
            (Operation::Anticommutator, _) => {
                format!("[{}]{}", self.list(args, ", "), self.0.subscript("+"))
            }
            (Operation::Ket, _) => named("ket"),
            (Operation::Pauli(axis), _) => {
                self.glyph('σ') + &self.0.subscript(&(axis + 1).to_string())
            }
            (Operation::Differential, _) => self.called(self.glyph('d'), args),
            (Operation::Tensor, [tensor, indices @ ..]) => self.placed(self.whole(tensor), indices),
            (Operation::Delta, _) => self.placed(self.glyph('δ'), args),
            (Operation::Permutation, _) => self.placed(self.glyph('ε'), args),
            (Operation::Partial, [_, ..]) => self.called(
                self.placed(self.mark(Mark::Partial), &args[..1]),
                &args[1..],
            ),
            (Operation::Upper | Operation::Contraction(_), [inner, ..]) => {
                return self.piece(inner);
            }
            _ => self.mark(Mark::Ellipsis),
        };
        (text, Binding::Atom)
    }

    fn unit_vector(self, frame: Frame, axis: usize) -> String {
        let glyphs = match frame {
            Frame::Cartesian => ['x', 'y', 'z'],
            Frame::Spherical => ['r', 'θ', 'φ'],
            Frame::Cylindrical => ['ρ', 'φ', 'z'],
        };
        let letter = Letter::in_font(glyphs[axis], Font::Bold);
        self.0
            .letter(letter.with_accent(Accent::Hat).unwrap_or(letter))
    }

    /// The base with its upper and its lower indices.
    fn placed(self, base: String, indices: &[Expr]) -> String {
        let (upper, lower): (Vec<&Expr>, Vec<&Expr>) = indices
            .iter()
            .partition(|index| *index.head() == Head::Operation(Operation::Upper));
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
