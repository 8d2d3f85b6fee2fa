//! Parses the commands that define macros.

use std::sync::Arc;

use super::{Macro, Parameter, environment_key};
use crate::document::cleaning::without_comments;
use crate::document::delimiters::is_display_only;
use crate::document::tex::{self, Cursor};

pub struct Definition {
    /// With its backslash.
    pub(super) command: String,
    pub(super) binding: Binding,
}

pub(super) enum Binding {
    Meaning(Arc<Macro>),
    /// A meaning that applies only if the command has none.
    Fallback(Arc<Macro>),
    /// The meaning that another command has at that point.
    Alias(String),
    /// A body whose macros are expanded at that point.
    Expanded(String),
}

const MOST_PARAMETERS: usize = 9;
/// Longer text between a `\def` and a brace is no list of parameters.
const MOST_PARAMETER_BYTES: usize = 128;

impl Definition {
    /// The definitions that `command`, just read, makes. The cursor moves only if there are any.
    pub fn read(cursor: &mut Cursor, command: &str) -> Option<Vec<Definition>> {
        let read_binding: fn(&mut Cursor) -> Option<Binding> = match command {
            "\\newcommand" | "\\renewcommand" | "\\DeclareRobustCommand" => {
                |cursor| latex_macro(cursor).map(meaning)
            }
            "\\providecommand" => |cursor| Some(Binding::Fallback(Arc::new(latex_macro(cursor)?))),
            "\\def" | "\\gdef" => {
                |cursor| tex_macro(cursor).map(|(parameters, body)| template(parameters, body))
            }
            "\\edef" | "\\xdef" => expanded_macro,
            "\\let" => alias,
            "\\DeclareMathOperator" => operator,
            "\\DeclarePairedDelimiter" => paired_delimiter,
            "\\NewDocumentCommand" | "\\RenewDocumentCommand" | "\\DeclareDocumentCommand" => {
                document_command
            }
            "\\newenvironment" | "\\renewenvironment" => return cursor.attempt(environment),
            _ => return None,
        };
        cursor.attempt(|cursor| {
            cursor.eat_next("*");
            let command = command_name(cursor)?;
            Some(vec![Definition {
                command,
                binding: read_binding(cursor)?,
            }])
        })
    }
}

/// A command, in braces or not. An `@` counts as a letter, as it does in packages.
fn command_name(cursor: &mut Cursor) -> Option<String> {
    if let Some(name) = cursor.group() {
        return name
            .trim()
            .starts_with('\\')
            .then(|| name.trim().to_owned());
    }
    let start = cursor.skip_blanks().at;
    let token = cursor.token();
    if token == "\\@" || tex::is_control_word(token) {
        cursor.at += cursor
            .rest()
            .bytes()
            .take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'@')
            .count();
    }
    token
        .starts_with('\\')
        .then(|| cursor.text[start..cursor.at].to_owned())
}

fn meaning(meaning: Macro) -> Binding {
    Binding::Meaning(Arc::new(meaning))
}

fn template(parameters: Vec<Parameter>, body: String) -> Binding {
    meaning(Macro::template(parameters, body))
}

fn body(cursor: &mut Cursor) -> Option<String> {
    cursor.argument().map(without_comments)
}

/// The `[count][default]` of `\newcommand`.
fn latex_parameters(cursor: &mut Cursor) -> Option<Vec<Parameter>> {
    let count = cursor
        .optional()
        .map_or(Some(0), |count| count.trim().parse().ok())?;
    let first = cursor
        .optional()
        .map(|default| Parameter::Optional(default.to_owned()));
    let parameters = first
        .into_iter()
        .chain(std::iter::repeat_with(|| Parameter::Required));
    (count <= MOST_PARAMETERS).then(|| parameters.take(count).collect())
}

fn latex_macro(cursor: &mut Cursor) -> Option<Macro> {
    Some(Macro::template(latex_parameters(cursor)?, body(cursor)?))
}

