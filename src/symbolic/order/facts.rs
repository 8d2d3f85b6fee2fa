//! What a normaliser learns from the premises.
//!
//! A premise from which nothing is learnt can only cost a proof.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sign;
use crate::core::{
    Builtin, Comparator, Domain, Expr, Head, Kind, Purpose, Sort, Symbol, Universal,
};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, int};

#[derive(Default)]
pub struct Facts {
    pub(super) inequalities: Vec<Inequality>,
    /// The signs of bases that have been asked for.
    pub(super) signs: FxHashMap<Expr, Sign>,
    pub(in crate::symbolic) is_real: FxHashMap<Expr, bool>,
    /// Kernels that an assumed equation expresses by others.
    solutions: FxHashMap<Expr, Polynomial>,
    /// Values that are not zero, as they are written. They may be matrices, which are then invertible.
    pub(super) divisors: Vec<Expr>,
    /// The bases that are not zero, found among the first `factorised_divisors` divisors.
    pub(super) nonzero: FxHashSet<Expr>,
    pub(super) factorised_divisors: usize,
    met: FxHashSet<Expr>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Inequality {
    pub excess: Polynomial,
    pub sign: Sign,
    /// The bound variable whose range this describes. The range may be empty, so it says nothing
    /// of a value without that variable.
    pub scope: Option<Symbol>,
}

impl Facts {
    pub fn solution_for(&self, kernel: &Expr) -> Option<&Polynomial> {
        self.solutions.get(kernel)
    }
}

impl Normaliser<'_> {
    /// What is known not to be zero or, for a matrix, to be invertible.
    pub fn divisors(&self) -> Vec<Expr> {
        self.facts.divisors.clone()
    }

    pub(in crate::symbolic) fn learn(&mut self) {
        let premises = self.premises;
        let conditions: Vec<&Expr> = premises
            .conditions
            .iter()
            .flat_map(Expr::conjuncts)
            .collect();
        conditions
            .iter()
            .for_each(|condition| self.learn_inequality(condition));
        let mut has_solved = false;
        for condition in &conditions {
            if let (Head::Compare(Comparator::Equal), [a, b]) = condition.parts() {
                has_solved |= self.learn_equation(&(a - b)).is_some();
            }
        }
        if has_solved {
            conditions
                .iter()
                .for_each(|condition| self.learn_inequality(condition));
        }
        for expr in self.defined.clone() {
            self.learn_from_value_of(&expr);
        }
        // What was normalised before a fact was known may look different now.
        self.done.retain(|expr, _| expr.as_symbol().is_some());
        self.has_open_process = false;
    }

    fn learn_inequality(&mut self, condition: &Expr) {
        let (Head::Compare(comparator), [a, b]) = condition.parts() else {
            return;
        };
        let (larger, smaller, sign) = match comparator {
            Comparator::Greater => (a, b, Sign::Positive),
            Comparator::Less => (b, a, Sign::Positive),
            Comparator::GreaterOrEqual => (a, b, Sign::NotNegative),
            Comparator::LessOrEqual => (b, a, Sign::NotNegative),
            Comparator::Equal => return,
            // Unequal matrices may have a singular difference.
            Comparator::Unequal
                if self.involves_ordered(condition)
                    && self
                        .normal(&(a - b))
                        .is_none_or(|difference| difference.has_ordered()) =>
            {
                return;
            }
            Comparator::Unequal => return self.facts.divisors.push(a - b),
        };
        self.add_inequality(&(larger - smaller), sign, None);
        // `|x| < c` gives `-c < x < c`.
        if let (Head::Call(Builtin::Abs), [inner]) = smaller.parts()
            && self.is_real(inner)
        {
            self.add_inequality(&(larger - inner), sign, None);
            self.add_inequality(&(larger + inner), sign, None);
        }
    }

    pub(in crate::symbolic) fn add_inequality(
        &mut self,
        excess: &Expr,
        sign: Sign,
        scope: Option<&Symbol>,
    ) {
        let Some(excess) = self.normal(excess) else {
            return;
        };
        if excess.as_number().is_some() || excess.has_ordered() {
            return;
        }
        // A positive whole number is at least 1.
        let (excess, sign) = if sign == Sign::Positive && excess.is_whole() {
            (excess.plus_number(-1), Sign::NotNegative)
        } else {
            (excess, sign)
        };
        let scope = scope.cloned();
        let inequality = Inequality {
            excess,
            sign,
            scope,
        };
        if !self.facts.inequalities.contains(&inequality) {
            self.facts.inequalities.push(inequality);
            self.facts.signs.retain(|_, known| *known == Sign::Positive);
        }
    }

    /// Solves for a kernel that stands alone in one term and occurs in no other.
    fn learn_equation(&mut self, difference: &Expr) -> Option<()> {
        let difference = self
            .normal(difference)
            .filter(|difference| !difference.has_ordered())?;
        let (kernel, value) = difference
            .terms()
            .iter()
            .find_map(|(monomial, coefficient)| solved_for(&difference, monomial, coefficient))?;
        self.facts.solutions.insert(kernel.clone(), value);
        self.done.clear();
        let mentions_kernel = |value: &Polynomial| value.any_part(|part| part.contains(&kernel));
        let mut outdated: Vec<_> = self
            .facts
            .solutions
            .iter()
            .filter(|(_, value)| mentions_kernel(value))
            .map(|(own, value)| (own.clone(), value.to_expr()))
            .collect();
        outdated.sort();
        for (own, value) in outdated {
            let value = self.normal(&value)?;
            self.facts.solutions.insert(own, value);
            self.done.clear();
        }
        Some(())
    }

