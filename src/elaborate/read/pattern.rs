//! Finds the general term of operands that are shown before and after dots.

use itertools::Itertools;

use crate::core::{Builtin, Expr, Head, Purpose, Symbol};
use crate::rational::Rational;

/// A pattern that ends in a letter starts at one of these values of it.
const USUAL_STARTS: std::ops::Range<i64> = 0..4;
/// The largest argument of the gamma function whose value fits a machine integer.
const LARGEST_FACTORIAL: i64 = 20;
/// How far a run of numbers is followed to find its last one, where no formula gives its place.
const LONGEST_SEARCHED_RUN: i64 = 64;

/// A general term in [`Run::index`], with the first and the last value of that.
pub(super) struct Run {
    pub term: Expr,
    pub start: Expr,
    pub end: Expr,
}

impl Run {
    pub fn index() -> Symbol {
        Symbol::auxiliary(Purpose::Bound, ())
    }
}

/// The operands of a run that are written. With none after the dots, it never ends.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub leading: &'a [Expr],
    pub trailing: &'a [Expr],
}

/// How the numbers in a run advance.
#[derive(Clone, Copy, PartialEq)]
enum Progression {
    Arithmetic,
    Geometric,
}

impl Shown<'_> {
    /// A run that gives every operand that is shown.
    pub fn run(self) -> Option<Run> {
        self.run_of_last()
            .or_else(|| self.alternating())
            .or_else(|| self.run_of_first())
    }

    /// The last operand is the general term, with one of its letters for the index.
    pub fn run_of_last(self) -> Option<Run> {
        let (first, last) = (self.leading.first()?, self.trailing.last()?);
        let counter = Expr::symbol(&Run::index());
        last.free_symbols().iter().find_map(|letter| {
            let (term, end) = (last.with(letter, &counter), Expr::symbol(letter));
            let has_member = term.any(|part| part.is_indexed() && part.contains(&counter));
            let member_start = position_of(&term, first, &counter).filter(|_| has_member);
            let mut starts = USUAL_STARTS.map(Expr::integer).chain(member_start);
            let start = starts.find(|start| fits(&term, start, self.leading))?;
            self.fits_end(&term, &end)
                .then_some(Run { term, start, end })
        })
    }

    /// The last two operands before the dots give the general term, since the first are often written shorter.
    fn run_of_first(self) -> Option<Run> {
        let [.., one, next] = self.leading else {
            return None;
        };
        let counter = Expr::symbol(&Run::index());
        let steps = &counter - Expr::integer(self.leading.len() as i64 - 2);
        let start = Expr::integer(0);
        [Progression::Arithmetic, Progression::Geometric]
            .into_iter()
            .find_map(|progression| {
                let term = generalise(one, next, &steps, progression)
                    .filter(|term| term.contains(&counter) && fits(term, &start, self.leading))?;
                let is_supported = progression == Progression::Arithmetic || self.leading.len() > 2;
                let end = self.end(&term, &counter).filter(|_| is_supported)?;
                Some(Run {
                    term,
                    start: start.clone(),
                    end,
                })
            })
    }

    fn alternating(self) -> Option<Run> {
        let signs = self.leading.iter().map(is_negative);
        if self.leading.len() < 2 || signs.tuple_windows().any(|(one, next)| one == next) {
            return None;
        }
        let [leading, trailing] = [self.leading, self.trailing]
            .map(|operands| operands.iter().map(magnitude).collect_vec());
        let has_own_sign =
            |part: &Expr| matches!(part.parts(), (Head::Pow, [base, _]) if is_negative(base));
        if trailing.iter().any(|operand| operand.any(has_own_sign)) {
            return None;
        }
        let magnitudes = Shown {
            leading: &leading,
            trailing: &trailing,
        };
        let run = magnitudes
            .run_of_last()
            .or_else(|| magnitudes.run_of_first())?;
        let flips = Expr::symbol(&Run::index()) - &run.start
            + Expr::integer(is_negative(&self.leading[0]).into());
        let term = Expr::integer(-1).pow(&flips) * run.term;
        let has_right_sign = run.end.as_integer().is_none() || self.fits_end(&term, &run.end);
        has_right_sign.then_some(Run { term, ..run })
    }

    fn end(self, term: &Expr, counter: &Expr) -> Option<Expr> {
        let Some(last) = self.trailing.last() else {
            return Some(Expr::infinity(1));
        };
        let shown = (self.leading.len() + self.trailing.len()) as i64;
        let is_possible =
            |end: &Expr| !end.is_constant() || end.as_integer().is_some_and(|end| end + 1 >= shown);
        let searched = (0..LONGEST_SEARCHED_RUN).map(Expr::integer);
        let mut ends = position_of(term, last, counter).into_iter().chain(searched);
        ends.find(|end| is_possible(end) && self.fits_end(term, end))
    }

    fn fits_end(self, term: &Expr, end: &Expr) -> bool {
        let start = end + Expr::integer(1 - self.trailing.len() as i64);
        fits(term, &start, self.trailing)
    }
}

fn fits(term: &Expr, start: &Expr, operands: &[Expr]) -> bool {
    operands.iter().zip(0..).all(|(written, step)| {
        tidy(&term.with(&Run::index(), &(start + Expr::integer(step)))) == tidy(written)
    })
}

