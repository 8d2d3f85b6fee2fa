//! Expressions with one meaning: the type, substitution, differentiation, printing and the table of built-ins.

mod build;
mod differentiate;
mod substitute;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Builtin, Name};
pub use differentiate::differentiate;
pub use substitute::isolate;

use crate::notation::Relation;
use crate::rational::Rational;

/// An immutable expression that shares its parts.
///
/// Equality, order and hashing go by a 128-bit fingerprint of the structure, so they take constant time however
/// much is shared, and are the same in every run and on every thread.
#[derive(Clone)]
pub struct Expr(Arc<Data>);

struct Data {
    head: Head,
    args: Vec<Expr>,
    fingerprint: u128,
    /// One bit for each name that occurs, shared between names: a quick way to tell that one does not.
    names: u64,
    size: u32,
}

/// What an expression is. The comments list the arguments; a variable is bound in the first argument alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Number(Rational),
    Pi,
    E,
    I,
    Infinity,
    /// Its indices, if any.
    Symbol(Name),
    Add,
    /// The factors, whose order matters among matrices.
    Mul,
    /// Base, exponent.
    Pow,
    Call(Builtin),
    /// An arbitrary function, differentiated by the arguments at these positions.
    Apply(Name, Vec<u8>),
    /// Term, first index, last index.
    Sum(Name),
    Product(Name),
    /// Integrand, lower end, upper end.
    Integral(Name),
    /// Integrand.
    Over(Name, Region),
    /// Integrand. The variable stays free.
    Antiderivative(Name),
    /// Body, target.
    Limit(Name, Approach),
    /// Body, point: the value there, or the limit where there is none.
    At(Name, Approach),
    /// Body, variable, order.
    Derivative,
    /// Entries or blocks by rows, in that many columns.
    Matrix(usize),
    /// Condition, value, condition, value, ...
    Cases,
    Compare(Relation),
    And,
    Or,
    Expectation,
    /// The variables of an unspecified distribution, of which the first so many are not conditions.
    Probability(Name, usize),
    /// The function that bounds a remainder.
    Order(Bound),
    /// `const`.
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// All real numbers, or all vectors.
    Space,
    PositiveDefinite,
    /// Every value that a variable of an unspecified distribution takes.
    Support,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Approach {
    BothSides,
    FromAbove,
    FromBelow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    BigO,
    LittleO,
    Theta,
    Omega,
}

impl Head {
    pub fn bound_variable(&self) -> Option<&Name> {
        use Head::*;
        match self {
            Sum(name)
            | Product(name)
            | Integral(name)
            | Over(name, _)
            | Limit(name, _)
            | At(name, _) => Some(name),
            _ => None,
        }
    }

    /// The same binder with another variable.
    pub fn binding(&self, name: Name) -> Head {
        match self {
            Head::Sum(_) => Head::Sum(name),
            Head::Product(_) => Head::Product(name),
            Head::Integral(_) => Head::Integral(name),
            Head::Over(_, region) => Head::Over(name, *region),
            Head::Limit(_, approach) => Head::Limit(name, *approach),
            Head::At(_, approach) => Head::At(name, *approach),
            other => other.clone(),
        }
    }
}

impl Expr {
    /// The expression exactly as given; [`Expr::make`] also folds constants.
    pub fn raw(head: Head, args: Vec<Expr>) -> Expr {
        let mut hasher = Fingerprinter::default();
        head.hash(&mut hasher);
        let mut names = match &head {
            Head::Symbol(name) | Head::Antiderivative(name) | Head::Apply(name, _) => name.bit(),
            _ => 0,
        };
        let mut size: u32 = 1;
        for arg in &args {
            hasher.write_u128(arg.0.fingerprint);
            names |= arg.0.names;
            size = size.saturating_add(arg.0.size);
        }
        Expr(Arc::new(Data {
            head,
            args,
            fingerprint: hasher.fingerprint(),
            names,
            size,
        }))
    }

    pub fn head(&self) -> &Head {
        &self.0.head
    }

    pub fn args(&self) -> &[Expr] {
        &self.0.args
    }

    pub fn parts(&self) -> (&Head, &[Expr]) {
        (&self.0.head, &self.0.args)
    }

    pub fn fingerprint(&self) -> u128 {
        self.0.fingerprint
    }

    /// The number of nodes when written out.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub fn as_number(&self) -> Option<&Rational> {
        match self.head() {
            Head::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        self.as_number()?.to_integer()
    }

