//! Finds the formulas, headings and prose that a Typst file shows.

use typst_syntax::{SyntaxKind, ast};

use super::evaluator::Evaluator;
use super::value::{Function, Setting, Value};
use crate::document::Mapped;
use crate::document::builder::Builder;
use crate::document::sectioning::Role;
use crate::notation::typst_syntax::Part;
use crate::span::Span;

/// The functions that draw their arguments or do not show them.
const UNREAD_CALLS: [&str; 7] = [
    "canvas",
    "diagram",
    "commutative-diagram",
    "hide",
    "raw",
    "metadata",
    "todo",
];

/// A longer body is not searched for content at each call.
const LONGEST_EMPTY_BODY: usize = 200;

pub struct Reader<'a, 'b> {
    pub(super) file: &'a Mapped,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) builder: &'a mut Builder<'b>,
    /// How many of the open calls pose a task or respond to one.
    open_blocks: usize,
    /// The label that follows the node that is being read. The first formula in the node takes it.
    pub(super) label: Option<String>,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(file: &'a Mapped, evaluator: Evaluator<'a>, builder: &'a mut Builder<'b>) -> Self {
        Reader {
            file,
            evaluator,
            builder,
            open_blocks: 0,
            label: None,
        }
    }

    pub fn read(&mut self, part: Part) {
        use SyntaxKind::*;
        self.evaluator.begin();
        match part.kind() {
            Text | SmartQuote | Shorthand => self.builder.words(part.text()),
            Space if part.text().contains('\n') => self.builder.words("\n"),
            Space | Linebreak => self.builder.words(" "),
            Parbreak => self.builder.end_paragraph(),
            LineComment | BlockComment => self.comment(part),
            Ref => self
                .builder
                .citation(part.node.cast().map_or("", ast::Ref::target)),
            Raw => self.raw(part),
            Heading => self.heading(part),
            ListItem | EnumItem | TermItem => {
                self.builder.item();
                self.children(part);
            }
            Equation => self.equation(part),
            Ident | FieldAccess if part.is_embedded => self.show(part),
            FuncCall => self.call(part),
            LetBinding => self.definition(part),
            ModuleImport | SetRule => {
                if let Err(limit) = self.evaluator.statement(part) {
                    self.builder.error(limit.at(self.evaluator.origin(part)));
                }
            }
            Conditional => match self.evaluator.chosen_branch(part) {
                Ok(Some(branch)) => branch.into_iter().for_each(|branch| self.read(branch)),
                _ => self.children(part),
            },
            ForLoop | WhileLoop => self.repetition(part),
            Binary | DestructAssignment => {
                self.evaluator.forget_target(part);
                self.children(part);
            }
            ContentBlock | CodeBlock => self.scoped(|this| this.children(part)),
            ShowRule | Closure => {}
            _ => self.children(part),
        }
    }

    fn children(&mut self, parent: Part) {
        let mut later = parent.parts().peekable();
        for child in parent.children() {
            later.next_if(|next| next.span().start <= child.span().start);
            let can_be_labelled =
                matches!(child.kind(), SyntaxKind::Equation | SyntaxKind::FuncCall);
            let label = later.peek().and_then(|next| next.node.cast::<ast::Label>());
            if let Some(label) = label.filter(|_| can_be_labelled) {
                self.label = Some(label.get().to_owned());
                self.read(child);
                self.label = None;
            } else {
                self.read(child);
            }
        }
    }

    fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        self.evaluator.scopes.push(Default::default());
        read(self);
        self.evaluator.scopes.pop();
    }

    fn heading(&mut self, heading: Part) {
        let body = heading.find(SyntaxKind::Markup).map(Part::span);
        let title = &self.file.text()[body.unwrap_or_default().range()];
        self.builder
            .begin(Role::of_heading(title), title, self.open_blocks > 0);
        self.children(heading);
    }

    fn raw(&mut self, raw: Part) {
        let language = raw
            .find(SyntaxKind::RawLang)
            .filter(|name| name.text() == "deriv");
        if let Some((language, closer)) = language.zip(raw.parts().last()) {
            let body = Span::new(language.span().end, closer.span().start);
            self.builder.block(self.file.slice(body));
        }
    }

    /// A formula is shown where its name is used. Longer content is read here, once.
    fn definition(&mut self, binding: Part) {
        let is_formula = match self.evaluator.definition(binding) {
            Value::Content(content) => content.setting != Setting::Text,
            _ => false,
        };
        if let Some(value) = binding.parts().nth(3).filter(|_| !is_formula) {
            self.read(value);
        }
    }

    /// The body is read once, and knows nothing of what changes from round to round.
    fn repetition(&mut self, repetition: Part) {
        self.evaluator.forget_assigned(repetition);
        self.scoped(|this| {
            if let Some(pattern) = repetition
                .parts()
                .nth(1)
                .filter(|_| repetition.kind() == SyntaxKind::ForLoop)
            {
                this.evaluator.bind_pattern(pattern, Value::Unknown);
            }
            this.children(repetition);
        });
    }

    fn call(&mut self, call: Part) {
        let Some((callee, arguments)) = call.callee_and_arguments() else {
            return;
        };
        let name = callee
            .subject_and_field()
            .map_or(callee.text(), |(_, field)| field);
        let body = self.body_of(callee);
        if UNREAD_CALLS.contains(&name) || body == Some(Body::Empty) {
            return;
        }
        if body == Some(Body::Formula) {
            return self.show(call);
        }
        if let ("ref", Some(label)) = (name, arguments.find(SyntaxKind::Label)) {
            return self
                .builder
                .citation(label.node.cast().map_or("", ast::Label::get));
        }
        let role = if name == "heading" {
            Some(Role::Statement)
        } else {
            Role::of_environment(name)
        };
        let Some(role) = role else {
            return self.children(call);
        };
        self.label = None;
        self.builder.begin(role, name, self.open_blocks > 0);
        self.open_blocks += 1;
        self.children(call);
        self.open_blocks -= 1;
        self.builder.end_block();
    }

    /// What the author's function of this name consists of.
    fn body_of(&self, callee: Part) -> Option<Body> {
        let Value::Function(function, _) = self.evaluator.defined(callee.text())? else {
            return None;
        };
        let Function::Closure { node, .. } = &**function else {
            return None;
        };
        let body = node.children().next_back()?;
        let is_block = matches!(
            body.kind(),
            SyntaxKind::CodeBlock | SyntaxKind::ContentBlock
        );
        let holds_nothing = |inside: Part| inside.parts().next().is_none();
        let is_empty = is_block
            && body.len() <= LONGEST_EMPTY_BODY
            && Part::root(body).parts().nth(1).is_some_and(holds_nothing);
        match body.kind() {
            SyntaxKind::Equation => Some(Body::Formula),
            kind if kind == SyntaxKind::None || is_empty => Some(Body::Empty),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    Empty,
    Formula,
}
