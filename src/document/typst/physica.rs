//! The functions of the physica package that take a varying number of arguments. The rest is in `physica.typ`.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::output::{Output, Place};
use super::value::{Arguments, Bindings, Function, Value};
use crate::document::Mapped;
use crate::notation::typst_syntax::Part;
use crate::span::Span;

/// The text of a call at a place in the note, if its arguments suit it.
pub type Native = fn(&Arguments, Span) -> Option<Mapped>;

const NATIVES: &[(&str, Native)] = &[
    ("dd", differential),
    ("dv", |arguments, site| derivative(arguments, "dif", site)),
    ("pdv", |arguments, site| {
        derivative(arguments, "partial", site)
    }),
    ("braket", |arguments, site| {
        by_count(
            arguments,
            &[SQUARED_NORM, INNER_PRODUCT, MATRIX_ELEMENT],
            site,
        )
    }),
    ("ketbra", |arguments, site| {
        by_count(arguments, &[PROJECTOR, OUTER_PRODUCT], site)
    }),
    ("expval", |arguments, site| {
        by_count(arguments, &[MEAN, MEAN_IN_STATE], site)
    }),
    ("Set", |arguments, site| {
        by_count(arguments, &["{ #0 }", "{ #0 | #1 }"], site)
    }),
    ("tensor", tensor),
    ("dmat", |arguments, site| {
        diagonal(&arguments.positional, site)
    }),
    ("imat", |arguments, site| {
        constant_diagonal(arguments, "1", site)
    }),
    ("zmat", |arguments, site| {
        constant_diagonal(arguments, "0", site)
    }),
];

const SQUARED_NORM: &str = "lr(chevron.l #0 | #0 chevron.r)";
const INNER_PRODUCT: &str = "lr(chevron.l #0 | #1 chevron.r)";
const MATRIX_ELEMENT: &str = "lr(chevron.l #0 | #1 | #2 chevron.r)";
const PROJECTOR: &str = "lr(| #0 chevron.r) lr(chevron.l #0 |)";
const OUTER_PRODUCT: &str = "lr(| #0 chevron.r) lr(chevron.l #1 |)";
const MEAN: &str = "lr(chevron.l #0 chevron.r)";
const MEAN_IN_STATE: &str = "lr(chevron.l #1 | #0 | #1 chevron.r)";

/// Names that mean something else in a note that does not import the package.
const ONLY_ON_IMPORT: [&str; 3] = ["div", "var", "order"];
/// The most variables of a derivative, and the most rows of a matrix that is given by its diagonal.
const MOST_REPEATED: usize = 16;

static PACKAGE: LazyLock<Arc<Bindings>> = LazyLock::new(|| {
    let native = |(name, native): &(&str, Native)| {
        ((*name).into(), Value::function(Function::Native(*native)))
    };
    let (natives, tree) = (
        NATIVES.iter().map(native),
        typst_syntax::parse(include_str!("physica.typ")),
    );
    let bindings =
        Evaluator::new(0, 0).top_level(Part::root(&tree), natives.collect(), Span::default());
    Arc::new(bindings.expect("the package is within the limits"))
});

pub static BUILT_IN: LazyLock<Bindings> = LazyLock::new(|| {
    let mut bindings = Bindings::clone(&PACKAGE);
    bindings.retain(|name, _| !ONLY_ON_IMPORT.contains(&&**name));
    bindings
});

pub fn module() -> Value {
    Value::Module(Arc::clone(&PACKAGE))
}

/// A template with the value of that position in the place of each `#0`, `#1` and so on.
fn filled(template: &str, values: &[&Value], site: Span) -> Option<Value> {
    let (mut pieces, mut output) = (template.split('#'), Output::default());
    output.write(pieces.next()?, site);
    for piece in pieces {
        let (position, text) = piece.split_at_checked(1)?;
        output.value(
            values.get(position.parse::<usize>().ok()?)?,
            Place::Row,
            site,
        )?;
        output.write(text, site);
    }
    Some(Value::content(output.finish()))
}

fn side_by_side(values: impl IntoIterator<Item = Option<Value>>, site: Span) -> Option<Value> {
    let mut output = Output::default();
    for value in values {
        output.value(&value?, Place::Row, site)?;
    }
    Some(Value::content(output.finish()))
}

/// The first template is for one argument, the second for two, and so on.
fn by_count(arguments: &Arguments, templates: &[&str], site: Span) -> Option<Mapped> {
    let values = arguments.positional.iter().collect_vec();
    let template = templates.get(values.len().checked_sub(1)?)?;
    filled(template, &values, site)?.text().cloned()
}

fn typed(value: &Value) -> &str {
    value.text().map_or("", |text| text.text().trim())
}

