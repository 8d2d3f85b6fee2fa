//! Substitutes macros in one formula.
//!
//! An argument keeps its own place in the file, and text from a body maps to the whole call.

use rustc_hash::FxHashMap;

use super::arguments::{Argument, Arguments, Token};
use super::{Macro, Macros};
use crate::document::limits::{self, Limit};
use crate::document::{Mapped, tex};
use crate::span::Span;

/// A body, with what its `#1`, `#2`, .. stand for.
pub type Call<'a> = (&'a str, Vec<Argument<'a>>);

pub fn expand(formula: &Mapped, macros: &Macros, budget: &mut usize) -> Result<Mapped, Limit> {
    let token = |(at, text): (usize, _)| Token {
        text,
        span: Span::new(at, at + str::len(text)),
        depth: 0,
        is_final: false,
    };
    let mut input: Vec<Token> = tex::tokens(formula.text()).map(token).collect();
    input.reverse();
    let (allowance, limit) = if *budget < limits::FORMULA_EXPANSION_BYTES {
        (*budget, Limit::FileExpansion)
    } else {
        (limits::FORMULA_EXPANSION_BYTES, Limit::FormulaExpansion)
    };
    let mut expander = Expander {
        macros,
        input,
        output: Output::default(),
        allowance,
        limit,
    };
    let outcome = expander.run();
    *budget -= allowance - expander.allowance;
    outcome.map(|()| expander.output.mapped(formula))
}

struct Expander<'a> {
    macros: &'a Macros,
    /// The next token is the last.
    input: Vec<Token<'a>>,
    output: Output<'a>,
    allowance: usize,
    /// What to blame when the allowance runs out.
    limit: Limit,
}

impl<'a> Expander<'a> {
    fn run(&mut self) -> Result<(), Limit> {
        while let Some(token) = self.input.pop() {
            if token.is_final || !token.text.starts_with('\\') || !self.expand_command(token)? {
                self.output.push(token);
            }
        }
        Ok(())
    }

    /// Replaces a call in the input with its expansion, if the command is a macro that has its arguments.
    fn expand_command(&mut self, command: Token<'a>) -> Result<bool, Limit> {
        let mut arguments = Arguments {
            rest: &self.input,
            cost: 0,
        };
        let meaning = meaning(self.macros, command.text, &mut arguments);
        let call = match meaning {
            Some(Macro::Template(template)) => arguments
                .for_parameters(&template.parameters)
                .map(|arguments| (template.body.as_str(), arguments)),
            Some(Macro::Primitive(name)) => Some((name.as_str(), Vec::new())),
            Some(Macro::Variadic(read)) => read(&mut arguments),
            Some(Macro::Switch(Some(true))) => Some(("\\iftrue", Vec::new())),
            Some(Macro::Switch(Some(false))) => Some(("\\iffalse", Vec::new())),
            Some(Macro::Opaque | Macro::Switch(None) | Macro::Hidden) | None => None,
        };
        let (unread, cost) = (arguments.rest.len(), arguments.cost);
        self.spend(cost)?;
        let Some(call) = call else { return Ok(false) };
        if command.depth == limits::MACRO_DEPTH {
            return Err(Limit::MacroDepth);
        }
        let span = self
            .input
            .drain(unread..)
            .fold(command.span, |span, token| span.join(token.span));
        let is_final = matches!(meaning, Some(Macro::Primitive(_)));
        let model = Token {
            text: "",
            span,
            depth: command.depth + 1,
            is_final,
        };
        let expansion = self.substitute(call, model)?;
        // A lone token needs no braces, and may be waiting for arguments of its own.
        let is_several = self.output.awaited > 0 && expansion.len() > 1;
        // TeX expands what follows a script sign before it takes one character of it.
        let needs_braces = is_several
            && !(self.output.ends_in_script_sign()
                && expansion[0].text.starts_with(char::is_alphanumeric));
        self.input
            .extend(needs_braces.then_some(Token { text: "}", ..model }));
        self.input.extend(expansion.into_iter().rev());
        self.input
            .extend(needs_braces.then_some(Token { text: "{", ..model }));
        Ok(true)
    }

