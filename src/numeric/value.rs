//! The value of one variable, and numbers as people read them.

use crate::flint::{Ball, Bits};
use crate::rational::Rational;

/// A fraction with a larger denominator could fit a ball by chance.
const LARGEST_RECOGNISED: i64 = 1 << 21;
/// More than a root is known to.
const RECOGNITION_BITS: Bits = 512;
/// A fraction with a larger denominator is easier to read as a decimal.
const LARGEST_SHOWN_DENOMINATOR: i64 = 20;
const SHOWN_DIGITS: u32 = 12;
const SHOWN_BITS: Bits = 128;
/// The sizes at which all the digits before the point are shown.
const SHOWN_WHOLE: std::ops::Range<Bits> = 1..50;

#[derive(Clone, Debug)]
pub enum Value {
    Exact(Rational),
    Complex(Rational, Rational),
    /// The solution of an equation, known to a fixed precision.
    Near(Ball),
}

impl Value {
    pub fn ball(&self, bits: Bits) -> Ball {
        match self {
            Value::Exact(number) => Ball::rational(number, bits),
            Value::Complex(real, imaginary) => Ball::rational(imaginary, bits)
                .mul(&Ball::imaginary_unit(), bits)
                .add(&Ball::rational(real, bits), bits),
            Value::Near(ball) => ball.clone(),
        }
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Value::Exact(real) | Value::Complex(real, _) => real.to_f64(),
            Value::Near(ball) => ball.to_f64(),
        }
    }

    /// The ball as a simple fraction, if it is one as far as can be told.
    pub fn recognised(ball: Ball) -> Value {
        let nearest = if ball.contains_zero() {
            Some(Rational::ZERO)
        } else {
            Rational::near(ball.to_f64(), LARGEST_RECOGNISED)
        };
        let fits = |number: &Rational| {
            Ball::rational(number, RECOGNITION_BITS)
                .sub(&ball, RECOGNITION_BITS)
                .contains_zero()
        };
        nearest.filter(fits).map_or(Value::Near(ball), Value::Exact)
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Value::Exact(number) if number.denominator() <= LARGEST_SHOWN_DENOMINATOR.into() => {
                write!(formatter, "{number}")
            }
            _ => formatter.write_str(&decimal(&self.ball(SHOWN_BITS), SHOWN_DIGITS)),
        }
    }
}

/// A ball to so many significant digits, without trailing zeros.
pub fn decimal(ball: &Ball, digits: u32) -> String {
    let [real, imaginary] = [ball.real(), ball.imaginary()].map(|part| real_decimal(&part, digits));
    let imaginary = match imaginary.as_str() {
        "0" => return real,
        "1" => "i".to_owned(),
        "-1" => "-i".to_owned(),
        _ => imaginary + "i",
    };
    match imaginary.strip_prefix('-') {
        _ if real == "0" => imaginary,
        Some(size) => format!("{real} - {size}"),
        None => format!("{real} + {imaginary}"),
    }
}

fn real_decimal(ball: &Ball, digits: u32) -> String {
    if ball.contains_zero() {
        return "0".to_owned();
    }
    let whole_digits = if SHOWN_WHOLE.contains(&ball.size()) {
        ball.to_f64().abs().log10() as u32 + 1
    } else {
        0
    };
    let Some(text) = ball.to_decimal(digits.max(whole_digits)) else {
        return power_of_ten(ball, digits);
    };
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, ""));
    if whole_digits > 0 && !exponent.is_empty() {
        return format!("{:.0}", ball.to_f64());
    }
    let mantissa = if mantissa.contains('.') {
        mantissa.trim_end_matches('0').trim_end_matches('.')
    } else {
        mantissa
    };
    if exponent.is_empty() {
        mantissa.to_owned()
    } else {
        format!("{mantissa}e{}", exponent.trim_start_matches('+'))
    }
}

/// A number whose exponent is too long to write out.
fn power_of_ten(ball: &Ball, digits: u32) -> String {
    let [own, ten] = [ball.abs(SHOWN_BITS), Ball::integer(10)].map(|ball| ball.ln(SHOWN_BITS));
    let exponent = real_decimal(&own.div(&ten, SHOWN_BITS), digits.min(SHOWN_DIGITS));
    let is_negative = ball.sign().is_some_and(|sign| sign.is_lt());
    format!("{}10^({exponent})", if is_negative { "-" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_have_no_trailing_zeros() {
        assert_eq!(decimal(&Ball::float(0.25), 6), "0.25");
        assert_eq!(decimal(&Ball::integer(12_345_678), 3), "12345678");
        assert_eq!(decimal(&Ball::float(-1.5e30), 4), "-1.5e30");
        let complex = Value::Complex(2.into(), (-1).into());
        assert_eq!(complex.to_string(), "2 - i");
    }

    #[test]
    fn an_exponent_too_long_to_write_is_itself_rounded() {
        let huge = Ball::float(1e30).exp(256);
        assert_eq!(decimal(&huge.neg(), 3), "-10^(4.34e29)");
        assert_eq!(decimal(&huge.pow_integer(-1, 256), 3), "10^(-4.34e29)");
    }
}
