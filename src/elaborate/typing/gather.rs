//! What a scope says that bears on a step, directly or through other conditions.

use crate::core::{Expr, Head, IndexSet, Symbol};
use crate::elaborate::{Scope, Source, conventions};

#[derive(Default)]
pub(super) struct Gathered {
    /// Those of the sides first.
    pub symbols: IndexSet<Symbol>,
    pub conditions: IndexSet<Expr>,
    pub sources: IndexSet<Source>,
}

impl Gathered {
    pub fn from(scope: &Scope, sides: &[Expr]) -> Gathered {
        let mut gathered = Gathered::default();
        sides.iter().for_each(|side| gathered.meet(side));
        let mut position = 0;
        while let Some(symbol) = gathered.symbols.get_index(position) {
            position += 1;
            let symbol = symbol.clone();
            if scope.is_field(&symbol) {
                gathered
                    .symbols
                    .extend(scope.with_wholes(vec![symbol.clone()]));
            }
            let Some(declaration) = scope.get(&symbol) else {
                continue;
            };
            gathered.sources.extend(&declaration.sources);
            for (condition, source) in &declaration.conditions {
                gathered.sources.insert(*source);
                if gathered.conditions.insert(condition.clone()) {
                    gathered.meet(condition);
                }
            }
            if let Some(shape) = &declaration.shape {
                gathered.meet(&shape.rows);
                gathered.meet(&shape.columns);
            }
        }
        gathered
    }

    /// `xₙ` may be an entry of a bold `x`, so what is said of that bears on it too.
    fn meet(&mut self, expr: &Expr) {
        expr.visit(&mut |part| {
            if let Head::Symbol(symbol) | Head::Apply(symbol, _) = part.head() {
                self.symbols.insert(symbol.clone());
                if part.is_indexed() {
                    self.symbols.extend(conventions::bolded(symbol));
                }
            }
            // `p(x)` may be the distribution of a random `X`.
            if let Head::Probability(distribution, _) = part.head() {
                self.symbols.insert(distribution.clone());
                for value in part.args().iter().filter_map(Expr::as_symbol) {
                    self.symbols.extend(conventions::variable_of_value(value));
                }
            }
            !part.is_constant()
        });
    }
}
