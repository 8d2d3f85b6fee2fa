//! Reads `let` and `assume` into a scope, by `grammar/statement.pest`.

mod chance;
mod clauses;
mod define;
mod membership;
mod physics;
mod special;

use pest::Parser;
use pest::iterators::Pair;

use super::unread::{Malformed, Read, Unread};
use super::{Proposition, Reader, Reading, Scope, Source, Traits, Usage, World, units};
use crate::core::{Comparator, Expr, IndexSet, Properties, Sort, Symbol};
use crate::notation::{Kind, Node, Notation};
use crate::span::Span;

pub use chance::Chance;
pub use special::{Classical, Special};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/statement.pest"]
struct Grammar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Let,
    Assume,
}

/// Puts the statements of one source in force.
pub struct Declarer<'a> {
    scope: &'a mut Scope,
    usage: &'a Usage,
    notation: &'a dyn Notation,
    source: Source,
    /// Of the definitions that the statements rest on.
    pub used: IndexSet<Source>,
}

/// The keyword of a statement, and its formulas without the words between them.
pub fn formulas_of(statement: &str, notation: &dyn Notation) -> Option<(Keyword, Vec<Node>)> {
    let whole = Grammar::parse(Rule::statement, statement).ok()?.next()?;
    let keyword = if whole.as_rule() == Rule::definition {
        Keyword::Let
    } else {
        Keyword::Assume
    };
    let parts = whole
        .into_inner()
        .flatten()
        .filter(|pair| matches!(pair.as_rule(), Rule::subjects | Rule::formulas));
    let rows: Vec<Vec<Node>> = parts.map(|pair| nodes(&pair, notation, false)).collect();
    Some((keyword, rows.join(&Node::new(Kind::Comma, Span::default()))))
}

/// The nodes of one part of a statement, without layout and closing punctuation.
fn nodes(part: &Pair<Rule>, notation: &dyn Notation, has_units: bool) -> Vec<Node> {
    // Blanks stand for what comes before, and signs for words of their length, so spans need no shifting.
    let text = " ".repeat(part.as_span().start())
        + &part
            .as_str()
            .replace(" and ", "  ,  ")
            .replace(" or ", " ∨");
    let mut nodes = notation.parse(&text).to_vec();
    nodes.retain(|node| !node.is_layout());
    if has_units {
        units::mark(&mut nodes);
    }
    let is_closing = |node: &mut Node| {
        matches!(
            node.kind,
            Kind::Period | Kind::Comma | Kind::Semicolon | Kind::Text(_)
        )
    };
    while nodes.pop_if(is_closing).is_some() {}
    nodes
}

fn span(pair: &Pair<Rule>) -> Span {
    Span::new(pair.as_span().start(), pair.as_span().end())
}

