//! Carries out `let`, `import`, `set` and assignments.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use typst_syntax::package::PackageSpec;
use typst_syntax::{SyntaxKind, ast};

use super::evaluator::Evaluator;
use super::physica;
use super::value::{Bindings, Function, Value};
use crate::document::includes::{folder_of, normalized};
use crate::document::limits::{self, Limit};
use crate::notation::typst_syntax::Part;
use crate::span::Span;

impl Evaluator<'_> {
    /// Carries out a statement, and tells whether it is one.
    pub fn statement(&mut self, part: Part) -> Result<bool, Limit> {
        match part.kind() {
            SyntaxKind::LetBinding => drop(self.definition(part)),
            SyntaxKind::ModuleImport => self.import(part)?,
            SyntaxKind::SetRule => self.set_rule(part)?,
            SyntaxKind::ShowRule => {}
            _ => {
                self.forget_assigned(part);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The value that a `let` gives. One past a limit is unknown, which costs only the formulas that use it.
    pub fn definition(&mut self, binding: Part) -> Value {
        let Some(target) = binding.parts().nth(1) else {
            return Value::Unknown;
        };
        let is_function = target.kind() == SyntaxKind::Closure;
        let value = binding.parts().nth(if is_function { 1 } else { 3 });
        let value = value
            .and_then(|value| self.evaluate(value).ok())
            .unwrap_or(Value::Unknown);
        let name = target.parts().next().filter(|_| is_function);
        self.bind_pattern(name.unwrap_or(target), value.clone());
        value
    }

    /// The names within a pattern that takes a value apart are unknown.
    pub fn bind_pattern(&mut self, pattern: Part, value: Value) {
        if pattern.kind() == SyntaxKind::Ident {
            return self.bind(pattern.text(), value);
        }
        pattern.visit(&mut |part| {
            if part.kind() == SyntaxKind::Ident {
                self.bind(part.text(), Value::Unknown);
            }
        });
    }

    /// What is assigned to anywhere in some code is no longer known.
    pub fn forget_assigned(&mut self, code: Part) {
        code.visit(&mut |part| self.forget_target(part));
    }

    /// The same for one node, if it is an assignment.
    pub fn forget_target(&mut self, part: Part) {
        use ast::BinOp::{AddAssign, Assign, DivAssign, MulAssign, SubAssign};
        let operator = part.node.cast().map(ast::Binary::op);
        let assigns = matches!(
            operator,
            Some(Assign | AddAssign | SubAssign | MulAssign | DivAssign)
        ) || part.kind() == SyntaxKind::DestructAssignment;
        if let Some(target) = part.parts().next().filter(|_| assigns) {
            target.visit(&mut |name| self.forget(name.text()));
        }
    }

    /// The delimiter of matrices is the one setting that changes what a formula says.
    fn set_rule(&mut self, rule: Part) -> Result<(), Limit> {
        let Some(target) = rule.parts().nth(1) else {
            return Ok(());
        };
        let function = self.evaluate(target)?;
        if function.math_name() == Some("mat") && rule.find(SyntaxKind::If).is_none() {
            let mut settings = self.arguments(&rule.arguments())?;
            settings.named.retain(|name, _| &**name == "delim");
            if settings
                .named
                .values()
                .any(|delimiter| !is_bracket(delimiter))
            {
                self.bind(
                    "mat",
                    Value::function(Function::Partial(function, settings)),
                );
            }
        }
        Ok(())
    }

    fn import(&mut self, import: Part) -> Result<(), Limit> {
        let (Some(typed), Some(source)) = (
            import.node.cast::<ast::ModuleImport>(),
            import.parts().nth(1),
        ) else {
            return Ok(());
        };
        let module = match source.node.cast::<ast::Str>() {
            Some(name) => self.module(&name.get(), self.origin(source))?,
            None => self.evaluate(source)?,
        };
        let bare_name = typed.bare_name().ok().filter(|_| typed.imports().is_none());
        if let Some(name) = typed
            .new_name()
            .map(|name| name.get().clone())
            .or(bare_name)
        {
            self.bind(name.as_str(), module.clone());
        }
        match typed.imports() {
            Some(ast::Imports::Wildcard) => self.import_all(&module)?,
            Some(ast::Imports::Items(items)) => {
                for item in items.iter() {
                    let value = item
                        .path()
                        .iter()
                        .fold(module.clone(), |outer, name| outer.field(&name));
                    self.bind(item.bound_name().as_str(), value);
                }
            }
            None => {}
        }
        Ok(())
    }

    /// If a note uses physica without importing it, then what it imports and we cannot read hands that package on.
    pub fn import_all(&mut self, module: &Value) -> Result<(), Limit> {
        match module {
            Value::Module(bindings) => {
                self.charge(bindings.len())?;
                for (name, value) in bindings.iter() {
                    self.bind(Arc::clone(name), value.clone());
                }
            }
            Value::Unknown if self.uses_physica && self.defined("div").is_none() => {
                self.bind("div", physica::module().field("div"));
            }
            _ => {}
        }
        Ok(())
    }

    fn module(&mut self, name: &str, site: Span) -> Result<Value, Limit> {
        if let Ok(package) = name.parse::<PackageSpec>() {
            return Ok(if package.name == "physica" {
                physica::module()
            } else {
                Value::Unknown
            });
        }
        self.path_of(name)
            .map_or(Ok(Value::Unknown), |path| self.file(&path, site))
    }

    /// A leading slash stands for Typst's root, which is the folder of the main file unless its user names another.
    fn path_of(&self, name: &str) -> Option<PathBuf> {
        let (library, folder) = (self.library?, folder_of(self.open_files.last()?));
        let Some(inside) = name.strip_prefix('/') else {
            return Some(normalized(&folder.join(name)));
        };
        let mut paths = library
            .folders_from(folder)
            .map(|root| normalized(&root.join(inside)));
        paths.find(|path| library.typst_tree(path).is_some())
    }

    /// What a file defines at its top level.
    pub fn file(&mut self, path: &Path, site: Span) -> Result<Value, Limit> {
        if let Some(known) = self.modules.get(path) {
            return Ok(known.clone());
        }
        if self.open_files.len() > limits::INCLUDE_DEPTH {
            return Err(Limit::IncludeDepth);
        }
        if self.modules.len() >= limits::INCLUDES {
            return Err(Limit::Includes);
        }
        // A file that comes to import itself finds nothing.
        self.modules.insert(path.to_owned(), Value::Unknown);
        let Some(tree) = self.library.and_then(|library| library.typst_tree(path)) else {
            return Ok(Value::Unknown);
        };
        self.grant(tree.len());
        self.open_files.push(path.to_owned());
        let module = self.top_level(Part::root(&tree), Bindings::default(), site);
        self.open_files.pop();
        let module = Value::Module(Arc::new(module?));
        self.modules.insert(path.to_owned(), module.clone());
        Ok(module)
    }

    /// Adds the definitions of a file to some bindings.
    pub fn top_level(
        &mut self,
        markup: Part,
        bindings: Bindings,
        site: Span,
    ) -> Result<Bindings, Limit> {
        let (result, bindings) = self.elsewhere(bindings, site, |this| {
            for part in markup
                .parts()
                .filter(|part| part.is_embedded && part.kind() != SyntaxKind::SetRule)
            {
                this.begin();
                this.statement(part)?;
            }
            Ok(())
        });
        result.map(|()| bindings)
    }
}

fn is_bracket(delimiter: &Value) -> bool {
    let text = delimiter.text().map(|text| text.text().trim_matches('"'));
    matches!(text, Some("" | "(" | "[" | "{"))
}
