//! Reads numbers: with commas, rounded, or with a fraction after them.

use super::Reader;
use super::nodes::{Rest, take_if};
use crate::core::{Accent, Builtin, Expr};
use crate::elaborate::Topic;
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::notation::{Bracket, Comma, Kind, Node, Numeral};

impl Reader<'_> {
    pub(super) fn number(&mut self, numeral: &Numeral, node: &Node, rest: &mut Rest) -> Read {
        let comma = if numeral.is_ambiguous() {
            self.choose(Topic::Comma, [Comma::Thousands, Comma::Decimal])
        } else {
            Comma::Thousands
        };
        self.traits.is_guessed |= numeral.may_be_list();
        let value = numeral
            .value(comma)
            .ok_or_else(|| Unread::at(node.span, Malformed::NotANumber))?;
        if let Some(next) = rest.first()
            && next.numeral().is_some()
            && node.is_bare()
        {
            return Err(Unread::at(
                node.span.join(next.span),
                NotUnderstood::AdjacentNumbers,
            ));
        }
        if numeral.decimal_places(comma) > 0 {
            let place = numeral.last_place(comma);
            if let Some(product) = self.dotted_product(numeral, node) {
                return Ok(product);
            }
            if let Some(period) = self.take_period(rest) {
                return Ok(Expr::number(value) + Expr::number(place) * period);
            }
            self.traits.last_places.push(place.clone());
            let is_cut = take_further_digits(rest);
            self.traits.is_guessed |= is_cut;
            // The decimals of a note may be cut in any case.
            if (is_cut && !self.is_note())
                || (numeral.significant_digits() > 1 && self.usually(false, Topic::Rounding))
            {
                return Ok(Builtin::Rounded.of([value, place].map(Expr::number)));
            }
        }
        let may_be_mixed =
            node.is_bare() && value.is_integer() && rest.first().is_some_and(is_plain_fraction);
        if may_be_mixed
            && self.either(false, Topic::MixedNumber)
            && let Some(fraction) = take_if(rest, is_plain_fraction)
        {
            return Ok(Expr::number(value) + self.expression(std::slice::from_ref(fraction))?);
        }
        Ok(Expr::number(value))
    }

    /// Where decimals take a comma, people write `3.4` for 3 times 4.
    fn dotted_product(&mut self, numeral: &Numeral, node: &Node) -> Option<Expr> {
        let (first, second) = numeral
            .as_str()
            .split_once('.')
            .filter(|_| node.is_bare())?;
        let factor = |digits: &str| {
            digits
                .parse::<u8>()
                .ok()
                .filter(|_| !digits.starts_with('0'))
                .map(|factor| Expr::integer(factor.into()))
        };
        let product = factor(first)? * factor(second)?;
        self.usually(false, Topic::Point).then_some(product)
    }

    /// Takes the recurring digits of `0.16̄` or `0.1(6)`, and gives their value in units of the place before them.
    fn take_period(&mut self, rest: &mut Rest) -> Option<Expr> {
        let next = rest.first().filter(|next| next.is_bare())?;
        let (row, is_sure) = match &next.kind {
            Kind::Accent(Accent::Bar | Accent::Dot, row) => (row, true),
            Kind::Group(Bracket::Round, _, row) if rest.len() == 1 => (row, false),
            _ => return None,
        };
        let [digits] = &**row else { return None };
        let digits = digits.numeral()?;
        let nines =
            Expr::integer(10).powi(i64::try_from(digits.digits().count()).ok()?) - Expr::integer(1);
        let period = Expr::integer(digits.whole()?) / nines;
        let recurs = is_sure || self.usually(false, Topic::Period);
        take_if(rest, |_| recurs).map(|_| period)
    }
}

/// Takes the dots of `1.414…`. Before another number they stand for factors instead.
fn take_further_digits(rest: &mut Rest) -> bool {
    let has_number_after = rest.get(1).is_some_and(|after| after.numeral().is_some());
    take_if(rest, |next| {
        matches!(next.kind, Kind::Dots) && !has_number_after
    })
    .is_some()
}

fn is_plain_fraction(node: &Node) -> bool {
    let is_number =
        |row: &[Node]| matches!(row, [only] if only.numeral().is_some() && only.is_bare());
    node.is_bare()
        && matches!(&node.kind, Kind::Fraction(top, bottom) if is_number(top) && is_number(bottom))
}