/// The `(#1,#2){body}` of `\def`.
fn tex_macro(cursor: &mut Cursor) -> Option<(Vec<Parameter>, String)> {
    let start = cursor.skip_blanks().at;
    (cursor.at, _) = cursor.token_at(|byte| matches!(byte, b'{' | b'}' | b'%'))?;
    let mut texts = Some(&cursor.text[start..cursor.at])
        .filter(|text| text.len() <= MOST_PARAMETER_BYTES)?
        .split('#');
    let prefix = texts.next().map(str::trim).filter(|text| !text.is_empty());
    let mut parameters: Vec<_> = prefix
        .map(|text| Parameter::Prefix(text.to_owned()))
        .into_iter()
        .collect();
    for text in texts.take(MOST_PARAMETERS) {
        parameters.push(
            match text
                .strip_prefix(|digit: char| digit.is_ascii_digit())?
                .trim()
            {
                "" => Parameter::Required,
                end => Parameter::Until(end.to_owned()),
            },
        );
    }
    Some((parameters, without_comments(cursor.group()?)))
}

fn expanded_macro(cursor: &mut Cursor) -> Option<Binding> {
    let (parameters, body) = tex_macro(cursor)?;
    Some(if parameters.is_empty() {
        Binding::Expanded(body)
    } else {
        template(parameters, body)
    })
}

fn alias(cursor: &mut Cursor) -> Option<Binding> {
    cursor.eat_next("=");
    let other = cursor
        .attempt(command_name)
        .or_else(|| cursor.argument().map(str::to_owned))?;
    let is_unknown = matches!(&*other, "\\relax" | "\\undefined") || other.contains('@');
    Some(if is_unknown {
        meaning(Macro::Opaque)
    } else {
        Binding::Alias(other)
    })
}

fn operator(cursor: &mut Cursor) -> Option<Binding> {
    let name = body(cursor)?;
    let upright = ["\\text{", "\\mathrm{"]
        .iter()
        .find_map(|font| name.strip_prefix(font)?.strip_suffix('}'));
    let name = upright
        .filter(|inside| !inside.contains('}'))
        .unwrap_or(&name);
    Some(template(Vec::new(), format!("\\operatorname{{{name}}}")))
}

fn paired_delimiter(cursor: &mut Cursor) -> Option<Binding> {
    let (open, close) = (body(cursor)?, body(cursor)?);
    let parameters = vec![
        Parameter::Star,
        Parameter::Optional(String::new()),
        Parameter::Required,
    ];
    Some(template(
        parameters,
        format!("\\left{open} #2 \\right{close}"),
    ))
}

/// Only `m` and `O{default}` can be read without running conditionals.
fn document_command(cursor: &mut Cursor) -> Option<Binding> {
    let (mut specification, body) = (Cursor::new(cursor.group()?), body(cursor)?);
    let mut parameters = Vec::new();
    loop {
        match specification.skip_blanks().token() {
            "" if parameters.len() <= MOST_PARAMETERS => return Some(template(parameters, body)),
            "m" => parameters.push(Parameter::Required),
            "O" => parameters.push(Parameter::Optional(specification.group()?.to_owned())),
            _ => return Some(meaning(Macro::Opaque)),
        }
    }
}

fn environment(cursor: &mut Cursor) -> Option<Vec<Definition>> {
    cursor.eat_next("*");
    let (name, parameters) = (cursor.group()?, latex_parameters(cursor)?);
    let (begin, end) = (environment_code(cursor)?, environment_code(cursor)?);
    let halves = [
        Macro::template(parameters, begin),
        Macro::template(Vec::new(), end),
    ];
    if is_display_only(name) || halves.iter().any(|half| matches!(half, Macro::Opaque)) {
        return Some(Vec::new());
    }
    let define = |(command, half)| Definition {
        command: environment_key(command, name),
        binding: meaning(half),
    };
    Some(
        ["\\begin", "\\end"]
            .into_iter()
            .zip(halves)
            .map(define)
            .collect(),
    )
}

/// Half of an environment, with the inner forms `\align` and `\endalign` spelt out.
fn environment_code(cursor: &mut Cursor) -> Option<String> {
    let code = body(cursor)?;
    let spelt_out = tex::tokens(&code).map(|(_, token)| {
        match (token.strip_prefix("\\end"), token.strip_prefix('\\')) {
            (Some(name), _) if is_display_only(name) => environment_key("\\end", name),
            (_, Some(name)) if is_display_only(name) => environment_key("\\begin", name),
            _ => token.to_owned(),
        }
    });
    Some(spelt_out.collect())
}
