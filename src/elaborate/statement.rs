//! Reads `let` and `assume` into a scope.

use super::prelude;
use super::reader::{Read, Reader, Unread};
use super::reading::Reading;
use super::scope::{Definition, Scope, Sort};
use super::setting::Trend;
use super::shape::Shape;
use super::usage::{Usage, call_key};
use crate::core::{Expr, Head, Name};
use crate::notation::{Bracket, Kind, Node, Operator, Relation, old_spelling, parse, span_of};
use crate::span::Span;

/// Puts a statement, with its keyword, in force. Spans in an error are offsets into `statement`.
pub fn declare(scope: &mut Scope, usage: &Usage, statement: &str) -> Read<()> {
    let keyword_end = statement
        .find("let")
        .filter(|start| statement[..*start].trim().is_empty())
        .map(|start| start + 3);
    let is_definition = keyword_end.is_some();
    let keyword_end = keyword_end.or(statement.find("assume").map(|start| start + 6));
    let keyword_end = keyword_end.ok_or_else(|| {
        Unread::syntax(
            Span::new(0, statement.len()),
            "a statement starts with `let` or `assume`",
        )
    })?;
    // Blanks stand in for what is left out, so that spans need no shifting.
    let part = |start: usize, end: usize| {
        tidy(&parse(
            &(" ".repeat(start) + &statement[start..end].replace(" and ", "  ,  ")),
        ))
    };
    let locate = |unread: Unread| {
        if unread.span == Span::default() {
            Unread {
                span: Span::new(0, statement.len()),
                ..unread
            }
        } else {
            unread
        }
    };
    if is_definition {
        let (name, definition, is_family) =
            definition(scope, usage, &part(keyword_end, statement.len())).map_err(locate)?;
        scope.declared.insert(name.clone());
        scope.functions.remove(&name);
        if is_family {
            &mut scope.families
        } else {
            &mut scope.definitions
        }
        .insert(name, definition);
        return Ok(());
    }
    let mut start = keyword_end;
    while let Some((verb, length)) =
        find_verb(&statement[start..]).map(|(offset, length)| (start + offset, length))
    {
        let words = statement[verb + length..]
            .split(',')
            .next()
            .unwrap_or_default();
        let subjects = part(start, verb);
        let is_letter = |clause: &[Node]| {
            clause.len() == 1 && (clause[0].old_name().is_some() || clause[0].word().is_some())
        };
        let clauses: Vec<&[Node]> = subjects.split(is_comma).collect();
        let first_subject = clauses
            .iter()
            .rposition(|clause| !is_letter(clause))
            .map_or(0, |last| last + 1);
        assume_clauses(scope, usage, &clauses[..first_subject]).map_err(locate)?;
        let names = clauses[first_subject..]
            .iter()
            .map(|clause| subject(scope, usage, &clause[0]))
            .collect::<Read<Vec<_>>>()?;
        let end = verb + length + words.len();
        let phrase = if statement[verb..].starts_with("var") {
            "vary"
        } else {
            words
        };
        describe(scope, &names, phrase, Span::new(verb, end))?;
        start = (end + 1).min(statement.len());
    }
    let rest = part(start, statement.len());
    if rest.is_empty() && start == keyword_end {
        return Err(locate(Unread::syntax(
            Span::default(),
            "this `assume` says nothing",
        )));
    }
    assume_clauses(
        scope,
        usage,
        &rest
            .split(is_comma)
            .filter(|clause| !clause.is_empty())
            .collect::<Vec<_>>(),
    )
    .map_err(locate)
}

fn is_comma(node: &Node) -> bool {
    matches!(node.kind, Kind::Comma | Kind::And | Kind::Semicolon)
}

/// Drops layout and closing punctuation.
fn tidy(row: &[Node]) -> Vec<Node> {
    let mut nodes: Vec<Node> = row
        .iter()
        .filter(|node| !matches!(node.kind, Kind::Gap | Kind::Align | Kind::RowBreak))
        .cloned()
        .collect();
    while nodes
        .pop_if(|last| {
            matches!(
                last.kind,
                Kind::Period | Kind::Comma | Kind::Semicolon | Kind::Text(_)
            )
        })
        .is_some()
    {}
    nodes
}