impl<'a> Declarer<'a> {
    pub fn new(
        scope: &'a mut Scope,
        usage: &'a Usage,
        notation: &'a dyn Notation,
        source: Source,
    ) -> Declarer<'a> {
        Declarer {
            scope,
            usage,
            notation,
            source,
            used: IndexSet::default(),
        }
    }

    /// Takes a statement with its keyword. The span of an error is in `statement`.
    pub fn declare(&mut self, statement: &str) -> Read<Keyword> {
        let parsed = Grammar::parse(Rule::statement, statement)
            .ok()
            .and_then(|mut pairs| pairs.next());
        let outcome = match parsed {
            Some(definition) if definition.as_rule() == Rule::definition => definition
                .into_inner()
                .try_for_each(|formula| self.define(&self.nodes(&formula)))
                .map(|()| Keyword::Let),
            Some(assumption) => self.assumption(assumption).map(|()| Keyword::Assume),
            None => Err(Unread::nowhere(Malformed::NoKeyword)),
        };
        outcome.map_err(|unread| unread.within(Span::new(0, statement.len())))
    }

    fn nodes(&self, part: &Pair<Rule>) -> Vec<Node> {
        nodes(part, self.notation, self.scope.settings.has_si_units)
    }

    fn assumption(&mut self, assumption: Pair<Rule>) -> Read<()> {
        let mut says_something = false;
        for part in assumption.into_inner() {
            if part.as_rule() == Rule::setting {
                says_something = true;
                self.setting(part);
                continue;
            }
            if part.as_rule() == Rule::description {
                says_something = true;
                self.description(part)?;
                continue;
            }
            let row = self.nodes(&part);
            let clauses: Vec<&[Node]> = row
                .split(clauses::parts_clauses)
                .filter(|clause| !clause.is_empty())
                .collect();
            says_something |= !clauses.is_empty();
            self.clauses(&clauses)?;
        }
        if says_something {
            Ok(())
        } else {
            Err(Unread::nowhere(Malformed::EmptyAssumption))
        }
    }

    /// The lone letters at the end of the clauses are the subjects of the words.
    fn description(&mut self, description: Pair<Rule>) -> Read<()> {
        let mut parts = description.into_inner();
        let (Some(before), Some(predicate)) = (parts.next(), parts.next()) else {
            return Ok(());
        };
        let row = self.nodes(&before);
        let clauses: Vec<&[Node]> = row.split(clauses::parts_clauses).collect();
        let is_subject = |clause: &[Node]| matches!(clause, [only] if only.letter().is_some() || only.word().is_some() || matches!(only.kind, Kind::Dots));
        let (conditions, subjects) = clauses.split_at(
            clauses
                .iter()
                .rposition(|clause| !is_subject(clause))
                .map_or(0, |last| last + 1),
        );
        if subjects.is_empty() {
            return Err(Unread::at(span(&predicate), Malformed::NoSubject));
        }
        self.clauses(conditions)?;
        let nodes: Vec<&Node> = subjects.iter().map(|clause| &clause[0]).collect();
        let (_verb, words) = predicate
            .as_str()
            .split_once(char::is_whitespace)
            .unwrap_or_default();
        for theory in [Self::chance, Self::special] {
            if theory(self, &nodes, words.trim())
                .map_err(|unread| unread.within(span(&predicate)))?
            {
                return Ok(());
            }
        }
        let subjects = subjects
            .iter()
            .map(|clause| self.subject(&clause[0]))
            .collect::<Read<Vec<_>>>()?;
        if predicate
            .clone()
            .into_inner()
            .any(|word| word.as_rule() == Rule::vary)
        {
            self.assume(Proposition::Varying(subjects.clone()));
        } else {
            subjects
                .iter()
                .for_each(|symbol| self.assume(Proposition::Own(symbol.clone())));
        }
        let place = span(&predicate);
        predicate.into_inner().try_for_each(|word| {
            self.describe(&subjects, &word)
                .map_err(|unread| unread.within(place))
        })
    }

    fn describe(&mut self, subjects: &[Symbol], word: &Pair<Rule>) -> Read<()> {
        if word.as_rule() == Rule::independent {
            self.assume(Proposition::Independent(subjects.to_vec()));
            return Ok(());
        }
        for symbol in subjects.iter().cloned() {
            self.assume(match word.as_rule() {
                Rule::vary => continue,
                Rule::positive => Proposition::Holds(
                    Expr::symbol(&symbol).compare(Comparator::Greater, &Expr::integer(0)),
                ),
                Rule::integer => Proposition::Sort(symbol, Sort::Integer),
                Rule::real => Proposition::Sort(symbol, Sort::Real),
                Rule::complex => Proposition::Sort(symbol, Sort::Complex),
                Rule::function => Proposition::Function(symbol),
                Rule::random => Proposition::Random(symbol),
                Rule::symmetric => Proposition::Has(symbol, Properties::SYMMETRIC),
                Rule::positive_definite => Proposition::Has(symbol, Properties::POSITIVE_DEFINITE),
                Rule::invertible => Proposition::Has(symbol, Properties::INVERTIBLE),
                Rule::orthogonal => Proposition::Has(symbol, Properties::ORTHOGONAL),
                Rule::diagonal => Proposition::Has(symbol, Properties::DIAGONAL),
                Rule::antisymmetric => Proposition::Has(symbol, Properties::ANTISYMMETRIC),
                Rule::hermitian => Proposition::Has(symbol, Properties::HERMITIAN),
                Rule::unitary => Proposition::Has(symbol, Properties::UNITARY),
                _ => physics::described(symbol, word).ok_or_else(|| {
                    Unread::nowhere(Malformed::UnknownProperty(word.as_str().into()))
                })?,
            });
        }
        Ok(())
    }

    fn assume(&mut self, proposition: Proposition) {
        self.scope.assume(&proposition.by(self.source));
    }

    pub fn subject(&mut self, node: &Node) -> Read<Symbol> {
        Ok(self.read(|reader| reader.named(node))?.symbol)
    }

    /// Runs a reader in the scope so far.
    fn read<T>(&mut self, task: impl FnOnce(&mut Reader) -> Read<T>) -> Read<T> {
        let reading = Reading::default();
        let mut reader = Reader::new(self.scope, self.usage, &reading, World::Closed);
        let value = task(&mut reader)?;
        let Traits { sources, .. } = reader.traits;
        self.used.extend(sources);
        Ok(value)
    }
}
