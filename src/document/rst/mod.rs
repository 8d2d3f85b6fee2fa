//! Reads reStructuredText, as Docutils and Sphinx do.
//!
//! Only what hides text or holds formulas is told apart. No Rust parser of the format keeps the places of its nodes.

mod directives;
mod equations;
mod inline;
mod lines;

use rustc_hash::FxHashSet;

pub use self::equations::{LABEL_OPTIONS, display, option};
use self::lines::{Line, Lines};
use super::Mapped;
use super::builder::Builder;
use super::delimiters::Host;
use super::sectioning::Role;

#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// Whether text in backticks without a role is a formula.
    pub is_math_default: bool,
    /// Whether nothing is shown, so that only definitions count.
    pub is_hidden: bool,
}

pub fn read(file: &Mapped, settings: Settings, builder: &mut Builder) {
    let mut reader = Reader {
        file,
        lines: Lines::new(file.text()),
        builder,
        settings,
        math_roles: FxHashSet::from_iter(["math"]),
        open_blocks: Vec::new(),
    };
    while let Some(line) = reader.lines.next() {
        if line.is_blank() {
            reader.builder.end_paragraph();
        } else {
            reader.close_blocks(line.column);
            reader.block(line);
        }
    }
}

struct Reader<'a, 'b> {
    file: &'a Mapped,
    lines: Lines<'a>,
    builder: &'a mut Builder<'b>,
    settings: Settings,
    math_roles: FxHashSet<&'a str>,
    /// The columns of the open directives that pose a task or respond to one.
    open_blocks: Vec<usize>,
}

impl<'a> Reader<'a, '_> {
    /// Reads the block that starts with this line.
    fn block(&mut self, mut line: Line<'a>) {
        let may_be_title = !line.is_rule() && line.explicit_markup().is_none();
        if may_be_title && self.lines.next_if(|next| next.underlines(line)).is_some() {
            self.begin(Role::of_heading(line.content), line.content);
            return self.inline(line.span());
        }
        while let Some(content) = line.item() {
            self.builder.item();
            line = content;
        }
        if let Some(markup) = line.explicit_markup() {
            self.explicit_markup(markup, line.column);
        } else if line.content.starts_with(">>>") {
            self.lines.run(|line| !line.is_blank());
        } else if line.is_rule() || line.is_blank() {
            self.builder.end_paragraph();
        } else if line.is_table_border() {
            self.table();
        } else {
            self.paragraph(line);
        }
    }

    fn begin(&mut self, role: Role, title: &str) {
        if !self.settings.is_hidden {
            self.builder
                .begin(role, title, !self.open_blocks.is_empty());
        }
    }

    fn close_blocks(&mut self, column: usize) {
        while self.open_blocks.pop_if(|open| *open >= column).is_some() {
            self.builder.end_block();
        }
    }

    /// A formula that went on into the next line would take in the other cells of its row.
    fn table(&mut self) {
        for row in self.lines.run(|line| !line.is_blank()) {
            self.inline(row.span());
            self.builder.end_paragraph();
        }
    }

    /// Authors often leave out the blank line before a directive, so one ends a paragraph here.
    fn paragraph(&mut self, first: Line<'a>) {
        let rest = self.lines.run(|line| {
            let starts_block = line.explicit_markup().is_some()
                || (line.item().is_some() && line.column < first.column);
            !line.is_blank() && !starts_block
        });
        self.inline(first.span_with(&rest));
        self.builder.words("\n");
        let last = rest.last().unwrap_or(&first);
        if last.content.ends_with("::") {
            self.pass_literal_block(last.column);
        }
    }

    /// A literal block is indented, or each of its lines starts with the same sign.
    fn pass_literal_block(&mut self, column: usize) {
        if self
            .lines
            .indented(column)
            .iter()
            .all(|line| line.is_blank())
            && let Some(first) = self.lines.peek().filter(|line| line.column == column)
            && let Some(sign) = first
                .content
                .chars()
                .next()
                .filter(char::is_ascii_punctuation)
        {
            self.lines.run(|line| line.content.starts_with(sign));
        }
        self.builder.end_paragraph();
    }

    fn formula(&mut self, text: Mapped, is_display: bool) {
        if self.settings.is_hidden {
            self.builder.hidden_formula(text, Host::Markdown);
        } else {
            self.builder.formula(text, is_display, Host::Markdown);
        }
    }
}
