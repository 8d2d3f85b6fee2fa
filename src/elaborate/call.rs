//! Reads functions with their arguments.

use super::atom::Named;
use super::prelude;
use super::reader::{Read, Reader, Rest, TakeIf, Unread};
use super::reading::Topic;
use super::scope::Definition;
use super::usage::{call_key, is_differential};
use crate::core::{Builtin, Expr, Head, Name};
use crate::notation::{Bracket, Kind, Node, Operator, Row, old_spelling};

pub(super) fn is_function_word(word: &str) -> bool {
    word.len() > 1
        && (["log", "lg"].contains(&word) || Builtin::named(word).is_some() || prelude::has(word))
}

/// The arguments in a row. `||` is one separator.
pub(super) fn arguments_of(row: &[Node]) -> impl Iterator<Item = &[Node]> {
    let has_double_bar = row
        .windows(2)
        .any(|pair| pair.iter().all(|node| matches!(node.kind, Kind::Fence(..))));
    row.split(Node::is_separator)
        .filter(move |part| !has_double_bar || !part.is_empty())
}

/// The round brackets that come next, if any.
pub(super) fn round<'a>(rest: &Rest<'a>) -> Option<&'a Row> {
    match &rest.first()?.kind {
        Kind::Group(Bracket::Round, _, row) => Some(row),
        _ => None,
    }
}

