//! Makes functions and calls them.

use typst_syntax::{SyntaxKind, SyntaxNode};

use super::evaluator::Evaluator;
use super::output::{Output, Place};
use super::value::{Arguments, Bindings, Function, Setting, Value};
use crate::document::limits::Limit;
use crate::notation::typst_syntax::{Argument, Part};
use crate::span::Span;

/// The functions of Typst that show their last argument and change only its look.
#[rustfmt::skip]
const STYLING: &[&str] = &[
    "text", "math.text", "math.equation", "box", "block", "rect", "highlight", "align", "pad", "move", "scale", "strong",
    "emph", "smallcaps",
];

impl Evaluator<'_> {
    pub fn closure(&self, closure: Part) -> Value {
        let mut captured = Bindings::default();
        closure.visit(&mut |part| {
            let is_name = matches!(part.kind(), SyntaxKind::Ident | SyntaxKind::MathIdent);
            if is_name && let Some(value) = self.defined(part.text()) {
                captured.insert(part.text().into(), value.clone());
            }
        });
        let node = closure.node.clone();
        Value::function(Function::Closure { node, captured })
    }

    /// A semicolon makes a list of the arguments before it.
    pub fn arguments(&mut self, typed: &[Argument]) -> Result<Arguments, Limit> {
        let (mut arguments, mut rows) = (Arguments::default(), Vec::new());
        for argument in typed {
            let value = if argument.is_in_formula {
                self.math_argument(argument.value)?
            } else {
                self.evaluate(argument.value)?
            };
            match (argument.name, value) {
                (Some(name), value) => drop(arguments.named.insert(name.into(), value)),
                (None, Value::List(items)) if argument.is_spread => arguments.extend(&items),
                (None, _) if argument.is_spread => arguments.positional.push(Value::Unknown),
                (None, value) => arguments.positional.push(value),
            }
            if argument.ends_row {
                rows.push(std::mem::take(&mut arguments.positional));
            }
        }
        if !rows.is_empty() {
            rows.push(std::mem::take(&mut arguments.positional));
            let filled = rows.into_iter().filter(|row| !row.is_empty());
            arguments.positional = filled.map(|row| Value::list(row.into())).collect();
        }
        Ok(arguments)
    }

    pub fn code_call(&mut self, call: Part) -> Result<Value, Limit> {
        let Some((callee, _)) = call.callee_and_arguments() else {
            return Ok(Value::Unknown);
        };
        let (site, field) = (self.origin(call), callee.subject_and_field());
        let subject = self.evaluate(field.map_or(callee, |(subject, _)| subject))?;
        let arguments = self.arguments(&call.arguments())?;
        match (&subject, field) {
            (Value::List(list), Some((_, method))) => {
                self.list_method(list, method, &arguments, site)
            }
            (_, Some((_, "with"))) if subject.is_callable() => {
                Ok(Value::function(Function::Partial(subject, arguments)))
            }
            (_, Some((_, name))) => self.apply(&subject.field(name), arguments, site),
            (_, None) => self.apply(&subject, arguments, site),
        }
    }

    pub fn apply(
        &mut self,
        function: &Value,
        arguments: Arguments,
        site: Span,
    ) -> Result<Value, Limit> {
        let result = match function {
            Value::Standard(path) => standard(function, path, &arguments, site),
            Value::Function(function, _) => match &**function {
                Function::Native(native) => native(&arguments, site).map(Value::content),
                Function::Partial(base, given) => {
                    self.charge(given.size())?;
                    let mut all = given.clone();
                    all.extend(&arguments);
                    Some(self.apply(base, all, site)?)
                }
                Function::Closure { node, captured } => {
                    self.charge(node.len())?;
                    let run = |this: &mut Self| this.run(node, arguments);
                    self.elsewhere(captured.clone(), site, run).0?
                }
            },
            _ => None,
        };
        Ok(result.unwrap_or(Value::Unknown))
    }

    /// The value of a closure's body, if the arguments suit its parameters.
    fn run(&mut self, closure: &SyntaxNode, arguments: Arguments) -> Result<Option<Value>, Limit> {
        let closure = Part::root(closure);
        let (Some(list), Some(body)) = (closure.find(SyntaxKind::Params), closure.parts().last())
        else {
            return Ok(None);
        };
        let Arguments {
            positional,
            mut named,
        } = arguments;
        let parameters = list.items();
        let is_required = |parameter: &&Argument| parameter.name.is_none() && !parameter.is_spread;
        let Some(mut spare) = positional
            .len()
            .checked_sub(parameters.iter().filter(is_required).count())
        else {
            return Ok(None);
        };
        let (mut positional, mut bound) = (positional.into_iter(), Vec::new());
        for parameter in &parameters {
            if let Some(name) = parameter.name {
                let value = named.swap_remove(name);
                bound.push((
                    name,
                    value.map_or_else(|| self.evaluate(parameter.value), Ok)?,
                ));
            }
        }
        for parameter in parameters
            .iter()
            .filter(|parameter| parameter.name.is_none())
        {
            let value = if parameter.is_spread {
                let positional = positional
                    .by_ref()
                    .take(std::mem::take(&mut spare))
                    .collect();
                let named = std::mem::take(&mut named);
                Value::list(Arguments { positional, named })
            } else {
                positional.next().unwrap_or(Value::Unknown)
            };
            self.bind_pattern(parameter.value, value);
        }
        bound
            .into_iter()
            .for_each(|(name, value)| self.bind(name, value));
        if spare > 0 || !named.is_empty() {
            return Ok(None);
        }
        self.evaluate(body).map(Some)
    }
}

/// Calls one of Typst's own functions.
fn standard(function: &Value, path: &str, arguments: &Arguments, site: Span) -> Option<Value> {
    let (last, mut output) = (arguments.positional.last(), Output::default());
    let is_frame = path == "rect"
        || (matches!(path, "box" | "block") && arguments.named.contains_key("stroke"));
    match (path, last) {
        ("h", Some(Value::Length { is_wide })) => {
            output.write(if *is_wide { "quad" } else { "thin" }, site)
        }
        ("hide" | "v" | "footnote", _) => {}
        (_, Some(content)) if is_frame => {
            output.write("#rect($ ", site);
            output.value(content, Place::Row, site)?;
            output.write(" $);", site);
        }
        _ if STYLING.contains(&path) => return last.cloned(),
        _ => output.call(function.math_name()?, arguments, site)?,
    }
    let setting = match last {
        Some(Value::Content(content)) if is_frame => content.setting,
        _ => Setting::Inline,
    };
    Some(Value::set(output.finish(), setting))
}
