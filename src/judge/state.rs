//! The sides of a step after some facts have been applied, and the facts worth applying next.

use super::atoms::{Key, atoms, is_name};
use super::link::{Link, Tie};
use super::rule::Rule;
use super::search::Search;
use crate::core::{Expr, Head, Symbol as Name};
use crate::notation::Relation;

/// The sides after some facts have been applied.
#[derive(Clone)]
pub(super) struct State {
    pub sides: [Expr; 2],
    pub rules: Vec<Rule>,
    /// What stands on one side alone, with that side; then what stands on both.
    pub lopsided: Vec<(Key, Expr, usize)>,
    pub shared: Vec<(Key, Expr)>,
    /// How unlikely the facts chosen are.
    pub cost: usize,
}

impl State {
    pub(super) fn new(sides: [Expr; 2], rules: Vec<Rule>, cost: usize) -> State {
        let [left, right] = sides.each_ref().map(atoms);
        let alone = |own: &[(Key, Expr)], other: &[(Key, Expr)], side: usize| {
            own.iter()
                .filter(|(key, _)| other.iter().all(|(other, _)| other != key))
                .map(|(key, atom)| (*key, atom.clone(), side))
                .collect::<Vec<_>>()
        };
        let lopsided = [alone(&left, &right, 0), alone(&right, &left, 1)].concat();
        let shared = left
            .into_iter()
            .filter(|(key, _)| right.iter().any(|(other, _)| other == key))
            .collect();
        State {
            sides,
            rules,
            lopsided,
            shared,
            cost,
        }
    }

    fn after(&self, rules: &[Rule], cost: usize) -> Option<State> {
        let sides = self.sides.each_ref().map(|side| {
            rules.iter().fold(side.clone(), |side, rule| {
                if side.size() < 4000 {
                    rule.apply(&side)
                } else {
                    side
                }
            })
        });
        (sides != self.sides && sides.iter().all(|side| side.size() < 4000))
            .then(|| State::new(sides, [&self.rules, rules].concat(), self.cost + cost))
    }

    /// A bare name equals nothing that lacks it, and letters seldom cancel from both sides at once.
    pub(super) fn is_hopeless(&self, link: &Link) -> bool {
        let is_exact = link.relation().is_some_and(Relation::is_equality)
            && !self.sides.iter().any(|side| {
                side.any(|part| {
                    matches!(
                        part.head(),
                        Head::Constant | Head::Order(_) | Head::Probability(..) | Head::Expectation
                    )
                })
            });
        let count = |side: usize| {
            self.lopsided
                .iter()
                .filter(|(.., own)| *own == side)
                .count()
        };
        is_exact
            && (self
                .lopsided
                .iter()
                .any(|(_, atom, side)| *atom == self.sides[*side])
                || !self.rules.is_empty() && count(0).min(count(1)) > 0 && self.lopsided.len() > 2)
    }

    pub(super) fn badness(&self) -> usize {
        3 * self.lopsided.len() + self.cost
    }
}