/// The offset and length of the first `is`, `are` or `vary` that stands as a word.
fn find_verb(text: &str) -> Option<(usize, usize)> {
    let mut offset = 0;
    text.split_inclusive(char::is_whitespace).find_map(|piece| {
        let (start, word) = (offset, piece.trim_end().trim_end_matches([',', '.']));
        offset += piece.len();
        ["is", "are", "vary", "varies"]
            .contains(&word)
            .then_some((start, word.len()))
    })
}

fn subject(scope: &Scope, usage: &Usage, node: &Node) -> Read<Name> {
    let reading = Reading::default();
    Ok(Reader::new(scope, usage, &reading, false)
        .named(node, true)?
        .name)
}

fn describe(scope: &mut Scope, names: &[Name], phrase: &str, span: Span) -> Read<()> {
    if names.is_empty() {
        return Err(Unread::syntax(
            span,
            "this needs one or more letters before it",
        ));
    }
    scope
        .declared
        .extend(names.iter().filter(|_| phrase != "vary").cloned());
    for word in phrase
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
    {
        if word == "vary" {
            scope.varying = names.to_vec();
            continue;
        }
        for name in names {
            let mut properties = scope.properties.get(name).copied().unwrap_or_default();
            let before = properties;
            match word.trim_end_matches('s') {
                "a" | "an" | "and" | "variable" | "vector" | "matrix" | "matrice" | "smooth"
                | "arbitrary" | "number" => {}
                "positive" if phrase.contains("definite") => {}
                "positive" => {
                    scope.assume(Expr::symbol(name).compare(Relation::Greater, &Expr::integer(0)))
                }
                "integer" => drop(scope.sorts.insert(name.clone(), Sort::Integer)),
                "real" => drop(scope.sorts.insert(name.clone(), Sort::Real)),
                "complex" => drop(scope.sorts.insert(name.clone(), Sort::Complex)),
                "function" => drop(scope.functions.insert(name.clone())),
                "random" => drop(scope.randoms.entry(name.clone()).or_default()),
                "independent" => scope
                    .randoms
                    .entry(name.clone())
                    .or_default()
                    .independent_of
                    .extend_from_slice(names),
                "symmetric" => properties.is_symmetric = true,
                "definite"
                    if phrase.contains("positive definite")
                        || phrase.contains("positive-definite") =>
                {
                    (properties.is_symmetric, properties.is_positive_definite) = (true, true);
                }
                "invertible" => properties.is_invertible = true,
                "orthogonal" => properties.is_orthogonal = true,
                "diagonal" => (properties.is_symmetric, properties.is_diagonal) = (true, true),
                _ => {
                    let known = "a function, a random variable, independent, symmetric, positive definite, invertible, orthogonal or diagonal";
                    let hint = Some(format!("a letter can be {known}"));
                    return Err(Unread {
                        hint,
                        ..Unread::syntax(span, format!("`{word}` is not a known property"))
                    });
                }
            }
            if properties != before {
                scope.properties.insert(name.clone(), properties);
            }
        }
    }
    Ok(())
}

/// In `a, b > 0` the clause `a` borrows the rest of the next; in `0 < a, b < 1` both get both bounds.
fn assume_clauses(scope: &mut Scope, usage: &Usage, clauses: &[&[Node]]) -> Read<()> {
    let sign = |clause: &[Node]| clause.iter().position(|node| node.relation().is_some());
    let mut waiting: Vec<&[Node]> = Vec::new();
    let mut lower_bound: Option<(&[Node], &[Node])> = None;
    for clause in clauses {
        let Some(position) = sign(clause) else {
            waiting.push(clause);
            continue;
        };
        let is_rising = matches!(
            clause[position].relation(),
            Some(Relation::Less | Relation::LessOrEqual)
        );
        let is_number = |part: &[Node]| part.iter().all(|node| node.old_name().is_none());
        let is_single = sign(&clause[position + 1..]).is_none();
        let shared = lower_bound
            .take()
            .filter(|_| is_rising && is_single && position == 1 && !is_number(&clause[..1]));
        for subject in waiting
            .drain(..)
            .chain([&clause[..position]])
            .chain(shared.map(|(_, subject)| subject))
        {
            assume(
                scope,
                usage,
                &[
                    shared.map_or(&[][..], |(bound, _)| bound),
                    subject,
                    &clause[position..],
                ]
                .concat(),
            )?;
        }
        if is_rising && is_single && is_number(&clause[..position]) && clause.len() == position + 2
        {
            lower_bound = Some(clause.split_at(position + 1));
        }
    }
    match (waiting.first(), lower_bound) {
        (Some(_), Some((bound, _))) => waiting
            .iter()
            .try_for_each(|subject| assume(scope, usage, &[bound, subject].concat())),
        (Some(clause), None) => {
            let reading = Reading::default();
            Reader::new(scope, usage, &reading, false).side(clause)?;
            Err(Unread::syntax(
                span_of(clause),
                "this is not a condition: it needs a sign such as `>` or `\\in`",
            ))
        }
        (None, _) => Ok(()),
    }
}

