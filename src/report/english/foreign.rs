//! Why the notation of a theory has no meaning in a step, or no sure one.

use itertools::Itertools;

use crate::core::{Expr, Level, Operation, Stem, Symbol};
use crate::elaborate::units::Dimension;
use crate::elaborate::{Doubt, Foreign};
use crate::notation::plain;
use crate::rational::Rational;
use crate::theory::Unwritable;

pub(super) fn foreign(what: Foreign) -> &'static str {
    match what {
        Foreign::Operators => "these operators, which need not commute, are not understood",
        Foreign::Commutator => {
            "these brackets are a commutator only of operators: add `assume A, B are operators`"
        }
        Foreign::Ordering => {
            "with this commutation relation, only sums and products of the operators can be checked"
        }
        Foreign::BraKet => "this bra or ket is not understood",
        Foreign::Indices => "these indices are not understood",
        Foreign::RepeatedIndex => "an index occurs more than twice in one product: rename one pair",
        Foreign::DifferentialOperator => "this operator has nothing to act on",
        Foreign::AngleBrackets => "these angle brackets are not understood",
        Foreign::Convolution => "convolutions are not understood",
        Foreign::Differential => {
            "it is not clear what varies in this differential: add `assume x, y vary`"
        }
        Foreign::Increment => "the change in a whole expression is not understood",
    }
}

pub(super) fn doubt(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Approximation => {
            "the sides differ in a term that is kept, but the note may neglect more than it says"
        }
        Doubt::FieldEquations => {
            "it fails by the consequences of the assumed field equations that were found, but more may follow"
        }
        Doubt::Convention => {
            "it fails as written, but books differ on a sign in it: add `assume \\eta is the metric (+, -, -, -)`, and pair upper with lower indices"
        }
        Doubt::BareTensor => {
            "it fails as written, but a tensor also stands without indices: define that with `let`"
        }
        Doubt::Operators => {
            "it fails for arbitrary operators and states, but may rest on what these ones are"
        }
        Doubt::Ordering => {
            "it fails once the factors are ordered, but more may follow from the assumed relations: state each commutator"
        }
        Doubt::UnknownState => "it fails for an arbitrary state: define this one with `let`",
    }
}

pub(super) fn unwritable(why: &Unwritable) -> String {
    match why {
        Unwritable::FreeIndices([one, other]) => format!(
            "the free indices differ: {} in one place, and {} in another",
            indices(one),
            indices(other)
        ),
        Unwritable::Dimension => {
            "a cross product, a curl or a divergence needs vectors with three real components"
                .into()
        }
        Unwritable::NotCovariant => {
            "with an arbitrary metric, only paired and free indices of one kind are understood"
                .into()
        }
        Unwritable::TooLarge => {
            "it has too many components to write out: split the step into smaller ones".into()
        }
        Unwritable::Operation | Unwritable::Shapes(_) => {
            "this operation on vectors or tensors is not understood".into()
        }
    }
}

fn indices(indices: &[Expr]) -> String {
    let index = |index: &Expr| match index.operation() {
        Some(Operation::Index(Level::Upper, _)) => format!("upper {}", plain(index)),
        _ => plain(index),
    };
    if indices.is_empty() {
        "none".into()
    } else {
        indices.iter().map(index).sorted().join(", ")
    }
}

pub(super) fn dimensions(dimensions: &[Dimension; 2]) -> String {
    let [one, other] = dimensions.each_ref().map(|dimension| {
        let power = |(base, power): (&&str, &Rational)| {
            plain(
                &Expr::symbol(&Symbol::written(Stem::Word((*base).into())))
                    .pow(&Expr::number(power.clone())),
            )
        };
        if dimension.is_empty() {
            "a pure number".into()
        } else {
            dimension.iter().map(power).join(" · ")
        }
    });
    format!("the dimensions differ: {one} in one place, and {other} in another")
}
