//! Turns `a_1 + a_2 + \cdots + a_n` into a sum, and likewise for products, where the pattern is clear.

use super::Reader;
use crate::core::{Builtin, Expr, Head, Purpose, Symbol};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::rational::Rational;
use crate::span::Span;

/// How many operands before the dots may stand outside the pattern, as the 1 of `1 + 2x + 4x + …` does.
const MOST_SKIPPED: usize = 5;
/// How many operands after the dots may belong to the pattern.
const MOST_TRAILING: usize = 3;
/// A pattern that ends in a letter starts at one of these values of it.
const USUAL_STARTS: std::ops::Range<i64> = 0..4;
/// The largest argument of the gamma function whose value fits a machine integer.
const LARGEST_FACTORIAL: i64 = 20;

impl Reader<'_> {
    /// Joins the operands of a sum or product, among which `None` stands for dots.
    pub(super) fn fill_dots(
        &mut self,
        head: Head,
        operands: Vec<Option<Expr>>,
        span: Span,
    ) -> Read {
        let Some(dots) = operands.iter().position(Option::is_none) else {
            return Ok(Expr::make(head, operands.into_iter().flatten().collect()));
        };
        self.traits.is_guessed = true;
        let unclear = || Unread::at(span, NotUnderstood::Ellipsis);
        let before: Vec<Expr> = operands[..dots].iter().flatten().cloned().collect();
        let after: Vec<Expr> = operands[dots + 1..]
            .iter()
            .cloned()
            .collect::<Option<_>>()
            .ok_or_else(unclear)?;
        let index = Symbol::auxiliary(Purpose::Bound, ());
        for skipped in 0..before.len().min(MOST_SKIPPED + 1) {
            for kept in (after.len().min(1)..=after.len().min(MOST_TRAILING)).rev() {
                let Some(range) = pattern(&before[skipped..], &after[..kept], &index) else {
                    continue;
                };
                let binder = if head == Head::Add {
                    Head::Sum(index)
                } else {
                    Head::Product(index)
                };
                let whole = Expr::raw(binder, range.to_vec());
                return Ok(Expr::make(
                    head,
                    [&before[..skipped], &[whole], &after[kept..]].concat(),
                ));
            }
        }
        Err(unclear())
    }
}

/// The general term with its first and last index.
fn pattern(leading: &[Expr], trailing: &[Expr], index: &Symbol) -> Option<[Expr; 3]> {
    let counter = Expr::symbol(index);
    let fits = |term: &Expr, start: &Expr, terms: &[Expr]| {
        terms.iter().zip(0..).all(|(written, step)| {
            tidy(&term.with(index, &(start + Expr::integer(step)))) == tidy(written)
        })
    };
    let fits_end = |term: &Expr, end: &Expr| {
        fits(
            term,
            &(end + Expr::integer(1 - trailing.len() as i64)),
            trailing,
        )
    };
    for letter in trailing.last().map(Expr::free_symbols).unwrap_or_default() {
        let (term, end) = (
            trailing.last()?.with(&letter, &counter),
            Expr::symbol(&letter),
        );
        if let Some(start) = USUAL_STARTS
            .map(Expr::integer)
            .find(|start| fits(&term, start, leading) && fits_end(&term, &end))
        {
            return Some([term, start, end]);
        }
    }
    let [first, second, more @ ..] = leading else {
        return None;
    };
    let term = generalise(first, second, &counter)
        .filter(|term| fits(term, &Expr::integer(0), leading))?;
    let end = match trailing.last() {
        Some(last) => position_of(&term, last, &counter).filter(|end| fits_end(&term, end))?,
        None if !more.is_empty() || (!first.is_constant() && !second.is_constant()) => {
            Expr::infinity(1)
        }
        None => return None,
    };
    Some([term, Expr::integer(0), end])
}

/// Evaluates what filling in an index leaves unevaluated.
fn tidy(expr: &Expr) -> Expr {
    let expr = expr.map(tidy);
    match expr.parts() {
        (Head::Pow, [_, exponent]) if exponent.is_zero() => Expr::integer(1),
        (Head::Call(Builtin::Gamma), [count])
            if let Some(count @ 1..=LARGEST_FACTORIAL) = count.as_integer() =>
        {
            Expr::integer((1..count).product())
        }
        (Head::Mul, [factor, sum]) if factor.as_number().is_some() && *sum.head() == Head::Add => {
            Expr::sum(sum.terms().iter().map(|term| tidy(&(factor * term))))
        }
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

/// An expression that is `first` at 0 and `second` at 1, with numbers that advance evenly.
fn generalise(first: &Expr, second: &Expr, counter: &Expr) -> Option<Expr> {
    let ((rest, start), (other_rest, next)) = (offset(first), offset(second));
    match (first.parts(), second.parts()) {
        _ if first == second => Some(first.clone()),
        ((Head::Number(a), _), (Head::Number(b), _)) if !a.is_integer() || !b.is_integer() => {
            let whole = |number: &Rational| {
                number
                    .reciprocal()
                    .filter(Rational::is_integer)
                    .map(Expr::number)
            };
            Some(generalise(&whole(a)?, &whole(b)?, counter)?.powi(-1))
        }
        _ if rest == other_rest => Some(first + Expr::number(&next - &start) * counter),
        ((a, firsts), (b, seconds)) if a == b && firsts.len() == seconds.len() => {
            let args = firsts
                .iter()
                .zip(seconds)
                .map(|(first, second)| generalise(first, second, counter));
            Some(Expr::make(a.clone(), args.collect::<Option<_>>()?))
        }
        (_, (Head::Pow, [base, exponent])) if base == first => {
            Some(base.pow(&generalise(&Expr::integer(1), exponent, counter)?))
        }
        _ if first.is_one() && !second.is_constant() => Some(second.pow(counter)),
        _ => None,
    }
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
