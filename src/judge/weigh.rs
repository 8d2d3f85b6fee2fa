//! Weighs a step that fails under every hypothesis: it is broken, suspect or neither by how strong the evidence of a
//! slip is.

use super::atoms::is_name;
use super::evidence::{Evidence, letters_among};
use super::hypothesis::{Hypothesis, assumptions};
use super::link::Link;
use super::mend::{Failing, Mend, Reach, describe, find_mend, refute};
use super::role::{Role, expressions, role};
use super::rule::Rule;
use super::search::Miss;

use crate::core::{Expr, Head};
use crate::judge::old_claim::{Decision, Effort};
use crate::notation::Relation;
use crate::numeric::Budget;
use crate::outcome::{Step, Verdict};
use crate::repair::Discrepancy;

/// The most rarer hypotheses under which a slip of the pen is sought.
const MOST_RIVALS: usize = 5;

/// How many letters stand on one side of the failing claim alone.
fn unmatched_letters(failing: &Failing) -> usize {
    let [left, right] = failing.claim.sides.each_ref().map(Expr::free_symbols);
    left.iter()
        .chain(&right)
        .filter(|name| !name.is_invented() && left.contains(name) != right.contains(name))
        .count()
}

/// A step that holds under no hypothesis, with its neighbours.
pub(super) struct Case<'a> {
    pub links: &'a [Link<'a>],
    pub position: usize,
    pub verdicts: &'a [Verdict],
    pub miss: &'a Miss,
    /// Whether it enters or leaves a side whose two neighbours agree with each other.
    pub is_bypassed: bool,
}

