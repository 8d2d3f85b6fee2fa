//! Says how the sides of a failing equality differ, where that is simple, and what assumption would reconcile them.

use crate::core::{Expr, Head, Symbol as Name};
use crate::elaborate::Sort;
use crate::judge::old_claim::{Claim, Decision, Effort, Failure, Kind, decide};
use crate::notation::Relation;
use crate::numeric::{Budget, Value};
use crate::outcome::Plot;
use crate::rational::Rational;

/// The largest ratio or difference worth stating, in nodes.
const SIMPLE: u32 = 12;
const PLOT_POINTS: i64 = 60;

/// The left side over the right, and the left minus the right, where they are simple.
#[derive(Default)]
pub struct Discrepancy {
    pub ratio: Option<Expr>,
    pub difference: Option<Expr>,
}

impl Discrepancy {
    pub fn of(claim: &Claim) -> Discrepancy {
        let [left, right] = &claim.sides;
        if !matches!(claim.kind, Kind::Equal)
            || *left.head() == Head::Derivative && *right.head() == Head::Derivative
        {
            return Discrepancy::default();
        }
        let (typed, legend, _) = claim.typed(&Default::default(), &[]);
        let [left, right] = &typed.sides;
        let mut normaliser = crate::decide::normaliser(&typed);
        let is_simple = |expr: &Expr| {
            let is_invented = |part: &Expr| {
                part.head().bound_variable().is_some()
                    || part.as_symbol().is_some_and(Name::is_invented)
                    || part.as_number().is_some_and(|number| number.bits() > 14)
            };
            expr.size() <= SIMPLE
                && expr.size() <= left.size().min(right.size())
                && !expr.any(is_invented)
                && !expr.is_zero()
                && (claim.setting.is_complex || !expr.contains(&Expr::leaf(Head::I)))
        };
        let difference = normaliser
            .expanded(&(left - right))
            .map(|expr| legend.restore(&expr))
            .filter(is_simple);
        let ratio = normaliser
            .quotient(left, right)
            .map(|expr| legend.restore(&expr))
            .filter(is_simple);
        Discrepancy { ratio, difference }
    }

    pub fn describe(&self) -> Option<String> {
        let is_negative = |expr: &Expr| {
            expr.factors()[0]
                .as_number()
                .is_some_and(Rational::is_negative)
        };
        match (&self.ratio, &self.difference) {
            (Some(ratio), difference)
                if difference
                    .as_ref()
                    .is_none_or(|difference| ratio.size() < difference.size()) =>
            {
                Some(match ratio.parts() {
                    _ if ratio.as_integer() == Some(-1) => "the sides differ in sign".to_owned(),
                    (Head::Pow, [base, exponent]) if is_negative(exponent) => {
                        format!(
                            "the right side is the left times {}",
                            base.pow(&-exponent).plain()
                        )
                    }
                    (Head::Number(number), _) if number.abs() < Rational::ONE => {
                        format!(
                            "the right side is the left times {}",
                            ratio.powi(-1).plain()
                        )
                    }
                    _ => format!("the left side is the right times {}", ratio.plain()),
                })
            }
            (_, Some(difference)) => Some(format!(
                "they differ by {}",
                if is_negative(difference) {
                    -difference
                } else {
                    difference.clone()
                }
                .plain()
            )),
            _ => None,
        }
    }
}

