use super::*;

const BITS: Bits = USUAL_BITS;

impl<F: Fn(&Ball, Bits) -> Ball> Integrand for F {
    fn at(&mut self, point: Ball, bits: Bits) -> Evaluated<Ball> {
        Some(self(&point, bits))
            .filter(Ball::is_finite)
            .ok_or(NoValue::Imprecise)
    }

    fn position(&mut self, end: &End, bits: Bits) -> Evaluated<Ball> {
        match end {
            End::Fixed(value) => Ok(value.ball(bits)),
            _ => Err(NoValue::Undefined),
        }
    }

    fn oscillates(&self) -> bool {
        false
    }
}

fn from_zero(upper: &End, mut integrand: impl Integrand) -> Evaluated<Ball> {
    let accuracy = Accuracy {
        tolerance: 90,
        bits: BITS,
        whole: NO_SIZE,
        unit: 0,
    };
    integrate(
        &mut integrand,
        [&End::Fixed(Value::Exact(0.into())), upper],
        accuracy,
    )
}

fn one() -> End {
    End::Fixed(Value::Exact(1.into()))
}

#[track_caller]
fn assert_estimates(estimate: Evaluated<Ball>, exact: &Ball) {
    let estimate = estimate.unwrap();
    assert!(estimate.sub(exact, BITS).contains_zero(), "{estimate:?}");
    assert!(estimate.accuracy() > 80, "{estimate:?}");
}

#[test]
fn a_smooth_integrand_is_within_its_estimated_error() {
    assert_estimates(from_zero(&one(), Ball::cos), &Ball::integer(1).sin(BITS));
}

#[test]
fn an_end_may_be_singular() {
    assert_estimates(from_zero(&one(), Ball::ln), &Ball::integer(-1));
    let steep = |x: &Ball, bits| {
        Ball::integer(1)
            .sub(x, bits)
            .sqrt(bits)
            .pow_integer(-1, bits)
    };
    assert_estimates(from_zero(&one(), steep), &Ball::integer(2));
}

#[test]
fn a_tail_may_fall_like_a_power() {
    let bell = |x: &Ball, bits| {
        x.mul(x, bits)
            .add(&Ball::integer(1), bits)
            .pow_integer(-1, bits)
    };
    assert_estimates(
        from_zero(&End::Infinite(1), bell),
        &Ball::pi(BITS).shifted(-1),
    );
}

#[test]
fn a_divergent_integral_does_not_settle() {
    let pole = |x: &Ball, bits| x.pow_integer(-1, bits);
    assert_eq!(from_zero(&one(), pole).err(), Some(UNSETTLED));
    assert_eq!(
        from_zero(&End::Infinite(1), Ball::sqrt).err(),
        Some(UNSETTLED)
    );
}
