//! What the equations of a note could put for a term of a step.

use rustc_hash::FxHashMap;

use super::{Derivation, Equation, Equations};
use crate::core::{Expr, Head, IndexSet, fingerprint};
use crate::elaborate::{Definition, Source, TermKey, is_term, terms};
use crate::notation::Joint;

/// How many chains after a step may still define its symbols, as in "..., where u = x²".
const LOOK_AHEAD: usize = 10;
/// How many earlier equations with a term are looked at, and how many of them are solved for it.
const MOST_MENTIONS: usize = 200;
const MOST_SOLVED: usize = 8;
/// How many candidates of each kind are offered. Older ones have usually been superseded.
const MOST_EARLIER_DEFINITIONS: usize = 4;
const MOST_LATER_DEFINITIONS: usize = 2;
const MOST_INHERITED: usize = 3;
const MOST_SOLUTIONS: usize = 3;
const MOST_RECENT: usize = 40;
/// An argument of at most this many parts is a parameter, such as `x` or `σ²`.
const LARGEST_PARAMETER: u32 = 3;

/// A value for a term, or for a longer expression.
#[derive(Clone, PartialEq)]
pub struct Fact {
    pub definition: Definition,
    pub source: Source,
    /// Whether an equation had to be solved for the term.
    pub is_solved: bool,
    /// Whether it comes from an earlier derivation or from further on.
    pub is_remote: bool,
    /// Whether it is a number from the prose, as in "for q = 2", after which displays have gone on with the letter.
    pub is_stale: bool,
}

impl Fact {
    pub fn new(head: &Expr, value: &Expr, source: Source) -> Fact {
        Fact {
            definition: Definition::new(head, value),
            source,
            is_solved: false,
            is_remote: false,
            is_stale: false,
        }
    }

    pub fn head(&self) -> &Expr {
        &self.definition.head
    }

    pub fn value(&self) -> &Expr {
        &self.definition.value
    }

    /// Whether a step that fails with it is likely to be wrong. An earlier result, or the value of
    /// a function at one place, may well belong to another case.
    pub fn can_refute(&self) -> bool {
        let is_formula = !self.value().is_constant() && self.value().as_symbol().is_none();
        let has_parameters = self
            .head()
            .args()
            .iter()
            .all(|argument| argument.size() <= LARGEST_PARAMETER);
        let is_general =
            !matches!(self.head().head(), Head::Apply(..)) || (is_formula && has_parameters);
        !self.is_solved && is_term(self.head()) && is_general
    }

    fn is_usable(&self) -> bool {
        let value = self.value();
        let is_degenerate = value.factors()[0].is_zero() && (self.is_solved || !value.is_zero());
        let is_differential_equation = self.is_solved && value.has(&Head::Derivative);
        !value.contains(self.head()) && !is_degenerate && !is_differential_equation
    }
}

/// The equations as one derivation sees them.
pub struct Facts<'a> {
    derivation: &'a Derivation,
    index: usize,
    own: &'a [Equation],
    /// The positions of the own equations in which each term occurs.
    mentions: FxHashMap<TermKey, Vec<usize>>,
    all: &'a Equations,
}

