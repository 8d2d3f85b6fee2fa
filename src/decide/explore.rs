//! Tries a claim at a series of points: chooses the lengths and sizes, lowers, compiles, draws, and tallies.

use fastrand::Rng;

use super::{Claim, Decision, Effort, Failure};
use crate::core::{Expr, Fingerprinter, Head, Name};
use crate::flint::{Ball, Bits};
use crate::numeric::{
    Budget, Evaluated, Evaluator, Fault, Lowerer, Program, Sampler, Slot, Style, Value,
};
use crate::outcome::Counterexample;

/// Enough to put each variable below 0, below 1 and above 1, and each pair in both orders.
pub const BASIC_STYLES: [Style; 6] = [
    Style::Rising,
    Style::Negative,
    Style::Falling,
    Style::Small,
    Style::Mixed,
    Style::Large,
];
/// Tried in turn when points have had to be passed over.
const SPARE_STYLES: [Style; 6] = [
    Style::Small,
    Style::Large,
    Style::Mixed,
    Style::Wide,
    Style::Positive,
    Style::Special,
];
/// How lengths and sizes are chosen, in turn. Empty and one-term sums are cases of their own.
const COUNT_STYLES: [Style; 9] = [
    Style::Rising,
    Style::Small,
    Style::Falling,
    Style::Least,
    Style::Mixed,
    Style::Large,
    Style::Special,
    Style::Positive,
    Style::Far(1),
];

/// A compiled claim at one point.
pub struct Site<'a> {
    pub evaluator: Evaluator<'a>,
    /// The entries of each side.
    pub slots: &'a [Vec<Slot>],
    pub sampler: &'a Sampler,
    pub inputs: &'a [Name],
    pub random: &'a mut Rng,
    /// How many points came before this one.
    pub turn: usize,
}

pub enum Finding {
    /// It holds here, to so many bits.
    Holds(Bits),
    Fails(Fall),
    Skipped(Fault),
}

/// How a claim fails at the evaluator's inputs.
pub struct Fall {
    pub reason: String,
    pub left: String,
    pub right: String,
    pub diverges: bool,
}

/// The lengths, sizes and values of one point.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    counts: Vec<(Name, i64)>,
    pub values: Vec<(Name, Value)>,
    model_seed: u64,
}

pub struct Plan {
    pub styles: Vec<Style>,
    /// How many further points may be drawn in place of those passed over.
    pub spares: usize,
    /// The accuracy of integrals, series and limits.
    pub tolerance: Bits,
}

#[derive(Default)]
pub struct Tally {
    pub held: usize,
    pub least_bits: Option<Bits>,
    pub failure: Option<Failure>,
    pub fault: Option<Fault>,
    /// Whether there was nothing to vary, so that one point settles it.
    pub is_constant: bool,
}

impl Plan {
    pub fn new(styles: impl IntoIterator<Item = Style>, effort: Effort) -> Plan {
        match effort.is_screen {
            true => Plan {
                styles: vec![Style::Rising],
                spares: 3,
                tolerance: 30,
            },
            false => Plan {
                styles: styles.into_iter().collect(),
                spares: 36,
                tolerance: 90,
            },
        }
    }
}

impl Tally {
    /// The decision, given how to describe agreement.
    pub fn decision(self, effort: Effort, describe: impl FnOnce(&Tally) -> String) -> Decision {
        let needed = match self.fault {
            _ if self.is_constant || effort.is_screen => 1,
            Some(Fault::Exhausted(_)) => 3,
            _ => 2,
        };
        match self.failure {
            Some(failure) => Decision::Fails(Box::new(failure)),
            None if self.held >= needed => Decision::Agrees(describe(&self)),
            None => Decision::Undecided(explain(self.fault.unwrap_or(Fault::Undefined))),
        }
    }

    pub fn points(&self) -> String {
        if self.is_constant {
            String::new()
        } else {
            format!(" at {} points", self.held)
        }
    }
}

pub fn explain(fault: Fault) -> String {
    match fault {
        Fault::Undefined => {
            "no point was found at which both sides are defined: check the assumptions".to_owned()
        }
        Fault::Imprecise => {
            "the values are too large, or too near a singularity, for the limit on precision"
                .to_owned()
        }
        Fault::Infinite(_) => {
            "a sum, integral or limit diverges: add the assumptions under which it converges"
                .to_owned()
        }
        Fault::Unsettled(why) | Fault::Unsupported(why) => why.to_owned(),
        Fault::Exhausted(what) => {
            format!("the work budget for {what} ran out: split the step into smaller ones")
        }
    }
}

