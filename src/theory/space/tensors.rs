//! Writes out indices. The components of a tensor are those with upper indices, and the metric gives the others.

use std::ops::Range as Values;

use itertools::{AllEqualValueError, Itertools};

use super::curvature::Curvature;
use super::indices::{Index, open_indices};
use super::vectors::{Writer, sum};
use super::{Unwritable, Written, slope};
use crate::core::{Expr, Head, Level, Metric, Operation, Purpose, Range, Symbol};
use crate::numeric::Tensor;

/// The most components that are compared: those of six free indices in space.
const MOST_COMPONENTS: usize = 729;

/// An index at one of its values.
#[derive(Clone, Copy)]
struct Place {
    level: Level,
    value: usize,
}

impl Writer<'_> {
    pub(super) fn value_of_index(&self, symbol: &Symbol) -> Option<usize> {
        self.indices
            .iter()
            .rfind(|(own, _)| own == symbol)
            .map(|(_, value)| *value)
    }

    /// The free indices that the sides, and the terms of every sum in them, must share.
    pub(super) fn common_indices(&self, sides: &[Expr; 2]) -> Written<Vec<Index>> {
        let has_index = |operation| matches!(operation, Operation::Index(..));
        if !sides.iter().any(|side| side.has_operation(has_index)) {
            return Ok(Vec::new());
        }
        let is_explicit = |part: &Expr| part.head().bound_variable().is_some();
        // Under a sign of summation, terms need not all have its index.
        let mut sums = Vec::new();
        for side in sides {
            side.visit(&mut |part| {
                sums.extend((*part.head() == Head::Add).then_some(part));
                !is_explicit(part)
            });
        }
        sums.into_iter()
            .try_for_each(|own| self.shared_indices(own.args()).map(drop))?;
        self.shared_indices(sides)
    }

    fn shared_indices(&self, terms: &[Expr]) -> Written<Vec<Index>> {
        let free = |term: &Expr| {
            let indices =
                open_indices(term)
                    .into_iter()
                    .map(|index| match self.has_levels(index.range) {
                        true => index,
                        false => Index {
                            level: Level::Lower,
                            ..index
                        },
                    });
            indices.sorted_by_key(Index::to_expr).collect_vec()
        };
        let nonzero = terms.iter().filter(|term| !term.is_zero());
        match nonzero.map(free).all_equal_value() {
            Ok(free)
                if free.iter().fold(1, |count: usize, index| {
                    count.saturating_mul(index.range.values().len())
                }) > MOST_COMPONENTS =>
            {
                Err(Unwritable::TooLarge)
            }
            Ok(free) => Ok(free),
            Err(AllEqualValueError(None)) => Ok(Vec::new()),
            Err(AllEqualValueError(Some(different))) => Err(Unwritable::FreeIndices(
                different.map(|own| own.iter().map(Index::to_expr).collect()),
            )),
        }
    }

    /// Whether an upper index of this range is another thing than a lower one.
    fn has_levels(&self, range: Range) -> bool {
        range == Range::Spacetime || self.space.metric == Metric::Curved
    }

    /// The entries at each value of the free indices, in one column. Without such indices, the value itself.
    pub(super) fn at_each_value(&mut self, expr: &Expr, free: &[Index]) -> Written<Tensor> {
        if free.is_empty() || expr.is_zero() {
            return self.value(expr);
        }
        let ranges = free
            .iter()
            .map(|index| (index.symbol.clone(), index.range.values()))
            .collect_vec();
        let values = self.each_value(&ranges, |writer| writer.value(expr))?;
        Ok(Tensor::column(
            values.into_iter().flat_map(|value| value.entries).collect(),
        ))
    }

    fn each_value(
        &mut self,
        ranges: &[(Symbol, Values<usize>)],
        mut task: impl FnMut(&mut Self) -> Written<Tensor>,
    ) -> Written<Vec<Tensor>> {
        let depth = self.indices.len();
        let choices = ranges
            .iter()
            .map(|(_, values)| values.clone())
            .multi_cartesian_product();
        let at = |values: Vec<usize>| {
            self.indices
                .extend(ranges.iter().map(|(symbol, _)| symbol.clone()).zip(values));
            let value = task(self);
            self.indices.truncate(depth);
            value
        };
        choices.map(at).collect()
    }

    pub(super) fn summed(
        &mut self,
        term: &Expr,
        ranges: &[(Symbol, Values<usize>)],
    ) -> Written<Tensor> {
        sum(&self.each_value(ranges, |writer| writer.value(term))?)
    }

    /// The values of a tensor's index that a sign of summation runs over.
    pub(super) fn values_of_summed(&self, whole: &Expr, symbol: &Symbol) -> Option<Values<usize>> {
        let [term, first, last] = whole.args() else {
            return None;
        };
        let index = term
            .find(|part| Index::of(part).is_some_and(|index| index.symbol == *symbol))
            .first()
            .and_then(Index::of)?;
        let end = |end: &Expr| {
            usize::try_from(end.as_integer()?)
                .ok()
                .filter(|value| index.range.values().contains(value))
        };
        match last.as_symbol().and_then(Symbol::purpose) {
            Some(Purpose::Length) => Some(index.range.values()),
            _ => Some(end(first)?..end(last)? + 1),
        }
    }

    pub(super) fn contraction(&mut self, whole: &Expr) -> Written<Tensor> {
        let values = open_indices(whole)
            .iter()
            .filter_map(|index| self.value_of_index(&index.symbol))
            .collect();
        let key = (whole.clone(), values, self.is_under_derivative);
        if let Some(known) = self.contractions.get(&key) {
            return Ok(known.clone());
        }
        let pairs = whole.args()[1..]
            .iter()
            .filter_map(Index::of)
            .tuples()
            .collect_vec();
        let ranges = pairs
            .iter()
            .map(|(index, _)| (index.symbol.clone(), index.range.values()))
            .collect_vec();
        // Two indices on one level are summed with the metric between them.
        let level_pairs = pairs
            .iter()
            .filter(|(one, other)| one.level == other.level && self.has_levels(one.range));
        let on_one_level = level_pairs.map(|(index, _)| &index.symbol).collect_vec();
        if !on_one_level.is_empty() && self.space.metric == Metric::Curved {
            return Err(Unwritable::NotCovariant);
        }
        self.relies_on_convention |= !on_one_level.is_empty();
        let terms = self.each_value(&ranges, |writer| {
            let signs = on_one_level
                .iter()
                .filter_map(|symbol| writer.value_of_index(symbol))
                .map(|value| writer.sign(value));
            let sign = Expr::product(signs);
            Ok(writer.value(&whole.args()[0])?.scaled(&sign))
        })?;
        let total = sum(&terms)?;
        self.contractions.insert(key, total.clone());
        Ok(total)
    }

    /// The entry of the diagonal of the metric, where that is flat.
    fn sign(&self, value: usize) -> Expr {
        match self.space.metric {
            Metric::Flat(signs) if self.space.range == Range::Spacetime => {
                Expr::integer(signs[value].into())
            }
            _ => Curvature::sign(value),
        }
    }

    fn place(&mut self, index: &Expr) -> Written<Place> {
        let Some(Operation::Index(level, range)) = index.operation() else {
            return Err(Unwritable::Operation);
        };
        let is_mixed = range != self.space.range;
        if self.space.metric == Metric::Curved && (index.is_constant() || is_mixed) {
            return Err(Unwritable::NotCovariant);
        }
        let value = self
            .scalar(&index.args()[0])?
            .as_integer()
            .and_then(|value| usize::try_from(value).ok());
        let value = value
            .filter(|value| range.values().contains(value))
            .ok_or(Unwritable::Operation)?;
        Ok(Place { level, value })
    }

    /// The nonzero entries in one row of the metric, or with upper indices of its inverse.
    fn metric_row(&self, place: Place) -> Vec<(usize, Expr)> {
        if self.space.metric != Metric::Curved || !self.is_under_derivative {
            return vec![(place.value, self.sign(place.value))];
        }

        let entry = |other: usize| {
            (
                other,
                Curvature::new(self.space).entry(place.level, [place.value, other]),
            )
        };
        self.space.range.values().map(entry).collect()
    }

    /// What gives an index on its own level, from one on the `natural` level.
    fn moved_from(&self, natural: Level, place: Place) -> Vec<(usize, Expr)> {
        if place.level == natural {
            vec![(place.value, Expr::integer(1))]
        } else {
            self.metric_row(place)
        }
    }

    pub(super) fn component(&mut self, tensor: &Expr, indices: &[Expr]) -> Written<Expr> {
        let places: Vec<Place> = indices
            .iter()
            .map(|index| self.place(index))
            .try_collect()?;
        match (tensor.operation(), places.as_slice()) {
            (Some(Operation::Metric), [one, other]) if one.level == other.level => {
                let entry = self
                    .metric_row(*one)
                    .into_iter()
                    .find(|(value, _)| *value == other.value);
                return Ok(entry.map_or(Expr::integer(0), |(_, entry)| entry));
            }
            (Some(Operation::Metric | Operation::Delta), [one, other]) => {
                return Ok(Expr::integer((one.value == other.value).into()));
            }
            (Some(Operation::Permutation), _) if self.space.metric == Metric::Curved => {
                return Err(Unwritable::NotCovariant);
            }
            (Some(Operation::Permutation), [_, _, _]) => {
                return Ok(parity(
                    &places.iter().map(|place| place.value).collect_vec(),
                ));
            }
            _ => {}
        }
        let rows = places
            .iter()
            .map(|place| self.moved_from(Level::Upper, *place))
            .collect_vec();
        let mut terms = Vec::new();
        for choice in rows.into_iter().multi_cartesian_product() {
            let (values, mut factors): (Vec<usize>, Vec<Expr>) = choice.into_iter().unzip();
            factors.push(self.upper_component(tensor, &values)?);
            terms.push(Expr::pruned_product(factors));
        }
        Ok(Expr::sum(terms))
    }

    fn upper_component(&mut self, tensor: &Expr, values: &[usize]) -> Written<Expr> {
        match (tensor.parts(), values) {
            ((Head::Operation(Operation::Permutation), _), [_, _, _, _]) => {
                self.relies_on_convention = true;
                Ok(parity(values))
            }
            ((Head::Operation(Operation::Position), _), [value]) => {
                Ok(match value.checked_sub(1) {
                    Some(axis) => self.space.charts[0].position()[axis].clone(),
                    None => Expr::symbol(&self.space.time),
                })
            }
            ((head @ (Head::Symbol(symbol) | Head::Apply(symbol, _)), args), _) => {
                let (sign, values) = self.ordered(symbol, values);
                let member = symbol.member(&values.iter().map(|value| *value as i64).collect_vec());
                let member = self.scalar(&Expr::raw(head.with_symbol(member), args.to_vec()))?;
                Ok(Expr::pruned_product([sign, member]))
            }
            _ => {
                let whole = self.value(tensor)?;
                let places: Option<Vec<usize>> =
                    values.iter().map(|value| value.checked_sub(1)).collect();
                match places.as_deref() {
                    Some([place]) if whole.entries.len() == 3 => Ok(whole.entries[*place].clone()),
                    Some([row, column]) if (whole.rows, whole.columns) == (3, 3) => {
                        Ok(whole.at(*row, *column).clone())
                    }
                    _ => Err(Unwritable::Operation),
                }
            }
        }
    }

    /// The sign and the indices of the component that names this one, by the symmetry of its last two indices.
    fn ordered(&self, tensor: &Symbol, values: &[usize]) -> (Expr, Vec<usize>) {
        let (properties, mut values) = ((self.space.properties)(tensor), values.to_vec());
        let Some(pair) = values.last_chunk_mut::<2>() else {
            return (Expr::integer(1), values);
        };
        let vanishes = properties.is_diagonal && pair[0] != pair[1];
        let sign = if properties.is_antisymmetric {
            parity(pair)
        } else {
            Expr::integer((!vanishes).into())
        };
        if properties.is_symmetric || properties.is_antisymmetric {
            pair.sort_unstable();
        }
        (sign, values)
    }

    pub(super) fn partial(&mut self, field: &Expr, index: &Expr) -> Written<Tensor> {
        let (place, field) = (self.place(index)?, self.differentiated(field)?);
        let row = self.moved_from(Level::Lower, place);
        let along = |value: usize, entry: &Expr| match value.checked_sub(1) {
            Some(axis) => self.space.charts[0].partial(axis, entry),
            None => slope(entry, &self.space.time),
        };
        let derivative = |entry: &Expr| {
            let terms = row.iter().map(|(value, factor)| {
                Ok(Expr::pruned_product([
                    factor.clone(),
                    along(*value, entry)?,
                ]))
            });
            terms.process_results(|terms| Expr::sum(terms))
        };
        Ok(Tensor {
            entries: field.entries.iter().map(derivative).try_collect()?,
            ..field
        })
    }
}

/// 1 for an even permutation of rising values, -1 for an odd one, and 0 if a value repeats.
fn parity(values: &[usize]) -> Expr {
    let signs = values
        .iter()
        .array_combinations()
        .map(|[earlier, later]| later.cmp(earlier) as i64);
    Expr::integer(signs.product())
}