impl Case<'_> {
    pub(super) fn link(&self) -> &Link<'_> {
        &self.links[self.position]
    }

    /// The flagged step, or `None` where the evidence is too weak.
    pub(super) fn weigh(&self) -> Option<Step> {
        let step = self.weigh_best();
        if step
            .as_ref()
            .is_some_and(|step| step.verdict == Verdict::Broken)
        {
            step
        } else {
            self.weigh_rivals()
                .or(step)
                .or_else(|| self.weigh_restatement())
                .or_else(|| self.weigh_leftover_variable())
        }
    }

    /// Inside a displayed chain, a slip of the pen that makes the step hold under any hypothesis is evidence enough.
    fn weigh_rivals(&self) -> Option<Step> {
        let link = self.link();
        let is_moment = expressions(link)[0].is_some_and(|left| *left.head() == Head::Expectation);
        let is_inner = link.run.is_display
            && link.run.signs.len() > 1
            && (role(link) == Role::Claiming || is_moment);
        let is_equation = link
            .relation()
            .is_some_and(|relation| relation.is_equality() || relation == Relation::Proportional);
        if !is_inner || !is_equation || link.sides.iter().any(|member| member.is_uncertain) {
            return None;
        }
        let fewest = self
            .miss
            .failures
            .first()
            .map_or(0, |(lopsided, _)| letters_among(lopsided));
        let near = self
            .miss
            .failures
            .iter()
            .filter(|(lopsided, _)| letters_among(lopsided) <= fewest + 1)
            .map(|(_, failing)| failing);
        let is_sound = |failing: &&Failing| {
            let Hypothesis { rules, reading, .. } = &failing.hypothesis;
            // A rare reading together with facts makes too many things hold by chance.
            (rules.is_empty() || *reading == Default::default())
                && rules
                    .iter()
                    .all(|rule| rule.can_refute() && !rule.is_remote)
                && failing.claim.sides.iter().map(Expr::size).sum::<u32>() >= 8
                && !failing.claim.sides.iter().all(Expr::is_constant)
        };
        let mut rivals: Vec<&Failing> = self
            .miss
            .rivals
            .iter()
            .filter(is_sound)
            .filter(|failing| unmatched_letters(failing) <= 2)
            .collect();
        rivals.sort_by_cached_key(|failing| unmatched_letters(failing));
        let candidates = rivals.into_iter().take(MOST_RIVALS).chain(
            near.filter(is_sound)
                .skip(if is_moment { 0 } else { 2 })
                .take(2)
                .filter(|_| fewest <= 2),
        );
        let mend = |failing: &Failing| {
            find_mend(
                self.links,
                self.position,
                self.verdicts,
                failing,
                &Discrepancy::default(),
                Reach::SLIPS_OF_THE_PEN,
            )
            .filter(|mend| mend.edit.is_slip_of_the_pen())
        };
        let (failing, mend) = candidates
            .filter(|failing| !self.is_excused(failing))
            .find_map(|failing| Some((failing, mend(failing)?)))?;
        // Integrands that differ refute nothing.
        let whole = Hypothesis {
            is_under_integral: false,
            ..failing.hypothesis.clone()
        };
        let refuted = if failing.hypothesis.is_under_integral {
            refute(link, whole)?
        } else {
            failing.clone()
        };
        Some(self.flagged(Verdict::Broken, &refuted, Some((&refuted, mend))))
    }

    /// A displayed formula for something that the note has defined, or for its derivative, may be a miscopy.
    fn weigh_restatement(&self) -> Option<Step> {
        let link = self.link();
        let head = expressions(link)[0].filter(|head| {
            is_name(head)
                && link.position == 0
                && link.run.is_display
                && link.relation() == Some(Relation::Equal)
        })?;
        let is_derivative = *head.head() == Head::Derivative;
        let defines_head = |rule: &Rule| {
            !rule.is_remote
                && matches!(rule.head.head(), Head::Probability(..) | Head::Symbol(_))
                && (rule.head == *head
                    || is_derivative && matches!(rule.head.head(), Head::Probability(..)))
        };
        let fits = |(lopsided, failing): &&(Vec<Expr>, Failing)| {
            let (rules, size) = (
                &failing.hypothesis.rules,
                failing.claim.sides[0]
                    .size()
                    .min(failing.claim.sides[1].size()),
            );
            lopsided.is_empty()
                && size >= if is_derivative { 6 } else { 20 }
                && rules.iter().any(defines_head)
                && rules.iter().all(Rule::can_refute)
        };
        let mended = |(_, failing): &'_ (Vec<Expr>, Failing)| {
            let mend = find_mend(
                self.links,
                self.position,
                self.verdicts,
                failing,
                &Discrepancy::of(&failing.claim),
                Reach::SMALL_EDITS_OF_A_LONG_FORMULA,
            )?;
            Some(self.flagged(Verdict::Suspect, failing, Some((failing, mend))))
        };
        self.miss
            .failures
            .iter()
            .filter(fits)
            .take(if is_derivative { 2 } else { 1 })
            .filter(|_| !link.sides[1].is_uncertain)
            .find_map(mended)
    }

    /// A definite integral cannot equal a formula in its own variable.
    fn weigh_leftover_variable(&self) -> Option<Step> {
        let link = self.link();
        let [left, right] = expressions(link);
        let (Head::Integral(variable) | Head::Over(variable, _), right) = (left?.head(), right?)
        else {
            return None;
        };
        let has_bounds =
            link.sides[0].row[0].subscript.is_some() && link.sides[0].row[0].superscript.is_some();
        let is_leftover = has_bounds
            && !left?.depends_on(variable)
            && right.depends_on(variable)
            && !right.any(|part| {
                part.head().bound_variable().is_some() || matches!(part.head(), Head::Apply(..))
            });
        let is_plain = link.run.is_display
            && link.relation() == Some(Relation::Equal)
            && !link.sides.iter().any(|member| member.is_uncertain);
        let reason = format!(
            "the left side is integrated over {0}, but the right side still depends on {0}",
            variable.plain()
        );
        (is_leftover && is_plain).then(|| link.step(Verdict::Suspect, reason))
    }

    /// Weighs the failure under the facts that fit best.
    fn weigh_best(&self) -> Option<Step> {
        let link = self.link();
        let (lopsided, best) = self.miss.failures.first()?;
        let evidence = Evidence::of(self, lopsided, best);
        if evidence.is_void() || self.is_excused(best) {
            return None;
        }
        let mended = evidence
            .is_worth_mending()
            .then(|| self.mended(lopsided.len()))
            .flatten();
        let verdict = match &mended {
            Some((failing, mend)) => evidence.verdict_with(failing, mend)?,
            None => evidence.verdict_without_mend()?,
        };
        let is_capped = evidence.is_lone && !link.run.is_display
            || link.relation() == Some(Relation::Approximate)
            || best.failure.reason.contains("are equal");
        Some(self.flagged(
            if is_capped { Verdict::Suspect } else { verdict },
            best,
            mended,
        ))
    }

    /// A small edit that mends the step under one of the sets of facts that fit best.
    fn mended(&self, fewest: usize) -> Option<(&Failing, Mend)> {
        // An equation that was solved for a letter is too weak a basis, unless it is the substitution of an integral.
        let is_substitution =
            |rule: &Rule| rule.head.as_symbol().is_some() && !self.link().run.integrated.is_empty();
        let is_inner_result = |rule: &Rule| {
            rule.is_definition
                && !is_name(&rule.head)
                && !expressions(self.link()).contains(&Some(&rule.head))
        };
        let is_scalar = self
            .miss
            .failures
            .first()
            .is_some_and(|(_, best)| best.claim.setting.shapes.is_empty());
        let reach = if self.is_bypassed
            || fewest == 0 && is_scalar && role(self.link()) == Role::Claiming
        {
            Reach::SMALL_EDITS_OF_A_LONG_FORMULA
        } else {
            Reach::SMALL_EDITS
        };
        let is_sound = |failing: &&Failing| {
            failing
                .hypothesis
                .rules
                .iter()
                .all(|rule| rule.can_refute() || is_substitution(rule) || is_inner_result(rule))
        };
        let fitting = self
            .miss
            .failures
            .iter()
            .filter(|(lopsided, _)| lopsided.len() <= fewest + 1)
            .map(|(_, failing)| failing)
            .filter(is_sound);
        fitting.take(2).find_map(|failing| {
            Some((
                failing,
                find_mend(
                    self.links,
                    self.position,
                    self.verdicts,
                    failing,
                    &Discrepancy::default(),
                    reach,
                )?,
            ))
        })
    }

    fn flagged(&self, verdict: Verdict, best: &Failing, mended: Option<(&Failing, Mend)>) -> Step {
        let link = self.link();
        let (failing, mend) = mended.map_or((best, None), |(failing, mend)| (failing, Some(mend)));
        let discrepancy = Discrepancy::of(&failing.claim);
        let mend = mend.or_else(|| {
            find_mend(
                self.links,
                self.position,
                self.verdicts,
                failing,
                &discrepancy,
                Reach::ALL_EDITS,
            )
        });
        let simpler = link.context.memory.decide(
            &failing.claim,
            Effort {
                simplifies: true,
                ..link.effort()
            },
            &Budget::new(400_000),
        );
        let decision = if matches!(simpler, Decision::Fails(_)) {
            simpler
        } else {
            Decision::Fails(Box::new(failing.failure.clone()))
        };
        let mut step = Step {
            verdict,
            assuming: assumptions(
                &Hypothesis {
                    domain: Default::default(),
                    ..failing.hypothesis.clone()
                },
                &[],
            ),
            ..link.concluded(&decision)
        };
        describe(
            self.links,
            self.position,
            self.verdicts,
            failing,
            &discrepancy,
            mend,
            &mut step,
        );
        step
    }
}
