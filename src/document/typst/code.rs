//! The values of expressions, as far as they only name, wrap and substitute.

use typst_syntax::{SyntaxKind, ast};

use super::evaluator::Evaluator;
use super::output::{Output, Place};
use super::value::{Setting, Value};
use crate::document::limits::Limit;
use crate::notation::typst_syntax::Part;
use crate::notation::{Notation, Typst};

/// The size of the type that lengths in other units are compared with.
const POINTS_PER_EM: f64 = 11.0;

impl Evaluator<'_> {
    pub fn evaluate(&mut self, part: Part) -> Result<Value, Limit> {
        self.deeper(|this| this.value_of(part))
    }

    fn value_of(&mut self, part: Part) -> Result<Value, Limit> {
        use SyntaxKind::*;
        let nothing = Value::text_at("", self.origin(part));
        Ok(match part.kind() {
            Ident | MathIdent => self.named(part)?,
            _ if let Some((subject, name)) = part.subject_and_field() => {
                self.evaluate(subject)?.field(name)
            }
            Str => Value::content(self.typed(part)),
            Int | Float => number(part).map_or(Value::Unknown, |digits| {
                Value::text_at(&digits, self.origin(part))
            }),
            Bool => Value::Bool(part.text() == "true"),
            Numeric => part.node.cast().map_or(Value::Unknown, length),
            None => nothing,
            Equation => self.equation(part)?,
            ContentBlock => self.scoped(|this| this.markup(part))?,
            CodeBlock => self.scoped(|this| this.block(part))?,
            Parenthesized | Contextual => self.first_value(part.parts().skip(1))?,
            Array => Value::list(self.arguments(&part.items())?),
            Unary if part.find(Not).is_some() => match self.first_value(part.parts().skip(1))? {
                Value::Bool(value) => Value::Bool(!value),
                _ => Value::Unknown,
            },
            Conditional => match self.chosen_branch(part)? {
                Some(Some(branch)) => self.evaluate(branch)?,
                Some(Option::None) => nothing,
                Option::None => Value::Unknown,
            },
            Closure => self.closure(part),
            FuncCall => self.code_call(part)?,
            MathCall => self.math_call(part)?,
            _ if self.statement(part)? => nothing,
            _ => Value::Unknown,
        })
    }

    fn first_value<'p>(
        &mut self,
        mut parts: impl Iterator<Item = Part<'p>>,
    ) -> Result<Value, Limit> {
        parts
            .next()
            .map_or(Ok(Value::Unknown), |part| self.evaluate(part))
    }

    fn named(&mut self, name: Part) -> Result<Value, Limit> {
        let (value, module) = match (name.kind(), name.text()) {
            (SyntaxKind::MathIdent, own) if own != "std" => (self.in_formula(own), "math."),
            (_, own) => (self.defined(own), ""),
        };
        let standard = || Value::Standard([module, name.text()].concat().into());
        let value = value.cloned().unwrap_or_else(standard);
        self.charge(value.size())?;
        Ok(value)
    }

    pub fn equation(&mut self, equation: Part) -> Result<Value, Limit> {
        let Some(body) = equation.find(SyntaxKind::Math) else {
            return Ok(Value::Unknown);
        };
        let is_block = equation.node.cast().is_some_and(ast::Equation::block);
        let setting = if is_block {
            Setting::Display
        } else {
            Setting::Inline
        };
        Ok(Value::set(
            self.scoped(|this| this.expanded(body))?,
            setting,
        ))
    }

    /// The branch of an `if` that is taken, if its condition is known.
    pub fn chosen_branch<'p>(
        &mut self,
        conditional: Part<'p>,
    ) -> Result<Option<Option<Part<'p>>>, Limit> {
        Ok(match self.first_value(conditional.parts().skip(1))? {
            Value::Bool(true) => Some(conditional.parts().nth(2)),
            Value::Bool(false) => Some(conditional.parts().nth(4)),
            _ => None,
        })
    }

    fn block(&mut self, block: Part) -> Result<Value, Limit> {
        let code = block
            .find(SyntaxKind::Code)
            .into_iter()
            .flat_map(Part::parts);
        let mut values = Vec::new();
        for part in code.filter(|part| part.kind() != SyntaxKind::Semicolon) {
            values.push(self.evaluate(part)?);
        }
        Ok(self.joined(values, block))
    }

    /// Markup that is words and formulas, within one paragraph.
    fn markup(&mut self, block: Part) -> Result<Value, Limit> {
        let markup = block
            .find(SyntaxKind::Markup)
            .into_iter()
            .flat_map(Part::parts);
        let mut values = Vec::new();
        for part in markup {
            let origin = self.origin(part);
            values.push(match part.kind() {
                SyntaxKind::Text if part.text().parse::<u64>().is_ok() => {
                    Value::content(self.typed(part))
                }
                SyntaxKind::Text => Value::text_at(&Typst.prose(part.text()), origin),
                SyntaxKind::Ref if let Some(citation) = part.node.cast::<ast::Ref>() => {
                    Value::text_at(&format!("#ref(<{}>);", citation.target()), origin)
                }
                _ => self.evaluate(part)?,
            });
            if matches!(values.last(), Some(Value::Unknown)) {
                return Ok(Value::Unknown);
            }
        }
        Ok(self.joined(values, block))
    }

    /// The values of a block, one after the other.
    fn joined(&self, mut values: Vec<Value>, block: Part) -> Value {
        values.retain(|value| value.text().is_none_or(|text| !text.text().is_empty()));
        if let [only] = &values[..] {
            return only.clone();
        }
        let (mut output, origin) = (Output::default(), self.origin(block));
        let shown = values
            .iter()
            .try_for_each(|value| output.value(value, Place::Row, origin));
        shown.map_or(Value::Unknown, |()| Value::content(output.finish()))
    }
}

/// The digits that Typst shows for a number, however it is typed.
fn number(part: Part) -> Option<String> {
    match part.node.cast()? {
        ast::Expr::Int(whole) => Some(whole.get().to_string()),
        ast::Expr::Float(real) => real.get().is_finite().then(|| real.get().to_string()),
        _ => None,
    }
}

/// A space is wide from one em on, as `quad` is.
fn length(numeric: ast::Numeric) -> Value {
    use ast::Unit::{Cm, Em, Fr, In, Mm, Pt};
    let (amount, unit) = numeric.get();
    let points = match unit {
        Em => POINTS_PER_EM,
        Pt => 1.0,
        Mm => 72.0 / 25.4,
        Cm => 72.0 / 2.54,
        In => 72.0,
        Fr => f64::INFINITY,
        _ => return Value::Unknown,
    };
    let is_wide = amount * points >= POINTS_PER_EM;
    Value::Length { is_wide }
}
