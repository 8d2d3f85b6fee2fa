//! What each sign of a chain is for, as far as its place, the form of its sides and the prose tell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chain, Derivation, Role};
use crate::core::{Expr, Head, IndexSet, Symbol};
use crate::elaborate::{TermKey, conventions, is_moment, is_term, mentioned, terms};
use crate::notation::{Joint, Relation};
use crate::prose::Mood;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Definition,
    Premise,
    /// A step of a calculation: its sides are claimed to be the same thing.
    Row,
    /// A lone display with the same letters on both sides.
    Identity,
    /// An equation or a value that is claimed to follow from earlier ones.
    Consequence,
}

impl Intent {
    pub fn role(self) -> Role {
        match self {
            Intent::Definition => Role::Definition,
            Intent::Premise => Role::Premise,
            Intent::Row | Intent::Identity | Intent::Consequence => Role::Claim,
        }
    }
}

/// What the chains so far have spoken of.
#[derive(Default)]
pub(super) struct History {
    /// The first chain in which each term occurs.
    pub first_mentions: FxHashMap<TermKey, usize>,
    /// Each name that a chain has begun with, and the part in which it did.
    named: FxHashSet<(Expr, usize)>,
}

impl History {
    pub fn record(&mut self, derivation: &Derivation, index: usize) {
        let chain = &derivation.chains[index];
        for key in derivation
            .expressions(chain)
            .flat_map(|side| terms(side).into_keys())
        {
            self.first_mentions.entry(key).or_insert(index);
        }
        let head = derivation
            .expression(chain, &chain.sides[0])
            .filter(|head| is_term(head));
        if let Some(head) = head.filter(|_| chain.is_display && chain.is_equation()) {
            self.named.insert((head.clone(), chain.framing.part));
        }
    }

    /// A solution such as `θ̂` counts as known with its unknown.
    fn knows(&self, term: &Expr) -> bool {
        let unknown = term.as_symbol().and_then(conventions::unknown_of_solution);
        let mut names = [term.clone()]
            .into_iter()
            .chain(unknown.as_ref().map(Expr::symbol));
        names.any(|name| self.first_mentions.contains_key(&TermKey::of(&name)))
    }
}

/// In `.deriv` text every sign is a row.
pub(super) fn intents(derivation: &Derivation, chain: &Chain, history: &History) -> Vec<Intent> {
    let intent = |position: usize| {
        if !derivation.is_note() {
            return Intent::Row;
        }
        let [left, right] = [position, position + 1].map(|side| {
            let meaning = derivation
                .likeliest(chain, &chain.sides[side])
                .as_ref()
                .ok();
            meaning.map(|meaning| &meaning.branches[0])
        });
        let place = Place {
            chain,
            history,
            relation: chain.signs[position].relation,
            left,
            right,
            is_first: position == 0 || !chain.signs[position - 1].relation.is_step(),
            is_last: position + 1 == chain.signs.len(),
        };
        place.intent()
    };
    (0..chain.signs.len()).map(intent).collect()
}

/// One sign in its chain. A side that cannot be read is absent.
struct Place<'a> {
    chain: &'a Chain,
    history: &'a History,
    relation: Relation,
    left: Option<&'a Expr>,
    right: Option<&'a Expr>,
    is_first: bool,
    is_last: bool,
}

impl Place<'_> {
    fn intent(&self) -> Intent {
        match self.relation {
            Relation::Defines => Intent::Definition,
            Relation::Posed => Intent::Premise,
            _ if self.is_first && self.names(self.left) && !self.is_law() => {
                if self.is_new_formula_for_name() {
                    Intent::Consequence
                } else {
                    Intent::Definition
                }
            }
            _ if !self.has_letters() => Intent::Row,
            _ if self.is_last && !self.is_first && self.names(self.right) => Intent::Definition,
            _ if !self.is_equation() => Intent::Row,
            _ if self.is_posed() || !self.is_first || self.is_range() => Intent::Premise,
            _ if self.is_identity() => Intent::Identity,
            _ if self.chain.is_concluded() && self.has_only_known_terms() => Intent::Consequence,
            _ => Intent::Premise,
        }
    }

    fn has_letters(&self) -> bool {
        let has_letters = |side: &Expr| !side.free_symbols().is_empty() || side.any(is_term);
        [self.left, self.right]
            .into_iter()
            .any(|side| side.is_none_or(has_letters))
    }

    /// Whether the side is a name that the sign could give a meaning.
    fn names(&self, side: Option<&Expr>) -> bool {
        let Some(side) = side.filter(|_| !self.relation.is_inequality()) else {
            return false;
        };
        match side.parts() {
            (Head::I | Head::E | Head::Pi, _) => self.is_first && self.relation.is_equality(),
            (Head::Apply(..), args) if args.iter().any(Expr::is_constant) => false,
            _ => is_term(side) && !side.any(Expr::is_derivative),
        }
    }

    fn is_posed(&self) -> bool {
        matches!(self.chain.mood, Mood::Defined | Mood::Posed) && !self.chain.is_boxed
    }

    fn is_new_formula_for_name(&self) -> bool {
        let Some(name) = self.left.filter(|_| !self.is_posed()) else {
            return false;
        };
        let is_named_again = self.chain.is_display
            && self
                .history
                .named
                .contains(&(name.clone(), self.chain.framing.part));
        self.chain.is_boxed
            || is_named_again
            || (self.chain.is_concluded() && self.history.knows(name))
    }

    /// Whether the sign makes an equation or a condition, as opposed to a step of a calculation.
    fn is_equation(&self) -> bool {
        let is_subject =
            |left: &Expr| is_term(left) || left.is_constant() || left.any(Expr::is_probability);
        let opens_equation = self.is_last
            || self.left.is_none_or(is_subject)
            || matches!(self.chain.joint, Joint::Arrow(..));
        let is_set_to_zero = self.is_last && self.right.is_some_and(Expr::is_zero);
        (self.is_first && opens_equation) || is_set_to_zero || self.is_range()
    }

    fn is_range(&self) -> bool {
        matches!(&*self.chain.signs, [first, second] if first.relation.is_inequality() && second.relation.is_inequality())
    }

    fn is_identity(&self) -> bool {
        let letters = |side: &Expr| IndexSet::<Symbol>::from_iter(mentioned(side));
        let stands_alone = self.chain.is_display && self.is_last && self.chain.joint == Joint::Row;
        let has_same_letters = self
            .left
            .zip(self.right)
            .is_some_and(|(left, right)| letters(left) == letters(right));
        stands_alone && self.relation.is_equality() && (has_same_letters || self.is_law())
    }

    fn is_law(&self) -> bool {
        self.is_last
            && self
                .left
                .zip(self.right)
                .is_some_and(|(left, right)| is_law(left, right))
    }

    fn has_only_known_terms(&self) -> bool {
        let is_known = |side: &Expr| terms(side).values().all(|term| self.history.knows(term));
        [self.left, self.right]
            .into_iter()
            .all(|side| side.is_some_and(is_known))
    }
}

/// Whether the sides give a moment or a function of a combination by those of its parts, as `Var(X + Y) = ...` does.
pub fn is_law(left: &Expr, right: &Expr) -> bool {
    let is_like = |part: &Expr| part.head() == left.head() || (is_moment(left) && is_moment(part));
    let is_of_combination = left
        .args()
        .iter()
        .any(|argument| !argument.args().is_empty() && !argument.is_indexed());
    let letters = mentioned(left);
    is_of_combination
        && right.any(is_like)
        && mentioned(right)
            .iter()
            .all(|symbol| letters.contains(symbol))
}
