//! `let c = ...`, `let f(x | a) = ...` and `let sₙ = ...`.

use super::Declarer;
use crate::core::{Expr, Head, Symbol};
use crate::elaborate::read::nodes::{
    function_symbol, is_comma, mentions, whole_script, without_superscript,
};
use crate::elaborate::read::state::ket_label;
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::elaborate::{
    Definition, Proposition, Reader, Special, Topic, Usage, conventions, methods,
};
use crate::notation::{Node, Relation, any_node, has_relation, span_of};

impl Declarer<'_> {
    /// Several definitions may share one `let`.
    pub(super) fn define(&mut self, equations: &[Node]) -> Read<()> {
        if equations.split(is_comma).all(has_relation) {
            equations
                .split(is_comma)
                .try_for_each(|equation| self.define_one(equation))
        } else {
            self.define_one(equations)
        }
    }

    fn define_one(&mut self, equation: &[Node]) -> Read<()> {
        if let [name, _, set] = equation
            && let Some(members) = self.read(|reader| reader.listed_members(set))?
        {
            let symbol = self.subject(name)?;
            self.assume(Proposition::Special(symbol, Special::Listed(members)));
            return Ok(());
        }
        if let Some(rule) = self.read(|reader| recurrence(reader, equation))?
            && let Some(family) = rule.head.head().symbol().cloned()
        {
            self.assume(Proposition::Special(family.clone(), Special::Recurs(rule)));
            // Without an initial value, it is also a name for one member.
            if methods::has_initial_value(self.scope, &family) {
                return Ok(());
            }
        }
        let usage = self.usage;
        let definition = self.read(|reader| definition(reader, usage, equation))?;
        self.assume(Proposition::Defines(definition));
        Ok(())
    }

    /// Reads what follows `let`, without putting it in force.
    pub(in crate::elaborate) fn definition(&mut self, equation: &str) -> Read<Definition> {
        let (row, usage) = (self.notation.parse(equation), self.usage);
        self.read(|reader| definition(reader, usage, &row))
    }
}

/// `aₙ₊₁ = 2 aₙ + 1`: a member at a letter plus a number, by other members of its family.
fn recurrence(reader: &mut Reader, equation: &[Node]) -> Read<Option<Definition>> {
    let [name, sign, body @ ..] = equation else {
        return Ok(None);
    };
    let (Some(letter), Some(script)) = (name.letter(), &name.subscript) else {
        return Ok(None);
    };
    let is_member = |node: &Node| node.letter() == Some(letter) && node.subscript.is_some();
    if name.superscript.is_some()
        || name.primes > 0
        || !sign.relation().is_some_and(Relation::is_equality)
        || !any_node(body, &is_member)
    {
        return Ok(None);
    }
    let Some((counter, _)) = reader
        .counting(script)
        .ok()
        .as_ref()
        .and_then(methods::counter_and_shift)
    else {
        return Ok(None);
    };
    let index = reader.counting(script)?;
    let value = reader.binding(&[counter], |reader| reader.side(body))?;
    let family = Head::Symbol(Symbol::written(letter));
    let is_earlier =
        |part: &Expr| *part.head() == family && matches!(part.args(), [at] if *at != index);
    Ok(value.any(is_earlier).then(|| Definition {
        head: Expr::raw(family.clone(), vec![index.clone()]),
        value,
    }))
}

fn definition(reader: &mut Reader, usage: &Usage, equation: &[Node]) -> Read<Definition> {
    let sign = equation
        .iter()
        .position(|node| node.relation().is_some_and(Relation::is_equality));
    let sign = sign.ok_or_else(|| Unread::at(span_of(equation), Malformed::NotADefinition))?;
    let body = &equation[sign + 1..];
    let head = head(reader, usage, &equation[..sign], body)?;
    let parameters: Vec<Symbol> = head
        .args()
        .iter()
        .filter(|parameter| parameter.operation().is_none())
        .flat_map(Expr::free_symbols)
        .collect();
    let value = reader.binding(&parameters, |reader| reader.side(body))?;
    if reader.traits.has_branches {
        return Err(Unread::at(span_of(body), NotUnderstood::TwoValues));
    }
    for question in &reader.traits.asked {
        if let Topic::Slash(divisor) = &question.topic {
            return Err(Unread::at(
                span_of(equation),
                NotUnderstood::AmbiguousSlash(divisor.clone()),
            ));
        }
    }
    Ok(Definition { head, value })
}

fn head(reader: &mut Reader, usage: &Usage, head: &[Node], body: &[Node]) -> Read {
    let malformed = || Unread::at(span_of(head), Malformed::NotADefinition);
    if let [only] = head {
        if let Some(label) = ket_label(only) {
            let (symbol, arguments) = reader.ket_name(label, only)?;
            return arguments
                .is_empty()
                .then(|| Expr::symbol(&symbol))
                .ok_or_else(malformed);
        }
        if let Some(tensor) = reader.tensor_head(only)? {
            return Ok(tensor);
        }
    }
    let (name, written) = match head {
        [name] => (name, None),
        [name, brackets] if brackets.is_bare() => {
            (name, Some(brackets.bracketed().ok_or_else(malformed)?))
        }
        _ => return Err(malformed()),
    };
    let named = reader.named(name)?;
    let has_power = name.superscript.is_some() && !named.took_superscript;
    if has_power || (name.letter().is_none() && name.word().is_none()) {
        return Err(malformed());
    }
    let is_free_index = |index: &Expr| {
        let Some(symbol) = index.as_symbol() else {
            return false;
        };
        // The `N` of `a_N = a₀ + N` is a length, and only labels the letter.
        let Some(length) =
            conventions::bare_letter(symbol).filter(|letter| usage.is_upper_bound(*letter))
        else {
            return true;
        };
        mentions(body, length) && !name.letter().is_some_and(|letter| mentions(body, letter))
    };
    let (symbol, mut parameters) = if named.indices.iter().all(is_free_index) {
        (named.symbol, named.indices)
    } else {
        (function_symbol(name), Vec::new())
    };
    let Some(written) = written else {
        return Ok(Expr::raw(Head::Symbol(symbol), parameters));
    };
    for part in written.split(Node::is_separator) {
        parameters.push(parameter(reader, part)?);
    }
    Ok(Expr::call(&symbol, parameters))
}

fn parameter(reader: &mut Reader, part: &[Node]) -> Read {
    let malformed = || Unread::at(span_of(part), Malformed::NotAParameter);
    let [node] = part else {
        return Err(malformed());
    };
    let exponent = if node.superscript.is_none() {
        Some(1)
    } else {
        whole_script(&node.superscript)
    };
    match (node.letter(), exponent) {
        (Some(_), Some(exponent @ (1 | 2))) => {
            Ok(Expr::symbol(&reader.variable(&without_superscript(node))?).powi(exponent))
        }
        _ => Err(malformed()),
    }
}
