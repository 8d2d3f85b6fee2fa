//! TeX's `\if .. \else .. \fi`. A branch is hidden only when its test is sure to fail; otherwise both are read.

use super::Mapped;
use super::macros::{Macro, Macros};
use super::tex::Cursor;
use crate::span::Span;

/// The conditionals of TeX and e-TeX.
const PRIMITIVES: &str = r"\if \ifcase \ifcat \ifcsname \ifdefined \ifdim \ifeof \iffalse \iffontchar \ifhbox \ifhmode
    \ifinner \ifmmode \ifnum \ifodd \iftrue \ifvbox \ifvmode \ifvoid \ifx";
/// Commands that no `\fi` closes, although a brace need not follow them.
const LOOKALIKES: &str =
    r"\iff \ifdef \ifundef \ifdefempty \ifdefequal \ifdefmacro \ifdefstring \ifdefvoid";

#[derive(Clone, Hash)]
pub enum Mark {
    If { test: Test, is_negated: bool },
    Else,
    Fi,
}

#[derive(Clone, Hash)]
pub enum Test {
    Known(bool),
    Unknown,
    /// A command that `\newif` may have made. With a brace after it, it may as well be a macro that no `\fi` closes.
    Switch {
        command: String,
        is_braced: bool,
    },
}

impl Mark {
    /// The mark that `command`, just read, begins.
    pub fn read(cursor: &mut Cursor, command: &str) -> Option<Mark> {
        match command {
            "\\else" => Some(Mark::Else),
            "\\fi" => Some(Mark::Fi),
            "\\unless" => cursor.attempt(|cursor| {
                let command = cursor.skip_blanks().token();
                Test::read(cursor, command).map(|test| Mark::If {
                    test,
                    is_negated: true,
                })
            }),
            _ => Test::read(cursor, command).map(|test| Mark::If {
                test,
                is_negated: false,
            }),
        }
    }
}

impl Test {
    fn read(cursor: &mut Cursor, command: &str) -> Option<Test> {
        if !command.starts_with("\\if") || is_listed(LOOKALIKES, command) {
            return None;
        }
        let outcome = match command {
            "\\iftrue" => Some(true),
            "\\iffalse" => Some(false),
            "\\if" => cursor.attempt(compare_characters),
            "\\ifnum" => cursor.attempt(compare_numbers),
            "\\ifx" | "\\ifdefined" => {
                // The operands are only named, so an `\iftrue` or an `\input` among them does nothing.
                for _ in 0..if command == "\\ifx" { 2 } else { 1 } {
                    cursor.attempt(|cursor| cursor.skip_blanks().token().strip_prefix('\\'));
                }
                None
            }
            _ if is_primitive(command) => None,
            _ => {
                let (command, is_braced) = (command.to_owned(), is_braced(cursor.rest()));
                return Some(Test::Switch { command, is_braced });
            }
        };
        Some(outcome.map_or(Test::Unknown, Test::Known))
    }
}

/// The `0` and the space of `\if0 `, or two digits.
fn compare_characters(cursor: &mut Cursor) -> Option<bool> {
    let (first, second) = (cursor.skip_blanks().token(), cursor.token());
    let is_digit = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
    (is_digit(first) && (is_digit(second) || second.trim().is_empty())).then_some(first == second)
}

fn compare_numbers(cursor: &mut Cursor) -> Option<bool> {
    let number = |cursor: &mut Cursor| {
        let digits = cursor.skip_blanks().rest();
        let length = digits.bytes().take_while(u8::is_ascii_digit).count();
        cursor.at += length;
        digits[..length].parse::<u32>().ok()
    };
    let (left, sign, right) = (
        number(cursor)?,
        cursor.skip_blanks().token(),
        number(cursor)?,
    );
    match sign {
        "<" => Some(left < right),
        "=" => Some(left == right),
        ">" => Some(left > right),
        _ => None,
    }
}

fn is_listed(list: &str, command: &str) -> bool {
    list.split_whitespace().any(|listed| listed == command)
}

fn is_primitive(command: &str) -> bool {
    is_listed(PRIMITIVES, command)
}

fn is_braced(rest: &str) -> bool {
    rest.trim_start_matches(' ').starts_with('{')
}

