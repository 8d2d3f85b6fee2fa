//! Fills in what a note leaves unsaid: which letters are functions, which are random, and what the matrices are like.

use super::hypothesis::Hypothesis;
use crate::core::{Builtin, Expr, Head, Symbol as Name};
use crate::elaborate::{Domain, Properties, Setting, covariance};
use crate::judge::old_claim::Claim;

/// Writes covariances out, and gives every derivative something to act on.
pub fn closed(sides: [Expr; 2]) -> [Expr; 2] {
    let has = |head: Head| {
        sides
            .iter()
            .any(|side| side.any(|part| *part.head() == head))
    };
    let (has_moments, has_derivatives) = (has(Head::Expectation), has(Head::Derivative));
    let sides = if has_moments {
        sides.map(|side| without_covariances(&side))
    } else {
        sides
    };
    if has_derivatives {
        with_dependence(sides)
    } else {
        sides
    }
}

fn without_covariances(expr: &Expr) -> Expr {
    let expr = expr.map(without_covariances);
    let (Head::Expectation, [a, b]) = expr.parts() else {
        return expr;
    };
    let Ok(written_out) = covariance::<std::convert::Infallible>(a, b, true, |value| {
        Ok(Expr::raw(Head::Expectation, vec![value]))
    });
    written_out
}

/// In `dy/dx`, the `y` is a function of `x`. Where that cannot be modelled, the derivative is an unknown of its own.
fn with_dependence(mut sides: [Expr; 2]) -> [Expr; 2] {
    let derivatives: Vec<Expr> = sides
        .iter()
        .flat_map(|side| side.find(|part| *part.head() == Head::Derivative))
        .collect();
    let innermost = |derivative: &Expr| {
        std::iter::successors(Some(derivative.clone()), |part| {
            (*part.head() == Head::Derivative).then(|| part.args()[0].clone())
        })
        .last()
    };
    let mut dependents: Vec<(Name, Vec<Expr>)> = Vec::new();
    for derivative in &derivatives {
        let (Some(function), variable) = (
            innermost(derivative).and_then(|body| body.as_symbol().cloned()),
            &derivative.args()[1],
        ) else {
            continue;
        };
        if variable.as_symbol().is_some_and(|name| *name != function)
            && !derivatives
                .iter()
                .any(|other| other.args()[1].as_symbol() == Some(&function))
        {
            match dependents.iter_mut().find(|(known, _)| *known == function) {
                Some((_, variables)) => {
                    variables.extend((!variables.contains(variable)).then(|| variable.clone()))
                }
                None => dependents.push((function, vec![variable.clone()])),
            }
        }
    }
    for (function, variables) in dependents {
        let written = sides
            .iter()
            .flat_map(|side| {
                side.find(|part| matches!(part.head(), Head::Apply(name, _) if *name == function))
            })
            .next();
        let arguments = written
            .map(|call| call.args().to_vec())
            .filter(|arguments| {
                arguments.len() > variables.len()
                    && variables
                        .iter()
                        .all(|variable| arguments.contains(variable))
            });
        let call = Expr::raw(
            Head::Apply(function.clone(), Vec::new()),
            arguments.unwrap_or(variables),
        );
        sides = sides.map(|side| side.unfold(&function, &call));
    }
    let is_zero = sides.iter().any(Expr::is_zero);
    sides.map(|side| {
        side.rewrite(&mut |part| {
            let (Head::Derivative, [body, variable, _]) = part.parts() else {
                return None;
            };
            let names = variable.free_symbols();
            let is_related = |name: &Name| {
                body.depends_on(name)
                    || body
                        .free_symbols()
                        .iter()
                        .any(|own| own.unbolded() == name.unbolded())
            };
            let is_name = matches!(
                innermost(part)?.head(),
                Head::Symbol(_) | Head::Apply(..) | Head::Probability(..)
            );
            if names.first().is_none_or(is_related)
                && !(is_name
                    && matches!(body.head(), Head::Symbol(_))
                    && body.head() != variable.head())
                || !is_name && is_zero
                || body.is_constant()
            {
                return None;
            }
            let mut indices = Vec::new();
            let skeleton = part.rewrite(&mut |inner| {
                let (Head::Symbol(name), own @ [_, ..]) = inner.parts() else {
                    return None;
                };
                indices.extend_from_slice(own);
                Some(Expr::symbol(name))
            });
            let name = Name::new(
                &format!(
                    r"\text{{d{}/d{}}}",
                    skeleton.args()[0].plain(),
                    skeleton.args()[1].plain()
                )
                .replace('_', " "),
            );
            Some(Expr::raw(Head::Apply(name, Vec::new()), indices))
        })
    })
}

