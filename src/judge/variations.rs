//! The hypotheses other than facts that could make a step hold: variables of interest, limits, domains, readings.

use super::atoms::{Key, atoms, is_name};
use super::hypothesis::Hypothesis;
use super::search::{SCREEN_WORK, Search, Trial};
use super::state::State;
use crate::core::{Approach, Bound, Builtin, Expr, Head, Symbol as Name};
use crate::elaborate::{Domain, Reading, Topic, Trend};
use crate::judge::old_claim::{Claim, Effort, Kind, decide};
use crate::notation::{Joint, Relation};

impl Search<'_> {
    /// The head of the chain names the variables of interest. Without one, every factor that the author kept must be about one.
    pub(super) fn interests(&self, state: &State) -> Vec<Vec<Name>> {
        let (run, derivation) = (self.link.run, self.link.context.derivation);
        let occurs = |name: &Name| {
            state
                .sides
                .iter()
                .all(|side| side.depends_on(name) || side.depends_on(&name.unbolded()))
        };
        let head = derivation
            .expression(run, &run.members[0])
            .and_then(|head| {
                head.find(|part| matches!(part.head(), Head::Probability(..) | Head::Apply(..)))
                    .into_iter()
                    .next()
            });
        let names = |arguments: &[Expr]| {
            arguments
                .iter()
                .flat_map(Expr::free_symbols)
                .filter(occurs)
                .collect::<Vec<_>>()
        };
        if let Some(head) = head {
            let count = if let Head::Probability(_, count) = head.head() {
                *count
            } else {
                head.args().len()
            };
            let (events, given) = (names(&head.args()[..count]), names(&head.args()[count..]));
            let is_likelihood = events.is_empty()
                || head.args()[..count]
                    .iter()
                    .flat_map(Expr::free_symbols)
                    .any(|name| name.is_bold() || name.letter() == 'y');
            let choices: Vec<Vec<Name>> = [Some(events), is_likelihood.then_some(given)]
                .into_iter()
                .flatten()
                .filter(|names| !names.is_empty())
                .collect();
            if !choices.is_empty() {
                return choices;
            }
        }
        let is_named_density = self.link.sides[1].row.iter().any(|node| {
            node.word()
                .is_some_and(|word| word.starts_with(char::is_uppercase))
        });
        let is_proportion = self.link.relation() == Some(Relation::Proportional);
        let parts = |side: &Expr| {
            if is_proportion {
                side.factors().to_vec()
            } else {
                side.terms().to_vec()
            }
        };
        let kept: Vec<Expr> = parts(&state.sides[1])
            .into_iter()
            .filter(|part| !is_named_density && !parts(&state.sides[0]).contains(part))
            .collect();
        let forced: Vec<Name> = kept
            .iter()
            .filter_map(|part| <[Name; 1]>::try_from(part.free_symbols()).ok())
            .flatten()
            .filter(occurs)
            .collect();
        if !forced.is_empty() {
            return vec![forced];
        }
        state.sides[1]
            .free_symbols()
            .into_iter()
            .filter(occurs)
            .take(6)
            .map(|name| vec![name])
            .collect()
    }

    /// The limits in which the remainder is small beside the rest of its side.
    pub(super) fn trends(&self, state: &State, hypothesis: &Hypothesis) -> Vec<Trend> {
        let is_order = |part: &Expr| matches!(part.head(), Head::Order(_));
        let Some(order) = state
            .sides
            .iter()
            .rev()
            .flat_map(|side| side.find(is_order))
            .next()
            .map(|order| order.args()[0].clone())
        else {
            return Vec::new();
        };
        let rest = state.sides[1].rewrite(&mut |part| is_order(part).then(|| Expr::integer(0)));
        let letters = if order.is_constant() {
            state.sides[0].free_symbols()
        } else {
            order.free_symbols()
        };
        let trends = letters.into_iter().take(4).flat_map(|variable| {
            [Expr::infinity(1), Expr::integer(0)].map(|target| Trend {
                variable: variable.clone(),
                target,
                approach: Approach::FromAbove,
            })
        });
        let is_plausible = |trend: &Trend| {
            if rest.is_zero()
                || order.is_constant()
                || !rest
                    .find(is_name)
                    .iter()
                    .all(|name| name.as_symbol().is_some())
            {
                return !trend.target.is_zero() || !"nmkN".contains(trend.variable.letter());
            }
            let setting = crate::elaborate::Setting {
                domain: hypothesis.domain,
                is_note: true,
                ..Default::default()
            };
            let is_vanishing = |beside: Expr| {
                Claim::new(
                    Kind::Asymptotic(trend.clone(), Bound::LittleO),
                    [order.clone(), beside],
                    setting.clone(),
                    &self.link.context.derivation.ranks,
                )
                .is_ok_and(|claim| {
                    self.budget
                        .share(SCREEN_WORK, |budget| {
                            decide(
                                &claim,
                                Effort {
                                    is_screen: true,
                                    ..self.link.effort()
                                },
                                budget,
                            )
                        })
                        .holds()
                })
            };
            let is_added = state.sides[1].terms().iter().any(is_order);
            is_vanishing(if is_added {
                rest.clone()
            } else {
                Expr::integer(1)
            }) || is_added && !trend.target.is_zero() && "nmkN".contains(trend.variable.letter())
        };
        trends.filter(is_plausible).collect()
    }

    /// The hypotheses one change away that could matter to this state.
    pub(super) fn variations(
        &self,
        state: &State,
        base: &Hypothesis,
        trial: &Trial,
    ) -> Vec<Hypothesis> {
        let has = |test: &dyn Fn(&Expr) -> bool| state.sides.iter().any(|side| side.any(test));
        let mut varied: Vec<Hypothesis> = Vec::new();
        let mut vary = |change: &dyn Fn(&mut Hypothesis)| {
            varied.push(base.clone());
            varied.last_mut().into_iter().for_each(change);
        };
        let failing = if let Trial::Fails(failing) = trial {
            Some(&**failing)
        } else {
            None
        };
        for dimensions in failing
            .map(|failing| dimension_ties(state, &failing.claim))
            .unwrap_or_default()
        {
            vary(&|hypothesis| hypothesis.dimensions = dimensions.clone());
        }
        let has_probability = has(&|part| matches!(part.head(), Head::Probability(..)));
        if has_probability {
            vary(&|hypothesis| hypothesis.is_joint = true);
        }
        if has(&|part| *part.head() == Head::Expectation) {
            vary(&|hypothesis| hypothesis.is_independent = true);
            if has(&|part| {
                part.as_symbol()
                    .is_some_and(|name| !name.letter().is_ascii())
            }) {
                vary(&|hypothesis| hypothesis.has_greek_parameters = true);
            }
        }
        if failing.is_some_and(|failing| {
            failing
                .claim
                .setting
                .shapes
                .values()
                .any(|shape| shape.rows == shape.columns)
        }) && has(&|part| *part.head() == Head::Call(Builtin::Transpose))
        {
            vary(&|hypothesis| hypothesis.is_symmetric = true);
        }
        if self.link.position > 0 && !self.link.run.integrated.is_empty() {
            vary(&|hypothesis| hypothesis.is_up_to_constant = true);
        }
        if self.link.sides.iter().all(|member| {
            self.link
                .context
                .derivation
                .likeliest(self.link.run, member)
                .as_ref()
                .is_ok_and(|meaning| meaning.traits.has_branches)
        }) {
            vary(&|hypothesis| hypothesis.is_crossed = true);
        }
        for conditions in self.stated(state) {
            vary(&|hypothesis| hypothesis.conditions = conditions.clone());
        }
        for domain in self.domains(state, failing.is_some()) {
            vary(&|hypothesis| hypothesis.domain = domain);
        }
        let is_joint = has_probability && !has(&|part| *part.head() == Head::Derivative);
        for reading in self.readings(&base.reading) {
            vary(&|hypothesis| {
                (hypothesis.reading, hypothesis.is_joint) = (reading.clone(), is_joint)
            });
        }
        varied
    }

    /// The domains in which the step could fare otherwise than among positive values.
    fn domains(&self, state: &State, has_failed: bool) -> Vec<Domain> {
        if self.link.relation().is_some_and(Relation::is_inequality)
            || has_failed && self.link.relation().is_none()
        {
            return Vec::new();
        }
        let has = |test: &dyn Fn(&Expr) -> bool| state.sides.iter().any(|side| side.any(test));
        let may_branch = has(&|part| match part.parts() {
            (
                Head::Call(Builtin::Abs | Builtin::Max | Builtin::Asin | Builtin::Atan)
                | Head::Cases,
                _,
            ) => true,
            (Head::Pow, [base, exponent]) => exponent.as_integer().is_none() && !base.is_constant(),
            _ => part.is_infinite_process(),
        });
        let is_periodic = has(&|part| match part.parts() {
            (Head::Pow, [base, _]) => base.as_integer() == Some(-1),
            (head, _) => matches!(
                head,
                Head::Call(Builtin::Floor | Builtin::Binomial) | Head::Pi
            ),
        });
        let domains = [
            (Domain::UnitInterval, may_branch),
            (Domain::Large, may_branch),
            (Domain::Whole, is_periodic),
            (Domain::Any, false),
        ];
        domains
            .into_iter()
            .filter(|(_, matters)| *matters || !has_failed)
            .map(|(domain, _)| domain)
            .collect()
    }

    /// The readings one answer away, those with all calls or slashes flipped, and for short steps two answers away.
    fn readings(&self, base: &Reading) -> Vec<Reading> {
        let near: Vec<Reading> = base.neighbours(&self.asked).take(14).collect();
        let further = near
            .iter()
            .take(if self.asked.len() <= 3 { 4 } else { 0 })
            .flat_map(|near| near.neighbours(&self.asked));
        let flipped_together = |topic: Topic| {
            let questions = self.asked.iter().filter(|question| question.topic == topic);
            questions.fold(Reading::default(), |reading, question| {
                reading.with(question, 1)
            })
        };
        let mut all: Vec<Reading> = Vec::new();
        for reading in near
            .iter()
            .cloned()
            .chain([Topic::Call, Topic::Slash].map(flipped_together))
            .chain(further)
        {
            all.extend((reading != *base && !all.contains(&reading)).then_some(reading));
        }
        all
    }

    /// The note's side conditions on the step's letters, and its constraints among them.
    fn stated(&self, state: &State) -> Vec<Vec<Expr>> {
        let (derivation, run_index) = (self.link.context.derivation, self.link.run_index);
        let is_about = |expr: &Expr| {
            let own = atoms(expr);
            let is_known = |key: &Key| {
                state.lopsided.iter().any(|(known, ..)| known == key)
                    || state.shared.iter().any(|(known, _)| known == key)
            };
            let is_index = |atom: &Expr| {
                expr.any(|part| {
                    matches!(part.head(), Head::Symbol(_)) && part.args().contains(atom)
                })
            };
            !own.is_empty()
                && own
                    .iter()
                    .all(|(key, atom)| is_known(key) || is_index(atom))
                && !expr.any(|part| {
                    matches!(
                        part.head(),
                        Head::Apply(..) | Head::Probability(..) | Head::Derivative | Head::Order(_)
                    )
                })
        };
        let following = derivation.runs[run_index + 1..]
            .iter()
            .take(4)
            .filter(|run| {
                run.formula <= self.link.run.formula + 2
                    && (run.joint != Joint::Row || !run.is_display)
            });
        let mut conditions: Vec<Expr> = Vec::new();
        for run in following
            .chain(derivation.runs[..run_index].iter().rev().take(30))
            .filter(|run| {
                (1..=2).contains(&run.signs.len())
                    && run
                        .signs
                        .iter()
                        .all(|(relation, _)| relation.is_inequality())
            })
        {
            let sides: Option<Vec<&Expr>> = run
                .members
                .iter()
                .map(|member| derivation.expression(run, member))
                .collect();
            let parts = sides.iter().flat_map(|sides| {
                sides
                    .windows(2)
                    .zip(&run.signs)
                    .map(|(pair, (relation, _))| pair[0].compare(relation.comparator(), pair[1]))
            });
            let is_new = |part: &Expr| {
                !conditions
                    .iter()
                    .any(|known| known.free_symbols() == part.free_symbols())
                    && part.size() < 24
                    && part.args() != state.sides
            };
            conditions.extend(
                parts
                    .filter(|part| is_about(part) && is_new(part))
                    .collect::<Vec<_>>(),
            );
        }
        let equation = |fact: &super::facts::Fact| {
            fact.left
                .compare(crate::core::Comparator::Equal, &fact.right)
        };
        let is_constraint = |equation: &Expr| {
            is_about(equation)
                && equation.size() < 120
                && (atoms(equation).len() > 1
                    || equation.any(|part| {
                        matches!(part.head(), Head::Sum(_) | Head::Call(Builtin::Transpose))
                    }))
                && !equation
                    .args()
                    .iter()
                    .all(|side| state.sides.contains(side))
        };
        let constraints: Vec<Expr> = self
            .link
            .context
            .facts
            .recent(run_index)
            .map(equation)
            .filter(is_constraint)
            .take(3)
            .collect();
        let mut choices: Vec<Vec<Expr>> = constraints
            .iter()
            .map(|constraint| vec![constraint.clone()])
            .collect();
        choices.extend((constraints.len() > 1).then_some(constraints));
        choices.extend((!conditions.is_empty()).then_some(conditions));
        choices
    }
}

