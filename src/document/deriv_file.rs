//! The layout of `.deriv` text: titles, comments, and where each statement begins and ends.

use pest::Parser;
use pest::iterators::Pair;

use super::directive::{Directive, directives};
use super::{Formula, Item, Mapped, Section, Skip};
use crate::notation::{Kind, Latex, Notation, Opening, Operator};
use crate::span::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/ligatures.pest"]
#[grammar = "../grammar/line.pest"]
struct Grammar;

/// The sections of `.deriv` text. The first holds what stands before any title, and may be empty.
pub fn read_deriv(source: &Mapped) -> Vec<Section> {
    let mut sections = vec![Section::default()];
    let mut open: Option<Statement> = None;
    let mut lines = lines(source.text()).peekable();
    while let Some(line) = lines.next() {
        let heads_chain =
            !line.is_indented() && lines.peek().is_some_and(Line::starts_with_step_sign);
        if let Some(ended) =
            open.take_if(|statement| !statement.is_continued_by(&line, heads_chain))
        {
            ended.add_to(&mut sections);
        }
        match (line.content().next(), &mut open) {
            (Some(Token::Title), _) => sections.push(Section {
                title: line.title().to_owned(),
                ..Section::default()
            }),
            (Some(first), _) => open
                .get_or_insert_with(|| Statement::new(first))
                .push(&line, source),
            (None, Some(statement)) => statement.is_past_boundary |= line.ends_with_boundary(),
            (None, None) => {}
        }
        if let Some(section) = sections.last_mut() {
            section.skips.extend(line.skip(source));
        }
    }
    if let Some(ended) = open {
        ended.add_to(&mut sections);
    }
    sections
}

/// The statement or formula that is being collected.
#[derive(Default)]
struct Statement {
    text: Mapped,
    has_keyword: bool,
    open_brackets: isize,
    awaits_operand: bool,
    /// Whether a pasted display ended since its last line.
    is_past_boundary: bool,
}

impl Statement {
    fn new(first: &Token) -> Statement {
        Statement {
            has_keyword: matches!(first, Token::Keyword),
            ..Statement::default()
        }
    }

    fn is_continued_by(&self, line: &Line, heads_chain: bool) -> bool {
        let has_own_sign =
            line.has_step_sign() || (heads_chain && self.has_keyword && !self.awaits_operand);
        match line.content().next() {
            None => !line.is_blank(),
            Some(Token::Title | Token::Keyword) => false,
            Some(Token::Infix(first)) => self.takes(Opening::of(first, has_own_sign), line),
            Some(_) => self.takes(Opening::Operand, line),
        }
    }

    fn takes(&self, opening: Opening, line: &Line) -> bool {
        let is_unfinished = self.awaits_operand || self.open_brackets > 0;
        let is_new_display = self.is_past_boundary || line.starts_with_boundary();
        match opening {
            // A derivation that starts with a minus may follow its assumptions directly.
            Opening::NegativeEquation if self.has_keyword && self.open_brackets == 0 => false,
            // Only a relation sign reaches from one pasted display into the next.
            Opening::Operator | Opening::Minus | Opening::NegativeEquation => {
                is_unfinished || !is_new_display
            }
            Opening::Sign | Opening::Operand => opening.must_continue(is_unfinished),
        }
    }

    fn push(&mut self, line: &Line, source: &Mapped) {
        let end = line.start + line.code_length;
        self.text.push_slice(source, Span::new(line.start, end));
        self.text
            .push_replacement("\n", source.origin(Span::new(end, end)));
        self.open_brackets += line.bracket_balance();
        self.awaits_operand = matches!(line.content().next_back(), Some(Token::Infix(_)));
        self.is_past_boundary = line.ends_with_boundary();
    }

    fn add_to(self, sections: &mut [Section]) {
        let item = if self.has_keyword {
            Item::Statement(self.text)
        } else {
            Item::Formula(Formula {
                text: self.text,
                is_display: true,
                lead: String::new(),
            })
        };
        if let Some(section) = sections.last_mut() {
            section.items.push(item);
        }
    }
}

struct Line<'a> {
    text: &'a str,
    /// Its offset in the whole text.
    start: usize,
    /// The bytes before any comment.
    code_length: usize,
    tokens: Vec<Token>,
}

enum Token {
    Title,
    Keyword,
    /// The edge of a pasted display.
    Boundary,
    Open,
    Close,
    /// A step's sign, or an operator at which a long side is broken.
    Infix(Kind),
    Other,
}

/// A line ends at a line feed, a carriage return, or both.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    text.split_inclusive(['\n', '\r']).filter_map(move |line| {
        let start = end;
        end += line.len();
        let completes_break = line == "\n" && text[..start].ends_with('\r');
        (!completes_break).then(|| Line::new(line.trim_end_matches(['\n', '\r']), start))
    })
}

