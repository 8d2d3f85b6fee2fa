//! Reads derivatives in Leibniz's notation and with `\nabla`.

use super::integral::differential_at;
use super::reader::{Read, Reader, Rest, TakeIf, Unread, is_sign};
use super::reading::Topic;
use super::sum::term_length;
use super::usage::is_differential;
use crate::core::{Expr, Head, Name};
use crate::notation::{Bracket, Kind, Node, Operator, span_of};
use crate::span::Span;

impl Reader<'_> {
    /// The variable that an expression is a function of, where only one is likely.
    pub(super) fn likely_variable(&self, expr: &Expr) -> Option<Name> {
        let mut names = expr.free_names();
        if let (Head::Derivative, [_, variable, _]) = expr.parts() {
            return variable.as_name().cloned();
        }
        if names.len() > 1 {
            let is_used = |name: &Name| {
                self.integrated.contains(name)
                    || self.bound.contains(name)
                    || self
                        .usage
                        .differentiated_by
                        .iter()
                        .any(|own| &**own == name.text())
            };
            let any_used = names.iter().any(is_used);
            names.retain(|name| {
                if any_used {
                    is_used(name)
                } else {
                    ["x", "t"].contains(&name.text())
                }
            });
        }
        match names.len() {
            0 if expr.is_constant() => Some(Name::new("x")),
            1 => names.pop(),
            _ => None,
        }
    }

    /// `\frac{d}{dx}` and `\frac{\partial^2 f}{\partial x \partial y}`; `None` for any other fraction.
    pub(super) fn leibniz(
        &mut self,
        top: &[Node],
        bottom: &[Node],
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        let ([mark, operand @ ..], [first, _, ..]) = (top, bottom) else {
            return Ok(None);
        };
        let is_variable = mark.old_name() == Some("d")
            && self.scope.declared.contains(&Name::new("d"))
            && !operand.is_empty();
        let has_sum = bottom.iter().any(is_sign)
            || bottom[1].is_infix()
            || operand.first().is_some_and(Node::is_infix);
        if !is_differential(mark)
            || !is_differential(first)
            || has_sum
            || is_variable
                && matches!(
                    &mark.kind,
                    Kind::Letter {
                        is_upright: false,
                        ..
                    }
                )
        {
            return Ok(None);
        }
        let mut variables: Vec<(Expr, Expr)> = Vec::new();
        let parts: Vec<&[Node]> = bottom[1..].split(is_differential).collect();
        for part in &parts {
            let written = match part {
                [only]
                    if matches!(
                        only.kind,
                        Kind::Group(Bracket::Invisible | Bracket::Round, ..)
                    ) && only.bracketed().is_some_and(|inner| inner.len() == 1)
                        && only.superscript.is_none() =>
                {
                    &only.bracketed().map_or(only, |inner| &inner[0]).clone()
                }
                [only] => only,
                _ => {
                    return Err(Unread::unsupported(
                        span_of(bottom),
                        "only a letter is understood as the variable of a derivative",
                    ));
                }
            };
            let has_order = mark.superscript.is_some()
                && written
                    .superscript
                    .as_ref()
                    .is_some_and(|script| script[0].bracketed().is_none());
            let order = written
                .superscript
                .as_ref()
                .filter(|_| has_order)
                .map(|order| self.expression(order))
                .transpose()?;
            let variable = Node {
                superscript: written.superscript.clone().filter(|_| !has_order),
                ..written.clone()
            };
            variables.push((
                self.differential_variable(&variable)?,
                order.unwrap_or(Expr::integer(1)),
            ));
        }
        let order = mark
            .superscript
            .as_ref()
            .map(|order| self.expression(order))
            .transpose()?
            .unwrap_or(Expr::integer(1));
        if order != Expr::sum(variables.iter().map(|(_, order)| order.clone())) {
            return Err(Unread::unsupported(
                span_of(top).join(span_of(bottom)),
                "the orders above and below this derivative's bar differ",
            ));
        }
        self.differentiated(operand, &variables, mark.span, rest)
            .map(Some)
    }

    fn differential_variable(&mut self, node: &Node) -> Read {
        if node.old_name().is_none() {
            return self.expression(std::slice::from_ref(node));
        }
        let named = self.named(node, true)?;
        let symbol = Expr::raw(Head::Symbol(named.name), named.indices);
        if named.took_superscript {
            Ok(symbol)
        } else {
            self.raised(symbol, node)
        }
    }

    /// Differentiates the operand or, if there is none, the term that follows.
    fn differentiated(
        &mut self,
        operand: &[Node],
        variables: &[(Expr, Expr)],
        sign: Span,
        rest: &mut Rest,
    ) -> Read {
        let names: Vec<Name> = variables
            .iter()
            .filter_map(|(variable, _)| variable.as_name().cloned())
            .collect();
        if operand.is_empty()
            && rest
                .first()
                .is_none_or(|next| next.is_infix() && !is_sign(next))
        {
            return Err(Unread::unsupported(
                sign,
                "this derivative has nothing to act on",
            ));
        }
        let is_followed = term_length(rest) > 1;
        let is_enclosed = rest.first().is_some_and(|next| next.bracketed().is_some());
        let takes_one = operand.is_empty()
            && is_followed
            && (self.is_note && is_enclosed)
                != ((self.is_note || is_enclosed)
                    && self.ask(Topic::OperatorReach, "d/dx", 2) == 1);
        let mut derivative = self.binding(&names, |reader| match operand {
            [] if takes_one => reader.factor(rest),
            [] => reader.term(rest),
            _ => reader.expression(operand),
        })?;
        for (variable, order) in variables.iter().rev() {
            if let (Some(name), Some(_), [_], false) = (
                derivative.as_name(),
                variable.as_name(),
                operand,
                self.is_note,
            ) && derivative != *variable
            {
                let advice = format!(
                    "nothing says how `{0}` depends on the variable: add `let {0} = ...` or `assume {0} is a function`",
                    name.latex()
                );
                return Err(Unread::unsupported(span_of(operand), advice));
            }
            derivative = match derivative.parts() {
                // A bar at the derivative's own variable evaluates the derivative.
                (Head::At(name, _), [body, point])
                    if variable.as_name() == Some(name) && !point.depends_on(name) =>
                {
                    Expr::raw(
                        derivative.head().clone(),
                        vec![body.derivative(variable, order.clone()), point.clone()],
                    )
                }
                _ => derivative.derivative(variable, order.clone()),
            };
        }
        let unfold = |derivative: Expr, name: &Name| match self.scope.definitions.get(name) {
            Some(definition) if !self.bound.contains(name) => {
                derivative.with(name, &definition.body)
            }
            _ => derivative,
        };
        Ok(names.iter().fold(derivative, unfold))
    }

    pub(super) fn is_differential_quotient(&self, rest: &Rest) -> bool {
        let slash = rest
            .iter()
            .take(2)
            .position(|node| node.operator() == Some(Operator::Slash));
        slash.is_some_and(|slash| differential_at(rest, slash + 1).is_some())
    }

    /// `dy/dx`, `d/dx` and `\partial f / \partial x`.
    pub(super) fn slashed_derivative(&mut self, mark: &Node, rest: &mut Rest) -> Read {
        let loose = || {
            Unread::unsupported(
                mark.span,
                "a differential outside an integral or a derivative is not understood",
            )
        };
        let slash = rest
            .iter()
            .take(3)
            .position(|node| node.operator() == Some(Operator::Slash))
            .ok_or_else(loose)?;
        let (top, bottom) = (
            [std::slice::from_ref(mark), &rest[..slash]].concat(),
            rest.get(slash + 1..slash + 3).ok_or_else(loose)?,
        );
        *rest = &rest[slash + 3..];
        self.leibniz(&top, bottom, rest)?.ok_or_else(loose)
    }

    /// `\nabla`, `\nabla_x` and `\partial_x`.
    pub(super) fn nabla(&mut self, node: &Node, rest: &mut Rest) -> Read {
        let is_nabla = matches!(node.kind, Kind::Nabla);
        let order = node
            .superscript
            .as_ref()
            .map(|order| self.expression(order))
            .transpose()?
            .unwrap_or(Expr::integer(1));
        if let Some([variable]) = node.subscript.as_deref() {
            let variable = self.differential_variable(variable)?;
            return self.differentiated(&[], &[(variable, order)], node.span, rest);
        }
        if !is_nabla {
            return self.slashed_derivative(node, rest);
        }
        if rest.split_off_first_if(|next| next.is_infix()).is_some()
            || self.is_note && !order.is_one()
        {
            return Err(Unread::unsupported(
                node.span,
                "divergence, curl and Laplacian are not understood",
            ));
        }
        let body = if self.is_note {
            self.factor(rest)?
        } else {
            self.term(rest)?
        };
        let mut vectors = match body.parts() {
            (Head::Derivative, [_, variable, _]) => variable.free_names(),
            _ => body.free_names(),
        };
        vectors.retain(|name| {
            self.scope.is_matrix(name) && name.letter().is_lowercase()
                || self.scope.varying.contains(name)
        });
        if vectors.len() > 1 {
            vectors.retain(|name| self.scope.varying.contains(name));
        }
        match vectors.as_slice() {
            [only] => Ok(body.derivative(&Expr::symbol(only), order)),
            _ => Err(Unread::unsupported(
                node.span,
                "it is not clear by which vector this differentiates: write `\\nabla_{\\mathbf{x}}`",
            )),
        }
    }
}
