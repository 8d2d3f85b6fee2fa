//! The one table of built-in functions. What a formula can define is in `elaborate/prelude.deriv` instead.

use super::{Expr, Head};
use crate::flint::{Ball, Bits};

/// How a function of scalars is evaluated and differentiated.
pub struct Native {
    pub evaluate: fn(&[&Ball], Bits) -> Ball,
    /// The derivative by the last argument. It is not known by the others.
    pub derivative: fn(&[Expr]) -> Option<Expr>,
    /// The arguments at whose zeros the function has a kink, a jump or a singularity.
    pub critical: fn(&[Expr]) -> Vec<Expr>,
}

struct Entry {
    /// The spellings, with the usual one first. A function that has its own notation has none.
    names: &'static [&'static str],
    arity: usize,
    about: &'static str,
    /// Absent for what is lowered to scalars before evaluation.
    native: Option<Native>,
}

macro_rules! builtins {
    ($($variant:ident [$($name:literal),*] $arity:literal $about:literal $(=> $evaluate:expr, $derivative:expr, $critical:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $($variant),* }

        static TABLE: &[(Builtin, Entry)] = &[$((Builtin::$variant, Entry {
            names: &[$($name),*],
            arity: $arity,
            about: $about,
            native: builtins!(@native $($evaluate, $derivative, $critical)?),
        })),*];
    };
    (@native) => { None };
    (@native $evaluate:expr, $derivative:expr, $critical:expr) => {
        Some(Native { evaluate: $evaluate, derivative: $derivative, critical: $critical })
    };
}

use Builtin::*;

builtins! {
    Ln ["ln"] 1 "natural logarithm" => |x, bits| x[0].ln(bits), |x| Some(x[0].powi(-1)), at_zero;
    Sin ["sin"] 1 "sine" => |x, bits| x[0].sin(bits), |x| Some(x[0].then(Cos)), smooth;
    Cos ["cos"] 1 "cosine" => |x, bits| x[0].cos(bits), |x| Some(-x[0].then(Sin)), smooth;
    Asin ["arcsin", "asin"] 1 "inverse sine"
        => |x, bits| x[0].asin(bits), |x| Some((one() - x[0].powi(2)).sqrt().powi(-1)), smooth;
    Atan ["arctan", "atan", "arctg"] 1 "inverse tangent"
        => |x, bits| x[0].atan(bits), |x| Some((one() + x[0].powi(2)).powi(-1)), smooth;
    Abs ["abs"] 1 "modulus, also between bars" => |x, bits| x[0].abs(bits), |x| Some(&x[0] / x[0].then(Abs)), at_zero;
    Sign ["sgn", "sign"] 1 "sign"
        => |x, bits| if x[0].is_zero() { Ball::zero() } else { x[0].div(&x[0].abs(bits), bits) }, flat, at_zero;
    Floor ["floor"] 1 "floor, also between `\\lfloor` and `\\rfloor`"
        => |x, bits| x[0].floor(bits), flat, |x| vec![(Expr::leaf(Head::Pi) * &x[0]).then(Sin)];
    Max ["max"] 2 "largest argument" => |x, bits| x[0].max(x[1], bits), unknown, |x| vec![&x[0] - &x[1]];
    Gcd ["gcd"] 2 "greatest common divisor" => greatest_common_divisor, unknown, smooth;
    Re ["Re"] 1 "real part" => |x, _| x[0].real(), unknown, smooth;
    Im ["Im"] 1 "imaginary part" => |x, _| x[0].imaginary(), unknown, smooth;
    Conjugate ["conj"] 1 "complex conjugate, also a bar or a star" => |x, _| x[0].conjugate(), unknown, smooth;
    Argument ["arg", "Arg"] 1 "argument of a complex number" => |x, bits| x[0].argument(bits), unknown, at_zero;
    Gamma ["Γ"] 1 "gamma function"
        => |x, bits| x[0].gamma(bits), |x| Some(x[0].then(Gamma) * digamma(&x[0])), smooth;
    ReciprocalGamma ["rgamma"] 1 "one over the gamma function, zero at its poles"
        => |x, bits| x[0].reciprocal_gamma(bits), |x| Some(-x[0].then(ReciprocalGamma) * digamma(&x[0])), smooth;
    Binomial ["binom"] 2 "binomial coefficient, also `\\binom`" => binomial, unknown, smooth;
    Polygamma ["polygamma"] 2 "polygamma function of an order and an argument"
        => |x, bits| x[0].polygamma(x[1], bits), |x| Some(Polygamma.of([&x[0] + one(), x[1].clone()])), smooth;
    Zeta ["ζ"] 1 "Riemann zeta function" => |x, bits| x[0].zeta(bits), unknown, smooth;
    Erf ["erf"] 1 "error function"
        => |x, bits| x[0].erf(bits), |x| Some(Expr::integer(2) * (-x[0].powi(2)).exp() / Expr::leaf(Head::Pi).sqrt()), smooth;
    BesselJ ["J_"] 2 "Bessel function of the first kind"
        => |x, bits| x[0].bessel_j(x[1], bits), |x| bessel_slope(BesselJ, x, 1, -1), smooth;
    BesselY ["Y_"] 2 "Bessel function of the second kind"
        => |x, bits| x[0].bessel_y(x[1], bits), |x| bessel_slope(BesselY, x, 1, -1), smooth;
    BesselI ["I_"] 2 "modified Bessel function of the first kind"
        => |x, bits| x[0].bessel_i(x[1], bits), |x| bessel_slope(BesselI, x, 1, 1), smooth;
    BesselK ["K_"] 2 "modified Bessel function of the second kind"
        => |x, bits| x[0].bessel_k(x[1], bits), |x| bessel_slope(BesselK, x, -1, -1), smooth;
    Delta [] 2 "Kronecker delta" => kronecker_delta, flat, smooth;
    Rounded [] 2 "a decimal, give or take its last place" => |x, _| x[0].clone().widened(x[1]), flat, smooth;
    Where [] 2 "the last argument, where the first is defined" => |x, _| x[1].clone(), |_| Some(one()), smooth;
    Transpose [] 1 "transpose";
    Determinant ["det"] 1 "determinant, also between bars";
    Trace ["tr", "Tr", "trace", "Sp", "Spur"] 1 "trace";
    Norm ["norm"] 1 "Euclidean or Frobenius norm, also between double bars";
    Vectorize ["vec"] 1 "the columns of a matrix, stacked";
    Diagonal ["diag"] 1 "the diagonal matrix of a vector, or the diagonal of a matrix";
    Dimension ["dim"] 1 "number of rows";
    Kronecker [] 2 "Kronecker product";
    Hadamard [] 2 "entrywise product";
    Inner [] 2 "sum of the entrywise product";
    Entry [] 3 "entry at a row and a column";
    Identity [] 1 "identity matrix of a size";
    Filled [] 3 "a value in so many rows and columns";
    ByShape [] 3 "the second argument if the first is a scalar, else the third";
    Dot [] 2 "inner product of two vectors, and otherwise the product";
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        TABLE
            .iter()
            .find(|(_, entry)| entry.names.contains(&name))
            .map(|(builtin, _)| *builtin)
    }

    /// The spellings and the description of each function that has a name.
    pub fn catalogue() -> impl Iterator<Item = (&'static [&'static str], &'static str)> {
        TABLE
            .iter()
            .map(|(_, entry)| (entry.names, entry.about))
            .filter(|(names, _)| !names.is_empty())
    }

    pub fn name(self) -> Option<&'static str> {
        TABLE[self as usize].1.names.first().copied()
    }

    pub fn arity(self) -> usize {
        TABLE[self as usize].1.arity
    }

    pub fn native(self) -> Option<&'static Native> {
        TABLE[self as usize].1.native.as_ref()
    }

    pub fn of(self, args: impl Into<Vec<Expr>>) -> Expr {
        Expr::raw(Head::Call(self), args.into())
    }
}

