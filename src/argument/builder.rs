//! Assembles one derivation from its formulas and statements, in order.

use std::sync::Arc;

use rayon::prelude::*;

use super::derivation::is_condition;
use super::role::roles;
use super::{Chain, Derivation, Extent, Flaw, Role, Side, Statement};
use crate::core::{Expr, IndexSet, Symbol, fingerprint};
use crate::document::{Formula, Mapped};
use crate::elaborate::{
    Declarer, Keyword, Malformed, Matrices, Scope, Source, StatementId, Unread, Usage, World,
    conventions, is_term,
};
use crate::notation::{
    self, Annotated, Big, Joint, Kind, Label, Layout, Notation, Relation, Sign, has_modulus,
    split_chains, walk,
};
use crate::span::Span;

/// Fewer chains are not worth handing to another thread.
const LEAST_SHARED_CHAINS: usize = 16;

pub(super) struct Builder {
    pub derivation: Derivation,
    pub scope: Scope,
    /// The chain that a display starting with a sign continues.
    open_chain: Option<usize>,
    /// The label of each chain.
    labels: Vec<Option<Arc<str>>>,
}

impl Builder {
    pub fn new(
        title: String,
        world: World,
        notation: &'static dyn Notation,
        usage: Usage,
        scope: Scope,
    ) -> Builder {
        let derivation = Derivation {
            title,
            world,
            notation,
            usage,
            span: Span::default(),
            fingerprint: 0,
            statements: Vec::new(),
            chains: Vec::new(),
            matrices: Matrices::default(),
            flaws: Vec::new(),
            refusals: Vec::new(),
            skips: Vec::new(),
        };
        Builder {
            derivation,
            scope,
            open_chain: None,
            labels: Vec::new(),
        }
    }

    pub fn statement(&mut self, text: &Mapped, id: StatementId, extent: Extent) {
        if let Err(unread) = self.declare(text.text(), id, extent, Some(text.whole())) {
            let span = unread.span.map_or(text.whole(), |span| text.origin(span));
            self.derivation.flaws.push(Flaw::InFile(span, unread.cause));
        }
    }

    pub fn declare(
        &mut self,
        text: &str,
        id: StatementId,
        extent: Extent,
        span: Option<Span>,
    ) -> Result<(), Unread> {
        let Derivation {
            usage,
            notation,
            statements,
            ..
        } = &mut self.derivation;
        let mut declarer = Declarer::new(&mut self.scope, usage, *notation, Source::Declared(id));
        let outcome = declarer.declare(text);
        let uses = declarer
            .used
            .iter()
            .filter_map(|source| source.statement())
            .collect();
        let role = if matches!(outcome, Ok(Keyword::Let)) {
            Role::Definition
        } else {
            Role::Premise
        };
        statements.push(Statement {
            id,
            role,
            extent,
            span,
            label: None,
            uses,
        });
        self.scope.is_incomplete |= outcome.is_err();
        outcome.map(drop)
    }

    pub fn formula(
        &mut self,
        formula: &Formula,
        tree: &Annotated,
        id: StatementId,
        position: usize,
    ) {
        let is_note = self.derivation.is_note();
        let text = Arc::new(formula.text.clone());
        let is_garbled = is_note && self.derivation.notation.is_garbled(text.text());
        let has_modulus = has_modulus(&tree.row);
        for (number, written) in split_chains(
            tree,
            if is_note {
                Layout::Loose
            } else {
                Layout::Strict
            },
        )
        .into_iter()
        .enumerate()
        {
            let statement = StatementId(fingerprint(&(id, number)));
            if is_note {
                self.declare_membership(&written, statement);
            }
            let notation::Chain {
                sides,
                signs,
                joint,
                labels,
                citations,
            } = written;
            let (keys, label) = keys_and_label(labels);
            let chain = Chain {
                statement,
                sides: sides
                    .into_iter()
                    .map(|side| {
                        Side::new(side.row, side.span, &text, side.is_uncertain || is_garbled)
                    })
                    .collect(),
                signs: signs
                    .into_iter()
                    .map(|sign| Sign {
                        span: text.origin(sign.span),
                        ..sign
                    })
                    .collect(),
                roles: Vec::new(),
                joint: match joint {
                    Joint::Arrow(arrow, span) => Joint::Arrow(arrow, text.origin(span)),
                    joint => joint,
                },
                keys,
                citations: citations
                    .into_iter()
                    .map(|citation| citation.name)
                    .collect(),
                formula: position,
                is_display: formula.is_display,
                has_modulus,
                scope: self.scope.clone(),
                integrated: Vec::new(),
            };
            self.add(chain, label);
        }
    }

    /// A note's `x ∈ ℝᵈ` and `n ∈ ℕ` say what kind of thing a letter is.
    fn declare_membership(&mut self, chain: &notation::Chain, statement: StatementId) {
        let (
            [member, set],
            [
                Sign {
                    relation: Relation::In,
                    ..
                },
            ],
        ) = (&*chain.sides, &*chain.signs)
        else {
            return;
        };
        let [member] = &*member.row else { return };
        let mut declarer = Declarer::new(
            &mut self.scope,
            &self.derivation.usage,
            self.derivation.notation,
            Source::Stated(statement),
        );
        // Most sets say nothing of a type, and that is no fault.
        _ = declarer.membership(member, &set.row);
    }

