//! Random changes to a term: those that keep its value everywhere, and those that certainly do not.

use fastrand::Rng;

use crate::term::ENTIRE;
use crate::term::Function::*;
use crate::term::Operator::*;
use crate::term::Term::{self, *};

/// An equal term, a few laws away.
pub fn rewritten(term: &Term, random: &mut Rng) -> Term {
    let mut term = term.clone();
    for _ in 0..random.u32(1..4) {
        let part = term.random_part(random);
        let mut forms = equal_forms(part);
        if forms.is_empty() || random.u32(..8) == 0 {
            forms = disguises(part, Number(random.i32(2..6)));
        }
        *part = forms.swap_remove(random.usize(..forms.len()));
    }
    term
}

/// The term with one slip in it, which was seen to change its value.
pub fn spoiled(term: &Term, random: &mut Rng) -> Term {
    for _ in 0..50 {
        let mut edited = term.clone();
        let part = edited.random_part(random);
        let mut slips = slips(part);
        *part = slips.swap_remove(random.usize(..slips.len()));
        if edited.differs_from(term) {
            return edited;
        }
    }
    term.clone() + Number(1)
}

fn equal_forms(term: &Term) -> Vec<Term> {
    match term.clone() {
        Number(_) | Letter(_) => Vec::new(),
        Binary(operator, left, right) => {
            let (a, b) = (|| *left.clone(), || *right.clone());
            match (operator, b()) {
                (Plus, Binary(Over, top, bottom)) => vec![(a() * *bottom.clone() + *top) / *bottom],
                (Plus, _) => vec![b() + a(), a() - Number(-1) * b()],
                (Minus, Binary(Minus, c, d)) => vec![a() - *c + *d],
                (Minus, _) => vec![Number(-1) * (b() - a())],
                (Times, Binary(sign @ (Plus | Minus), c, d)) => {
                    vec![Binary(sign, (a() * *c).into(), (a() * *d).into())]
                }
                (Times, _) => vec![
                    b() * a(),
                    ((a() + b()).power(2) - (a() - b()).power(2)) / Number(4),
                ],
                (Over, _) => vec![
                    a() * b().power(-1),
                    a() * b() / b().power(2),
                    (a() + b()) / b() - Number(1),
                ],
            }
        }
        Power(base, exponent) => match (*base.clone(), exponent) {
            (Binary(Plus, a, b), 2) => {
                vec![a.clone().power(2) + Number(2) * *a * *b.clone() + b.power(2)]
            }
            (Binary(Times, a, b), _) => vec![a.power(exponent) * b.power(exponent)],
            (Call(Sin, angle), 2) => vec![Number(1) - angle.then(Cos).power(2)],
            (base, 2) => vec![base.clone() * base.clone(), base.then(Abs).power(2)],
            _ => Vec::new(),
        },
        Call(function, argument) => {
            let whole = || *argument.clone();
            let half = || whole() / Number(2);
            let negated = || Number(-1) * whole();
            match (function, whole()) {
                (Sin, Binary(Plus, a, b)) => {
                    vec![a.clone().then(Sin) * b.clone().then(Cos) + a.then(Cos) * b.then(Sin)]
                }
                (Sin, _) => vec![
                    Number(2) * half().then(Sin) * half().then(Cos),
                    Number(-1) * negated().then(Sin),
                ],
                (Cos, _) => vec![
                    Number(1) - Number(2) * half().then(Sin).power(2),
                    whole().then(Abs).then(Cos),
                ],
                (Exp, Binary(Minus, a, b)) => vec![a.then(Exp) / b.then(Exp)],
                (Exp, _) => vec![
                    half().then(Exp).power(2),
                    whole().then(Sinh) + whole().then(Cosh),
                ],
                (Arctan, _) => {
                    let hypotenuse = (Number(1) + whole().power(2)).then(Sqrt);
                    vec![Number(2) * (whole() / (Number(1) + hypotenuse)).then(Arctan)]
                }
                (Sinh, _) => vec![(whole().then(Exp) - negated().then(Exp)) / Number(2)],
                (Cosh, _) => vec![(Number(1) + whole().then(Sinh).power(2)).then(Sqrt)],
                (Ln, _) => vec![
                    Number(2) * whole().then(Sqrt).then(Ln),
                    half().then(Ln) + Number(2).then(Ln),
                ],
                (Sqrt, _) => vec![(Number(4) * whole()).then(Sqrt) / Number(2)],
                (Abs, _) => vec![whole().power(2).then(Sqrt), negated().then(Abs)],
            }
        }
    }
}

/// Equal forms that any term has.
fn disguises(term: &Term, number: Term) -> Vec<Term> {
    let (term, number) = (|| term.clone(), || number.clone());
    vec![
        term() + number() - number(),
        number() * term() / number(),
        term().then(Exp).then(Ln),
    ]
}

fn slips(term: &Term) -> Vec<Term> {
    let mut slips = match term.clone() {
        Number(number) => vec![Number(number + 1), Number(number - 1)],
        Letter(_) => vec![Number(1), term.clone().power(2)],
        Binary(_, left, right) => {
            let swapped = [Plus, Minus, Times, Over]
                .map(|operator| Binary(operator, left.clone(), right.clone()));
            swapped.into_iter().chain([*left, *right]).collect()
        }
        Power(base, exponent) => vec![base.clone().power(exponent + 1), base.power(-exponent)],
        Call(_, argument) => ENTIRE
            .map(|function| argument.clone().then(function))
            .to_vec(),
    };
    slips.extend([
        Number(-1) * term.clone(),
        Number(2) * term.clone(),
        term.clone().power(2).then(Sqrt),
    ]);
    slips
}