/// Puts one condition in force, such as `0 < x < 1`, `n \in \mathbb{N}` or `X \sim \mathcal{N}(0, 1)`.
pub fn assume(scope: &mut Scope, usage: &Usage, clause: &[Node]) -> Read<()> {
    let is_side = |position: usize| {
        [position.checked_sub(1), Some(position + 1)]
            .iter()
            .all(|next| {
                next.and_then(|next| clause.get(next))
                    .is_none_or(|node| node.relation().is_some())
            })
    };
    let is_constant = |position: usize, node: &Node| {
        matches!(node.old_name(), Some("π" | "e"))
            && position > 0
            && clause.iter().any(|other| {
                other
                    .old_name()
                    .is_some_and(|letter| Some(letter) != node.old_name())
            })
            && (position + 1 == clause.len() || node.old_name() == Some("π"))
    };
    for (position, node) in clause.iter().enumerate() {
        if let Some(letter) = node.old_name().filter(|letter| {
            node.is_bare()
                && is_side(position)
                && !is_constant(position, node)
                && !letter.starts_with(r"\mathbb")
                && !["0}", "1}", "I}"].iter().any(|end| letter.ends_with(end))
        }) {
            scope.declared.insert(Name::new(letter));
        }
    }
    let (before, reading) = (scope.clone(), Reading::default());
    let mut reader = Reader::new(&before, usage, &reading, false);
    match clause {
        [_, sign, ..]
            if matches!(
                sign.relation(),
                Some(Relation::Tends | Relation::Rises | Relation::Falls)
            ) =>
        {
            scope.trend = reader
                .tendency(clause)?
                .map(|(variable, target, approach)| Trend {
                    variable,
                    target,
                    approach,
                });
        }
        [matrix, sign, zero]
            if sign.relation() == Some(Relation::Succeeds)
                && old_spelling(std::slice::from_ref(zero)).contains('0') =>
        {
            describe(
                scope,
                &[subject(&before, usage, matrix)?],
                "positive definite",
                sign.span,
            )?;
        }
        [member, sign, set @ ..] if sign.relation() == Some(Relation::In) => {
            membership(scope, &mut reader, member, set)?
        }
        [variable, sign, family, parameters] if sign.relation() == Some(Relation::Distributed) => {
            let name = subject(&before, usage, variable)?;
            let unknown = || {
                Unread::unsupported(
                    family.span.join(parameters.span),
                    "this is not a standard distribution with its parameters",
                )
            };
            let row = parameters.bracketed().ok_or_else(unknown)?;
            let mut arguments = vec![Expr::symbol(&name)];
            for parameter in row.split(Node::is_separator) {
                arguments.push(reader.side(parameter)?);
            }
            let key = family
                .word()
                .or(family.old_name())
                .map(|key| if key == "N" { r"\mathcal{N}" } else { key })
                .ok_or_else(unknown)?;
            let total =
                prelude::total(key, &arguments, before.is_matrix(&name)).ok_or_else(unknown)?;
            scope.randoms.entry(name).or_default().total = Some(total);
        }
        _ => {
            let condition = reader.condition(clause)?;
            let parts = if *condition.head() == Head::And {
                condition.args()
            } else {
                std::slice::from_ref(&condition)
            };
            parts.iter().for_each(|part| scope.assume(part.clone()));
        }
    }
    Ok(())
}

