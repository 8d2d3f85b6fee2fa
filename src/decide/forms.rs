//! Turns equalities of antiderivatives, up to a constant or up to a remainder into goals that can be decided.

use crate::core::{
    Bound, Builtin, Claim, Comparator, Expr, Goal, Head, IndexSet, Premises, Purpose, Quantity,
    Symbol, Trend, Type, Universal, isolate,
};

/// The variables of the indefinite integrals that no derivative undoes.
pub fn integration_variables(sides: &[Expr]) -> Vec<Symbol> {
    let mut variables = IndexSet::default();
    for side in sides {
        side.visit(&mut |part| match part.head() {
            Head::Antiderivative(variable) => {
                variables.insert(variable.clone());
                false
            }
            head => *head != Head::Derivative,
        });
    }
    variables.into_iter().collect()
}

fn without_constants(side: &Expr) -> Expr {
    side.replace(&Expr::leaf(Head::Constant), &Expr::integer(1))
}

/// Antiderivatives are equal when their derivatives are.
pub fn differentiated(claim: Claim, variable: &Symbol) -> Claim {
    Claim {
        sides: claim
            .sides
            .map(|side| without_constants(&side).slope(variable)),
        ..claim
    }
}

/// Whether `const` is a factor or stands in an exponent, so that the step is a proportionality.
pub fn has_constant_factor(claim: &Claim) -> bool {
    claim.sides.iter().any(|side| {
        let is_added = |factor: &Expr| *factor.head() == Head::Add && factor.has(&Head::Constant);
        side.has(&Head::Constant) && !side.is_constant() && !side.factors().iter().any(is_added)
    })
}

/// The variables of interest, with each symbol that an assumed equation makes vary with one of them.
/// The error is a variable that is tied to several, of which any might vary.
pub fn with_dependents(
    mut varying: IndexSet<Symbol>,
    premises: &Premises,
) -> Result<IndexSet<Symbol>, Symbol> {
    let is_equation = |condition: &&Expr| *condition.head() == Head::Compare(Comparator::Equal);
    let mut equations: Vec<&Expr> = premises.conditions.iter().filter(is_equation).collect();
    while let Some((position, pinned)) = equations
        .iter()
        .enumerate()
        .find_map(|(position, equation)| Some((position, pinned(equation, &varying)?)))
    {
        let equation = equations.swap_remove(position);
        let mut others = equation.free_symbols();
        others.retain(|symbol| *symbol != pinned && !premises.counts.contains(symbol));
        let defined = others
            .iter()
            .find(|symbol| equation.args().contains(&Expr::symbol(symbol)));
        match (defined, others.as_slice()) {
            (Some(dependent), _) | (None, [dependent]) => varying.insert(dependent.clone()),
            _ => return Err(pinned),
        };
    }
    Ok(varying)
}

/// The one scalar variable of interest in an equation, which could not vary if all else stayed.
fn pinned(equation: &Expr, varying: &IndexSet<Symbol>) -> Option<Symbol> {
    let own = equation
        .free_symbols()
        .into_iter()
        .filter(|symbol| varying.contains(symbol));
    let only = itertools::Itertools::exactly_one(own).ok()?;
    let has_members = equation.any(|part| part.is_indexed() && part.head().symbol() == Some(&only));
    (!only.is_matrix() && !has_members).then_some(only)
}

/// The claim that the ratio or the difference of the sides is the same at two values of the variables.
pub fn invariant(
    claim: Claim,
    quantity: Quantity,
    varying: &IndexSet<Symbol>,
    is_scalar: bool,
) -> Claim {
    let mut twin = |symbol: &Symbol| {
        if varying.contains(symbol) {
            symbol.twin()
        } else {
            symbol.clone()
        }
    };
    let [left, right] = claim.sides.each_ref().map(without_constants);
    let sides = match quantity {
        // Matrices have no ratio, so the two sides are multiplied crosswise.
        Quantity::Ratio if !is_scalar => [
            Builtin::Kronecker.of([left.clone(), right.renamed(&mut twin)]),
            Builtin::Kronecker.of([right, left.renamed(&mut twin)]),
        ],
        Quantity::Ratio | Quantity::Difference => {
            let value = if quantity == Quantity::Ratio {
                left / right
            } else {
                left - right
            };
            [value.clone(), value.renamed(&mut twin)]
        }
    };
    Claim {
        goal: Goal::Invariant(quantity),
        sides,
        premises: with_twins(claim.premises, varying, &mut twin),
    }
}

