//! YAML or TOML between two rules at the start of a page.

use crate::document::discovery::{Syntax, settings_entries};
use crate::document::includes::Entry;
use crate::document::tex::Cursor;

/// Moves past it, and gives the macros and headers that it holds or names. A rule with prose under it is no front matter.
pub fn read(cursor: &mut Cursor) -> Option<Vec<Entry>> {
    let mut lines = cursor.rest().split_inclusive('\n');
    let opening = lines.next()?;
    let rule = opening.trim_end();
    let (separator, syntax) = match rule {
        "---" => (':', Syntax::Yaml),
        "+++" => ('=', Syntax::Toml),
        _ => return None,
    };
    let first = lines
        .clone()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let is_key = |key: &str| {
        key.trim()
            .chars()
            .all(|character| character.is_alphanumeric() || "_-\"".contains(character))
    };
    (first.starts_with('[') || is_key(first.split_once(separator)?.0)).then_some(())?;
    let closing = lines.find(|line| line.trim_end() == rule || line.trim_end() == "...")?;
    cursor.at = cursor.text.len() - lines.map(str::len).sum::<usize>();
    Some(settings_entries(
        &cursor.text[opening.len()..cursor.at - closing.len()],
        syntax,
    ))
}
