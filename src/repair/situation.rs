//! A step among the others of its chain.

use crate::argument::Step;
use crate::outcome::Verdict;

pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub steps: &'a [Step<'a>],
    pub verdicts: &'a [Verdict],
    pub position: usize,
}

impl<'a> Situation<'a> {
    pub fn step(self) -> &'a Step<'a> {
        &self.steps[self.position]
    }

    /// The other step that has this side, with its verdict.
    pub(super) fn neighbour(self, side: usize) -> Option<(&'a Step<'a>, Verdict)> {
        let position = if side == RIGHT {
            self.position + 1
        } else {
            self.position.checked_sub(1)?
        };
        let other = self.steps.get(position)?;
        let [first, second] = if side == RIGHT {
            [self.step(), other]
        } else {
            [other, self.step()]
        };
        let shares_side = !first.is_arrow() && first.position + 1 == second.position;
        shares_side.then(|| (other, self.verdicts[position]))
    }

    /// Whether a step that shares a side with it is confirmed.
    pub fn has_confirmed_neighbour(self) -> bool {
        [LEFT, RIGHT]
            .into_iter()
            .filter_map(|side| self.neighbour(side))
            .any(|(_, verdict)| verdict.is_confirmed())
    }

    /// The sides that may be at fault, the likelier first. One that the step before has confirmed is not.
    pub(super) fn suspects(self) -> &'static [usize] {
        match self.neighbour(LEFT) {
            Some((_, verdict)) if verdict.is_confirmed() => &[RIGHT],
            Some((_, verdict)) if verdict.is_flagged() => &[LEFT, RIGHT],
            _ => &[RIGHT, LEFT],
        }
    }
}
