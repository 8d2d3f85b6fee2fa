//! Scalar expressions, with a floating-point value and a derivative that owe nothing to the checker.

use std::ops::{Add, Div, Mul, Sub};

use fastrand::Rng;

use Function::*;
use Operator::*;
use Term::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i32),
    Letter(char),
    Binary(Operator, Box<Term>, Box<Term>),
    Power(Box<Term>, i32),
    Call(Function, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Sin,
    Cos,
    Exp,
    Arctan,
    Sinh,
    Cosh,
    Ln,
    Sqrt,
    Abs,
}

/// The smooth functions that have a value everywhere.
pub const ENTIRE: [Function; 6] = [Sin, Cos, Exp, Arctan, Sinh, Cosh];

/// Past this size, or below its inverse, rounding errors could pass for a difference.
const TRUSTED: f64 = 1e4;

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident),*) => {$(
        impl $name for Term {
            type Output = Term;

            fn $method(self, other: Term) -> Term {
                Binary($operator, Box::new(self), Box::new(other))
            }
        }
    )*};
}

operators!(Add add Plus, Sub sub Minus, Mul mul Times, Div div Over);

impl Term {
    /// A term that is smooth for all real values of its letters, and is not constant.
    pub fn random(letters: &[char], depth: u32, has_functions: bool, random: &mut Rng) -> Term {
        loop {
            let term = Term::grown(letters, depth, has_functions, random);
            if term.differs_from(&term.with(letters[0], &Number(1))) {
                return term;
            }
        }
    }

    fn grown(letters: &[char], depth: u32, has_functions: bool, random: &mut Rng) -> Term {
        let (number, letter) = (
            Number(random.i32(1..6)),
            Letter(letters[random.usize(..letters.len())]),
        );
        let function = ENTIRE[random.usize(..ENTIRE.len())];
        let choice = random.u32(if depth == 0 {
            0..3
        } else {
            2..if has_functions { 13 } else { 8 }
        });
        let mut part = || Term::grown(letters, depth - 1, has_functions, random);
        match choice {
            0 => number,
            1 | 2 => letter,
            3 => part() + part(),
            4 => part() - part(),
            5 => part() * part(),
            6 => part() / (part().power(2) + number),
            7 => part().power(2),
            8 => (part().power(2) + number).then(Ln),
            9 => (part().power(2) + number).then(Sqrt),
            _ => part().then(function),
        }
    }

    pub fn power(self, exponent: i32) -> Term {
        Power(Box::new(self), exponent)
    }

    pub fn then(self, function: Function) -> Term {
        Call(function, Box::new(self))
    }

    /// Whether the values are far apart at a quarter of some points of both signs.
    pub fn differs_from(&self, other: &Term) -> bool {
        (0..16)
            .filter(|point| (self.value(*point) - other.value(*point)).abs() > 0.01)
            .count()
            >= 4
    }

    /// The value at a numbered point, or NaN where there is none that can be trusted.
    fn value(&self, point: u64) -> f64 {
        let clear_of_zero = |value: f64| {
            if value.abs() > 1.0 / TRUSTED {
                value
            } else {
                f64::NAN
            }
        };
        let value = match self {
            Number(number) => f64::from(*number),
            Letter(letter) => 4.0 * Rng::with_seed(point << 32 | u64::from(*letter)).f64() - 2.0,
            Power(base, exponent) => base.value(point).powi(*exponent),
            Binary(Plus, left, right) => left.value(point) + right.value(point),
            Binary(Minus, left, right) => left.value(point) - right.value(point),
            Binary(Times, left, right) => left.value(point) * right.value(point),
            Binary(Over, left, right) => left.value(point) / clear_of_zero(right.value(point)),
            Call(function, argument) => {
                let argument = argument.value(point);
                match function {
                    Sin => argument.sin(),
                    Cos => argument.cos(),
                    Exp => argument.exp(),
                    Arctan => argument.atan(),
                    Sinh => argument.sinh(),
                    Cosh => argument.cosh(),
                    Ln => clear_of_zero(argument).ln(),
                    Sqrt => clear_of_zero(argument).sqrt(),
                    Abs => argument.abs(),
                }
            }
        };
        if value.abs() < TRUSTED {
            value
        } else {
            f64::NAN
        }
    }

    pub fn derivative(&self, letter: char) -> Term {
        match self.clone() {
            _ if self.with(letter, &Number(0)) == *self => Number(0),
            Number(_) | Letter(_) => Number(1),
            Power(base, exponent) => {
                Number(exponent) * base.derivative(letter) * base.power(exponent - 1)
            }
            Binary(operator, left, right) => {
                let (left_slope, right_slope) = (left.derivative(letter), right.derivative(letter));
                match operator {
                    Plus => left_slope + right_slope,
                    Minus => left_slope - right_slope,
                    Times => left_slope * *right + *left * right_slope,
                    Over => (left_slope * *right.clone() - *left * right_slope) / right.power(2),
                }
            }
            Call(function, argument) => {
                let slope = argument.derivative(letter);
                match function {
                    Sin => slope * argument.then(Cos),
                    Cos => Number(-1) * slope * argument.then(Sin),
                    Exp => slope * self.clone(),
                    Arctan => slope / (Number(1) + argument.power(2)),
                    Sinh => slope * argument.then(Cosh),
                    Cosh => slope * argument.then(Sinh),
                    Ln => slope / *argument,
                    Sqrt => slope / (Number(2) * self.clone()),
                    Abs => slope * *argument / self.clone(),
                }
            }
        }
    }

    /// The term with `value` for `letter`.
    pub fn with(&self, letter: char, value: &Term) -> Term {
        let mut term = if *self == Letter(letter) {
            return value.clone();
        } else {
            self.clone()
        };
        term.children()
            .into_iter()
            .for_each(|child| *child = child.with(letter, value));
        term
    }

    /// The term itself, or any part of it.
    pub fn random_part(&mut self, random: &mut Rng) -> &mut Term {
        if self.children().is_empty() || random.u32(..3) == 0 {
            return self;
        }
        let mut children = self.children();
        children
            .swap_remove(random.usize(..children.len()))
            .random_part(random)
    }

    fn children(&mut self) -> Vec<&mut Term> {
        match self {
            Number(_) | Letter(_) => Vec::new(),
            Binary(_, left, right) => vec![left, right],
            Power(child, _) | Call(_, child) => vec![child],
        }
    }
}