/// All that holds of a variable holds of its twin.
fn with_twins(
    mut premises: Premises,
    varying: &IndexSet<Symbol>,
    twin: &mut impl FnMut(&Symbol) -> Symbol,
) -> Premises {
    let mut conditions: IndexSet<Expr> = premises.conditions.iter().cloned().collect();
    conditions.extend(
        premises
            .conditions
            .iter()
            .map(|condition| condition.renamed(twin)),
    );
    premises.conditions = conditions.into_iter().collect();
    for Universal { indices, condition } in premises.universal.clone() {
        premises.universal.push(Universal {
            indices,
            condition: condition.renamed(twin),
        });
    }
    for variable in varying {
        premises.symbols.push(variable.twin());
        if let Some(properties) = premises.properties_of(variable) {
            premises.properties.push((variable.twin(), properties));
        }
        if premises.counts.contains(variable) {
            premises.counts.push(variable.twin());
        }
    }
    premises
}

/// Reads a step with `O` from left to right: whatever the left's remainders are, the right's can be
/// chosen to fit. `None` if it needs a limit and has none.
pub fn asymptotic(claim: Claim, trend: Option<&Trend>) -> Option<Claim> {
    let Claim {
        sides,
        mut premises,
        ..
    } = claim;
    let [left, right] = sides.map(|side| {
        side.rewrite(&mut |part| match part.head() {
            Head::Limit(variable, _) => Some(with_any_remainders(part, variable, &mut premises)),
            _ => None,
        })
    });
    if !left.any(Expr::is_order) && !right.any(Expr::is_order) {
        return Some(Claim {
            goal: Goal::Equal,
            sides: [left, right],
            premises,
        });
    }
    let trend = trend?;
    let left = with_any_remainders(&left, &trend.variable, &mut premises);
    premises.counts.retain(|count| *count != trend.variable);
    let orders = right.find(Expr::is_order);
    let (bound, sides) = match orders.as_slice() {
        [] => {
            return Some(Claim {
                goal: Goal::Equal,
                sides: [left, right],
                premises,
            });
        }
        [only]
            if let (Head::Order(bound), Some(remainder)) =
                (only.head(), isolate(&right, &left, only)) =>
        {
            (*bound, [remainder, only.args()[0].clone()])
        }
        _ => combined(&left, &right, &orders),
    };
    Some(Claim {
        goal: Goal::Asymptotic(trend.clone(), bound),
        sides,
        premises,
    })
}

/// Puts an arbitrary multiple of its bound for each `O`, and for each `o` one that vanishes slowly.
fn with_any_remainders(expr: &Expr, variable: &Symbol, premises: &mut Premises) -> Expr {
    expr.rewrite(&mut |part| {
        let (Head::Order(bound), [size, ..]) = part.parts() else {
            return None;
        };
        // It may be zero, so that no lower bound follows from an upper one.
        let factor = Symbol::auxiliary(Purpose::Factor, premises.symbols.len());
        let factor = match bound {
            Bound::BigO | Bound::LittleO => factor,
            Bound::Theta | Bound::Omega => factor.with_type(Type::POSITIVE),
        };
        premises.symbols.push(factor.clone());
        let remainder = Expr::symbol(&factor) * size;
        // Five logarithms deep, it is slower than any gauge that is written.
        let logarithm = Expr::symbol(variable).powi(2).then(Builtin::Ln).powi(2);
        let slowly_growing = (0..4).fold(logarithm, |inner, _| {
            (inner + Expr::integer(2)).then(Builtin::Ln)
        });
        Some(match bound {
            Bound::LittleO => remainder / slowly_growing,
            Bound::BigO | Bound::Theta => remainder,
            // It may or may not outgrow every gauge.
            Bound::Omega => {
                let excess = Symbol::auxiliary(Purpose::Factor, premises.symbols.len());
                premises.symbols.push(excess.clone());
                let distance = Expr::symbol(variable).powi(2) + Expr::symbol(variable).powi(-2);
                remainder * (Expr::integer(1) + Expr::symbol(&excess).powi(2) * distance.exp())
            }
        })
    })
}

/// Several small remainders act, to first order, each through its own slope.
fn combined(left: &Expr, right: &Expr, orders: &[Expr]) -> (Bound, [Expr; 2]) {
    let (zero, probe) = (
        Expr::integer(0),
        Symbol::auxiliary(Purpose::Parameter, right),
    );
    let without_orders =
        |expr: &Expr| expr.rewrite(&mut |part| part.is_order().then(|| zero.clone()));
    let effect = |order: &Expr| {
        let slope = without_orders(&right.replace(order, &Expr::symbol(&probe))).slope(&probe);
        (slope.with(&probe, &zero) * &order.args()[0]).then(Builtin::Abs)
    };
    let is_little = orders
        .iter()
        .all(|order| *order.head() == Head::Order(Bound::LittleO));
    let bound = if is_little {
        Bound::LittleO
    } else {
        Bound::BigO
    };
    (
        bound,
        [
            left - without_orders(right),
            Expr::sum(orders.iter().map(effect)),
        ],
    )
}
