//! What a step claims, in the few forms that can be decided.

use crate::core::{Bound, Builtin, Expr, Head, Symbol as Name, isolate};
use crate::elaborate::{Mismatch, Ranks, Setting, Trend, infer_shapes};
use crate::notation::{Arrow, Relation};
use crate::rational::Rational;

#[derive(Clone, Hash)]
pub struct Claim {
    pub kind: Kind,
    pub sides: [Expr; 2],
    pub setting: Setting,
}

#[derive(Clone, Debug, Hash)]
pub enum Kind {
    Equal,
    /// The sides are one quantity, which is named here, at two values of the variables of interest.
    Invariant(&'static str),
    /// The right side is the left, rounded or cut to this place value.
    Rounded(Rational),
    /// The sides are equal within the uncertainty of their decimals.
    Overlapping,
    Ordered(Relation),
    /// The left side is a remainder of the order of the right.
    Asymptotic(Trend, Bound),
    /// The sides are conditions.
    Arrow(Arrow),
}

/// Why a step makes no claim that can be decided.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub message: String,
    /// Whether shapes cannot match, which makes the step false.
    pub is_clash: bool,
}

impl Obstacle {
    pub fn new(message: impl Into<String>) -> Obstacle {
        Obstacle {
            message: message.into(),
            is_clash: false,
        }
    }
}

impl From<Mismatch> for Obstacle {
    fn from(Mismatch { message, is_clash }: Mismatch) -> Obstacle {
        Obstacle { message, is_clash }
    }
}

fn is_order(part: &Expr) -> bool {
    matches!(part.head(), Head::Order(_))
}

impl Claim {
    /// Infers shapes, which completes the setting.
    pub fn new(
        kind: Kind,
        sides: [Expr; 2],
        mut setting: Setting,
        ranks: &Ranks,
    ) -> Result<Claim, Obstacle> {
        let typed = infer_shapes(&sides, &mut setting, ranks)?;
        Ok(Claim {
            kind,
            sides: [typed[0].clone(), typed[1].clone()],
            setting,
        })
    }

    /// The variables of the indefinite integrals in the sides.
    pub fn integration_variables(sides: &[Expr]) -> Vec<Name> {
        let mut variables = Vec::new();
        for side in sides {
            side.visit(&mut |part| match part.head() {
                Head::Antiderivative(name) => {
                    variables.extend((!variables.contains(name)).then(|| name.clone()));
                    false
                }
                head => *head != Head::Derivative,
            });
        }
        variables
    }

    /// Antiderivatives are equal when their derivatives are.
    pub fn differentiated(self, variable: &Name) -> Claim {
        let derive = |side: Expr| {
            side.replace(&Expr::leaf(Head::Constant), &Expr::integer(1))
                .derivative(&Expr::symbol(variable), Expr::integer(1))
        };
        Claim {
            sides: self.sides.map(derive),
            ..self
        }
    }

    /// Whether `const` is a factor or stands in an exponent, so that the step is a proportionality.
    pub fn has_constant_factor(&self) -> bool {
        let constant = Expr::leaf(Head::Constant);
        let is_factor = |term: &Expr| {
            term.contains(&constant)
                && !term
                    .factors()
                    .iter()
                    .all(|factor| *factor == constant || factor.as_number().is_some())
        };
        self.sides.iter().any(|side| {
            side.terms().len() == 1
                && is_factor(side)
                && side
                    .factors()
                    .iter()
                    .all(|factor| *factor.head() != Head::Add || !factor.contains(&constant))
                && !side.is_constant()
        })
    }