/// Tests at the points of the plan until one fails, and then looks for a simpler one that does.
pub fn explore(
    claim: &Claim,
    exprs: &[Expr],
    plan: &Plan,
    effort: Effort,
    budget: &Budget,
    test: &mut dyn FnMut(&mut Site) -> Finding,
) -> Tally {
    let mut random = Rng::with_seed(Fingerprinter::of(&(&claim.sides, effort.seed)) as u64);
    let mut tally = run(claim, exprs, plan, &mut random, budget, test);
    if let Some(failure) = tally
        .failure
        .as_mut()
        .filter(|_| effort.simplifies && !tally.is_constant)
    {
        let simple = Plan {
            styles: [0, 1, 2, 3, 4, 5, 7, 9].map(Style::Simple).to_vec(),
            spares: 0,
            ..*plan
        };
        let again = budget.share(200_000, |budget| {
            run(claim, exprs, &simple, &mut random, budget, test)
        });
        failure.held_elsewhere |= again.held > 0;
        if let Some(simpler) = again.failure {
            (failure.reason, failure.counterexample, failure.example) =
                (simpler.reason, simpler.counterexample, simpler.example);
        }
    }
    tally
}

fn run(
    claim: &Claim,
    exprs: &[Expr],
    plan: &Plan,
    random: &mut Rng,
    budget: &Budget,
    test: &mut dyn FnMut(&mut Site) -> Finding,
) -> Tally {
    let mut tally = Tally::default();
    let has_models = exprs
        .iter()
        .any(|expr| expr.any(|part| matches!(part.head(), Head::Apply(..))));
    let lowerings = if claim.setting.counts.is_empty() {
        1 + usize::from(has_models)
    } else {
        COUNT_STYLES.len()
    };
    let has = |test: fn(&Expr) -> bool| exprs.iter().any(|expr| expr.any(test));
    let is_long_affordable = claim.setting.shapes.is_empty()
        && !has(|part| {
            part.is_indexed()
                || *part.head() == Head::Derivative
                || part.is_infinite_process()
                || part.head().bound_variable().is_some()
                    && part.args()[0].any(|inner| inner.head().bound_variable().is_some())
        });
    let has_multiple_integral =
        !claim.setting.shapes.is_empty() && has(|part| part.is_infinite_process());
    let may_fail_late = matches!(claim.kind, super::Kind::Ordered(_)) || has(Expr::is_piecewise);
    let count_style = |turn: usize, style: Style| match COUNT_STYLES
        [turn / (plan.styles.len() / lowerings).max(1) % lowerings]
    {
        _ if matches!(style, Style::Simple(_)) && plan.spares == 0 => style,
        _ if plan.styles.len() == 1 && turn < 2 => Style::Brief,
        _ if has_multiple_integral => [Style::Falling, Style::Rising]
            .get(turn)
            .copied()
            .unwrap_or(Style::Small),
        Style::Far(_) if !is_long_affordable || !may_fail_late => Style::Positive,
        own => own,
    };
    let per_lowering = (plan.styles.len() / lowerings).max(1);
    let most = plan.styles.len() + plan.spares;
    let style = |turn: usize| {
        plan.styles
            .get(turn)
            .copied()
            .unwrap_or(SPARE_STYLES[turn % SPARE_STYLES.len()])
    };
    let mut turn = 0;
    let note = |tally: &mut Tally, fault: Fault| {
        // Of several reasons, the most telling is kept.
        if tally
            .fault
            .is_none_or(|known| matches!(known, Fault::Undefined | Fault::Imprecise))
            || matches!(fault, Fault::Exhausted(_))
        {
            tally.fault = Some(if fault == Fault::Imprecise {
                tally.fault.unwrap_or(fault)
            } else {
                fault
            });
        }
        matches!(fault, Fault::Exhausted(_) | Fault::Unsupported(_))
    };
    // Spare points are only worth their price until there are enough.
    let is_done = |tally: &Tally, turn: usize| {
        turn >= most || turn >= plan.styles.len() && tally.held >= plan.styles.len().min(4)
    };
    while !is_done(&tally, turn) {
        let mut witness = Witness {
            model_seed: random.u64(..),
            ..Witness::default()
        };
        let prepared = choose_counts(claim, random, count_style(turn, style(turn)), budget)
            .and_then(|counts| {
                witness.counts = counts;
                compile(claim, exprs, &witness, budget)
            });
        let (program, slots, sampler, matrices) = match prepared {
            Ok(prepared) => prepared,
            Err(fault) if note(&mut tally, fault) || claim.setting.counts.is_empty() => {
                return tally;
            }
            Err(_) => {
                turn += 1;
                continue;
            }
        };
        tally.is_constant =
            program.inputs.is_empty() && claim.setting.counts.is_empty() && !has_models;
        let evaluator = Evaluator::new(&program, claim.setting.is_complex, budget);
        let mut site = Site {
            evaluator,
            slots: &slots,
            sampler: &sampler,
            inputs: &program.inputs,
            random,
            turn,
        };
        let stop = if lowerings == 1 {
            most
        } else {
            turn + per_lowering + usize::from(plan.styles.len() == 1)
        };
        while turn < stop && !is_done(&tally, turn) {
            // With one point only, more digits are affordable.
            site.evaluator.tolerance = if tally.is_constant && plan.tolerance > 60 {
                plan.tolerance + 20
            } else {
                plan.tolerance
            };
            site.turn = turn;
            let finding = sampler
                .draw(&mut site.evaluator, site.random, style(turn))
                .map_or_else(Finding::Skipped, |()| test(&mut site));
            turn += 1;
            match finding {
                Finding::Holds(bits) => {
                    (tally.held, tally.least_bits) = (
                        tally.held + 1,
                        Some(tally.least_bits.map_or(bits, |least| least.min(bits))),
                    )
                }
                Finding::Skipped(fault) if note(&mut tally, fault) => return tally,
                Finding::Skipped(_) => {}
                Finding::Fails(Fall {
                    reason,
                    left,
                    right,
                    diverges,
                }) => {
                    witness.values = program
                        .inputs
                        .iter()
                        .cloned()
                        .zip(site.evaluator.inputs().iter().cloned())
                        .collect();
                    let mut values = witness.listing(&matrices);
                    values.retain(|(name, _)| {
                        claim
                            .setting
                            .ragged
                            .iter()
                            .all(|family| family.plain() != *name)
                    });
                    let counterexample = Counterexample {
                        values,
                        left,
                        right,
                    };
                    tally.failure = Some(Failure {
                        reason,
                        counterexample,
                        example: witness.clone(),
                        witness,
                        held_elsewhere: tally.held > 0,
                        diverges,
                    });
                    return tally;
                }
            }
            if tally.is_constant {
                return tally;
            }
        }
    }
    tally
}

