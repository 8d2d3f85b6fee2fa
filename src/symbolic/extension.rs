//! What the rules for scalars ask about everything else.

use super::{Normaliser, Polynomial, Sign};
use crate::core::Expr;

/// The rules of the theories. Each method keeps the value wherever its input is defined.
pub trait Extension {
    /// Whether the outermost operation is a theory's.
    fn owns(&self, expr: &Expr) -> bool;

    /// Whether the outermost operation takes or gives factors that do not commute.
    fn is_ordered(&self, expr: &Expr) -> bool;

    /// The normal form of an expression that it owns.
    fn normal(&self, normaliser: &mut Normaliser, expr: &Expr) -> Option<Polynomial>;

    /// The normal form of a product of two or more ordered factors.
    fn product(&self, normaliser: &mut Normaliser, factors: &[Expr]) -> Option<Polynomial>;

    /// The inverse of a polynomial with ordered factors.
    fn inverse(&self, normaliser: &mut Normaliser, base: &Polynomial) -> Option<Polynomial>;

    /// The first derivative, where the body or the variable involves ordered factors.
    fn derivative(
        &self,
        normaliser: &mut Normaliser,
        body: &Expr,
        variable: &Expr,
    ) -> Option<Polynomial>;

    /// An integral whose variable is not a scalar.
    fn integral(&self, normaliser: &mut Normaliser, integral: &Expr) -> Option<Polynomial>;

    /// The sign of a scalar kernel that it owns.
    fn sign(&self, normaliser: &mut Normaliser, kernel: &Expr) -> Sign;

    /// Another polynomial that is zero only if this one is, by rules that are too costly or too
    /// dependent on their order for the normal form. `None` if there is nothing more to try.
    fn restated(&self, normaliser: &mut Normaliser, polynomial: &Polynomial) -> Option<Polynomial>;
}
