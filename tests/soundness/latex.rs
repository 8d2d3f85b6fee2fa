//! Writes a term in any of the ways that people do, short of the ambiguous ones.

use fastrand::Rng;

use crate::term::Function::*;
use crate::term::Operator::*;
use crate::term::Term::{self, *};

/// How tightly a term holds together.
#[derive(PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Factor,
    Atom,
}

pub fn latex(term: &Term, random: &mut Rng) -> String {
    match term {
        Number(number) => number.to_string(),
        Letter(letter) => letter.to_string(),
        Binary(Plus, left, right) => format!(
            "{} + {}",
            latex(left, random),
            operand(right, Binding::Product, random)
        ),
        Binary(Minus, left, right) => {
            let sign = any(["-", "-", "−"], random);
            format!(
                "{} {sign} {}",
                latex(left, random),
                operand(right, Binding::Product, random)
            )
        }
        Binary(Times, left, right) => {
            let (left, right) = (
                operand(left, Binding::Product, random),
                operand(right, Binding::Factor, random),
            );
            // Side by side, `2` and `\frac{1}{2}` could be a mixed number.
            let needs_sign =
                right.starts_with(|first: char| first.is_ascii_digit()) || right.contains("frac");
            let sign = if needs_sign {
                any([r"\cdot", r"\times", "*"], random)
            } else {
                any(["", r"\,", "×"], random)
            };
            format!("{left} {sign} {right}")
        }
        Binary(Over, top, bottom) => {
            let (top, bottom) = (latex(top, random), latex(bottom, random));
            match random.u32(..6) {
                0 => format!("(({top}) / ({bottom}))"),
                1 => format!(r"\dfrac{{{top}}}{{{bottom}}}"),
                _ => format!(r"\frac{{{top}}}{{{bottom}}}"),
            }
        }
        Power(base, 2) => operand(base, Binding::Atom, random) + any(["^2", "^{2}", "²"], random),
        Power(base, exponent) => format!("{}^{{{exponent}}}", operand(base, Binding::Atom, random)),
        Call(Exp, argument) if random.bool() => {
            format!(
                "{}^{{{}}}",
                any(["e", r"\mathrm{e}"], random),
                latex(argument, random)
            )
        }
        Call(Sqrt, argument) => format!(r"\sqrt{{{}}}", latex(argument, random)),
        Call(Abs, argument) => format!(r"\left| {} \right|", latex(argument, random)),
        Call(Arctan, argument) if random.bool() => {
            format!(r"\tan^{{-1}}{}", bracketed(argument, random))
        }
        Call(function, argument) => {
            format!(r"\{function:?}").to_lowercase() + &bracketed(argument, random)
        }
    }
}

pub fn bracketed(term: &Term, random: &mut Rng) -> String {
    let (open, close) = any(
        [("(", ")"), (r"\left(", r"\right)"), (r"\bigl(", r"\bigr)")],
        random,
    );
    format!("{open}{}{close}", latex(term, random))
}

fn operand(term: &Term, needed: Binding, random: &mut Rng) -> String {
    let binding = match term {
        Binary(Plus | Minus, ..) | Number(..0) => Binding::Sum,
        Binary(Times, ..) => Binding::Product,
        Binary(Over, ..) | Power(..) | Call(..) => Binding::Factor,
        Number(_) | Letter(_) => Binding::Atom,
    };
    if binding < needed {
        bracketed(term, random)
    } else {
        latex(term, random)
    }
}

fn any<T: Copy, const COUNT: usize>(choices: [T; COUNT], random: &mut Rng) -> T {
    choices[random.usize(..COUNT)]
}