fn choose_counts(
    claim: &Claim,
    random: &mut Rng,
    style: Style,
    budget: &Budget,
) -> Evaluated<Vec<(Name, i64)>> {
    let (setting, mut program) = (&claim.setting, Program::default());
    if setting.counts.is_empty() {
        return Ok(Vec::new());
    }
    for count in &setting.counts {
        program.add(&Expr::symbol(count))?;
    }
    let is_plain = |part: &Expr| !part.is_indexed() && part.head().bound_variable().is_none();
    let is_about_counts = |condition: &&Expr| {
        condition
            .free_names()
            .iter()
            .all(|name| setting.counts.contains(name))
            && !condition.any(|part| !is_plain(part))
    };
    let conditions: Vec<Expr> = setting
        .conditions
        .iter()
        .filter(is_about_counts)
        .cloned()
        .collect();
    let sampler = Sampler::new(&mut program, setting, &conditions, &[], &[])?;
    let mut evaluator = Evaluator::new(&program, false, budget);
    sampler.draw(&mut evaluator, random, style)?;
    Ok(setting
        .counts
        .iter()
        .cloned()
        .zip(evaluator.inputs().iter().map(|value| value.to_f64() as i64))
        .collect())
}

type Matrices = Vec<(Name, Name, usize, usize)>;

fn compile(
    claim: &Claim,
    exprs: &[Expr],
    witness: &Witness,
    budget: &Budget,
) -> Evaluated<(Program, Vec<Vec<Slot>>, Sampler, Matrices)> {
    let (setting, mut program) = (&claim.setting, Program::default());
    let mut lowerer = Lowerer::new(setting, &witness.counts, exprs, witness.model_seed, budget);
    let mut slots = Vec::new();
    for expr in exprs {
        slots.push(
            lowerer
                .lower(expr)?
                .entries
                .iter()
                .map(|entry| program.add(entry))
                .collect::<Evaluated<_>>()?,
        );
    }
    let mut conditions = setting
        .conditions
        .iter()
        .map(|condition| lowerer.scalar(condition))
        .collect::<Evaluated<Vec<_>>>()?;
    if !setting.universal.is_empty() {
        let known: Vec<Name> = program
            .inputs
            .iter()
            .cloned()
            .chain(conditions.iter().flat_map(Expr::free_names))
            .collect();
        let places = known.iter().flat_map(|name| {
            name.text()
                .split('@')
                .skip(1)
                .filter_map(|index| index.parse::<i64>().ok())
        });
        let (first, last) = places.fold((1, 1), |(first, last), place| {
            (place.min(first), place.max(last))
        });
        for (indices, condition) in &setting.universal {
            let width = last - first + 1;
            for choice in 0..width.saturating_pow(indices.len() as u32) {
                budget.spend(20, "assumptions about whole families")?;
                let values: Vec<_> = indices
                    .iter()
                    .zip(0..)
                    .map(|(index, digit)| {
                        (index.clone(), first + choice / width.pow(digit) % width)
                    })
                    .collect();
                let instance = lowerer.instance(condition, &values).ok();
                conditions.extend(instance.filter(|instance| {
                    instance
                        .free_names()
                        .iter()
                        .any(|name| name.family() != name.text() && known.contains(name))
                }));
            }
        }
    }
    let mut landmarks = Vec::new();
    for expr in exprs {
        expr.visit(&mut |part| {
            landmarks.extend(
                part.as_number()
                    .map(|number| number.to_f64().abs())
                    .filter(|size| (1e-9..1e9).contains(size) && ![1.0, 2.0, 0.5].contains(size)),
            );
            true
        });
    }
    let sampler = Sampler::new(
        &mut program,
        setting,
        &conditions,
        &lowerer.matrices,
        &landmarks,
    )?;
    budget.spend(program.cost(), "writing out sums and matrices")?;
    Ok((program, slots, sampler, lowerer.matrices))
}

