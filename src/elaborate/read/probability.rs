//! Reads expectations, variances and unspecified distributions.

use itertools::Itertools;

use super::Reader;
use super::chance::{Law, split_at_bar};
use super::nodes::{Rest, function_symbol, is_comma, stem};
use crate::core::{Expr, Head, Letter, Symbol};
use crate::elaborate::Topic;
use crate::elaborate::conventions::{self, Moment};
use crate::elaborate::typing::{is_joint_law_known, is_sampled};
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::notation::{Bracket, Kind, Node, has_relation, plain_text};
use crate::theory::{covariance, mean_under};

impl Reader<'_> {
    /// `𝔼[..]`, `var[..]` and `cov[.., ..]`; `None` for any other name.
    pub(super) fn moment(&mut self, node: &Node, rest: &mut Rest) -> Read<Option<Expr>> {
        let Some(moment) = conventions::moment(&stem(node))
            .or_else(|| self.is_plain_mean(node, rest).then_some(Moment::Mean))
        else {
            return Ok(None);
        };
        let inner = rest.first().and_then(Node::bracketed);
        if rest.first().is_none_or(Node::is_infix) {
            // In a note it is then a symbol of the note's own.
            return if self.is_note() {
                Ok(None)
            } else {
                Err(Unread::at(node.span, Malformed::MissingOperand))
            };
        }
        if let Some((own, Some(given))) = inner.map(|row| split_at_bar(row)) {
            return match self.conditional_moment(moment, own, given, node) {
                Ok(value) => self.closed_by(value, node, rest).map(Some),
                // In a note it is then a function of the note's own.
                Err(_) if self.is_note() => Ok(None),
                Err(unread) => Err(unread),
            };
        }
        let of = |reader: &mut Self, arguments: Vec<Expr>| {
            let value = reader.moment_of(moment, &arguments, node)?;
            reader.raised(value, node)
        };
        if inner.is_some() {
            return self.applied(rest, of).map(Some);
        }
        let operand = self.factor(rest)?;
        of(self, vec![operand]).map(Some)
    }

    /// A plain `E` may also be an energy or an error function.
    fn is_plain_mean(&mut self, node: &Node, rest: Rest) -> bool {
        let (Some(letter), Some(brackets)) = (
            node.letter()
                .filter(|letter| conventions::may_be_mean(*letter)),
            rest.first(),
        ) else {
            return false;
        };
        let Some(inner) = brackets.bracketed() else {
            return false;
        };
        if node.is_upright() || matches!(brackets.kind, Kind::Group(Bracket::Square, ..)) {
            return true;
        }
        let has_capital = inner
            .iter()
            .filter_map(Node::letter)
            .filter_map(Letter::as_plain)
            .any(char::is_uppercase);
        let may_be_random = self.is_note() || self.scope.has_random_variables;
        letter.as_plain().is_some()
            && may_be_random
            && self.usually(has_capital, Topic::Builtin(letter))
    }

    pub(super) fn moment_of(&mut self, moment: Moment, arguments: &[Expr], node: &Node) -> Read {
        let weight = self.weight(node, arguments)?;
        let mean = |value: Expr| match &weight {
            Some(law) => Ok(law.mean(value)),
            None => self
                .mean(value)
                .map_err(|cause| Unread::at(node.span, cause)),
        };
        let value = match (moment, arguments) {
            (Moment::Mean, [value]) => mean(value.clone())?,
            // It stays whole for now, so that a fact about it can be recognised.
            (Moment::Covariance, [a @ b] | [a, b])
                if weight.is_none() && self.guesses_randomness() =>
            {
                Expr::raw(Head::Covariance, vec![a.clone(), b.clone()])
            }
            (Moment::Covariance, [a @ b] | [a, b]) => covariance(a, b, mean)?,
            _ => return Err(miscounted(node)),
        };
        self.note_randomness(arguments);
        Ok(value)
    }

    pub(super) fn note_randomness(&mut self, exprs: &[Expr]) {
        let declarations = exprs
            .iter()
            .flat_map(Expr::free_symbols)
            .filter_map(|symbol| self.scope.get(&symbol));
        let sources = declarations
            .filter(|declaration| declaration.random.is_some())
            .flat_map(|declaration| &declaration.sources);
        self.traits.sources.extend(sources);
    }

    pub(super) fn guesses_randomness(&self) -> bool {
        self.is_note() && !self.scope.has_random_variables
    }

    /// A variable with a named distribution is summed or integrated out here; the others are left to a model.
    pub(super) fn mean(&self, value: Expr) -> Result<Expr, NotUnderstood> {
        if self.guesses_randomness() {
            return Ok(value.mean());
        }
        if !self.scope.has_random_variables {
            return Err(NotUnderstood::NothingRandom);
        }
        let randoms = self.random_symbols(&value);
        self.mean_over(value, &randoms)
    }

    pub(super) fn mean_over(&self, value: Expr, randoms: &[Symbol]) -> Result<Expr, NotUnderstood> {
        if randoms.iter().any(|symbol| is_sampled(symbol, self.scope)) {
            return Ok(value.mean());
        }
        let totals: Vec<&Expr> = randoms
            .iter()
            .filter_map(|symbol| self.scope.random(symbol)?.total.as_ref())
            .collect();
        if totals.is_empty() {
            return Ok(if randoms.is_empty() && self.has_no_tied_symbol(&value) {
                value
            } else {
                value.mean()
            });
        }
        if !self.can_integrate_out(&value, randoms) {
            return match value.terms() {
                [_] => Err(NotUnderstood::JointDistribution),
                terms => terms
                    .iter()
                    .map(|term| self.mean(term.clone()))
                    .process_results(|means| Expr::sum(means)),
            };
        }
        let inner = if totals.len() < randoms.len() {
            value.mean()
        } else {
            value
        };
        Ok(totals
            .into_iter()
            .fold(inner, |value, total| mean_under(total, &value)))
    }

    pub(super) fn random_symbols(&self, expr: &Expr) -> Vec<Symbol> {
        let mut symbols = expr.free_symbols();
        symbols.retain(|symbol| self.scope.random(symbol).is_some());
        symbols
    }

    /// An assumed equation can make a symbol random, which posing the claim finds out.
    fn has_no_tied_symbol(&self, expr: &Expr) -> bool {
        expr.free_symbols().iter().all(|symbol| {
            self.scope
                .get(symbol)
                .is_none_or(|declaration| declaration.conditions.is_empty())
        })
    }

    /// Each named distribution must be of one variable, independent of the others.
    fn can_integrate_out(&self, value: &Expr, randoms: &[Symbol]) -> bool {
        let is_apart = |symbol: &Symbol| match self.scope.random(symbol) {
            Some(random) if random.total.is_some() => {
                let is_family =
                    value.any(|part| part.is_indexed() && part.head().symbol() == Some(symbol));
                !is_family
                    && randoms
                        .iter()
                        .all(|other| other == symbol || random.is_independent_of(other))
            }
            _ => true,
        };
        randoms.iter().all(is_apart) && is_joint_law_known(value, randoms, self.scope)
    }

    /// The distribution that the subscript of an expectation names: `q`, `q(z | x)` or `z ∼ q`.
    fn weight(&mut self, node: &Node, arguments: &[Expr]) -> Read<Option<Law>> {
        let Some(script) = &node.subscript else {
            return Ok(None);
        };
        let lists_random =
            matches!(&**script, [only] if self.scope.random(&function_symbol(only)).is_some());
        if !lists_random && let Some(law) = self.law(script, &[], arguments) {
            let continuous = law
                .continuous()
                .filter(|_| !self.usually(true, Topic::Range));
            return Ok(Some(continuous.unwrap_or(law)));
        }
        // A subscript that lists all that is random adds nothing.
        let listed: Vec<Symbol> = script
            .iter()
            .filter(|node| !is_comma(node))
            .map(function_symbol)
            .collect();
        let lists_some = listed
            .iter()
            .any(|symbol| self.scope.random(symbol).is_some());
        let randoms = arguments
            .iter()
            .flat_map(|argument| self.random_symbols(argument));
        match (
            lists_some,
            randoms.into_iter().all(|symbol| listed.contains(&symbol)),
        ) {
            (true, false) => return Err(Unread::at(node.span, NotUnderstood::MeanSubscript)),
            (true, true) if !has_relation(script) => {}
            _ => _ = self.traits.mean_subscripts.insert(plain_text(script)),
        }
        self.guess_in_note();
        Ok(None)
    }

    /// `p(x | y)` in a note; `None` for a letter that does not usually stand for a distribution.
    pub(super) fn probability(
        &mut self,
        node: &Node,
        distribution: &Symbol,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        let is_plain = node.primes == 0 && node.superscript.is_none();
        let has_brackets = rest.first().and_then(Node::bracketed).is_some();
        if is_plain && has_brackets && conventions::is_distribution(&stem(node)) {
            self.part_of_distribution(distribution, rest)
        } else {
            Ok(None)
        }
    }

    /// Takes the brackets after a distribution, if they hold variables or events.
    pub(super) fn part_of_distribution(
        &mut self,
        distribution: &Symbol,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        let [brackets, after @ ..] = *rest else {
            return Ok(None);
        };
        let Some(row) = brackets.bracketed() else {
            return Ok(None);
        };
        let parts: Vec<&[Node]> = row.split(Node::is_separator).collect();
        let bar = row
            .iter()
            .filter(|node| node.is_separator())
            .position(|node| !is_comma(node));
        if self.is_note() && bar.is_none() && !parts.iter().all(|part| is_variable_or_event(part)) {
            return Ok(None);
        }
        let Ok(arguments) = parts
            .iter()
            .map(|part| self.event(part))
            .collect::<Read<Vec<_>>>()
        else {
            return Ok(None);
        };
        let events = bar.map_or(parts.len(), |bar| bar + 1);
        *rest = after;
        self.raised(
            Expr::raw(Head::Probability(distribution.clone(), events), arguments),
            brackets,
        )
        .map(Some)
    }

    fn event(&mut self, part: &[Node]) -> Read {
        match part {
            [only] if only.letter().is_some() && only.superscript.is_none() => {
                Ok(self.named(only)?.to_expr())
            }
            _ if has_relation(part) => self.condition(part),
            _ => self.expression(part),
        }
    }
}

fn is_variable_or_event(part: &[Node]) -> bool {
    let [first, after @ ..] = part else {
        return false;
    };
    (first.letter().is_some() && after.is_empty()) || has_relation(part)
}

pub(super) fn miscounted(name: &Node) -> Unread {
    Unread::at(
        name.span,
        NotUnderstood::ArgumentCount(plain_text(&[super::nodes::bare(name)]).into()),
    )
}
