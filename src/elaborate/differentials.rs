//! Total differentials. The differential of a variable is a symbol of its own.

use super::{Foreign, conventions};
use crate::core::{Expr, Head, IndexSet, Operation, Purpose, Symbol};

/// The first-order change of an expression. `None` if nothing in it varies.
pub(super) fn total(
    operand: &Expr,
    varies: &dyn Fn(&Symbol) -> bool,
    is_matrix: &dyn Fn(&Symbol) -> bool,
) -> Option<Expr> {
    let is_variable = |part: &Expr| matches!(part.head(), Head::Symbol(symbol) if varies(symbol) && operand.depends_on(symbol));
    let variables = operand.find(is_variable);
    let changes: Vec<Expr> = variables.iter().map(change_of).collect::<Option<_>>()?;
    if variables.is_empty() {
        return None;
    }
    if variables[0] == *operand {
        return changes.into_iter().next();
    }
    let pairs = || variables.iter().zip(&changes);
    if variables.iter().all(|variable| {
        variable
            .as_symbol()
            .is_some_and(|symbol| !is_matrix(symbol))
    }) {
        let term = |(variable, change): (&Expr, &Expr)| {
            operand.derivative(variable, Expr::integer(1)) * change
        };
        return Some(Expr::sum(pairs().map(term)));
    }
    // Matrices and the members of a family are moved together, along one line.
    let step = Symbol::auxiliary(Purpose::Parameter, operand);
    let moved = operand.rewrite(&mut |part| {
        let (variable, change) = pairs().find(|(variable, _)| *variable == part)?;
        Some(variable + Expr::symbol(&step) * change)
    });
    Some(moved.slope(&step).with(&step, &Expr::integer(0)))
}

fn change_of(variable: &Expr) -> Option<Expr> {
    let symbol = conventions::differential_of(variable.head().symbol()?)?;
    Some(Expr::raw(
        variable.head().with_symbol(symbol),
        variable.args().to_vec(),
    ))
}

/// The sides of a step in a note without their differentials. What has one of its own varies, as do the letters that
/// `varies` names.
pub(super) fn written_out(
    sides: &[Expr; 2],
    varies: &dyn Fn(&Symbol) -> bool,
    is_matrix: &dyn Fn(&Symbol) -> bool,
) -> Result<[Expr; 2], Foreign> {
    let is_differential = |part: &Expr| part.operation() == Some(Operation::Differential);
    let operands = sides
        .iter()
        .flat_map(|side| side.find(is_differential))
        .map(|differential| differential.args()[0].clone());
    let alone: IndexSet<Symbol> = operands
        .filter_map(|operand| match operand.head() {
            Head::Symbol(symbol) => Some(symbol.clone()),
            _ => None,
        })
        .collect();
    let varies = |symbol: &Symbol| alone.contains(symbol) || varies(symbol);
    let [left, right] = sides
        .each_ref()
        .map(|side| without_differentials(side, &varies, is_matrix));
    Ok([left?, right?])
}

fn without_differentials(
    expr: &Expr,
    varies: &dyn Fn(&Symbol) -> bool,
    is_matrix: &dyn Fn(&Symbol) -> bool,
) -> Result<Expr, Foreign> {
    let inner = expr.try_map(|arg| without_differentials(arg, varies, is_matrix))?;
    if inner.operation() != Some(Operation::Differential) {
        return Ok(inner);
    }
    let operand = &inner.args()[0];
    // Whether the index of a tensor, or a function without its arguments, hides a variable is not known.
    if operand.has_operation(|_| true) {
        return Err(Foreign::Differential);
    }
    total(operand, varies, is_matrix).ok_or(Foreign::Differential)
}