impl Search<'_> {
    pub(super) fn successors(&self, state: &State) -> Vec<State> {
        let (facts, run) = (self.link.context.facts, self.link.run_index);
        let is_numeric = state.sides.iter().any(Expr::is_constant);
        let has_orders = state
            .sides
            .iter()
            .any(|side| side.any(|part| matches!(part.head(), Head::Order(_))));
        let is_fresh = |rule: &Rule| {
            (!rule.is_stale || is_numeric)
                && (rule.is_definition || !has_orders)
                && !state.rules.iter().any(|used| {
                    used.head == rule.head
                        || rule.value.contains(&used.head) && used.value.contains(&rule.head)
                })
        };
        let rules = |key: Key| {
            facts
                .rules(key, run)
                .into_iter()
                .filter(is_fresh)
                .collect::<Vec<_>>()
        };
        let mut next = Vec::new();
        let mut lopsided: Vec<(Vec<Rule>, usize)> = state
            .lopsided
            .iter()
            .take(12)
            .map(|(key, _, side)| (rules(*key), *side))
            .filter(|(rules, _)| !rules.is_empty())
            .collect();
        lopsided.sort_by_key(|(rules, _)| !rules[0].is_definition);
        for (rules, _) in lopsided.iter().take(4) {
            next.extend(rules.iter().enumerate().filter_map(|(rank, rule)| {
                state.after(
                    std::slice::from_ref(rule),
                    1 + rank.min(2) + usize::from(!rule.is_definition),
                )
            }));
        }
        let defined = |side: usize| {
            lopsided
                .iter()
                .filter(|(rules, own)| *own == side && rules[0].is_definition)
                .map(|(rules, _)| rules[0].clone())
                .collect::<Vec<_>>()
        };
        next.extend(
            [0, 1]
                .map(defined)
                .iter()
                .filter(|rules| rules.len() > 1)
                .filter_map(|rules| state.after(rules, 1)),
        );
        // A number for a letter on both sides would only test the step at one point.
        let is_general = |rule: &Rule| {
            rule.is_definition
                && (!rule.value.is_constant()
                    || rule.head.as_symbol().is_none()
                    || matches!(self.link.tie, Tie::Arrow(_))
                    || !state.lopsided.is_empty())
        };
        let shared = state
            .shared
            .iter()
            .take(12)
            .flat_map(|(key, _)| {
                rules(*key)
                    .into_iter()
                    .filter(is_general)
                    .take(2)
                    .enumerate()
            })
            .take(6);
        next.extend(shared.filter_map(|(rank, rule)| state.after(&[rule], 3 + rank)));
        // People drop the bold face.
        let all = || {
            state
                .lopsided
                .iter()
                .map(|(_, atom, _)| atom)
                .chain(state.shared.iter().map(|(_, atom)| atom))
        };
        let bold = all().filter_map(Expr::as_symbol).filter(|name| {
            name.is_bold()
                && state
                    .lopsided
                    .iter()
                    .any(|(_, atom, _)| atom.as_symbol() == Some(&name.unbolded()))
        });
        next.extend(
            state.after(
                &bold
                    .map(|name| {
                        Rule::defining(&Expr::symbol(&name.unbolded()), &Expr::symbol(name))
                    })
                    .collect::<Vec<_>>(),
                0,
            ),
        );
        let means: Vec<Rule> = all()
            .filter_map(|atom| self.sample_mean(atom, state))
            .filter(is_fresh)
            .collect();
        next.extend(state.after(&means, 2));
        // An earlier result may stand whole in this step.
        let is_compound = |fact: &&super::facts::Fact| {
            !is_name(&fact.left)
                && !fact.left.is_constant()
                && self.link.relation().is_some()
                && state
                    .sides
                    .iter()
                    .any(|side| side.contains(&fact.left) && !state.sides.contains(&fact.right))
        };
        let whole = facts
            .recent(run)
            .filter(is_compound)
            .take(3)
            .map(|fact| Rule::defining(&fact.left, &fact.right));
        next.extend(whole.filter_map(|rule| state.after(&[rule], 1)));
        next
    }

    /// By convention `\bar{x}` is the mean of the family `x_i`, over the range of a sum nearby.
    fn sample_mean(&self, atom: &Expr, state: &State) -> Option<Rule> {
        let family = Name::new(
            atom.as_symbol()?
                .text()
                .strip_prefix(r"\bar{")?
                .strip_suffix('}')?,
        );
        let nearby = self
            .link
            .context
            .facts
            .recent(self.link.run_index)
            .take(12)
            .flat_map(|fact| [&fact.left, &fact.right]);
        state
            .sides
            .iter()
            .chain(nearby)
            .flat_map(|side| side.find(|part| matches!(part.head(), Head::Sum(_))))
            .find_map(|sum| {
                let member = Expr::raw(
                    Head::Symbol(family.clone()),
                    vec![Expr::symbol(sum.head().bound_variable()?)],
                );
                let [body, first, last] = sum.args() else {
                    return None;
                };
                (body.contains(&member) && first.is_one()).then(|| Rule {
                    is_conventional: true,
                    ..Rule::defining(
                        atom,
                        &(Expr::raw(
                            sum.head().clone(),
                            vec![member, first.clone(), last.clone()],
                        ) / last),
                    )
                })
            })
    }
}
