//! The tests with which a macro's body looks at its own arguments, as in `\IfValueTF{#1}{..}{..}`.

use super::arguments::{Argument, Arguments};
use super::expansion::Call;
use super::physics::Reader;
use super::{Macro, Macros};

/// What an optional argument without a default stands for when it is left out.
pub const NO_VALUE: &str = "\\NoValue";
pub const TRUE: &str = "\\BooleanTrue";
pub const FALSE: &str = "\\BooleanFalse";
/// LaTeX's `\@ifstar`, under a name that is one token.
pub const IF_STAR: &str = "\\IfStarNext ";

#[rustfmt::skip]
const TESTS: &[(&str, Reader)] = &[
    ("\\IfBooleanTF", |input| choose(is_true(input)?, "TF", input)),
    ("\\IfBooleanT", |input| choose(is_true(input)?, "T", input)),
    ("\\IfBooleanF", |input| choose(is_true(input)?, "F", input)),
    ("\\IfValueTF", |input| choose(has_value(input)?, "TF", input)),
    ("\\IfValueT", |input| choose(has_value(input)?, "T", input)),
    ("\\IfValueF", |input| choose(has_value(input)?, "F", input)),
    ("\\IfNoValueTF", |input| choose(!has_value(input)?, "TF", input)),
    ("\\IfNoValueT", |input| choose(!has_value(input)?, "T", input)),
    ("\\IfNoValueF", |input| choose(!has_value(input)?, "F", input)),
    ("\\IfBlankTF", |input| choose(is_blank(input)?, "TF", input)),
    ("\\ifblank", |input| choose(is_blank(input)?, "TF", input)),
    ("\\ifstrempty", |input| choose(text(input)?.is_empty(), "TF", input)),
    ("\\ifthenelse", |input| choose(comparison(input)?, "TF", input)),
    ("\\IfStarNext", star),
];

pub fn add_to(macros: &mut Macros) {
    for (command, reader) in TESTS {
        macros.bind(command, Macro::Variadic(*reader).into());
    }
}

pub fn decides(command: &str) -> bool {
    TESTS.iter().any(|(test, _)| *test == command)
}

/// Reads one argument for each letter of `branches`, and keeps the one for the outcome.
fn choose<'a>(outcome: bool, branches: &str, input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    let mut chosen = Argument::Supplied("");
    for branch in branches.chars() {
        let argument = input.required()?;
        if (branch == 'T') == outcome {
            chosen = argument;
        }
    }
    Some(("#1", vec![chosen]))
}

fn star<'a>(input: &mut Arguments<'_, 'a>) -> Option<Call<'a>> {
    let branches = vec![input.required()?, input.required()?];
    Some((if input.eat("*") { "#1" } else { "#2" }, branches))
}

fn text(input: &mut Arguments) -> Option<String> {
    input.required().map(|argument| argument.text())
}

fn is_true(input: &mut Arguments) -> Option<bool> {
    Some(text(input)?.trim() == TRUE)
}

fn has_value(input: &mut Arguments) -> Option<bool> {
    Some(text(input)?.trim() != NO_VALUE)
}

fn is_blank(input: &mut Arguments) -> Option<bool> {
    Some(text(input)?.trim().is_empty())
}

/// `{\isempty{a}}` or `{\equal{a}{b}}`. Two texts that differ may still expand alike if they hold commands.
fn comparison(input: &mut Arguments) -> Option<bool> {
    input.eat("{").then_some(())?;
    let outcome = if input.eat("\\isempty") {
        is_blank(input)?
    } else {
        input.eat("\\equal").then_some(())?;
        let sides = [text(input)?, text(input)?];
        let is_plain = sides.iter().any(String::is_empty) || !sides.concat().contains('\\');
        is_plain.then_some(sides[0] == sides[1])?
    };
    input.eat("}").then_some(outcome)
}
