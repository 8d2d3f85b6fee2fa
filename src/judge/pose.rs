//! The claims that a step makes under a hypothesis.

use super::derivation::Meaning;
use super::hypothesis::Hypothesis;
use super::link::{Link, Tie};
use super::memory::Memory;
use super::open_world;
use crate::core::{Builtin, Expr, Head, Symbol as Name};
use crate::elaborate::{Reading, Setting, Unread};
use crate::judge::old_claim::{Claim, Decision, Effort, Kind, Obstacle};
use crate::notation::{Kind as NodeKind, Node, Operator, Relation};
use crate::numeric::Budget;
use crate::rational::Rational;
use std::borrow::Cow;

/// The claims of a step, of which all must hold or, where `±` offers a choice, one.
pub struct Claims<'a> {
    memory: &'a Memory,
    pub claims: Vec<Claim>,
    pub needs_all: bool,
}

impl Claims<'_> {
    /// The decision, with the claim that settled it.
    pub fn decide(&self, effort: Effort, budget: &Budget) -> (Decision, &Claim) {
        let mut settled = (
            self.memory.decide(&self.claims[0], effort, budget),
            &self.claims[0],
        );
        for claim in &self.claims[1..] {
            if settled.0.holds() == self.needs_all {
                let decision = self.memory.decide(claim, effort, budget);
                if !matches!(decision, Decision::Proved) || !self.needs_all {
                    settled = (decision, claim);
                }
            }
        }
        settled
    }
}

fn dedup(names: impl Iterator<Item = Name>) -> Vec<Name> {
    names.fold(Vec::new(), |mut kept, name| {
        kept.extend((!kept.contains(&name)).then_some(name));
        kept
    })
}

/// The place value of the last digit, if the side is one decimal, perhaps with a power of ten, a percent sign or units.
fn last_place(row: &[Node], meaning: &Meaning, takes_integers: bool) -> Option<Rational> {
    let value = meaning.branches[0].as_number()?;
    let mut numbers = row.iter().filter(|node| {
        !matches!(
            node.kind,
            NodeKind::Operator(Operator::Minus | Operator::Plus | Operator::PlusMinus)
        ) || node.span != row[0].span
    });
    let NodeKind::Number(digits) = &numbers
        .next()
        .filter(|first| first.superscript.is_none())?
        .kind
    else {
        return None;
    };
    let is_power_of_ten = |node: &Node| {
        matches!(&node.kind, NodeKind::Number(ten) if &**ten == "10") && node.superscript.is_some()
    };
    let is_trim = |node: &Node| {
        is_power_of_ten(node)
            || matches!(
                node.operator(),
                Some(Operator::Cross | Operator::Dot | Operator::Percent)
            )
            || !meaning.traits.units.is_empty()
                && !matches!(
                    node.kind,
                    NodeKind::Number(_)
                        | NodeKind::Fraction(..)
                        | NodeKind::Group(..)
                        | NodeKind::Operator(Operator::Plus | Operator::Minus)
                )
    };
    if !numbers.all(is_trim) || meaning.traits.last_places.is_empty() && !takes_integers {
        return None;
    }
    let all_digits = Rational::from_decimal(&digits.replace([',', '.'], ""))?;
    let zeros = if meaning.traits.last_places.is_empty() {
        digits.replace(',', "").len() - digits.replace(',', "").trim_end_matches('0').len()
    } else {
        0
    };
    match value.abs().over(&all_digits) {
        Some(place) => Some(&place * &Rational::from(10).power(zeros as i64)?),
        None => meaning.traits.last_places.first().cloned(),
    }
}

impl<'a> Link<'a> {
    pub fn meanings(&self, reading: &Reading) -> Result<[Cow<'_, Meaning>; 2], Unread> {
        if self.sides.iter().any(|member| member.row.is_empty()) {
            return Err(Unread::unsupported(
                self.sign,
                "one side of this sign is missing",
            ));
        }
        let [left, right] =
            self.sides.each_ref().map(|member| {
                match self.context.derivation.likeliest(self.run, member) {
                    Ok(meaning)
                        if meaning.traits.asked.iter().all(|question| {
                            reading.answer(question.topic, &question.subject) == 0
                        }) =>
                    {
                        Ok(Cow::Borrowed(meaning))
                    }
                    _ => self
                        .context
                        .derivation
                        .read(self.run, &member.row, reading)
                        .map(Cow::Owned),
                }
            });
        Ok([left?, right?])
    }

