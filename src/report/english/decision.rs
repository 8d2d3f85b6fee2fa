//! Why a claim holds, fails or stays undecided.

use crate::core::{
    Agreement, Arrow, FailureKind, Hand, Movement, NoValue, Points, Quantity, Unsettled,
    Unsupported, Work,
};
use crate::decide::Failure;

pub fn agreement(agreement: Agreement) -> String {
    match agreement {
        Agreement::Digits { digits, points } => format!("equal to {digits} digits{}", at(points)),
        Agreement::Estimated {
            digits: Some(digits),
            points,
        } => {
            format!("equal to an estimated {digits} digits{}", at(points))
        }
        Agreement::Estimated {
            digits: None,
            points,
        } => {
            format!("true{}, by a numerical estimate", at(points))
        }
        Agreement::BothInfinite(points) => format!("both sides are infinite{}", at(points)),
        Agreement::Ordered(points) => format!("true{}", at(points)),
        Agreement::ByLinearity => {
            "equal by linearity, provided that each integral, series and limit exists".into()
        }
        Agreement::DigitsShown => "right to the digits shown".into(),
        Agreement::Remainder => {
            "the remainder has that order, as far out as it was followed".into()
        }
        Agreement::Solutions(Arrow::Equivalent) => "the same solutions, among those found".into(),
        Agreement::Solutions(_) => "no solution is lost, among those found".into(),
        Agreement::AtSolutions => "true at each solution found".into(),
    }
}

fn at(points: Points) -> String {
    points.map_or_else(String::new, |points| format!(" at {points} points"))
}

pub fn failure(failure: &Failure) -> String {
    let how = failure_kind(failure.kind);
    if failure.is_estimated && !failure.diverges() {
        how + " by far more than the estimated error"
    } else {
        how
    }
}

fn failure_kind(kind: FailureKind) -> String {
    match kind {
        FailureKind::Differ => "the sides differ".into(),
        FailureKind::EntryDiffers { position, entries } => {
            format!("the sides differ in entry {position} of {entries}, counted by rows")
        }
        FailureKind::NotConstant(quantity) => {
            let quantity = match quantity {
                Quantity::Ratio => "ratio",
                Quantity::Difference => "difference",
            };
            format!("the {quantity} of the sides is not constant: it takes these two values")
        }
        FailureKind::DigitsDiffer => "the sides differ within the digits shown".into(),
        FailureKind::Diverges(Hand::Left) => "the left side diverges".into(),
        FailureKind::Diverges(Hand::Right) => "the right side diverges".into(),
        FailureKind::Equal => "the sides are equal".into(),
        FailureKind::LeftSmaller => "the left side is the smaller".into(),
        FailureKind::LeftLarger => "the left side is the larger".into(),
        FailureKind::SolutionLost => "a solution is lost".into(),
        FailureKind::SolutionGained => "a solution is gained".into(),
        FailureKind::Remainder(movement) => {
            let moves = match movement {
                Movement::Grows => "grows without bound",
                Movement::Vanishes => "tends to 0",
                Movement::Stays => "does not tend to 0",
            };
            format!("the remainder (left) over its stated order (right) {moves}")
        }
    }
}

pub fn no_value(why: NoValue) -> String {
    match why {
        NoValue::Undefined => {
            "no point was found at which both sides are defined: check the assumptions".into()
        }
        NoValue::Imprecise => {
            "the values are too large, or too near a singularity, for the limit on precision".into()
        }
        NoValue::Infinite(_) => {
            "a sum, integral or limit diverges: add the assumptions under which it converges".into()
        }
        NoValue::Unsettled(why) => unsettled(why).into(),
        NoValue::Unsupported(why) => unsupported(why).into(),
        NoValue::Exhausted(task) => format!(
            "the work budget for {} ran out: split the step into smaller ones",
            work(task)
        ),
    }
}

