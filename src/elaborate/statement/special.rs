//! Statements that give a letter to a special function, and those about whole numbers.

use itertools::Itertools;

use super::Declarer;
use crate::core::{Builtin, Comparator, Expr, Head, Purpose, Sort, Symbol};
use crate::elaborate::read::nodes::stem;
use crate::elaborate::unread::Read;
use crate::elaborate::{Definition, Proposition, methods};
use crate::notation::Node;

/// What a statement says that a function, a family or a set is.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Special {
    Function(Classical),
    /// The head is a member at a letter plus a number, and the value has other members.
    Recurs(Definition),
    /// A set of these members.
    Listed(Vec<Expr>),
}

/// The functions whose letters are in too common use to be read as them unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Classical {
    Step,
    Impulse,
    Legendre,
    Hermite,
    Laguerre,
    ChebyshevT,
    ChebyshevU,
    Lambert,
    EllipticK,
    EllipticE,
}

/// The words that name each function. The first entry whose words are all there applies.
const NAMES: &[(&[&str], Classical)] = &[
    (&["step"], Classical::Step),
    (&["heaviside"], Classical::Step),
    (&["dirac"], Classical::Impulse),
    (&["impulse"], Classical::Impulse),
    (&["delta", "function"], Classical::Impulse),
    (&["legendre", "polynomial"], Classical::Legendre),
    (&["hermite", "polynomial"], Classical::Hermite),
    (&["laguerre", "polynomial"], Classical::Laguerre),
    (&["chebyshev", "second"], Classical::ChebyshevU),
    (&["chebyshev"], Classical::ChebyshevT),
    (&["lambert"], Classical::Lambert),
    (&["elliptic", "first"], Classical::EllipticK),
    (&["elliptic", "second"], Classical::EllipticE),
];

/// The other words that may stand in a name. Any further one, such as "shifted", makes it another function.
const FILLERS: &[&str] = &[
    "the",
    "a",
    "an",
    "of",
    "kind",
    "first",
    "function",
    "polynomial",
    "integral",
    "complete",
    "unit",
    "step",
    "delta",
    "physicist",
    "s",
    "w",
    "principal",
    "branch",
    "associated",
    "generalized",
    "generalised",
    "number",
    "impulse",
];

impl Declarer<'_> {
    /// Returns whether the words, which follow "is" or "are", name a special function or the primes.
    pub(super) fn special(&mut self, subjects: &[&Node], words: &str) -> Read<bool> {
        let lower = words.to_lowercase();
        let words = lower
            .split(|glyph: char| !glyph.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect_vec();
        let is = |word: &str, name: &str| word == name || word.strip_suffix('s') == Some(name);
        let says = |names: &[&str]| {
            names
                .iter()
                .all(|name| words.iter().any(|word| is(word, name)))
                && words
                    .iter()
                    .all(|word| names.iter().chain(FILLERS).any(|name| is(word, name)))
        };
        if says(&["prime"]) {
            return subjects
                .iter()
                .try_for_each(|subject| self.prime(subject))
                .map(|()| true);
        }
        if let [first, second] = subjects
            && (says(&["elliptic"]) || says(&["elliptic", "and", "second"]))
        {
            self.name(first, Classical::EllipticK);
            self.name(second, Classical::EllipticE);
            return Ok(true);
        }
        let Some((_, function)) = NAMES.iter().find(|(names, _)| says(names)) else {
            return Ok(false);
        };
        subjects
            .iter()
            .for_each(|subject| self.name(subject, *function));
        Ok(true)
    }

    fn name(&mut self, subject: &Node, function: Classical) {
        self.assume(Proposition::Special(
            Symbol::written(stem(subject)),
            Special::Function(function),
        ));
    }

    fn prime(&mut self, subject: &Node) -> Read<()> {
        let symbol = self.subject(subject)?;
        let number = Expr::symbol(&symbol);
        self.assume(Proposition::Own(symbol.clone()));
        self.assume(Proposition::Sort(symbol, Sort::Integer));
        self.assume(Proposition::Holds(
            number.compare(Comparator::GreaterOrEqual, &Expr::integer(2)),
        ));
        self.assume(Proposition::Holds(
            number
                .then(Builtin::Prime)
                .compare(Comparator::Greater, &Expr::integer(0)),
        ));
        Ok(())
    }

    /// Puts a condition in force. A congruence becomes an equation with a whole multiple of its modulus, which can be
    /// solved for a letter.
    pub(super) fn holds(&mut self, condition: &Expr) {
        let mut wholes = methods::whole_symbols(condition);
        let mut condition = condition.clone();
        if let (Head::Compare(Comparator::Equal), [left, right]) = condition.parts()
            && let (Head::Call(Builtin::QuotientModulo), [difference, divisor, modulus]) =
                left.parts()
            && divisor.is_one()
            && right.is_zero()
        {
            let multiple = Symbol::auxiliary(Purpose::Parameter, &condition);
            condition = difference.compare(Comparator::Equal, &(modulus * Expr::symbol(&multiple)));
            wholes.push(multiple);
        }
        for symbol in wholes {
            if self.scope.declared_sort(&symbol).is_none() {
                self.assume(Proposition::Sort(symbol, Sort::Integer));
            }
        }
        self.assume(Proposition::Holds(condition));
    }
}