/// Each variable with its order, unless that is 1. The last argument may be one order for all, or a list in brackets.
fn with_orders(values: &[Value], site: Span) -> Option<Vec<(&Value, Option<Value>)>> {
    let (last, others) = values
        .split_last()
        .filter(|_| values.len() <= MOST_REPEATED)?;
    let listed = typed(last)
        .strip_prefix('[')
        .and_then(|list| list.strip_suffix(']'));
    let (variables, orders) = match listed {
        Some(list) => (others, list.split(',').map(str::trim).collect()),
        None if typed(last).parse::<u8>().is_ok() && !others.is_empty() => {
            (others, vec![typed(last); others.len()])
        }
        None => (values, Vec::new()),
    };
    let order = |position: usize| {
        let order = orders.get(position).filter(|order| **order != "1");
        order.map(|order| Value::text_at(order, site))
    };
    let ordered = variables
        .iter()
        .enumerate()
        .map(|(position, variable)| (variable, order(position)));
    (orders.len() <= variables.len()).then(|| ordered.collect())
}

fn sign(arguments: &Arguments, usual: &str, site: Span) -> Value {
    let chosen = arguments.named.get("d").cloned();
    chosen.unwrap_or_else(|| Value::text_at(usual, site))
}

/// The `prod` that may stand between the differentials is no product of numbers.
fn differential(arguments: &Arguments, site: Span) -> Option<Mapped> {
    let sign = sign(arguments, "dif", site);
    let one = |(variable, order): (&Value, Option<Value>)| match order {
        Some(order) => filled("#0^(#2) #1", &[&sign, variable, &order], site),
        None => filled("#0 #1", &[&sign, variable], site),
    };
    let variables = with_orders(&arguments.positional, site)
        .filter(|_| !arguments.named.contains_key("prod"))?;
    side_by_side(variables.into_iter().map(one), site)?
        .text()
        .cloned()
}

/// An ordinary derivative has one variable, and whatever follows that is its order.
fn derivative(arguments: &Arguments, usual_sign: &str, site: Span) -> Option<Mapped> {
    let (function, variables) = arguments.positional.split_first()?;
    let variables = match variables {
        [variable, order] if usual_sign == "dif" => vec![(variable, Some(order.clone()))],
        _ => with_orders(variables, site)?,
    };
    let sign = sign(arguments, usual_sign, site);
    let orders = variables
        .iter()
        .map(|(_, order)| order.as_ref().map_or("1", typed));
    let total = match orders
        .clone()
        .map(str::parse::<u8>)
        .map_ok(usize::from)
        .sum::<Result<usize, _>>()
    {
        Ok(sum) => sum.to_string(),
        Err(_) => orders.collect_vec().join(" + "),
    };
    let total = arguments
        .named
        .get("total")
        .cloned()
        .unwrap_or(Value::text_at(&total, site));
    let below = variables.iter().map(|(variable, order)| match order {
        Some(order) => filled("#0 #1^(#2)", &[&sign, variable, order], site),
        None => filled("#0 #1", &[&sign, variable], site),
    });
    let template = if typed(&total) == "1" {
        "frac(#0 #1, #2)"
    } else {
        "frac(#0^(#3) #1, #2)"
    };
    filled(
        template,
        &[&sign, function, &side_by_side(below, site)?, &total],
        site,
    )?
    .text()
    .cloned()
}

/// Each index has a `+` if it is raised and a `-` if it is lowered. Runs of them stand side by side.
fn tensor(arguments: &Arguments, site: Span) -> Option<Mapped> {
    let (symbol, indices) = arguments.positional.split_first()?;
    let runs = indices
        .iter()
        .chunk_by(|index| typed(index).starts_with('-'));
    let scripts = runs
        .into_iter()
        .enumerate()
        .map(|(position, (is_lowered, run))| {
            let names = run.map(|index| {
                index
                    .text()
                    .map(|_| Value::text_at(typed(index).trim_start_matches(['+', '-']), site))
            });
            let script = if is_lowered { "_(#1)" } else { "^(#1)" };
            let base = if position == 0 { "#0" } else { r#""""# };
            filled(
                &[base, script].concat(),
                &[symbol, &side_by_side(names, site)?],
                site,
            )
        });
    side_by_side(scripts, site)
        .filter(|_| !indices.is_empty())?
        .text()
        .cloned()
}

fn diagonal(entries: &[Value], site: Span) -> Option<Mapped> {
    (entries.len() <= MOST_REPEATED).then_some(())?;
    let row = |(position, entry): (usize, &Value)| {
        let mut row = vec![Value::text_at("0", site); entries.len()];
        row[position] = entry.clone();
        Value::list(row.into())
    };
    let mut output = Output::default();
    output.call(
        "mat",
        &entries.iter().enumerate().map(row).collect_vec().into(),
        site,
    )?;
    Some(output.finish())
}

fn constant_diagonal(arguments: &Arguments, entry: &str, site: Span) -> Option<Mapped> {
    let size: u8 = typed(arguments.positional.first()?).parse().ok()?;
    diagonal(&vec![Value::text_at(entry, site); size.into()], site)
}
