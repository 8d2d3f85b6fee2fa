//! Fills in the dots of sums, products and lists of arguments, where the pattern is clear.

mod matrix;

use itertools::Itertools;

use super::Reader;
use super::pattern::{Run, Shown};
use crate::core::{Bound, Expr, Head, Purpose, Symbol};
use crate::elaborate::conventions;
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::notation::{Kind, Node, Operator, span_of, walk};
use crate::rational::Rational;

/// How many operands before the dots may stand outside the pattern, as the 1 of `1 + 2x + 4x + …` does.
const MOST_SKIPPED: usize = 5;
/// How many operands after the dots may belong to the pattern.
const MOST_TRAILING: usize = 3;
/// The most ellipses in one sum or product.
const MOST_ELLIPSES: usize = 8;
/// So many operands settle a pattern by themselves. Any two numbers fit one.
const CONVINCING_COUNT: usize = 3;

impl Reader<'_> {
    /// Joins the operands of a sum or product, among which `None` stands for dots.
    pub(super) fn fill_dots(
        &mut self,
        head: Head,
        operands: Vec<Option<Expr>>,
        row: &[Node],
    ) -> Read {
        if operands.iter().all(Option::is_some) {
            return Ok(Expr::make(head, operands.into_iter().flatten().collect()));
        }
        self.traits.is_guessed = true;
        let is_misleading = head == Head::Add && hides_pattern(&operands, row);
        let filled = self
            .filled(&head, &operands, |run| run.bound_by(&head))
            .filter(|_| !is_misleading);
        let filled = filled.ok_or_else(|| Unread::at(span_of(row), NotUnderstood::Ellipsis))?;
        if operands.last() == Some(&None)
            && let Some([bound]) = filled.last().filter(|last| last.is_order()).map(Expr::args)
        {
            self.traits.cut_after = bound
                .free_symbols()
                .first()
                .and_then(|symbol| Some(degree(bound, symbol)?.abs()));
        }
        Ok(Expr::make(head, filled))
    }

    /// The arguments of a function of the text's own. In `.deriv` text a run such as `x₁, …, xₙ` is one argument,
    /// which depends in an arbitrary way on each member and its place.
    pub(super) fn own_arguments(&mut self, parts: &[&[Node]]) -> Read<Vec<Expr>> {
        let is_dots = |part: &[Node]| matches!(part, [only] if matches!(only.kind, Kind::Dots));
        let read = |part: &&[Node]| (!is_dots(part)).then(|| self.expression(part)).transpose();
        let operands = parts.iter().map(read).collect::<Read<Vec<_>>>()?;
        let Some(dots) = parts.iter().find(|part| is_dots(part)) else {
            return Ok(operands.into_iter().flatten().collect());
        };
        self.traits.is_guessed = true;
        self.elided_lists += 1;
        let filled = (!self.is_note()).then(|| self.filled(&Head::Mul, &operands, Run::mixed));
        filled
            .flatten()
            .ok_or_else(|| Unread::at(span_of(dots), NotUnderstood::Ellipsis))
    }

    /// The operands, with each run that has dots made into one by `join`.
    fn filled(
        &self,
        head: &Head,
        operands: &[Option<Expr>],
        join: impl Fn(Run) -> Expr,
    ) -> Option<Vec<Expr>> {
        let parts = operands.split(Option::is_none);
        let mut parts: Vec<Vec<Expr>> = parts
            .map(|part| part.iter().flatten().cloned().collect())
            .collect();
        let is_inner_part_empty = parts[..parts.len() - 1].iter().any(Vec::is_empty);
        if parts.len() > MOST_ELLIPSES + 1 || is_inner_part_empty {
            return None;
        }
        let is_only = parts.len() == 2;
        let (mut filled, mut before) = (Vec::new(), parts.remove(0));
        for mut after in parts {
            if *head == Head::Mul {
                join_multiple(&before, &mut after);
            }
            let (skipped, whole, kept) = if after.is_empty() {
                self.endless(head, &before, &join)
                    .map(|(skipped, whole)| (skipped, whole, 0))?
            } else {
                let (skipped, run, kept) = ended(&before, &after)?;
                // Nothing says that the `j` of `a₁ ⋯ aⱼ₋₁ aⱼ₊₁ ⋯ aₙ` lies between the ends.
                (is_only || run.start.is_constant()).then(|| (skipped, join(run), kept))?
            };
            filled.extend(before.drain(..skipped).chain([whole]));
            before = after.split_off(kept);
        }
        Some([filled, before].concat())
    }

    /// How many operands stand before what the final dots continue, and all the rest as one.
    fn endless(
        &self,
        head: &Head,
        before: &[Expr],
        join: &impl Fn(Run) -> Expr,
    ) -> Option<(usize, Expr)> {
        let remainder = (self.is_note() && *head == Head::Add)
            .then(|| remainder(before))
            .flatten();
        // The first terms of a power series fit many a wrong pattern once one of them is left out.
        let most_skipped = if remainder.is_some() { 0 } else { MOST_SKIPPED };
        let run = (0..before.len().min(most_skipped + 1)).find_map(|skipped| {
            let leading = &before[skipped..];
            let is_telling = leading.iter().all(|operand| operand.any(Expr::is_indexed))
                || (remainder.is_none() && !leading.iter().any(Expr::is_constant));
            let shown = Shown {
                leading,
                trailing: &[],
            };
            (leading.len() >= CONVINCING_COUNT || is_telling)
                .then(|| Some((skipped, join(shown.run()?))))?
        });
        run.or(remainder.map(|remainder| (before.len(), remainder)))
    }
}

