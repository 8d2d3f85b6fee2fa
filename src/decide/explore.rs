//! Tries a claim at a series of points: chooses the lengths and sizes, lowers, compiles, draws, and tallies.

use crate::numeric::SizedMatrix;
use fastrand::Rng;

use super::{Decision, Effort, Failure, SideValue};
use crate::core::{
    Agreement, Claim, Expr, FailureKind, Goal, Head, NoValue, Points, Symbol, Universal,
    Unsupported, Work, fingerprint,
};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluated, Evaluator, Lowerer, Program, Sampler, Slot, Style, Value};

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
    pub inputs: &'a [Symbol],
    pub random: &'a mut Rng,
    /// How many points came before this one.
    pub turn: usize,
}

pub enum Finding {
    /// It holds here, to so many bits.
    Holds(Bits),
    Fails(FailureKind, [SideValue; 2]),
    Skipped(NoValue),
}

/// The lengths, sizes and values of one point.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    pub counts: Vec<(Symbol, i64)>,
    pub matrices: Vec<SizedMatrix>,
    pub values: Vec<(Symbol, Value)>,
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
    pub fault: Option<NoValue>,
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
    pub fn decision(self, effort: Effort, describe: impl FnOnce(&Tally) -> Agreement) -> Decision {
        let needed = match self.fault {
            _ if self.is_constant || effort.is_screen => 1,
            Some(NoValue::Exhausted(_)) => 3,
            _ => 2,
        };
        match self.failure {
            Some(failure) => Decision::Fails(Box::new(failure)),
            None if self.held >= needed => Decision::Agrees(describe(&self)),
            None => Decision::Undecided(self.fault.unwrap_or(NoValue::Undefined)),
        }
    }

    pub fn points(&self) -> Points {
        (!self.is_constant).then_some(self.held)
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
    let mut random = Rng::with_seed(fingerprint(&(&claim.sides, effort.seed)) as u64);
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
            (failure.kind, failure.values, failure.example) =
                (simpler.kind, simpler.values, simpler.example);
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
    let lowerings = if claim.premises.counts.is_empty() {
        1 + usize::from(has_models)
    } else {
        COUNT_STYLES.len()
    };
    let has = |test: fn(&Expr) -> bool| exprs.iter().any(|expr| expr.any(test));
    let is_long_affordable = !claim.premises.has_matrices()
        && !has(|part| {
            part.is_indexed()
                || *part.head() == Head::Derivative
                || part.is_infinite_process()
                || part.head().bound_variable().is_some()
                    && part.args()[0].any(|inner| inner.head().bound_variable().is_some())
        });
    let has_multiple_integral =
        claim.premises.has_matrices() && has(|part| part.is_infinite_process());
    let may_fail_late = matches!(claim.goal, Goal::Ordered(_)) || has(Expr::is_piecewise);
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
    let note = |tally: &mut Tally, fault: NoValue| {
        // Of several reasons, the most telling is kept.
        if tally
            .fault
            .is_none_or(|known| matches!(known, NoValue::Undefined | NoValue::Imprecise))
            || matches!(fault, NoValue::Exhausted(_))
        {
            tally.fault = Some(if fault == NoValue::Imprecise {
                tally.fault.unwrap_or(fault)
            } else {
                fault
            });
        }
        matches!(fault, NoValue::Exhausted(_) | NoValue::Unsupported(_))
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
            Err(fault) if note(&mut tally, fault) || claim.premises.counts.is_empty() => {
                return tally;
            }
            Err(_) => {
                turn += 1;
                continue;
            }
        };
        tally.is_constant =
            program.inputs.is_empty() && claim.premises.counts.is_empty() && !has_models;
        let evaluator = Evaluator::new(&program, claim.premises.is_complex, budget);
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
                Finding::Fails(kind, values) => {
                    witness.values = program
                        .inputs
                        .iter()
                        .cloned()
                        .zip(site.evaluator.inputs().iter().cloned())
                        .collect();
                    witness.matrices = matrices;
                    let is_gap = matches!(
                        kind,
                        FailureKind::Differ
                            | FailureKind::EntryDiffers { .. }
                            | FailureKind::NotConstant(_)
                    );
                    let is_finite = values
                        .iter()
                        .all(|value| matches!(value, SideValue::Number(_)));
                    tally.failure = Some(Failure {
                        kind,
                        values,
                        is_estimated: is_gap && is_finite && site.evaluator.is_estimated,
                        example: witness.clone(),
                        witness,
                        held_elsewhere: tally.held > 0,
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
) -> Evaluated<Vec<(Symbol, i64)>> {
    let (premises, mut program) = (&claim.premises, Program::default());
    if premises.counts.is_empty() {
        return Ok(Vec::new());
    }
    for count in &premises.counts {
        program.add(&Expr::symbol(count))?;
    }
    let is_plain = |part: &Expr| !part.is_indexed() && part.head().bound_variable().is_none();
    let is_about_counts = |condition: &&Expr| {
        condition
            .free_symbols()
            .iter()
            .all(|name| premises.counts.contains(name))
            && !condition.any(|part| !is_plain(part))
    };
    let conditions: Vec<Expr> = premises
        .conditions
        .iter()
        .filter(is_about_counts)
        .cloned()
        .collect();
    let sampler = Sampler::new(&mut program, premises, &conditions, &[], &[])?;
    let mut evaluator = Evaluator::new(&program, false, budget);
    sampler.draw(&mut evaluator, random, style)?;
    Ok(premises
        .counts
        .iter()
        .cloned()
        .zip(evaluator.inputs().iter().map(|value| value.to_f64() as i64))
        .collect())
}

fn compile(
    claim: &Claim,
    exprs: &[Expr],
    witness: &Witness,
    budget: &Budget,
) -> Evaluated<(Program, Vec<Vec<Slot>>, Sampler, Vec<SizedMatrix>)> {
    let (premises, mut program) = (&claim.premises, Program::default());
    let mut lowerer = Lowerer::new(premises, &witness.counts, exprs, witness.model_seed, budget);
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
    let mut conditions = premises
        .conditions
        .iter()
        .map(|condition| lowerer.scalar(condition))
        .collect::<Evaluated<Vec<_>>>()?;
    if !premises.universal.is_empty() {
        let known: Vec<Symbol> = program
            .inputs
            .iter()
            .cloned()
            .chain(conditions.iter().flat_map(Expr::free_symbols))
            .collect();
        let places = known.iter().flat_map(Symbol::indices);
        let (first, last) = places.fold((1, 1), |(first, last), place| {
            (place.min(first), place.max(last))
        });
        for Universal { indices, condition } in &premises.universal {
            let width = last - first + 1;
            for choice in 0..width.saturating_pow(indices.len() as u32) {
                budget.spend(20, Work::Universals)?;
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
                        .free_symbols()
                        .iter()
                        .any(|name| !name.indices().is_empty() && known.contains(name))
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
        premises,
        &conditions,
        &lowerer.matrices,
        &landmarks,
    )?;
    budget.spend(program.cost(), Work::Lowering)?;
    Ok((program, slots, sampler, lowerer.matrices))
}

impl Witness {
    /// The entries of an expression of the claim's letters at this point, roughly. `changed` overrides one value.
    pub fn evaluate(
        &self,
        claim: &Claim,
        expr: &Expr,
        changed: Option<(&Symbol, Value)>,
        budget: &Budget,
    ) -> Evaluated<Vec<Ball>> {
        let mut program = Program::default();
        let lowered = Lowerer::new(
            &claim.premises,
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
        let value = |name: &Symbol| match &changed {
            Some((own, value)) if *own == name => Ok(value.clone()),
            _ => self
                .values
                .iter()
                .find(|(own, _)| own == name)
                .map(|(_, value)| value.clone())
                .ok_or(NoValue::Unsupported(Unsupported::NewSymbol)),
        };
        let mut evaluator = Evaluator::new(&program, claim.premises.is_complex, budget);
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
}
