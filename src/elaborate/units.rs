//! Units of measurement: their names, and what they stand for in a claim.
//!
//! A side keeps each unit as a call of [`Builtin::Unit`], with a size and the number of a base unit, until the step is
//! posed. Only then is it known whether both sides have units.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use num_rational::BigRational;
use rustc_hash::FxHashMap;

use crate::core::{Builtin, Expr, Head, Purpose, Symbol, fingerprint};
use crate::notation::{Kind, Node};
use crate::rational::Rational;

/// Each prefix with its power of ten.
const PREFIXES: [(&str, i64); 15] = [
    ("da", 1),
    ("h", 2),
    ("k", 3),
    ("M", 6),
    ("G", 9),
    ("T", 12),
    ("P", 15),
    ("d", -1),
    ("c", -2),
    ("m", -3),
    ("μ", -6),
    ("u", -6),
    ("n", -9),
    ("p", -12),
    ("f", -15),
];
/// The number of the base that has no dimension. Those of units that are not in the table lie past all others.
const NO_BASE: i64 = 0;
const LEAST_UNKNOWN_BASE: i64 = 1 << 16;

/// How the units of a step are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// They are factors, so dimensions must agree.
    Quantities,
    /// They only say what the numbers beside them count.
    Labels,
    /// A number without a unit is in SI units.
    InSi,
}

struct Table {
    /// Each unit, and whether it takes a prefix.
    units: FxHashMap<&'static str, (Expr, bool)>,
    /// The base units, which are numbered from 1.
    bases: Vec<&'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table {
        units: FxHashMap::default(),
        bases: Vec::new(),
    };
    for line in include_str!("units.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        table.define(line).expect("a test reads the table of units");
    }
    table
});

impl Table {
    fn define(&mut self, line: &'static str) -> Option<()> {
        let mut words = line.split_whitespace();
        let (marked, size) = (words.next()?, words.next()?);
        let name = marked.trim_end_matches('*');
        let value = if size == "base" {
            self.bases.push(name);
            unit(Expr::integer(1), self.bases.len() as i64)
        } else {
            let size = Expr::number(size.parse::<BigRational>().ok()?.into());
            let factor = |word: &str| {
                let (name, power) = word.split_once('^').unwrap_or((word, "1"));
                Some(self.units.get(name)?.0.powi(power.parse().ok()?))
            };
            scaled(
                size,
                &Expr::product(words.map(factor).collect::<Option<Vec<_>>>()?),
            )
        };
        self.units.insert(name, (value, name != marked));
        Some(())
    }
}

fn unit(size: Expr, base: i64) -> Expr {
    Builtin::Unit.of([size, Expr::integer(base)])
}

fn scaled(size: Expr, other: &Expr) -> Expr {
    if size.is_one() && !other.is_one() {
        other.clone()
    } else {
        unit(size, NO_BASE) * other
    }
}

/// The unit with this symbol, if it is in the table.
pub(super) fn named(name: &str) -> Option<Expr> {
    let prefixed = |(prefix, power): (&str, i64)| {
        let (value, _) = TABLE
            .units
            .get(name.strip_prefix(prefix)?)
            .filter(|(_, takes_prefix)| *takes_prefix)?;
        Some(scaled(Expr::integer(10).powi(power), value))
    };
    TABLE
        .units
        .get(name)
        .map(|(value, _)| value.clone())
        .or_else(|| PREFIXES.into_iter().find_map(prefixed))
}

/// The names in a text such as `kg m/s²`, each with its power. A slash divides by all that follows it.
pub(super) fn powers(text: &str) -> impl Iterator<Item = (&str, i64)> {
    text.split('/').enumerate().flat_map(|(position, part)| {
        let sign = if position == 0 { 1 } else { -1 };
        part.split([' ', '·', '⋅'])
            .filter(|name| !name.is_empty())
            .map(move |word| {
                let small = word
                    .strip_suffix('²')
                    .zip(Some(2))
                    .or(word.strip_suffix('³').zip(Some(3)));
                let typed = || {
                    word.split_once('^').and_then(|(name, power)| {
                        Some((name, power.trim_matches(['{', '}']).parse().ok()?))
                    })
                };
                let (name, power) = small.or_else(typed).unwrap_or((word, 1));
                (name, sign * power)
            })
    })
}

/// Whether the text consists of units that are in the table.
pub(super) fn are_known(text: &str) -> bool {
    powers(text).all(|(name, _)| named(name).is_some())
}

/// Makes units of the prose in a row that names some, so that it is not taken for a remark.
pub fn mark(row: &mut [Node]) {
    for node in row {
        if let Kind::Text(text) = &node.kind
            && are_known(text)
        {
            node.kind = Kind::Unit(text.clone());
        }
    }
}