    /// The claim that the ratio, or else the difference, of the sides does not depend on these variables.
    pub fn invariant(self, is_ratio: bool, varying: &[Name]) -> Claim {
        let Claim {
            sides: [left, right],
            mut setting,
            ..
        } = self;
        let twin = |name: &Name| {
            if varying.contains(name) {
                Name::new(&format!("{}′", name.text()))
            } else {
                name.clone()
            }
        };
        let [left, right] =
            [left, right].map(|side| side.replace(&Expr::leaf(Head::Constant), &Expr::integer(1)));
        let twins = setting
            .conditions
            .iter()
            .map(|condition| condition.renamed(&mut &twin))
            .filter(|twin| !setting.conditions.contains(twin));
        setting.conditions.extend(twins.collect::<Vec<_>>());
        let twins = setting
            .universal
            .iter()
            .map(|(indices, condition)| (indices.clone(), condition.renamed(&mut &twin)));
        setting.universal.extend(twins.collect::<Vec<_>>());
        for name in varying {
            setting.sorts.extend(
                setting
                    .sorts
                    .get(name)
                    .copied()
                    .map(|sort| (twin(name), sort)),
            );
            setting.shapes.extend(
                setting
                    .shapes
                    .get(name)
                    .cloned()
                    .map(|shape| (twin(name), shape)),
            );
            setting.properties.extend(
                setting
                    .properties
                    .get(name)
                    .copied()
                    .map(|properties| (twin(name), properties)),
            );
            setting
                .counts
                .extend(setting.counts.contains(name).then(|| twin(name)));
        }
        let is_shaped = infer_shapes(
            &[left.clone(), Expr::integer(1)],
            &mut setting.clone(),
            &Ranks::default(),
        )
        .is_err();
        let sides = match () {
            () if is_ratio && !setting.shapes.is_empty() && is_shaped => [
                Builtin::Kronecker.of([left.clone(), right.renamed(&mut &twin)]),
                Builtin::Kronecker.of([right, left.renamed(&mut &twin)]),
            ],
            () => {
                let quantity = if is_ratio { left / right } else { left - right };
                [quantity.clone(), quantity.renamed(&mut &twin)]
            }
        };
        Claim {
            kind: Kind::Invariant(if is_ratio { "ratio" } else { "difference" }),
            sides,
            setting,
        }
    }

    pub fn has_orders(&self) -> bool {
        self.sides.iter().any(|side| side.any(is_order))
    }

    /// Reads a step with `O` from left to right: whatever the left's remainders are, the right's can be chosen to fit.
    pub fn asymptotic(self, trend: Option<&Trend>) -> Result<Claim, Obstacle> {
        let Claim {
            sides: [left, right],
            mut setting,
            ..
        } = self;
        let mut count = 0;
        let mut any_remainder = |order: &Expr, variable: &Name| {
            count += 1;
            let (scale, bound) = (
                Expr::symbol(&Name::new(&format!("#weight of remainder {count}"))),
                &order.args()[0],
            );
            let slowly_vanishing = (Expr::symbol(variable).powi(2).then(Builtin::Ln).powi(2)
                + Expr::integer(1))
            .powi(-1);
            scale
                * bound
                * if *order.head() == Head::Order(Bound::LittleO) {
                    slowly_vanishing
                } else {
                    Expr::integer(1)
                }
        };
        let mut inside_limits =
            |side: &Expr| {
                side.rewrite(&mut |part| match part.head() {
                    Head::Limit(variable, _) => Some(part.rewrite(&mut |inner| {
                        is_order(inner).then(|| any_remainder(inner, variable))
                    })),
                    _ => None,
                })
            };
        let (left, right) = (inside_limits(&left), inside_limits(&right));
        if !left.any(is_order) && !right.any(is_order) {
            return Ok(Claim {
                kind: Kind::Equal,
                sides: [left, right],
                setting,
            });
        }
        let trend = trend.ok_or_else(|| {
            Obstacle::new(
                "it is not said in which limit `O` is meant: add `assume x \\to 0` or `assume n \\to \\infty`",
            )
        })?;
        let left =
            left.rewrite(&mut |part| is_order(part).then(|| any_remainder(part, &trend.variable)));
        setting.counts.retain(|count| *count != trend.variable);
        let orders = right.find(is_order);
        let (bound, remainder, order) = match orders.as_slice() {
            [] => {
                return Ok(Claim {
                    kind: Kind::Equal,
                    sides: [left, right],
                    setting,
                });
            }
            [only]
                if let (Head::Order(bound), Some(remainder)) =
                    (only.head(), isolate(&right, &left, only)) =>
            {
                (*bound, remainder, only.args()[0].clone())
            }
            _ => {
                // Several small remainders act, to first order, each through its own slope.
                let (zero, probe) = (Expr::integer(0), Name::new("#remainder"));
                let only = |kept: Option<&Expr>| {
                    right.rewrite(&mut |part| {
                        is_order(part).then(|| {
                            if Some(part) == kept {
                                Expr::symbol(&probe)
                            } else {
                                zero.clone()
                            }
                        })
                    })
                };
                let effect = |order: &Expr| {
                    (only(Some(order))
                        .derivative(&Expr::symbol(&probe), Expr::integer(1))
                        .with(&probe, &zero)
                        * &order.args()[0])
                        .then(Builtin::Abs)
                };
                let is_little = orders
                    .iter()
                    .all(|order| *order.head() == Head::Order(Bound::LittleO));
                (
                    if is_little {
                        Bound::LittleO
                    } else {
                        Bound::BigO
                    },
                    left - only(None),
                    Expr::sum(orders.iter().map(effect)),
                )
            }
        };
        Ok(Claim {
            kind: Kind::Asymptotic(trend.clone(), bound),
            sides: [remainder, order],
            setting,
        })
    }
}

