//! A sequence that is given by its first members and a rule for the others.

use super::{Builtin, one};
use crate::core::{Expr, Head, Purpose, Symbol, differentiate};

#[derive(Clone)]
pub struct Recurrence {
    /// The member at [`Builtin::Position`], by the [`Builtin::Earlier`] ones. It has no variable of its own, so
    /// no substitution can capture one.
    pub rule: Expr,
    /// The index of the first of the initial members.
    pub start: i64,
    pub initial: Vec<Expr>,
}

impl Recurrence {
    /// The sequence that an expression is a member of, and the index of that.
    pub fn of(member: &Expr) -> Option<(Recurrence, &Expr)> {
        let (Head::Call(Builtin::Recurrent), [rule, start, initial @ .., index]) = member.parts()
        else {
            return None;
        };
        Some((
            Recurrence {
                rule: rule.clone(),
                start: start.as_integer()?,
                initial: initial.to_vec(),
            },
            index,
        ))
    }

    pub fn at(&self, index: &Expr) -> Expr {
        let head = [self.rule.clone(), Expr::integer(self.start)];
        Builtin::Recurrent.of([&head[..], &self.initial, std::slice::from_ref(index)].concat())
    }

    /// The first index to which the rule applies.
    pub fn first_ruled(&self) -> i64 {
        self.start + self.initial.len() as i64
    }

    /// The rule for the member at an index, with `earlier` for the members that it rests on.
    pub fn rule_at(&self, index: &Expr, earlier: &impl Fn(&Expr) -> Expr) -> Expr {
        filled(&self.rule, index, earlier)
    }

    /// The member at any index, where the rule is linear in the last one or two, with numbers for coefficients,
    /// or a multiple of the last.
    pub fn closed_form(&self, index: &Expr) -> Option<Expr> {
        let [position, last, before] =
            [0, 1, 2].map(|lag| Symbol::auxiliary(Purpose::Parameter, (lag, &self.rule)));
        let lagged = |at: &Expr| match at.with(&position, &Expr::integer(0)).as_integer() {
            Some(lag @ (-1 | -2)) if *at == Expr::symbol(&position) + Expr::integer(lag) => {
                Expr::symbol(if lag == -1 { &last } else { &before })
            }
            _ => Expr::symbol(&position).then(Builtin::Earlier),
        };
        let rule = self.rule_at(&Expr::symbol(&position), &lagged);
        if let [first] = self.initial.as_slice()
            && let Some(ratio) = differentiate(&rule, &last)
                .filter(|ratio| ratio.depends_on(&position) && !ratio.depends_on(&last))
            && rule.with(&last, &Expr::integer(0)).factors()[0].is_zero()
            && !rule.has(&Head::Call(Builtin::Earlier))
            && !rule.depends_on(&before)
        {
            let product = vec![ratio, Expr::integer(self.first_ruled()), index.clone()];
            return Some(first * Expr::raw(Head::Product(position), product));
        }
        let [p, q] = [&last, &before]
            .map(|member| differentiate(&rule, member).filter(|slope| slope.as_number().is_some()));
        let (p, q, zero) = (p?, q?, Expr::integer(0));
        if rule.depends_on(&position) || rule.any(Expr::is_piecewise) || p.is_zero() {
            return None;
        }
        let constant = rule.substitute(&[(last, zero.clone()), (before, zero)]);
        let steps = index - Expr::integer(self.start);
        let gap = one() - &p - &q;
        let level = if constant.is_zero() {
            constant.clone()
        } else {
            &constant / &gap
        };
        let discriminant = p.powi(2) + Expr::integer(4) * &q;
        match self.initial.as_slice() {
            [first] if q.is_zero() && gap.is_zero() => Some(first + constant * steps),
            [first] if q.is_zero() => Some((first - &level) * p.pow(&steps) + level),
            [first, second]
                if !q.is_zero()
                    && discriminant.as_number()?.is_positive()
                    && (constant.is_zero() || !gap.is_zero()) =>
            {
                let root = discriminant.sqrt();
                let [upper, lower] =
                    [&p + &root, &p - &root].map(|twice| twice * Expr::ratio(1, 2));
                let share = |own: &Expr, other: &Expr| {
                    (second - &level - other * (first - &level)) * own.pow(&steps)
                };
                Some((share(&upper, &lower) - share(&lower, &upper)) / root + &level)
            }
            _ => None,
        }
    }
}

/// The rule of another recurrence inside has a position of its own.
fn filled(expr: &Expr, index: &Expr, earlier: &impl Fn(&Expr) -> Expr) -> Expr {
    expr.rewrite(&mut |part| match part.parts() {
        (Head::Call(Builtin::Position), [shift]) => Some(index + shift),
        (Head::Call(Builtin::Earlier), [at]) => Some(earlier(&filled(at, index, earlier))),
        _ => Recurrence::of(part).map(|(other, at)| other.at(&filled(at, index, earlier))),
    })
}