/// A run from some operands before the dots to some after them, with how many it skips and how many it keeps.
fn ended(before: &[Expr], after: &[Expr]) -> Option<(usize, Run, usize)> {
    let kept_counts = (1..=after.len().min(MOST_TRAILING)).rev();
    let mut counts = (0..before.len().min(MOST_SKIPPED + 1)).cartesian_product(kept_counts);
    counts.find_map(|(skipped, kept)| {
        let shown = Shown {
            leading: &before[skipped..],
            trailing: &after[..kept],
        };
        let are_few_numbers =
            shown.leading.len() < CONVINCING_COUNT && shown.leading.iter().all(Expr::is_constant);
        let follows_number = before[..skipped]
            .last()
            .is_some_and(|last| last.as_number().is_some());
        let run = if are_few_numbers && follows_number {
            shown.run_of_last()
        } else {
            shown.run()
        };
        Some((skipped, run?, kept))
    })
}

/// In `1·2 + 2·3 + … + 9·10` the products are read as 2, 6 and 90, which fit an even run by chance.
fn hides_pattern(terms: &[Option<Expr>], row: &[Node]) -> bool {
    let mut has_product = false;
    walk(row, &mut |row| {
        has_product |= row.iter().tuple_windows().any(|(one, sign, other)| {
            one.numeral().is_some()
                && sign.operator().is_some_and(Operator::is_product)
                && other.numeral().is_some()
        });
    });
    has_product
        && terms
            .iter()
            .flatten()
            .all(|term| term.as_number().is_some())
}

/// The `2n` of `2 · 4 ⋯ 2n` is one factor.
fn join_multiple(before: &[Expr], after: &mut Vec<Expr>) {
    if let [number, count, ..] = after.as_slice()
        && number.as_number().is_some()
        && count.as_symbol().is_some_and(conventions::counts)
        && before.last().is_some_and(Expr::is_constant)
    {
        let multiple = number * count;
        after.splice(..2, [multiple]);
    }
}

/// What the dots after the first terms of a power series stand for: something smaller than the last power.
fn remainder(terms: &[Expr]) -> Option<Expr> {
    let [first, .., last] = terms else {
        return None;
    };
    let symbols = last.free_symbols();
    // In `a + b + …` nothing says that `b` is small.
    let is_series = terms.len() >= CONVINCING_COUNT
        || first.is_constant()
        || symbols.iter().any(|symbol| first.depends_on(symbol));
    let power = |symbol: &Symbol| {
        let degrees: Vec<Rational> = terms
            .iter()
            .map(|term| degree(term, symbol))
            .collect::<Option<_>>()?;
        let highest = degrees.last()?.clone();
        let rises = highest.is_positive() && degrees.is_sorted_by(|one, next| one < next);
        let falls = highest.is_negative() && degrees.is_sorted_by(|one, next| one > next);
        let likelihood = (
            rises,
            !conventions::counts(symbol),
            conventions::is_usual_variable(symbol),
        );
        (rises || falls).then(|| (likelihood, Expr::symbol(symbol).pow(&Expr::number(highest))))
    };
    let (_, bound) = symbols
        .iter()
        .filter_map(power)
        .max_by_key(|(likelihood, _)| *likelihood)?;
    is_series.then(|| Expr::raw(Head::Order(Bound::LittleO), vec![bound]))
}

/// The power of the symbol in a term that has it in no other way.
fn degree(term: &Expr, symbol: &Symbol) -> Option<Rational> {
    match term.parts() {
        _ if !term.depends_on(symbol) => Some(Rational::ZERO),
        (Head::Symbol(_), []) => Some(Rational::ONE),
        (Head::Pow, [base, exponent]) => Some(&degree(base, symbol)? * exponent.as_number()?),
        (Head::Mul, factors) => factors.iter().try_fold(Rational::ZERO, |sum, factor| {
            Some(&sum + &degree(factor, symbol)?)
        }),
        _ => None,
    }
}

impl Run {
    fn bound_by(self, head: &Head) -> Expr {
        let binder = if *head == Head::Add {
            Head::Sum
        } else {
            Head::Product
        };
        Expr::raw(binder(Run::index()), vec![self.term, self.start, self.end])
    }

    fn mixed(self) -> Expr {
        let place = Expr::symbol(&Run::index()) - &self.start;
        let term = Expr::call(
            &Symbol::auxiliary(Purpose::Parameter, "member"),
            vec![place, self.term],
        );
        Run { term, ..self }.bound_by(&Head::Add)
    }
}
