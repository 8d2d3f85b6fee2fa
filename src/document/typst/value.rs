//! What a name can stand for, as far as formulas are concerned.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use typst_syntax::SyntaxNode;

use super::physica::Native;
use crate::document::{Mapped, limits};
use crate::span::Span;

pub type Bindings = FxHashMap<Arc<str>, Value>;

#[derive(Clone)]
pub enum Value {
    Content(Arc<Content>),
    /// Something that Typst itself has, by its path, such as `math.bold` or `box`.
    Standard(Arc<str>),
    /// With the length of the longest chain of functions that it holds.
    Function(Arc<Function>, usize),
    Module(Arc<Bindings>),
    /// An array, or the arguments that a function has left over.
    List(Arc<Arguments>),
    Bool(bool),
    Length {
        is_wide: bool,
    },
    /// What is computed in a way that is not followed.
    Unknown,
}

/// Mathematics in which only Typst's own names are left.
pub struct Content {
    pub text: Mapped,
    pub setting: Setting,
}

/// How content is shown where it stands among words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Text,
    Inline,
    Display,
}

pub enum Function {
    Closure {
        node: SyntaxNode,
        /// The values of the names that it mentions, as they were where it was defined.
        captured: Bindings,
    },
    /// A function with some of its arguments.
    Partial(Value, Arguments),
    Native(Native),
}

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub named: IndexMap<Arc<str>, Value>,
}

impl Value {
    pub fn content(text: Mapped) -> Value {
        Value::set(text, Setting::Text)
    }

    pub fn set(text: Mapped, setting: Setting) -> Value {
        Value::Content(Arc::new(Content { text, setting }))
    }

    /// Content that stands for the whole of a place in the file.
    pub fn text_at(text: &str, origin: Span) -> Value {
        let mut mapped = Mapped::default();
        mapped.push_replacement(text, origin);
        Value::content(mapped)
    }

    /// A list holds no functions, and at most rows of a matrix, so that values cannot nest without bound.
    pub fn list(items: Arguments) -> Value {
        let is_leaf = |value: &Value| !matches!(value, Value::Function(..) | Value::List(_));
        let is_flat = |value: &Value| match value {
            Value::List(row) => row.values().all(is_leaf),
            _ => is_leaf(value),
        };
        if items.values().all(is_flat) {
            Value::List(Arc::new(items))
        } else {
            Value::Unknown
        }
    }

    pub fn function(function: Function) -> Value {
        let held = match &function {
            Function::Closure { captured, .. } => captured.values().map(Value::height).max(),
            Function::Partial(base, given) => given.values().chain([base]).map(Value::height).max(),
            Function::Native(_) => None,
        };
        match held.unwrap_or(0) {
            height @ ..limits::MACRO_DEPTH => Value::Function(Arc::new(function), height + 1),
            _ => Value::Unknown,
        }
    }

    fn height(&self) -> usize {
        match self {
            Value::Function(_, height) => *height,
            _ => 0,
        }
    }

    /// About the bytes that it takes to write it out.
    pub fn size(&self) -> usize {
        1 + match self {
            Value::Content(content) => content.text.text().len(),
            Value::Standard(path) => path.len(),
            Value::List(items) => items.size(),
            _ => 0,
        }
    }

    pub fn text(&self) -> Option<&Mapped> {
        match self {
            Value::Content(content) => Some(&content.text),
            _ => None,
        }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self, Value::Function(..) | Value::Standard(_))
    }

    pub fn field(&self, name: &str) -> Value {
        match self {
            Value::Standard(path) if &**path == "std" => Value::Standard(name.into()),
            Value::Standard(path) => Value::Standard(format!("{path}.{name}").into()),
            Value::Module(bindings) => bindings.get(name).cloned().unwrap_or(Value::Unknown),
            _ => Value::Unknown,
        }
    }

    /// Its name within a formula, if it is a symbol or a function of Typst's mathematics.
    pub fn math_name(&self) -> Option<&str> {
        let Value::Standard(path) = self else {
            return None;
        };
        path.strip_prefix("math.").or(path.strip_prefix("sym."))
    }
}

impl Arguments {
    pub fn extend(&mut self, more: &Arguments) {
        self.positional.extend_from_slice(&more.positional);
        self.named.extend(more.named.clone());
    }

    pub fn size(&self) -> usize {
        self.values().map(Value::size).sum()
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.named.values())
    }
}

impl From<Vec<Value>> for Arguments {
    fn from(positional: Vec<Value>) -> Arguments {
        let named = IndexMap::new();
        Arguments { positional, named }
    }
}
