//! Parses the commands that define macros.

use std::sync::Arc;

use super::branching::NO_VALUE;
use super::template::Parameter;
use super::{FIXED, Macro, environment, switches};
use crate::document::cleaning::without_comments;
use crate::document::tex::{self, Cursor};

#[derive(Clone, Hash)]
pub struct Definition {
    /// With its backslash.
    pub(super) command: String,
    pub(super) binding: Binding,
}

#[derive(Clone, Hash)]
pub(super) enum Binding {
    Meaning(Arc<Macro>),
    /// A meaning that applies only if the command has none.
    Fallback(Arc<Macro>),
    /// The meaning that another command has at that point.
    Alias(String),
    /// A body whose macros are expanded at that point.
    Expanded(String),
    /// A new state, if the command is a switch.
    Setting(Option<bool>),
}

const MOST_PARAMETERS: usize = 9;
/// Longer text between a `\def` and a brace is no list of parameters.
const MOST_PARAMETER_BYTES: usize = 128;

impl Definition {
    pub(super) fn new(command: String, meaning: Macro) -> Definition {
        Definition {
            command,
            binding: Binding::Meaning(Arc::new(meaning)),
        }
    }

    /// A macro as the settings of MathJax or KaTeX give it. Without a count, the body shows how many arguments it takes.
    pub fn configured(
        name: &str,
        body: Option<&str>,
        count: Option<usize>,
        default: Option<&str>,
    ) -> Definition {
        let template = |body: &str| {
            let highest =
                || (1..=MOST_PARAMETERS).rfind(|number| body.contains(&format!("#{number}")));
            let parameters = parameters(count.or_else(highest).unwrap_or(0), default)?;
            Some(Macro::template(parameters, without_comments(body)))
        };
        let command = format!("\\{}", name.strip_prefix('\\').unwrap_or(name));
        Definition::new(command, body.and_then(template).unwrap_or(Macro::Opaque))
    }

    /// The definitions that `command`, just read, makes. The cursor moves only if there are any.
    pub fn read(cursor: &mut Cursor, command: &str) -> Option<Vec<Definition>> {
        let start = cursor.at;
        let mut definitions = match binding_reader(command) {
            Some(read_binding) => cursor.attempt(|cursor| {
                cursor.eat_next("*");
                let command = command_name(cursor)?;
                Some(vec![Definition {
                    command,
                    binding: read_binding(cursor)?,
                }])
            }),
            None => environment::read(cursor, command),
        }?;
        definitions.extend(switches::set_within(&cursor.text[start..cursor.at]));
        Some(definitions)
    }

    /// Whether it is for a command that always keeps its usual meaning.
    pub fn is_ignored(&self) -> bool {
        self.command
            .strip_prefix('\\')
            .is_some_and(|name| FIXED.contains(&name))
    }
}

