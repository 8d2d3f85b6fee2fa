//! Statements about events, distributions and samples.

use itertools::Itertools;

use super::Declarer;
use crate::core::{Comparator, Expr, Head, Symbol};
use crate::elaborate::Proposition;
use crate::elaborate::read::chance::{happens, probability_of};
use crate::elaborate::read::nodes::{function_symbol, stem};
use crate::elaborate::unread::Read;
use crate::notation::{Kind, Node, any_node};

/// What a statement says that a symbol is, in probability.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Chance {
    Event,
    /// An arbitrary joint distribution, with all its marginals and conditionals.
    Distribution,
    /// A family of random variables whose members are independent.
    Sample,
    /// It has the distribution of each of these, at every index.
    Like(Vec<Symbol>),
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Event,
    Disjoint,
    Exhaustive,
    Distribution,
    Independent,
    Identical,
}

/// Each word in the singular, with what it says.
#[rustfmt::skip]
const VOCABULARY: &[(&str, &[Word])] = &[
    ("event", &[Word::Event]),
    ("disjoint exclusive", &[Word::Event, Word::Disjoint]),
    ("exhaustive", &[Word::Event, Word::Exhaustive]),
    ("partition", &[Word::Event, Word::Disjoint, Word::Exhaustive]),
    ("distribution density densitie", &[Word::Distribution]),
    ("independent", &[Word::Independent]),
    ("identically", &[Word::Identical]),
    ("iid", &[Word::Independent, Word::Identical]),
    ("a an and arbitrary discrete distributed mutually probability random variable vector", &[]),
];

/// `None` if a word is of another subject.
fn meanings(words: &str) -> Option<Vec<Word>> {
    let meaning = |word: &str| {
        let word = word.to_lowercase().replace(['.', ','], "");
        let word = word.strip_suffix('s').unwrap_or(&word);
        let entry = VOCABULARY
            .iter()
            .find(|(own, _)| own.split(' ').contains(&word));
        entry.map(|(_, meanings)| *meanings)
    };
    let words = words
        .split(|glyph: char| glyph.is_whitespace())
        .filter(|word| word.chars().any(char::is_alphabetic));
    Some(words.map(meaning).collect::<Option<Vec<_>>>()?.concat())
}

impl Declarer<'_> {
    /// Returns whether the words, which follow "is" or "are", speak of probability.
    pub(super) fn chance(&mut self, subjects: &[&Node], words: &str) -> Read<bool> {
        let Some(said) = meanings(words) else {
            return Ok(false);
        };
        let says = |word: Word| said.contains(&word);
        let has_dots = subjects.iter().any(|node| matches!(node.kind, Kind::Dots));
        let subjects = subjects
            .iter()
            .copied()
            .filter(|node| !matches!(node.kind, Kind::Dots));
        let subjects = subjects.collect_vec();
        if says(Word::Distribution) {
            for symbol in subjects.into_iter().map(function_symbol) {
                self.assume(Proposition::Own(symbol.clone()));
                self.assume(Proposition::Chance(symbol, Chance::Distribution));
            }
        } else if says(Word::Event) && !has_dots {
            self.events(&subjects, &said)?;
        } else if says(Word::Event) || !says(Word::Independent) {
            return Ok(false);
        } else if says(Word::Identical) || has_dots || self.are_families(&subjects)? {
            self.sample(&subjects, says(Word::Identical));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether each subject stands for all the members of a family.
    fn are_families(&mut self, subjects: &[&Node]) -> Read<bool> {
        let mut are_all = subjects.iter().map(|node| stem(node)).all_unique();
        for node in subjects {
            let has_letter = node
                .subscript
                .as_ref()
                .is_some_and(|script| any_node(script, &|own| own.letter().is_some()));
            let is_indexed = !self.read(|reader| reader.named(node))?.indices.is_empty();
            are_all &= has_letter && (is_indexed || subjects.len() == 1);
        }
        Ok(are_all)
    }

    fn sample(&mut self, subjects: &[&Node], is_identical: bool) {
        let symbol = |node: &&Node| Symbol::written(stem(node));
        let symbols = subjects.iter().map(symbol).unique().collect_vec();
        for (symbol, node) in subjects.iter().map(|node| (symbol(node), node)) {
            self.assume(Proposition::Own(symbol.clone()));
            if node.subscript.is_some() {
                self.assume(Proposition::Chance(symbol.clone(), Chance::Sample));
            }
            if is_identical {
                self.assume(Proposition::Chance(symbol, Chance::Like(symbols.clone())));
            }
        }
        self.assume(Proposition::Independent(symbols));
    }

    fn events(&mut self, subjects: &[&Node], said: &[Word]) -> Read<()> {
        let (mut symbols, mut events) = (Vec::new(), Vec::new());
        for node in subjects {
            let named = self.read(|reader| reader.named(node))?;
            self.assume(Proposition::Own(named.symbol.clone()));
            self.assume(Proposition::Random(named.symbol.clone()));
            self.assume(Proposition::Chance(named.symbol.clone(), Chance::Event));
            events.push(happens(&named.to_expr()));
            symbols.push(named.symbol);
        }
        if said.contains(&Word::Independent) {
            self.assume(Proposition::Independent(symbols));
        }
        if said.contains(&Word::Disjoint) {
            for pair in events.iter().cloned().combinations(2) {
                self.assume_probability(Expr::raw(Head::And, pair), 0);
            }
        }
        if said.contains(&Word::Exhaustive) {
            self.assume_probability(Expr::raw(Head::Or, events), 1);
        }
        Ok(())
    }

    fn assume_probability(&mut self, event: Expr, value: i64) {
        let condition = probability_of(event).compare(Comparator::Equal, &Expr::integer(value));
        self.assume(Proposition::Holds(condition));
    }
}
