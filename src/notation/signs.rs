//! The operators, relations, arrows and brackets of the tree, and how each looks.

pub(super) use crate::core::Arrow;
use crate::core::Comparator;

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
    /// The remainder, as in `7 mod 3 = 1`.
    Modulo,
    /// What qualifies a whole congruence, as in `7 ≡ 1 (mod 3)`.
    Modulus,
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
    /// `A ≻ 0`: positive definite.
    Succeeds,
    /// An equation that is demanded or asked, with `!` or `?` over its sign.
    Posed,
    /// A relation that is never judged, such as `≪` or `⊂`, by its glyph.
    Other(char),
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
    /// Groups in the source and leaves no mark on the page.
    Invisible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Opens,
    Closes,
    Either,
}

impl Operator {
    pub fn is_product(self) -> bool {
        matches!(self, Operator::Dot | Operator::Cross)
    }

    pub fn glyphs(self) -> &'static str {
        match self {
            Operator::Plus => "+",
            Operator::Minus => "-",
            Operator::PlusMinus => "±",
            Operator::MinusPlus => "∓",
            Operator::Dot => "·",
            Operator::Cross => "×",
            Operator::Star => "*",
            Operator::Slash => "/",
            Operator::Divide => "÷",
            Operator::Kronecker => "⊗",
            Operator::Hadamard => "⊙",
            Operator::Modulo => " mod ",
            Operator::Modulus => " (mod) ",
            Operator::Factorial => "!",
            Operator::Percent => "%",
            Operator::Circle => "∘",
            Operator::Transpose => "⊤",
            Operator::Dagger => "†",
            Operator::Prime => "′",
        }
    }
}

impl Relation {
    pub fn is_equality(self) -> bool {
        use Relation::*;
        matches!(self, Equal | Identical | Defines | Posed)
    }

    pub fn is_inequality(self) -> bool {
        use Relation::*;
        matches!(
            self,
            Less | LessOrEqual | Greater | GreaterOrEqual | Unequal
        )
    }

    pub fn comparator(self) -> Option<Comparator> {
        Some(match self {
            Relation::Less => Comparator::Less,
            Relation::LessOrEqual => Comparator::LessOrEqual,
            Relation::Greater => Comparator::Greater,
            Relation::GreaterOrEqual => Comparator::GreaterOrEqual,
            Relation::Unequal => Comparator::Unequal,
            _ if self.is_equality() => Comparator::Equal,
            _ => return None,
        })
    }

    /// Whether a sign of this kind makes a step.
    pub fn is_step(self) -> bool {
        self.is_equality()
            || self.is_inequality()
            || matches!(self, Relation::Approximate | Relation::Proportional)
    }

    pub fn glyph(self) -> char {
        match self {
            Relation::Equal => '=',
            Relation::Identical => '≡',
            Relation::Defines => '≔',
            Relation::Approximate => '≈',
            Relation::Proportional => '∝',
            Relation::Less => '<',
            Relation::LessOrEqual => '≤',
            Relation::Greater => '>',
            Relation::GreaterOrEqual => '≥',
            Relation::Unequal => '≠',
            Relation::In => '∈',
            Relation::Distributed => '∼',
            Relation::Tends => '→',
            Relation::Rises => '↗',
            Relation::Falls => '↘',
            Relation::Succeeds => '≻',
            Relation::Posed => '≟',
            Relation::Other(glyph) => glyph,
        }
    }
}

impl Arrow {
    pub fn glyph(self) -> char {
        match self {
            Arrow::Equivalent => '⇔',
            Arrow::Implies => '⇒',
            Arrow::Follows => '⇐',
        }
    }
}

impl Bracket {
    pub fn is_bar(self) -> bool {
        matches!(self, Bracket::Bar | Bracket::DoubleBar)
    }

    /// The opening and the closing glyph.
    pub fn glyphs(self) -> [&'static str; 2] {
        match self {
            Bracket::Round => ["(", ")"],
            Bracket::Square => ["[", "]"],
            Bracket::Curly => ["{", "}"],
            Bracket::Angle => ["⟨", "⟩"],
            Bracket::Floor => ["⌊", "⌋"],
            Bracket::Ceiling => ["⌈", "⌉"],
            Bracket::Bar => ["|", "|"],
            Bracket::DoubleBar => ["‖", "‖"],
            Bracket::Invisible => ["", ""],
        }
    }
}
