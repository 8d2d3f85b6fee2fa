//! The functions and densities of `prelude.deriv`. Each is parsed when it is first used, so start-up stays quick.

use std::sync::{LazyLock, OnceLock};

use super::scope::{Definition, Scope, Sort};
use super::statement::{declare, definition};
use super::usage::Usage;
use crate::core::{Builtin, Expr, Head, Region};
use crate::notation::parse;

struct Entry {
    names: Vec<&'static str>,
    about: &'static str,
    statements: &'static str,
    function: OnceLock<Function>,
}

struct Function {
    /// For scalars, then for vectors.
    forms: Vec<Definition>,
    /// What is assumed of the parameters.
    support: Scope,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |section: &'static str| {
        let (title, statements) = section.split_once('\n')?;
        let (names, about) = title.split_once(": ")?;
        Some(Entry {
            names: names.split(", ").collect(),
            about,
            statements,
            function: OnceLock::new(),
        })
    };
    include_str!("prelude.deriv")
        .split("\n# ")
        .skip(1)
        .filter_map(entry)
        .collect()
});

fn entry(name: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.names.contains(&name))
}

fn function(name: &str) -> Option<&'static Function> {
    let entry = entry(name)?;
    Some(entry.function.get_or_init(|| {
        let (mut forms, mut support, usage) = (Vec::new(), Scope::default(), Usage::default());
        for statement in entry.statements.lines() {
            let outcome = match statement.strip_prefix("let") {
                Some(equation) => definition(&Scope::default(), &usage, &parse(equation))
                    .map(|(_, form, _)| forms.push(form)),
                None if statement.trim().is_empty() => Ok(()),
                None => declare(&mut support, &usage, statement),
            };
            outcome.expect("a test loads every entry of the prelude");
        }
        Function { forms, support }
    }))
}

pub(super) fn has(name: &str) -> bool {
    entry(name).is_some()
}

pub(super) fn is_density(name: &str) -> bool {
    entry(name).is_some_and(|entry| entry.statements.contains(r"\mid"))
}

pub(super) fn arity(name: &str) -> Option<usize> {
    Some(function(name)?.forms[0].parameters.len())
}

/// The function at these arguments, or `None` if their number is wrong.
pub(super) fn apply(name: &str, arguments: &[Expr], may_be_vector: bool) -> Option<Expr> {
    let at = |form: &Definition| {
        (form.parameters.len() == arguments.len())
            .then(|| form.body.instantiate(&form.parameters, &[], arguments))
    };
    match function(name)?.forms.as_slice() {
        [scalar, vector] if may_be_vector => {
            Some(Builtin::ByShape.of([arguments[0].clone(), at(scalar)?, at(vector)?]))
        }
        forms => at(forms.first()?),
    }
}

/// The sum or integral of a density over its support. The first argument is the variable.
pub(super) fn total(name: &str, arguments: &[Expr], may_be_vector: bool) -> Option<Expr> {
    let (Function { forms, support }, variable) = (
        function(name).filter(|_| is_density(name))?,
        arguments[0].as_symbol()?.clone(),
    );
    let (density, parameters) = (apply(name, arguments, may_be_vector)?, &forms[0].parameters);
    let (mut lower, mut upper) = (None, Expr::infinity(1));
    for condition in support.conditions.get(&parameters[0]).into_iter().flatten() {
        if let (Head::Compare(relation), [a, b]) =
            condition.instantiate(parameters, &[], arguments).parts()
        {
            let is_rising = matches!(
                relation,
                crate::core::Comparator::Less | crate::core::Comparator::LessOrEqual
            );
            let (end, is_upper) = if *a == arguments[0] {
                (b, is_rising)
            } else {
                (a, !is_rising)
            };
            if is_upper {
                upper = end.clone()
            } else {
                lower = Some(end.clone())
            }
        }
    }
    Some(match lower {
        Some(lower) if support.sort(&parameters[0]) == Sort::Integer => {
            Expr::raw(Head::Sum(variable), vec![density, lower, upper])
        }
        Some(lower) => Expr::raw(Head::Integral(variable), vec![density, lower, upper]),
        None if support.is_matrix(&parameters[0]) => Expr::raw(
            Head::Over(variable, Region::PositiveDefinite),
            vec![density],
        ),
        None => Expr::raw(Head::Over(variable, Region::Space), vec![density]),
    })
}

/// The spellings of every named function, with what it is and, for the prelude's, how it is defined.
pub(super) fn catalogue()
-> impl Iterator<Item = (Vec<&'static str>, &'static str, Option<&'static str>)> {
    let native = Builtin::catalogue().map(|(names, about)| (names.to_vec(), about, None));
    let formula = |entry: &Entry| {
        entry
            .statements
            .lines()
            .find_map(|line| line.strip_prefix("let "))
    };
    native.chain(
        ENTRIES
            .iter()
            .map(move |entry| (entry.names.clone(), entry.about, formula(entry))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_loads_and_depends_on_its_parameters_alone() {
        for entry in ENTRIES.iter() {
            for form in &function(entry.names[0]).unwrap().forms {
                let free = form.body.free_symbols();
                assert!(
                    free.iter().all(|name| form.parameters.contains(name)),
                    "{:?}: {free:?}",
                    entry.names
                );
            }
        }
    }
}
