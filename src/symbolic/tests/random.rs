//! On random expressions, the normal form keeps the value and every sign that is proved is right.
//!
//! The points are small numbers and halves, where the zeros, poles and cuts lie.

use std::cmp::Ordering;

use fastrand::Rng;

use super::typed;
use crate::core::{Builtin, Comparator, Expr, Head, Premises, Sort, Symbol};
use crate::flint::{Ball, Bits};
use crate::symbolic::{Sign, imaginary_unit, int, pi};
use crate::theory::normaliser;

const EXPRESSIONS: u64 = 4000;
const POINTS: usize = 12;
const BITS: Bits = 128;

type Point = Vec<(Symbol, Expr)>;

#[test]
fn normal_forms_and_signs_agree_with_values() {
    let mut compared = 0;
    for seed in 0..EXPRESSIONS {
        let mut trial = Trial::new(seed);
        let expr = trial.expression(3);
        let premises = trial.premises();
        let mut prover = normaliser(&premises, std::slice::from_ref(&expr));
        let Some(normal) = prover.expanded(&expr) else {
            continue;
        };
        let has_sign = [Sign::NotNegative, Sign::Positive].map(|sign| prover.has_sign(&expr, sign));
        let is_nonzero = prover.is_nonzero(&expr);
        for _ in 0..POINTS {
            let point = trial.point();
            let holds = |condition: &Expr| trial.holds(&condition.substitute(&point));
            let Some(value) = trial.value(&expr.substitute(&point), true) else {
                continue;
            };
            if !premises.conditions.iter().all(holds) {
                continue;
            }
            let context = || {
                format!("seed {seed}: {expr:?}\nas {normal:?}\nat {point:?}\nunder {premises:?}")
            };
            if let Some(normal_value) = trial.value(&normal.substitute(&point), false) {
                assert!(
                    value.sub(&normal_value, BITS).contains_zero(),
                    "another value, {}",
                    context()
                );
                compared += 1;
            }
            let is_negative_or_complex =
                value.real().sign() == Some(Ordering::Less) || !value.imaginary().contains_zero();
            assert!(
                !(has_sign.contains(&true) && is_negative_or_complex),
                "a wrong sign, {}",
                context()
            );
            assert!(
                !((has_sign[1] || is_nonzero) && value.is_zero()),
                "a zero, {}",
                context()
            );
        }
    }
    assert!(
        compared > EXPRESSIONS,
        "only {compared} values were compared"
    );
}

struct Trial {
    random: Rng,
    is_complex: bool,
    /// Two numbers and two whole numbers, and then the indices of the sums that are open.
    symbols: Vec<Symbol>,
}

