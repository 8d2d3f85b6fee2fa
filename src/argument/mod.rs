//! The argument that a text makes: its derivations, their statements, and the claim of each step.

mod builder;
mod derivation;
mod equation;
mod facts;
mod goal;
mod hypothesis;
mod integrands;
mod pose;
mod posed;
mod role;
mod sections;
mod stated;
mod statement;
mod step;

pub use crate::outcome::Role;
pub use derivation::{Chain, Derivation, Flaw, Meaning, Side};
pub use equation::{condition, previous_equation};
pub use facts::{Fact, Facts};
pub use hypothesis::{Hypothesis, Method};
pub use integrands::has_comparable_integrands;
pub use posed::{Caveat, Claims, FailedClaim, Obstacle, Posed};
pub use sections::derivations;
pub use stated::{Equation, Equations};
pub use statement::{Extent, Statement};
pub use step::{Context, Step, Tie, steps};
