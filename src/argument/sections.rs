//! Parses the sections of a document into derivations.

use crate::prose::{Framing, Passage, framings};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::{Derivation, Extent, Flaw};
use crate::core::fingerprint;
use crate::document::{Document, Item, Mapped, Section, read_deriv};
use crate::elaborate::{Keyword, Scope, StatementId, Usage, World, formulas_of};
use crate::notation::{Annotated, Latex, Node, Notation};
use crate::span::Span;

/// Fewer formulas are not worth handing to another thread.
const LEAST_SHARED_FORMULAS: usize = 64;

/// The derivations of a document, in order, after one that holds the statements of its project.
pub fn derivations(document: Document) -> Vec<Derivation> {
    let mut ids = Ids::default();
    let (project, inherited) = project(&document.project_statements, &Latex, &mut ids);
    let mut done = Vec::new();
    let mut pending: Vec<(Parsed, Inherited)> = Vec::new();
    for Section {
        title,
        items,
        skips,
        closing,
    } in document.sections
    {
        let (blocks, items): (Vec<_>, Vec<_>) = items
            .into_iter()
            .partition(|item| matches!(item, Item::Block(_)));
        if !items.is_empty() {
            let section = Section {
                title: title.clone(),
                items,
                skips,
                closing,
            };
            pending.push((
                ids.parsed(section, World::Open, document.notation),
                inherited.clone(),
            ));
        }
        for block in blocks {
            let Item::Block(text) = block else { continue };
            let mut sections: Vec<Parsed> = read_deriv(&text)
                .into_iter()
                .map(|section| ids.parsed(section, World::Closed, &Latex))
                .collect();
            let mut opening = sections.remove(0);
            opening.section.title = title.clone();
            let (opening, passed_on) = opening.build(
                &inherited.with_families_of(&opening, &sections),
                Extent::File,
            );
            done.push(opening);
            pending.extend(
                sections
                    .into_iter()
                    .map(|section| (section, passed_on.clone())),
            );
        }
    }
    done.par_extend(
        pending
            .into_par_iter()
            .map(|(section, inherited)| section.build(&inherited, Extent::Derivation).0),
    );
    done.sort_by_key(|derivation| derivation.span.start);
    done.insert(0, project);
    done
}

fn project(
    statements: &[String],
    notation: &'static dyn Notation,
    ids: &mut Ids,
) -> (Derivation, Inherited) {
    let mut builder = Builder::new(
        String::new(),
        World::Closed,
        notation,
        Usage::default(),
        Scope::default(),
    );
    for statement in statements {
        if let Err(unread) = builder.declare(statement, ids.next(statement), Extent::Project, None)
        {
            builder
                .derivation
                .flaws
                .push(Flaw::InSettings(statement.clone(), unread.cause));
        }
    }
    let inherited = Inherited {
        scope: builder.scope,
        usage: Arc::default(),
        fingerprint: fingerprint(&statements),
    };
    (builder.derivation, inherited)
}

/// Names each text by itself and by how often it has come before, which an edit elsewhere seldom changes.
#[derive(Default)]
struct Ids(FxHashMap<u128, usize>);

impl Ids {
    fn next(&mut self, text: &str) -> StatementId {
        let key = fingerprint(&text);
        let count = self.0.entry(key).or_default();
        *count += 1;
        StatementId(fingerprint(&(key, *count)))
    }

    fn parsed(
        &mut self,
        section: Section,
        world: World,
        notation: &'static dyn Notation,
    ) -> Parsed {
        let ids = section
            .items
            .iter()
            .map(|item| self.next(text_of(item).map_or("", Mapped::text)))
            .collect();
        Parsed {
            section,
            ids,
            world,
            notation,
            trees: OnceLock::new(),
        }
    }
}

/// What is in force at the start of a derivation.
#[derive(Clone)]
struct Inherited {
    scope: Scope,
    usage: Arc<Usage>,
    fingerprint: u128,
}

impl Inherited {
    /// What the opening of a file assumes of `xₙ` is about a family if any derivation sums over one.
    fn with_families_of(&self, opening: &Parsed, sections: &[Parsed]) -> Inherited {
        if opening.section.items.is_empty() {
            return self.clone();
        }
        let usages: Vec<Usage> = sections.par_iter().map(Parsed::usage).collect();
        let mut usage = Usage::default();
        usages.iter().for_each(|own| usage.inherit(own));
        Inherited {
            scope: self.scope.clone(),
            fingerprint: fingerprint(&(self.fingerprint, usage.inheritable())),
            usage: Arc::new(usage),
        }
    }
}

