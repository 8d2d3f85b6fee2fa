//! Copies mathematics, and puts in the place of each name what the author has defined it to be.

use typst_syntax::SyntaxKind;

use super::evaluator::Evaluator;
use super::output::{Output, Place};
use super::value::Value;
use crate::document::Mapped;
use crate::document::limits::Limit;
use crate::notation::typst_syntax::Part;

impl Evaluator<'_> {
    /// The text of some mathematics, with only Typst's own names and unknown ones left in it.
    pub fn expanded(&mut self, part: Part) -> Result<Mapped, Limit> {
        let mut output = Output::default();
        self.copy(part, Place::Row, &mut output)?;
        Ok(output.finish())
    }

    fn copy(&mut self, part: Part, place: Place, output: &mut Output) -> Result<(), Limit> {
        use SyntaxKind::*;
        let origin = self.origin(part);
        self.deeper(|this| {
            match part.kind() {
                LineComment | BlockComment => output.write(" ", origin),
                MathIdent | MathFieldAccess | MathCall if this.needs_value(part) => {
                    this.substitute(part, place, output)?
                }
                Linebreak => {
                    output.push(&this.typed(part), origin);
                    output.seam();
                }
                MathFieldAccess => output.push(&this.typed(part), origin),
                _ if part.node.children().next().is_none() => {
                    output.push(&this.typed(part), origin)
                }
                _ => this.copy_children(part, output)?,
            }
            Ok(())
        })
    }

    fn copy_children(&mut self, parent: Part, output: &mut Output) -> Result<(), Limit> {
        let is_factorial = parent
            .node
            .children()
            .next_back()
            .is_some_and(|last| last.leaf_text() == "!");
        let place = if parent.binds_operands() || is_factorial {
            Place::Operand
        } else {
            Place::Row
        };
        for child in parent.children() {
            if child.is_embedded {
                self.embedded(child, place, output)?;
            } else {
                self.copy(child, place, output)?;
            }
        }
        Ok(())
    }

    /// Whether a name, or the name that a field or a call starts with, has been given a value. A call that spreads
    /// its arguments, or goes through the module `std`, needs evaluating too.
    fn needs_value(&self, part: Part) -> bool {
        let spreads = |(_, arguments): (Part, Part)| arguments.find(SyntaxKind::Spread).is_some();
        match part.parts().next() {
            Some(first) => {
                self.needs_value(first) || part.callee_and_arguments().is_some_and(spreads)
            }
            None => part.text() == "std" || self.in_formula(part.text()).is_some(),
        }
    }

    /// A name whose value is unknown is written as code, so that it is not taken for one of Typst's own.
    fn substitute(&mut self, part: Part, place: Place, output: &mut Output) -> Result<(), Limit> {
        let origin = self.origin(part);
        if output.value(&self.evaluate(part)?, place, origin).is_some() {
            return Ok(());
        }
        let Some((callee, arguments)) = part.callee_and_arguments() else {
            self.unknown(part, output);
            return Ok(());
        };
        self.charge(arguments.node.len())?;
        // What is no function just stands before its brackets, and the two are one operand.
        let (mut both, value) = (Output::default(), self.evaluate(callee)?);
        if value.text().is_none()
            || both
                .value(&value, Place::Row, self.origin(callee))
                .is_none()
        {
            self.unknown(callee, &mut both);
        }
        self.copy(arguments, Place::Row, &mut both)?;
        output.splice(&both.finish(), place, origin);
        Ok(())
    }

    fn embedded(&mut self, code: Part, place: Place, output: &mut Output) -> Result<(), Limit> {
        let value = self.evaluate(code)?;
        if output.value(&value, place, self.origin(code)).is_none() {
            self.unknown(code, output);
        }
        Ok(())
    }

    fn unknown(&self, code: Part, output: &mut Output) {
        let origin = self.origin(code);
        output.write("#", origin);
        output.push(&self.typed(code), origin);
        output.write(";", origin);
    }

    /// A call in a formula gives no value unless it calls a function.
    pub fn math_call(&mut self, call: Part) -> Result<Value, Limit> {
        let Some((callee, _)) = call
            .callee_and_arguments()
            .filter(|_| self.needs_value(call))
        else {
            return self.expanded(call).map(Value::content);
        };
        let function = self.evaluate(callee)?;
        if !function.is_callable() {
            return Ok(Value::Unknown);
        }
        let arguments = self.arguments(&call.arguments())?;
        self.apply(&function, arguments, self.origin(call))
    }

    /// The value of an argument in a formula. Only a name may stand for something other than content.
    pub fn math_argument(&mut self, part: Part) -> Result<Value, Limit> {
        let is_name = matches!(
            part.kind(),
            SyntaxKind::MathIdent | SyntaxKind::MathFieldAccess
        );
        if part.is_embedded || (is_name && self.needs_value(part)) {
            let value = self.evaluate(part)?;
            if !matches!(value, Value::Unknown) {
                return Ok(value);
            }
        }
        let mut output = Output::default();
        if part.is_embedded {
            self.unknown(part, &mut output);
        } else {
            self.copy(part, Place::Row, &mut output)?;
        }
        Ok(Value::content(output.finish()))
    }
}
