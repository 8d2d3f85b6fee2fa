//! The small edits of one side, the likeliest slips first.

use super::edit::{Change, Edit};
use super::locate::terms;
use crate::core::{Expr, Head};
use crate::notation::{Big, Bracket, Kind, Node, Operator, Row, parse, span_of, spelling, walk};
use crate::span::Span;

/// The edits of `side`, a row of `text`. `other` is the side that it should equal; `factor` and `term` would make it so.
pub fn edits(
    side: &[Node],
    text: &str,
    other: (&[Node], &str),
    factor: Option<&Expr>,
    term: Option<&Expr>,
    has_matrices: bool,
) -> Vec<Edit> {
    let (own_letters, other_letters) = (letters(side, text), letters(other.0, other.1));
    let count = |letters: &[(Node, String)], node: &Node| {
        letters
            .iter()
            .filter(|(own, _)| {
                spelling(std::slice::from_ref(own)) == spelling(std::slice::from_ref(node))
            })
            .count()
    };
    let mut known: Vec<(Node, String, bool)> = Vec::new();
    for (node, source) in other_letters.iter().chain(&own_letters) {
        if known.len() < 12
            && !known.iter().any(|(own, ..)| {
                spelling(std::slice::from_ref(own)) == spelling(std::slice::from_ref(node))
            })
        {
            known.push((
                node.clone(),
                source.clone(),
                count(&own_letters, node) < count(&other_letters, node),
            ));
        }
    }
    let mut exponents = Vec::new();
    walk(other.0, &mut |row| {
        exponents.extend(
            row.iter()
                .filter_map(|node| node.superscript.as_ref()?.first()?.letter())
                .map(str::to_owned),
        )
    });
    let mut proposer = Proposer {
        text,
        letters: known,
        exponents,
        has_matrices,
        edits: Vec::new(),
    };
    proposer.row(side, Place::Top);
    proposer.repeated_strays(side);
    proposer.whole(side, factor, term);
    proposer.edits.sort_by_key(|edit| edit.rank);
    proposer.edits
}

/// Each letter with its subscript, and how it is typed.
fn letters(row: &[Node], text: &str) -> Vec<(Node, String)> {
    let mut letters = Vec::new();
    walk(row, &mut |row| {
        for node in row
            .iter()
            .filter(|node| {
                node.letter()
                    .is_some_and(|name| !["d", "e", "T"].contains(&name))
            })
            .take(200)
        {
            let source = match (&node.subscript, &node.superscript) {
                (None, _) => text[node.core.range()].to_owned(),
                (Some(script), _) => format!(
                    "{}_{}",
                    &text[node.core.range()],
                    braced(&text[span_of(script).range()])
                ),
            };
            letters.push((
                Node {
                    superscript: None,
                    ..node.clone()
                },
                source + &"'".repeat(node.primes.into()),
            ));
        }
    });
    letters
}

fn braced(script: &str) -> String {
    if script.chars().count() == 1 {
        script.to_owned()
    } else {
        format!("{{{script}}}")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    Inside,
    Exponent,
    Bound,
    Index,
}

struct Proposer<'a> {
    text: &'a str,
    /// The step's letters, each with its source and whether this side has fewer of it than the other.
    letters: Vec<(Node, String, bool)>,
    /// The letters that the other side has in superscripts.
    exponents: Vec<String>,
    has_matrices: bool,
    edits: Vec<Edit>,
}