/// The sides with their integral signs struck out, if each is a product with one integral, over the same range.
pub fn integrands(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let only_integral = |side: &Expr| {
        <[Expr; 1]>::try_from(
            side.factors()
                .iter()
                .filter(|factor| matches!(factor.head(), Head::Integral(_)))
                .cloned()
                .collect::<Vec<_>>(),
        )
        .ok()
    };
    let ([left], [right]) = (only_integral(&sides[0])?, only_integral(&sides[1])?);
    let [_, lower, upper] = left.args() else {
        return None;
    };
    if left.head() != right.head() || left.args()[1..] != right.args()[1..] {
        return None;
    }
    // Whatever values the new letters take, the place stays within the range, and it reaches all of it.
    let [u, v] = ["#place", "#offset"].map(|name| Expr::symbol(&Name::new(name)));
    let place = match (lower.infinite_sign(), upper.infinite_sign()) {
        (Some(_), Some(_)) => u - v,
        (None, Some(1)) => lower + u.powi(2),
        (Some(-1), None) => upper - u.powi(2),
        (None, None) => lower + (upper - lower) / (Expr::integer(1) + u.powi(2)),
        _ => return None,
    };
    let variable = left.head().bound_variable()?;
    Some(
        [(&sides[0], &left), (&sides[1], &right)].map(|(side, integral)| {
            side.replace(integral, &integral.args()[0].with(variable, &place))
        }),
    )
}

/// The letters that occur under an expectation and never outside one.
fn random_letters(sides: &[Expr]) -> Vec<Name> {
    let outside: Vec<Expr> = sides
        .iter()
        .map(|side| {
            side.rewrite(&mut |part| {
                (*part.head() == Head::Expectation).then(|| Expr::leaf(Head::Pi))
            })
        })
        .collect();
    let mut letters: Vec<Name> = Vec::new();
    for mean in sides
        .iter()
        .flat_map(|side| side.find(|part| *part.head() == Head::Expectation))
    {
        let is_index = |name: &Name| {
            mean.any(|part| {
                matches!(
                    part.head(),
                    Head::Symbol(_) | Head::Sum(_) | Head::Product(_)
                ) && part
                    .args()
                    .iter()
                    .skip(usize::from(part.head().bound_variable().is_some()))
                    .any(|arg| arg.depends_on(name))
            })
        };
        let mut own: Vec<Name> = mean
            .free_symbols()
            .into_iter()
            .filter(|name| !is_index(name))
            .collect();
        if own
            .iter()
            .any(|name| !outside.iter().any(|side| side.depends_on(name)))
        {
            own.retain(|name| !outside.iter().any(|side| side.depends_on(name)));
        }
        letters.extend(
            own.into_iter()
                .filter(|name| !letters.contains(name))
                .collect::<Vec<_>>(),
        );
    }
    letters
}

pub fn complete(setting: &mut Setting, sides: &[Expr], hypothesis: &Hypothesis) {
    (setting.is_note, setting.domain, setting.is_joint) =
        (true, hypothesis.domain, hypothesis.is_joint);
    setting
        .conditions
        .extend(hypothesis.conditions.iter().cloned());
    if setting.random_groups.is_empty()
        && sides
            .iter()
            .any(|side| side.any(|part| *part.head() == Head::Expectation))
    {
        let mut letters = random_letters(sides);
        letters.retain(|letter| {
            !hypothesis.has_greek_parameters || letter.letter().is_ascii() || letter.letter() == 'ε'
        });
        setting.random_groups = if hypothesis.is_independent {
            letters.into_iter().map(|letter| vec![letter]).collect()
        } else {
            vec![letters]
        };
    }
}

/// Once shapes are known: ties letters to dimensions, and takes a square matrix that is never transposed for a covariance.
pub fn narrow(claim: &mut Claim, hypothesis: &Hypothesis) {
    for (letter, dimension) in &hypothesis.dimensions {
        claim.sides = claim
            .sides
            .each_ref()
            .map(|side| side.unfold(letter, &Expr::symbol(dimension)));
        claim
            .setting
            .counts
            .extend((!claim.setting.counts.contains(dimension)).then(|| dimension.clone()));
    }
    if hypothesis.domain == Domain::Any {
        return;
    }
    let is_transposed = |name: &Name| {
        claim.sides.iter().any(|side| {
            side.any(|part| match part.parts() {
                (Head::Call(Builtin::Transpose), [inner]) => {
                    inner.as_symbol() == Some(name)
                        || *inner.head() == Head::Pow && inner.args()[0].as_symbol() == Some(name)
                }
                _ => false,
            })
        })
    };
    // Nobody writes `L L^T` for a symmetric matrix.
    let meets_its_transpose = |name: &Name| {
        let is_own = |factor: &Expr| factor.size() < 6 && factor.depends_on(name);
        claim.sides.iter().any(|side| {
            side.any(|part| {
                *part.head() == Head::Mul
                    && part.args().windows(2).any(|pair| pair.iter().all(is_own))
            })
        })
    };
    let square = claim.setting.shapes.iter().filter(|(name, shape)| {
        shape.rows == shape.columns
            && if hypothesis.is_symmetric {
                !meets_its_transpose(name)
            } else {
                !is_transposed(name)
            }
    });
    for name in square.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
        claim.setting.properties.entry(name).or_insert(Properties {
            is_symmetric: true,
            is_positive_definite: true,
            ..Properties::default()
        });
    }
}
