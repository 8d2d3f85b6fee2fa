//! Parses the sections of a document into derivations: runs of relations, each with the scope of its line.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::core::{Expr, Fingerprinter, Head, Name};
use crate::document::{Document, Item, Mapped, Section, Skip, read_deriv};
use crate::elaborate::{Ranks, Reader, Reading, Scope, Traits, Unread, Usage, assume, declare};
use crate::notation::{
    Annotated, Chain, Joint, Kind, Latex, Layout, Node, Notation, Relation, Row, has_modulus,
    parse, split_chains,
};
use crate::outcome::{Problem, Step};
use crate::span::Span;

#[derive(Default)]
pub struct Derivation {
    pub title: String,
    pub is_declared: bool,
    /// The part of the file that its formulas and statements stand in.
    pub span: Span,
    /// Of its text after expansion, and of the statements that it inherits.
    pub fingerprint: u128,
    /// The formulas that name a modulus.
    pub congruences: Vec<Arc<Mapped>>,
    pub runs: Vec<Run>,
    pub usage: Usage,
    pub ranks: Ranks,
    pub errors: Vec<Problem>,
    /// Formulas that went past a limit.
    pub refusals: Vec<Step>,
    pub skips: Vec<(Span, Skip)>,
}

/// A chain, with the parts of it that later formulas add.
pub struct Run {
    pub members: Vec<Member>,
    /// The sign after each member but the last, with its place in the file.
    pub signs: Vec<(Relation, Span)>,
    /// An arrow's span is its place in the file.
    pub joint: Joint,
    /// The position of its formula among the items of the derivation.
    pub formula: usize,
    pub is_display: bool,
    pub scope: Scope,
    /// The variables of its integrals.
    pub integrated: Vec<Name>,
}

/// One side.
#[derive(Clone)]
pub struct Member {
    pub row: Row,
    /// Its place in `text`.
    pub span: Span,
    pub text: Arc<Mapped>,
    pub is_uncertain: bool,
    /// Its likeliest meaning.
    pub meaning: OnceLock<Result<Meaning, Unread>>,
}

#[derive(Clone)]
pub struct Meaning {
    /// With `±` read as plus, and then, if it occurs, as minus.
    pub branches: Vec<Expr>,
    pub traits: Traits,
}

impl Member {
    pub fn place(&self) -> Span {
        self.text.origin(self.span)
    }

    pub fn latex(&self) -> &str {
        &self.text.text()[self.span.range()]
    }
}

impl Derivation {
    /// Reads a side or, if the row holds relations, a condition.
    pub fn read(&self, run: &Run, row: &[Node], reading: &Reading) -> Result<Meaning, Unread> {
        let mut reader = Reader::new(&run.scope, &self.usage, reading, !self.is_declared);
        reader.integrated = &run.integrated;
        let read = |reader: &mut Reader| {
            if row.iter().any(|node| node.relation().is_some()) {
                reader.condition(row)
            } else {
                reader.side(row)
            }
        };
        let mut branches = vec![read(&mut reader)?];
        if reader.traits.has_branches {
            reader.takes_lower_sign = true;
            branches.push(read(&mut reader)?);
        }
        Ok(Meaning {
            branches,
            traits: reader.traits,
        })
    }

    pub fn likeliest<'a>(&self, run: &Run, member: &'a Member) -> &'a Result<Meaning, Unread> {
        member
            .meaning
            .get_or_init(|| self.read(run, &member.row, &Reading::default()))
    }

    /// The likeliest expression of a member without `±`.
    pub fn expression<'a>(&self, run: &Run, member: &'a Member) -> Option<&'a Expr> {
        self.likeliest(run, member)
            .as_ref()
            .ok()
            .filter(|meaning| meaning.branches.len() == 1)
            .map(|meaning| &meaning.branches[0])
    }
}

/// The statements in force at the start of a derivation.
#[derive(Clone, Default)]
struct Preamble {
    scope: Scope,
    usage: Arc<Usage>,
    fingerprint: u128,
}

