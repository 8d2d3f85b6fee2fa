//! Edits of letters and of the names of functions.

use super::Proposer;
use super::site::Site;
use crate::notation::{Change, Kind, Node, plain_text, walk};
use crate::repair::edit::{EditKind, Rank};

/// Functions that are written for each other.
const TWINS: [(&str, &str); 5] = [
    ("sin", "cos"),
    ("sinh", "cosh"),
    ("tan", "cot"),
    ("max", "min"),
    ("Re", "Im"),
];

impl Proposer<'_> {
    pub(super) fn letter(&mut self, site: &Site) {
        let node = site.node();
        let is_differential = node.is_letter('d')
            || site
                .previous()
                .is_some_and(|previous| previous.is_letter('d'));
        let is_being_bound = site.next().and_then(Node::relation).is_some();
        if is_differential || is_being_bound {
            return;
        }
        for variable in &self.vocabulary.variables {
            let other = &variable.letter.node;
            let is_same_letter = other.letter() == node.letter();
            if is_same_letter && subscript_text(other) == subscript_text(node) {
                continue;
            }
            let rank = if variable.is_scarce || is_same_letter {
                Rank::Likely
            } else {
                Rank::Unlikely
            };
            self.propose(
                EditKind::Letter,
                rank,
                Change::Rename(node.clone(), variable.letter.clone()),
            );
        }
        if site.is_factor() {
            self.propose(EditKind::StrayLetter, Rank::Likely, site.removal());
        }
    }

    pub(super) fn function(&mut self, node: &Node, word: &str) {
        if let Some(twin) = twin(word) {
            self.propose(
                EditKind::Function,
                Rank::Likely,
                Change::Replace(node.clone(), Kind::Word(twin.into())),
            );
        }
    }

    /// The same stray letter after several functions, as in `sin iA … sin iB`.
    pub(super) fn repeated_strays(&mut self, side: &[Node]) {
        let mut strays: Vec<&Node> = Vec::new();
        walk(side, &mut |row| {
            strays.extend(row.windows(3).filter_map(letter_before_argument))
        });
        strays.sort_by_key(|node| node.span);
        if let [first, _, ..] = strays.as_slice()
            && strays.iter().all(|node| node.letter() == first.letter())
        {
            let spans = strays.iter().map(|node| node.span).collect();
            self.propose(
                EditKind::RepeatedStrayLetter,
                Rank::Likely,
                Change::Remove(spans),
            );
        }
    }
}

fn subscript_text(node: &Node) -> Option<String> {
    node.subscript.as_deref().map(plain_text)
}

fn twin(word: &str) -> Option<&'static str> {
    let mut both_ways = TWINS
        .into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways
        .find(|(own, _)| *own == word)
        .map(|(_, twin)| twin)
}

fn letter_before_argument(run: &[Node]) -> Option<&Node> {
    let [function, stray, argument] = run else {
        return None;
    };
    let are_letters = stray.letter().is_some() && argument.letter().is_some();
    (function.word().is_some() && stray.is_bare() && are_letters).then_some(stray)
}
