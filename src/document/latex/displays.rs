//! The formulas of LaTeX, also where the user's own macros and environments stand for their delimiters.

use super::Event;
use crate::document::delimiters::{self, Found, Host};
use crate::document::macros::Macros;
use crate::document::tex::Cursor;

/// The formula that `token`, just read at `start`, opens.
pub fn formula<'a>(
    cursor: &mut Cursor<'a>,
    start: usize,
    token: &str,
    macros: &Macros,
) -> Option<Event<'a>> {
    let is_closed_later = |cursor: &mut Cursor| {
        cursor
            .attempt(|cursor| skip_to_closer(cursor, macros))
            .is_some()
    };
    let is_closed = match (
        delimiters::formula(cursor, start, token, Host::Latex),
        token,
    ) {
        (Some(Found::Unclosed(_)), _) => cursor
            .attempt(|cursor| skip_to_closer(cursor, macros).filter(|is_macro| *is_macro))
            .is_some(),
        (Some(found), _) => return Some(Event::Math(found)),
        (None, "\\ensuremath") => {
            return Some(Event::Math(Found::Formula {
                content: cursor.group_span()?,
                is_display: false,
            }));
        }
        (None, "\\begin") => {
            let is_wrapper = |name: &&str| {
                let meaning = macros.environment(token, name);
                meaning.is_some_and(|meaning| meaning.effects().could_open_display())
            };
            let name = cursor.attempt(|cursor| cursor.group().filter(is_wrapper))?;
            delimiters::environment(cursor, name, Host::Latex).is_some()
        }
        (None, _) => {
            let meaning = macros.get(token)?;
            let effects = meaning.effects();
            if meaning.is_empty() || effects.could_open_display() {
                meaning.skip_arguments(cursor);
            }
            effects.could_open_display().then_some(())?;
            (effects.closes_display && !effects.toggles_display) || is_closed_later(cursor)
        }
    };
    let span = cursor.since(start);
    Some(if is_closed {
        Event::Wrapped(span)
    } else {
        Event::Math(Found::Unclosed(span))
    })
}

/// Moves past the `\ee` of a pair such as `\be .. \ee`, or past the delimiter that it would stand for, and tells
/// whether it was a macro.
fn skip_to_closer(cursor: &mut Cursor, macros: &Macros) -> Option<bool> {
    loop {
        let (_, token) = delimiters::next_mark(cursor, Host::Latex)?;
        match (token, macros.get(token)) {
            (_, Some(meaning)) if meaning.effects().opens_display => return None,
            (_, Some(meaning))
                if meaning.effects().closes_display || meaning.effects().toggles_display =>
            {
                meaning.skip_arguments(cursor);
                return Some(true);
            }
            ("\\]", _) => return Some(false),
            ("$", _) if cursor.eat("$") => return Some(false),
            ("\\end", _) if cursor.group().is_some_and(delimiters::is_display_only) => {
                return Some(false);
            }
            _ => {}
        }
    }
}
