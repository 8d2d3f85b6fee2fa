//! `deriv explain`: everything that is known about one step.

use anyhow::{Result, bail, ensure};
use deriv::{Checker, Format, Step};

use crate::arguments::{ExplainArguments, Place};
use crate::checked::{CheckedFile, Position, Unit, explanation, extent};
use crate::input::{self, Found};
use crate::report::Snippets;
use crate::terminal;

pub fn run(arguments: &ExplainArguments) -> Result<()> {
    let place = &arguments.place;
    let name = place.path.display();
    ensure!(!place.path.is_dir(), "{name} is a folder");
    let Found {
        inputs, refused, ..
    } = input::find(std::slice::from_ref(&place.path), Format::Deriv);
    let checker = Checker::new(arguments.tuning.options(true));
    let Some(file) = inputs
        .iter()
        .map(|input| input.check(&checker))
        .chain(refused)
        .next()
    else {
        bail!("{name} was not checked");
    };
    let steps = steps_at(&file, place);
    if steps.is_empty() {
        bail!(why_no_step(&file, place.line));
    }
    let snippets = Snippets::for_stdout();
    let texts: Vec<String> = steps
        .iter()
        .map(|step| snippets.explanation(&file, step, &explanation(&file, step)))
        .collect();
    terminal::print(|out| writeln!(out, "{}", texts.join("\n\n")))
}

/// The step at the column, or else those whose signs are on the line, or else the one that runs through it.
fn steps_at<'a>(file: &'a CheckedFile, place: &Place) -> Vec<&'a Step> {
    let at_column = |column| {
        file.step_at(file.text.offset(
            Position {
                line: place.line,
                column,
            },
            Unit::Character,
        ))
    };
    if let Some(step) = place.column.and_then(at_column) {
        return vec![step];
    }
    let steps = file.report.steps.iter();
    let on_line: Vec<&Step> = steps
        .clone()
        .filter(|step| file.position(step.sign).line == place.line)
        .collect();
    if !on_line.is_empty() {
        return on_line;
    }
    let line = file.text.line(place.line);
    steps
        .filter(|step| extent(step).start < line.end && line.start < extent(step).end)
        .take(1)
        .collect()
}

fn why_no_step(file: &CheckedFile, line: usize) -> String {
    let distance = |span| file.position(span).line.abs_diff(line);
    let nearest = file
        .report
        .steps
        .iter()
        .map(|step| step.sign)
        .min_by_key(|&sign| distance(sign));
    let error = file
        .report
        .errors
        .iter()
        .min_by_key(|error| distance(error.span));
    match (error, nearest) {
        (Some(error), _) if nearest.is_none_or(|sign| distance(error.span) <= distance(sign)) => {
            format!("{}: {}", file.place(error.span), error.message)
        }
        (_, Some(sign)) => format!(
            "no step on line {line}; the nearest is at {}",
            file.place(sign)
        ),
        _ => format!("{} has no steps", file.name.display()),
    }
}
