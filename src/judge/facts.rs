//! The equations that a note states, and which of them may bear on a step.

use super::atoms::{Key, atoms, bare_key, is_name, key};
use super::derivation::Derivation;
use super::rule::Rule;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::{Expr, Head, Symbol as Name, fingerprint, isolate};
use crate::notation::{Joint, Relation};

/// How many runs after a step may still define its letters, and how many before it are searched for one letter.
const LOOK_AHEAD: usize = 10;
const LOOK_BACK: usize = 8;
/// The largest fact that is used, in nodes.
const MOST_NODES: u32 = 1500;

pub struct Fact {
    pub run: usize,
    pub left: Expr,
    pub right: Expr,
}

/// What the equalities of a derivation say: the first side of each chain against its last and its second.
fn facts_of(derivation: &Derivation) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (index, run) in derivation
        .runs
        .iter()
        .enumerate()
        .filter(|_| !derivation.is_declared)
    {
        let length = run
            .signs
            .iter()
            .take_while(|(relation, _)| {
                relation.is_equality() || *relation == Relation::Proportional
            })
            .count();
        let unknown = |count: usize| Expr::symbol(&Name::new(&format!("#weight {index} {count}")));
        let side = |position: usize| {
            let expr = derivation
                .expression(run, &run.members[position])
                .filter(|expr| expr.size() <= MOST_NODES && !run.members[position].is_uncertain)?;
            let expr = expr.replace(&Expr::leaf(Head::Constant), &unknown(0));
            let is_scaled = run.signs[..position]
                .iter()
                .any(|(relation, _)| *relation == Relation::Proportional);
            (!expr.any(|part| matches!(part.head(), Head::Order(_)))).then(|| {
                if is_scaled {
                    unknown(position) * expr
                } else {
                    expr
                }
            })
        };
        let last = (1..=length)
            .rev()
            .take(3)
            .find(|position| side(*position).is_some())
            .unwrap_or(0);
        let mut pairs = vec![
            (0, last),
            (0, last.saturating_sub(1)),
            (0, 1.min(last)),
            (last.saturating_sub(1), last),
            (1.min(last), last),
        ];
        pairs.retain(|(from, to)| from < to);
        for (position, pair) in pairs
            .iter()
            .enumerate()
            .filter(|(position, pair)| !pairs[..*position].contains(pair))
            .rev()
        {
            let Some((left, right)) = side(pair.0).zip(side(pair.1)) else {
                continue;
            };
            let is_telling = position == 0
                || is_name(&left)
                || is_name(&right)
                || right.is_constant()
                || length == 2;
            if is_telling && !(left.is_constant() && right.is_constant()) {
                let (left, right) = if is_name(&right) && !is_name(&left) {
                    (right, left)
                } else {
                    (left, right)
                };
                // `Δ^2 = ...` and `z^{-1} = ...` define `Δ` and `z`.
                facts.push(match left.parts() {
                    (Head::Pow, [base, exponent])
                        if is_name(base)
                            && matches!(exponent.as_integer(), Some(2 | -1))
                            && !right.contains(base)
                            && !right.is_constant() =>
                    {
                        Fact {
                            run: index,
                            left: base.clone(),
                            right: right.pow(&exponent.powi(-1)),
                        }
                    }
                    _ => Fact {
                        run: index,
                        left,
                        right,
                    },
                });
            }
        }
    }
    facts
}

/// The facts of every derivation, and for each name the definitions in file order.
pub struct Inheritance {
    facts: Vec<Vec<Fact>>,
    definitions: FxHashMap<Key, Vec<(usize, usize)>>,
}

impl Inheritance {
    pub fn of(derivations: &[Derivation]) -> Inheritance {
        use rayon::prelude::*;
        let facts: Vec<Vec<Fact>> = derivations
            .par_iter()
            .with_min_len(8)
            .map(facts_of)
            .collect();
        let mut definitions: FxHashMap<Key, Vec<(usize, usize)>> = FxHashMap::default();
        for (derivation, own) in facts.iter().enumerate() {
            for (position, fact) in own
                .iter()
                .enumerate()
                .filter(|(_, fact)| is_name(&fact.left) && !fact.right.is_constant())
            {
                definitions
                    .entry(key(&fact.left))
                    .or_default()
                    .push((derivation, position));
            }
        }
        Inheritance { facts, definitions }
    }
}

/// The facts as one derivation sees them.
pub struct Facts<'a> {
    derivation: &'a Derivation,
    index: usize,
    own: &'a [Fact],
    /// The own facts in which each thing occurs.
    mentions: FxHashMap<Key, Vec<usize>>,
    inheritance: &'a Inheritance,
}