/// The derivations in order. A block of `.deriv` text gives one for each title.
pub fn prepare(document: Document, errors: &mut Vec<Problem>) -> Vec<Derivation> {
    let mut project = Preamble {
        fingerprint: Fingerprinter::of(&document.project_statements),
        ..Preamble::default()
    };
    for statement in &document.project_statements {
        if let Err(unread) = declare(&mut project.scope, &Usage::default(), statement) {
            errors.push(Problem::new(
                Span::default(),
                format!("in deriv.toml, `{statement}`: {}", unread.message),
            ));
        }
    }
    let (mut pending, mut done) = (Vec::new(), Vec::new());
    for Section { title, items } in document.sections {
        let (blocks, items): (Vec<_>, Vec<_>) = items
            .into_iter()
            .partition(|item| matches!(item, Item::Block(_)));
        pending.extend((!items.is_empty()).then(|| {
            (
                Section {
                    title: title.clone(),
                    items,
                },
                false,
                project.clone(),
            )
        }));
        for block in blocks {
            let Item::Block(text) = block else { continue };
            let mut sections = read_deriv(&text);
            let opening = Section {
                title: title.clone(),
                ..sections.remove(0)
            };
            // What the opening assumes of `x_n` is about a family if any derivation sums over one.
            let indexed = sections
                .iter()
                .flat_map(|section| &section.items)
                .filter_map(text_of)
                .filter(|text| {
                    !opening.items.is_empty()
                        && text.text().contains(['∑', '_'])
                        && (text.text().contains("\\sum") || text.text().contains("\\prod"))
                });
            let rows: Vec<Row> = indexed.take(200).map(|text| parse(text.text())).collect();
            let hinted = Preamble {
                usage: Arc::new(Usage::of(rows.iter().map(|row| &**row))),
                ..project.clone()
            };
            let (opening, scope) = build(opening, true, &hinted);
            let preamble = Preamble {
                scope,
                usage: Arc::new(opening.usage.of_statements()),
                fingerprint: opening.fingerprint,
            };
            done.push(opening);
            pending.extend(
                sections
                    .into_iter()
                    .map(|section| (section, true, preamble.clone())),
            );
        }
    }
    done.par_extend(
        pending
            .into_par_iter()
            .map(|(section, is_declared, preamble)| build(section, is_declared, &preamble).0),
    );
    done.sort_by_key(|derivation| derivation.span.start);
    done
}

fn text_of(item: &Item) -> Option<&Mapped> {
    match item {
        Item::Formula(formula) => Some(&formula.text),
        Item::Statement(text) => Some(text),
        Item::Block(_) | Item::Refused(_) => None,
    }
}

fn whole(text: &Mapped) -> Span {
    text.origin(Span::new(0, text.text().len()))
}

fn problem(text: &Mapped, unread: Unread) -> Problem {
    Problem {
        span: text.origin(unread.span),
        message: unread.message,
        hint: unread.hint,
    }
}

/// The derivation, and the scope at its end.
fn build(section: Section, is_declared: bool, preamble: &Preamble) -> (Derivation, Scope) {
    let texts = || section.items.iter().filter_map(text_of);
    let row = |item: &Item| match item {
        Item::Statement(text) => Latex.parse_annotated(&without_words(text.text())),
        _ => Latex.parse_annotated(text_of(item).map_or("", Mapped::text)),
    };
    let layout = if is_declared {
        Layout::Strict
    } else {
        Layout::Loose
    };
    let rows: Vec<Annotated> = section.items.par_iter().with_min_len(64).map(row).collect();
    let mut derivation = Derivation {
        title: section.title.clone(),
        is_declared,
        span: texts().map(whole).reduce(Span::join).unwrap_or_default(),
        fingerprint: Fingerprinter::of(&(
            texts().map(Mapped::text).collect::<Vec<_>>(),
            preamble.fingerprint,
            is_declared,
        )),
        usage: Usage::of(rows.iter().map(|formula| &*formula.row)).after(&preamble.usage),
        ..Derivation::default()
    };
    let mut scope = preamble.scope.clone();
    // The run that a display starting with a sign continues.
    let mut open: Option<usize> = None;
    for (position, (item, row)) in section.items.into_iter().zip(rows).enumerate() {
        match item {
            Item::Statement(text) => {
                if let Err(unread) = declare(&mut scope, &derivation.usage, text.text()) {
                    scope.unread = Some("a statement above could not be read");
                    derivation.errors.push(problem(&text, unread));
                }
            }
            Item::Refused(refusal) => {
                let side = crate::outcome::Side {
                    span: refusal.span,
                    ..Default::default()
                };
                derivation.refusals.push(Step {
                    sign: refusal.span,
                    left: side.clone(),
                    right: side,
                    reason: refusal.message,
                    ..Step::default()
                });
            }
            Item::Formula(formula) => {
                derivation
                    .skips
                    .extend(formula.skip.map(|skip| (whole(&formula.text), skip)));
                let text = Arc::new(formula.text);
                if has_modulus(&row.row) {
                    derivation.congruences.push(text.clone());
                }
                let is_garbled = !is_declared && Latex.is_garbled(text.text());
                for mut chain in split_chains(&row, layout) {
                    chain
                        .sides
                        .iter_mut()
                        .for_each(|side| side.is_uncertain |= is_garbled);
                    if !is_declared {
                        note_declaration(&mut scope, &derivation.usage, &chain);
                    }
                    derivation.add(
                        chain,
                        &text,
                        position,
                        formula.is_display,
                        &scope,
                        &mut open,
                    );
                }
            }
            Item::Block(_) => {}
        }
    }
    derivation.finish(&scope);
    (derivation, scope)
}