fn unsettled(why: Unsettled) -> &'static str {
    match why {
        Unsettled::NoSolution => "no solution of either side was found to compare",
        Unsettled::WholeSolutions => {
            "the sides cross, and may meet at whole numbers that were not tried"
        }
        Unsettled::SlowRemainder => "the remainder changes too slowly to tell its order",
        Unsettled::WithinError => "the sides differ by about the error of the numerical method",
        Unsettled::TooFewDigits => "a numerical method gave too few digits",
        Unsettled::NoAdmissiblePoint => "no values were found that satisfy the assumptions",
        Unsettled::ArbitraryProcess => {
            "an integral or limit of an arbitrary function need not exist"
        }
        Unsettled::TooManyDigitsShown => "more digits are shown than could be computed",
        Unsettled::Tie => "the sides are equal as far as can be computed",
        Unsettled::FunctionOfDivergent => "a function is applied to something that diverges",
        Unsettled::UnusableEnd => "an integral has a complex or enormous limit",
        Unsettled::MayHideMass => "a peak or a late term could lie where no numerical method looks",
        Unsettled::KeepsSwinging => {
            "a wave or a jump goes on to the limit, so no values near it settle it"
        }
        Unsettled::Integral => "an integral did not converge numerically",
        Unsettled::Extremum => "no single greatest or least value was found",
        Unsettled::SeriesOrLimit => "a series or limit did not converge numerically",
    }
}

fn unsupported(why: Unsupported) -> &'static str {
    match why {
        Unsupported::DifferentShapes => "the sides have different shapes",
        Unsupported::NewSymbol => "a new letter",
        Unsupported::MatrixInequality => "an inequality between matrices is not understood",
        Unsupported::UnusableIndex => "an index runs to infinity or is not a whole number",
        Unsupported::LargeMatrix => "a matrix is past the limit of 100 rows or columns",
        Unsupported::FractionalMatrixPower => "a fractional power of a matrix is not understood",
        Unsupported::CircularRecurrence => {
            "a recurrence needs a member that it does not define before: give more initial values"
        }
        Unsupported::UnboundedSum => "it is not clear what a sum runs over: add its bounds",
        Unsupported::VectorIntegralRange => "an integral over a vector must run over all of space",
        Unsupported::HighDerivative => "a derivative is past the limit of order 64",
        Unsupported::DerivativeByInteger => "a derivative is taken by a whole number",
        Unsupported::UnknownDerivative => {
            "a derivative has no known rule, or is past the limit on size"
        }
        Unsupported::PrimeOnFunctionOfVector => {
            "a prime on a function of a vector is not understood"
        }
        Unsupported::ExtremumForm => {
            "an extremum is found only of a quadratic, or of a known function of one number"
        }
        Unsupported::Event => "a probability of an event is not modelled",
        Unsupported::LargeJointDistribution => {
            "a joint distribution has too many variables to model"
        }
        Unsupported::IntegralOfArbitrary => {
            "an integral of an unspecified function cannot be evaluated"
        }
        Unsupported::MultipleIntegralForm => {
            "a multiple integral is not of Gaussian, elliptical or Wishart form"
        }
        Unsupported::InnerAntiderivative => {
            "an indefinite integral stands inside another operation"
        }
        Unsupported::StrayRemainder => "`O`, `o` or `const` stands where it has no clear meaning",
        Unsupported::TrendVariable => {
            "an order in a vector, a size or a random variable is not understood"
        }
        Unsupported::Misfit => "the shapes of the blocks or factors do not fit",
    }
}

fn work(task: Work) -> &'static str {
    match task {
        Work::Algebra => "algebra",
        Work::Arithmetic => "arithmetic",
        Work::Universals => "assumptions about whole families",
        Work::Lowering => "writing out sums and matrices",
        Work::Terms => "the terms of a sum",
        Work::Differentiation => "differentiation",
        Work::FunctionModels => "modelling arbitrary functions",
        Work::DistributionModels => "modelling a distribution",
        Work::MultipleIntegrals => "multiple integrals",
        Work::Expansion => "asymptotic expansion",
        Work::Quadrature => "quadrature",
        Work::Nesting => "nested sums and integrals",
        Work::Sampling => "finding values that satisfy the assumptions",
        Work::Posing => "reading the step",
    }
}
