//! Searches a cylindrical decomposition: cells of space on each of which every polynomial keeps its
//! sign, so that one point of a cell speaks for all of it.
//!
//! Over the reals the search is complete, unless a projected polynomial vanishes on a whole line
//! (McCallum's condition). Over the complex numbers it only finds points.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use super::projection::project;
use super::system::Solution;
use super::translate::Role;
use super::{Formula, System, sector};
use crate::core::{Comparator, Sort};
use crate::flint::{Ball, Bits, IntegerPolynomial, Radical, RingElement};
use crate::rational::Rational;

/// The number of cells grows doubly exponentially with the variables.
const MOST_VARIABLES: usize = 5;
/// Enough to tell nearly every sign that is not zero.
const BITS: Bits = 128;
/// The work of isolating roots or of exact arithmetic, for each square of the degree.
const ALGEBRAIC_WORK: usize = 40;

pub(super) fn search(system: &System, formula: &Formula<usize>) -> Solution {
    if system.variables.len() > MOST_VARIABLES {
        return Solution::Unknown;
    }
    let atoms = system
        .polynomials
        .iter()
        .map(|own| system.ring.element(own));
    let (Some(atoms), Some(levels)) = (atoms.collect::<Option<Vec<_>>>(), project(system)) else {
        return Solution::Unknown;
    };
    let has_sort = |sort: Sort| system.variables.iter().any(|own| own.sort == sort);
    let mut search = Search {
        system,
        formula,
        signs: vec![None; atoms.len()],
        atoms: &atoms,
        levels: &levels,
        needs_roots: !formula.is_open() || has_sort(Sort::Integer),
        is_complete: !has_sort(Sort::Complex),
    };
    match search.above(&[]) {
        Break(solution) => solution,
        Continue(()) if search.is_complete => Solution::None,
        Continue(()) => Solution::Unknown,
    }
}

/// The sign of a value. One that is not real has none.
type Sign = Option<Ordering>;

struct Search<'a, 'b> {
    system: &'b System<'a>,
    formula: &'b Formula<usize>,
    atoms: &'b [RingElement<'a>],
    levels: &'b [Vec<RingElement<'a>>],
    /// The sign of each atom whose variables all have values.
    signs: Vec<Option<Sign>>,
    /// Whether the solutions may all lie on roots.
    needs_roots: bool,
    /// Whether finding no solution would show that there is none.
    is_complete: bool,
}