impl Trial {
    fn new(seed: u64) -> Trial {
        let is_complex = seed.is_multiple_of(4);
        let first = if is_complex {
            Sort::Complex
        } else {
            Sort::Real
        };
        let sorts = [first, Sort::Real, Sort::Integer, Sort::Integer];
        Trial {
            random: Rng::with_seed(seed),
            is_complex,
            symbols: sorts
                .into_iter()
                .enumerate()
                .map(|(key, sort)| typed(key, sort))
                .collect(),
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn symbol_from(&mut self, first: usize) -> Expr {
        Expr::symbol(&self.symbols[self.random.usize(first..self.symbols.len())])
    }

    fn premises(&mut self) -> Premises {
        use Comparator::*;
        let condition = |_| {
            let others = [int(0), int(0), int(1), self.symbol_from(1)];
            let (comparator, other) = (
                self.pick(&[
                    Less,
                    Greater,
                    Greater,
                    GreaterOrEqual,
                    GreaterOrEqual,
                    Unequal,
                    Equal,
                ]),
                self.pick(&others),
            );
            self.symbol_from(usize::from(self.is_complex))
                .compare(comparator, &other)
        };
        Premises {
            conditions: (0..2).map(condition).collect(),
            is_complex: self.is_complex,
            ..Premises::default()
        }
    }

    fn expression(&mut self, depth: u32) -> Expr {
        use Builtin::*;
        if depth == 0 || self.random.u8(..8) == 0 {
            let constant = if self.is_complex {
                imaginary_unit()
            } else {
                pi()
            };
            let number = self.pick(&[
                int(-2),
                int(-1),
                int(1),
                int(2),
                Expr::ratio(1, 2),
                constant,
            ]);
            return if self.random.u8(..3) == 0 {
                number
            } else {
                self.symbol_from(0)
            };
        }
        let kind = self.random.u8(..16);
        if kind >= 14 {
            return self.sum_or_product(depth);
        }
        let (a, b) = (self.expression(depth - 1), self.expression(depth - 1));
        match kind {
            0 | 1 => a + b,
            2 => a - b,
            3 | 4 => a * b,
            5 => a / b,
            6 | 7 => a.pow(
                &self.pick(
                    &[
                        (2, 1),
                        (3, 1),
                        (-2, 1),
                        (1, 2),
                        (3, 2),
                        (-1, 2),
                        (1, 3),
                        (2, 3),
                    ]
                    .map(|(top, bottom)| Expr::ratio(top, bottom)),
                ),
            ),
            8 => a.pow(&self.expression(1)),
            9 => a.exp(),
            10 => a.then(self.pick(&[Ln, Abs])),
            11 if self.is_complex => a.then(self.pick(&[Conjugate, Re, Im])),
            11 => self.pick(&[Max, Binomial, Delta]).of([a, b]),
            12 if !self.is_complex => a.then(self.pick(&[Floor, Sign, Abs])),
            _ => a.then(self.pick(&[Sin, Cos, Atan, Asin, Gamma, Erf])),
        }
    }

    fn sum_or_product(&mut self, depth: u32) -> Expr {
        let firsts = [int(0), int(1), int(1), int(2), self.symbol_from(2)];
        let first = self.pick(&firsts);
        let last = self.symbol_from(2) + int(self.random.i64(-1..=1));
        let index = typed(self.symbols.len(), Sort::Integer);
        self.symbols.push(index.clone());
        let body = self.expression(depth - 1);
        self.symbols.pop();
        Expr::raw(
            self.pick(&[
                Head::Sum(index.clone()),
                Head::Sum(index.clone()),
                Head::Product(index),
            ]),
            vec![body, first, last],
        )
    }

    fn point(&mut self) -> Point {
        let mut half = || Expr::ratio(self.random.i64(-4..=6), 2);
        let (x, y) = (half(), half());
        let z = if self.is_complex {
            x + int(self.random.i64(-1..=1)) * imaginary_unit()
        } else {
            x
        };
        let values = [
            z,
            y,
            int(self.random.i64(-2..=4)),
            int(self.random.i64(-1..=4)),
        ];
        self.symbols.iter().cloned().zip(values).collect()
    }

    fn holds(&self, condition: &Expr) -> bool {
        let (Head::Compare(comparator), [a, b]) = condition.parts() else {
            return false;
        };
        (a - b)
            .as_number()
            .is_some_and(|excess| comparator.admits(excess.cmp(&0.into())))
    }

    /// What is written in a real claim has a value only if each of its parts is real.
    fn value(&self, expr: &Expr, is_written: bool) -> Option<Ball> {
        let values = |args: &[Expr]| {
            args.iter()
                .map(|arg| self.value(arg, is_written))
                .collect::<Option<Vec<_>>>()
        };
        let ball = match expr.parts() {
            (Head::Number(number), _) => Ball::rational(number, BITS),
            (Head::Pi, _) => Ball::pi(BITS),
            (Head::E, _) => Ball::integer(1).exp(BITS),
            (Head::I, _) => Ball::imaginary_unit(),
            (Head::Add, terms) => values(terms)?
                .iter()
                .fold(Ball::zero(), |sum, term| sum.add(term, BITS)),
            (Head::Mul, factors) => values(factors)?
                .iter()
                .fold(Ball::integer(1), |product, factor| {
                    product.mul(factor, BITS)
                }),
            (Head::Pow, [_, exponent]) => self.power(&values(expr.args())?, exponent)?,
            (Head::Call(builtin), args) => {
                (builtin.native()?.evaluate)(&values(args)?.iter().collect::<Vec<_>>(), BITS)
            }
            (Head::Sum(index) | Head::Product(index), [body, first, last]) => {
                let operands = (first.as_integer()?..=last.as_integer()?)
                    .map(|value| body.with(index, &int(value)));
                let head = if matches!(expr.head(), Head::Sum(_)) {
                    Head::Add
                } else {
                    Head::Mul
                };
                self.value(&Expr::raw(head, operands.collect()), is_written)?
            }
            _ => return None,
        };
        let is_moderate = ball.is_finite() && ball.size() < 16;
        (is_moderate && (self.is_complex || !is_written || ball.is_real())).then_some(ball)
    }

    fn power(&self, values: &[Ball], written_exponent: &Expr) -> Option<Ball> {
        let (base, exponent) = (&values[0], &values[1]);
        if let Some(count) = exponent.to_integer() {
            return Some(base.pow_integer(count, BITS));
        }
        if self.is_complex || base.is_zero() || base.real().sign()? == Ordering::Greater {
            return Some(base.pow(exponent, BITS));
        }
        let (top, bottom) = written_exponent.as_number()?.parts()?;
        (bottom % 2 == 1).then(|| {
            base.neg()
                .pow(exponent, BITS)
                .mul(&Ball::integer(-1).pow_integer(top, BITS), BITS)
        })
    }
}