/// A statement without its keywords, which would otherwise count as products of letters.
fn without_words(statement: &str) -> String {
    let is_word = |piece: &&str| {
        piece.len() > 1
            && piece
                .trim_end_matches(',')
                .chars()
                .all(|character| character.is_ascii_lowercase())
    };
    statement
        .split_whitespace()
        .filter(|piece| !is_word(piece))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A note's `x \in \mathbb{R}^d` and `n \in \mathbb{N}` say what kind of thing a letter is.
fn note_declaration(scope: &mut Scope, usage: &Usage, chain: &Chain) {
    let ([member, set], [sign]) = (chain.sides.as_slice(), chain.signs.as_slice()) else {
        return;
    };
    let mut declared = Scope::default();
    let clause = || {
        [
            &member.row[..],
            &[Node::new(Kind::Relation(sign.relation), sign.span)],
            &set.row[..],
        ]
        .concat()
    };
    if sign.relation == Relation::In
        && member.row.len() == 1
        && assume(&mut declared, usage, &clause()).is_ok()
    {
        scope.shapes.extend(declared.shapes);
        scope.sorts.extend(declared.sorts);
        scope.vector_families.extend(declared.vector_families);
    }
}

impl Derivation {
    fn add(
        &mut self,
        chain: Chain,
        text: &Arc<Mapped>,
        formula: usize,
        is_display: bool,
        scope: &Scope,
        open: &mut Option<usize>,
    ) {
        let member = |side: crate::notation::Side| Member {
            row: side.row,
            span: side.span,
            text: text.clone(),
            is_uncertain: side.is_uncertain,
            meaning: OnceLock::new(),
        };
        let mut members: Vec<Member> = chain.sides.into_iter().map(member).collect();
        let signs = chain
            .signs
            .iter()
            .map(|sign| (sign.relation, text.origin(sign.span)));
        let is_continuation = !self.is_declared
            && members[0].row.is_empty()
            && chain.joint == Joint::Row
            && is_display;
        if let Some(run) = open
            .filter(|_| is_continuation)
            .map(|open| &mut self.runs[open])
        {
            run.members
                .pop_if(|last| last.row.is_empty() && run.signs.pop().is_some());
            run.signs.extend(signs);
            run.members.extend(members.drain(1..));
            return;
        }
        if chain.signs.is_empty() && !self.is_declared && !is_display {
            return;
        }
        let joint = match chain.joint {
            Joint::Arrow(arrow, span) => Joint::Arrow(arrow, text.origin(span)),
            joint => joint,
        };
        if is_display && (matches!(joint, Joint::Row | Joint::Arrow(..)) || open.is_none()) {
            *open = Some(self.runs.len());
        }
        let integrated = integration_letters(&members);
        self.runs.push(Run {
            members,
            signs: signs.collect(),
            joint,
            formula,
            is_display,
            scope: scope.clone(),
            integrated,
        });
    }

    fn finish(&mut self, scope: &Scope) {
        for run in self
            .runs
            .iter_mut()
            .filter(|run| !self.is_declared && run.members.len() > 2)
        {
            run.integrated = integration_letters(&run.members);
        }
        let declared = Ranks::declared(scope.vector_families.iter().cloned());
        if self.is_declared {
            self.errors.extend(
                self.runs
                    .par_iter()
                    .with_min_len(16)
                    .flat_map_iter(|run| self.faults(run))
                    .collect::<Vec<_>>(),
            );
            self.ranks = declared;
            return;
        }
        let sides = |run: &Run| {
            run.members
                .iter()
                .filter_map(|member| self.expression(run, member).cloned())
                .collect::<Vec<_>>()
        };
        let chains: Vec<Vec<Expr>> = self
            .runs
            .iter()
            .filter(|run| run.signs.iter().all(|(relation, _)| relation.is_step()))
            .map(sides)
            .collect();
        let is_hint = |part: &Expr| matches!(part.head(), Head::Call(builtin) if builtin.native().is_none() && *builtin != crate::core::Builtin::ByShape);
        let has_hints = chains.iter().flatten().any(|side| side.any(is_hint));
        self.ranks = if has_hints {
            declared.guess(&chains, &self.usage)
        } else {
            declared
        };
    }

    /// The syntax errors of a declared run.
    fn faults(&self, run: &Run) -> Vec<Problem> {
        let fault = |member: &Member| {
            match self.likeliest(run, member) {
            _ if member.row.is_empty() => Some(Problem::new(member.place(), "this sign lacks one of its sides")),
            Err(unread) if unread.is_syntax => Some(problem(&member.text, unread.clone())),
            _ if run.signs.is_empty() => Some(Problem {
                hint: Some(
                    "join it to a chain with a relation sign, or start it with `%` to make it a comment".to_owned(),
                ),
                ..Problem::new(member.place(), "this has no relation sign, so there is nothing to check")
            }),
            _ => None,
        }
        };
        run.members.iter().filter_map(fault).collect()
    }
}

/// The letters that follow a `d` in rows with an integral sign.
fn integration_letters(members: &[Member]) -> Vec<Name> {
    let (mut letters, mut has_integral) = (Vec::new(), false);
    for member in members {
        crate::notation::walk(&member.row, &mut |row| {
            has_integral |= row
                .iter()
                .any(|node| matches!(node.kind, Kind::Big(crate::notation::Big::Integral(_))));
            for name in row
                .windows(2)
                .filter(|pair| has_integral && pair[0].old_name() == Some("d"))
                .filter_map(|pair| pair[1].old_name())
                .map(Name::new)
            {
                letters.retain(|known| *known != name);
                letters.push(name);
            }
        });
    }
    letters
}
