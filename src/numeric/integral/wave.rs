//! A dying wave on a half-line is summed half a period at a time, from past its constants on. The result is an estimate.

use super::Integral;
use crate::expansion::Pattern;
use crate::flint::{Ball, Bits};
use crate::numeric::accelerate::Acceleration;
use crate::numeric::features::Turning;
use crate::numeric::process::Approximation;
use crate::numeric::quadrature::{End, Integrand, UNSETTLED, gauss};
use crate::numeric::{Evaluated, Slot, Value};

/// The tolerance of the panels, whose rule has a fixed number of nodes.
const TOLERANCE: Bits = 88;
/// The precision of their ends.
const BITS: Bits = 512;
/// The fewest and the most half-periods before a wave is taken to have found its pattern.
const FIRST_HALF_PERIODS: [f64; 2] = [2.0, 2000.0];
/// How many half-periods of the fastest wave one panel takes, and into how many panels the slowest may be cut.
const HALF_PERIODS_IN_PANEL: f64 = 4.0;
const MOST_PANELS: f64 = 200.0;
/// A chirp is followed from where its rate keeps its sign over so many doublings of the distance.
const STEADY_DOUBLINGS: Bits = 16;
/// Newton's method doubles the digits of an end each time.
const MOST_NEWTON_STEPS: usize = 30;
/// An end that is this close makes the half-periods as regular as acceleration needs.
const END_ACCURACY: Bits = 300;

/// The ends of the half-periods, outwards.
struct Stops {
    found: Vec<Ball>,
    spacing: Spacing,
    /// How many half-periods lie before the first.
    skipped: i64,
}

enum Spacing {
    /// The signed length of a half-period, and the panels in it.
    Even(Ball, i64),
    /// The phase, its rate, and its signed change from one stop to the next.
    ByPhase(Slot, Slot, Ball),
}

impl Integral<'_, '_> {
    pub(super) fn by_half_periods(
        &mut self,
        ends: [&End; 2],
        is_slow: bool,
    ) -> Evaluated<Approximation> {
        let (start, direction) = match ends {
            [End::Infinite(_), start] => (start, -1),
            [start, End::Infinite(_)] => (start, 1),
            _ => return Err(UNSETTLED),
        };
        let form = self.form();
        let reach = self.evaluator.extent(&form, self.bits).reach();
        let (origin, outward) = (self.position(start, BITS)?, Ball::integer(direction));
        let mut stops = match self.process.turning.ok_or(UNSETTLED)? {
            Turning::Steady { lowest, total } => {
                self.even_stops([lowest, total], &origin, &outward, reach)?
            }
            Turning::Chirp { phase, rate } => {
                self.stops_by_phase([phase, rate], &origin, &outward, reach)?
            }
        };
        let near = End::Fixed(Value::Near(stops.found[0].clone()));
        let head = self.stretch(if direction > 0 {
            [start, &near]
        } else {
            [&near, start]
        })?;
        let acceleration = Acceleration {
            tolerance: self.evaluator.tolerance.min(TOLERANCE),
            offset: stops.skipped,
            pattern: if is_slow {
                Pattern::Powers
            } else {
                Pattern::Unknown
            },
        };
        let tail = acceleration.sum(&mut |count, bits| {
            Ok(self
                .half_period(&mut stops, count as usize, bits)?
                .mul(&outward, bits))
        })?;
        Ok(head.combined(Approximation::Estimated(tail), |a, b| a.add(b, self.bits)))
    }

    fn even_stops(
        &mut self,
        rates: [Slot; 2],
        origin: &Ball,
        outward: &Ball,
        reach: f64,
    ) -> Evaluated<Stops> {
        let [lowest, total] = rates.map(|rate| self.evaluator.value(rate, BITS));
        let (lowest, total) = (lowest?, total?);
        let half_period = Ball::pi(BITS).div(&lowest, BITS);
        let skipped = (reach / half_period.to_f64())
            .ceil()
            .max(FIRST_HALF_PERIODS[0]);
        let panels = (total.to_f64() / lowest.to_f64() / HALF_PERIODS_IN_PANEL).ceil();
        if !half_period.is_finite() || skipped > FIRST_HALF_PERIODS[1] || panels > MOST_PANELS {
            return Err(UNSETTLED);
        }
        let length = half_period.mul(outward, BITS);
        let first = origin
            .add(&length.mul(&Ball::float(skipped), BITS), BITS)
            .middle();
        Ok(Stops {
            found: vec![first],
            spacing: Spacing::Even(length, panels as i64),
            skipped: skipped as i64,
        })
    }

