//! The user's macros and the built-in ones. They are only ever substituted: TeX is never run.

mod arguments;
mod definition;
mod expansion;
mod physics;

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use self::definition::Binding;
pub use self::definition::Definition;
use super::limits::Limit;
use super::tex::{self, Cursor};
use super::{Mapped, delimiters};

/// The macros in force. Earlier meanings are kept, so that every chapter of a book can share one table.
#[derive(Default)]
pub struct Macros {
    /// The meanings of each command with the time at which it got them.
    meanings: FxHashMap<String, Vec<(usize, Arc<Macro>)>>,
    clock: usize,
    /// The tables to fall back on, in order, each as it was at some time.
    inherited: Vec<(Arc<Macros>, usize)>,
}

pub enum Macro {
    Template(Template),
    /// Another name for a command that has no definition.
    Primitive(String),
    /// A command that reads its own arguments.
    Variadic(physics::Reader),
    /// A command that is left as it stands, since substitution cannot tell what it does.
    Opaque,
}

pub struct Template {
    parameters: Vec<Parameter>,
    body: String,
    opens_display: bool,
    closes_display: bool,
}

enum Parameter {
    Required,
    /// In square brackets, with its default.
    Optional(String),
    /// An argument that runs up to this text.
    Until(String),
    /// Text that must follow the name. It is not an argument.
    Prefix(String),
    /// A star that may follow the name. It is not an argument.
    Star,
}

/// Commands whose redefinition changes only their look, while it would hide their meaning from the parser.
const FIXED: &[&str] = &[
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\\",
    "begin",
    "end",
    "left",
    "right",
    "label",
    "tag",
    "eqref",
    "text",
    "intertext",
    "frac",
    "sqrt",
    "binom",
    "sum",
    "int",
    "lim",
    "Re",
    "Im",
    "exp",
    "ln",
    "log",
    "det",
    "min",
    "max",
    "sin",
    "cos",
    "tan",
    "cot",
    "sec",
    "csc",
    "sinh",
    "cosh",
    "tanh",
    "coth",
    "arcsin",
    "arccos",
    "arctan",
    "le",
    "leq",
    "ge",
    "geq",
    "iff",
    "implies",
];

static BUILT_IN: LazyLock<Macros> = LazyLock::new(|| {
    let (mut macros, mut cursor) = (Macros::default(), Cursor::new(include_str!("built_in.tex")));
    while !cursor.skip_blanks().rest().is_empty() {
        let command = cursor.token();
        Definition::read(&mut cursor, command)
            .iter()
            .flatten()
            .for_each(|definition| macros.define(definition));
    }
    for (command, reader) in physics::VARIADIC {
        macros.bind(command, Arc::new(Macro::Variadic(*reader)));
    }
    macros
});

impl Macros {
    /// Falls back on another table as it was at `time`, after those already inherited.
    pub fn inherit(&mut self, other: Arc<Macros>, time: usize) {
        self.inherited.push((other, time));
    }

    /// A time after all definitions so far and before all that follow.
    pub fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    pub fn define(&mut self, definition: &Definition) {
        let command = definition.command.as_str();
        if command
            .strip_prefix('\\')
            .is_some_and(|name| FIXED.contains(&name))
        {
            return;
        }
        let meaning = match &definition.binding {
            Binding::Fallback(_) if self.defined(command).is_some() => return,
            Binding::Meaning(meaning) | Binding::Fallback(meaning) => Arc::clone(meaning),
            Binding::Alias(other) => self
                .shared(other)
                .cloned()
                .unwrap_or_else(|| Arc::new(Macro::Primitive(other.clone()))),
            Binding::Expanded(body) => {
                // The budget is small because a file may make any number of such definitions.
                let expanded = self.expand(Mapped::verbatim(body, 0), &mut (1024 + body.len()));
                Arc::new(expanded.map_or(Macro::Opaque, |body| {
                    Macro::template(Vec::new(), body.text().to_owned())
                }))
            }
        };
        self.bind(command, meaning);
    }

    pub fn get(&self, command: &str) -> Option<&Macro> {
        self.shared(command).map(Arc::as_ref)
    }

