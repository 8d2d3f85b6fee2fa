//! A rule puts a value for a letter, a function or a moment.

use super::atoms::{is_name, key, label};
use crate::core::{Expr, Head, Symbol as Name};

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub head: Expr,
    pub value: Expr,
    /// Whether the fact has the head alone on one side, and was not solved for it.
    pub is_definition: bool,
    /// Whether it comes from an earlier derivation or from further on.
    pub is_remote: bool,
    /// Whether it is a number from the prose, as in "for q = 2", after which displays have gone on with the letter.
    pub is_stale: bool,
    /// Whether it is what the notation usually means, and not something that the note says.
    pub is_conventional: bool,
}

impl Rule {
    pub fn defining(head: &Expr, value: &Expr) -> Rule {
        Rule {
            head: head.clone(),
            value: value.clone(),
            is_definition: true,
            is_remote: false,
            is_stale: false,
            is_conventional: false,
        }
    }

    /// Whether a step that fails under this rule is likely to be wrong. An earlier result, or the value of a function
    /// at one place, may well belong to another case.
    pub fn can_refute(&self) -> bool {
        let is_formula = !self.value.is_constant() && self.value.as_symbol().is_none();
        let is_general = !matches!(self.head.head(), Head::Apply(..))
            || is_formula && self.head.args().iter().all(|argument| argument.size() <= 3);
        self.is_definition && is_name(&self.head) && is_general
    }

    pub fn apply(&self, expr: &Expr) -> Expr {
        match self.head.parts() {
            (Head::Symbol(name), []) => {
                let called = expr.rewrite(&mut |part| self.as_call(name, part));
                called.unfold(name, &self.value)
            }
            (Head::Derivative, [function, variable, order])
                if let (Some(name), Some(parameter)) =
                    (function.as_symbol(), variable.as_symbol()) =>
            {
                expr.rewrite(&mut |part| match part.parts() {
                    (Head::Apply(own, positions), [argument])
                        if own == name && Some(positions.len() as i64) == order.as_integer() =>
                    {
                        Some(self.value.with(parameter, argument))
                    }
                    _ => (*part == self.head).then(|| self.value.clone()),
                })
            }
            (Head::Symbol(_) | Head::Apply(..) | Head::Probability(..), _) => self.instances(expr),
            (Head::Expectation, _) => expr.rewrite(&mut |part| self.as_moment(part)),
            _ => expr.replace(&self.head, &self.value),
        }
    }

    /// With `y = x^2`, the call `y(2)` is 4.
    fn as_call(&self, name: &Name, part: &Expr) -> Option<Expr> {
        let (Head::Apply(own, positions), [argument]) = part.parts() else {
            return None;
        };
        let free = (own == name).then(|| self.value.free_symbols())?;
        let parameter = argument
            .as_symbol()
            .filter(|name| free.contains(name))
            .or(free.first().filter(|_| free.len() == 1))
            .or(free.iter().find(|name| ["x", "t"].contains(&name.text())))?;
        Some(self.value.instantiate(
            std::slice::from_ref(parameter),
            positions,
            std::slice::from_ref(argument),
        ))
    }

    /// `E[X_i] = μ` covers every index.
    fn as_moment(&self, part: &Expr) -> Option<Expr> {
        let members = |expr: &Expr| {
            expr.args()
                .iter()
                .flat_map(|arg| arg.find(Expr::is_indexed))
                .flat_map(|member| member.args().to_vec())
                .collect::<Vec<_>>()
        };
        let (own, other) = (*part.head() == Head::Expectation && key(part) == key(&self.head))
            .then(|| (members(&self.head), members(part)))?;
        let values: Vec<(Name, Expr)> = own
            .iter()
            .zip(other)
            .filter_map(|(own, other)| Some((own.as_symbol()?.clone(), other)))
            .collect();
        (self.head.substitute(&values) == *part).then(|| self.value.substitute(&values))
    }