impl<'a> Facts<'a> {
    pub fn new(
        derivations: &'a [Derivation],
        index: usize,
        inheritance: &'a Inheritance,
    ) -> Facts<'a> {
        let own = &inheritance.facts[index];
        let mut mentions: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for (position, fact) in own.iter().enumerate() {
            let keys = atoms(
                &fact
                    .left
                    .compare(crate::core::Comparator::Equal, &fact.right),
            )
            .into_iter()
            .map(|(key, _)| key);
            keys.chain(bare_key(&fact.left))
                .for_each(|key| mentions.entry(key).or_default().push(position));
        }
        Facts {
            derivation: &derivations[index],
            index,
            own,
            mentions,
            inheritance,
        }
    }

    /// The latest definitions in earlier derivations.
    fn inherited(&self, key: Key) -> impl Iterator<Item = &'a Fact> {
        let all = self
            .inheritance
            .definitions
            .get(&key)
            .map_or(&[][..], Vec::as_slice);
        let earlier = &all[..all.partition_point(|(derivation, _)| *derivation < self.index)];
        earlier
            .iter()
            .rev()
            .take(3)
            .map(|(derivation, position)| &self.inheritance.facts[*derivation][*position])
    }

    /// Changes whenever a definition that this derivation could inherit does.
    pub fn inherited_fingerprint(&self) -> u128 {
        let members = self
            .derivation
            .runs
            .iter()
            .filter(|_| !self.derivation.is_declared)
            .flat_map(|run| {
                run.members
                    .iter()
                    .filter_map(|member| self.derivation.expression(run, member))
            });
        let (mut wanted, mut seen, mut used): (Vec<Key>, FxHashSet<Key>, Vec<&Expr>) = (
            members.flat_map(atoms).map(|(key, _)| key).collect(),
            FxHashSet::default(),
            Vec::new(),
        );
        while let Some(key) = wanted.pop().filter(|_| used.len() < 2000) {
            for fact in seen
                .insert(key)
                .then(|| self.inherited(key))
                .into_iter()
                .flatten()
            {
                used.extend([&fact.left, &fact.right]);
                wanted.extend(atoms(&fact.right).into_iter().map(|(key, _)| key));
            }
        }
        fingerprint(&used)
    }

    /// The own facts that mention a thing: those before the run, nearest first, and those shortly after it.
    fn around(
        &self,
        key: Key,
        run: usize,
    ) -> (
        impl Iterator<Item = &'a Fact>,
        impl Iterator<Item = &'a Fact>,
    ) {
        let (own, all) = (
            self.own,
            self.mentions.get(&key).map_or(&[][..], Vec::as_slice),
        );
        let (before, after) =
            all.split_at(all.partition_point(|position| own[*position].run < run));
        let is_soon = move |fact: &&Fact| fact.run <= run + LOOK_AHEAD;
        (
            before
                .iter()
                .rev()
                .take(200)
                .map(move |position| &own[*position]),
            after
                .iter()
                .map(move |position| &own[*position])
                .take_while(is_soon)
                .filter(move |fact| fact.run > run),
        )
    }

    /// The rules that could take the thing out of a step of this run, the likeliest first.
    pub fn rules(&self, key: Key, run: usize) -> Vec<Rule> {
        let defines = |fact: &&Fact| {
            is_name(&fact.left)
                && (self::key(&fact.left) == key || bare_key(&fact.left) == Some(key))
        };
        let defining = |fact: &Fact, is_remote: bool| Rule {
            is_remote,
            ..Rule::defining(&fact.left, &fact.right)
        };
        let (before, after) = self.around(key, run);
        let before: Vec<&Fact> = before.collect();
        let is_shown = |fact: &Fact| self.derivation.runs[fact.run].is_display;
        let is_stale = |fact: &Fact| {
            !is_shown(fact)
                && fact.right.is_constant()
                && before.iter().any(|later| {
                    later.run > fact.run && is_shown(later) && later.right.contains(&fact.left)
                })
        };
        let mut rules: Vec<Rule> = before
            .iter()
            .copied()
            .filter(defines)
            .take(4)
            .map(|fact| Rule {
                is_stale: is_stale(fact),
                ..defining(fact, false)
            })
            .collect();
        let is_beside = |fact: &Fact| {
            self.derivation.runs[fact.run].formula == self.derivation.runs[run].formula
                && self.derivation.runs[fact.run].joint != Joint::Row
        };
        // A number counts only after it is stated.
        rules.extend(
            after
                .filter(defines)
                .filter(|fact| !fact.right.is_constant() || is_beside(fact))
                .take(2)
                .map(|fact| defining(fact, true)),
        );
        if rules.is_empty() {
            rules.extend(self.inherited(key).map(|fact| defining(fact, true)));
        }
        let solved = |fact: &Fact| {
            let whole = fact
                .left
                .compare(crate::core::Comparator::Equal, &fact.right);
            let (_, head) = atoms(&whole).into_iter().find(|(own, _)| *own == key)?;
            let value = isolate(&fact.left, &fact.right, &head)
                .or_else(|| isolate(&fact.right, &fact.left, &head))?;
            let is_bound_variable = matches!(head.head(), Head::Symbol(_))
                && head.args().iter().any(|index| {
                    !index
                        .free_symbols()
                        .iter()
                        .all(|name| whole.depends_on(name))
                });
            (!is_bound_variable).then_some(Rule {
                is_definition: false,
                ..Rule::defining(&head, &value)
            })
        };
        rules.extend(
            before
                .into_iter()
                .filter(|fact| !defines(fact))
                .take(LOOK_BACK)
                .filter_map(solved)
                .take(3),
        );
        rules.dedup();
        rules.retain(|rule| {
            !rule.value.contains(&rule.head)
                && (rule.is_definition && rule.value.is_zero()
                    || !rule.value.factors()[0].is_zero())
                && (rule.is_definition || !rule.value.any(|part| *part.head() == Head::Derivative))
        });
        rules
    }

    /// The facts shortly before a run, nearest first.
    pub fn recent(&self, run: usize) -> impl Iterator<Item = &'a Fact> {
        self.own[..self.own.partition_point(|fact| fact.run < run)]
            .iter()
            .rev()
            .take(40)
    }

    /// How many different things this derivation has said that a name equals, before the run.
    pub fn definitions_before(&self, name: &Expr, run: usize) -> usize {
        let mut runs: Vec<usize> = self
            .around(key(name), run)
            .0
            .filter(|fact| fact.left.head() == name.head())
            .map(|fact| fact.run)
            .collect();
        runs.dedup();
        runs.len()
    }
}