use crate::core::{self, Legend, Sort, Type};
pub use crate::decide::Effort;
use crate::numeric::{Budget, Evaluated, Value};

impl Claim {
    pub fn typed(&self, base: &Legend, extra: &[Expr]) -> (core::Claim, Legend, Vec<Expr>) {
        let mut numbering = Numbering {
            setting: &self.setting,
            legend: base.continued(),
        };
        let sides = self.sides.each_ref().map(|side| numbering.expr(side));
        let s = &self.setting;
        let arrow = |arrow: &Arrow| {
            [
                core::Arrow::Equivalent,
                core::Arrow::Implies,
                core::Arrow::Follows,
            ][*arrow as usize]
        };
        let goal = match &self.kind {
            Kind::Equal => core::Goal::Equal,
            Kind::Invariant(q) => core::Goal::Invariant(if q.len() == 5 {
                core::Quantity::Ratio
            } else {
                core::Quantity::Difference
            }),
            Kind::Rounded(place) => core::Goal::Rounded(place.clone()),
            Kind::Overlapping => core::Goal::Overlapping,
            Kind::Ordered(relation) => core::Goal::Ordered(relation.comparator()),
            Kind::Asymptotic(trend, bound) => core::Goal::Asymptotic(
                Trend {
                    variable: numbering.symbol(&trend.variable),
                    target: numbering.expr(&trend.target),
                    approach: trend.approach,
                },
                *bound,
            ),
            Kind::Arrow(own) => core::Goal::Arrow(arrow(own)),
        };
        let mut premises = core::Premises {
            symbols: Vec::new(),
            properties: Vec::new(),
            conditions: s.conditions.iter().map(|c| numbering.expr(c)).collect(),
            counts: s.counts.iter().map(|c| numbering.symbol(c)).collect(),
            universal: s
                .universal
                .iter()
                .map(|(i, c)| core::Universal {
                    indices: i.iter().map(|i| numbering.symbol(i)).collect(),
                    condition: numbering.expr(c),
                })
                .collect(),
            random_groups: s
                .random_groups
                .iter()
                .map(|g| g.iter().map(|i| numbering.symbol(i)).collect())
                .collect(),
            domain: s.domain,
            is_complex: s.is_complex,
            processes_exist: s.is_note,
        };
        let extra = extra.iter().map(|e| numbering.expr(e)).collect();
        let legend = numbering.legend;
        premises.symbols = legend.symbols().cloned().collect();
        premises.properties = legend
            .symbols()
            .filter_map(|own| Some((own.clone(), *s.properties.get(&legend.written(own))?)))
            .collect();
        (
            core::Claim {
                goal,
                sides,
                premises,
            },
            legend,
            extra,
        )
    }
}

struct Numbering<'a> {
    setting: &'a Setting,
    legend: Legend,
}