/// A simple assumption under which the claim holds, as advice.
pub fn missing_assumption(
    claim: &Claim,
    failure: &Failure,
    effort: Effort,
    budget: &Budget,
) -> Option<String> {
    let setting = &claim.setting;
    let mut names: Vec<Name> = Vec::new();
    claim
        .sides
        .iter()
        .flat_map(Expr::free_symbols)
        .for_each(|name| {
            names.extend((!name.is_invented() && !names.contains(&name)).then_some(name))
        });
    let holds = |changed: Claim| {
        let quiet = Effort {
            simplifies: false,
            ..effort
        };
        !matches!(
            decide(
                &changed,
                Effort {
                    is_screen: true,
                    ..quiet
                },
                budget
            ),
            Decision::Fails(_)
        ) && decide(&changed, quiet, budget).holds()
    };
    for name in names.iter().filter(|name| {
        setting
            .shapes
            .get(name)
            .is_some_and(|shape| shape.rows == shape.columns)
            && !setting
                .properties
                .get(name)
                .is_some_and(|properties| properties.is_symmetric)
    }) {
        let mut changed = claim.clone();
        changed
            .setting
            .properties
            .entry(name.clone())
            .or_default()
            .is_symmetric = true;
        if holds(changed) {
            return Some(format!(
                "holds if {} is symmetric: add `assume {} is symmetric`",
                name.plain(),
                name.latex()
            ));
        }
    }
    if let [group] = setting.random_groups.as_slice()
        && group.len() > 1
    {
        let mut changed = claim.clone();
        changed.setting.random_groups = group.iter().map(|name| vec![name.clone()]).collect();
        if holds(changed) {
            let list = group.iter().map(Name::latex).collect::<Vec<_>>().join(", ");
            return Some(format!(
                "holds for independent variables: add `assume {list} are independent`"
            ));
        }
    }
    let is_scalar = |name: &&Name| {
        !setting.shapes.contains_key(name)
            && !setting.is_random(name)
            && failure.witness.values.iter().any(|(own, _)| own == *name)
    };
    let scalars: Vec<Expr> = names
        .iter()
        .filter(is_scalar)
        .filter(|name| setting.sort(name) != Sort::Complex)
        .map(Expr::symbol)
        .take(5)
        .collect();
    let (zero, one) = (Expr::integer(0), Expr::integer(1));
    let mut conditions = Vec::new();
    for (relation, bound) in [
        (Relation::GreaterOrEqual, &zero),
        (Relation::Greater, &zero),
        (Relation::Less, &zero),
        (Relation::Greater, &one),
    ] {
        conditions.extend(
            scalars
                .iter()
                .map(|scalar| vec![scalar.compare(relation.comparator(), bound)]),
        );
    }
    conditions.extend(scalars.iter().map(|scalar| {
        vec![
            scalar.compare(crate::core::Comparator::Greater, &-&one),
            scalar.compare(crate::core::Comparator::Less, &one),
        ]
    }));
    conditions.extend(scalars.iter().flat_map(|a| {
        scalars
            .iter()
            .filter(move |b| *b != a)
            .map(move |b| vec![a.compare(crate::core::Comparator::Greater, b)])
    }));
    conditions.extend((scalars.len() > 1).then(|| {
        scalars
            .iter()
            .map(|scalar| scalar.compare(crate::core::Comparator::Greater, &zero))
            .collect()
    }));
    let is_partial = failure.held_elsewhere || failure.diverges;
    let excludes_failure = |added: &Vec<Expr>| {
        added.iter().any(|condition| {
            failure
                .witness
                .evaluate(claim, condition, None, budget)
                .is_ok_and(|truth| truth[0].is_zero())
        })
    };
    let with = |added: &[Expr]| {
        let mut changed = claim.clone();
        changed.setting.conditions.extend_from_slice(added);
        changed
    };
    if let Some(added) = conditions
        .iter()
        .filter(|added| is_partial && excludes_failure(added))
        .find(|added| holds(with(added)))
    {
        let list =
            |show: fn(&Expr) -> String| added.iter().map(show).collect::<Vec<_>>().join(", ");
        return Some(format!(
            "holds for {}: add `assume {}`",
            list(Expr::plain),
            list(Expr::latex)
        ));
    }
    let lengths = names.iter().filter(|name| {
        setting.counts.contains(name) && !setting.dimensions.contains(name) && is_partial
    });
    lengths
        .into_iter()
        .find(|name| {
            holds(with(&[
                Expr::symbol(name).compare(crate::core::Comparator::Equal, &one)
            ]))
        })
        .map(|name| format!("holds when {} = 1, but not for every {0}", name.plain()))
}

/// Both sides against the first real variable, with the others held where the claim fails.
pub fn plot(claim: &Claim, failure: &Failure, budget: &Budget) -> Option<Plot> {
    let is_real = |name: &Name| !name.is_invented() && claim.setting.sort(name) == Sort::Real;
    let (variable, centre) =
        failure.example.values.iter().find(|(name, _)| {
            is_real(name) && matches!(claim.kind, Kind::Equal | Kind::Ordered(_))
        })?;
    let reach = (centre.to_f64().abs() * 1.5).clamp(3.0, 1e9).ceil() as i64;
    let sample = |step: i64| {
        let place = Rational::new(reach * (2 * step + 1 - PLOT_POINTS), PLOT_POINTS);
        let at = |side: &Expr| {
            failure
                .example
                .evaluate(
                    claim,
                    side,
                    Some((variable, Value::Exact(place.clone()))),
                    budget,
                )
                .ok()
                .map(|entries| entries[0].to_f64())
                .filter(|value| value.is_finite())
        };
        (place.to_f64(), at(&claim.sides[0]), at(&claim.sides[1]))
    };
    Some(Plot {
        variable: variable.plain(),
        samples: (0..PLOT_POINTS).map(sample).collect(),
    })
}