fn one() -> Expr {
    Expr::integer(1)
}

fn digamma(argument: &Expr) -> Expr {
    Polygamma.of([Expr::integer(0), argument.clone()])
}

fn flat(_: &[Expr]) -> Option<Expr> {
    Some(Expr::integer(0))
}

fn unknown(_: &[Expr]) -> Option<Expr> {
    None
}

fn smooth(_: &[Expr]) -> Vec<Expr> {
    Vec::new()
}

fn at_zero(args: &[Expr]) -> Vec<Expr> {
    args.to_vec()
}

fn bessel_slope(kind: Builtin, args: &[Expr], below: i64, above: i64) -> Option<Expr> {
    let shifted = |shift: i64| kind.of([&args[0] + Expr::integer(shift), args[1].clone()]);
    Some(Expr::ratio(below, 2) * shifted(-1) + Expr::ratio(above, 2) * shifted(1))
}

fn no_value() -> Ball {
    Ball::integer(1).div(&Ball::zero(), 2)
}

fn greatest_common_divisor(args: &[&Ball], _: Bits) -> Ball {
    args[0]
        .to_integer()
        .zip(args[1].to_integer())
        .map_or_else(no_value, |(a, b)| Ball::integer(num_integer::gcd(a, b)))
}

fn kronecker_delta(args: &[&Ball], bits: Bits) -> Ball {
    let difference = args[0].sub(args[1], bits);
    if difference.contains_zero() && !difference.is_zero() {
        no_value()
    } else {
        Ball::integer(difference.is_zero().into())
    }
}

fn binomial(args: &[&Ball], bits: Bits) -> Ball {
    let (top, bottom, one) = (args[0], args[1], Ball::integer(1));
    match bottom.to_integer() {
        Some(..0) => Ball::zero(),
        Some(count @ 0..=40) => (0..count).fold(one, |product, index| {
            product
                .mul(&top.sub(&Ball::integer(index), bits), bits)
                .div(&Ball::integer(index + 1), bits)
        }),
        // Reflection keeps clear of the poles of the gamma function.
        _ if bottom.is_integer()
            && [top.sign(), bottom.neg().sign()] == [Some(std::cmp::Ordering::Less); 2] =>
        {
            let reflected = bottom.sub(top, bits).sub(&one, bits);
            binomial(&[&reflected, bottom], bits).mul(&one.neg().pow(bottom, bits), bits)
        }
        _ => {
            let divisors = [bottom.clone(), top.sub(bottom, bits)]
                .map(|part| part.add(&one, bits).reciprocal_gamma(bits));
            top.add(&one, bits)
                .gamma(bits)
                .mul(&divisors[0], bits)
                .mul(&divisors[1], bits)
        }
    }
}
