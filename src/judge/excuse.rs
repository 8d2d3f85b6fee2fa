//! The reasons why a true step of a note may fail as it is written.

use super::atoms::atoms;
use super::link::{Link, Tie, previous_equation};
use super::mend::Failing;
use super::rule::Rule;
use super::search::{Depth, Outcome, search};
use super::weigh::Case;
use crate::core::{Expr, Head};
use crate::elaborate::Domain;
use crate::judge::old_claim::{Claim, Kind};
use crate::notation::{Arrow, Kind as NodeKind, Operator, Relation, walk};
use crate::numeric::Budget;
use std::borrow::Cow;

impl Case<'_> {
    /// Failures that everyday conventions explain.
    pub(super) fn is_excused(&self, failing: &Failing) -> bool {
        let link = self.link();
        let [left, right] = &failing.claim.sides;
        let is_literal = |member: &Cow<super::derivation::Member>| {
            let is_trim = |node: &&crate::notation::Node| {
                matches!(
                    node.kind,
                    NodeKind::Operator(Operator::Minus | Operator::Percent)
                        | NodeKind::Word(_)
                        | NodeKind::Text(_)
                )
            };
            let mut numbers = member.row.iter().filter(|node| !is_trim(node));
            matches!([numbers.next(), numbers.next()], [Some(only), None] if matches!(only.kind, NodeKind::Number(_)) && only.is_bare() && member.row[0].word().is_none())
        };
        let values = [left, right].map(|side| {
            side.is_constant()
                .then(|| {
                    failing
                        .failure
                        .witness
                        .evaluate(&failing.claim, side, None, &Budget::new(20_000))
                        .ok()
                })
                .flatten()
                .map(|entries| entries[0].to_f64())
        });
        let mut leading = None;
        walk(&link.sides[1].row, &mut |row| {
            leading = leading.or(row.first().and_then(|node| {
                if let NodeKind::Number(digits) = &node.kind {
                    digits.replace(',', "").parse::<f64>().ok()
                } else {
                    None
                }
            }))
        });
        let is_numeric_habit = match values {
            [Some(a), Some(b)] => {
                let decades = (a / b).abs().log10();
                let has_units = self.miss.units.iter().any(|units| !units.is_empty());
                let converts = has_units
                    && (self.miss.units.iter().all(|units| !units.is_empty())
                        && self.miss.units[0] != self.miss.units[1]
                        || (decades - decades.round()).abs() < 0.01 && decades.abs() > 1.5);
                let rounds = is_literal(&link.sides[1])
                    && b.fract() == 0.0
                    && a.fract() != 0.0
                    && (a - b).abs() < 1.0
                    || has_units
                        && b.fract() == 0.0
                        && (a / b - 1.0).abs() < 0.02
                        && a.fract() != 0.0;
                let runs_on =
                    link.run.signs.len() > 1 && link.sides[1].row.len() > 2 && leading == Some(a);
                let is_rough = link.relation() == Some(Relation::Approximate)
                    && ((a / b - 1.0).abs() < 0.01
                        || !link.sides[1].latex().contains('.')
                        || link.sides[1].latex().len() < 5);
                let rounds_pi = failing
                    .claim
                    .sides
                    .iter()
                    .any(|side| side.contains(&Expr::leaf(Head::Pi)))
                    && (a / b - 1.0).abs() < 0.002;
                converts || rounds || rounds_pi || runs_on || is_rough
            }
            _ => {
                link.relation() == Some(Relation::Approximate)
                    || matches!(failing.claim.kind, Kind::Rounded(_))
            }
        };
        // `0 = 1` is how a proof by contradiction ends.
        is_numeric_habit
            || link.sides.iter().all(is_literal)
            || link.position == 0 && is_literal(&link.sides[0]) && link.sides[0].row.len() > 1
            || link.run.scope.unread.is_some()
            || self.loses_or_gains_only(failing)
    }

    /// People pick one root, or square an equation, under any arrow.
    fn loses_or_gains_only(&self, failing: &Failing) -> bool {
        let (link, claim) = (self.link(), &failing.claim);
        let holds = |arrow: Arrow, domain: Domain| {
            let mut one_way = Claim {
                kind: Kind::Arrow(arrow),
                ..claim.clone()
            };
            one_way.setting.domain = domain;
            link.context
                .memory
                .decide(&one_way, link.effort(), &Budget::new(300_000))
                .holds()
        };
        let has_several_letters = || claim.sides.iter().all(|side| side.free_symbols().len() > 1);
        matches!(claim.kind, Kind::Arrow(_))
            && [Arrow::Implies, Arrow::Follows].into_iter().any(|arrow| {
                holds(arrow, Domain::Any)
                    || has_several_letters() && holds(arrow, claim.setting.domain)
            })
    }

    /// A fact refutes only if it is the derivation's one definition of its name.
    pub(super) fn rests_on_sole_definitions(&self, failing: &Failing) -> bool {
        let link = self.link();
        // A number for a letter is usually meant for one example, unless it leaves nothing but numbers.
        let is_lasting = |rule: &Rule| {
            !rule.value.is_constant()
                || rule.head.as_symbol().is_none()
                || failing.claim.sides.iter().all(Expr::is_constant)
        };
        failing.hypothesis.rules.iter().all(|rule| {
            rule.can_refute()
                && is_lasting(rule)
                && !rule.is_remote
                && link
                    .context
                    .facts
                    .definitions_before(&rule.head, link.run_index)
                    <= 1
        })
    }

    /// Whether a nearby equation that could not be applied relates the step's letters.
    pub(super) fn is_constrained(&self, failing: &Failing) -> bool {
        let link = self.link();
        let own: Vec<_> = failing
            .claim
            .sides
            .iter()
            .flat_map(atoms)
            .map(|(key, _)| key)
            .collect();
        let premise = previous_equation(&link.context.derivation.runs, link.run_index)
            .filter(|_| link.relation().is_none());
        let relates = |fact: &super::facts::Fact| {
            let theirs = atoms(
                &fact
                    .left
                    .compare(crate::core::Comparator::Equal, &fact.right),
            );
            let is_other_equation = premise.is_none_or(|premise| {
                fact.run != premise && own.iter().any(|key| own.first() != Some(key))
            });
            let is_about_own =
                theirs
                    .iter()
                    .filter(|(key, _)| !own.contains(key))
                    .all(|(_, atom)| {
                        atom.as_symbol().is_some_and(|name| {
                            name.letter().is_ascii_lowercase() && fact.left.args().contains(atom)
                        })
                    });
            let is_applied = failing
                .hypothesis
                .rules
                .iter()
                .any(|rule| rule.head == fact.left);
            is_other_equation
                && !theirs.is_empty()
                && is_about_own
                && !is_applied
                && link.context.derivation.runs[fact.run].signs.len() <= 2
        };
        let has_data = failing
            .claim
            .sides
            .iter()
            .any(|side| side.any(|part| part.is_indexed() || part.is_piecewise()));
        has_data
            || link
                .context
                .facts
                .recent(link.run_index)
                .take(16)
                .any(relates)
    }

    pub(super) fn is_merely_proportional(&self, failing: &Failing) -> bool {
        let link = self.link();
        let is_density = link
            .context
            .derivation
            .expression(link.run, &link.run.members[0])
            .is_some_and(|head| matches!(head.head(), Head::Probability(..)));
        is_density
            && link.relation().is_some_and(Relation::is_equality)
            && matches!(
                search(
                    &Link {
                        tie: Tie::Relation(Relation::Proportional),
                        ..link.clone()
                    },
                    Depth::Brief
                ),
                Outcome::Holds { .. }
            )
            && !failing.failure.diverges
    }
}