    /// What `\begin` or `\end` stands for with the name of one of the user's environments.
    pub fn environment(&self, command: &str, name: &str) -> Option<&Macro> {
        self.defined(&environment_key(command, name))
            .map(Arc::as_ref)
    }

    /// A text with its macros expanded. `budget` falls by the bytes that they read and wrote.
    pub fn expand(&self, text: Mapped, budget: &mut usize) -> Result<Mapped, Limit> {
        let mut cursor = Cursor::new(text.text());
        while let Some((_, command)) = cursor.token_at(|byte| byte == b'\\') {
            let name = || cursor.rest().strip_prefix('{')?.split(['}', '\\']).next();
            let is_wrapper = command == "\\begin"
                && name().is_some_and(|name| self.environment(command, name).is_some());
            if is_wrapper || self.get(command).is_some() {
                return expansion::expand(&text, self, budget);
            }
        }
        Ok(text)
    }

    fn bind(&mut self, command: &str, meaning: Arc<Macro>) {
        let time = self.tick();
        self.meanings
            .entry(command.to_owned())
            .or_default()
            .push((time, meaning));
    }

    fn shared(&self, command: &str) -> Option<&Arc<Macro>> {
        self.defined(command)
            .or_else(|| BUILT_IN.meaning_at(command, usize::MAX))
    }

    /// The meaning that the user gave to a command.
    fn defined(&self, command: &str) -> Option<&Arc<Macro>> {
        let inherited = || {
            self.inherited
                .iter()
                .find_map(|(macros, time)| macros.meaning_at(command, *time))
        };
        self.meaning_at(command, usize::MAX).or_else(inherited)
    }

    fn meaning_at(&self, command: &str, time: usize) -> Option<&Arc<Macro>> {
        let meanings = self.meanings.get(command)?;
        meanings[..meanings.partition_point(|(since, _)| *since < time)]
            .last()
            .map(|(_, meaning)| meaning)
    }
}

fn environment_key(command: &str, name: &str) -> String {
    [command, "{", name, "}"].concat()
}

impl Macro {
    fn template(parameters: Vec<Parameter>, body: String) -> Macro {
        let (mut opens_display, mut closes_display) = (false, false);
        for (at, token) in tex::tokens(&body) {
            let rest = &body[at + token.len()..];
            let name = || rest.strip_prefix('{')?.split(['}', '\\']).next();
            match token {
                "\\[" => opens_display = true,
                "\\]" => closes_display = true,
                "\\begin" => opens_display |= name().is_some_and(delimiters::is_display_only),
                "\\end" => closes_display |= name().is_some_and(delimiters::is_display_only),
                _ if is_programming(token, rest) => return Macro::Opaque,
                _ => {}
            }
        }
        Macro::Template(Template {
            parameters,
            body,
            opens_display,
            closes_display,
        })
    }

    pub fn opens_display(&self) -> bool {
        matches!(self, Macro::Template(template) if template.opens_display)
    }

    pub fn closes_display(&self) -> bool {
        matches!(self, Macro::Template(template) if template.closes_display)
    }

    /// Whether the macro throws its arguments away, which is a common way to comment text out.
    pub fn is_empty(&self) -> bool {
        matches!(self, Macro::Template(template) if template.body.is_empty())
    }

    /// Moves past the bracketed arguments of a call in running text.
    pub fn skip_arguments(&self, cursor: &mut Cursor) {
        let Macro::Template(template) = self else {
            return;
        };
        for parameter in &template.parameters {
            match parameter {
                Parameter::Optional(_) => cursor.optional(),
                _ => cursor.group(),
            };
        }
    }
}

/// Whether a command of a macro's body computes or draws, so that the body is no formula.
fn is_programming(token: &str, rest: &str) -> bool {
    const COMMANDS: &[&str] = &[
        "\\@",
        "\\csname",
        "\\expandafter",
        "\\futurelet",
        "\\mathchoice",
        "\\mathpalette",
        "\\ooalign",
        "\\setbox",
        "\\setlength",
        "\\tikz",
        "\\put",
        "\\def",
        "\\let",
        "\\newcommand",
        "\\renewcommand",
    ];
    COMMANDS.contains(&token)
        || (token.starts_with("\\if") && token != "\\iff")
        || token.starts_with("\\If")
        || (tex::is_control_word(token) && rest.starts_with('@'))
}
