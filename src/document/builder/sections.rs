//! Where one derivation ends and the next begins.

use super::Builder;
use crate::document::sectioning::{Response, Role};
use crate::document::{Item, Section};

/// The responses of the present section.
#[derive(Default)]
pub struct Responses {
    kinds: Vec<Response>,
    end_of_last: Option<Cut>,
}

/// A place in a section, by how much comes before it.
#[derive(Clone, Copy)]
struct Cut {
    items: usize,
    skips: usize,
    /// The bytes of the prose since the formula before it.
    prose: usize,
}

impl Builder<'_> {
    pub fn section(&mut self, title: &str) {
        self.cut(
            self.here(),
            title.split_whitespace().collect::<Vec<_>>().join(" "),
        );
    }

    /// Takes a heading or the start of a block. One that `is_nested` in a task or a response belongs to that.
    pub fn begin(&mut self, role: Role, title: &str, is_nested: bool) {
        match role {
            Role::Statement => self.section(title),
            Role::Part => self.responses = Responses::default(),
            Role::Hint => {}
            Role::Response(kind) => {
                // A second solution is that of another task, which was posed after the first one ended.
                let end_of_last = self.responses.end_of_last.take();
                if self.responses.kinds.contains(&kind) && !is_nested {
                    self.cut(
                        end_of_last.unwrap_or(self.here()),
                        self.section.title.clone(),
                    );
                }
                if !self.responses.kinds.contains(&kind) {
                    self.responses.kinds.push(kind);
                }
            }
        }
    }

    /// Takes the end of a block that has a role.
    pub fn end_block(&mut self) {
        self.responses.end_of_last = Some(self.here());
    }

    fn here(&self) -> Cut {
        Cut {
            items: self.section.items.len(),
            skips: self.section.skips.len(),
            prose: self.prose.len(),
        }
    }

    /// Ends the section at a place in it, and moves what follows to a new one.
    fn cut(&mut self, cut: Cut, title: String) {
        let mut next = Section {
            title,
            items: self.section.items.split_off(cut.items),
            skips: self.section.skips.split_off(cut.skips),
            closing: String::new(),
        };
        let first_lead = next.items.iter_mut().find_map(|item| match item {
            Item::Formula(formula) => Some(&mut formula.lead),
            _ => None,
        });
        self.section.closing = first_lead
            .unwrap_or(&mut self.prose)
            .drain(..cut.prose)
            .collect();
        self.responses = Responses::default();
        let finished = std::mem::replace(&mut self.section, next);
        if !finished.items.is_empty() {
            self.document.sections.push(finished);
        }
    }
}