impl<'a> Facts<'a> {
    pub fn new(derivations: &'a [Derivation], index: usize, all: &'a Equations) -> Facts<'a> {
        let own = &all.each[index];
        let mut mentions: FxHashMap<TermKey, Vec<usize>> = FxHashMap::default();
        for (position, equation) in own.iter().enumerate() {
            for key in terms(&equation.condition())
                .into_keys()
                .chain(TermKey::of_bare_density(&equation.left))
            {
                mentions.entry(key).or_default().push(position);
            }
        }
        Facts {
            derivation: &derivations[index],
            index,
            own,
            mentions,
            all,
        }
    }

    /// The latest definitions in earlier derivations.
    fn inherited(&self, key: TermKey) -> impl Iterator<Item = &'a Equation> {
        let all = self
            .all
            .definitions
            .get(&key)
            .map_or(&[][..], Vec::as_slice);
        let earlier = &all[..all.partition_point(|(derivation, _)| *derivation < self.index)];
        earlier
            .iter()
            .rev()
            .take(MOST_INHERITED)
            .map(|(derivation, position)| &self.all.each[*derivation][*position])
    }

    /// Changes whenever a definition that this derivation could inherit does.
    pub fn inherited_fingerprint(&self) -> u128 {
        let chains = if self.derivation.is_note() {
            self.derivation.chains.as_slice()
        } else {
            &[]
        };
        let meanings = chains.iter().flat_map(|chain| {
            chain
                .sides
                .iter()
                .filter_map(|side| self.derivation.likeliest(chain, side).as_ref().ok())
        });
        let mut wanted: IndexSet<TermKey> = meanings
            .flat_map(|meaning| terms(&meaning.branches[0]).into_keys())
            .collect();
        let mut used = Vec::new();
        let mut position = 0;
        while let Some(key) = wanted.get_index(position).copied() {
            position += 1;
            for equation in self.inherited(key) {
                used.push((equation.statement, &equation.left, &equation.right));
                wanted.extend(terms(&equation.right).into_keys());
            }
        }
        fingerprint(&used)
    }

    fn mentioning(&self, key: TermKey) -> &[usize] {
        self.mentions.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The own equations with a term before the chain: those that it cites, then the nearest.
    fn before(&self, key: TermKey, chain: usize) -> Vec<&'a Equation> {
        let all = self.mentioning(key);
        let earlier = &all[..all.partition_point(|position| self.own[*position].chain < chain)];
        let mut equations: Vec<&Equation> = earlier
            .iter()
            .rev()
            .take(MOST_MENTIONS)
            .map(|position| &self.own[*position])
            .collect();
        let chains = &self.derivation.chains;
        equations.sort_by_key(|equation| {
            !chains[equation.chain]
                .keys
                .iter()
                .any(|key| chains[chain].citations.contains(key))
        });
        equations
    }

    /// The definitions shortly after the chain. A number counts only if it stands beside it.
    fn later_definitions(&self, key: TermKey, chain: usize) -> Vec<Fact> {
        let all = self.mentioning(key);
        let later = all[all.partition_point(|position| self.own[*position].chain <= chain)..]
            .iter()
            .map(|position| &self.own[*position]);
        let chains = &self.derivation.chains;
        let is_beside = |equation: &Equation| {
            chains[equation.chain].formula == chains[chain].formula
                && chains[equation.chain].joint != Joint::Row
        };
        let counts = |equation: &&Equation| {
            equation.defines(key) && (!equation.right.is_constant() || is_beside(equation))
        };
        let soon = later.take_while(|equation| equation.chain <= chain + LOOK_AHEAD);
        soon.filter(counts)
            .take(MOST_LATER_DEFINITIONS)
            .map(remote)
            .collect()
    }

    /// The facts that could take a term out of a step of this chain, the likeliest first.
    pub fn about(&self, key: TermKey, chain: usize) -> Vec<Fact> {
        let before = self.before(key, chain);
        let is_displayed = |equation: &Equation| self.derivation.chains[equation.chain].is_display;
        let is_stale = |equation: &Equation| {
            let goes_on = |later: &&Equation| {
                later.chain > equation.chain
                    && is_displayed(later)
                    && later.right.contains(&equation.left)
            };
            !is_displayed(equation) && equation.right.is_constant() && before.iter().any(goes_on)
        };
        let (definitions, others): (Vec<&Equation>, Vec<&Equation>) =
            before.iter().partition(|equation| equation.defines(key));
        let definitions = definitions.into_iter().take(MOST_EARLIER_DEFINITIONS);
        let mut facts: Vec<Fact> = definitions
            .map(|equation| Fact {
                is_stale: is_stale(equation),
                ..equation.fact()
            })
            .collect();
        facts.extend(self.later_definitions(key, chain));
        if facts.is_empty() {
            facts.extend(self.inherited(key).map(remote));
        }
        facts.extend(
            others
                .into_iter()
                .take(MOST_SOLVED)
                .filter_map(|equation| equation.solved_for(key))
                .take(MOST_SOLUTIONS),
        );
        facts.dedup_by(|later, earlier| later.definition == earlier.definition);
        facts.retain(Fact::is_usable);
        facts
    }

    /// The equations shortly before a chain, nearest first.
    pub fn recent(&self, chain: usize) -> impl Iterator<Item = &'a Equation> {
        self.own[..self.own.partition_point(|equation| equation.chain < chain)]
            .iter()
            .rev()
            .take(MOST_RECENT)
    }

    /// Whether at most one chain before this one says what the term equals.
    pub fn has_one_definition(&self, term: &Expr, chain: usize) -> bool {
        let before = self.before(TermKey::of(term), chain);
        let mut chains = before
            .iter()
            .filter(|equation| equation.left.head() == term.head())
            .map(|equation| equation.chain);
        itertools::Itertools::all_equal(&mut chains)
    }
}

fn remote(equation: &Equation) -> Fact {
    Fact {
        is_remote: true,
        ..equation.fact()
    }
}