/// The ways in which letters that look like sizes could stand for the unnamed dimensions of the claim.
fn dimension_ties(state: &State, claim: &Claim) -> Vec<Vec<(Name, Name)>> {
    let unknown: Vec<&Name> = claim
        .setting
        .dimensions
        .iter()
        .filter(|name| name.is_invented())
        .take(2)
        .collect();
    let is_exponent = |name: &Name| {
        let has_it = |part: &Expr| matches!(part.parts(), (Head::Pow, [_, exponent]) if exponent.depends_on(name));
        state.sides.iter().any(|side| side.any(has_it))
    };
    let alone = state
        .lopsided
        .iter()
        .filter_map(|(_, atom, _)| atom.as_symbol());
    let shared = state.shared.iter().filter_map(|(_, atom)| atom.as_symbol());
    let sizes =
        alone.chain(shared.filter(|name| claim.setting.counts.contains(name) || is_exponent(name)));
    let letters: Vec<&Name> = sizes
        .filter(|name| !claim.setting.shapes.contains_key(name) && name.text().len() == 1)
        .take(3)
        .collect();
    let tie = |letter: &Name, dimension: &Name| (letter.clone(), dimension.clone());
    let mut ties: Vec<_> = letters
        .iter()
        .flat_map(|letter| unknown.iter().map(|dimension| vec![tie(letter, dimension)]))
        .collect();
    if let ([a, b, ..], [first, second]) = (letters.as_slice(), unknown.as_slice()) {
        ties.extend([
            vec![tie(a, first), tie(b, second)],
            vec![tie(a, second), tie(b, first)],
        ]);
    }
    ties
}
