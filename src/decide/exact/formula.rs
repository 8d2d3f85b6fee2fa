//! Conditions without negation, on how some things compare with zero.

use crate::core::Comparator;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Formula<T> {
    /// The thing stands in this relation to zero.
    Atom(T, Comparator),
    All(Vec<Formula<T>>),
    Any(Vec<Formula<T>>),
}

impl<T> Formula<T> {
    /// The formula with another for each atom.
    pub(super) fn try_map<U>(
        &self,
        change: &mut impl FnMut(&T, Comparator) -> Option<Formula<U>>,
    ) -> Option<Formula<U>> {
        let mut each = |parts: &[Formula<T>]| -> Option<Vec<_>> {
            parts.iter().map(|part| part.try_map(change)).collect()
        };
        match self {
            Formula::All(parts) => each(parts).map(Formula::All),
            Formula::Any(parts) => each(parts).map(Formula::Any),
            Formula::Atom(thing, comparator) => change(thing, *comparator),
        }
    }

    /// The truth, if that of the atoms known so far settles it.
    pub(super) fn truth(&self, atom: &impl Fn(&T, Comparator) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Formula::Atom(thing, comparator) => return atom(thing, *comparator),
            Formula::All(parts) => (parts, false),
            Formula::Any(parts) => (parts, true),
        };
        let mut truth = Some(!decisive);
        for part in parts {
            match part.truth(atom) {
                Some(own) if own == decisive => return Some(decisive),
                Some(_) => {}
                None => truth = None,
            }
        }
        truth
    }

    /// Whether no atom allows zero, so that a solution has others all around it.
    pub(super) fn is_open(&self) -> bool {
        match self {
            Formula::Atom(_, comparator) => !comparator.admits(std::cmp::Ordering::Equal),
            Formula::All(parts) | Formula::Any(parts) => parts.iter().all(Formula::is_open),
        }
    }

    /// The conjunctions of atoms of which one must hold, unless there are more than `most`.
    pub(super) fn branches(&self, most: usize) -> Option<Vec<Vec<(&T, Comparator)>>> {
        let mut branches = Vec::new();
        match self {
            Formula::Atom(thing, comparator) => branches.push(vec![(thing, *comparator)]),
            Formula::Any(parts) => {
                for part in parts {
                    branches.extend(part.branches(most)?);
                }
            }
            Formula::All(parts) => {
                branches.push(Vec::new());
                for part in parts {
                    let own = part.branches(most / branches.len().max(1))?;
                    let pairs = itertools::iproduct!(&branches, &own);
                    branches = pairs.map(|(a, b)| [a.as_slice(), b].concat()).collect();
                }
            }
        }
        (branches.len() <= most).then_some(branches)
    }
}

#[cfg(test)]
mod tests {
    use super::Formula::{All, Any, Atom};
    use super::*;

    fn formula() -> Formula<u8> {
        let [a, b, c] = [0, 1, 2].map(|thing| Atom(thing, Comparator::Equal));
        All(vec![Any(vec![a, b]), c])
    }

    #[test]
    fn some_atoms_can_settle_the_truth() {
        let truth = |known: [Option<bool>; 3]| formula().truth(&|at, _| known[usize::from(*at)]);
        assert_eq!(truth([None, None, Some(false)]), Some(false));
        assert_eq!(truth([None, Some(true), Some(true)]), Some(true));
        assert_eq!(truth([None, Some(false), Some(true)]), None);
    }

    #[test]
    fn branches_are_multiplied_out_up_to_a_limit() {
        let atom = |thing| (thing, Comparator::Equal);
        let expected = vec![vec![atom(&0), atom(&2)], vec![atom(&1), atom(&2)]];
        assert_eq!(formula().branches(2), Some(expected));
        assert_eq!(formula().branches(1), None);
    }
}
