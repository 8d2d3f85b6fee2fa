//! `let c = ...`, `let f(x | a) = ...` and `let sₙ = ...`.

use super::Declarer;
use crate::core::{Expr, Head, Symbol};
use crate::elaborate::read::nodes::{function_symbol, mentions, whole_script, without_superscript};
use crate::elaborate::read::state::ket_label;
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::elaborate::{Definition, Proposition, Reader, Topic, Usage, conventions};
use crate::notation::{Node, Relation, span_of};

impl Declarer<'_> {
    pub(super) fn define(&mut self, equation: &[Node]) -> Read<()> {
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