impl Numbering<'_> {
    fn symbol(&mut self, name: &Name) -> Name {
        if let Some(known) = self.legend.typed(name) {
            return known.clone();
        }
        let s = self.setting;
        if s.is_joint && name.text().contains('\'') {
            return self
                .symbol(&Name::new(&name.text().replace('\'', "")))
                .twin();
        }
        let kind = if let Some(shape) = s.shapes.get(name) {
            core::Kind::Matrix(shape.map(|size| self.expr(size)))
        } else if s.dimensions.contains(name) {
            core::Kind::Dimension
        } else if s.ragged.contains(name) {
            core::Kind::Lengths
        } else if name.text().starts_with("#weight") {
            core::Kind::Positive
        } else {
            core::Kind::Scalar
        };
        self.legend.introduce(
            name,
            Type {
                sort: s.sort(name),
                kind,
            },
        )
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        let mut args = expr.args().to_vec();
        let head = match expr.head() {
            Head::Probability(name, count) if self.setting.is_joint => {
                let family = Name::new(if name.letter() == 'q' {
                    name.text()
                } else {
                    "p"
                })
                .copy(0);
                Head::Probability(
                    self.legend.introduce(
                        &family,
                        Type {
                            sort: Sort::Real,
                            kind: core::Kind::JointDistribution,
                        },
                    ),
                    *count,
                )
            }
            Head::Probability(name, count) => {
                let label = |arg: &Expr| {
                    let subject = if matches!(arg.head(), Head::Compare(_)) {
                        &arg.args()[0]
                    } else {
                        arg
                    };
                    (
                        if let Head::Symbol(own) = subject.head() {
                            Some(own.letter().to_ascii_lowercase())
                        } else {
                            None
                        },
                        matches!(arg.head(), Head::Compare(c) if *c != core::Comparator::Equal),
                    )
                };
                args[..*count].sort_by_key(label);
                args[*count..].sort_by_key(label);
                let key = name.copy((count, args.iter().map(label).collect::<Vec<_>>()));
                Head::Probability(
                    self.legend.introduce(
                        &key,
                        Type {
                            sort: Sort::Real,
                            kind: core::Kind::Density,
                        },
                    ),
                    *count,
                )
            }
            Head::Limit(name, approach)
                if args[1].infinite_sign().is_some()
                    && (self
                        .setting
                        .sorts
                        .get(name)
                        .map_or("nkmNM".contains(name.letter()), |sort| {
                            *sort == Sort::Integer
                        })) =>
            {
                let copy = name.copy(1);
                args[0] = args[0].with(name, &Expr::symbol(&copy));
                Head::Limit(
                    self.legend.introduce(&copy, Type::scalar(Sort::Integer)),
                    *approach,
                )
            }
            head => head
                .symbol()
                .map_or_else(|| head.clone(), |name| head.with_symbol(self.symbol(name))),
        };
        Expr::raw(head, args.iter().map(|arg| self.expr(arg)).collect())
    }
}

#[derive(Clone, Debug)]
pub enum Decision {
    Proved,
    Agrees(String),
    Fails(Box<Failure>),
    Undecided(String),
}
impl Decision {
    pub fn holds(&self) -> bool {
        matches!(self, Decision::Proved | Decision::Agrees(_))
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: String,
    pub counterexample: crate::outcome::Counterexample,
    pub witness: Witness,
    pub example: Witness,
    pub held_elsewhere: bool,
    pub diverges: bool,
}

#[derive(Clone, Debug)]
pub struct Witness {
    point: crate::decide::Witness,
    legend: Legend,
    pub values: Vec<(Name, Value)>,
}

impl Witness {
    pub fn evaluate(
        &self,
        claim: &Claim,
        expr: &Expr,
        changed: Option<(&Name, Value)>,
        budget: &Budget,
    ) -> Evaluated<Vec<crate::flint::Ball>> {
        let (claim, _, extra) = claim.typed(&self.legend, std::slice::from_ref(expr));
        let changed = changed.and_then(|(name, value)| {
            Some((
                &self.point.values[self.values.iter().position(|(own, _)| own == name)?].0,
                value,
            ))
        });
        self.point.evaluate(&claim, &extra[0], changed, budget)
    }
    pub fn is_consistent(&self, claim: &Claim, budget: &Budget) -> bool {
        self.point
            .is_consistent(&claim.typed(&self.legend, &[]).0, budget)
    }
}

pub fn decide(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    use crate::report::english::decision as english;
    let (claim, legend, _) = claim.typed(&Legend::default(), &[]);
    let witness = |point: &crate::decide::Witness| Witness {
        point: point.clone(),
        legend: legend.clone(),
        values: point
            .values
            .iter()
            .map(|(s, v)| (legend.written(s), v.clone()))
            .collect(),
    };
    match crate::decide::decide(&claim, effort, budget) {
        crate::decide::Decision::Proved => Decision::Proved,
        crate::decide::Decision::Agrees(how) => Decision::Agrees(english::agreement(how)),
        crate::decide::Decision::Undecided(why) => Decision::Undecided(english::no_value(why)),
        crate::decide::Decision::Fails(failure) => Decision::Fails(Box::new(Failure {
            reason: english::failure(&failure),
            counterexample: crate::report::counterexample(&failure, &legend),
            witness: witness(&failure.witness),
            example: witness(&failure.example),
            held_elsewhere: failure.held_elsewhere,
            diverges: failure.diverges(),
        })),
    }
}
