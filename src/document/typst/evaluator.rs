//! The state in which definitions are followed: the names in scope, and the work that is left.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::value::{Bindings, Value};
use crate::document::Mapped;
use crate::document::includes::Library;
use crate::document::limits::{self, Limit};
use crate::notation::typst_syntax::Part;
use crate::span::Span;

/// Follows what only substitutes, and never loops or computes.
pub struct Evaluator<'a> {
    /// Where the text of the note starts in the file.
    pub offset: usize,
    /// The innermost last.
    pub scopes: Vec<Bindings>,
    /// While a definition is carried out, the place in the note that uses it.
    pub site: Option<Span>,
    pub library: Option<&'a Library>,
    /// The note, and then the files that are being imported.
    pub open_files: Vec<PathBuf>,
    pub modules: FxHashMap<PathBuf, Value>,
    /// The names that formulas have without an import, besides those of Typst.
    pub built_in: Option<&'static Bindings>,
    /// Whether the note uses names of the physica package, whether it imports that or not.
    pub uses_physica: bool,
    /// The depth of the nodes that are being evaluated, through all calls.
    depth: usize,
    file_budget: usize,
    formula_budget: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(file_bytes: usize, offset: usize) -> Evaluator<'a> {
        Evaluator {
            offset,
            scopes: vec![Bindings::default()],
            site: None,
            library: None,
            open_files: Vec::new(),
            modules: FxHashMap::default(),
            built_in: None,
            uses_physica: false,
            depth: 0,
            file_budget: limits::expansion_bytes(file_bytes),
            formula_budget: limits::FORMULA_EXPANSION_BYTES,
        }
    }

    /// The place in the file that a node stands for.
    pub fn origin(&self, part: Part) -> Span {
        let Span { start, end } = part.span();
        self.site
            .unwrap_or(Span::new(self.offset + start, self.offset + end))
    }

    /// The text of a node, as it is typed.
    pub fn typed(&self, part: Part) -> Mapped {
        let (text, mut typed) = (part.node.full_text(), Mapped::default());
        match self.site {
            Some(site) => typed.push_replacement(&text, site),
            None => typed.push_verbatim(&text, self.origin(part).start),
        }
        typed
    }

    /// What the note or its imports have defined.
    pub fn defined(&self, name: &str) -> Option<&Value> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    /// The value of a name in a formula, unless it is Typst's own.
    pub fn in_formula(&self, name: &str) -> Option<&Value> {
        self.defined(name).or_else(|| self.built_in?.get(name))
    }

    pub fn bind(&mut self, name: impl Into<Arc<str>>, value: Value) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.into(), value);
        }
    }

    /// Makes a name unknown in the scope that defines it.
    pub fn forget(&mut self, name: &str) {
        if let Some(value) = self
            .scopes
            .iter_mut()
            .rev()
            .find_map(|scope| scope.get_mut(name))
        {
            *value = Value::Unknown;
        }
    }

    pub fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Bindings::default());
        let result = run(self);
        self.scopes.pop();
        result
    }

    /// Runs the text of a definition or of another file, which sees only these names. The result has its bindings.
    pub fn elsewhere<T>(
        &mut self,
        bindings: Bindings,
        site: Span,
        run: impl FnOnce(&mut Self) -> T,
    ) -> (T, Bindings) {
        let scopes = std::mem::replace(&mut self.scopes, vec![bindings]);
        let outer_site = self.site.replace(site);
        let result = run(self);
        self.site = outer_site;
        let bindings = std::mem::replace(&mut self.scopes, scopes).pop();
        (result, bindings.unwrap_or_default())
    }

    /// Starts on a formula or a definition, which has a budget of its own.
    pub fn begin(&mut self) {
        self.formula_budget = limits::FORMULA_EXPANSION_BYTES;
    }

    /// Allows for the definitions of a further file.
    pub fn grant(&mut self, file_bytes: usize) {
        self.file_budget += file_bytes;
    }

    pub fn charge(&mut self, bytes: usize) -> Result<(), Limit> {
        self.file_budget = self
            .file_budget
            .checked_sub(bytes)
            .ok_or(Limit::FileExpansion)?;
        self.formula_budget = self
            .formula_budget
            .checked_sub(bytes)
            .ok_or(Limit::FormulaExpansion)?;
        Ok(())
    }

    /// Runs one level deeper.
    pub fn deeper<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        self.depth += 1;
        let result = if self.depth > limits::TYPST_DEPTH {
            Err(Limit::MacroDepth)
        } else {
            run(self)
        };
        self.depth -= 1;
        result
    }
}
