//! The causes of unchecked steps, in words that many steps share, so that a summary can count them.

use crate::argument::Obstacle;
use crate::elaborate::{Cause, Unread};
use crate::judge::{Judgement, Reason};
use crate::notation::Fault;
use crate::outcome::{Blocker, Verdict};

const SEE_REASONS: &str = "--verbose gives the reason for each";

pub fn blocker(judgement: &Judgement) -> Option<Blocker> {
    let blocked = |cause: &str, remedy| {
        Some(Blocker {
            cause: cause.to_owned(),
            remedy,
        })
    };
    match &judgement.reason {
        _ if judgement.verdict != Verdict::Unchecked => None,
        Reason::Obstacle(Obstacle::Unread(Unread {
            cause: Cause::Fault(Fault::UnknownCommand { command }),
            ..
        })) => blocked(
            &format!("the unknown command `{command}`"),
            "name the file that defines it under `macros` in deriv.toml",
        ),
        Reason::Obstacle(_) | Reason::Congruence | Reason::Ambiguous(_) => {
            blocked("notation that deriv cannot check", SEE_REASONS)
        }
        Reason::Untied(_) | Reason::UndefinedName => blocked(
            "letters that no formula defines",
            "state them in a formula, or in a comment `deriv: let ...`",
        ),
        Reason::NoConsequence => blocked(
            "equations whose premises were not found",
            "cite the equation that each follows from",
        ),
        Reason::Unexplained | Reason::Caveat(_) | Reason::AgainstOldRemark => blocked(
            "conditions that no formula states",
            "state them in a comment `deriv: assume ...`",
        ),
        Reason::Undecided(_) => blocked("values that deriv cannot compute", SEE_REASONS),
        _ => None,
    }
}