    fn substitute(
        &mut self,
        (body, arguments): Call<'a>,
        model: Token<'a>,
    ) -> Result<Vec<Token<'a>>, Limit> {
        self.spend(body.len() + 1)?;
        let lexed = |text: &'a str| tex::tokens(text).map(move |(_, text)| Token { text, ..model });
        let (mut expansion, mut body) = (Vec::new(), lexed(body).peekable());
        while let Some(token) = body.next() {
            let number = body
                .peek()
                .filter(|_| token.text == "#")
                .and_then(|digit| digit.text.parse::<usize>().ok());
            let Some(argument) = number.and_then(|number| arguments.get(number.checked_sub(1)?))
            else {
                expansion.push(token);
                continue;
            };
            body.next();
            match argument {
                Argument::Given(tokens) => {
                    self.spend(tokens.iter().map(|token| token.text.len()).sum())?;
                    expansion.extend(tokens.iter().rev());
                }
                Argument::Supplied(text) => {
                    self.spend(text.len())?;
                    expansion.extend(lexed(text));
                }
            }
        }
        Ok(expansion)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Limit> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or(self.limit)?;
        Ok(())
    }
}

fn meaning<'a>(macros: &'a Macros, command: &str, arguments: &mut Arguments) -> Option<&'a Macro> {
    if !matches!(command, "\\begin" | "\\end") {
        return macros.get(command);
    }
    macros.environment(command, &arguments.group()?.text())
}

#[derive(Default)]
struct Output<'a> {
    tokens: Vec<Token<'a>>,
    /// How many arguments a script sign or a command such as `\frac` is still waiting for.
    awaited: usize,
    /// The same for each group around this one.
    awaited_outside: Vec<usize>,
}

impl<'a> Output<'a> {
    fn push(&mut self, token: Token<'a>) {
        let remaining = self.awaited.saturating_sub(1);
        self.awaited = match token.text {
            _ if token.is_blank() => self.awaited,
            "{" => {
                self.awaited_outside.push(remaining);
                0
            }
            "}" => self.awaited_outside.pop().unwrap_or(0),
            text => remaining + arity(text),
        };
        self.tokens.push(token);
    }

    fn ends_in_script_sign(&self) -> bool {
        let last = self.tokens.iter().rfind(|token| !token.is_blank());
        last.is_some_and(|last| matches!(last.text, "^" | "_"))
    }

    fn mapped(&self, formula: &Mapped) -> Mapped {
        let are_one_run = |left: &Token, right: &Token| match (left.depth, right.depth) {
            (0, 0) => left.span.end == right.span.start,
            (0, _) | (_, 0) => false,
            _ => left.span == right.span && !would_glue(left, right),
        };
        let (mut mapped, mut previous, mut origins) =
            (Mapped::default(), None, FxHashMap::default());
        for run in self.tokens.chunk_by(are_one_run) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            if previous
                .replace(last)
                .is_some_and(|previous| would_glue(previous, first))
            {
                mapped.push_replacement(
                    " ",
                    formula.origin(Span::new(first.span.start, first.span.start)),
                );
            }
            if first.depth == 0 {
                mapped.push_slice(formula, first.span.join(last.span));
            } else {
                let origin = *origins
                    .entry(first.span)
                    .or_insert_with(|| formula.origin(first.span));
                mapped.push_replacement(
                    &run.iter().map(|token| token.text).collect::<String>(),
                    origin,
                );
            }
        }
        mapped
    }
}

fn would_glue(left: &Token, right: &Token) -> bool {
    tex::is_control_word(left.text)
        && right
            .text
            .starts_with(|first: char| first.is_ascii_alphabetic())
}

/// How many arguments of a standard command may be written without braces.
fn arity(token: &str) -> usize {
    match token {
        "\\frac" | "\\dfrac" | "\\tfrac" | "\\cfrac" | "\\nicefrac" | "\\binom" | "\\dbinom"
        | "\\tbinom" => 2,
        "^" | "_" | "\\sqrt" | "\\hat" | "\\widehat" | "\\bar" | "\\overline" | "\\tilde"
        | "\\widetilde" | "\\vec" | "\\dot" | "\\ddot" | "\\mathbf" | "\\mathrm" | "\\mathcal"
        | "\\boldsymbol" | "\\bm" => 1,
        _ => 0,
    }
}
