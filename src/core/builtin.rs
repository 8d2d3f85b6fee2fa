//! The one table of built-in functions. What a formula can define is in `elaborate/prelude.deriv` instead.

mod higher;
mod polynomials;
mod recurrence;
mod whole;

pub use polynomials::written_out;
pub use recurrence::Recurrence;
pub use whole::power_modulo;

use super::{Expr, Head};
use crate::flint::{Ball, Bits, exponential};
use crate::rational::Rational;

/// Enough for a factorial that is worth having exactly.
const EXACT_BITS: Bits = 256;

/// How a function of scalars is evaluated and differentiated.
pub struct Native {
    pub evaluate: fn(&[&Ball], Bits) -> Ball,
    /// The derivative by the last argument. It is not known by the others.
    pub derivative: fn(&[Expr]) -> Option<Expr>,
    /// The arguments at whose zeros the function has a kink, a jump or a singularity.
    pub critical: fn(&[Expr]) -> Vec<Expr>,
    pub behaviour: Behaviour,
    pub cost: Cost,
}

/// What a function does that the choice of points, or a numerical method, must allow for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Analytic,
    /// Analytic, and oscillating in its last argument.
    Wave,
    /// An identity with it may hold on one part of its domain alone.
    Branches,
    /// The same, but only off the real line.
    BranchesIfComplex,
    Jumps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// As cheap as an elementary function, at an argument of any size.
    Flat,
    Elementary,
    Special,
}

struct Entry {
    /// The names, with the usual one first. A function that has its own notation has none.
    names: &'static [&'static str],
    arity: usize,
    about: &'static str,
    /// Absent for an operation on matrices, which is lowered to scalars before evaluation.
    native: Option<Native>,
}

macro_rules! builtins {
    ($(
        $variant:ident [$($name:literal),*] $arity:literal $about:literal
        $(: $behaviour:ident $cost:ident => $evaluate:expr, $derivative:expr, $critical:expr)?;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $($variant),* }

        static TABLE: &[(Builtin, Entry)] = &[$((Builtin::$variant, Entry {
            names: &[$($name),*],
            arity: $arity,
            about: $about,
            native: builtins!(@native $($behaviour $cost $evaluate, $derivative, $critical)?),
        })),*];
    };
    (@native) => { None };
    (@native $behaviour:ident $cost:ident $evaluate:expr, $derivative:expr, $critical:expr) => {
        Some(Native {
            evaluate: $evaluate,
            derivative: $derivative,
            critical: $critical,
            behaviour: Behaviour::$behaviour,
            cost: Cost::$cost,
        })
    };
}

use Builtin::*;