/// How to read what follows the name that a command defines.
fn binding_reader(command: &str) -> Option<fn(&mut Cursor) -> Option<Binding>> {
    Some(match command {
        "\\newcommand"
        | "\\renewcommand"
        | "\\DeclareRobustCommand"
        | "\\newrobustcmd"
        | "\\renewrobustcmd" => |cursor| latex_macro(cursor).map(meaning),
        "\\providecommand" | "\\providerobustcmd" => |cursor| latex_macro(cursor).map(fallback),
        "\\def" | "\\gdef" => {
            |cursor| tex_macro(cursor).map(|(parameters, body)| template(parameters, body))
        }
        "\\edef" | "\\xdef" => expanded_macro,
        "\\let"
        | "\\LetLtxMacro"
        | "\\NewCommandCopy"
        | "\\RenewCommandCopy"
        | "\\DeclareCommandCopy" => alias,
        "\\DeclareMathOperator" => operator,
        "\\DeclarePairedDelimiter" => paired_delimiter,
        "\\DeclarePairedDelimiterX" => |cursor| delimited_body(cursor, false),
        "\\DeclarePairedDelimiterXPP" => |cursor| delimited_body(cursor, true),
        "\\NewDocumentCommand"
        | "\\RenewDocumentCommand"
        | "\\DeclareDocumentCommand"
        | "\\NewExpandableDocumentCommand" => |cursor| document_command(cursor).map(meaning),
        "\\ProvideDocumentCommand" => |cursor| document_command(cursor).map(fallback),
        _ => return None,
    })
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
    if token == "\\csname" {
        let name = cursor.until("\\endcsname")?;
        return Some(format!("\\{}", cursor.text[name.range()].trim()));
    }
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

fn fallback(meaning: Macro) -> Binding {
    Binding::Fallback(Arc::new(meaning))
}

fn template(parameters: Vec<Parameter>, body: String) -> Binding {
    meaning(Macro::template(parameters, body))
}

pub(super) fn body(cursor: &mut Cursor) -> Option<String> {
    cursor.argument().map(without_comments)
}

/// The `[count][default]` of `\newcommand`.
pub(super) fn latex_parameters(cursor: &mut Cursor) -> Option<Vec<Parameter>> {
    let count = cursor
        .optional()
        .map_or(Some(0), |count| count.trim().parse().ok())?;
    parameters(count, cursor.optional())
}

fn parameters(count: usize, default: Option<&str>) -> Option<Vec<Parameter>> {
    let first = default.map(|default| Parameter::Optional(default.to_owned()));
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
    Some(match &*other {
        "\\iftrue" | "\\iffalse" => meaning(Macro::Switch(Some(other == "\\iftrue"))),
        "\\relax" | "\\undefined" => meaning(Macro::Opaque),
        _ if other.contains('@') => meaning(Macro::Opaque),
        _ if let Some(edge) = environment::display_edge(&other) => template(Vec::new(), edge),
        _ => Binding::Alias(other),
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
    Some(sized(
        vec![Parameter::Required],
        &format!("\\left{open} #1 \\right{close}"),
    ))
}

/// The `[count]{before}{open}{close}{after}{body}` of mathtools, whose shorter form lacks `before` and `after`.
fn delimited_body(cursor: &mut Cursor, has_outside: bool) -> Option<Binding> {
    let outside = |cursor: &mut Cursor| {
        if has_outside {
            body(cursor)
        } else {
            Some(String::new())
        }
    };
    let (parameters, before) = (latex_parameters(cursor)?, outside(cursor)?);
    let (open, close, after) = (body(cursor)?, body(cursor)?, outside(cursor)?);
    let inside = body(cursor)?.replace("\\delimsize", "");
    Some(sized(
        parameters,
        &format!("{before} \\left{open} {inside} \\right{close} {after}"),
    ))
}

/// A macro that first takes a star or a size in square brackets.
fn sized(own: Vec<Parameter>, body: &str) -> Binding {
    let renumber = |body: String, number: usize| {
        body.replace(&format!("#{number}"), &format!("#{}", number + 1))
    };
    let body = (1..=own.len()).rev().fold(body.trim().to_owned(), renumber);
    template(
        [
            vec![Parameter::Star, Parameter::Optional(String::new())],
            own,
        ]
        .concat(),
        body,
    )
}

fn document_command(cursor: &mut Cursor) -> Option<Macro> {
    let (parameters, body) = (document_parameters(cursor.group()?), body(cursor)?);
    Some(parameters.map_or(Macro::Opaque, |parameters| {
        Macro::template(parameters, body)
    }))
}

/// The argument specification of `\NewDocumentCommand`, unless it has verbatim, processed or embellished arguments.
pub(super) fn document_parameters(specification: &str) -> Option<Vec<Parameter>> {
    let (mut cursor, mut parameters) = (Cursor::new(specification), Vec::new());
    while parameters.len() <= MOST_PARAMETERS {
        let kind = cursor.skip_blanks().token();
        let mut next = || cursor.argument().map(str::to_owned);
        let enclosed = |open, close, default| Parameter::Enclosed {
            open,
            close,
            default,
        };
        parameters.push(match kind {
            "" => return Some(parameters),
            "+" | "!" => continue,
            "m" => Parameter::Required,
            "o" => Parameter::Optional(NO_VALUE.to_owned()),
            "O" => Parameter::Optional(next()?),
            "s" => Parameter::Flag("*".to_owned()),
            "t" => Parameter::Flag(next()?),
            "r" => enclosed(next()?, next()?, None),
            "d" => enclosed(next()?, next()?, Some(NO_VALUE.to_owned())),
            "D" => enclosed(next()?, next()?, Some(next()?)),
            "g" => enclosed("{".to_owned(), "}".to_owned(), Some(NO_VALUE.to_owned())),
            "G" => enclosed("{".to_owned(), "}".to_owned(), Some(next()?)),
            _ => return None,
        });
    }
    None
}
