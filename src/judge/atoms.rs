//! The named things in an expression: letters, functions, distributions and moments.

use crate::core::{Expr, Head, Symbol as Name, fingerprint};

/// Stands for a letter, a function, a distribution or a moment.
pub type Key = u128;

/// Whether the expression is only a name for something.
pub fn is_name(expr: &Expr) -> bool {
    match expr.parts() {
        (Head::Symbol(_) | Head::Apply(..) | Head::Probability(..) | Head::Expectation, _) => true,
        (Head::Derivative | Head::At(..), [body, ..]) => is_name(body),
        _ => false,
    }
}

pub(super) fn key(name: &Expr) -> Key {
    match name.parts() {
        (Head::Symbol(name) | Head::Apply(name, _), _) => fingerprint(name),
        (Head::Probability(name, count), args) => {
            fingerprint(&(name, count, args.len(), label(&args[0])))
        }
        (Head::Derivative | Head::At(..), [body, ..]) => key(body),
        (Head::Expectation, args) => fingerprint(&args.iter().map(unindexed).collect::<Vec<_>>()),
        _ => name.fingerprint(),
    }
}

/// A density may be written without its arguments.
pub(super) fn bare_key(name: &Expr) -> Option<Key> {
    if let Head::Probability(name, _) = name.head() {
        Some(fingerprint(name))
    } else {
        None
    }
}

fn unindexed(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| {
        if let Head::Symbol(name) = part.head() {
            Some(Expr::symbol(name))
        } else {
            None
        }
    })
}

/// The letter that an argument is about.
pub(super) fn label(argument: &Expr) -> Option<char> {
    argument.free_symbols().first().map(Name::letter)
}

/// The named things in an expression, each once.
pub fn atoms(expr: &Expr) -> Vec<(Key, Expr)> {
    let (free, mut atoms) = (expr.free_symbols(), Vec::<(Key, Expr)>::new());
    expr.visit(&mut |part| {
        let is_atom = match part.head() {
            Head::Symbol(name) => !name.is_invented() && free.contains(name),
            head => matches!(
                head,
                Head::Apply(..) | Head::Probability(..) | Head::Expectation
            ),
        };
        if let Some(key) = is_atom
            .then(|| key(part))
            .filter(|key| atoms.len() < 64 && atoms.iter().all(|(known, _)| known != key))
        {
            atoms.push((key, part.clone()));
        }
        !part.is_constant()
    });
    atoms
}