impl Reader<'_> {
    pub(super) fn word(&mut self, word: &str, node: &Node, rest: &mut Rest) -> Read {
        if matches!(word, "const" | "constant" | "Const" | "cst" | "konst") {
            return Ok(Expr::leaf(Head::Constant));
        }
        let is_own = self
            .scope
            .declared
            .contains(&Name::new(&format!(r"\mathrm{{{word}}}")));
        if !is_own && let Some(moment) = self.moment(word, node, rest)? {
            return Ok(moment);
        }
        if !is_own && is_function_word(word) {
            let mut after = *rest;
            match self.function(word, node, &mut after) {
                Err(unread)
                    if self.is_note
                        && !unread.is_syntax
                        && rest.first().is_some_and(|next| next.bracketed().is_some())
                        && prelude::is_density(word) => {}
                value => {
                    *rest = after;
                    return value;
                }
            }
        }
        if let Some(call) = self.call(node, rest)? {
            return Ok(call);
        }
        if !is_own
            && (!self.is_note && !rest.is_empty() && !rest[0].is_infix()
                || ["sup", "inf", "argmax", "argmin", "mod"].contains(&word))
        {
            return Err(Unread::unsupported(
                node.span,
                format!("`{word}` is not a known function: define it with `let`"),
            ));
        }
        let named = self.named(node, true)?;
        let value = self.value_of(&named);
        if named.took_superscript {
            Ok(value)
        } else {
            self.raised(value, node)
        }
    }

    /// A built-in or prelude function, with its scripts and its argument.
    pub(super) fn function(&mut self, key: &str, node: &Node, rest: &mut Rest) -> Read {
        let inverse = format!("arc{key}");
        let is_inverse = node
            .superscript
            .as_deref()
            .is_some_and(|script| old_spelling(script) == "-1")
            && is_function_word(&inverse);
        let key = if is_inverse { &inverse } else { key };
        let is_logarithm = ["ln", "log", "lg"].contains(&key);
        let parameter = match &node.subscript {
            Some(script) if is_logarithm || key.ends_with('_') => Some(self.expression(script)?),
            Some(_) => {
                return Err(Unread::unsupported(
                    node.span,
                    format!("`{key}` with a subscript is not understood"),
                ));
            }
            None => None,
        };
        let apply = |reader: &mut Self, mut arguments: Vec<Expr>| {
            let value = if is_logarithm && arguments.len() == 1 {
                reader.logarithm(key, &arguments[0], parameter.clone())
            } else {
                arguments.splice(0..0, parameter.clone());
                reader.builtin(key, node.primes, arguments).ok_or_else(|| {
                    Unread::unsupported(
                        node.span,
                        format!(
                            "`{}` is given the wrong number of arguments",
                            key.trim_end_matches('_')
                        ),
                    )
                })?
            };
            if is_inverse {
                Ok(value)
            } else {
                reader.raised(value, node)
            }
        };
        let brackets = rest
            .first()
            .filter(|next| next.bracketed().is_some() || matches!(next.kind, Kind::Grid(_)));
        let takes_all = ["Re", "Im"].contains(&key)
            && self.is_note
            && self.ask(Topic::OperatorReach, key, 2) == 0;
        let power = rest
            .first()
            .filter(|next| {
                is_logarithm
                    && (next.bracketed().is_some() || self.is_note && next.old_name().is_some())
            })
            .and_then(|next| next.superscript.as_deref());
        // Usually only a square after brackets is outside; the other readings put every power inside, or outside.
        let is_outside = power.map(|power| {
            [
                brackets.is_some() && old_spelling(power) == "2",
                false,
                true,
            ][usize::from(self.ask(Topic::LogarithmPower, "", 3))]
        });
        let has_inner_power = is_outside == Some(false);
        if let (Some(true), None) = (is_outside, brackets) {
            let argument = self.expression(&[Node {
                superscript: None,
                ..rest[0].clone()
            }])?;
            let (value, raised) = (apply(self, vec![argument])?, &rest[0]);
            *rest = &rest[1..];
            return self.raised(value, raised);
        }
        if brackets.is_some_and(|next| next.bracketed().is_some()) && !takes_all && !has_inner_power
        {
            return self.applied(rest, apply);
        }
        if rest.is_empty() {
            return Err(Unread::syntax(
                node.span,
                format!("`{key}` has no argument"),
            ));
        }
        let argument = if takes_all {
            self.term(rest)?
        } else {
            self.bare_argument(key, rest)?
        };
        apply(self, vec![argument])
    }

    fn logarithm(&mut self, key: &str, argument: &Expr, base: Option<Expr>) -> Expr {
        let bases = if key == "lg" {
            [Some(2), Some(10), None]
        } else {
            [None, Some(2), Some(10)]
        };
        let base = base.or_else(|| {
            let is_open = key == "lg" || key == "log" && self.is_note;
            bases[if is_open {
                self.ask(Topic::LogarithmBase, key, if key == "lg" { 2 } else { 3 })
                    .into()
            } else {
                0
            }]
            .map(Expr::integer)
        });
        base.map_or_else(
            || argument.then(Builtin::Ln),
            |base| argument.then(Builtin::Ln) / base.then(Builtin::Ln),
        )
    }

    pub(super) fn builtin(
        &mut self,
        key: &str,
        primes: u8,
        mut arguments: Vec<Expr>,
    ) -> Option<Expr> {
        if ["max", "min", "gcd", "lcm"].contains(&key) && (3..2000).contains(&arguments.len()) {
            let rest = arguments.split_off(1);
            arguments.push(self.builtin(key, 0, rest)?);
        }
        if key == r"\mathcal{N}"
            && self.is_note
            && let [_, _, spread] = arguments.as_mut_slice()
        {
            *spread = spread.powi([1, -1, 2][usize::from(self.ask(Topic::Spread, "", 3))]);
        }
        if let ("sin" | "cos" | "tan", [angle]) = (key, arguments.as_mut_slice())
            && angle.as_number().is_some()
            && self.usually(false, Topic::Degrees, "")
        {
            *angle = &*angle * Expr::leaf(Head::Pi) / Expr::integer(180);
        }
        if primes > 0 {
            let (point, variable) = (arguments.pop()?, Name::new("#x"));
            arguments.push(Expr::symbol(&variable));
            return Some(self.builtin(key, 0, arguments)?.instantiate(
                &[variable],
                &vec![0; primes.into()],
                &[point],
            ));
        }
        match Builtin::named(key) {
            Some(builtin) => (builtin.arity() == arguments.len()).then(|| builtin.of(arguments)),
            None => prelude::apply(
                key,
                &arguments,
                self.is_note || self.mentions_matrix(arguments.first()?),
            ),
        }
    }

    /// An argument without brackets runs to the next function, operator or differential.
    fn bare_argument(&mut self, key: &str, rest: &mut Rest) -> Read {
        let mut factors = vec![Expr::integer(self.signs(rest))];
        let first = rest.first();
        factors.push(self.factor(rest)?);
        let is_closed = first
            .is_some_and(|first| first.word().is_some() || matches!(first.kind, Kind::Group(..)));
        while let Some(next) = rest.first().filter(|_| !is_closed) {
            let is_operator = match &next.kind {
                Kind::Fraction(_, bottom) => is_differential(&bottom[0]),
                Kind::Letter { is_upright, .. } => {
                    let name = next.old_name().unwrap_or_default();
                    let is_call = round(&&rest[1..]).is_some()
                        && (["Γ", r"\mathcal{N}"].contains(&name)
                            || self.scope.functions.contains(&Name::new(name)));
                    is_call || is_differential(next) && rest.len() > 1 && *is_upright
                }
                Kind::Word(_)
                | Kind::Big(_)
                | Kind::Dots
                | Kind::Text(_)
                | Kind::Partial
                | Kind::Nabla => true,
                _ => next.is_infix(),
            };
            if is_operator {
                if self.is_note
                    && next.operator() == Some(Operator::Slash)
                    && self.ask(Topic::Argument, "/", 2) == 1
                {
                    *rest = &rest[1..];
                    factors.push(self.factor(rest)?.powi(-1));
                    continue;
                }
                break;
            }
            let is_light =
                next.old_name().is_some_and(|letter| letter != "e") && round(&&rest[1..]).is_none();
            let is_numeral = matches!(first.map(|first| &first.kind), Some(Kind::Number(_)))
                && factors.len() == 2;
            let is_doubtful = !is_light && (!is_numeral || self.is_note);
            if (is_doubtful || self.is_note)
                && (self.is_note && is_doubtful) != (self.ask(Topic::Argument, key, 2) == 1)
            {
                break;
            }
            factors.push(self.factor(rest)?);
        }
        Ok(Expr::product(factors))
    }

    /// Takes the brackets that come next as arguments. Their scripts apply to the result.
    pub(super) fn applied(
        &mut self,
        rest: &mut Rest,
        apply: impl FnOnce(&mut Self, Vec<Expr>) -> Read,
    ) -> Read {
        let missing = || Unread::syntax(Default::default(), "the arguments are missing");
        let brackets = rest
            .split_off_first_if(|next| next.bracketed().is_some())
            .ok_or_else(missing)?;
        let mut row = brackets.bracketed().ok_or_else(missing)?;
        // `\exp{\left( .. \right)}` has two pairs.
        while let ([only], Kind::Group(Bracket::Invisible, ..)) = (&**row, &brackets.kind)
            && let Some(inner) = only.bracketed().filter(|_| only.is_bare())
        {
            row = inner;
        }
        let arguments = arguments_of(row)
            .map(|part| self.expression(part))
            .collect::<Read<_>>()?;
        let value = apply(self, arguments)?;
        if brackets.subscript.is_some() {
            return Err(Unread::unsupported(
                brackets.span,
                "a subscript after arguments is not understood",
            ));
        }
        let value = self.primed(value, brackets)?;
        self.raised(value, brackets)
    }

    /// A call of a function that the text itself defines, declares or uses.
    pub(super) fn call(&mut self, node: &Node, rest: &mut Rest) -> Read<Option<Expr>> {
        let Some(Kind::Group(open @ (Bracket::Round | Bracket::Square), _, row)) =
            rest.first().map(|next| &next.kind)
        else {
            return Ok(None);
        };
        let order = node.superscript.as_deref().and_then(|script| match script {
            [
                Node {
                    kind: Kind::Group(Bracket::Round, _, order),
                    ..
                },
            ] => Some(order),
            _ => None,
        });
        let unraised = Node {
            superscript: node.superscript.clone().filter(|_| order.is_none()),
            ..node.clone()
        };
        let Named {
            name,
            indices,
            took_superscript,
        } = self.named(&unraised, false)?;
        let name = Some(Name::new(&call_key(node)))
            .filter(|key| self.scope.definitions.contains_key(key))
            .unwrap_or(name);
        let definition = self
            .scope
            .definitions
            .get(&name)
            .filter(|definition| !definition.parameters.is_empty());
        let is_declared = (definition.is_some() || self.scope.functions.contains(&name))
            && !self.bound.contains(&name);
        if !is_declared && !self.is_likely_call(node, *open, row) {
            return Ok(None);
        }
        if !is_declared && let Some(probability) = self.probability(node, &name, rest)? {
            return Ok(Some(probability));
        }
        let is_inverse = node
            .superscript
            .as_deref()
            .is_some_and(|script| old_spelling(script) == "-1");
        if is_inverse && !self.is_note {
            return Err(Unread::unsupported(
                node.span,
                "the inverse of a function is not understood: define it with `let`",
            ));
        }
        let name = if is_inverse {
            Name::new(&format!("{}^{{-1}}", name.text()))
        } else {
            name
        };
        let order = order
            .map(|order| self.expression(order))
            .transpose()?
            .unwrap_or(Expr::integer(node.primes.into()));
        let start = *rest;
        let call = self.applied(rest, |reader, arguments| {
            let arguments: Vec<Expr> = indices
                .into_iter()
                .filter(|_| !name.text().contains("_{") || definition.is_none())
                .chain(arguments)
                .collect();
            let at = |arguments: Vec<Expr>| match definition {
                Some(Definition { parameters, body }) if parameters.len() == arguments.len() => {
                    Ok(body.instantiate(parameters, &[], &arguments))
                }
                Some(Definition { parameters, .. }) => Err(Unread::syntax(
                    node.span,
                    format!(
                        "`{}` is defined with {} arguments",
                        name.plain(),
                        parameters.len()
                    ),
                )),
                None => Ok(Expr::raw(Head::Apply(name.clone(), Vec::new()), arguments)),
            };
            let value = match order.as_integer() {
                Some(0) => at(arguments)?,
                Some(count @ 1..=16) if definition.is_none() => {
                    let position = if node.subscript.is_some() {
                        arguments.len() as u8 - 1
                    } else {
                        0
                    };
                    Expr::raw(
                        Head::Apply(name.clone(), vec![position; count as usize]),
                        arguments,
                    )
                }
                _ => {
                    let (variable, mut arguments) = (Name::new("#x"), arguments);
                    let point = std::mem::replace(&mut arguments[0], Expr::symbol(&variable));
                    at(arguments)?
                        .derivative(&Expr::symbol(&variable), order.clone())
                        .with(&variable, &point)
                }
            };
            if took_superscript || is_inverse {
                Ok(value)
            } else {
                reader.raised(value, &unraised)
            }
        });
        match call {
            Err(unread) if self.is_note && !unread.is_syntax => {
                *rest = &start[1..];
                let whole = self.opaque(&[
                    node.clone(),
                    Node::new(start[0].kind.clone(), start[0].span),
                ]);
                self.raised(whole, &start[0]).map(Some)
            }
            call => call.map(Some),
        }
    }

    fn is_likely_call(&mut self, node: &Node, open: Bracket, row: &[Node]) -> bool {
        let key = call_key(node);
        if !self.is_note || self.scope.definitions.contains_key(&Name::new(&key)) {
            return false;
        }
        if node.word().is_some()
            || row
                .iter()
                .any(|node| node.is_separator() || node.relation().is_some())
        {
            return true;
        }
        let letter = node.old_name().unwrap_or_default();
        let is_power = node
            .superscript
            .as_deref()
            .is_some_and(|script| !matches!(script, [only] if only.bracketed().is_some()));
        let repeats = node.subscript.is_none()
            && row
                .iter()
                .any(|inner| inner.old_name() == Some(letter) && inner.subscript.is_none());
        if repeats && row.len() > 1 || self.bound.contains(&Name::new(&key)) {
            return false;
        }
        let is_value = self.usage.values.contains(letter);
        let is_known = self.usage.calls.contains_key(&key)
            || node.primes > 0 && !self.usage.has_transposing_prime;
        let is_single = row.len() == 1 && (row[0].old_name().is_some() || !is_value);
        let usual = match () {
            () if is_power => is_known && is_single,
            () if is_known => {
                is_single || !is_value || open == Bracket::Round && "fghFG".contains(letter)
            }
            () => !is_value && open == Bracket::Round && "fghFGT".contains(letter),
        };
        self.usually(usual, Topic::Call, &key)
    }
}
