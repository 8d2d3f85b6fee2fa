//! Why a step makes no claim that can be decided.

use super::{foreign, name, unread};
use crate::argument::Obstacle;
use crate::core::Shape;
use crate::elaborate::Untypable;
use crate::notation::{Notation, plain};
use crate::theory::{Mismatch, Operands, SquareFor};

pub fn obstacle(obstacle: &Obstacle, notation: &dyn Notation) -> String {
    match obstacle {
        Obstacle::Unread(why) => unread::message(&why.cause, notation),
        Obstacle::Untypable(Untypable::Shapes(why)) => mismatch(why),
        Obstacle::Untypable(Untypable::Foreign(what)) => foreign::foreign(*what).into(),
        Obstacle::Untypable(Untypable::Space(why)) => foreign::unwritable(why),
        Obstacle::Untypable(Untypable::JointDistribution) => unread::JOINT_DISTRIBUTION.into(),
        Obstacle::TooLarge { limit } => unread::too_large(*limit),
        Obstacle::Dimensions(dimensions) => foreign::dimensions(dimensions),
        Obstacle::ArrowWithoutConditions => "an arrow needs an equation or an inequality on each side".into(),
        Obstacle::DifferentRanges => "the integrals run over different ranges".into(),
        Obstacle::DifferentDistributions => "expectations over different distributions are not understood".into(),
        Obstacle::NoClaim => "this sign makes no claim that can be checked".into(),
        Obstacle::ApproximationWithoutDecimal => r"`\approx` is checked only against a decimal or in a limit: add one, such as `assume x \to 0`".into(),
        Obstacle::DifferentVariables([one, other]) => format!("the indefinite integrals are in {} and in {}: state the substitution with `let`", name(one), name(other)),
        Obstacle::ProportionalAntiderivatives => "a proportionality of indefinite integrals is not understood".into(),
        Obstacle::ProportionalToZero => "a side is zero, which is proportional to nothing: write `=`".into(),
        Obstacle::RemainderWithConstant => "`O` together with a constant is not understood".into(),
        Obstacle::NoTrend => r"it is not said in which limit `O` is meant: add `assume x \to 0` or `assume n \to \infty`".into(),
        Obstacle::TiedVariable(variable) => format!("an assumed equation ties {} to several symbols: say with `let` which of them changes with it", name(variable)),
    }
}

fn mismatch(mismatch: &Mismatch) -> String {
    match mismatch {
        Mismatch::Unlike(what, [one, other]) => format!(
            "the shapes of {} cannot match: {} and {}",
            operands(*what),
            shape(one),
            shape(other)
        ),
        Mismatch::Product([one, other]) => format!(
            "a product cannot be formed of shapes {} and {}",
            shape(one),
            shape(other)
        ),
        Mismatch::NotSquare(what, own) => format!(
            "{} needs a square matrix, and this one is {}",
            square_for(what),
            shape(own)
        ),
        Mismatch::Collapses(symbol) => {
            format!("the shapes match only if {} is a scalar", name(symbol))
        }
        Mismatch::Point => {
            "it is not clear which variables take the coordinates of this point".into()
        }
        Mismatch::MatrixAsSize => "one letter serves both as a matrix and as a size".into(),
        Mismatch::UnsizedIdentity => {
            r"the size of an identity matrix is not clear: write it as `\mathbf{I}_n`".into()
        }
        Mismatch::FunctionOfMatrix(own) => {
            format!("a function of a matrix ({}) is not understood", shape(own))
        }
        Mismatch::MatrixByMatrix => "a derivative of a matrix by a matrix is not understood".into(),
        Mismatch::SpectralNorm => "the spectral norm is not understood".into(),
    }
}

fn shape(shape: &Shape) -> String {
    if shape.is_scalar() {
        "a scalar".into()
    } else {
        format!("{} × {}", plain(&shape.rows), plain(&shape.columns))
    }
}

fn operands(operands: Operands) -> &'static str {
    match operands {
        Operands::Sides => "the sides",
        Operands::Terms => "the terms of a sum",
        Operands::Condition => "the sides of a condition",
        Operands::Cases => "the cases",
        Operands::Factors => "the factors",
        Operands::Blocks => "the blocks",
    }
}

fn square_for(what: &SquareFor) -> String {
    match what {
        SquareFor::Power => "a power or an inverse".into(),
        SquareFor::Trace => "a trace".into(),
        SquareFor::Determinant => "a determinant".into(),
        SquareFor::Diagonal => "a diagonal".into(),
        SquareFor::PositiveDefiniteIntegral => "an integral over positive definite matrices".into(),
        SquareFor::Property(matrix) => format!("what is assumed of {}", name(matrix)),
    }
}