impl<'a> Search<'a, '_> {
    /// Searches the cells above a point of the first variables.
    fn above(&mut self, point: &[&Radical]) -> ControlFlow<Solution> {
        match self.truth_at(point) {
            None => return Break(Solution::Unknown),
            Some(Some(false)) => return Continue(()),
            Some(Some(true)) if self.has_its_sorts(point) => {
                return Break(self.system.point(point));
            }
            // Some other point of the cell may be whole.
            Some(Some(true)) => {
                self.is_complete = false;
                return Continue(());
            }
            Some(None) => {}
        }
        let Some(samples) = self.samples(point) else {
            return Break(Solution::Unknown);
        };
        for sample in &samples {
            self.above(&[point, &[sample]].concat())?;
        }
        Continue(())
    }

    /// The truth of the formula, if the point settles it. The outer `None` is for too much work.
    fn truth_at(&mut self, point: &[&Radical]) -> Option<Option<bool>> {
        for (number, atom) in self.atoms.iter().enumerate() {
            let variables = atom.main_variable().map_or(0, |main| main + 1);
            match variables.cmp(&point.len()) {
                Ordering::Less => {}
                Ordering::Equal => self.signs[number] = Some(self.sign(atom, point)?),
                Ordering::Greater => self.signs[number] = None,
            }
        }
        Some(self.formula.truth(&|number, comparator| {
            self.signs[*number].map(|sign| match sign {
                Some(order) => comparator.admits(order),
                None => comparator == Comparator::Unequal,
            })
        }))
    }

    fn has_its_sorts(&self, point: &[&Radical]) -> bool {
        let mut values = self.system.variables.iter().zip(point);
        values.all(|(variable, value)| variable.sort != Sort::Integer || is_whole(value))
    }

    /// A value of the next variable in each cell above the point, the simplest first.
    fn samples(&mut self, point: &[&Radical]) -> Option<Vec<Radical>> {
        let variable = &self.system.variables[point.len()];
        if variable.role == Role::ImaginaryUnit {
            return Some(vec![Radical::root_of_unity(&Rational::new(1, 2))?]);
        }
        let mut roots = Vec::new();
        for polynomial in &self.levels[point.len()] {
            roots.extend(self.roots(polynomial, point)?);
        }
        let (mut real, complex): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|root| root.sign().is_some());
        real.sort_by(Radical::compare);
        real.dedup_by(|root, last| root.compare(last).is_eq());

        let mut samples = Vec::new();
        for above in 0..=real.len() {
            let lower = above.checked_sub(1).map(|below| &real[below]);
            samples.push(Radical::rational(&sector::between(lower, real.get(above))?));
        }
        if self.needs_roots {
            samples.extend(real);
        }
        match variable.sort {
            Sort::Complex => samples.extend(complex),
            // A cell of the first variable has a whole number only if its sample is one.
            Sort::Integer if point.is_empty() => samples.retain(is_whole),
            Sort::Integer | Sort::Real => {}
        }
        samples.sort_by_cached_key(|own| own.to_rational().map_or(u64::MAX, |own| own.bits()));
        Some(samples)
    }

    /// The roots in the next variable above the point, and perhaps a few numbers more.
    fn roots(&mut self, polynomial: &RingElement<'a>, point: &[&Radical]) -> Option<Vec<Radical>> {
        let (system, main) = (self.system, point.len());
        // The product of the polynomial at all the conjugates of the point.
        let mut norm = None;
        for (variable, value) in point.iter().enumerate() {
            let so_far = norm.as_ref().unwrap_or(polynomial);
            if so_far.degree_in(variable) > 0 {
                let minimal = system.univariate(variable, value.minimal_polynomial())?;
                norm = Some(system.resultant(so_far, &minimal, variable)?);
            }
        }
        let norm = norm.as_ref().unwrap_or(polynomial);
        if norm.term_count() == 0 {
            let is_last = main + 1 == system.variables.len();
            self.is_complete &= is_last && self.vanishes_above(polynomial, point)?;
            return Some(Vec::new());
        }
        let words = 1 + norm.coefficient_bits() as usize / 64;
        system.spend(ALGEBRAIC_WORK * words * norm.degree_in(main).pow(2) as usize)?;
        let mut roots = Radical::roots(norm, main)?;
        if !point.is_empty() {
            let terms = polynomial.terms();
            roots.retain(|root| enclosure(&terms, &[point, &[root]].concat()).contains_zero());
        }
        Some(roots)
    }

    fn vanishes_above(&self, polynomial: &RingElement, point: &[&Radical]) -> Option<bool> {
        for coefficient in polynomial.coefficients_in(point.len()) {
            if self.sign(&coefficient, point)? != Some(Ordering::Equal) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn sign(&self, polynomial: &RingElement, point: &[&Radical]) -> Option<Sign> {
        self.system
            .spend(polynomial.term_count() * (2 + 2 * point.len()))?;
        let ball = enclosure(&polynomial.terms(), point);
        if !ball.imaginary().contains_zero() {
            return Some(None);
        }
        if ball.is_real() && ball.sign().is_some() {
            return Some(ball.sign());
        }
        let degrees = point.iter().map(|own| own.minimal_polynomial().len() - 1);
        let work = ALGEBRAIC_WORK * degrees.product::<usize>().pow(2) * polynomial.term_count();
        self.system.spend(work)?;
        Some(Radical::value_of(polynomial, point)?.sign())
    }
}

fn is_whole(value: &Radical) -> bool {
    value.to_rational().is_some_and(|own| own.is_integer())
}

/// The value of a polynomial in which only the point's variables occur.
fn enclosure(polynomial: &IntegerPolynomial, point: &[&Radical]) -> Ball {
    let values: Vec<Ball> = point.iter().map(|value| value.ball(BITS)).collect();
    let mut sum = Ball::zero();
    for (coefficient, exponents) in polynomial {
        let coefficient = num_rational::BigRational::from(coefficient.clone());
        let mut term = Ball::rational(&coefficient.into(), BITS);
        for (value, exponent) in values.iter().zip(exponents) {
            term = term.mul(&value.pow_integer(*exponent as i64, BITS), BITS);
        }
        sum = sum.add(&term, BITS);
    }
    sum
}
