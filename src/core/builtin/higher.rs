//! The values and the derivatives of higher transcendental functions, where a row of the table is too short.

use super::{Builtin, no_value, one};
use crate::core::Expr;
use crate::flint::{Ball, Bits};

pub(super) fn at_one(args: &[Expr]) -> Vec<Expr> {
    args.last().map(|last| last - one()).into_iter().collect()
}

pub(super) fn lambert(args: &[&Ball], bits: Bits) -> Ball {
    args[0]
        .to_integer()
        .map_or_else(no_value, |branch| args[1].lambert(branch, bits))
}

/// In this form it has a value at 0.
pub(super) fn lambert_slope(args: &[Expr]) -> Option<Expr> {
    let value = Builtin::Lambert.of(args);
    Some((-&value).exp() / (value + one()))
}

pub(super) fn polylogarithm(args: &[&Ball], bits: Bits) -> Ball {
    let (order, argument, one) = (args[0], args[1], Ball::integer(1));
    let is_above = |a: &Ball, b: &Ball| a.sub(b, bits).real_sign().is_some_and(|sign| sign.is_gt());
    if argument.to_integer() == Some(1) {
        return if is_above(&order.real(), &one) {
            order.zeta(bits)
        } else {
            no_value()
        };
    }
    let value = argument.polylogarithm(order, bits);
    // Arb reaches some real values by way of complex ones.
    if order.is_real() && is_above(&one, argument) {
        value.real()
    } else {
        value
    }
}

/// The complete elliptic integrals have a much quicker method of their own.
pub(super) fn hypergeometric(args: &[&Ball], bits: Bits) -> Ball {
    let doubled = [0, 1, 2].map(|position| args[position].shifted(1).to_integer());
    let quarter_period = match doubled {
        [Some(1), Some(1), Some(2)] => args[3].elliptic_k(bits),
        [Some(-1), Some(1), Some(2)] => args[3].elliptic_e(bits),
        _ => return args[3].hypergeometric(args[0], args[1], args[2], bits),
    };
    quarter_period.shifted(1).div(&Ball::pi(bits), bits)
}

/// Each parameter rises by 1. The last of them is the lower one.
pub(super) fn hypergeometric_slope(function: Builtin, args: &[Expr]) -> Option<Expr> {
    let [upper @ .., lower, argument] = args else {
        return None;
    };
    let raised = upper
        .iter()
        .chain([lower])
        .map(|parameter| parameter + one());
    let raised: Vec<Expr> = raised.chain([argument.clone()]).collect();
    Some(Expr::product(upper.iter().cloned()) / lower * function.of(raised))
}
