//! The value of one variable, and numbers as people read them.

use crate::flint::{Ball, Bits};
use crate::rational::Rational;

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
            Rational::near(ball.to_f64(), 1 << 21)
        };
        let fits = |number: &Rational| Ball::rational(number, 512).sub(&ball, 512).contains_zero();
        nearest.filter(fits).map_or(Value::Near(ball), Value::Exact)
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Value::Exact(number) if number.is_integer() || number.denominator() <= 20.into() => {
                write!(formatter, "{number}")
            }
            _ => formatter.write_str(&decimal(&self.ball(128), 12)),
        }
    }
}

/// A ball to so many significant digits, without trailing zeros.
pub fn decimal(ball: &Ball, digits: u32) -> String {
    let part = |part: &Ball| {
        if part.contains_zero() {
            return "0".to_owned();
        }
        // A whole number of modest length is shown whole.
        let whole_digits = if part.size() < 50 && part.size() > 0 {
            part.to_f64().abs().log10() as u32 + 1
        } else {
            0
        };
        let text = part.to_decimal(digits.max(whole_digits));
        let (mantissa, exponent) = text
            .split_once('e')
            .filter(|_| !text.starts_with('a'))
            .unwrap_or((&text, ""));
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
    };
    match (part(&ball.real()), part(&ball.imaginary())) {
        (real, imaginary) if imaginary == "0" => real,
        (real, imaginary) => {
            let imaginary = if imaginary.trim_start_matches('-') == "1" {
                imaginary.replace('1', "i")
            } else {
                imaginary + "i"
            };
            if real == "0" {
                imaginary
            } else {
                format!("{real} + {imaginary}").replace("+ -", "- ")
            }
        }
    }
}
