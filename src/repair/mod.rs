//! A failed claim in; where its sides differ, and the small edits that mend it, out.

mod certainty;
mod diagnosis;
mod discrepancy;
mod edit;
mod edits;
mod locate;
mod mends;
mod missing;
mod plot;
mod probe;
mod replacement;
mod situation;
mod suggestion;
mod transpose;

pub use diagnosis::{Diagnosis, diagnose};
pub use discrepancy::Discrepancy;
pub use edit::{Edit, EditKind, Rank};
pub use mends::{Mends, Reach};
pub use missing::Missing;
pub use plot::plot;
pub use situation::Situation;
pub use suggestion::{Effect, Suggestion};
pub use transpose::missing_transpose;

/// The work on the edits of one step, or on any other one kind of advice.
const WORK: i64 = 400_000;
/// The work on deciding an edited step.
const RECHECK_WORK: i64 = 4 * WORK;
