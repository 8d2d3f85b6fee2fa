//! One-sided limits. With enough precision a function can be evaluated so near the target that the value *is* the
//! limit to all the digits wanted. Where that converges too slowly or costs too much, the differences along a
//! sequence are summed as a series. Either way the error is estimated.

use super::Evaluated;
use super::series::{Terms, sum_series};
use crate::core::{NoValue, Work};
use crate::flint::{Ball, Bits};

/// The function, at an offset from a finite target or at a point on the way to an infinite one.
type Function<'a> = dyn FnMut(&Ball, Bits) -> Evaluated<Ball> + 'a;

#[derive(Clone, Copy)]
pub(super) enum Target {
    /// Approached with offsets of this sign.
    Point(i8),
    Infinity {
        sign: i8,
        is_whole: bool,
    },
}

const MOST_BITS: Bits = 20_000;

impl Target {
    /// A point at about two to the given power from the target. It is no round number, so that waves show.
    fn at_scale(self, scale: Bits, turn: i64) -> Ball {
        let (sign, point) = match self {
            Target::Point(sign) => (sign, Ball::integer(1237).shifted(-10 - scale)),
            Target::Infinity { sign, is_whole } => {
                let excess = if is_whole {
                    Ball::integer(turn)
                } else {
                    Ball::integer(379 * turn + 101).shifted(-10)
                };
                let point = Ball::integer(1237).shifted(scale - 10);
                (
                    sign,
                    if scale > MOST_BITS {
                        point
                    } else {
                        point.add(&excess, scale + 64)
                    },
                )
            }
        };
        if sign < 0 { point.neg() } else { point }
    }

    fn at_count(self, count: i64, bits: Bits) -> Ball {
        match self {
            Target::Point(sign) => Ball::integer(i64::from(sign) * count).pow_integer(-1, bits),
            Target::Infinity { sign, .. } => Ball::integer(i64::from(sign) * count),
        }
    }
}

pub(super) fn limit(
    function: &mut Function,
    target: Target,
    tolerance: Bits,
    is_costly: bool,
) -> Evaluated<Ball> {
    let tolerance = tolerance.min(110);
    if !is_costly || matches!(target, Target::Point(_)) {
        match close_up(function, target, tolerance) {
            Ok(Some(value)) => return Ok(value),
            Ok(None) if let Some(outcome) = far_out(function, target) => return outcome,
            Ok(None) => {
                return along(
                    &mut |count, bits| {
                        accurately(
                            function,
                            &target.at_scale(24 * count, count),
                            24 * count,
                            bits,
                        )
                    },
                    tolerance.min(50),
                );
            }
            Err(NoValue::Imprecise | NoValue::Exhausted(Work::Terms)) => {}
            Err(fault) => return Err(fault),
        }
    }
    along(
        &mut |count, bits| function(&target.at_count(count + 3, bits + 64), bits + 64),
        tolerance,
    )
}

/// The value to so many bits, or within that many of zero, whatever cancels on the way.
fn accurately(function: &mut Function, point: &Ball, scale: Bits, wanted: Bits) -> Evaluated<Ball> {
    let mut bits = wanted + 2 * scale + 24;
    loop {
        match function(point, bits) {
            Ok(value) if value.accuracy() > wanted + 4 || value.size() < -wanted - scale => {
                return Ok(value);
            }
            Ok(_) | Err(NoValue::Imprecise) if bits < (16 * scale + 4 * wanted).min(MOST_BITS) => {
                bits *= 2
            }
            Ok(_) => return Err(NoValue::Imprecise),
            Err(fault) => return Err(fault),
        }
    }
}