    /// Whether a fact might speak of the symbol, which then cannot serve as a bound variable.
    pub(in crate::symbolic) fn is_constrained(&self, symbol: &Symbol) -> bool {
        let constrains = |expr: &Expr| {
            let mut is_found = false;
            expr.visit(&mut |part| {
                is_found |= part.as_symbol() == Some(symbol);
                !part.is_probability() && part.depends_on(symbol)
            });
            is_found
        };
        let is_in_inequality = |inequality: &Inequality| inequality.excess.any_part(constrains);
        let is_guessed = self.premises.domain != Domain::Any;
        self.premises
            .conditions
            .iter()
            .any(|condition| condition.depends_on(symbol))
            || self.facts.divisors.iter().any(constrains)
            || (!is_guessed && self.facts.inequalities.iter().any(is_in_inequality))
    }

    /// Notes what its kind, the domain, and the conditions on its whole family say of a symbol or a function value.
    pub(in crate::symbolic) fn meet(&mut self, kernel: &Expr) {
        if !self.facts.met.insert(kernel.clone()) {
            return;
        }
        let symbol = match kernel.head() {
            Head::Symbol(symbol) => symbol,
            Head::Apply(function, derivatives) if derivatives.is_empty() => function,
            _ => return,
        };
        let domain = self.domain_of(symbol, kernel);
        if domain != Domain::Any {
            self.add_inequality(kernel, Sign::Positive, None);
        }
        if domain == Domain::UnitInterval
            && kernel.as_symbol().is_some()
            && symbol.sort() == Sort::Real
        {
            self.add_inequality(&(int(1) - kernel), Sign::Positive, None);
        }
        for universal in &self.premises.universal {
            if let Some(instance) = instance_for(universal, kernel) {
                instance
                    .conjuncts()
                    .iter()
                    .for_each(|condition| self.learn_inequality(condition));
            }
        }
    }

    fn domain_of(&self, symbol: &Symbol, kernel: &Expr) -> Domain {
        let premises = self.premises;
        if matches!(
            symbol.kind(),
            Kind::Positive | Kind::Dimension | Kind::Density
        ) {
            return Domain::Positive;
        }
        if premises.domain == Domain::Any {
            return Domain::Any;
        }
        let is_side = |part: &Expr| {
            matches!(part.head(), Head::Compare(_))
                && part.args().iter().any(|side| side.head() == kernel.head())
        };
        let universal = premises
            .universal
            .iter()
            .map(|universal| &universal.condition);
        let is_stated = premises
            .conditions
            .iter()
            .chain(universal)
            .any(|condition| condition.any(is_side));
        if is_stated || symbol.purpose() == Some(Purpose::Bound) || symbol.sort() == Sort::Complex {
            Domain::Any
        } else {
            premises.domain
        }
    }
}

/// The kernel of this term and its value, where the polynomial is zero.
fn solved_for(
    zero: &Polynomial,
    monomial: &Monomial,
    coefficient: &Rational,
) -> Option<(Expr, Polynomial)> {
    let kernel = monomial.as_kernel()?;
    let value = Polynomial::kernel(kernel.clone()).minus(&zero.scaled(&coefficient.reciprocal()?));
    let keeps_its_type = match kernel.head() {
        Head::Symbol(symbol) if symbol.sort() == Sort::Integer => {
            *symbol.kind() == Kind::Scalar && value.is_whole()
        }
        Head::Symbol(_) | Head::Apply(..) | Head::Sum(_) | Head::Expectation => true,
        _ => false,
    };
    (keeps_its_type && !value.any_part(|part| part.contains(kernel)))
        .then(|| (kernel.clone(), value))
}

/// The condition at the indices of a member of a family, if it names that family at plain indices.
fn instance_for(universal: &Universal, member: &Expr) -> Option<Expr> {
    let Universal { indices, condition } = universal;
    if !member.is_indexed() {
        return None;
    }
    let as_index = |arg: &Expr| {
        arg.as_symbol()
            .filter(|symbol| indices.contains(symbol))
            .cloned()
    };
    let members = condition.find(Expr::is_indexed);
    // With `xₙ₊₁ > xₙ`, each instance would call for the next.
    if !members
        .iter()
        .flat_map(Expr::args)
        .all(|arg| as_index(arg).is_some())
    {
        return None;
    }
    let pattern = members.iter().find(|own| own.head() == member.head())?;
    let values: Vec<_> = pattern
        .args()
        .iter()
        .filter_map(as_index)
        .zip(member.args().iter().cloned())
        .collect();
    let fixes_every_index = indices.iter().all(|index| pattern.depends_on(index));
    (fixes_every_index && pattern.substitute(&values) == *member)
        .then(|| condition.substitute(&values))
}
