//! Inequalities, and `≠`. A counterexample may be anywhere, so most of the work is at the edges.

use std::cmp::Ordering;

use super::compare::{Comparison, bits_for, compare_exactly, side_value};

use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::tie::Pair;
use super::witnessed::witnessed;
use super::{Decision, Effort, Failure, SideValue, has_process, is_arbitrary, is_infinity};
use crate::core::{
    Agreement, Builtin, Claim, Comparator, Expr, FailureKind, Head, IndexSet, NoValue, Sort,
    Unsettled, Unsupported,
};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluated, Slot, Style};
use crate::symbolic::Sign;

/// Further random points, where each is cheap.
const SEARCHING_STYLES: [Style; 10] = [
    Style::Mixed,
    Style::Wide,
    Style::Special,
    Style::Positive,
    Style::Mixed,
    Style::Wide,
    Style::Special,
    Style::Small,
    Style::Mixed,
    Style::Wide,
];
/// Enough to subtract any two values that a comparison told apart.
const SUBTRACTION_BITS: Bits = 1 << 14;
/// Enough to show a value.
const SHOWN_BITS: Bits = 128;
/// Up to this size, no function of a variable has come invisibly close to its limit.
const ORDINARY_SIZE: f64 = 7.0;
const TIE: NoValue = NoValue::Unsettled(Unsettled::Tie);

pub(super) fn decide(
    claim: &Claim,
    comparator: Comparator,
    effort: Effort,
    budget: &Budget,
) -> Decision {
    if !effort.is_screen && is_proved(claim, comparator) {
        return witnessed(claim, effort, budget);
    }
    let mut styles = BASIC_STYLES.to_vec();
    if !has_process(claim) {
        styles.extend(SEARCHING_STYLES);
    }
    let mut plan = Plan::with_edges(styles, effort);
    plan.seeks_proof = !effort.is_screen;
    let mut test = Test::new(claim, comparator, effort);
    let tally = explore(claim, &claim.sides, &plan, effort, budget, &mut |site| {
        test.at(site).unwrap_or_else(Finding::Skipped)
    });
    if tally.is_proved {
        return witnessed(claim, effort, budget);
    }
    if tally.holds_as_constant() && test.is_certain {
        return Decision::Proved;
    }
    let decision = tally.decision(effort, |tally| Agreement::Ordered(tally.points()));
    if !decision.holds() || effort.is_screen {
        return decision;
    }
    if let Some(failure) = seek_equality(&mut test, effort, budget) {
        return Decision::Fails(failure);
    }
    if test.may_meet_at_whole_numbers() {
        return Decision::Undecided(NoValue::Unsettled(Unsettled::WholeSolutions));
    }
    if test.has_ordinary_tie {
        return Decision::Undecided(TIE);
    }
    decision
}

fn is_proved(claim: &Claim, comparator: Comparator) -> bool {
    let [left, right] = &claim.sides;
    let mut normaliser = super::normaliser(claim);
    let needed = if comparator.admits(Ordering::Equal) {
        Sign::NotNegative
    } else {
        Sign::Positive
    };
    let mut holds_by =
        |order: Ordering, excess| comparator.admits(order) && normaliser.has_sign(&excess, needed);
    let is_proved =
        holds_by(Ordering::Greater, left - right) || holds_by(Ordering::Less, right - left);
    is_proved && !normaliser.has_open_process()
}

/// Solves for the sides to be equal, which reaches the complex points and the isolated ones that no line does.
fn seek_equality(test: &mut Test, effort: Effort, budget: &Budget) -> Option<Box<Failure>> {
    /// Newton's method is dear, and mostly has nothing to find.
    const WORK: i64 = 100_000;
    let claim = test.claim;
    let difference = &claim.sides[0] - &claim.sides[1];
    let vanishing = match test.comparator {
        comparator if comparator.admits(Ordering::Equal) => return None,
        Comparator::Unequal => squared_terms(&difference).unwrap_or(vec![difference]),
        _ => squared_terms(&difference)?,
    };
    let mut narrowed = claim.clone();
    let is_zero = |expr: &Expr| expr.compare(Comparator::Equal, &Expr::integer(0));
    narrowed
        .premises
        .conditions
        .extend(vanishing.iter().map(is_zero));
    let mut plan = Plan::new([Style::Mixed, Style::Large], effort);
    plan.spares = 0;
    let tally = budget.share(WORK, |budget| {
        explore(
            &narrowed,
            &claim.sides,
            &plan,
            effort,
            budget,
            &mut |site| test.at(site).unwrap_or_else(Finding::Skipped),
        )
    });
    tally.failure
}

/// What is squared, or put between bars, in each term of a sum. Newton's method finds their common
/// zeros, but not those of the sum, which are double.
fn squared_terms(sum: &Expr) -> Option<Vec<Expr>> {
    let squared = |factor: &Expr| match factor.parts() {
        (Head::Pow, [base, exponent]) if exponent.as_integer() > Some(1) => Some(base.clone()),
        (Head::Call(Builtin::Abs), [inner]) => Some(inner.clone()),
        _ => None,
    };
    let terms = sum.terms().iter();
    terms
        .map(|term| term.factors().iter().find_map(squared))
        .collect()
}

