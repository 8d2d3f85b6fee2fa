//! Which indices of an expression are free, and which are summed.

use itertools::Itertools;

use crate::core::{Expr, Head, Level, Operation, Range, Symbol};

/// One occurrence of an index that is a letter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Index {
    pub symbol: Symbol,
    pub level: Level,
    pub range: Range,
}

impl Index {
    pub(super) fn of(expr: &Expr) -> Option<Index> {
        let Operation::Index(level, range) = expr.operation()? else {
            return None;
        };
        Some(Index {
            symbol: expr.args()[0].as_symbol()?.clone(),
            level,
            range,
        })
    }

    pub(super) fn to_expr(&self) -> Expr {
        Operation::Index(self.level, self.range).of([Expr::symbol(&self.symbol)])
    }
}

/// The occurrences of indices that nothing in the expression sums yet. A sum has those of its first term.
pub(super) fn open_indices(expr: &Expr) -> Vec<Index> {
    let without = |body: &Expr, is_summed: &dyn Fn(&Symbol) -> bool| {
        open_indices(body)
            .into_iter()
            .filter(|index| !is_summed(&index.symbol))
            .collect()
    };
    match expr.parts() {
        (Head::Operation(Operation::Index(..)), _) => Vec::from_iter(Index::of(expr)),
        (Head::Operation(Operation::Contraction), [body, summed @ ..]) => {
            without(body, &|symbol| {
                summed.iter().any(|index| index.depends_on(symbol))
            })
        }
        (Head::Sum(index), [body, ..]) => without(body, &|symbol| symbol == index),
        (Head::Add, terms) => terms
            .iter()
            .map(open_indices)
            .find(|own| !own.is_empty())
            .unwrap_or_default(),
        (Head::Pow, [base, exponent]) if exponent.as_integer() == Some(2) => {
            let once = open_indices(base);
            [once.clone(), once].concat()
        }
        (Head::Derivative, [body, variable, order]) => {
            let below = open_indices(variable).into_iter().map(|index| Index {
                level: index.level.opposite(),
                ..index
            });
            let times = if order.as_integer() == Some(2) { 2 } else { 1 };
            open_indices(body)
                .into_iter()
                .chain(std::iter::repeat_n(below, times).flatten())
                .collect()
        }
        (Head::Matrix(_), entries) => entries.iter().flat_map(open_indices).unique().collect(),
        (_, args) => args.iter().flat_map(open_indices).collect(),
    }
}

/// The expression with every product summed over the indices that occur twice in it, but for the `bound` ones.
/// `None` if one occurs more often.
pub fn contracted(expr: &Expr, bound: &[Symbol]) -> Option<Expr> {
    let is_finished =
        expr.operation() == Some(Operation::Contraction) || expr.head().bound_variable().is_some();
    if expr.is_constant() {
        return Some(expr.clone());
    }
    let inner = if is_finished {
        expr.clone()
    } else {
        expr.try_map(|arg| contracted(arg, bound).ok_or(())).ok()?
    };
    let open = open_indices(&inner)
        .into_iter()
        .filter(|index| !bound.contains(&index.symbol))
        .collect_vec();
    let repeated = open
        .iter()
        .map(|index| &index.symbol)
        .duplicates()
        .collect_vec();
    if repeated.is_empty() {
        return Some(inner);
    }
    // A summed index gets a symbol of its own, so that no argument of a definition is mistaken for it.
    let mut args = vec![inner.clone()];
    for symbol in repeated {
        let pair: [&Index; 2] = open
            .iter()
            .filter(|index| index.symbol == *symbol)
            .collect_array()?;
        args.extend(pair.map(Index::to_expr));
        let own = Expr::symbol(&symbol.copy(&inner));
        args = args
            .iter()
            .map(|arg| {
                arg.rewrite(&mut |part| {
                    (Index::of(part)?.symbol == *symbol).then(|| part.map(|_| own.clone()))
                })
            })
            .collect();
    }
    Some(Operation::Contraction.of(args))
}
