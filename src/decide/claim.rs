//! What a step claims, in the few forms that can be decided.

use crate::core::{Bound, Builtin, Expr, Head, Name, isolate};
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
            .map(|condition| condition.renamed(&twin))
            .filter(|twin| !setting.conditions.contains(twin));
        setting.conditions.extend(twins.collect::<Vec<_>>());
        let twins = setting
            .universal
            .iter()
            .map(|(indices, condition)| (indices.clone(), condition.renamed(&twin)));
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
                Builtin::Kronecker.of([left.clone(), right.renamed(&twin)]),
                Builtin::Kronecker.of([right, left.renamed(&twin)]),
            ],
            () => {
                let quantity = if is_ratio { left / right } else { left - right };
                [quantity.clone(), quantity.renamed(&twin)]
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
