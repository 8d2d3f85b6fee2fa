//! The blocks that start with `..`: directives, comments, targets and footnotes.

use super::Reader;
use super::equations::{LABEL_OPTIONS, display, option};
use super::lines::Line;
use crate::document::Mapped;
use crate::document::includes::{Entry, Include, Kind, Outline};
use crate::document::sectioning::Role;
use crate::span::Span;

/// The directives whose content is not prose: code, drawings and lists of names.
const LITERAL_DIRECTIVES: &str = "code code-block sourcecode literalinclude parsed-literal highlight doctest testcode
    testoutput testsetup testcleanup ipython jupyter-execute jupyter-input jupyter-output nbinput nboutput plot graphviz
    graph digraph tikz mermaid uml prompt console productionlist toctree index image meta
    autosummary bibliography todo";

/// A directive, up to the end of its options.
struct Directive<'a> {
    name: &'a str,
    column: usize,
    /// The lines from its name to its first option.
    argument: Vec<Line<'a>>,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Directive<'a> {
    fn option(&self, names: &[&str]) -> Option<&'a str> {
        let found = self.options.iter().find(|(name, _)| names.contains(name));
        found.map(|(_, value)| *value)
    }

    fn first_line(&self) -> Line<'a> {
        self.argument[0]
    }
}

impl<'a> Reader<'a, '_> {
    /// `markup` follows the `..` in this column.
    pub(super) fn explicit_markup(&mut self, markup: Line<'a>, column: usize) {
        if let Some((name, argument)) = markup.directive() {
            let directive = self.opening(name, argument, column);
            self.directive(&directive);
        } else if markup.content.starts_with('[') {
            self.paragraph(markup);
        } else if !markup.is_blank() || self.lines.peek().is_some_and(|next| !next.is_blank()) {
            let comment = markup.span_with(&self.lines.indented(column));
            self.builder.comment(self.file, comment, comment);
        }
    }

    fn opening(&mut self, name: &'a str, first: Line<'a>, column: usize) -> Directive<'a> {
        let is_inside = |line: Line| line.column > column && !line.is_blank();
        let is_option = |line: Line| {
            let value = option(line.content).map(|(_, value)| value);
            is_inside(line) && value.is_some_and(|value| !value.starts_with('`'))
        };
        let mut argument = vec![first];
        if name.eq_ignore_ascii_case("math") {
            argument.extend(self.lines.run(|line| is_inside(line) && !is_option(line)));
        }
        let options = self.lines.run(is_option);
        Directive {
            name,
            column,
            argument,
            options: options
                .iter()
                .filter_map(|line| option(line.content))
                .collect(),
        }
    }

    fn directive(&mut self, directive: &Directive<'a>) {
        let argument = directive.first_line();
        match &*directive.name.to_ascii_lowercase() {
            "math" => self.equations(directive),
            "code" | "code-block" | "sourcecode" if argument.content == "deriv" => {
                let body = self.body(directive, &[]);
                self.builder.block(body);
            }
            "raw" => {
                let entries = Outline::of_header(self.body(directive, &[]).text()).entries;
                self.follow(entries, argument.span());
            }
            "include" if directive.option(&["literal", "code"]).is_none() => {
                let file = Include::new(argument.content, Kind::Asset);
                self.follow(vec![Entry::Includes(vec![file])], argument.span());
            }
            "default-role" => self.settings.is_math_default = self.is_math_role(argument.content),
            "role" => self
                .math_roles
                .extend(argument.content.strip_suffix("(math)")),
            name if LITERAL_DIRECTIVES.split_whitespace().any(|own| own == name) => {
                self.lines.indented(directive.column);
            }
            _ => self.container(directive),
        }
    }

    /// Opens a directive whose content is read as the text around it is.
    fn container(&mut self, directive: &Directive<'a>) {
        let title = directive.first_line();
        let kind = match directive.name {
            "admonition" | "topic" | "dropdown" | "container" | "rubric" => {
                title.content.split_whitespace().next().unwrap_or_default()
            }
            name => name,
        };
        if let Some(role) = Role::of_environment(kind) {
            self.begin(
                role,
                if title.is_blank() {
                    kind
                } else {
                    title.content
                },
            );
            self.open_blocks.push(directive.column);
        }
        self.inline(title.span());
        self.builder.words("\n");
    }

    fn equations(&mut self, directive: &Directive<'a>) {
        let body = self.body(directive, &directive.argument);
        if directive.option(&["nowrap", "no-wrap"]).is_some() && !self.settings.is_hidden {
            return self.builder.wrapped_formula(body);
        }
        self.formula(display(body, directive.option(&LABEL_OPTIONS)), true);
    }

    /// These lines and then the content of a directive, as they stand in the file.
    fn body(&mut self, directive: &Directive, argument: &[Line]) -> Mapped {
        let mut body = Mapped::default();
        for lines in [argument, &self.lines.indented(directive.column)] {
            if let Some((first, later)) = lines.split_first() {
                let span = first.span_with(later);
                let end = self.file.origin(span).end;
                body.push_slice(self.file, span);
                body.push_replacement("\n", Span::new(end, end));
            }
        }
        body
    }

    fn follow(&mut self, entries: Vec<Entry>, place: Span) {
        for entry in entries {
            self.builder.follow(entry, true, self.file.origin(place));
        }
    }
}
