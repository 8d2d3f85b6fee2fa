//! The layout of `.deriv` text: titles, comments, and where each statement begins and ends.

use pest::Parser;

use super::{Formula, Item, Mapped, Section};
use crate::span::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/line.pest"]
struct Grammar;

/// The statement that is being collected.
struct Open {
    text: Mapped,
    has_keyword: bool,
    brackets: isize,
    awaits_operand: bool,
    /// Whether a pasted display ended since its last line, so that only a relation sign continues it.
    is_past_boundary: bool,
}

/// The sections of `.deriv` text. The first holds what stands before any title, and may be empty.
pub fn read_deriv(source: &Mapped) -> Vec<Section> {
    let mut sections = vec![Section::default()];
    let mut open: Option<Open> = None;
    let mut start = 0;
    for line in source.text().split_inclusive(['\n', '\r']) {
        let offset = start;
        start += line.len();
        if line == "\n" && source.text()[..offset].ends_with('\r') {
            continue;
        }
        let line = line.trim_end_matches(['\n', '\r']);
        let tokens: Vec<_> = Grammar::parse(Rule::line, line)
            .into_iter()
            .flatten()
            .filter(|token| token.as_rule() != Rule::EOI)
            .collect();
        let is_content = |rule: &Rule| !matches!(rule, Rule::boundary | Rule::comment);
        let rules = || tokens.iter().map(|token| token.as_rule());
        let (first, last) = (rules().find(is_content), rules().rfind(is_content));
        let is_blank = line
            .chars()
            .all(|character| character.is_whitespace() || character == '\u{feff}');
        let continues = open.as_ref().is_some_and(|open| match first {
            _ if is_blank => false,
            Some(Rule::title | Rule::keyword) => false,
            None | Some(Rule::relation) => true,
            Some(Rule::operator)
                if open.has_keyword
                    && open.brackets == 0
                    && rules().any(|rule| rule == Rule::relation)
                    && line.trim_start().starts_with(['-', '−']) =>
            {
                false
            }
            Some(Rule::operator)
                if !open.is_past_boundary && rules().next() != Some(Rule::boundary) =>
            {
                true
            }
            _ => open.awaits_operand || open.brackets > 0,
        });
        if !continues {
            close(&mut sections, open.take());
        }
        match first {
            Some(Rule::title) => {
                let title = line
                    .split(" %")
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches(|character: char| {
                        character == '#'
                            || !character.is_alphanumeric() && !character.is_ascii_graphic()
                    });
                sections.push(Section {
                    title: title.trim().to_owned(),
                    items: Vec::new(),
                });
            }
            None => open.iter_mut().for_each(|open| {
                open.is_past_boundary |= rules().any(|rule| rule == Rule::boundary)
            }),
            Some(first) => {
                let new = || Open {
                    text: Mapped::default(),
                    has_keyword: first == Rule::keyword,
                    brackets: 0,
                    awaits_operand: false,
                    is_past_boundary: false,
                };
                let open = open.get_or_insert_with(new);
                let end = tokens
                    .iter()
                    .find(|token| token.as_rule() == Rule::comment)
                    .map_or(line.len(), |comment| comment.as_span().start());
                open.text
                    .push_slice(source, Span::new(offset, offset + end));
                open.text
                    .push_replacement("\n", source.origin(Span::new(offset + end, offset + end)));
                open.brackets += rules()
                    .map(|rule| isize::from(rule == Rule::open) - isize::from(rule == Rule::close))
                    .sum::<isize>();
                let is_superscript = line[..end]
                    .trim_end()
                    .trim_end_matches(['+', '-', '*'])
                    .ends_with(['^', '_']);
                open.awaits_operand =
                    matches!(last, Some(Rule::relation | Rule::operator)) && !is_superscript;
                open.is_past_boundary =
                    rules().rfind(|rule| *rule != Rule::comment) == Some(Rule::boundary);
            }
        }
    }
    close(&mut sections, open);
    sections
}

fn close(sections: &mut [Section], open: Option<Open>) {
    if let (
        Some(section),
        Some(Open {
            text, has_keyword, ..
        }),
    ) = (sections.last_mut(), open)
    {
        section.items.push(if has_keyword {
            Item::Statement(text)
        } else {
            Item::Formula(Formula {
                text,
                is_display: true,
                skip: None,
            })
        });
    }
}