impl Proposer<'_> {
    fn source(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Adds the braces and spaces that the new text needs where it stands.
    fn push(
        &mut self,
        rank: u8,
        label: &'static str,
        span: Span,
        new: &str,
        target: Span,
        change: Change,
    ) {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let ends_command = |text: &str| {
            text.trim_end_matches(|character: char| character.is_ascii_alphabetic())
                .ends_with('\\')
                && text.ends_with(|character: char| character.is_ascii_alphabetic())
        };
        let is_bare_argument = before.trim_end().ends_with(['^', '_'])
            || ["frac", "sqrt"]
                .iter()
                .any(|command| before.trim_end().ends_with(command));
        let mut new = if is_bare_argument && span.end > span.start {
            braced(new)
        } else {
            new.to_owned()
        };
        if ends_command(before) && new.starts_with(char::is_alphabetic) {
            new.insert(0, ' ');
        }
        if ends_command(&new) && after.starts_with(char::is_alphabetic) {
            new.push(' ');
        }
        self.edits.push(Edit {
            span,
            new,
            label,
            rank,
            changes: vec![(target, change)],
        });
    }

    fn rewrite(&mut self, rank: u8, label: &'static str, nodes: &[Node], new: String) {
        let span = span_of(nodes);
        self.push(
            rank,
            label,
            span,
            &new.clone(),
            span,
            Change::Text(new, Vec::new()),
        );
    }

    /// Replaces a node, keeping its scripts.
    fn recore(&mut self, rank: u8, label: &'static str, node: &Node, new: &str, kind: Kind) {
        self.push(
            rank,
            label,
            node.core,
            new,
            node.span,
            Change::Nodes(vec![Node {
                kind,
                ..node.clone()
            }]),
        );
    }

    fn prefix(
        &mut self,
        rank: u8,
        label: &'static str,
        node: &Node,
        prefix: &str,
        nodes: Vec<Node>,
    ) {
        let new = format!("{prefix}{}", self.source(node.span));
        let is_short = new.len() < 16
            || self.text[..node.span.start]
                .trim_end()
                .ends_with(['^', '_']);
        let (span, new) = if is_short {
            (node.span, new)
        } else {
            (
                Span::new(node.span.start, node.span.start),
                prefix.to_owned(),
            )
        };
        self.push(
            rank,
            label,
            span,
            &new,
            node.span,
            Change::Nodes([nodes, vec![node.clone()]].concat()),
        );
    }

    fn remove(&mut self, rank: u8, label: &'static str, node: &Node) {
        self.push(
            rank,
            label,
            node.span,
            "",
            node.span,
            Change::Nodes(Vec::new()),
        );
    }

    fn row(&mut self, row: &[Node], place: Place) {
        let Some(first) = row.first().filter(|_| self.edits.len() < 3000) else {
            return;
        };
        let made = |kind: Kind| Node::new(kind, Span::default());
        let is_value = !row
            .iter()
            .any(|node| node.relation().is_some() || node.is_separator());
        if !first.is_infix() && is_value && !matches!(place, Place::Index | Place::Bound) {
            self.prefix(
                if place == Place::Top { 0 } else { 2 },
                "a sign is missing here",
                first,
                "-",
                vec![made(Kind::Operator(Operator::Minus))],
            );
        }
        let last = &row[row.len() - 1];
        if matches!(place, Place::Exponent | Place::Bound | Place::Index)
            && !matches!(last.kind, Kind::Number(_) | Kind::Infinity)
            && !last.is_infix()
        {
            for shift in ["+1", "-1"] {
                self.rewrite(
                    2,
                    if place == Place::Exponent {
                        "this exponent"
                    } else {
                        "this bound"
                    },
                    std::slice::from_ref(last),
                    format!("{}{shift}", self.source(last.span)),
                );
            }
        }
        for term in terms(row).filter(|term| {
            is_value
                && place != Place::Index
                && !term.iter().any(|node| matches!(node.kind, Kind::Infinity))
        }) {
            let Some(start) = term.iter().find(|node| !node.is_infix()) else {
                continue;
            };
            let joint = if matches!(start.kind, Kind::Number(_)) {
                r" \cdot "
            } else {
                " "
            };
            let dot = || made(Kind::Operator(Operator::Cross));
            if !matches!(start.kind, Kind::Number(_)) {
                self.prefix(
                    3,
                    "a factor is missing here",
                    start,
                    "2",
                    vec![made(Kind::Number("2".into()))],
                );
                self.edits.extend((place != Place::Exponent).then(|| Edit {
                    span: Span::new(start.span.start, start.span.start),
                    new: r"\frac{1}{2}".to_owned(),
                    label: "a factor is missing here",
                    rank: 4,
                    changes: vec![(
                        start.span,
                        Change::Text(r"\frac12".to_owned(), vec![start.clone()]),
                    )],
                }));
            }
            for (letter, source, is_scarce) in self.letters.clone() {
                self.prefix(
                    if is_scarce { 3 } else { 5 },
                    "a factor is missing here",
                    start,
                    &format!("{source}{joint}"),
                    vec![letter, dot()],
                );
            }
            if term.len() < row.len() && term[0].is_infix() && term.len() <= 3 {
                self.push(
                    4,
                    "this term",
                    span_of(term),
                    "",
                    span_of(term),
                    Change::Nodes(Vec::new()),
                );
            }
        }
        for (position, node) in row.iter().enumerate() {
            self.node(row, position, place);
            let is_big = matches!(node.kind, Kind::Big(_))
                || node.subscript.is_some() && node.bracketed().is_some()
                || matches!(node.kind, Kind::Fence(..));
            for inner in node.rows() {
                let is = |script: &Option<Row>| {
                    script
                        .as_ref()
                        .is_some_and(|script| Row::ptr_eq(script, inner))
                };
                match (is(&node.subscript), is(&node.superscript)) {
                    (true, _) | (_, true) if is_big => self.row(inner, Place::Bound),
                    (true, _) if inner.iter().any(|node| node.operator().is_some()) => {
                        self.row(inner, Place::Index)
                    }
                    (true, _) => {}
                    (_, true) => self.row(inner, Place::Exponent),
                    _ => self.row(
                        inner,
                        if place == Place::Exponent {
                            place
                        } else {
                            Place::Inside
                        },
                    ),
                }
            }
        }
    }

    fn node(&mut self, row: &[Node], position: usize, place: Place) {
        let (node, only) = (&row[position], &row[position..=position]);
        let (previous, next) = (
            position.checked_sub(1).map(|position| &row[position]),
            row.get(position + 1),
        );
        let is_factor = [previous, next]
            .into_iter()
            .flatten()
            .any(|beside| !beside.is_infix() && !beside.is_separator());
        let (source, core) = (
            self.source(node.span).to_owned(),
            self.source(node.core).to_owned(),
        );
        match &node.kind {
            Kind::Operator(Operator::Plus) => {
                self.recore(0, "this sign", node, "-", Kind::Operator(Operator::Minus))
            }
            Kind::Operator(Operator::Minus) if previous.is_none() => {
                self.remove(0, "this sign", node)
            }
            Kind::Operator(Operator::Minus) => {
                self.recore(0, "this sign", node, "+", Kind::Operator(Operator::Plus))
            }
            Kind::Number(digits) => self.number(node, digits, is_factor, place),
            Kind::Letter(letter)
                if &*letter.name != "d"
                    && previous.is_none_or(|previous| previous.letter() != Some("d"))
                    && next.is_none_or(|next| next.relation().is_none()) =>
            {
                for (other, typed, is_scarce) in
                    self.letters.clone().into_iter().filter(|(other, ..)| {
                        other.letter() != node.letter()
                            || other.subscript.as_deref().map(spelling)
                                != node.subscript.as_deref().map(spelling)
                    })
                {
                    let power = node.superscript.as_ref().map_or(String::new(), |script| {
                        format!("^{}", braced(self.source(span_of(script))))
                    });
                    let changed = Node {
                        superscript: node.superscript.clone(),
                        ..other
                    };
                    self.push(
                        if is_scarce || changed.letter() == node.letter() {
                            2
                        } else {
                            4
                        },
                        "this letter",
                        node.span,
                        &(typed + &power),
                        node.span,
                        Change::Nodes(vec![changed]),
                    );
                }
                if is_factor {
                    self.remove(2, "this letter is stray", node);
                }
            }
            Kind::Word(word) => {
                let pairs = [
                    ("sin", "cos"),
                    ("sinh", "cosh"),
                    ("tan", "cot"),
                    ("max", "min"),
                    ("Re", "Im"),
                ];
                for (_, twin) in pairs
                    .into_iter()
                    .flat_map(|(a, b)| [(a, b), (b, a)])
                    .filter(|(own, _)| *own == &**word)
                {
                    self.recore(
                        2,
                        "this function",
                        node,
                        &core.replace(&**word, twin),
                        Kind::Word(twin.into()),
                    );
                }
            }
            Kind::Fraction(top, bottom) if node.is_bare() => {
                let (top, bottom) = (self.source(span_of(top)), self.source(span_of(bottom)));
                let flipped = format!(r"\frac{{{bottom}}}{{{top}}}");
                self.rewrite(3, "this fraction", only, flipped);
                if is_factor && source.len() < 14 {
                    self.remove(3, "this factor", node);
                }
            }
            Kind::Root(None, radicand) if node.is_bare() => {
                let radicand = self.source(span_of(radicand));
                self.rewrite(
                    3,
                    "this root",
                    only,
                    if is_factor && radicand.contains(['+', '-']) {
                        format!("({radicand})")
                    } else {
                        radicand.to_owned()
                    },
                );
            }
            Kind::Group(Bracket::Round | Bracket::Square, _, inner)
                if node.is_bare() && !inner.is_empty() =>
            {
                self.brackets(row, position, inner)
            }
            _ => {}
        }
        let is_operand = matches!(
            node.kind,
            Kind::Letter(_) | Kind::Number(_) | Kind::Fraction(..) | Kind::Group(..)
        ) && node.letter() != Some("d");
        if !is_operand || matches!(place, Place::Index | Place::Bound) {
            return;
        }
        if node.superscript.is_none() {
            self.push(
                3,
                "a root is missing here",
                node.span,
                &format!(r"\sqrt{{{source}}}"),
                node.span,
                Change::Nodes(vec![Node::new(Kind::Root(None, only.into()), node.span)]),
            );
        }
        let is_base = node.letter().is_some() || node.bracketed().is_some();
        match node.superscript.as_deref().map(spelling).as_deref() {
            None if is_base => {
                for (rank, script) in [(2, "^2"), (4, "^{-1}")]
                    .into_iter()
                    .chain(self.has_matrices.then_some((1, r"^\top")))
                {
                    let raised = Node {
                        superscript: parse(&format!("x{script}"))[0].superscript.clone(),
                        ..node.clone()
                    };
                    self.push(
                        rank,
                        if rank == 1 {
                            "a transpose is missing here"
                        } else {
                            "an exponent is missing here"
                        },
                        node.span,
                        &format!("{source}{script}"),
                        node.span,
                        Change::Nodes(vec![raised]),
                    );
                }
            }
            Some(script) if node.subscript.is_none() && node.primes == 0 && script.len() < 10 => {
                let is_transpose = ["T", "Transpose"].contains(&script);
                self.push(
                    if is_transpose { 1 } else { 2 },
                    if is_transpose {
                        "this transpose"
                    } else {
                        "this exponent"
                    },
                    node.span,
                    &core,
                    node.span,
                    Change::Nodes(vec![Node {
                        superscript: None,
                        ..node.clone()
                    }]),
                );
                if script == "-1" && self.has_matrices {
                    self.rewrite(
                        1,
                        "a transpose is missing here",
                        only,
                        format!(r"{core}^{{-\top}}"),
                    );
                }
            }
            _ => {}
        }
        if let Some(next) = next.filter(|next| {
            matches!(
                next.kind,
                Kind::Letter(_) | Kind::Fraction(..) | Kind::Group(..)
            )
        }) {
            if self.has_matrices {
                self.push(
                    2,
                    "the order of these factors",
                    node.span.join(next.span),
                    &format!("{} {source}", self.source(next.span)),
                    node.span.join(next.span),
                    Change::Nodes(vec![next.clone(), node.clone()]),
                );
            }
            for (sign, operator) in [("+ ", Operator::Plus), ("- ", Operator::Minus)]
                .into_iter()
                .filter(|_| next.letter().is_none() && node.letter().is_none())
            {
                self.prefix(
                    4,
                    "an operator is missing here",
                    next,
                    sign,
                    vec![Node::new(Kind::Operator(operator), Span::default())],
                );
            }
        }
    }

    fn number(&mut self, node: &Node, digits: &str, is_factor: bool, place: Place) {
        let label = match place {
            Place::Exponent => "this exponent",
            Place::Bound => "this bound",
            _ => "this number",
        };
        if let Ok(value) = digits.parse::<i32>().map(i64::from) {
            let near = [
                value - 1,
                value + 1,
                2 * value,
                if value % 2 == 0 { value / 2 } else { value },
            ]
            .map(|other| (1, other));
            let mut seen = vec![value];
            for (rank, other) in near.into_iter().chain(
                (0..=12)
                    .chain([value * value, value - 2, value + 2])
                    .map(|other| (4, other)),
            ) {
                if other >= 0
                    && !seen.contains(&other)
                    && !(is_factor && other < 2)
                    && (other > 0 || place == Place::Bound)
                {
                    seen.push(other);
                    self.recore(
                        rank,
                        label,
                        node,
                        &other.to_string(),
                        Kind::Number(other.to_string().into()),
                    );
                }
            }
        }
        if is_factor {
            self.remove(1, label, node);
        }
        for (letter, source, is_scarce) in self
            .letters
            .clone()
            .into_iter()
            .filter(|(letter, ..)| letter.is_bare())
        {
            // An exponent is often left as it was in a special case: 2 for `q`, or 1 for the `N` factors of a product.
            let is_likely = place == Place::Exponent
                && ["1", "2"].contains(&digits)
                && self
                    .exponents
                    .iter()
                    .any(|name| Some(name.as_str()) == letter.letter());
            if is_scarce || is_likely {
                self.recore(
                    if is_likely { u8::from(!is_scarce) } else { 3 },
                    label,
                    node,
                    &source,
                    letter.kind,
                );
            }
        }
    }

    /// Moves a closing bracket past one factor or one term.
    fn brackets(&mut self, row: &[Node], position: usize, inner: &[Node]) {
        let (node, content) = (&row[position], span_of(inner));
        let (open, close) = (
            self.text[node.span.start..content.start].to_owned(),
            self.text[content.end..node.span.end].to_owned(),
        );
        let last_term = terms(inner).last().map_or(0, <[Node]>::len);
        for moved in [1, last_term]
            .into_iter()
            .filter(|moved| *moved < inner.len() && !inner[inner.len() - moved - 1].is_infix())
        {
            let (kept, out) = inner.split_at(inner.len() - moved);
            self.rewrite(
                3,
                "this bracket",
                &row[position..=position],
                format!(
                    "{open}{}{close} {}",
                    self.source(span_of(kept)),
                    self.source(span_of(out))
                ),
            );
        }
        let following = &row[position + 1..];
        for taken in [1, terms(following).next().map_or(0, <[Node]>::len)]
            .into_iter()
            .filter(|taken| {
                (1..=following.len()).contains(taken) && !following[taken - 1].is_infix()
            })
        {
            let moved = self.source(span_of(&following[..taken]));
            self.rewrite(
                3,
                "this bracket",
                &row[position..=position + taken],
                format!("{open}{} {moved}{close}", self.source(content)),
            );
        }
    }

    /// The same stray letter after several functions, as in `\sin iA ... \sin iB`.
    fn repeated_strays(&mut self, side: &[Node]) {
        let mut strays: Vec<&Node> = Vec::new();
        walk(side, &mut |row| {
            strays.extend(
                row.windows(3)
                    .filter(|run| {
                        run[0].word().is_some()
                            && run[1].is_bare()
                            && run[1].letter().is_some()
                            && run[2].letter().is_some()
                    })
                    .map(|run| &run[1]),
            )
        });
        strays.sort_by_key(|node| node.span);
        if let [first, .., last] = strays.as_slice()
            && strays.iter().all(|node| node.letter() == first.letter())
        {
            let new = strays
                .windows(2)
                .map(|pair| &self.text[pair[0].span.end..pair[1].span.start])
                .collect();
            let changes = strays
                .iter()
                .map(|node| (node.span, Change::Nodes(Vec::new())))
                .collect();
            self.edits.push(Edit {
                span: first.span.join(last.span),
                new,
                label: "this letter is stray, each time",
                rank: 2,
                changes,
            });
        }
    }

    /// Edits that the known discrepancy suggests.
    fn whole(&mut self, side: &[Node], factor: Option<&Expr>, term: Option<&Expr>) {
        let source = self.source(span_of(side)).to_owned();
        let is_product = terms(side).count() == 1 && !side[0].is_infix();
        let is_numeric = !source.contains(char::is_alphabetic)
            || source.starts_with(r"\frac") && self.letters.is_empty();
        let value = is_numeric
            && matches!(
                side,
                [Node {
                    kind: Kind::Number(_) | Kind::Fraction(..),
                    ..
                }]
            );
        if let Some(factor) =
            factor.filter(|factor| is_product && !value && *factor.head() != Head::Add)
        {
            let joint = if matches!(side[0].kind, Kind::Number(_) | Kind::Fraction(..)) {
                r" \cdot "
            } else {
                " "
            };
            let prefix = format!("{}{joint}", factor.latex());
            self.prefix(
                3,
                "a factor is missing here",
                &side[0],
                &prefix,
                parse(&prefix).to_vec(),
            );
        }
        if let Some(term) = term.filter(|_| {
            !value
                && !side
                    .iter()
                    .any(|node| matches!(node.kind, Kind::Big(Big::Limit)))
        }) {
            let (last, added) = (
                &side[side.len() - 1],
                format!(" + {}", term.latex()).replace("+ -", "- "),
            );
            let change = Change::Nodes([std::slice::from_ref(last), &parse(&added)].concat());
            self.push(
                6,
                "a term is missing here",
                Span::new(last.span.end, last.span.end),
                &added,
                last.span,
                change,
            );
        }
    }
}