impl Line<'_> {
    fn new(text: &str, start: usize) -> Line<'_> {
        let (mut tokens, mut code_length) = (Vec::new(), text.len());
        for pair in Grammar::parse(Rule::line, text).into_iter().flatten() {
            match pair.as_rule() {
                Rule::comment => code_length = pair.as_span().start(),
                Rule::EOI => {}
                _ => tokens.push(Token::of(&pair)),
            }
        }
        Line {
            text,
            start,
            code_length,
            tokens,
        }
    }

    fn content(&self) -> impl DoubleEndedIterator<Item = &Token> {
        self.tokens
            .iter()
            .filter(|token| !matches!(token, Token::Boundary))
    }

    /// A line with a comment or a boundary is not blank.
    fn is_blank(&self) -> bool {
        self.text
            .chars()
            .all(|character| character.is_whitespace() || character == '\u{feff}')
    }

    fn starts_with_boundary(&self) -> bool {
        matches!(self.tokens.first(), Some(Token::Boundary))
    }

    fn ends_with_boundary(&self) -> bool {
        matches!(self.tokens.last(), Some(Token::Boundary))
    }

    fn has_step_sign(&self) -> bool {
        self.content()
            .any(|token| matches!(token, Token::Infix(kind) if kind.is_step_sign()))
    }

    fn starts_with_step_sign(&self) -> bool {
        matches!(self.content().next(), Some(Token::Infix(kind)) if kind.is_step_sign())
    }

    fn is_indented(&self) -> bool {
        self.text.starts_with(char::is_whitespace)
    }

    fn bracket_balance(&self) -> isize {
        let change = |token: &Token| match token {
            Token::Open => 1,
            Token::Close => -1,
            _ => 0,
        };
        self.content().map(change).sum()
    }

    /// A `skip` covers the steps of its line or, on a line of its own, the next step.
    fn skip(&self, source: &Mapped) -> Option<Skip> {
        let comment = self.text[self.code_length..].trim_end();
        let [Directive::Skip(step)] = directives(comment)[..] else {
            return None;
        };
        let start = self.start + self.code_length;
        let (region, step) = match self.content().next() {
            Some(_) => (Span::new(self.start, start), step),
            None => (Span::new(start, source.text().len()), step.or(Some(1))),
        };
        Some(Skip {
            comment: source.origin(Span::new(start, start + comment.len())),
            region: source.origin(region),
            step,
        })
    }

    fn title(&self) -> &str {
        let is_ornament =
            |character: char| !character.is_alphanumeric() && !character.is_ascii_graphic();
        let before_comment = self.text.split(" %").next().unwrap_or_default();
        before_comment
            .trim_start_matches(|character| character == '#' || is_ornament(character))
            .trim()
    }
}

impl Token {
    fn of(pair: &Pair<Rule>) -> Token {
        match pair.as_rule() {
            Rule::title => Token::Title,
            Rule::keyword => Token::Keyword,
            Rule::boundary => Token::Boundary,
            Rule::open => Token::Open,
            Rule::close => Token::Close,
            Rule::symbol => Latex::symbol(pair.as_str()).map_or(Token::Other, Token::of_kind),
            Rule::compound => match &*Latex.parse(pair.as_str()) {
                [only] => Token::of_kind(&only.kind),
                _ => Token::Other,
            },
            _ => Token::Other,
        }
    }

    fn of_kind(kind: &Kind) -> Token {
        use Operator::{Cross, Dot, Minus, Plus, Star};
        if kind.is_step_sign() || matches!(kind, Kind::Operator(Plus | Minus | Dot | Cross | Star))
        {
            Token::Infix(kind.clone())
        } else {
            Token::Other
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statements(text: &str) -> usize {
        let mut source = Mapped::default();
        source.push_replacement(text, Span::new(0, text.len()));
        read_deriv(&source)
            .iter()
            .map(|section| section.items.len())
            .sum()
    }

    #[test]
    fn every_spelling_of_a_step_sign_or_arrow_continues_a_line() {
        let compounds = [
            r"\overset{!}{=}",
            r"\stackrel{(1)}\le",
            r"\underset{a}{=}",
            r"\not=",
        ];
        for sign in Latex::step_signs().chain(compounds) {
            assert_eq!(statements(&format!("a\n{sign} b")), 1, "{sign}");
            assert_eq!(statements(&format!("a {sign}\nb")), 1, "{sign}");
        }
    }

    #[test]
    fn an_unfinished_line_goes_on() {
        for text in [
            "a = b +\nc",
            "a = (b\nc)",
            "a = b\r\n% why\r\n- c",
            "$$a = b$$\n$$= c$$",
        ] {
            assert_eq!(statements(text), 1, "{text}");
        }
    }

    #[test]
    fn a_finished_line_ends_its_statement() {
        for text in [
            "a = b\nc = d",
            "a = b^*\nc = d",
            "a = b^\\star\nc = d",
            "a\n\n= b",
            "assume a > 0\n-a < 0",
            "assume a > 0\n-a\n  < 0",
            "$$a = b$$\n$$-c = d$$",
        ] {
            assert_eq!(statements(text), 2, "{text}");
        }
    }
}
