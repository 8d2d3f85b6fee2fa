//! Both sides against the first real variable, with the others held where the claim fails.

use super::WORK;
use crate::argument::FailedClaim;
use crate::core::{Expr, Goal, Sort};
use crate::notation::plain;
use crate::numeric::{Budget, Value};
use crate::outcome::Plot;
use crate::rational::Rational;

const SAMPLES: i64 = 60;
/// How far the axis reaches beyond the counterexample, and its least and greatest reach.
const MARGIN: f64 = 1.5;
const LEAST_REACH: f64 = 3.0;
const MOST_REACH: f64 = 1e9;

pub fn plot(failed: &FailedClaim) -> Option<Plot> {
    let (posed, example, budget) = (&failed.posed, &failed.failure.example, Budget::new(WORK));
    if !matches!(posed.claim.goal, Goal::Equal | Goal::Ordered(_)) {
        return None;
    }
    let (variable, centre) = example
        .values
        .iter()
        .find(|(symbol, _)| posed.is_named(symbol) && symbol.sort() == Sort::Real)?;
    let reach = (centre.to_f64().abs() * MARGIN)
        .clamp(LEAST_REACH, MOST_REACH)
        .ceil() as i64;
    let sample = |number: i64| {
        let place = Rational::new(reach * (2 * number + 1 - SAMPLES), SAMPLES);
        let [left, right] = failed.sides().each_ref().map(|side| {
            let entries = example.evaluate(
                &posed.claim,
                side,
                Some((variable, Value::Exact(place.clone()))),
                &budget,
            );
            entries
                .ok()
                .map(|entries| entries[0].to_f64())
                .filter(|value| value.is_finite())
        });
        (place.to_f64(), left, right)
    };
    Some(Plot {
        variable: plain(&Expr::symbol(&posed.legend.written(variable))),
        samples: (0..SAMPLES).map(sample).collect(),
    })
}