/// Whether a command, with the text after it, looks like the test of a `\newif`.
pub fn looks_like_switch(command: &str, rest: &str) -> bool {
    command.starts_with("\\if")
        && !is_primitive(command)
        && !is_listed(LOOKALIKES, command)
        && !is_braced(rest)
}

/// The conditionals that are open at some place.
#[derive(Default)]
pub struct Branches {
    /// Whether the present branch of each is taken, if that is known.
    open: Vec<Option<bool>>,
    hidden: usize,
    undecided: usize,
}

impl Branches {
    pub fn is_hidden(&self) -> bool {
        self.hidden > 0
    }

    /// Whether TeX is sure to come here.
    pub fn is_sure(&self) -> bool {
        self.hidden + self.undecided == 0
    }

    /// Takes a mark, and tells whether it belongs to a conditional whose outcome is known.
    pub fn follow(&mut self, mark: &Mark, macros: &Macros) -> bool {
        let is_taken = match mark {
            Mark::Fi => return self.pop().flatten().is_some(),
            Mark::Else => match self.pop() {
                Some(was_taken) => was_taken.map(|was_taken| !was_taken),
                None => return false,
            },
            Mark::If { test, is_negated } => {
                let outcome = match test {
                    Test::Known(outcome) => Some(*outcome),
                    Test::Unknown => None,
                    Test::Switch { command, is_braced } => match macros.get(command) {
                        Some(Macro::Switch(state)) => *state,
                        _ if *is_braced => return false,
                        _ => None,
                    },
                };
                outcome.map(|outcome| outcome != *is_negated)
            }
        };
        self.push(is_taken);
        is_taken.is_some()
    }

    /// Moves to the end of a hidden branch, and gives its place. One that has no end hides nothing.
    pub fn pass_hidden(&mut self, cursor: &mut Cursor) -> Option<Span> {
        self.is_hidden().then_some(())?;
        let start = cursor.at;
        // A macro that is taken for a conditional must not hide the rest of the file.
        let end = [true, false]
            .into_iter()
            .find_map(|nests| cursor.attempt(|cursor| skip_branch(cursor, nests)));
        if end.is_none() {
            self.pop();
            self.push(None);
        }
        end.map(|()| cursor.since(start))
    }

    fn push(&mut self, is_taken: Option<bool>) {
        self.hidden += usize::from(is_taken == Some(false));
        self.undecided += usize::from(is_taken.is_none());
        self.open.push(is_taken);
    }

    fn pop(&mut self) -> Option<Option<bool>> {
        let was_taken = self.open.pop()?;
        self.hidden -= usize::from(was_taken == Some(false));
        self.undecided -= usize::from(was_taken.is_none());
        Some(was_taken)
    }
}

/// Moves up to the `\else` or `\fi` that ends a branch.
fn skip_branch(cursor: &mut Cursor, nests: bool) -> Option<()> {
    let mut depth = 0_usize;
    loop {
        match cursor.token_at(|byte| matches!(byte, b'\\' | b'%'))? {
            (_, "%") => cursor.skip_line(),
            (_, "\\newif") => drop(cursor.skip_blanks().token()),
            (start, "\\fi" | "\\else") if depth == 0 => {
                cursor.at = start;
                return Some(());
            }
            (_, "\\fi") => depth -= 1,
            (_, command) if nests && command.starts_with("\\if") => {
                depth +=
                    usize::from(is_primitive(command) || looks_like_switch(command, cursor.rest()))
            }
            _ => {}
        }
    }
}

/// An expanded formula without its hidden branches, and without the marks of the conditionals that are decided.
pub fn shown(formula: Mapped) -> Mapped {
    if !formula.text().contains("\\if") {
        return formula;
    }
    let (mut cursor, mut edits) = (Cursor::new(formula.text()), Vec::new());
    let (mut branches, macros) = (Branches::default(), Macros::default());
    while !cursor.is_exhausted()
        && let Some((start, command)) = cursor.token_at(|byte| byte == b'\\')
    {
        let command = if command == "\\ifmmode" {
            "\\iftrue"
        } else {
            command
        };
        if Mark::read(&mut cursor, command).is_some_and(|mark| branches.follow(&mark, &macros))
            && (!branches.is_hidden() || branches.pass_hidden(&mut cursor).is_some())
        {
            edits.push((cursor.since(start), " "));
        }
    }
    formula.edited(&edits)
}
