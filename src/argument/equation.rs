//! The condition that a chain poses, together with the alternatives and companions beside it.

use std::sync::Arc;

use super::derivation::is_condition;
use super::{Chain, Derivation, Role, Side};
use crate::notation::{Joint, Kind, Node, Relation, plain_text, span_of};
use crate::span::Span;

/// How many chains of a note may lie between an equation and the one that follows from it.
const MOST_CHAINS_BETWEEN: usize = 12;

/// The chain that begins the equation, or the list of equations, before this chain.
pub fn previous_equation(chains: &[Chain], index: usize) -> Option<usize> {
    let own = &chains[index];
    let is_near = |before: &usize| {
        index - before <= MOST_CHAINS_BETWEEN || chains[*before].formula == own.formula
    };
    let begins_equation = |chain: &Chain| {
        let poses = !chain.signs.is_empty() || is_condition(&chain.sides[0].row);
        poses && !chain.is_attached() && (chain.is_display || !own.is_display)
    };
    (0..index)
        .rev()
        .take_while(is_near)
        .find(|before| begins_equation(&chains[*before]))
}

/// The list that a chain begins, as one side of an arrow: the premise, or the claim.
pub fn condition(derivation: &Derivation, index: usize, role: Role) -> Side {
    let first = &derivation.chains[index];
    let start = &first.sides[0];
    let mut list = List {
        derivation,
        first,
        role,
        row: Vec::new(),
        is_uncertain: false,
    };
    list.push_sides(first);
    for chain in derivation.chains[index + 1..]
        .iter()
        .take_while(|chain| chain.formula == first.formula && chain.is_attached())
    {
        list.push_companion(chain);
    }
    let is_one_text = first
        .sides
        .iter()
        .all(|side| Arc::ptr_eq(&side.text, &start.text));
    let span = if is_one_text && !list.row.is_empty() {
        span_of(&list.row)
    } else {
        start.span
    };
    Side::new(
        list.row.into(),
        span,
        &start.text,
        list.is_uncertain || !is_one_text,
    )
}

struct List<'a> {
    derivation: &'a Derivation,
    first: &'a Chain,
    role: Role,
    row: Vec<Node>,
    is_uncertain: bool,
}

impl List<'_> {
    fn push(&mut self, kind: Kind) {
        self.row.push(Node::new(kind, Span::default()));
    }

    fn push_companion(&mut self, chain: &Chain) {
        let (start, own) = (&self.first.sides[0].row, &chain.sides[0].row);
        let is_value = chain.signs.is_empty() && !is_condition(own);
        let solves_the_same = !chain.signs.is_empty()
            && chain.is_equation()
            && (own.is_empty() || plain_text(own) == plain_text(start));
        let is_alternative =
            chain.joint == Joint::Or || (solves_the_same && chain.joint != Joint::And);
        if chain.joint == Joint::Aside && !is_alternative {
            self.is_uncertain = true;
            return;
        }
        self.push(if is_alternative || is_value {
            Kind::Or
        } else {
            Kind::And
        });
        // In `x = 1, 2` the second value borrows the left side.
        if is_value || own.is_empty() {
            self.row.extend(start.iter().cloned());
        }
        if is_value {
            self.push(Kind::Relation(Relation::Equal));
        }
        self.push_sides(chain);
    }

    fn push_sides(&mut self, chain: &Chain) {
        for (count, position) in self.kept_sides(chain).into_iter().enumerate() {
            if count > 0 {
                self.push(Kind::Relation(chain.signs[position - 1].relation));
            }
            let side = &chain.sides[position];
            self.row.extend(side.row.iter().cloned());
            // What follows an equation of a note is mostly a remark, but it may restrict an inequality.
            self.is_uncertain |=
                side.is_uncertain && !(chain.is_equation() && self.derivation.is_note());
        }
    }

    /// In a note, the middle of a chain of equalities is working, not part of what is posed.
    fn kept_sides(&self, chain: &Chain) -> Vec<usize> {
        let last = chain.sides.len() - 1;
        if last < 2 || !chain.is_equation() || !self.derivation.is_note() {
            return (0..=last).collect();
        }
        let ends_in_number = chain.sides[last]
            .row
            .iter()
            .all(|node| node.numeral().is_some());
        let starts_with_letter =
            matches!(&*chain.sides[0].row, [only] if only.rows().next().is_none());
        match self.role {
            Role::Premise if ends_in_number && !starts_with_letter => vec![last - 1, last],
            Role::Premise => vec![0, last],
            Role::Claim | Role::Definition => vec![0, 1],
        }
    }
}