    /// The name of a symbol without indices.
    pub fn as_name(&self) -> Option<&Name> {
        match self.parts() {
            (Head::Symbol(name), []) => Some(name),
            _ => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.as_integer() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.as_integer() == Some(1)
    }

    /// The sign of `∞` or `-∞`.
    pub fn infinite_sign(&self) -> Option<i8> {
        match self.parts() {
            (Head::Infinity, _) => Some(1),
            (Head::Mul, [factor, infinity]) if *infinity.head() == Head::Infinity => factor
                .as_number()
                .map(|number| if number.is_negative() { -1 } else { 1 }),
            _ => None,
        }
    }

    /// The terms of a sum, or the expression alone.
    pub fn terms(&self) -> &[Expr] {
        if *self.head() == Head::Add {
            self.args()
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The factors of a product, or the expression alone.
    pub fn factors(&self) -> &[Expr] {
        if *self.head() == Head::Mul {
            self.args()
        } else {
            std::slice::from_ref(self)
        }
    }

    /// Visits the parts from the outside in, entering those for which `enter` is true. Large shared parts come once.
    pub fn visit<'a>(&'a self, enter: &mut impl FnMut(&'a Expr) -> bool) {
        fn go<'a>(
            expr: &'a Expr,
            seen: &mut FxHashSet<u128>,
            enter: &mut impl FnMut(&'a Expr) -> bool,
        ) {
            if (expr.size() < 64 || seen.insert(expr.fingerprint())) && enter(expr) {
                expr.args().iter().for_each(|arg| go(arg, seen, enter));
            }
        }
        go(self, &mut FxHashSet::default(), enter);
    }

    pub fn any(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |part| {
            found = found || test(part);
            !found
        });
        found
    }

    /// The distinct parts that pass the test, outermost first.
    pub fn find(&self, test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        self.visit(&mut |part| {
            if test(part) && seen.insert(part.fingerprint()) {
                found.push(part.clone());
            }
            true
        });
        found
    }

    pub fn contains(&self, part: &Expr) -> bool {
        self.0.names & part.0.names == part.0.names && self.any(|candidate| candidate == part)
    }

    pub fn is_constant(&self) -> bool {
        self.0.names == 0
    }

    /// Whether the name occurs free, as a symbol, a family or a function.
    pub fn depends_on(&self, name: &Name) -> bool {
        let mut found = false;
        self.visit(&mut |part| {
            if found || part.0.names & name.bit() == 0 {
                return false;
            }
            match part.head() {
                Head::Symbol(own) | Head::Antiderivative(own) | Head::Apply(own, _)
                    if own == name =>
                {
                    found = true
                }
                head if head.bound_variable() == Some(name) => {
                    found = part.args()[1..].iter().any(|end| end.depends_on(name));
                    return false;
                }
                _ => {}
            }
            true
        });
        found
    }

    /// The free symbols and families, in order of first appearance.
    pub fn free_names(&self) -> Vec<Name> {
        let (mut names, mut seen, mut bound) = (Vec::new(), FxHashSet::default(), Vec::new());
        self.visit(&mut |part| {
            match part.head() {
                Head::Symbol(name) | Head::Antiderivative(name) if seen.insert(name) => {
                    names.push(name.clone())
                }
                head => bound.extend(head.bound_variable()),
            }
            !part.is_constant()
        });
        names.retain(|name| !bound.contains(&name) || self.depends_on(name));
        names
    }

    /// Whether it may jump.
    pub fn is_piecewise(&self) -> bool {
        matches!(
            self.head(),
            Head::Cases
                | Head::Call(
                    Builtin::Floor
                        | Builtin::Sign
                        | Builtin::Delta
                        | Builtin::Argument
                        | Builtin::Gcd
                )
        )
    }

    /// Whether it is an integral, a limit or an infinite series or product.
    pub fn is_infinite_process(&self) -> bool {
        match self.head() {
            Head::Integral(_) | Head::Over(..) | Head::Limit(..) => true,
            Head::Sum(_) | Head::Product(_) | Head::At(..) => self.args()[1..]
                .iter()
                .any(|end| end.infinite_sign().is_some()),
            _ => false,
        }
    }

    /// Whether it is one of a family, such as `x_n`.
    pub fn is_indexed(&self) -> bool {
        matches!(self.parts(), (Head::Symbol(_), [_, ..]))
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.0.fingerprint == other.0.fingerprint
    }
}

impl Eq for Expr {}

impl Ord for Expr {
    fn cmp(&self, other: &Expr) -> std::cmp::Ordering {
        self.0.fingerprint.cmp(&other.0.fingerprint)
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Expr) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(self.0.fingerprint);
    }
}

impl std::fmt::Debug for Expr {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.latex())
    }
}

/// Mixes each word into a 128-bit state by steps that are all one-to-one.
#[derive(Default)]
pub struct Fingerprinter(u128);

impl Fingerprinter {
    pub fn of(value: &impl Hash) -> u128 {
        let mut hasher = Fingerprinter::default();
        value.hash(&mut hasher);
        hasher.fingerprint()
    }

    fn fingerprint(&self) -> u128 {
        self.0
    }
}

impl Hasher for Fingerprinter {
    fn write_u128(&mut self, word: u128) {
        const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mut state = (self.0.rotate_left(23) ^ word).wrapping_add(MULTIPLIER >> 1);
        for _ in 0..2 {
            state = (state ^ (state >> 64)).wrapping_mul(MULTIPLIER);
        }
        self.0 = state ^ (state >> 61);
    }

    fn write_u64(&mut self, word: u64) {
        self.write_u128(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u128(word as u128);
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(15) {
            let mut word = [chunk.len() as u8; 16];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u128(u128::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
