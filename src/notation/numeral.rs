//! A number as it is written, and what its points and commas mean.

use std::sync::Arc;

use crate::rational::Rational;

/// The digits between two commas that mark thousands.
const GROUP: usize = 3;

/// Digits, with a point or commas as written. It has no sign, no spaces and no exponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeral {
    written: Arc<str>,
    /// Whether a comma in it was typed like the comma of a list.
    is_joined: bool,
}

/// What an ambiguous comma, as in `1,250`, is taken for. It has no effect on any other numeral.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comma {
    Thousands,
    Decimal,
}

impl Numeral {
    /// The numeral that two make with the comma between them.
    pub(super) fn joined(before: &Numeral, after: &Numeral) -> Numeral {
        Numeral {
            written: format!("{},{}", before.written, after.written).into(),
            is_joined: true,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// The digits from left to right, without points and commas.
    pub fn digits(&self) -> impl DoubleEndedIterator<Item = u8> {
        self.written
            .bytes()
            .filter(u8::is_ascii_digit)
            .map(|digit| digit - b'0')
    }

    pub fn has_point(&self) -> bool {
        self.written.contains('.')
    }

    pub fn has_comma(&self) -> bool {
        self.written.contains(',')
    }

    /// Whether its comma may mark thousands as well as decimals.
    pub fn is_ambiguous(&self) -> bool {
        self.written.matches(',').count() == 1 && !self.has_point() && self.groups_thousands()
    }

    /// Whether it may instead be a list of two numbers, as `3,5` may.
    pub fn may_be_list(&self) -> bool {
        self.is_joined && !self.groups_thousands()
    }

    /// The value, if there is nothing but digits and it fits.
    pub fn whole(&self) -> Option<i64> {
        self.written.parse().ok()
    }

    /// `None` if the points and commas make no number.
    pub fn value(&self, comma: Comma) -> Option<Rational> {
        if self.has_comma() {
            Rational::from_decimal(&self.with_decimal_point(comma))
        } else {
            Rational::from_decimal(&self.written)
        }
    }

    /// How many digits follow the decimal mark.
    pub fn decimal_places(&self, comma: Comma) -> usize {
        let plain = self.with_decimal_point(comma);
        plain
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len())
    }

    /// The place value of the last digit: 1/100 for `2.50`, and 1 for `300`.
    pub fn last_place(&self, comma: Comma) -> Rational {
        let exponent = -(self.decimal_places(comma) as i64);
        Rational::from(10).power(exponent).unwrap_or(Rational::ZERO)
    }

    /// How many digits there are from the first that is not zero.
    pub fn significant_digits(&self) -> usize {
        self.digits().skip_while(|digit| *digit == 0).count()
    }

    /// How many zeros it ends in. In a whole number they may only fill places.
    pub fn trailing_zeros(&self) -> usize {
        self.digits().rev().take_while(|digit| *digit == 0).count()
    }

    /// The value in units of the last place: 250 for `2.50`.
    pub fn in_last_places(&self) -> Option<Rational> {
        Rational::from_decimal(&self.written.replace([',', '.'], ""))
    }

    /// Whether a comma and `next` after it would add a group of thousands.
    pub(super) fn takes_thousands(&self, next: &Numeral) -> bool {
        self.leads_thousands() && is_group(next.as_str())
    }

    fn groups_thousands(&self) -> bool {
        self.leads_thousands() && self.written.split(',').skip(1).all(is_group)
    }

    fn leads_thousands(&self) -> bool {
        let lead = self.written.split(',').next().unwrap_or_default();
        lead.len() <= GROUP && lead != "0"
    }

    /// The digits with a point for the decimal mark, and no other mark.
    fn with_decimal_point(&self, comma: Comma) -> String {
        if self.has_decimal_comma(comma) {
            self.written.replace('.', "").replace(',', ".")
        } else {
            self.written.replace(',', "")
        }
    }

    fn has_decimal_comma(&self, comma: Comma) -> bool {
        let Some((before, after)) = self.written.split_once(',') else {
            return false;
        };
        if after.contains(',') {
            false
        } else if self.has_point() {
            // Of a point and a comma, the later one marks the decimals.
            before.contains('.')
        } else {
            comma == Comma::Decimal || !self.groups_thousands()
        }
    }
}

fn is_group(digits: &str) -> bool {
    digits.find('.').unwrap_or(digits.len()) == GROUP
}

impl From<&str> for Numeral {
    fn from(written: &str) -> Numeral {
        Numeral {
            written: written.into(),
            is_joined: false,
        }
    }
}

impl From<i64> for Numeral {
    fn from(whole: i64) -> Numeral {
        whole.to_string().as_str().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_ambiguous_comma_has_two_values() {
        for (written, thousands, decimal) in [
            ("1,250", "1250", "1.25"),
            ("3,5", "3.5", "3.5"),
            ("0,125", "0.125", "0.125"),
            ("1234,567", "1234.567", "1234.567"),
            ("1,250,000", "1250000", "1250000"),
            ("1,250.5", "1250.5", "1250.5"),
            ("1.250,5", "1250.5", "1250.5"),
            (".5", "0.5", "0.5"),
        ] {
            let numeral = Numeral::from(written);
            assert_eq!(
                numeral.value(Comma::Thousands),
                Rational::from_decimal(thousands),
                "{written}"
            );
            assert_eq!(
                numeral.value(Comma::Decimal),
                Rational::from_decimal(decimal),
                "{written}"
            );
            assert_eq!(numeral.is_ambiguous(), thousands != decimal, "{written}");
        }
    }

    #[test]
    fn precision_follows_the_digits_that_are_written() {
        let numeral = Numeral::from("0.0250");
        assert_eq!(
            numeral.last_place(Comma::Thousands),
            Rational::new(1, 10_000)
        );
        assert_eq!(numeral.significant_digits(), 3);
        assert_eq!(numeral.in_last_places(), Some(250.into()));
        assert_eq!(numeral.whole(), None);

        let numeral = Numeral::from("12,000");
        assert_eq!(numeral.last_place(Comma::Thousands), 1.into());
        assert_eq!(numeral.last_place(Comma::Decimal), Rational::new(1, 1000));
        assert_eq!(numeral.trailing_zeros(), 3);
    }

    #[test]
    fn a_bare_decimal_comma_may_part_a_list() {
        assert!(Numeral::joined(&3.into(), &5.into()).may_be_list());
        assert!(!Numeral::joined(&3.into(), &500.into()).may_be_list());
        assert!(!Numeral::from("3,5").may_be_list());
    }
}