fn membership(scope: &mut Scope, reader: &mut Reader, member: &Node, set: &[Node]) -> Read<()> {
    let named = reader.named(member, true)?;
    let (name, value) = (
        named.name.clone(),
        reader.side(std::slice::from_ref(member))?,
    );
    let unknown = || {
        Unread::unsupported(
            span_of(set),
            "this set is not understood: use `\\mathbb{N}`, `\\mathbb{Z}`, `\\mathbb{R}`, `\\mathbb{C}` or an interval",
        )
    };
    let [set] = set else { return Err(unknown()) };
    let mut bound = |relation: Relation, end: Expr| {
        if end.infinite_sign().is_none() {
            scope.assume(value.compare(relation, &end));
        }
    };
    let sort = match (&set.kind, set.old_name()) {
        (
            _,
            Some(
                letter @ (r"\mathbb{N}" | r"\mathbb{Z}" | r"\mathbb{R}" | r"\mathbb{Q}"
                | r"\mathbb{C}"),
            ),
        ) => {
            let marks: String = [&set.subscript, &set.superscript]
                .into_iter()
                .flatten()
                .map(|script| old_spelling(script))
                .collect();
            if marks.contains(['+', '>']) || marks == "*" && letter == r"\mathbb{N}" {
                bound(Relation::Greater, Expr::integer(0));
            } else if letter == r"\mathbb{N}" || marks.starts_with(r"\ge") {
                bound(Relation::GreaterOrEqual, Expr::integer(0));
            }
            if let Some(size) = set
                .superscript
                .as_ref()
                .filter(|size| size[0].operator().is_none())
            {
                let mut sizes = size
                    .split(|node| node.operator() == Some(Operator::Cross))
                    .map(|size| reader.counting(size));
                let rows = sizes.next().ok_or_else(unknown)??;
                scope
                    .vector_families
                    .extend((!named.indices.is_empty()).then(|| name.clone()));
                scope.shapes.insert(
                    name.clone(),
                    Shape {
                        rows,
                        columns: sizes.next().transpose()?.unwrap_or(Expr::integer(1)),
                    },
                );
            }
            match letter {
                r"\mathbb{N}" | r"\mathbb{Z}" => Sort::Integer,
                r"\mathbb{C}" => Sort::Complex,
                _ => Sort::Real,
            }
        }
        (Kind::Group(Bracket::Curly, _, row), _) => {
            let items: Vec<&[Node]> = row.split(is_comma).collect();
            let is_dots = |item: &&[Node]| {
                matches!(
                    item,
                    [Node {
                        kind: Kind::Dots,
                        ..
                    }]
                )
            };
            let values = items
                .iter()
                .filter(|item| !is_dots(item))
                .map(|item| reader.side(item))
                .collect::<Read<Vec<_>>>()?;
            let (Some(first), Some(last)) = (values.first(), values.last()) else {
                return Err(unknown());
            };
            let is_range = items.iter().any(is_dots);
            if is_range {
                bound(Relation::GreaterOrEqual, first.clone());
                bound(
                    Relation::LessOrEqual,
                    if items.last().is_some_and(is_dots) {
                        Expr::infinity(1)
                    } else {
                        last.clone()
                    },
                );
            } else {
                scope.assume(Expr::raw(
                    Head::Or,
                    values
                        .iter()
                        .map(|item| value.compare(Relation::Equal, item))
                        .collect(),
                ));
            }
            if is_range || values.iter().all(|item| item.as_integer().is_some()) {
                Sort::Integer
            } else {
                Sort::Real
            }
        }
        (Kind::Group(open, close, row), _)
            if let [lower, upper] = row.split(is_comma).collect::<Vec<_>>().as_slice() =>
        {
            bound(
                if *open == Bracket::Square {
                    Relation::GreaterOrEqual
                } else {
                    Relation::Greater
                },
                reader.side(lower)?,
            );
            bound(
                if *close == Bracket::Square {
                    Relation::LessOrEqual
                } else {
                    Relation::Less
                },
                reader.side(upper)?,
            );
            return Ok(());
        }
        _ => return Err(unknown()),
    };
    if sort == Sort::Integer && !matches!(value.head(), Head::Symbol(_)) {
        scope.assume(value.compare(Relation::Equal, &value.then(crate::core::Builtin::Floor)));
    }
    scope.sorts.insert(name, sort);
    Ok(())
}

