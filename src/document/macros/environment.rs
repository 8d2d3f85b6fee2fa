//! Parses the commands that define environments.

use super::definition::{Definition, body, document_parameters, latex_parameters};
use super::template::Parameter;
use super::{Macro, environment_key};
use crate::document::delimiters::is_display_only;
use crate::document::tex::{self, Cursor};

/// The definitions that `command`, just read, makes.
pub fn read(cursor: &mut Cursor, command: &str) -> Option<Vec<Definition>> {
    let read_halves: fn(&mut Cursor, &str) -> Option<[Macro; 2]> = match command {
        "\\newenvironment" | "\\renewenvironment" => {
            |cursor, _| halves(latex_parameters(cursor)?, cursor)
        }
        "\\NewDocumentEnvironment"
        | "\\RenewDocumentEnvironment"
        | "\\DeclareDocumentEnvironment" => document_environment,
        "\\NewEnviron" | "\\RenewEnviron" => environ,
        "\\excludecomment"
        | "\\excludeversion"
        | "\\lstnewenvironment"
        | "\\DefineVerbatimEnvironment" => |_, _| Some([Macro::Hidden, Macro::Opaque]),
        "\\includecomment" | "\\includeversion" | "\\specialcomment" => {
            |_, _| Some([Macro::Opaque, Macro::Opaque])
        }
        _ => return None,
    };
    cursor.attempt(|cursor| {
        cursor.eat_next("*");
        let name = cursor.group()?;
        let halves = read_halves(cursor, name)?;
        if is_display_only(name) {
            return Some(Vec::new());
        }
        let define = |(command, half)| Definition::new(environment_key(command, name), half);
        Some(
            ["\\begin", "\\end"]
                .into_iter()
                .zip(halves)
                .map(define)
                .collect(),
        )
    })
}

fn halves(parameters: Vec<Parameter>, cursor: &mut Cursor) -> Option<[Macro; 2]> {
    let (begin, end) = (code(cursor)?, code(cursor)?);
    if begin == "\\comment" {
        return Some([Macro::Hidden, Macro::Opaque]);
    }
    let halves = [
        Macro::template(parameters, begin),
        Macro::template(Vec::new(), end),
    ];
    let is_opaque = halves.iter().any(|half| matches!(half, Macro::Opaque));
    Some(if is_opaque {
        [Macro::Opaque, Macro::Opaque]
    } else {
        halves
    })
}

fn document_environment(cursor: &mut Cursor, name: &str) -> Option<[Macro; 2]> {
    let specification = cursor.group()?.trim_end();
    let before_body = specification.strip_suffix('b');
    let Some(parameters) = document_parameters(before_body.unwrap_or(specification)) else {
        return halves(Vec::new(), cursor).map(|_| [Macro::Opaque, Macro::Opaque]);
    };
    match before_body {
        Some(_) => Some(around_body(
            parameters,
            code(cursor)? + &code(cursor)?,
            name,
        )),
        None => halves(parameters, cursor),
    }
}

fn environ(cursor: &mut Cursor, name: &str) -> Option<[Macro; 2]> {
    let parameters = latex_parameters(cursor)?;
    let code = code(cursor)?.replace("\\BODY", &format!("#{}", parameters.len() + 1));
    Some(around_body(parameters, code, name))
}

/// An environment that takes its contents as a last argument.
fn around_body(mut parameters: Vec<Parameter>, code: String, name: &str) -> [Macro; 2] {
    if code.is_empty() {
        return [Macro::Hidden, Macro::Opaque];
    }
    parameters.push(Parameter::Until(environment_key("\\end", name)));
    [Macro::template(parameters, code), Macro::Opaque]
}

/// Half of an environment, with the inner forms `\align` and `\endalign` spelt out.
fn code(cursor: &mut Cursor) -> Option<String> {
    let code = body(cursor)?;
    let spelt_out = tex::tokens(&code)
        .map(|(_, token)| display_edge(token).unwrap_or_else(|| token.to_owned()));
    Some(spelt_out.collect())
}

/// The usual spelling of a command that opens or closes a display.
pub fn display_edge(command: &str) -> Option<String> {
    match (command.strip_prefix("\\end"), command.strip_prefix('\\')) {
        (Some(name), _) if is_display_only(name) => Some(environment_key("\\end", name)),
        (_, Some(name)) if is_display_only(name) => Some(environment_key("\\begin", name)),
        (_, Some("[" | "]")) => Some(command.to_owned()),
        _ => None,
    }
}