/// The power of each base unit.
pub type Dimension = BTreeMap<&'static str, Rational>;

/// The dimensions of two sides or two terms that differ. A letter may have any dimension.
pub fn unlike_dimensions(sides: &[Expr]) -> Option<[Dimension; 2]> {
    let sums = sides
        .iter()
        .flat_map(|side| side.find(|part| *part.head() == Head::Add));
    let mut groups = sums.map(|sum| sum.args().to_vec()).chain([sides.to_vec()]);
    groups.find_map(|group| {
        group
            .iter()
            .filter_map(dimension)
            .all_equal_value()
            .err()?
            .0
    })
}

fn dimension(expr: &Expr) -> Option<Dimension> {
    let mut powers = Dimension::new();
    let mut multiply = |factor: Dimension, exponent: &Rational| {
        for (base, power) in factor {
            let known = powers.entry(base).or_insert(Rational::ZERO);
            *known = &*known + &(&power * exponent);
        }
    };
    match expr.parts() {
        _ if expr.is_zero() => return None,
        (Head::Call(Builtin::Unit), [_, base]) if base.as_integer() == Some(NO_BASE) => {}
        (Head::Call(Builtin::Unit), [_, base]) => {
            let name = TABLE
                .bases
                .get(usize::try_from(base.as_integer()? - 1).ok()?)?;
            multiply(Dimension::from([(*name, Rational::ONE)]), &Rational::ONE)
        }
        (Head::Add, terms) => return terms.iter().find_map(dimension),
        (Head::Mul, factors) => factors
            .iter()
            .try_for_each(|factor| dimension(factor).map(|own| multiply(own, &Rational::ONE)))?,
        (Head::Pow, [base, exponent]) if has_unit(base) => {
            multiply(dimension(base)?, exponent.as_number()?)
        }
        _ if expr.is_constant() && !has_unit(expr) => {}
        _ => return None,
    }
    powers.retain(|_, power| !power.is_zero());
    Some(powers)
}

/// A unit such as "dollars", which converts into no other.
pub(super) fn unknown(name: &str) -> Expr {
    unit(
        Expr::integer(1),
        LEAST_UNKNOWN_BASE + i64::from(fingerprint(&name) as u32),
    )
}

fn is_unit(expr: &Expr) -> bool {
    *expr.head() == Head::Call(Builtin::Unit)
}

pub fn has_unit(expr: &Expr) -> bool {
    expr.any(is_unit)
}

/// The factors of a side that are units, and its other factors.
pub fn unit_and_amount(side: &Expr) -> (Expr, Expr) {
    fn is_all_units(expr: &Expr) -> bool {
        match expr.parts() {
            (Head::Pow, [base, _]) => is_all_units(base),
            (Head::Mul, factors) => factors.iter().all(is_all_units),
            _ => is_unit(expr),
        }
    }
    let (units, others): (Vec<Expr>, Vec<Expr>) =
        side.factors().iter().cloned().partition(is_all_units);
    (Expr::product(units), Expr::product(others))
}

impl Measure {
    /// The sides without calls of units, counted in the unit that ends the right one.
    pub fn apply(self, [left, right]: [Expr; 2]) -> [Expr; 2] {
        let (unit, amount) = unit_and_amount(&right);
        [left / unit, amount].map(|side| side.rewrite(&mut |part| self.value(part)))
    }

    fn value(self, part: &Expr) -> Option<Expr> {
        let [size, base] = part.args() else {
            return None;
        };
        is_unit(part).then(|| match self {
            Measure::Labels => Expr::integer(1),
            Measure::Quantities if base.as_integer() != Some(NO_BASE) => {
                size * Expr::symbol(&Symbol::auxiliary(Purpose::Unit, base))
            }
            Measure::Quantities | Measure::InSi => size.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(name: &str) -> Expr {
        Measure::InSi.apply([named(name).unwrap(), Expr::integer(1)])[0].clone()
    }

    #[test]
    fn sizes_follow_from_prefixes_and_definitions() {
        assert_eq!(size("kWh"), Expr::integer(3_600_000));
        assert_eq!(size("mg"), Expr::ratio(1, 1_000_000));
        assert_eq!(size("mi"), Expr::ratio(1_609_344, 1000));
    }

    #[test]
    fn a_whole_name_comes_before_a_prefixed_one() {
        assert_eq!(size("min"), Expr::integer(60));
        assert_eq!(size("Pa"), Expr::integer(1));
        assert!(named("kmin").is_none());
    }
}
