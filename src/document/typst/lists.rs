//! The methods of arrays and of a function's spare arguments.

use super::evaluator::Evaluator;
use super::output::{Output, Place};
use super::value::{Arguments, Value};
use crate::document::limits::Limit;
use crate::span::Span;

impl Evaluator<'_> {
    pub fn list_method(
        &mut self,
        list: &Arguments,
        name: &str,
        given: &Arguments,
        site: Span,
    ) -> Result<Value, Limit> {
        let items = &list.positional;
        Ok(match (name, &given.positional[..]) {
            ("pos", []) => Value::list(items.clone().into()),
            ("at", [index]) => {
                let index = index
                    .text()
                    .and_then(|text| text.text().parse::<usize>().ok());
                let item = index.and_then(|index| items.get(index).or(given.named.get("default")));
                item.cloned().unwrap_or(Value::Unknown)
            }
            ("map", [function]) => {
                let mapped = items
                    .iter()
                    .map(|item| self.apply(function, vec![item.clone()].into(), site));
                Value::list(mapped.collect::<Result<Vec<_>, _>>()?.into())
            }
            ("join", [separator]) if given.named.is_empty() => {
                self.charge(items.len() * separator.size())?;
                let mut output = Output::default();
                let mut pieces = itertools::intersperse(items, separator);
                let shown = pieces.try_for_each(|piece| output.value(piece, Place::Row, site));
                shown.map_or(Value::Unknown, |()| Value::content(output.finish()))
            }
            _ => Value::Unknown,
        })
    }
}
