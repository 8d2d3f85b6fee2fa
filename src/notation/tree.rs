//! The syntax tree.

use std::sync::Arc;

use crate::span::Span;

/// Things written side by side.
pub type Row = Arc<[Node]>;

/// One thing on the page, with its scripts.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// The thing without its scripts.
    pub core: Span,
    pub span: Span,
    pub subscript: Option<Row>,
    pub superscript: Option<Row>,
    pub primes: u8,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Digits, with a point or commas as written.
    Number(Arc<str>),
    Letter(Letter),
    /// An upright word: `\sin`, `\operatorname{tr}`, `\text{const}`.
    Word(Arc<str>),
    /// Prose.
    Text(Arc<str>),
    Operator(Operator),
    Relation(Relation),
    Arrow(Arrow),
    Big(Big),
    Group(Bracket, Bracket, Row),
    Fraction(Row, Row),
    Binomial(Row, Row),
    Root(Option<Row>, Row),
    /// An accent over more than a letter.
    Accent(&'static str, Row),
    Grid(Vec<Vec<Row>>),
    Cases(Vec<Vec<Row>>),
    /// A bracket or bar before pairing. Afterwards only bars remain: separators and evaluation bars.
    Fence(Bracket, Facing),
    Infinity,
    Partial,
    Nabla,
    Dots,
    Comma,
    Semicolon,
    Colon,
    Period,
    Or,
    And,
    /// A space wide enough to separate formulas.
    Gap,
    Align,
    RowBreak,
    Error(Fault),
}

/// A letter with its accents and font, spelt as in `λ` or `\hat{\mathbf{x}}`.
#[derive(Clone, Debug)]
pub struct Letter {
    pub name: Arc<str>,
    pub is_upright: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    PlusMinus,
    MinusPlus,
    Dot,
    Cross,
    Star,
    Slash,
    Divide,
    Kronecker,
    Hadamard,
    Modulo,
    Factorial,
    Percent,
    Circle,
    Transpose,
    Dagger,
    Prime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Identical,
    Defines,
    Approximate,
    Proportional,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Unequal,
    In,
    Distributed,
    Tends,
    /// Tends from below.
    Rises,
    /// Tends from above.
    Falls,
    /// `A \succ 0`: positive definite.
    Succeeds,
    /// A relation that is never judged, such as `\ll` or `\subset`.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arrow {
    Equivalent,
    Implies,
    Follows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Big {
    Sum,
    Product,
    /// That many integral signs.
    Integral(u8),
    Limit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
    Angle,
    Floor,
    Ceiling,
    Bar,
    DoubleBar,
    /// TeX's braces, and `\left.`.
    Invisible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Opens,
    Closes,
    Either,
}

/// Why a piece of a formula cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    UnknownCommand(Arc<str>),
    /// Brackets that do not pair up.
    Unbalanced(Arc<str>),
    Other(Arc<str>),
}

impl Node {
    pub fn new(kind: Kind, span: Span) -> Node {
        Node {
            kind,
            core: span,
            span,
            subscript: None,
            superscript: None,
            primes: 0,
        }
    }

    pub fn is_bare(&self) -> bool {
        self.subscript.is_none() && self.superscript.is_none() && self.primes == 0
    }

    pub fn letter(&self) -> Option<&str> {
        match &self.kind {
            Kind::Letter(letter) => Some(&letter.name),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn operator(&self) -> Option<Operator> {
        match self.kind {
            Kind::Operator(operator) => Some(operator),
            _ => None,
        }
    }

    pub fn relation(&self) -> Option<Relation> {
        match self.kind {
            Kind::Relation(relation) => Some(relation),
            _ => None,
        }
    }

    /// The content of round, square or curly brackets, or of braces.
    pub fn bracketed(&self) -> Option<&Row> {
        match &self.kind {
            Kind::Group(
                Bracket::Round | Bracket::Square | Bracket::Curly | Bracket::Invisible,
                close,
                row,
            ) => (*close != Bracket::Bar).then_some(row),
            _ => None,
        }
    }

    /// Whether an operand must follow.
    pub fn is_infix(&self) -> bool {
        match self.kind {
            Kind::Operator(operator) => {
                !matches!(operator, Operator::Factorial | Operator::Percent)
            }
            Kind::Relation(_) | Kind::Arrow(_) => true,
            _ => false,
        }
    }

    /// Whether it parts the arguments of a function.
    pub fn is_separator(&self) -> bool {
        matches!(self.kind, Kind::Comma | Kind::Semicolon | Kind::Fence(..))
            && self.subscript.is_none()
    }

    /// The rows inside, scripts last.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        let (first, second, grid): (_, _, &[Vec<Row>]) = match &self.kind {
            Kind::Group(_, _, row) | Kind::Accent(_, row) => (Some(row), None, &[]),
            Kind::Fraction(top, bottom) | Kind::Binomial(top, bottom) => {
                (Some(top), Some(bottom), &[])
            }
            Kind::Root(degree, row) => (Some(row), degree.as_ref(), &[]),
            Kind::Grid(grid) | Kind::Cases(grid) => (None, None, grid),
            _ => (None, None, &[]),
        };
        first
            .into_iter()
            .chain(second)
            .chain(grid.iter().flatten())
            .chain(&self.subscript)
            .chain(&self.superscript)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        let (first, second, grid): (_, _, &mut [Vec<Row>]) = match &mut self.kind {
            Kind::Group(_, _, row) | Kind::Accent(_, row) => (Some(row), None, &mut []),
            Kind::Fraction(top, bottom) | Kind::Binomial(top, bottom) => {
                (Some(top), Some(bottom), &mut [])
            }
            Kind::Root(degree, row) => (Some(row), degree.as_mut(), &mut []),
            Kind::Grid(grid) | Kind::Cases(grid) => (None, None, grid),
            _ => (None, None, &mut []),
        };
        let inside = first
            .into_iter()
            .chain(second)
            .chain(grid.iter_mut().flatten());
        inside
            .chain(&mut self.subscript)
            .chain(&mut self.superscript)
    }
}