    /// The first stop lies well past every point at which the wave stands still.
    fn stops_by_phase(
        &mut self,
        [phase, rate]: [Slot; 2],
        origin: &Ball,
        outward: &Ball,
        reach: f64,
    ) -> Evaluated<Stops> {
        let unit = Ball::float(reach.max(origin.to_f64().abs()).max(1.0)).mul(outward, BITS);
        let place = |doublings: Bits| origin.add(&unit.shifted(doublings), BITS).middle();
        let signs = (0..STEADY_DOUBLINGS)
            .map(|doublings| Ok(self.part_at(rate, &place(doublings))?.real_sign()));
        let signs = signs.collect::<Evaluated<Vec<_>>>()?;
        let sign = signs[signs.len() - 1]
            .filter(|sign| sign.is_ne())
            .ok_or(UNSETTLED)?;
        let steady = signs
            .iter()
            .rposition(|own| *own != Some(sign))
            .map_or(0, |last| last + 1) as Bits;
        // A wave that slows down, as `sin √x` does, needs a longer run for its half-periods to become alike.
        for doublings in steady + 1..STEADY_DOUBLINGS {
            let first = place(doublings);
            let turned = self
                .part_at(rate, &first)?
                .mul(&unit.shifted(doublings), BITS);
            let skipped = turned.to_f64().abs() / std::f64::consts::PI;
            if (FIRST_HALF_PERIODS[0] * HALF_PERIODS_IN_PANEL..FIRST_HALF_PERIODS[1])
                .contains(&skipped)
            {
                let change = Ball::pi(BITS)
                    .mul(outward, BITS)
                    .mul(&Ball::integer(sign as i64), BITS);
                return Ok(Stops {
                    found: vec![first],
                    spacing: Spacing::ByPhase(phase, rate, change),
                    skipped: skipped as i64,
                });
            }
        }
        Err(UNSETTLED)
    }

    fn part_at(&mut self, part: Slot, point: &Ball) -> Evaluated<Ball> {
        self.evaluator.bind(self.process.binder, point.clone());
        self.evaluator.value(part, BITS)
    }

    fn half_period(&mut self, stops: &mut Stops, count: usize, bits: Bits) -> Evaluated<Ball> {
        while stops.found.len() < count + 2 {
            let last = &stops.found[stops.found.len() - 1];
            stops.found.push(match &stops.spacing {
                Spacing::Even(length, _) => last.add(length, BITS).middle(),
                Spacing::ByPhase(phase, rate, change) => {
                    self.after_turn([*phase, *rate], last, change)?
                }
            });
        }
        let (from, to) = (&stops.found[count], &stops.found[count + 1]);
        let panels = if let Spacing::Even(_, panels) = stops.spacing {
            panels
        } else {
            1
        };
        let width = to.sub(from, BITS).div(&Ball::integer(panels), BITS);
        let edge = |panel: i64| {
            from.add(&width.mul(&Ball::integer(panel), BITS), BITS)
                .middle()
        };
        (0..panels).try_fold(Ball::zero(), |sum, panel| {
            Ok(sum.add(
                &gauss::panel(self, [&edge(panel), &edge(panel + 1)], bits)?,
                bits,
            ))
        })
    }

    /// Where the phase has changed by so much, by Newton's method.
    fn after_turn(
        &mut self,
        [phase, rate]: [Slot; 2],
        from: &Ball,
        change: &Ball,
    ) -> Evaluated<Ball> {
        let (target, mut point) = (self.part_at(phase, from)?.add(change, BITS), from.clone());
        for _ in 0..MOST_NEWTON_STEPS {
            let correction = target
                .sub(&self.part_at(phase, &point)?, BITS)
                .div(&self.part_at(rate, &point)?, BITS);
            point = point.add(&correction, BITS).middle();
            if correction.size() < point.size() - END_ACCURACY {
                return Ok(point);
            }
        }
        Err(UNSETTLED)
    }
}