    pub fn pose(&self, hypothesis: &Hypothesis) -> Result<Claims<'a>, Obstacle> {
        let meanings = self
            .meanings(&hypothesis.reading)
            .map_err(|unread| Obstacle::new(unread.message))?;
        let branches = meanings.each_ref().map(|meaning| {
            meaning
                .branches
                .iter()
                .map(|branch| {
                    hypothesis
                        .rules
                        .iter()
                        .fold(branch.clone(), |expr, rule| rule.apply(&expr))
                })
                .collect::<Vec<_>>()
        });
        let [left, right] = &branches;
        if let Tie::Arrow(_) = self.tie {
            let either = |branches: &Vec<Expr>| {
                if branches.len() == 1 {
                    branches[0].clone()
                } else {
                    Expr::raw(Head::Or, branches.clone())
                }
            };
            return Ok(Claims {
                memory: self.context.memory,
                claims: vec![self.claim([either(left), either(right)], &meanings, hypothesis)?],
                needs_all: true,
            });
        }
        let pair = |branch: usize| {
            [
                left[branch % left.len()].clone(),
                right[(branch + usize::from(hypothesis.is_crossed)) % right.len()].clone(),
            ]
        };
        let claims = (0..left.len().max(right.len()))
            .map(|branch| self.claim(pair(branch), &meanings, hypothesis))
            .collect::<Result<_, _>>()?;
        Ok(Claims {
            memory: self.context.memory,
            claims,
            needs_all: left.len() == right.len(),
        })
    }

    fn claim(
        &self,
        sides: [Expr; 2],
        meanings: &[Cow<Meaning>; 2],
        hypothesis: &Hypothesis,
    ) -> Result<Claim, Obstacle> {
        let scope = &self.run.scope;
        if sides.iter().any(|side| side.size() > 200_000) {
            return Err(Obstacle::new(
                "with its definitions written out, this is past the limit of 200000 parts",
            ));
        }
        if matches!(self.tie, Tie::Arrow(_))
            && sides
                .iter()
                .any(|side| !matches!(side.head(), Head::Compare(_) | Head::And | Head::Or))
        {
            return Err(Obstacle::new(
                "an arrow needs an equation or an inequality on each side",
            ));
        }
        let sides = if hypothesis.is_under_integral {
            open_world::integrands(&sides)
                .ok_or(Obstacle::new("the integrals have different ranges"))?
        } else {
            sides
        };
        let mut sides = if self.is_note() {
            open_world::closed(sides)
        } else {
            sides
        };
        let mut setting = Setting::gather(scope, &sides);
        if self.is_note() {
            open_world::complete(&mut setting, &sides, hypothesis);
        }
        let kind = self.kind(&mut sides, meanings)?;
        // A letter that is a vector elsewhere in a note may be a scalar in a step with no sign of matrices.
        let is_matrix_operation =
            |part: &Expr| matches!(part.head(), Head::Call(builtin) if builtin.native().is_none());
        let retry = (self.is_note() && !sides.iter().any(|side| side.any(is_matrix_operation)))
            .then(|| (kind.clone(), sides.clone(), setting.clone()));
        let mut claim = match (
            Claim::new(kind, sides, setting, &self.context.derivation.ranks),
            retry,
        ) {
            (Err(_), Some((kind, sides, setting))) => {
                Claim::new(kind, sides, setting, &Default::default())?
            }
            (claim, _) => claim?,
        };
        if self.is_note() {
            open_world::narrow(&mut claim, hypothesis);
        }
        let varying = if scope.varying.is_empty() {
            &hypothesis.varying
        } else {
            &scope.varying
        };
        let has_constant = claim
            .sides
            .iter()
            .any(|side| side.contains(&Expr::leaf(Head::Constant)));
        let is_proportion = self.relation() == Some(Relation::Proportional);
        if !matches!(claim.kind, Kind::Equal) {
            return Ok(claim);
        }
        match self.antiderivative_variables(&claim, hypothesis).as_slice() {
            [] => {}
            [variable] if !is_proportion => return Ok(claim.differentiated(variable)),
            [first, .., second] if !is_proportion => {
                let (first, second) = (first.latex(), second.latex());
                return Err(Obstacle::new(format!(
                    "the integrals are over different variables: add `let {second} = ...` in terms of `{first}`"
                )));
            }
            _ => {
                return Err(Obstacle::new(
                    "a proportionality of indefinite integrals is not understood",
                ));
            }
        }
        if claim.has_orders() {
            return if is_proportion || has_constant {
                Err(Obstacle::new(
                    "`O` together with a constant is not understood",
                ))
            } else {
                claim.asymptotic(scope.trend.as_ref().or(hypothesis.trend.as_ref()))
            };
        }
        if is_proportion && claim.sides.iter().any(|side| side.factors()[0].is_zero()) {
            return Err(Obstacle::new(
                "a side is zero, which is proportional to nothing: write `=`",
            ));
        }
        if is_proportion || has_constant {
            let everything: Vec<Name> = claim
                .sides
                .iter()
                .flat_map(Expr::free_symbols)
                .filter(|name| !claim.setting.counts.contains(name))
                .collect();
            let is_ratio = is_proportion || claim.has_constant_factor();
            let family = |name: &Name| [name.clone(), name.unbolded()];
            return Ok(claim.invariant(
                is_ratio,
                &if varying.is_empty() {
                    everything
                } else {
                    dedup(varying.iter().flat_map(family))
                },
            ));
        }
        Ok(claim)
    }

    /// The variables by which the sides must be differentiated to be compared.
    fn antiderivative_variables(&self, claim: &Claim, hypothesis: &Hypothesis) -> Vec<Name> {
        let own = Claim::integration_variables(&claim.sides);
        let is_constant = |term: &Expr| {
            *term.head() == Head::Constant
                || term
                    .as_symbol()
                    .is_some_and(|name| matches!(name.letter(), 'C' | 'c' | 'K'))
        };
        let has_constant = hypothesis.is_up_to_constant
            || claim
                .sides
                .iter()
                .any(|side| side.terms().iter().any(is_constant));
        if !own.is_empty() || !has_constant {
            return own;
        }
        let earlier = self.run.members[..self.position]
            .iter()
            .rev()
            .take(12)
            .filter_map(|member| self.context.derivation.expression(self.run, member));
        let variables =
            earlier.flat_map(|side| Claim::integration_variables(std::slice::from_ref(side)));
        variables
            .filter(|name| claim.sides.iter().any(|side| side.depends_on(name)))
            .take(1)
            .collect()
    }

    fn kind(&self, sides: &mut [Expr; 2], meanings: &[Cow<Meaning>; 2]) -> Result<Kind, Obstacle> {
        let relation = match self.tie {
            Tie::Arrow(arrow) => return Ok(Kind::Arrow(arrow)),
            Tie::Relation(relation) if relation.is_inequality() => {
                return Ok(Kind::Ordered(relation));
            }
            Tie::Relation(relation) if !relation.is_step() => {
                return Err(Obstacle::new(
                    "this sign makes no claim that can be checked: put it in an `assume`",
                ));
            }
            Tie::Relation(relation) => relation,
        };
        if sides
            .iter()
            .any(|side| side.any(|part| *part.head() == Head::Call(Builtin::Rounded)))
        {
            return Ok(Kind::Overlapping);
        }
        let is_approximate = relation == Relation::Approximate;
        let places = [0, 1].map(|side| {
            last_place(&self.sides[side].row, &meanings[side], is_approximate)
                .filter(|_| is_approximate || self.is_note() && relation != Relation::Proportional)
        });
        match places {
            [left, Some(right)] if left.as_ref().is_none_or(|left| *left <= right) => {
                Ok(Kind::Rounded(right))
            }
            [Some(left), _] => {
                sides.swap(0, 1);
                Ok(Kind::Rounded(left))
            }
            _ if is_approximate
                && !sides
                    .iter()
                    .any(|side| side.any(|part| matches!(part.head(), Head::Order(_)))) =>
            {
                Err(Obstacle::new(
                    "`\\approx` is checked only against a decimal: write `= ... + O(...)` for an expansion",
                ))
            }
            _ => Ok(Kind::Equal),
        }
    }
}