impl Relation {
    pub fn latex(self) -> &'static str {
        match self {
            Relation::Equal => "=",
            Relation::Identical => r"\equiv",
            Relation::Defines => ":=",
            Relation::Approximate => r"\approx",
            Relation::Proportional => r"\propto",
            Relation::Less => "<",
            Relation::LessOrEqual => r"\le",
            Relation::Greater => ">",
            Relation::GreaterOrEqual => r"\ge",
            Relation::Unequal => r"\ne",
            Relation::In => r"\in",
            Relation::Distributed => r"\sim",
            Relation::Tends | Relation::Rises | Relation::Falls => r"\to",
            Relation::Succeeds => r"\succ",
            Relation::Other => r"\bowtie",
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(
            self,
            Relation::Equal | Relation::Identical | Relation::Defines
        )
    }

    pub fn is_inequality(self) -> bool {
        use Relation::*;
        matches!(
            self,
            Less | LessOrEqual | Greater | GreaterOrEqual | Unequal
        )
    }

    /// Whether a sign of this kind makes a step.
    pub fn is_step(self) -> bool {
        self.is_equality()
            || self.is_inequality()
            || matches!(self, Relation::Approximate | Relation::Proportional)
    }
}

impl Arrow {
    pub fn latex(self) -> &'static str {
        match self {
            Arrow::Equivalent => r"\iff",
            Arrow::Implies => r"\implies",
            Arrow::Follows => r"\impliedby",
        }
    }
}

pub fn span_of(row: &[Node]) -> Span {
    row.first()
        .zip(row.last())
        .map(|(first, last)| first.span.join(last.span))
        .unwrap_or_default()
}

/// Visits a row and every row inside it.
pub fn walk<'a>(row: &'a [Node], visit: &mut impl FnMut(&'a [Node])) {
    visit(row);
    row.iter()
        .flat_map(Node::rows)
        .for_each(|inner| walk(inner, visit));
}

/// A spelling that is the same for rows that look the same. It serves as a name for what has no other meaning.
pub fn spelling(row: &[Node]) -> String {
    let mut text = String::new();
    for node in row {
        match &node.kind {
            Kind::Number(plain) | Kind::Letter(Letter { name: plain, .. }) => text.push_str(plain),
            Kind::Word(word) | Kind::Text(word) => text.push_str(word),
            Kind::Operator(Operator::Plus) => text.push('+'),
            Kind::Operator(Operator::Minus) => text.push('-'),
            Kind::Operator(Operator::Star) => text.push('*'),
            Kind::Operator(Operator::Dot) => text.push('·'),
            Kind::Operator(Operator::Slash) => text.push('/'),
            Kind::Operator(operator) => text += &format!("{operator:?}"),
            Kind::Relation(relation) => text.push_str(relation.latex()),
            Kind::Comma | Kind::Semicolon => text.push(','),
            Kind::Fence(..) => text.push('|'),
            Kind::Infinity => text.push('∞'),
            Kind::Dots => text.push('…'),
            Kind::Group(Bracket::Bar | Bracket::DoubleBar, _, row) => {
                text += &format!("|{}|", spelling(row))
            }
            Kind::Group(_, _, row) => text += &format!("({})", spelling(row)),
            Kind::Fraction(top, bottom) => {
                text += &format!("({})/({})", spelling(top), spelling(bottom))
            }
            Kind::Accent(accent, row) => text += &format!("\\{accent}{{{}}}", spelling(row)),
            Kind::Error(Fault::UnknownCommand(command)) => text.push_str(command),
            Kind::Gap | Kind::Align | Kind::RowBreak => {}
            Kind::Big(big) => text += &format!("{big:?}"),
            other => {
                text += &format!("{:?}", std::mem::discriminant(other));
                node.rows()
                    .for_each(|row| text += &format!("{{{}}}", spelling(row)));
            }
        }
        text.extend(std::iter::repeat_n('\'', node.primes.into()));
        for (mark, script) in [('_', &node.subscript), ('^', &node.superscript)] {
            if let Some(script) = script {
                text += &format!("{mark}{{{}}}", spelling(script));
            }
        }
    }
    text
}

impl Relation {
    pub fn comparator(self) -> crate::core::Comparator {
        use crate::core::Comparator as C;
        match self {
            Relation::Less => C::Less,
            Relation::LessOrEqual => C::LessOrEqual,
            Relation::Greater => C::Greater,
            Relation::GreaterOrEqual => C::GreaterOrEqual,
            Relation::Unequal => C::Unequal,
            _ => C::Equal,
        }
    }
}
