//! The conditionals that a LaTeX file declares with `\newif`, and sets with `\draftfalse` and the like.

use rustc_hash::FxHashMap;

use super::tex::Cursor;

/// Whether each is on, by its name without `\if`.
#[derive(Default)]
pub struct Switches<'a>(FxHashMap<&'a str, bool>);

impl<'a> Switches<'a> {
    /// Takes a command that has just been read, and moves past its branch if it is a switch that is off.
    pub fn follow(&mut self, command: &'a str, cursor: &mut Cursor<'a>) {
        if command == "\\newif" {
            let declared = cursor
                .token_at(|byte| byte == b'\\')
                .and_then(|(_, name)| name.strip_prefix("\\if"));
            self.0.extend(declared.map(|name| (name, false)));
        } else if command
            .strip_prefix("\\if")
            .is_some_and(|name| self.0.get(name) == Some(&false))
        {
            cursor.skip_false_branch();
        }
        for (ending, is_on) in [("true", true), ("false", false)] {
            let name = command
                .strip_prefix('\\')
                .and_then(|name| name.strip_suffix(ending));
            if let Some(state) = name.and_then(|name| self.0.get_mut(name)) {
                *state = is_on;
            }
        }
    }
}
