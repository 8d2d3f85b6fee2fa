//! A subscript over which no sum runs is read as a label. But what a note says of `pᵢ` it also says of `pⱼ`, and
//! what it says of `xₜ` also of `xₜ₋₁`, so labels can be turned into indices.

use itertools::Itertools;

use super::{Fact, Facts};
use crate::core::{Expr, Head, Letter, Spelling, Symbol};
use crate::elaborate::{Definition, Source, TermKey, conventions, terms};

/// The letters that may be the index of a definition.
const USUAL_INDICES: &str = "ijknt";

/// The member that a label such as `xₜ₋₁` or `pⱼ` may be.
pub fn as_member(label: &Expr) -> Option<Expr> {
    let spelling = label.as_symbol()?.spelling()?;
    let mut glyphs = spelling.subscript.as_deref()?.chars();
    let letter = Letter::plain(glyphs.next()?);
    let shift = match glyphs.as_str() {
        "" => 0,
        shift if shift.starts_with(['+', '-']) => shift.parse().ok()?,
        _ => return None,
    };
    let family = Symbol::written(Spelling {
        subscript: None,
        ..spelling.clone()
    });
    let index = Expr::symbol(&Symbol::written(letter)) + Expr::integer(shift);
    let counts = conventions::is_index(letter) || letter == conventions::TIME;
    counts.then(|| Expr::raw(Head::Symbol(family), vec![index]))
}

fn with_members(expr: &Expr) -> Expr {
    expr.rewrite(&mut as_member)
}

/// The facts that turn each label of the expressions into a member.
pub fn memberships(exprs: &[Expr]) -> Vec<Fact> {
    let labels = exprs
        .iter()
        .flat_map(Expr::free_symbols)
        .unique()
        .map(|own| Expr::symbol(&own));
    labels
        .filter_map(|label| Some(Fact::new(&label, &as_member(&label)?, Source::Convention)))
        .collect()
}

/// The labels at which the family of a member may be defined.
fn labels_of(member: &Expr) -> Vec<Expr> {
    let (Head::Symbol(family), [_]) = member.parts() else {
        return Vec::new();
    };
    let label = |index: char| {
        let subscript = Some(index.to_string().into());
        Some(Expr::symbol(&Symbol::written(Spelling {
            subscript,
            ..family.spelling()?.clone()
        })))
    };
    USUAL_INDICES.chars().filter_map(label).collect()
}

/// The keys of the terms of an expression, and of the labels and families whose definitions could serve them.
pub(super) fn keys_with_kin(expr: &Expr) -> Vec<TermKey> {
    let with_kin = |term: Expr| {
        let member = as_member(&term).unwrap_or_else(|| term.clone());
        [labels_of(&member), vec![member, term]].concat()
    };
    terms(expr)
        .into_values()
        .flat_map(with_kin)
        .map(|own| TermKey::of(&own))
        .collect()
}

impl Facts<'_> {
    /// The definitions of labels, as those of the family of this member.
    pub(super) fn of_family(&self, member: &Expr, chain: usize) -> Vec<Fact> {
        let general = |fact: Fact| {
            let (head, value) = (with_members(fact.head()), with_members(fact.value()));
            // In `aₙ = 1` and `xᵢ = y`, the subscript may well be a label.
            let is_formula = match head.parts() {
                (Head::Symbol(_), [index]) => value.contains(index),
                (head, _) => *head == Head::Derivative,
            };
            is_formula.then(|| Fact {
                definition: Definition::new(&head, &value),
                ..fact
            })
        };
        labels_of(member)
            .into_iter()
            .flat_map(|label| self.definitions_of(&label, chain))
            .filter_map(general)
            .collect()
    }
}
