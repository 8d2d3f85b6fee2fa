//! Estimates how deep the grammar would recurse, so that a text can be refused before it overflows the stack.

use super::parse::first_token;
use super::standard::{self, Role};
use super::symbols::symbol;

/// A command and the braces of its argument count one each, and make one level.
const COUNTS_PER_LEVEL: usize = 2;
/// Round brackets recurse only in typed exponents, and cheaply.
const ROUND_BRACKETS_PER_COUNT: usize = 4;
/// After so many commands in a row, an operator may be only one of their arguments, and does not end the run.
const LONG_RUN: usize = 50;

pub(super) fn nesting(text: &str) -> usize {
    let (mut depth, mut deepest, mut rest) = (Depth::default(), 0, text);
    while !rest.is_empty() {
        let token = first_token(rest);
        rest = &rest[token.len()..];
        depth.pass(token);
        deepest = deepest.max(depth.count());
    }
    deepest / COUNTS_PER_LEVEL
}

#[derive(Default)]
struct Depth {
    /// The commands in a row so far. Each may be the argument of the one before.
    run: usize,
    /// For each open group, the run that led to it.
    outer_runs: Vec<usize>,
    /// What the open groups and their runs count together.
    outer: usize,
    round_brackets: usize,
}

impl Depth {
    fn count(&self) -> usize {
        self.outer + self.run + self.round_brackets / ROUND_BRACKETS_PER_COUNT
    }

    fn pass(&mut self, token: &str) {
        match token {
            "{" | r"\begin" => {
                self.outer_runs.push(self.run);
                self.outer += self.run + 1;
                self.run = 0;
            }
            "}" | r"\end" => {
                self.run = self.outer_runs.pop().unwrap_or(0);
                self.outer = self.outer.saturating_sub(self.run + 1);
            }
            "(" => {
                self.round_brackets += 1;
                self.end_run();
            }
            ")" => {
                self.round_brackets = self.round_brackets.saturating_sub(1);
                self.end_run();
            }
            "+" | "-" | "=" | "&" | "," | "<" | ">" | r"\\" | r"\cdot" => self.end_run(),
            _ if may_take_argument(token) => self.run += 1,
            _ => {}
        }
    }

    fn end_run(&mut self) {
        if self.run < LONG_RUN {
            self.run = 0;
        }
    }
}

fn may_take_argument(token: &str) -> bool {
    let is_word = token.strip_prefix('\\').is_some_and(|name| name.len() > 1);
    let is_ignored =
        || standard::command(token).is_some_and(|command| command.role == Role::Ignored);
    is_word && symbol(token).is_none() && !is_ignored()
}