impl Witness {
    /// The entries of an expression of the claim's letters at this point, roughly. `changed` overrides one value.
    pub fn evaluate(
        &self,
        claim: &Claim,
        expr: &Expr,
        changed: Option<(&Name, Value)>,
        budget: &Budget,
    ) -> Evaluated<Vec<Ball>> {
        let mut program = Program::default();
        let lowered = Lowerer::new(
            &claim.setting,
            &self.counts,
            &claim.sides,
            self.model_seed,
            budget,
        )
        .lower(expr)?;
        let slots = lowered
            .entries
            .iter()
            .map(|entry| program.add(entry))
            .collect::<Evaluated<Vec<_>>>()?;
        let value = |name: &Name| match &changed {
            Some((own, value)) if *own == name => Ok(value.clone()),
            _ => self
                .values
                .iter()
                .find(|(own, _)| own == name)
                .map(|(_, value)| value.clone())
                .ok_or(Fault::Unsupported("a new letter")),
        };
        let mut evaluator = Evaluator::new(&program, claim.setting.is_complex, budget);
        evaluator.set_all(
            &program
                .inputs
                .iter()
                .map(value)
                .collect::<Evaluated<Vec<_>>>()?,
        );
        evaluator.tolerance = 24;
        slots
            .into_iter()
            .map(|slot| evaluator.value(slot, 128))
            .collect()
    }

    /// Whether the two conditions of an arrow no longer contradict it at this point.
    pub fn is_consistent(&self, claim: &Claim, budget: &Budget) -> bool {
        let truths = claim.sides.each_ref().map(|side| {
            self.evaluate(claim, side, None, budget)
                .map(|truth| truth[0].is_zero())
        });
        !matches!(truths, [Ok(before), Ok(after)] if before != after)
    }

    /// The values as people read them, with each matrix in one piece.
    fn listing(&self, matrices: &Matrices) -> Vec<(String, String)> {
        let value = |name: &Name| {
            self.values
                .iter()
                .find(|(own, _)| own == name)
                .map(|(_, value)| value.to_string())
        };
        let counts = self
            .counts
            .iter()
            .filter(|(name, _)| !name.text().starts_with("#dim"));
        let mut listing: Vec<_> = counts
            .map(|(name, count)| (name.plain(), count.to_string()))
            .collect();
        let mut shown = Vec::new();
        for (_, member, rows, columns) in matrices {
            let mut row = |row: i64| {
                let entries: Vec<Name> = (1..=*columns as i64)
                    .map(|column| {
                        if *columns == 1 {
                            member.member(&[row])
                        } else {
                            member.member(&[row, column])
                        }
                    })
                    .collect();
                let texts: Vec<String> = entries
                    .iter()
                    .map(|entry| value(entry).unwrap_or_else(|| "any".to_owned()))
                    .collect();
                shown.extend(entries);
                texts.join(", ")
            };
            listing.push((
                member.plain(),
                format!(
                    "[{}]",
                    (1..=*rows as i64)
                        .map(&mut row)
                        .collect::<Vec<_>>()
                        .join("; ")
                ),
            ));
        }
        let mut scalars: Vec<_> = self
            .values
            .iter()
            .filter(|(name, _)| {
                !shown.contains(name)
                    && (!name.is_invented() || name.text().starts_with("#weight("))
            })
            .collect();
        scalars.sort_by(|(a, _), (b, _)| a.text().cmp(b.text()));
        listing.extend(
            scalars
                .into_iter()
                .map(|(name, value)| (name.plain(), value.to_string())),
        );
        listing
    }
}