/// The comparison of the sides at a point, and what the points so far have shown.
struct Test<'a> {
    claim: &'a Claim,
    comparator: Comparator,
    wanted: Bits,
    /// The orders in which the sides have stood.
    orders: IndexSet<Ordering>,
    /// Whether every order so far was enclosed.
    is_certain: bool,
    /// Whether sides that must differ could not be told apart, at a point that explains no tiny gap.
    has_ordinary_tie: bool,
}

impl Test<'_> {
    fn new(claim: &Claim, comparator: Comparator, effort: Effort) -> Test<'_> {
        Test {
            claim,
            comparator,
            wanted: bits_for(effort.digits),
            orders: IndexSet::default(),
            is_certain: true,
            has_ordinary_tie: false,
        }
    }

    fn at(&mut self, site: &mut Site) -> Evaluated<Finding> {
        let (&[left], &[right]) = (site.slots[0].as_slice(), site.slots[1].as_slice()) else {
            return Err(NoValue::Unsupported(Unsupported::MatrixInequality));
        };
        let comparison = compare_exactly(&mut site.evaluator, left, right, self.wanted);
        let is_enclosed = matches!(comparison, Comparison::Tie | Comparison::Apart(..));
        self.is_certain &= is_enclosed && !site.evaluator.is_estimated;
        let (order, values) = match comparison {
            Comparison::Unknown(why) => return Err(why),
            Comparison::Tie | Comparison::Same(_) if self.comparator.admits(Ordering::Equal) => {
                return Ok(Finding::Holds(0));
            }
            Comparison::Same(_) if !self.is_tie(site, left, right) => return Err(TIE),
            Comparison::Tie | Comparison::Same(_) => {
                let value = site.evaluator.value(left, SHOWN_BITS);
                let value = value.map_or(SideValue::Unknown, SideValue::Number);
                (Ordering::Equal, [value.clone(), value])
            }
            Comparison::Apart(left, right) => {
                let Some(order) = order_of_reals(&left, &right) else {
                    return match self.comparator {
                        Comparator::Unequal => Ok(Finding::Holds(0)),
                        _ => Err(NoValue::Undefined),
                    };
                };
                (order, [left, right].map(SideValue::Number))
            }
            Comparison::Diverging(sides) => {
                let order = order_of_diverging(&sides, self.claim).ok_or(NoValue::Infinite(0))?;
                (order, sides.map(side_value))
            }
        };
        self.orders.insert(order);
        Ok(match order {
            _ if self.comparator.admits(order) => Finding::Holds(0),
            Ordering::Equal => Finding::Fails(FailureKind::Equal, values),
            Ordering::Less => Finding::Fails(FailureKind::LeftSmaller, values),
            Ordering::Greater => Finding::Fails(FailureKind::LeftLarger, values),
        })
    }

    /// A line in one whole number finds where the sides cross. In several, they may meet anywhere.
    fn may_meet_at_whole_numbers(&self) -> bool {
        let symbols = (&self.claim.sides[0] - &self.claim.sides[1]).free_symbols();
        let wholes = symbols.iter().filter(|own| own.sort() == Sort::Integer);
        self.orders.contains(&Ordering::Less)
            && self.orders.contains(&Ordering::Greater)
            && wholes.count() > 1
    }

    /// Whether sides that overlap are known to be equal.
    fn is_tie(&mut self, site: &mut Site, left: Slot, right: Slot) -> bool {
        let pair = Pair {
            exprs: [0, 1].map(|side| site.lowered[side].entries[0].clone()),
            slots: [left, right],
        };
        if pair.is_tie(site, &self.claim.premises) {
            return true;
        }
        let mut sizes = site.evaluator.inputs().iter().map(|own| own.to_f64().abs());
        let is_ordinary = |size: f64| (ORDINARY_SIZE.recip()..=ORDINARY_SIZE).contains(&size);
        // At an edge, a sum may be so long that its last terms are invisible.
        let has_ordinary_counts = !site.is_edge || self.claim.premises.counts.is_empty();
        self.has_ordinary_tie |=
            has_ordinary_counts && sizes.all(|size| size == 0.0 || is_ordinary(size));
        false
    }
}

fn order_of_reals(left: &Ball, right: &Ball) -> Option<Ordering> {
    if !left.imaginary().contains_zero() || !right.imaginary().contains_zero() {
        return None;
    }
    left.sub(right, SUBTRACTION_BITS).sign()
}

/// A divergence without a sign has no order. Nor have like infinities, unless one is written as such.
fn order_of_diverging(sides: &[Result<Ball, i8>; 2], claim: &Claim) -> Option<Ordering> {
    let [left, right] = sides.each_ref().map(|side| match side {
        Ok(_) => Some(0),
        Err(0) => None,
        Err(sign) => Some(*sign),
    });
    let order = left?.cmp(&right?);
    let names_infinity =
        claim.sides.iter().any(is_infinity) && !claim.sides.iter().any(is_arbitrary);
    (order.is_ne() || names_infinity).then_some(order)
}
