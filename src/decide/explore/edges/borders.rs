//! The expressions at whose zeros a claim may change: where a formula has a kink, a jump, a pole or
//! a branch point, where a condition turns, and where a side is zero.

use super::{Compiled, Nature};
use crate::core::{Behaviour, Builtin, Expr, Goal, Head, IndexSet, Symbol};
use crate::numeric::Slot;

/// The most borders of one claim. A long sum repeats the same kind for each of its terms.
const MOST_BORDERS: usize = 48;
/// A negative base has a power only at a whole exponent, and these have each sign and parity.
const WHOLE_EXPONENTS: [i64; 4] = [-1, 0, 1, 2];

pub(super) struct Borders(Vec<Border>);

pub(super) struct Border {
    pub expr: Expr,
    pub slot: Slot,
}

impl Borders {
    /// Finds the borders, and adds them to the program.
    pub(super) fn of(compiled: &mut Compiled, goal: &Goal, nature: Nature) -> Borders {
        let mut found = Found::default();
        if let (Goal::Ordered(_), [left, right]) = (goal, compiled.lowered.as_slice()) {
            found.zeros_of(&(&left.entries[0] - &right.entries[0]));
        }
        let entries = || compiled.lowered.iter().flat_map(|tensor| &tensor.entries);
        if nature != Nature::Analytic {
            for expr in entries().chain(&compiled.conditions) {
                expr.visit(&mut |part| found.within(part));
            }
        }
        // A rate or a frequency that is a sum of parameters makes a case of its own where it vanishes.
        if nature == Nature::Process {
            for sum in entries().flat_map(|entry| entry.find(|part| *part.head() == Head::Add)) {
                found.zeros_of(&sum);
            }
        }
        if matches!(nature, Nature::Process | Nature::Relation) {
            entries().for_each(|entry| found.zeros_of(entry));
        }

        let program = &mut compiled.program;
        let mut borders = Vec::new();
        for expr in found.0 {
            // The solutions of an equation are worth the price of a process, and nothing else is.
            let is_affordable = nature == Nature::Relation || !expr.any(Expr::is_infinite_process);
            let mut symbols = expr.free_symbols().into_iter();
            if is_affordable
                && symbols.all(|symbol| program.input(&symbol).is_some())
                && let Ok(slot) = program.add(&expr)
            {
                borders.push(Border { expr, slot });
            }
        }
        Borders(borders)
    }

    pub(super) fn involve(&self, symbol: &Symbol) -> bool {
        self.across(symbol).next().is_some()
    }

    /// The borders that a line in this variable may cross.
    pub(super) fn across(&self, symbol: &Symbol) -> impl Iterator<Item = &Border> {
        self.0
            .iter()
            .filter(|border| border.expr.depends_on(symbol))
    }
}

#[derive(Default)]
struct Found(IndexSet<Expr>);

impl Found {
    /// Adds the borders of the outermost operation, and tells whether to look at its arguments.
    fn within(&mut self, expr: &Expr) -> bool {
        if expr.is_constant() || self.0.len() >= MOST_BORDERS {
            return false;
        }
        match expr.parts() {
            (Head::Compare(_), [left, right]) => self.zeros_of(&(left - right)),
            (Head::Pow, [base, exponent]) => self.power(base, exponent),
            (Head::Call(builtin), args) => self.call(expr, *builtin, args),
            _ => {}
        }
        true
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) {
        if exponent.as_integer().is_some_and(|count| count > 0) {
            return;
        }
        self.zeros_of(base);
        let is_positive = base.as_number().is_some_and(|base| base.is_positive());
        if !is_positive && !matches!(base.head(), Head::E | Head::Pi) && !exponent.is_constant() {
            for whole in WHOLE_EXPONENTS {
                self.zeros_of(&(exponent - Expr::integer(whole)));
            }
        }
    }

    fn call(&mut self, call: &Expr, builtin: Builtin, args: &[Expr]) {
        let Some(native) = builtin.native() else {
            return;
        };
        let mut borders = (native.critical)(args);
        match (builtin, native.behaviour, args) {
            // The half periods of a wave are where an inverse function of it changes branch.
            (_, Behaviour::Wave, _) => borders.push(call.clone()),
            (Builtin::Asin, _, [sine]) => {
                borders.extend([sine - Expr::integer(1), sine + Expr::integer(1)]);
            }
            (Builtin::Gamma | Builtin::ReciprocalGamma, _, [argument]) => {
                borders.extend([argument.clone(), argument + Expr::integer(1)]);
            }
            (_, Behaviour::Branches | Behaviour::Jumps, [first, second]) => {
                borders.push(first - second);
            }
            _ => {}
        }
        borders.iter().for_each(|border| self.zeros_of(border));
    }

    /// Adds the factors that can vanish, whose zeros are simpler to find than those of the whole.
    fn zeros_of(&mut self, expr: &Expr) {
        match expr.parts() {
            _ if expr.is_constant() || self.0.len() >= MOST_BORDERS => {}
            (Head::Mul, factors) => factors.iter().for_each(|factor| self.zeros_of(factor)),
            (Head::Pow, [inner, _]) | (Head::Call(Builtin::Abs | Builtin::Where), [.., inner]) => {
                self.zeros_of(inner);
            }
            (Head::Compare(_) | Head::And | Head::Or, _) => {}
            _ => _ = self.0.insert(expr.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::Purpose;

    #[test]
    fn kinks_poles_and_branch_points_are_borders_factor_by_factor() {
        let [x, y] = [0, 1].map(|key| Expr::symbol(&Symbol::auxiliary(Purpose::Place, key)));
        let shifted = &x - Expr::integer(7);
        let expr = (shifted.powi(2) * y.exp()).sqrt() + (&x + &y).powi(3) / y.then(Builtin::Abs);
        let mut found = Found::default();
        expr.visit(&mut |part| found.within(part));
        assert_eq!(Vec::from_iter(found.0), [shifted, y]);
    }
}
