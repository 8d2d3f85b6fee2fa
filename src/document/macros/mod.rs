//! The user's macros and the built-in ones. They are only ever substituted: TeX is never run.

mod arguments;
mod branching;
mod definition;
mod environment;
mod expansion;
mod inherited;
mod physics;
mod switches;
mod template;

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use self::definition::Binding;
pub use self::definition::Definition;
pub use self::inherited::{Layer, agreed};
pub use self::switches::{boolean_key, toggle_key};
use self::template::Template;
use super::Mapped;
use super::limits::Limit;
use super::tex::Cursor;

/// The macros in force. Earlier meanings are kept, so that every chapter of a book can share one table.
#[derive(Default)]
pub struct Macros {
    /// The meanings of each command with the time at which it got them.
    meanings: FxHashMap<String, Vec<(usize, Arc<Macro>)>>,
    clock: usize,
    /// The tables to fall back on, in order.
    inherited: Vec<Layer>,
}

#[derive(Hash)]
pub enum Macro {
    Template(Template),
    /// Another name for a command that has no definition.
    Primitive(String),
    /// A command that reads its own arguments.
    Variadic(physics::Reader),
    /// A command that is left as it stands, since substitution cannot tell what it does.
    Opaque,
    /// A conditional with its state, if that is known. A state once unknown stays so.
    Switch(Option<bool>),
    /// The start of an environment whose contents are not typeset.
    Hidden,
}

/// Commands whose redefinition changes only their look, while it would hide their meaning from the parser.
const FIXED: &[&str] = &[
    "iint",
    "iiint",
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
    "prod",
    "int",
    "iint",
    "iiint",
    "oint",
    "oiint",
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
    branching::add_to(&mut macros);
    macros
});

impl Macros {
    /// Falls back on other tables, after those already inherited.
    pub fn inherit(&mut self, layer: Layer) {
        if !layer.is_empty() {
            self.inherited.push(layer);
        }
    }

    /// A time after all definitions so far and before all that follow.
    pub fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    /// About how many definitions have been made.
    pub fn age(&self) -> usize {
        self.clock
    }

    /// `is_sure` tells whether TeX is sure to come to these definitions.
    pub fn define_all(&mut self, definitions: &[Definition], is_sure: bool) {
        for definition in definitions {
            if is_sure {
                self.define(definition);
            } else {
                self.define(&definition.in_doubt());
            }
        }
    }

    pub fn define(&mut self, definition: &Definition) {
        let command = definition.command.as_str();
        if definition.is_ignored() {
            return;
        }
        let meaning = match &definition.binding {
            Binding::Fallback(_) if self.defined(command).is_some() => return,
            Binding::Meaning(meaning) | Binding::Fallback(meaning) => meaning
                .with_effects_through(self)
                .map_or_else(|| Arc::clone(meaning), Arc::new),
            Binding::Setting(state) => match self.get(command) {
                Some(Macro::Switch(Some(_))) => Arc::new(Macro::Switch(*state)),
                _ => return,
            },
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
            let is_wrapper = command == "\\begin"
                && cursor
                    .name_ahead()
                    .is_some_and(|name| self.environment(command, name).is_some());
            if is_wrapper || self.get(command).is_some() {
                return expansion::expand(&text, self, budget);
            }
        }
        Ok(text)
    }

    /// Every meaning that this table itself has given to each command.
    pub fn history(&self) -> impl Iterator<Item = (&str, &Arc<Macro>)> {
        self.meanings.iter().flat_map(|(command, meanings)| {
            meanings
                .iter()
                .map(move |(_, meaning)| (command.as_str(), meaning))
        })
    }

    pub fn bind(&mut self, command: &str, meaning: Arc<Macro>) {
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
    pub fn defined(&self, command: &str) -> Option<&Arc<Macro>> {
        let inherited = || {
            self.inherited
                .iter()
                .find_map(|layer| layer.meaning(command))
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
    pub fn can_hide_text(&self) -> bool {
        matches!(self, Macro::Switch(Some(_)) | Macro::Hidden)
    }
}
