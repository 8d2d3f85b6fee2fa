//! Tells which notes a change to another file bears on, without judging a step.

use std::path::Path;

use super::discovery::is_site_settings;
use super::project::SETTINGS_FILE;
use super::{Format, Item, Project, Source, read};
use crate::core::fingerprint;
use crate::notation::typst_syntax::Part;
use crate::outcome::Problem;

impl Project {
    /// A fingerprint of all that other files can take from this one, if there is anything. While that of each file
    /// stays the same, so does the [`Source::fingerprint`] of every text.
    pub fn offer(&self, path: &Path) -> Option<u128> {
        if path.ends_with(SETTINGS_FILE) || is_site_settings(path) {
            return Some(fingerprint(&self.library().read(path)?));
        }
        match Format::of(path) {
            Some(Format::Notebook) => None,
            Some(Format::Typst) => {
                // An import carries out only the code at the top level.
                let tree = self.library().typst_tree(path)?;
                let code = Part::root(&tree).parts().filter(|part| part.is_embedded);
                let nodes: Vec<_> = code.map(|part| part.node).collect();
                (!nodes.is_empty()).then(|| fingerprint(&nodes))
            }
            _ => self.outlined_offer(path),
        }
    }

    fn outlined_offer(&self, path: &Path) -> Option<u128> {
        let outline = self.library().outline(path)?;
        let is_inert = outline.entries.is_empty() && !outline.is_document;
        let roles = [outline.has_class, outline.is_document, outline.has_content];
        (!is_inert).then(|| fingerprint(&(&outline.entries, roles)))
    }
}

impl Source<'_> {
    /// A fingerprint of the formulas with their macros expanded, and of the statements in force. If it is the same
    /// for one text in two projects, so are the verdicts.
    pub fn fingerprint(&self) -> u128 {
        let document = read(self);
        let sections = document.sections.iter();
        let formulas: Vec<Vec<&str>> = sections
            .map(|section| section.items.iter().map(text_of).collect())
            .collect();
        let errors: Vec<&String> = document.errors.iter().map(|error| &error.message).collect();
        fingerprint(&(formulas, errors, &document.project_statements))
    }

    /// The errors that keep a note from being read in full. A text with `.deriv` text in it has none of this kind.
    pub fn refusals(&self) -> Vec<Problem> {
        let document = read(self);
        let mut items = document.sections.iter().flat_map(|section| &section.items);
        if items.any(|item| matches!(item, Item::Block(_))) {
            return Vec::new();
        }
        document.errors
    }
}

fn text_of(item: &Item) -> &str {
    match item {
        Item::Formula(formula) => formula.text.text(),
        Item::Statement(text) | Item::Block(text) => text.text(),
        Item::Refused(problem) => &problem.message,
    }
}
