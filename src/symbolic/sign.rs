//! What the assumptions say about signs, and which values are real or whole.

use super::Normaliser;
use super::polynomial::{Monomial, Polynomial, is_compound};
use crate::core::{Builtin, Comparator, Domain, Expr, Head, Purpose, Sort, Universal};
use crate::rational::Rational;

/// What is known of a value wherever it is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Unknown,
    NotNegative,
    Positive,
}

/// How many facts one argument may chain.
const MOST_STEPS: u8 = 2;

impl Normaliser<'_> {
    /// Takes in the conditions of the premises, and what the sides must satisfy to be defined.
    pub(super) fn learn(&mut self, sides: &[Expr]) {
        for condition in &self.premises.conditions {
            self.learn_inequality(condition);
        }
        for condition in &self.premises.conditions {
            if let (Head::Compare(Comparator::Equal), [a, b]) = condition.parts()
                && self.learn_equation(&(a - b)).is_some()
            {
                self.done.clear();
                self.premises
                    .conditions
                    .iter()
                    .for_each(|condition| self.learn_inequality(condition));
            }
        }
        let mut needs = Vec::new();
        for side in sides.iter().filter(|_| !self.premises.is_complex) {
            side.visit(&mut |part| {
                match part.parts() {
                    (Head::Call(Builtin::Ln), [inner]) => needs.push((inner, Sign::Positive)),
                    (Head::Pow, [base, exponent]) if is_even_root(exponent) => {
                        needs.push((base, Sign::NotNegative))
                    }
                    _ => {}
                }
                matches!(
                    part.head(),
                    Head::Add | Head::Mul | Head::Pow | Head::Call(_)
                )
            });
        }
        // Only sums and letters are noted: what is normalised before a fact is known would look different after.
        let is_plain = |expr: &Expr| {
            !expr.is_constant()
                && expr.size() < 12
                && !expr.any(|part| {
                    !part.args().is_empty() && !matches!(part.head(), Head::Add | Head::Mul)
                })
        };
        for (expr, sign) in needs.into_iter().filter(|(expr, _)| is_plain(expr)) {
            self.add_fact(expr, sign);
        }
        if !self.facts.is_empty() {
            self.done
                .retain(|expr, _| matches!(expr.head(), Head::Symbol(_)));
        }
        self.has_open_process = false;
    }

    fn learn_inequality(&mut self, condition: &Expr) {
        match condition.parts() {
            (Head::Compare(Comparator::Greater), [a, b])
            | (Head::Compare(Comparator::Less), [b, a]) => self.add_fact(&(a - b), Sign::Positive),
            (Head::Compare(Comparator::GreaterOrEqual), [a, b])
            | (Head::Compare(Comparator::LessOrEqual), [b, a]) => {
                self.add_fact(&(a - b), Sign::NotNegative);
            }
            _ => {}
        }
    }

    pub(super) fn add_fact(&mut self, expr: &Expr, sign: Sign) {
        let Some(fact) = self
            .normal(expr)
            .filter(|fact| fact.as_number().is_none() && !fact.has_matrices())
        else {
            return;
        };
        if self.facts.len() < 200 && !self.facts.contains(&(fact.clone(), sign)) {
            self.facts.push((fact, sign));
            self.signs.retain(|_, known| *known == Sign::Positive);
        }
    }

    /// Solves for a kernel that stands alone in one term and occurs in no other.
    fn learn_equation(&mut self, difference: &Expr) -> Option<()> {
        let difference = self
            .normal(difference)
            .filter(|difference| !difference.has_matrices())?;
        let (kernel, rest) = difference
            .terms()
            .iter()
            .find_map(|(monomial, coefficient)| {
                let [(kernel, exponent)] = monomial.powers.as_slice() else {
                    return None;
                };
                let rest = difference
                    .scaled(&-&coefficient.reciprocal()?)
                    .plus(&Polynomial::kernel(kernel.clone()));
                let is_count = kernel
                    .as_symbol()
                    .is_some_and(|name| name.sort() == Sort::Integer);
                let is_used = self
                    .solved
                    .values()
                    .chain([&rest])
                    .any(|value| value.to_expr().contains(kernel));
                (exponent.is_one()
                    && !is_count
                    && !is_used
                    && matches!(kernel.head(), Head::Symbol(_) | Head::Sum(_)))
                .then(|| (kernel.clone(), rest))
            })?;
        self.solved.insert(kernel, rest);
        Some(())
    }

    /// Notes what a guessed domain or a condition on its whole family says of a letter.
    pub(super) fn meet(&mut self, kernel: &Expr) {
        let own = Polynomial::kernel(kernel.clone());
        let is_bound = kernel
            .as_symbol()
            .is_some_and(|name| name.purpose() == Some(Purpose::Bound));
        let is_stated = || {
            self.premises
                .conditions
                .iter()
                .any(|condition| condition.args().contains(kernel))
        };
        if matches!(kernel.head(), Head::Probability(..))
            || self.premises.domain != Domain::Any && !is_bound && !is_stated()
        {
            self.facts.push((own.clone(), Sign::Positive));
            if self.premises.domain == Domain::UnitInterval
                && kernel
                    .as_symbol()
                    .is_some_and(|name| name.sort() != Sort::Integer)
            {
                self.facts
                    .push((Polynomial::one().plus(&own.negated()), Sign::Positive));
            }
        }
        self.done.insert(kernel.clone(), own);
        for Universal { indices, condition } in &self.premises.universal {
            let is_pattern = |part: &Expr| {
                part.head() == kernel.head()
                    && part.args().len() == kernel.args().len()
                    && part
                        .args()
                        .iter()
                        .all(|index| index.as_symbol().is_some_and(|name| indices.contains(name)))
            };
            let members = condition.find(Expr::is_indexed);
            if let [member] = members.as_slice()
                && is_pattern(member)
            {
                let instance = condition.replace(member, kernel);
                if indices.iter().all(|index| {
                    !condition
                        .replace(member, &Expr::integer(1))
                        .depends_on(index)
                }) {
                    self.learn_inequality(&instance);
                }
            }
        }
    }

    pub(super) fn sign(&mut self, polynomial: &Polynomial) -> Sign {
        self.sign_within(polynomial, MOST_STEPS)
    }

    /// Also tries the factors.
    pub(super) fn deep_sign(&mut self, polynomial: &Polynomial) -> Sign {
        let plain = self.sign(polynomial);
        if plain == Sign::Positive || polynomial.terms().len() < 2 {
            return plain;
        }
        let factored = self
            .factorised(polynomial)
            .map(|product| match product.coefficient {
                coefficient if coefficient.is_zero() => Sign::NotNegative,
                coefficient => self.term_sign(&Monomial::of(product.powers), &coefficient),
            });
        plain.max(factored.unwrap_or(Sign::Unknown))
    }

    pub(super) fn is_positive(&mut self, expr: &Expr) -> bool {
        self.sign_of(expr) == Sign::Positive
    }

    fn sign_within(&mut self, polynomial: &Polynomial, steps: u8) -> Sign {
        let signs: Vec<Sign> = polynomial
            .terms()
            .iter()
            .map(|(monomial, coefficient)| self.term_sign(monomial, coefficient))
            .collect();
        let mut best = match signs.iter().min() {
            Some(Sign::Unknown) => Sign::Unknown,
            _ => signs.iter().copied().max().unwrap_or(Sign::NotNegative),
        };
        // Subtract a multiple of a fact, so that a doubtful term goes.
        let doubtful = polynomial
            .terms()
            .iter()
            .zip(&signs)
            .filter(|(_, sign)| **sign != Sign::Positive);
        let doubtful: Vec<_> = doubtful.map(|(term, _)| term).collect();
        for position in 0..if steps == 0 || doubtful.len() > 4 {
            0
        } else {
            self.facts.len()
        } {
            let (fact, fact_sign) = self.facts[position].clone();
            let mut multiples: Vec<Rational> = Vec::new();
            for (monomial, coefficient) in fact.terms() {
                let shared = doubtful.iter().find(|(own, _)| {
                    own == monomial
                        && (!own.is_one()
                            || fact.terms().iter().all(|(other, _)| {
                                polynomial.terms().iter().any(|(own, _)| own == other)
                            }))
                });
                multiples.extend(
                    shared
                        .and_then(|(_, own)| own.over(coefficient))
                        .filter(|multiple| multiple.is_positive() && !multiples.contains(multiple)),
                );
            }
            for multiple in multiples {
                if best == Sign::Positive || self.spend(1).is_none() {
                    return best;
                }
                match self.sign_within(&polynomial.plus(&fact.scaled(&-&multiple)), steps - 1) {
                    Sign::Unknown => {}
                    rest => best = best.max(rest).max(fact_sign),
                }
            }
        }
        best
    }

    fn term_sign(&mut self, monomial: &Monomial, coefficient: &Rational) -> Sign {
        let (mut sign, mut is_negative) = (Sign::Positive, coefficient.is_negative());
        for (base, exponent) in &monomial.powers {
            let mut own = self.power_sign(base, exponent);
            if own == Sign::Unknown && exponent.as_integer().is_some() {
                own = self.base_sign(&-base);
                is_negative = !is_negative;
            }
            sign = sign.min(own);
        }
        if is_negative || !monomial.matrices.is_empty() {
            Sign::Unknown
        } else {
            sign
        }
    }

    pub(super) fn power_sign(&mut self, base: &Expr, exponent: &Expr) -> Sign {
        let mut sign = if exponent.as_number().is_some() || self.is_real_expr(exponent) {
            self.base_sign(base)
        } else {
            return Sign::Unknown;
        };
        let is_even = exponent.as_integer().is_some_and(|count| count % 2 == 0);
        if is_even && self.is_real_expr(base)
            || is_even_root(exponent) && !self.premises.is_complex && base.as_integer() != Some(-1)
        {
            let is_nonzero = self
                .premises
                .conditions
                .contains(&base.compare(Comparator::Unequal, &Expr::integer(0)));
            sign = sign.max(if is_nonzero {
                Sign::Positive
            } else {
                Sign::NotNegative
            });
        }
        let is_divisor = exponent.as_number().is_some_and(Rational::is_negative);
        if sign == Sign::NotNegative && is_divisor {
            Sign::Positive
        } else {
            sign
        }
    }

    pub(super) fn base_sign(&mut self, base: &Expr) -> Sign {
        if let Some(number) = base.as_number() {
            return if number.is_positive() {
                Sign::Positive
            } else {
                Sign::Unknown
            };
        }
        if let Some(known) = self.signs.get(base) {
            return *known;
        }
        // While it is being worked out, nothing is known of it.
        self.signs.insert(base.clone(), Sign::Unknown);
        let all_positive = |normaliser: &mut Self, args: &[Expr]| {
            if args.iter().all(|arg| normaliser.is_positive(arg)) {
                Sign::Positive
            } else {
                Sign::Unknown
            }
        };
        let own = match base.parts() {
            (Head::Pi | Head::E, _) => Sign::Positive,
            (Head::Call(Builtin::Abs), _) => Sign::NotNegative,
            (Head::Call(Builtin::Gamma), args) => all_positive(self, args),
            (Head::Call(Builtin::Ln), [inner]) => all_positive(self, &[inner - Expr::integer(1)]),
            (Head::Call(Builtin::Determinant), [matrix])
                if self.properties(matrix).is_positive_definite =>
            {
                Sign::Positive
            }
            (Head::Sum(_), [term, first, last])
                if self.sign_of(&(last - first)) > Sign::Unknown =>
            {
                self.sign_of(term)
            }
            (Head::Product(_), [term, ..]) if !base.is_infinite_process() => self.sign_of(term),
            _ => Sign::Unknown,
        };
        let polynomial = if is_compound(base) {
            self.normal(base)
        } else {
            Some(Polynomial::kernel(base.clone()))
        };
        let sign = polynomial
            .filter(|_| own != Sign::Positive)
            .map_or(own, |polynomial| own.max(self.sign(&polynomial)));
        self.signs.insert(base.clone(), sign);
        sign
    }

    /// Whether the value is visibly real. In a complex step, a root or a logarithm need not be.
    pub(super) fn is_real_expr(&mut self, expr: &Expr) -> bool {
        match expr.parts() {
            (Head::I, _) => false,
            (Head::Symbol(name), _) => name.sort() != Sort::Complex,
            (Head::Call(Builtin::Abs | Builtin::Re | Builtin::Im | Builtin::Argument), _) => true,
            (Head::Pow, [base, exponent]) if exponent.as_integer().is_none() => {
                let is_real_root = !self.premises.is_complex && *base.head() != Head::E;
                is_real_root || self.is_real_expr(exponent) && self.base_sign(base) > Sign::Unknown
            }
            (Head::Call(Builtin::Ln), [inner]) => {
                !self.premises.is_complex || self.base_sign(inner) > Sign::Unknown
            }
            (
                Head::Add
                | Head::Mul
                | Head::Pow
                | Head::Call(Builtin::Gamma | Builtin::Erf | Builtin::Atan),
                args,
            ) => args.iter().all(|arg| self.is_real_expr(arg)),
            (Head::Call(_), _) => !self.premises.is_complex,
            (_, args) => args.iter().all(|arg| self.is_real_expr(arg)),
        }
    }

    pub(super) fn is_whole_monomial(&self, monomial: &Monomial) -> bool {
        let is_whole = |base: &Expr| matches!(base.head(), Head::Symbol(name) if name.sort() == Sort::Integer );
        monomial.powers.iter().all(|(base, exponent)| {
            is_whole(base) && exponent.as_integer().is_some_and(|count| count > 0)
        })
    }

    pub(super) fn is_whole(&self, polynomial: &Polynomial) -> bool {
        polynomial.terms().iter().all(|(monomial, coefficient)| {
            coefficient.is_integer() && self.is_whole_monomial(monomial)
        })
    }
}

fn is_even_root(exponent: &Expr) -> bool {
    exponent
        .as_number()
        .and_then(Rational::parts)
        .is_some_and(|(_, denominator)| denominator % 2 == 0)
}
