//! What a sign claims: an equality may be one of rounded numbers, of antiderivatives, up to a
//! constant, or up to a remainder.

use crate::elaborate::units::unit_and_amount;
use itertools::Itertools;
use std::borrow::Cow;

use super::{Caveat, Meaning, Obstacle, Posed, Step, Tie};
use crate::core::{Builtin, Comparator, Expr, Goal, Head, IndexSet, Quantity, Symbol, Trend};
use crate::decide::forms;
use crate::elaborate::{Blanket, Scope, conventions};
use crate::notation::{Bracket, Kind, Node, Operator, Relation};
use crate::rational::Rational;

/// How many sides back in a chain an indefinite integral still makes `+ C` its constant.
const MOST_SIDES_AFTER_INTEGRAL: usize = 12;

impl Step<'_> {
    pub fn is_approximation(&self) -> bool {
        self.relation() == Some(Relation::Approximate)
    }

    /// The goal as far as the sign and the digits tell. A rounded number is put on the right.
    pub(super) fn goal(
        &self,
        sides: &mut [Expr; 2],
        meanings: &[Cow<Meaning>; 2],
    ) -> Result<Goal, Obstacle> {
        let relation = match self.tie {
            Tie::Arrow(arrow) => return Ok(Goal::Arrow(arrow)),
            Tie::Relation(relation) => relation,
        };
        match relation.comparator() {
            Some(Comparator::Equal) => {}
            Some(comparator) => return Ok(Goal::Ordered(comparator)),
            None if relation.is_step() => {}
            None => return Err(Obstacle::NoClaim),
        }
        // A remainder on the left claims too much, so the series that dots cut shorter goes to the right.
        if let Some(left) = &meanings[0].traits.cut_after
            && (meanings[1].traits.cut_after.as_ref())
                .map_or(!sides[1].any(Expr::is_order), |right| left < right)
        {
            sides.swap(0, 1);
        }
        if sides
            .iter()
            .any(|side| side.has(&Head::Call(Builtin::Rounded)))
        {
            return Ok(Goal::Overlapping);
        }
        // Notes write `=` before rounded decimals too.
        let rounds =
            self.is_approximation() || (self.context.derivation.is_note() && self.is_equality());
        let [left, right] = [0, 1].map(|side| {
            rounds
                .then(|| self.last_place(side, &meanings[side]))
                .flatten()
        });
        // The sides are counted in the unit of the right one.
        let left = left.filter(|_| {
            meanings
                .iter()
                .map(|meaning| unit_and_amount(&meaning.branches[0]).0)
                .all_equal()
        });
        match (left, right) {
            (left, Some(right)) if left.as_ref().is_none_or(|left| *left <= right) => {
                Ok(Goal::Rounded(right))
            }
            (Some(left), _) => {
                sides.swap(0, 1);
                Ok(Goal::Rounded(left))
            }
            _ if self.is_approximation() && !sides.iter().any(|side| side.any(Expr::is_order)) => {
                Err(Obstacle::ApproximationWithoutDecimal)
            }
            _ => Ok(Goal::Equal),
        }
    }

    /// The place value of the last digit, if the side is one number with at most a sign, a power of ten or a `%`.
    fn last_place(&self, side: usize, meaning: &Meaning) -> Option<Rational> {
        let (unit, amount) = unit_and_amount(&meaning.branches[0]);
        let value = amount.as_number()?;
        let mut row = &*self.sides[side].row;
        if let [only] = row
            && let Kind::Group(Bracket::Invisible, _, quantity) = &only.kind
            && only.is_bare()
        {
            row = quantity;
        }
        if matches!(
            row[0].operator(),
            Some(Operator::Minus | Operator::Plus | Operator::PlusMinus)
        ) {
            row = &row[1..];
        }
        let (number, trim) = row.split_first()?;
        let numeral = number.numeral().filter(|_| {
            number.superscript.is_none()
                && trim
                    .iter()
                    .all(|node| scales(node) || (!unit.is_one() && node.numeral().is_none()))
        })?;
        let is_whole = meaning.traits.last_places.is_empty();
        if is_whole && !self.is_approximation() {
            return None;
        }
        let filling_zeros = if is_whole {
            numeral.trailing_zeros()
        } else {
            0
        };
        match value.abs().over(&numeral.in_last_places()?) {
            Some(place) => Some(&place * &Rational::from(10).power(filling_zeros as i64)?),
            None => meaning.traits.last_places.first().cloned(),
        }
    }

    /// Brings an equality with indefinite integrals, `O`, `const` or `∝` into a form that can be decided.
    pub(super) fn reduced(
        &self,
        mut posed: Posed,
        scope: &Scope,
        trend: Option<Trend>,
        is_scalar: bool,
    ) -> Result<Posed, Obstacle> {
        if !matches!(posed.claim.goal, Goal::Equal) {
            return Ok(posed);
        }
        let sides = &posed.claim.sides;
        let has_remainder = sides.iter().any(|side| side.any(Expr::is_order));
        let is_invariance =
            self.is_proportion() || sides.iter().any(|side| side.has(&Head::Constant));
        posed.claim = match self.antiderivative_variables(&posed, scope).as_slice() {
            [_, ..] if self.is_proportion() => return Err(Obstacle::ProportionalAntiderivatives),
            [first, .., last] => {
                return Err(Obstacle::DifferentVariables(
                    [first, last].map(|variable| posed.legend.written(variable)),
                ));
            }
            [variable] => forms::differentiated(posed.claim, variable),
            [] if has_remainder && is_invariance => return Err(Obstacle::RemainderWithConstant),
            [] if has_remainder => {
                posed
                    .sources
                    .extend(scope.trend.as_ref().map(|(_, source)| *source));
                forms::asymptotic(posed.claim, trend.as_ref()).ok_or(Obstacle::NoTrend)?
            }
            [] if is_invariance => return self.invariance(posed, scope, is_scalar),
            [] => posed.claim,
        };
        Ok(posed)
    }

    fn invariance(
        &self,
        mut posed: Posed,
        scope: &Scope,
        is_scalar: bool,
    ) -> Result<Posed, Obstacle> {
        let claim = &posed.claim;
        if self.is_proportion() && claim.sides.iter().any(|side| side.factors()[0].is_zero()) {
            return Err(Obstacle::ProportionalToZero);
        }
        let varying = if let Some((named, source)) = &scope.varying {
            posed.sources.insert(*source);
            let with_entries = named
                .iter()
                .flat_map(|symbol| [symbol.clone(), conventions::unbolded(symbol)]);
            with_entries
                .filter_map(|symbol| posed.legend.typed(&symbol).cloned())
                .collect()
        } else {
            let mut all: IndexSet<Symbol> =
                claim.sides.iter().flat_map(Expr::free_symbols).collect();
            all.retain(|symbol| !claim.premises.counts.contains(symbol));
            let example = all.first().map(|symbol| posed.legend.written(symbol));
            if !self.context.derivation.is_note() {
                posed
                    .caveat
                    .get_or_insert(Caveat::NoVariablesOfInterest(example));
            }
            all
        };
        let varying = forms::with_dependents(varying, &claim.premises)
            .map_err(|tied| Obstacle::TiedVariable(posed.legend.written(&tied)))?;
        let quantity = if self.is_proportion() || forms::has_constant_factor(claim) {
            Quantity::Ratio
        } else {
            Quantity::Difference
        };
        posed.claim = forms::invariant(posed.claim, quantity, &varying, is_scalar);
        Ok(posed)
    }

    /// The variables by which the sides must be differentiated to be compared.
    fn antiderivative_variables(&self, posed: &Posed, scope: &Scope) -> Vec<Symbol> {
        let own = forms::integration_variables(&posed.claim.sides);
        let is_constant = |term: &Expr| {
            let is_conventional = |symbol: &Symbol| {
                conventions::is_constant_of_integration(symbol) && !scope.is_own(symbol)
            };
            *term.head() == Head::Constant || term.as_symbol().is_some_and(is_conventional)
        };
        let has_constant = scope.blankets.contains(&Blanket::UpToConstant)
            || posed
                .written
                .iter()
                .any(|side| side.terms().iter().any(is_constant));
        if !own.is_empty() || !has_constant {
            return own;
        }
        let earlier = self.chain.sides[..self.position]
            .iter()
            .rev()
            .take(MOST_SIDES_AFTER_INTEGRAL);
        let earlier =
            earlier.filter_map(|side| self.context.derivation.expression(self.chain, side));
        let mut variables =
            earlier.flat_map(|side| forms::integration_variables(std::slice::from_ref(side)));
        // Two sides without the variable would differ by a constant whatever they were.
        let is_free = |variable: &Symbol| {
            posed
                .claim
                .sides
                .iter()
                .any(|side| side.depends_on(variable))
        };
        variables
            .find_map(|variable| posed.legend.typed(&variable).cloned())
            .into_iter()
            .filter(is_free)
            .collect()
    }
}

/// Whether the node is part of `× 10ⁿ`, or a `%`.
fn scales(node: &Node) -> bool {
    let is_power_of_ten = node.superscript.is_some()
        && node
            .numeral()
            .is_some_and(|numeral| numeral.whole() == Some(10));
    is_power_of_ten
        || matches!(
            node.operator(),
            Some(Operator::Cross | Operator::Dot | Operator::Percent)
        )
}