builtins! {
    Ln ["ln"] 1 "natural logarithm": BranchesIfComplex Flat
        => |x, bits| x[0].ln(bits), |x| Some(x[0].powi(-1)), at_zero;
    Sin ["sin", "sen"] 1 "sine": Wave Elementary
        => |x, bits| x[0].sin(bits), |x| Some(x[0].then(Cos)), smooth;
    Cos ["cos"] 1 "cosine": Wave Elementary
        => |x, bits| x[0].cos(bits), |x| Some(-x[0].then(Sin)), smooth;
    Asin ["arcsin", "asin", "arcsen"] 1 "inverse sine": Branches Elementary
        => |x, bits| x[0].asin(bits), |x| Some((one() - x[0].powi(2)).sqrt().powi(-1)), smooth;
    Atan ["arctan", "atan", "arctg"] 1 "inverse tangent": Branches Flat
        => |x, bits| x[0].atan(bits), |x| Some((one() + x[0].powi(2)).powi(-1)), smooth;
    Abs ["abs"] 1 "modulus, also between bars": Branches Flat
        => |x, bits| x[0].abs(bits), |x| Some(&x[0] / x[0].then(Abs)), at_zero;
    Sign ["sgn", "sign"] 1 "sign": Jumps Flat => sign, flat, at_zero;
    Floor ["floor"] 1 "floor, also between `\\lfloor` and `\\rfloor`": Jumps Elementary
        => |x, bits| x[0].floor(bits), flat, at_integers;
    Max ["max"] 2 "largest argument": Branches Flat
        => |x, bits| x[0].max(x[1], bits), unknown, |x| vec![&x[0] - &x[1]];
    Gcd ["gcd"] 2 "greatest common divisor": Jumps Elementary
        => whole::greatest_common_divisor, unknown, smooth;
    Re ["Re"] 1 "real part": Analytic Elementary => |x, _| x[0].real(), unknown, smooth;
    Im ["Im"] 1 "imaginary part": Analytic Elementary => |x, _| x[0].imaginary(), unknown, smooth;
    Conjugate ["conj"] 1 "complex conjugate, also a bar or a star": Analytic Elementary
        => |x, _| x[0].conjugate(), unknown, smooth;
    Argument ["arg", "Arg"] 1 "argument of a complex number": Jumps Elementary
        => |x, bits| x[0].argument(bits), unknown, at_zero;
    Gamma ["Γ"] 1 "gamma function": Analytic Special
        => |x, bits| x[0].gamma(bits), |x| Some(x[0].then(Gamma) * digamma(&x[0])), smooth;
    ReciprocalGamma ["rgamma"] 1 "one over the gamma function, zero at its poles": Analytic Special
        => |x, bits| x[0].reciprocal_gamma(bits), reciprocal_gamma_slope, smooth;
    Binomial ["binom"] 2 "binomial coefficient, also `\\binom`": Branches Special
        => whole::binomial, unknown, smooth;
    Polygamma ["polygamma"] 2 "polygamma function of an order and an argument": Analytic Special
        => |x, bits| x[0].polygamma(x[1], bits), polygamma_slope, smooth;
    Zeta ["ζ"] 1 "Riemann zeta function": Analytic Special
        => |x, bits| x[0].zeta(bits), unknown, smooth;
    Erf ["erf"] 1 "error function": Analytic Special
        => |x, bits| x[0].erf(bits), erf_slope, smooth;
    BesselJ ["J_"] 2 "Bessel function of the first kind": Wave Special
        => |x, bits| x[0].bessel_j(x[1], bits), |x| bessel_slope(BesselJ, x, 1, -1), smooth;
    BesselY ["Y_"] 2 "Bessel function of the second kind": Wave Special
        => |x, bits| x[0].bessel_y(x[1], bits), |x| bessel_slope(BesselY, x, 1, -1), smooth;
    BesselI ["I_"] 2 "modified Bessel function of the first kind": Analytic Special
        => |x, bits| x[0].bessel_i(x[1], bits), |x| bessel_slope(BesselI, x, 1, 1), smooth;
    BesselK ["K_"] 2 "modified Bessel function of the second kind": Analytic Special
        => |x, bits| x[0].bessel_k(x[1], bits), |x| bessel_slope(BesselK, x, -1, -1), smooth;
    Sinc ["sinc"] 1 "`sin x / x`, and 1 at 0": Wave Elementary
        => |x, bits| x[0].sinc(bits), |x| Some((x[0].then(Cos) - x[0].then(Sinc)) / &x[0]), smooth;
    SineIntegral ["Si"] 1 "sine integral": Wave Special
        => |x, bits| x[0].sine_integral(bits), |x| Some(x[0].then(Sinc)), smooth;
    CosineIntegral ["Ci"] 1 "cosine integral": BranchesIfComplex Special
        => |x, bits| x[0].cosine_integral(bits), |x| Some(x[0].then(Cos) / &x[0]), at_zero;
    ExponentialIntegral ["Ei"] 1 "exponential integral": Branches Special
        => |x, bits| x[0].exponential_integral(bits), |x| Some(x[0].exp() / &x[0]), at_zero;
    AiryA ["Ai"] 1 "Airy function of the first kind": Analytic Special
        => |x, bits| x[0].airy(0, bits), |x| Some(x[0].then(AiryASlope)), smooth;
    AiryASlope ["Ai′"] 1 "its derivative": Analytic Special
        => |x, bits| x[0].airy(1, bits), |x| Some(&x[0] * x[0].then(AiryA)), smooth;
    AiryB ["Bi"] 1 "Airy function of the second kind": Analytic Special
        => |x, bits| x[0].airy(2, bits), |x| Some(x[0].then(AiryBSlope)), smooth;
    AiryBSlope ["Bi′"] 1 "its derivative": Analytic Special
        => |x, bits| x[0].airy(3, bits), |x| Some(&x[0] * x[0].then(AiryB)), smooth;
    Lambert ["LambertW_"] 2 "Lambert's function, with its branch as the subscript": Branches Special
        => higher::lambert, higher::lambert_slope, smooth;
    Polylogarithm ["Li_"] 2 "polylogarithm": BranchesIfComplex Special
        => higher::polylogarithm, |x| Some(Polylogarithm.of([&x[0] - one(), x[1].clone()]) / &x[1]), higher::at_one;
    Hurwitz ["hurwitz"] 2 "Hurwitz zeta function, also `ζ(s, a)`": Analytic Special
        => |x, bits| x[1].hurwitz_zeta(x[0], bits), |x| Some(-&x[0] * Hurwitz.of([&x[0] + one(), x[1].clone()])), smooth;
    Confluent ["₁F₁"] 3 "Kummer's function, written `{}_1F_1(a; b; z)`": Analytic Special
        => |x, bits| x[2].confluent(x[0], x[1], bits), |x| higher::hypergeometric_slope(Confluent, x), smooth;
    Hypergeometric ["₂F₁"] 4 "hypergeometric function, written `{}_2F_1(a, b; c; z)`": BranchesIfComplex Special
        => higher::hypergeometric, |x| higher::hypergeometric_slope(Hypergeometric, x), higher::at_one;
    Hermite ["Hermite_"] 2 "the physicists' Hermite polynomial": Analytic Special
        => |x, bits| polynomials::value(Hermite, x, bits), |x| polynomials::slope(Hermite, x), smooth;
    Chebyshev ["ChebyshevT_"] 2 "Chebyshev polynomial of the first kind": Analytic Special
        => |x, bits| polynomials::value(Chebyshev, x, bits), |x| polynomials::slope(Chebyshev, x), smooth;
    Gegenbauer ["Gegenbauer_"] 3 "Gegenbauer polynomial, of its parameter and an argument": Analytic Special
        => |x, bits| polynomials::value(Gegenbauer, x, bits), |x| polynomials::slope(Gegenbauer, x), smooth;
    Laguerre ["LaguerreL_"] 3 "associated Laguerre polynomial, of its parameter and an argument": Analytic Special
        => |x, bits| polynomials::value(Laguerre, x, bits), |x| polynomials::slope(Laguerre, x), smooth;
    PowerModulo ["powmod"] 3 "remainder of a whole power, which may be negative, by a modulus": Jumps Special
        => whole::power_remainder, unknown, smooth;
    QuotientModulo [] 3 "remainder of a fraction, whose divisor is inverted, by a modulus": Jumps Special
        => whole::quotient_remainder, unknown, smooth;
    Prime ["isprime"] 1 "1 for a prime, and 0 for another whole number": Jumps Special => whole::primality, unknown, smooth;
    Residue ["Res"] 1 "residue, written `\\operatorname{Res}_{z=a} f` or `\\operatorname{Res}(f, a)`": Analytic Flat
        => not_pointwise, unknown, smooth;
    Laplace ["ℒ"] 2 "Laplace transform, written `\\mathcal{L}\\{f(t)\\}`": Analytic Flat => not_pointwise, unknown, smooth;
    InverseLaplace ["ℒ⁻¹"] 2 "its inverse, written `\\mathcal{L}^{-1}\\{F(s)\\}`": Analytic Flat => not_pointwise, unknown, smooth;
    Impulse ["dirac_"] 2 "a derivative of Dirac's impulse, written `\\delta(x)` or `\\delta'(x)`": Analytic Flat
        => not_pointwise, |x| Some(Impulse.of([&x[0] + one(), x[1].clone()])), smooth;
    Recurrent [] 4 "a member of a recurrence": Analytic Special => not_pointwise, unknown, smooth;
    Earlier [] 1 "in the rule of a recurrence, the member at this index": Analytic Flat => not_pointwise, unknown, smooth;
    Position [] 1 "in the rule of a recurrence, the index that is being defined plus this": Analytic Flat
        => not_pointwise, unknown, smooth;
    Delta [] 2 "Kronecker delta": Jumps Elementary => whole::kronecker_delta, flat, smooth;
    Rounded [] 2 "a decimal, give or take its last place": Analytic Elementary
        => |x, _| x[0].clone().widened(x[1]), flat, smooth;
    Where [] 2 "the last argument, where the first is defined": Analytic Flat
        => |x, _| x[1].clone(), |_| Some(one()), smooth;
    Unit [] 2 "a size in the base unit of this number": Analytic Flat => |x, _| x[0].clone(), flat, smooth;
    ExponentialEntry [] 3 "the entry at a row and a column of the exponential of the other arguments, by rows": Analytic Special
        => exponential_entry, unknown, smooth;
    Exponential [] 1 "exponential of a matrix";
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
    Basis [] 2 "the column at an index of the identity matrix of a size";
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

    pub fn behaviour(self) -> Option<Behaviour> {
        self.native().map(|native| native.behaviour)
    }

    /// The value at fractions, if Arb finds it without error.
    pub fn exact_value(self, args: &[Rational]) -> Option<Rational> {
        let balls: Vec<Ball> = args
            .iter()
            .map(|arg| Ball::rational(arg, EXACT_BITS))
            .collect();
        let is_modest = balls.iter().all(|ball| ball.size() < EXACT_BITS);
        let evaluate = self.native()?.evaluate;
        is_modest
            .then(|| evaluate(&balls.iter().collect::<Vec<_>>(), EXACT_BITS))?
            .to_rational()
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

fn at_integers(args: &[Expr]) -> Vec<Expr> {
    vec![(Expr::leaf(Head::Pi) * &args[0]).then(Sin)]
}

fn reciprocal_gamma_slope(args: &[Expr]) -> Option<Expr> {
    Some(-args[0].then(ReciprocalGamma) * digamma(&args[0]))
}

fn polygamma_slope(args: &[Expr]) -> Option<Expr> {
    Some(Polygamma.of([&args[0] + one(), args[1].clone()]))
}

fn erf_slope(args: &[Expr]) -> Option<Expr> {
    Some(Expr::integer(2) * (-args[0].powi(2)).exp() / Expr::leaf(Head::Pi).sqrt())
}

fn sign(args: &[&Ball], bits: Bits) -> Ball {
    if args[0].is_zero() {
        Ball::zero()
    } else {
        args[0].div(&args[0].abs(bits), bits)
    }
}

fn bessel_slope(kind: Builtin, args: &[Expr], below: i64, above: i64) -> Option<Expr> {
    let shifted = |shift: i64| kind.of([&args[0] + Expr::integer(shift), args[1].clone()]);
    Some(Expr::ratio(below, 2) * shifted(-1) + Expr::ratio(above, 2) * shifted(1))
}

/// What depends on more than the values of its arguments is written out or expanded instead.
fn not_pointwise(_: &[&Ball], _: Bits) -> Ball {
    Ball::unknown()
}

fn no_value() -> Ball {
    Ball::integer(1).div(&Ball::zero(), 2)
}

fn exponential_entry(args: &[&Ball], bits: Bits) -> Ball {
    let place = |index: &Ball| usize::try_from(index.to_integer()?).ok();
    let entry = || exponential(&args[2..], place(args[0])?, place(args[1])?, bits);
    entry().unwrap_or_else(no_value)
}