/// The number among the factors, and the other factors.
fn coefficient(expr: &Expr) -> (Rational, Expr) {
    match expr.factors() {
        [first, others @ ..] if let Some(number) = first.as_number() => {
            (number.clone(), Expr::product(others.iter().cloned()))
        }
        _ => (Rational::ONE, expr.clone()),
    }
}

fn is_negative(expr: &Expr) -> bool {
    coefficient(expr).0.is_negative()
}

fn magnitude(expr: &Expr) -> Expr {
    if is_negative(expr) {
        -expr
    } else {
        expr.clone()
    }
}

/// Evaluates what filling in an index leaves unevaluated.
pub(super) fn tidy(expr: &Expr) -> Expr {
    let expr = expr.map(tidy);
    match expr.parts() {
        (Head::Pow, [_, exponent]) if exponent.is_zero() => Expr::integer(1),
        (Head::Pow, [base, exponent]) => base.pow(exponent),
        (Head::Call(Builtin::Gamma), [count])
            if let Some(count @ 1..=LARGEST_FACTORIAL) = count.as_integer() =>
        {
            Expr::integer((1..count).product())
        }
        (Head::Mul, [factor, sum]) if factor.as_number().is_some() && *sum.head() == Head::Add => {
            Expr::sum(sum.terms().iter().map(|term| tidy(&(factor * term))))
        }
        (Head::Mul, factors) => Expr::product(factors.iter().cloned().sorted()),
        (Head::Add, terms) => {
            let mut kept: Vec<Expr> = Vec::new();
            for term in terms {
                match kept.iter().position(|other| *other == -term) {
                    Some(opposite) => drop(kept.remove(opposite)),
                    None => kept.push(term.clone()),
                }
            }
            kept.sort();
            Expr::sum(kept)
        }
        _ => expr,
    }
}

/// An expression as its other terms and its number.
fn offset(expr: &Expr) -> (Expr, Rational) {
    let number = expr
        .terms()
        .iter()
        .find_map(Expr::as_number)
        .cloned()
        .unwrap_or(Rational::ZERO);
    (expr - Expr::number(number.clone()), number)
}

/// An expression that is `first` after no steps and `second` after one.
fn generalise(first: &Expr, second: &Expr, steps: &Expr, progression: Progression) -> Option<Expr> {
    let general = |first: &Expr, second: &Expr| generalise(first, second, steps, progression);
    let evenly =
        |first: &Expr, second: &Expr| generalise(first, second, steps, Progression::Arithmetic);
    let ((rest, start), (other_rest, next)) = (offset(first), offset(second));
    let ((factor, unscaled), (other_factor, other_unscaled)) =
        (coefficient(first), coefficient(second));
    match (first.parts(), second.parts()) {
        _ if first == second => Some(first.clone()),
        ((Head::Number(one), _), (Head::Number(next), _)) => {
            general_number(one, next, steps, progression)
        }
        _ if rest == other_rest => Some(first + Expr::number(&next - &start) * steps),
        (_, (Head::Pow, [base, exponent])) if base == first => {
            Some(base.pow(&evenly(&Expr::integer(1), exponent)?))
        }
        _ if !factor.is_one() || !other_factor.is_one() => Some(
            general_number(&factor, &other_factor, steps, progression)?
                * general(&unscaled, &other_unscaled)?,
        ),
        ((Head::Pow, [base, one]), (Head::Pow, [other, next])) if base == other => {
            Some(base.pow(&evenly(one, next)?))
        }
        ((head, firsts), (other, seconds)) if head == other && firsts.len() == seconds.len() => {
            let args = firsts
                .iter()
                .zip(seconds)
                .map(|(first, second)| evenly(first, second));
            Some(Expr::make(head.clone(), args.collect::<Option<_>>()?))
        }
        _ if first.is_one() && !second.is_constant() => Some(second.pow(steps)),
        _ => None,
    }
}

/// In an arithmetic run of fractions, the numerators and the denominators each advance evenly.
fn general_number(
    one: &Rational,
    next: &Rational,
    steps: &Expr,
    progression: Progression,
) -> Option<Expr> {
    let evenly = |one: &Rational, next: &Rational| {
        Expr::number(one.clone()) + Expr::pruned_product([Expr::number(next - one), steps.clone()])
    };
    if one == next {
        return Some(Expr::number(one.clone()));
    }
    if progression == Progression::Geometric {
        return Some(Expr::number(one.clone()) * Expr::number(next.over(one)?).pow(steps));
    }
    let (below, next_below) = (one.denominator(), next.denominator());
    Some(evenly(&(one * &below), &(next * &next_below)) / evenly(&below, &next_below))
}

/// The value of the counter at which the term would be `last`.
fn position_of(term: &Expr, last: &Expr, counter: &Expr) -> Option<Expr> {
    if term.head() == last.head()
        && term.args().len() == last.args().len()
        && *term.head() != Head::Add
    {
        let (inner, other) = term
            .args()
            .iter()
            .zip(last.args())
            .find(|(inner, _)| inner.contains(counter))?;
        return position_of(inner, other, counter);
    }
    crate::core::isolate(term, last, counter).map(|position| tidy(&position))
}