/// Reads `name = ...`, `f(x \mid a) = ...` or `s_n = ...`; the flag is set for the last, a whole family.
pub(super) fn definition(
    scope: &Scope,
    usage: &Usage,
    row: &[Node],
) -> Read<(Name, Definition, bool)> {
    let malformed = |span: Span| {
        Unread::syntax(
            span,
            "`let` needs a name or a function with its parameters, then `=` and an expression",
        )
    };
    let sign = row
        .iter()
        .position(|node| node.relation().is_some_and(Relation::is_equality))
        .ok_or_else(|| malformed(span_of(row)))?;
    let (head, body) = (&row[..sign], &row[sign + 1..]);
    let reading = Reading::default();
    let mut reader = Reader::new(scope, usage, &reading, false);
    let (letter, written) = match head {
        [letter] => (letter, None),
        [letter, brackets] if brackets.is_bare() => (
            letter,
            Some(
                brackets
                    .bracketed()
                    .ok_or_else(|| malformed(brackets.span))?,
            ),
        ),
        _ => return Err(malformed(span_of(head))),
    };
    let named = reader.named(letter, true)?;
    if letter.old_name().or(letter.word()).is_none()
        || letter.superscript.is_some() && !named.took_superscript
    {
        return Err(malformed(letter.span));
    }
    let is_free_index = |index: &Expr| {
        index.as_name().is_some_and(|index| {
            !usage
                .ranges
                .values()
                .any(|(_, last)| old_spelling(last) == index.text())
                || super::sum::mentions(body, index.text())
                    && !super::sum::mentions(body, named.name.text())
        })
    };
    let is_family = !named.indices.is_empty() && named.indices.iter().all(is_free_index);
    let mut parameters: Vec<Name> = named
        .indices
        .iter()
        .filter(|_| is_family)
        .filter_map(Expr::as_name)
        .cloned()
        .collect();
    for parameter in written
        .into_iter()
        .flat_map(|row| row.split(Node::is_separator))
    {
        match parameter {
            [only] if only.superscript.is_none() && only.old_name().is_some() => {
                parameters.push(reader.variable(only)?)
            }
            [only]
                if only.old_name().is_some()
                    && only.superscript.as_deref().map(old_spelling).as_deref() == Some("2") =>
            {
                parameters.push(Name::new(&format!(
                    "{}^2",
                    reader
                        .variable(&Node {
                            superscript: None,
                            ..only.clone()
                        })?
                        .text()
                )));
            }
            _ => {
                return Err(Unread::syntax(
                    span_of(parameter),
                    "a parameter must be a letter",
                ));
            }
        }
    }
    // A parameter written as `\sigma^2` stands for the square, and `\sigma` for its root.
    let roots: Vec<Name> = parameters
        .iter()
        .map(|parameter| Name::new(parameter.text().trim_end_matches("^2")))
        .collect();
    let mut body = reader.binding(&roots, |reader| reader.side(body))?;
    if let Some(question) = reader
        .traits
        .asked
        .iter()
        .find(|question| question.topic == super::Topic::Slash)
    {
        return Err(Unread::unsupported(
            span_of(row),
            format!(
                "it is not clear how much of `{}` the slash divides by: add brackets",
                question.subject
            ),
        ));
    }
    for (root, parameter) in roots
        .iter()
        .zip(&parameters)
        .filter(|(root, parameter)| root != parameter)
    {
        body = body
            .replace(&Expr::symbol(root).powi(2), &Expr::symbol(parameter))
            .with(root, &Expr::symbol(parameter).sqrt());
    }
    let name = if named.indices.is_empty() || is_family {
        named.name
    } else {
        Name::new(&call_key(letter))
    };
    Ok((
        name,
        Definition { parameters, body },
        is_family && written.is_none(),
    ))
}
