//! A step about named events alone is one about the probabilities of their atoms, which are plain numbers.

use itertools::Itertools;

use super::{Parts, are_mutually_independent};
use crate::core::{Comparator, Expr, Head, IndexSet, Stem, Symbol};
use crate::elaborate::typing::Untypable;
use crate::elaborate::{Chance, Scope, is_moment};
use crate::notation::plain;

/// The atoms double with each event.
const MOST_EVENTS: usize = 6;

/// For each event, whether it happens.
type Atom = Vec<bool>;

/// Returns whether the step is about named events alone.
pub(super) fn write_out(parts: &mut Parts, scope: &Scope) -> Result<bool, Untypable> {
    let is_random =
        |part: &Expr| matches!(part.head(), Head::Symbol(own) if scope.random(own).is_some());
    let names = parts.find(is_random);
    let symbols: Vec<Symbol> = names
        .iter()
        .filter_map(|name| name.head().symbol().cloned())
        .collect();
    let is_plain = |name: &Expr| name.args().iter().all(Expr::is_constant);
    let are_events = symbols
        .iter()
        .all(|own| scope.has_chance(own, &Chance::Event))
        && names.iter().all(is_plain);
    if !are_events || !(1..=MOST_EVENTS).contains(&names.len()) {
        return Ok(false);
    }
    let mut table = Table {
        atoms: names
            .iter()
            .map(|_| [true, false])
            .multi_cartesian_product()
            .collect(),
        are_independent: are_mutually_independent(&symbols, scope),
        names,
    };
    if !table.are_independent {
        parts
            .gathered
            .conditions
            .retain(|condition| !table.takes_in(condition));
    }
    parts.gathered.conditions = parts
        .gathered
        .conditions
        .iter()
        .map(without_divisors)
        .collect();
    parts.change(is_moment, |moment| Some(table.mean(&moment.args()[0])))?;
    let conditions = std::mem::take(&mut parts.gathered.conditions);
    let conditions = conditions.iter().flat_map(Expr::conjuncts).cloned();
    parts.gathered.conditions = conditions
        .chain(table.laws())
        .chain(table.independences(scope))
        .collect();
    Ok(true)
}

struct Table {
    names: Vec<Expr>,
    /// Those that may have a probability.
    atoms: Vec<Atom>,
    /// Whether each atom is a product, of one probability for each event.
    are_independent: bool,
}

impl Table {
    /// Drops the atoms that a condition such as `P(A ∩ B) = 0` rules out, and tells whether it is one.
    fn takes_in(&mut self, condition: &Expr) -> bool {
        let (Head::Compare(Comparator::Equal), [mean, value]) = condition.parts() else {
            return false;
        };
        let is_extreme = value.is_zero() || value.is_one();
        let (Head::Expectation, [event], true) = (mean.head(), mean.args(), is_extreme) else {
            return false;
        };
        if *event.head() != Head::Indicator {
            return false;
        }
        let mut atoms = std::mem::take(&mut self.atoms);
        atoms.retain(|atom| self.at(event, atom) == *value);
        self.atoms = atoms;
        true
    }

    fn at(&self, value: &Expr, atom: &Atom) -> Expr {
        value.rewrite(&mut |part| match part.parts() {
            (Head::Indicator, [event]) => Some(Expr::integer(self.happens(event, atom)?.into())),
            _ => None,
        })
    }

    fn happens(&self, event: &Expr, atom: &Atom) -> Option<bool> {
        let each = || {
            event
                .args()
                .iter()
                .map(|part| self.happens(part, atom))
                .collect::<Option<Vec<_>>>()
        };
        match event.head() {
            Head::And => Some(!each()?.contains(&false)),
            Head::Or => Some(each()?.contains(&true)),
            head => {
                let position = self
                    .names
                    .iter()
                    .position(|name| *name == event.args()[0])?;
                Some(atom[position] == (*head == Head::Compare(Comparator::Equal)))
            }
        }
    }

    fn mean(&self, value: &Expr) -> Expr {
        let term =
            |atom: &Atom| Expr::pruned_product([self.at(value, atom), self.probability(atom)]);
        Expr::sum(self.atoms.iter().map(term))
    }

    fn probability(&self, atom: &Atom) -> Expr {
        let events = self.names.iter().zip(atom);
        if self.are_independent {
            let factor = |(name, happens): (&Expr, &bool)| match happens {
                true => unknown(&plain(name)),
                false => Expr::integer(1) - unknown(&plain(name)),
            };
            return Expr::product(events.map(factor));
        }
        let mut written =
            events.map(|(name, happens)| plain(name) + if *happens { "" } else { "ᶜ" });
        unknown(&written.join(" ∩ "))
    }

    /// Probabilities are not negative, and add up to 1.
    fn laws(&self) -> Vec<Expr> {
        let (zero, one) = (Expr::integer(0), Expr::integer(1));
        if self.are_independent {
            let bounds = |own: Expr| {
                [
                    own.compare(Comparator::GreaterOrEqual, &zero),
                    own.compare(Comparator::LessOrEqual, &one),
                ]
            };
            return self
                .names
                .iter()
                .flat_map(|name| bounds(unknown(&plain(name))))
                .collect();
        }
        let atoms = self.atoms.iter().map(|atom| {
            self.probability(atom)
                .compare(Comparator::GreaterOrEqual, &zero)
        });
        atoms
            .chain([self.mean(&one).compare(Comparator::Equal, &one)])
            .collect()
    }

    /// The product rule, for each choice among events that are independent while others are not.
    fn independences(&self, scope: &Scope) -> IndexSet<Expr> {
        let all_of = |chosen: &[usize]| {
            let atoms = self
                .atoms
                .iter()
                .filter(|atom| chosen.iter().all(|own| atom[*own]));
            Expr::sum(atoms.map(|atom| self.probability(atom)))
        };
        let are_independent = |chosen: &Vec<usize>| {
            let symbols = chosen
                .iter()
                .filter_map(|own| self.names[*own].head().symbol().cloned());
            !self.are_independent
                && chosen.len() > 1
                && are_mutually_independent(&symbols.collect_vec(), scope)
        };
        let rule = |chosen: Vec<usize>| {
            all_of(&chosen).compare(
                Comparator::Equal,
                &Expr::product(chosen.chunks(1).map(all_of)),
            )
        };
        (0..self.names.len())
            .powerset()
            .filter(are_independent)
            .map(rule)
            .collect()
    }
}

fn unknown(event: &str) -> Expr {
    Expr::symbol(&Symbol::written(Stem::Phrase(format!("P({event})").into())))
}

/// `P(A | B) = c` is linear once it is multiplied by `P(B)`, which is then positive.
fn without_divisors(condition: &Expr) -> Expr {
    let (Head::Compare(Comparator::Equal), [left, right]) = condition.parts() else {
        return condition.clone();
    };
    let [top, bottom] = left.factors() else {
        return condition.clone();
    };
    match bottom.parts() {
        (Head::Pow, [divisor, power]) if power.as_integer() == Some(-1) && is_moment(divisor) => {
            let is_possible = divisor.compare(Comparator::Greater, &Expr::integer(0));
            Expr::raw(
                Head::And,
                vec![
                    top.compare(Comparator::Equal, &(right * divisor)),
                    is_possible,
                ],
            )
        }
        _ => condition.clone(),
    }
}
