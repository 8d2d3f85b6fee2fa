//! Statements that switch on the notation of physics.

use pest::iterators::Pair;

use super::{Declarer, Rule};
use crate::core::{Approach, Builtin, Expr, Frame, Head, Metric, Properties, Symbol, Trend};
use crate::elaborate::read::nodes::is_comma;
use crate::elaborate::read::state::{bra_label, ket_label};
use crate::elaborate::unread::{Malformed, Read, Unread};
use crate::elaborate::{Nature, Proposition, Setting, conventions};
use crate::notation::{Bracket, Kind, Node, Relation, span_of};

impl Declarer<'_> {
    pub(super) fn setting(&mut self, setting: Pair<Rule>) {
        for phrase in setting.into_inner() {
            self.assume(Proposition::Setting(match phrase.as_rule() {
                Rule::cartesian => Setting::Coordinates(Frame::Cartesian),
                Rule::spherical => Setting::Coordinates(Frame::Spherical),
                Rule::cylindrical => Setting::Coordinates(Frame::Cylindrical),
                Rule::summed_indices => Setting::SummedIndices,
                Rule::pauli_matrices => Setting::PauliMatrices,
                _ => Setting::SiUnits,
            }));
        }
    }

    /// An assumed commutator declares the operators in it, and an assumption about `|0⟩` makes that the text's own state.
    pub(super) fn declare_operators(&mut self, clause: &[Node]) -> Read<()> {
        let is_numbered_state = |node: &Node| {
            ket_label(node)
                .or(bra_label(node))
                .is_some_and(|label| label.iter().all(|own| own.numeral().is_some()))
        };
        let has_own_operator = matches!(clause, [operator, state, sign, ..] if operator.letter().is_some() && is_numbered_state(state) && sign.relation().is_some());
        if has_own_operator || clause.first().is_some_and(is_numbered_state) {
            self.assume(Proposition::Setting(Setting::OwnStates));
        }
        let [
            Node {
                kind: Kind::Group(open @ (Bracket::Square | Bracket::Curly), _, pair),
                ..
            },
            sign,
            value @ ..,
        ] = clause
        else {
            return Ok(());
        };
        if !sign.relation().is_some_and(Relation::is_equality) || pair.split(is_comma).count() != 2
        {
            return Ok(());
        }
        // Only the commutator of two hermitian operators is imaginary by nature, as that of position and momentum is.
        let is_imaginary = *open == Bracket::Square
            && value
                .iter()
                .any(|node| node.letter() == Some(conventions::IMAGINARY));
        let are_observables =
            is_imaginary && pair.len() == 3 && pair.iter().all(|node| node.superscript.is_none());
        for node in pair.iter().filter(|node| node.letter().is_some()) {
            let symbol = self.subject(node)?;
            if self.scope.definition(&symbol).is_some() || conventions::is_bold_symbol(&symbol) {
                continue;
            }
            self.assume(Proposition::Own(symbol.clone()));
            self.assume(if are_observables {
                Proposition::Has(symbol, Properties::HERMITIAN)
            } else {
                Proposition::Nature(symbol, Nature::Operator)
            });
        }
        Ok(())
    }

    /// `x ≪ a` and `a ≫ x` let `x` tend to 0, and `1 ≪ n` lets `n` tend to infinity.
    pub(super) fn smallness(&mut self, clause: &[Node]) -> Read<Option<Trend>> {
        let is_sign = |node: &Node| matches!(node.relation(), Some(Relation::Other('≪' | '≫')));
        let Some(sign) = clause.iter().position(is_sign) else {
            return Ok(None);
        };
        let mut sides = [&clause[..sign], &clause[sign + 1..]];
        if clause[sign].relation() == Some(Relation::Other('≫')) {
            sides.reverse();
        }
        let [small, large] = [
            self.read(|reader| reader.side(sides[0]))?,
            self.read(|reader| reader.side(sides[1]))?,
        ];
        let ratio = &small / &large;
        let trend = match (
            scaling_symbol(&small, &ratio),
            scaling_symbol(&large, &ratio),
        ) {
            (Some(variable), _) => Trend {
                variable,
                target: Expr::integer(0),
                approach: Approach::BothSides,
            },
            (None, Some(variable)) => Trend {
                variable,
                target: Expr::infinity(1),
                approach: Approach::BothSides,
            },
            (None, None) => return Err(Unread::at(span_of(clause), Malformed::NotACondition)),
        };
        Ok(Some(trend))
    }
}

/// What a word of physics says of its subject.
pub(super) fn described(symbol: Symbol, word: &Pair<Rule>) -> Option<Proposition> {
    Some(match word.as_rule() {
        Rule::scalar_field => Proposition::Nature(symbol, Nature::ScalarField),
        Rule::vector_field => Proposition::Nature(symbol, Nature::VectorField),
        Rule::operator => Proposition::Nature(symbol, Nature::Operator),
        Rule::metric => Proposition::Setting(Setting::Metric(symbol, metric(word)?)),
        _ => return None,
    })
}

fn metric(word: &Pair<Rule>) -> Option<Metric> {
    let signs = word
        .clone()
        .into_inner()
        .map(|sign| if sign.as_rule() == Rule::plus { 1 } else { -1 });
    match signs.collect::<Vec<i8>>() {
        none if none.is_empty() => Some(Metric::Curved),
        signs => signs.try_into().ok().map(Metric::Flat),
    }
}

/// The last symbol with which a side vanishes and grows, and which occurs nowhere else in the ratio of the sides.
fn scaling_symbol(side: &Expr, ratio: &Expr) -> Option<Symbol> {
    let is_positive = |exponent: &Expr| {
        exponent
            .as_number()
            .is_some_and(|number| !number.is_negative())
    };
    match side.parts() {
        (Head::Symbol(symbol), []) => {
            let holders = ratio
                .factors()
                .iter()
                .filter(|factor| factor.depends_on(symbol));
            (holders.count() == 1).then(|| symbol.clone())
        }
        (Head::Mul, factors) => factors
            .iter()
            .rev()
            .find_map(|factor| scaling_symbol(factor, ratio)),
        (Head::Pow, [base, exponent]) if is_positive(exponent) => scaling_symbol(base, ratio),
        (Head::Call(Builtin::Abs), [inner]) => scaling_symbol(inner, ratio),
        _ => None,
    }
}