/// A section whose items are parsed when they are first needed.
struct Parsed {
    section: Section,
    ids: Vec<StatementId>,
    world: World,
    notation: &'static dyn Notation,
    trees: OnceLock<Vec<Tree>>,
}

enum Tree {
    Formula(Annotated),
    Statement(Keyword, Vec<Node>),
    Nothing,
}

impl Parsed {
    fn trees(&self) -> &[Tree] {
        let tree = |item: &Item| match item {
            Item::Formula(formula) => {
                Tree::Formula(self.notation.parse_annotated(formula.text.text()))
            }
            Item::Statement(text) => formulas_of(text.text(), self.notation)
                .map_or(Tree::Nothing, |(keyword, nodes)| {
                    Tree::Statement(keyword, nodes)
                }),
            Item::Block(_) | Item::Refused(_) => Tree::Nothing,
        };
        self.trees.get_or_init(|| {
            self.section
                .items
                .par_iter()
                .with_min_len(LEAST_SHARED_FORMULAS)
                .map(tree)
                .collect()
        })
    }

    /// What the prose says of each formula. `.deriv` text has none.
    fn framings(&self) -> Vec<Arc<Framing>> {
        if self.world == World::Closed {
            return Vec::new();
        }
        let passages = self.section.items.iter().filter_map(|item| match item {
            Item::Formula(formula) => Some(Passage {
                lead: &formula.lead,
                is_display: formula.is_display,
            }),
            _ => None,
        });
        framings(&passages.collect::<Vec<_>>(), &self.section.closing)
            .into_iter()
            .map(Arc::new)
            .collect()
    }

    fn usage(&self) -> Usage {
        let (mut formulas, mut definitions): (Vec<&[Node]>, Vec<&[Node]>) = Default::default();
        for tree in self.trees() {
            match tree {
                Tree::Formula(formula) => formulas.push(&formula.row),
                Tree::Statement(keyword, nodes) => {
                    formulas.push(nodes);
                    if *keyword == Keyword::Let {
                        definitions.push(nodes);
                    }
                }
                Tree::Nothing => {}
            }
        }
        Usage::of(&formulas, &definitions)
    }

    /// The derivation, and what is in force at its end. Its statements have this extent.
    fn build(&self, inherited: &Inherited, extent: Extent) -> (Derivation, Inherited) {
        let mut usage = self.usage();
        usage.inherit(&inherited.usage);
        let mut builder = Builder::new(
            self.section.title.clone(),
            self.world,
            self.notation,
            usage,
            inherited.scope.clone(),
        );
        builder.derivation.skips.clone_from(&self.section.skips);
        let framings = self.framings();
        let mut unused_framings = framings.iter();
        let mut displays = Vec::new();
        for (position, (item, tree, id)) in
            itertools::izip!(&self.section.items, self.trees(), &self.ids).enumerate()
        {
            match (item, tree) {
                (Item::Formula(formula), Tree::Formula(tree)) => {
                    displays.push(formula.is_display);
                    let framing = unused_framings.next().cloned().unwrap_or_default();
                    builder.formula(formula, tree, framing, *id, position);
                }
                (Item::Statement(text), _) => builder.statement(text, *id, extent),
                (Item::Refused(refusal), _) => builder.derivation.refusals.push(refusal.clone()),
                _ => {}
            }
        }
        let (mut derivation, scope) = builder.finish();
        derivation.span = self
            .section
            .items
            .iter()
            .filter_map(text_of)
            .map(Mapped::whole)
            .reduce(Span::join)
            .unwrap_or_default();
        derivation.fingerprint = fingerprint(&(
            &self.ids,
            displays,
            framings,
            inherited.fingerprint,
            self.world,
        ));
        let passed_on = Inherited {
            scope,
            usage: Arc::new(if extent == Extent::File {
                derivation.usage.clone()
            } else {
                Usage::default()
            }),
            fingerprint: derivation.fingerprint,
        };
        (derivation, passed_on)
    }
}

fn text_of(item: &Item) -> Option<&Mapped> {
    match item {
        Item::Formula(formula) => Some(&formula.text),
        Item::Statement(text) => Some(text),
        Item::Block(_) | Item::Refused(_) => None,
    }
}
