//! Why the notation of a theory has no meaning in a step.

use crate::elaborate::Foreign;

pub(super) fn foreign(what: Foreign) -> &'static str {
    match what {
        Foreign::Operators => "products of operators, which need not commute, are not understood",
        Foreign::Commutator => "commutators are not understood",
        Foreign::BraKet => "bra-ket notation is not understood",
        Foreign::UpperIndex => "upper indices are not understood",
        Foreign::CrossProduct => "cross products are not understood",
        Foreign::VectorCalculus => "divergence, curl and Laplacian are not understood",
        Foreign::AngleBrackets => "these angle brackets are not understood",
        Foreign::Convolution => "convolutions are not understood",
        Foreign::Differential => {
            "a differential outside an integral or a derivative is not understood"
        }
        Foreign::Increment => "the change in a whole expression is not understood",
    }
}
