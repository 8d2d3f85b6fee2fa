//! Parses the commands that declare and set the switches of `\newif`, `ifthen` and `etoolbox`.

use super::Macro;
use super::definition::{Binding, Definition};
use crate::document::tex::{self, Cursor};

impl Definition {
    /// The declaration or setting of a switch that `command`, just read, makes.
    pub fn read_switch(cursor: &mut Cursor, command: &str) -> Option<Definition> {
        cursor.attempt(|cursor| {
            let key = if command.contains("toggle") {
                toggle_key
            } else {
                boolean_key
            };
            let declared = |command| Some(Definition::new(command, Macro::Switch(Some(false))));
            let (name, state) = match command {
                "\\newif" => {
                    let command = cursor
                        .argument()
                        .filter(|command| command.starts_with("\\if") && *command != "\\if")?;
                    return declared(command.to_owned());
                }
                "\\newboolean" | "\\newbool" | "\\newtoggle" => {
                    return declared(key(cursor.group()?));
                }
                "\\setboolean" | "\\setbool" | "\\settoggle" => {
                    (cursor.group()?, cursor.group()?.parse().ok())
                }
                "\\booltrue" | "\\toggletrue" => (cursor.group()?, Some(true)),
                "\\boolfalse" | "\\togglefalse" => (cursor.group()?, Some(false)),
                _ => {
                    let word = command.strip_prefix('\\')?;
                    let name = word.strip_suffix("true").or(word.strip_suffix("false"));
                    (
                        name.filter(|name| !matches!(*name, "" | "if"))?,
                        Some(word.ends_with("true")),
                    )
                }
            };
            Some(Definition {
                command: key(name),
                binding: Binding::Setting(state),
            })
        })
    }

    /// What is left of a definition that may not be carried out, or may not last: it can hide no text.
    pub fn in_doubt(&self) -> Definition {
        let binding = match &self.binding {
            Binding::Setting(_) => Binding::Setting(None),
            Binding::Meaning(meaning) => match **meaning {
                Macro::Switch(_) => Binding::Meaning(Macro::Switch(None).into()),
                Macro::Hidden => Binding::Meaning(Macro::Opaque.into()),
                _ => self.binding.clone(),
            },
            other => other.clone(),
        };
        Definition {
            command: self.command.clone(),
            binding,
        }
    }
}

/// Calls of macros are not followed, so a switch that one of them sets may be in either state.
pub fn set_within(code: &str) -> Vec<Definition> {
    let (mut cursor, mut doubts) = (Cursor::new(code), Vec::new());
    while !cursor.is_exhausted()
        && let Some((_, command)) = cursor.token_at(|byte| byte == b'\\')
    {
        if tex::is_control_word(command) {
            doubts.extend(
                Definition::read_switch(&mut cursor, command).map(|setting| setting.in_doubt()),
            );
        }
    }
    doubts
}

pub fn boolean_key(name: &str) -> String {
    format!("\\if{name}")
}

pub fn toggle_key(name: &str) -> String {
    format!("\\iftoggle{{{name}}}")
}