    fn add(&mut self, chain: Chain, label: Option<Arc<str>>) {
        let is_note = self.derivation.is_note();
        let chains = &mut self.derivation.chains;
        let starts_with_sign = chain.sides[0].row.is_empty() && chain.joint == Joint::Row;
        if is_note
            && chain.is_display
            && starts_with_sign
            && let Some(open) = self.open_chain
        {
            chains[open].continue_with(chain);
            self.labels[open] = self.labels[open].take().or(label);
            return;
        }
        if is_note && chain.signs.is_empty() && !chain.is_display {
            return;
        }
        let starts_row = matches!(chain.joint, Joint::Row | Joint::Arrow(..));
        if chain.is_display && (starts_row || self.open_chain.is_none()) {
            self.open_chain = Some(chains.len());
        }
        chains.push(chain);
        self.labels.push(label);
    }

    /// The derivation, and the scope at its end.
    pub fn finish(self) -> (Derivation, Scope) {
        let Builder {
            mut derivation,
            scope,
            labels,
            ..
        } = self;
        for chain in &mut derivation.chains {
            chain.integrated = integration_variables(&chain.sides);
        }
        if derivation.is_note() {
            let is_steps = |chain: &&Chain| chain.signs.iter().all(|sign| sign.relation.is_step());
            let sides: Vec<Vec<Expr>> = derivation
                .chains
                .iter()
                .filter(is_steps)
                .map(|chain| derivation.expressions(chain).cloned().collect())
                .collect();
            derivation.matrices = Matrices::infer(&sides, &scope, &derivation.usage);
        } else {
            let chains = derivation
                .chains
                .par_iter()
                .with_min_len(LEAST_SHARED_CHAINS);
            let flaws: Vec<Flaw> = chains
                .flat_map_iter(|chain| flaws(&derivation, chain))
                .collect();
            derivation.flaws.extend(flaws);
        }
        for (index, label) in labels.into_iter().enumerate() {
            derivation.chains[index].roles = roles(&derivation, &derivation.chains[index]);
            let statement = statement_of(&derivation, &derivation.chains[index], label);
            derivation.statements.push(statement);
        }
        (derivation, scope)
    }
}

impl Chain {
    fn continue_with(&mut self, next: Chain) {
        // A sign that ends one display is often repeated at the start of the next.
        if !self.signs.is_empty() && self.sides.pop_if(|last| last.row.is_empty()).is_some() {
            self.signs.pop();
        }
        self.signs.extend(next.signs);
        self.sides.extend(next.sides.into_iter().skip(1));
        self.keys.extend(next.keys);
        self.citations.extend(next.citations);
        self.has_modulus |= next.has_modulus;
    }
}

fn keys_and_label(labels: Vec<Label>) -> (Vec<Arc<str>>, Option<Arc<str>>) {
    let (mut keys, mut tag) = (Vec::new(), None);
    for label in labels {
        match label {
            Label::Key(key) => keys.push(key.name),
            Label::Tag(own) => tag = tag.or(Some(own.name)),
        }
    }
    let label = tag.or_else(|| keys.first().cloned());
    (keys, label)
}

/// What a note says of a term lasts beyond its derivation.
fn statement_of(derivation: &Derivation, chain: &Chain, label: Option<Arc<str>>) -> Statement {
    let is_about_term = |side: &Expr| {
        is_term(side) || (*side.head() == crate::core::Head::Pow && is_term(&side.args()[0]))
    };
    let lasts = derivation.is_note() && derivation.expressions(chain).any(is_about_term);
    Statement {
        id: chain.statement,
        role: chain.roles.first().copied().unwrap_or(Role::Premise),
        extent: if lasts {
            Extent::File
        } else {
            Extent::Derivation
        },
        span: chain.sides.iter().map(Side::place).reduce(Span::join),
        label,
        uses: Vec::new(),
    }
}

/// The syntax errors of a chain of `.deriv` text.
fn flaws(derivation: &Derivation, chain: &Chain) -> Vec<Flaw> {
    let is_in_arrows = || {
        derivation
            .chains
            .iter()
            .any(|other| other.formula == chain.formula && matches!(other.joint, Joint::Arrow(..)))
    };
    let flaw = |side: &Side| match derivation.likeliest(chain, side) {
        _ if side.row.is_empty() => Some(Flaw::InFile(side.place(), Malformed::MissingSide.into())),
        Err(unread) if unread.is_syntax_error() => Some(Flaw::InFile(
            side.text.origin(unread.span.unwrap_or(side.span)),
            unread.cause.clone(),
        )),
        _ if chain.signs.is_empty() && !(is_condition(&side.row) && is_in_arrows()) => Some(
            Flaw::InFile(side.place(), Malformed::MissingRelation.into()),
        ),
        _ => None,
    };
    chain.sides.iter().filter_map(flaw).collect()
}

/// The letters that follow a `d` after an integral sign, the latest last.
fn integration_variables(sides: &[Side]) -> Vec<Symbol> {
    let (mut variables, mut has_integral) = (IndexSet::default(), false);
    for side in sides {
        walk(&side.row, &mut |row| {
            has_integral |= row
                .iter()
                .any(|node| matches!(node.kind, Kind::Big(Big::Integral(_))));
            for pair in row.windows(2) {
                if has_integral
                    && pair[0].letter() == Some(conventions::DIFFERENTIAL)
                    && let Some(letter) = pair[1].letter()
                {
                    variables.shift_remove(&letter);
                    variables.insert(letter);
                }
            }
        });
    }
    variables.into_iter().map(Symbol::written).collect()
}