    fn instances(&self, expr: &Expr) -> Expr {
        let expr = expr.map(|arg| {
            if arg.is_constant() {
                arg.clone()
            } else {
                self.instances(arg)
            }
        });
        let (parameters, arguments) = (self.head.args(), expr.args());
        let positions: &[u8] = match (self.head.head(), expr.parts()) {
            _ if expr == self.head => return self.value.clone(),
            // A function that is written without its arguments.
            (Head::Probability(own, _), (Head::Symbol(name), [])) if own == name => {
                return self.value.clone();
            }
            (Head::Apply(own, order), (Head::Symbol(name), []))
                if own == name
                    && order.is_empty()
                    && parameters
                        .iter()
                        .all(|parameter| parameter.as_symbol().is_some()) =>
            {
                return self.value.clone();
            }
            (Head::Apply(own, order), (Head::Derivative, [function, variable, count]))
                if function.as_symbol() == Some(own)
                    && Some(order.len() as i64) == count.as_integer()
                    && parameters == [variable.clone()] =>
            {
                return self.value.clone();
            }
            _ if parameters.len() != arguments.len() => return expr,
            (Head::Apply(own, order), (Head::Apply(name, positions), _))
                if own == name && positions.starts_with(order) =>
            {
                &positions[order.len()..]
            }
            (Head::Probability(..), _)
                if self.head.head() == expr.head()
                    && parameters
                        .iter()
                        .zip(arguments)
                        .all(|(own, other)| label(own) == label(other) || other.is_constant()) =>
            {
                &[]
            }
            (Head::Symbol(_), (head, _)) if self.head.head() == head => &[],
            _ => return expr,
        };
        // In `p(x = 1)` the argument is 1.
        let value = |(parameter, argument): (&Expr, &Expr)| match argument.parts() {
            (Head::Compare(crate::core::Comparator::Equal), [_, value])
                if parameter.head() != argument.head() =>
            {
                value.clone()
            }
            _ => argument.clone(),
        };
        self.at(
            positions,
            &parameters
                .iter()
                .zip(arguments)
                .map(value)
                .collect::<Vec<_>>(),
        )
        .unwrap_or(expr)
    }

    /// The value with other arguments. A parameter may be written as `σ^2` or `x_n`.
    fn at(&self, positions: &[u8], arguments: &[Expr]) -> Option<Expr> {
        let (mut body, mut names) = (self.value.clone(), Vec::new());
        for (position, (parameter, argument)) in self.head.args().iter().zip(arguments).enumerate()
        {
            let stand_in = Name::new(&format!("#parameter{position}"));
            match parameter.parts() {
                (Head::Symbol(name), []) if !names.contains(name) => {
                    names.push(name.clone());
                    continue;
                }
                _ if parameter == argument && !positions.contains(&(position as u8)) => {}
                (Head::Symbol(_), _) => body = body.replace(parameter, &Expr::symbol(&stand_in)),
                (Head::Pow, [base, exponent]) if exponent.as_integer() == Some(2) => {
                    body = body
                        .replace(parameter, &Expr::symbol(&stand_in))
                        .with(base.as_symbol()?, &Expr::symbol(&stand_in).sqrt());
                }
                _ => return None,
            }
            names.push(stand_in);
        }
        // A label such as the `n` of `a_n = a_0 + n` makes no family.
        let is_family = !matches!(self.head.head(), Head::Symbol(_))
            || !arguments.iter().any(Expr::is_constant)
            || !self.value.any(|part| part.head() == self.head.head());
        is_family.then(|| body.instantiate(&names, positions, arguments))
    }

    pub fn describe(&self) -> String {
        let value = self.value.plain();
        if value == self.head.plain() {
            return format!("{value} is the same with and without bold face");
        }
        let value = if value.chars().count() > 80 {
            "…".to_owned()
        } else {
            value
        };
        let source = match (self.is_conventional, self.is_definition) {
            (true, _) => "as is usual",
            (_, true) => "as the note states",
            _ => "by an equation of the note",
        };
        format!("{} = {value}, {source}", self.head.plain())
    }
}