/// `None` if the values move as slowly as a logarithm, or not towards anything.
fn close_up(function: &mut Function, target: Target, tolerance: Bits) -> Evaluated<Option<Ball>> {
    let mut values: Vec<Ball> = Vec::new();
    for (turn, times) in (0..).zip([2, 3, 6, 12, 24]) {
        let scale = (tolerance + 14) * times / 2;
        values.push(accurately(
            function,
            &target.at_scale(scale, turn),
            scale,
            tolerance,
        )?);
        let [.., earlier, latest] = values.as_slice() else {
            continue;
        };
        let change = latest.sub(earlier, 2 * tolerance);
        if change.is_zero() || change.size() <= latest.size() - tolerance + 4 {
            return Ok(Some(latest.clone().widened(&change)));
        }
        let [.., first, _, _] = values.as_slice() else {
            continue;
        };
        // A power gains size in step with the scale. What gains more slowly may yet turn round.
        let [before, now] = [
            earlier.size() - first.size(),
            latest.size() - earlier.size(),
        ]
        .map(|gain| gain as f64);
        let is_steady = before.abs() > 3.0 && now / before > if times == 6 { 2.4 } else { 1.7 }
            || latest.size().abs() >= 1 << 59;
        if (is_steady && latest.size() < 0 || latest.contains_zero())
            && (latest.size() < -tolerance || times == 24 && now < 0.0)
            && now <= 0.0
        {
            return Ok(Some(Ball::zero().widened(latest)));
        }
        if is_steady && latest.size() > 0 && now >= 0.0 {
            return common_sign([first, earlier, latest])
                .map_or(Ok(None), |sign| Err(NoValue::Infinite(sign)));
        }
        if times == 24 && change.size() < latest.size() - 40 {
            return Ok(Some(latest.clone().widened(&change)));
        }
    }
    let steps: Vec<Ball> = values
        .windows(2)
        .map(|pair| pair[1].sub(&pair[0], 128))
        .collect();
    let largest = values.iter().map(Ball::size).max().unwrap_or(0);
    let turns = steps
        .windows(2)
        .any(|pair| pair[0].sign() != pair[1].sign());
    let wanders = turns
        && largest.abs() < 20
        && steps
            .iter()
            .all(|step| !step.contains_zero() && step.size() > largest - 8);
    if wanders {
        Err(NoValue::Infinite(0))
    } else {
        Ok(None)
    }
}

fn common_sign(values: [&Ball; 3]) -> Option<i8> {
    let signs = values.map(|value| value.sign().filter(|_| value.is_real()));
    signs[0]
        .filter(|sign| sign.is_ne() && signs[1..] == [signs[0]; 2])
        .map(|sign| sign as i8)
}

/// Logarithms only settle at points with astronomically many digits. Those can be used as long as nothing cancels.
fn far_out(function: &mut Function, target: Target) -> Option<Evaluated<Ball>> {
    let [first, second, third] = [1 << 26, 1 << 40, 1 << 54].map(|scale| {
        function(&target.at_scale(scale, 0), 256)
            .ok()
            .filter(|value| value.accuracy() > 60)
    });
    let (first, second, third) = (first?, second?, third?);
    let (before, now) = (second.sub(&first, 256), third.sub(&second, 256));
    match () {
        () if now.size() < third.size() - 36 => Some(Ok(third.widened(&now))),
        () if third.size() < second.size() - 4 && third.size() < -36 => {
            Some(Ok(Ball::zero().widened(&third)))
        }
        () if now.size() >= before.size() => {
            common_sign([&before, &now, &third]).map(|sign| Err(NoValue::Infinite(sign)))
        }
        () => None,
    }
}

/// The limit of a sequence that starts at 1.
fn along(
    sequence: &mut dyn FnMut(i64, Bits) -> Evaluated<Ball>,
    tolerance: Bits,
) -> Evaluated<Ball> {
    let mut last: Option<(i64, Bits, Ball)> = None;
    let mut difference = |index: i64, bits: Bits| {
        let known = last
            .take()
            .filter(|(own, own_bits, _)| (*own, *own_bits) == (index, bits));
        let before = if index == 0 {
            Ball::zero()
        } else {
            known.map_or_else(|| sequence(index, bits), |(.., value)| Ok(value))?
        };
        let value = sequence(index + 1, bits)?;
        last = Some((index + 1, bits, value.clone()));
        Ok(value.sub(&before, bits))
    };
    let first = difference(0, 2 * tolerance + 76)?;
    let rest = sum_series(
        &mut |index, bits| difference(index + 1, bits),
        Terms {
            tolerance,
            reaches_far: false,
        },
    )?;
    Ok(first.add(&rest, 2 * tolerance + 76))
}
