//! The assumptions in force at one place, by the symbols that they are about.

use std::sync::Arc;

use imbl::{HashMap, Vector};
use itertools::Itertools;

use super::physics::Settings;
use super::{
    Assumption, Blanket, Chance, Definition, Nature, Proposition, Source, Special, conventions,
};
use crate::core::{Domain, Expr, Head, Properties, Shape, Sort, Symbol, Trend};
use crate::theory::{Known, Layout};

/// Cloning is cheap, so each chain keeps the scope of its line.
#[derive(Clone, Default)]
pub struct Scope {
    declarations: HashMap<Symbol, Arc<Declaration>>,
    pub varying: Option<(Vec<Symbol>, Source)>,
    pub trend: Option<(Trend, Source)>,
    pub domain: Domain,
    pub blankets: Vec<Blanket>,
    /// Each symbol that stands for an unnamed size, with that size.
    pub sizes: Vec<(Symbol, Symbol)>,
    pub has_random_variables: bool,
    pub settings: Arc<Settings>,
    /// Whether a statement in force could not be read, so that no failure is certain.
    pub is_incomplete: bool,
}

/// All that has been said of one symbol.
#[derive(Clone, Default)]
pub struct Declaration {
    /// Whether it hides a constant, a built-in or a convention of the same spelling.
    pub is_own: bool,
    /// Of the symbol itself, or of it as a function.
    pub definition: Option<(Definition, Source)>,
    /// Of every member of its family.
    pub family: Option<(Definition, Source)>,
    pub is_function: bool,
    pub sort: Option<Sort>,
    pub shape: Option<Shape>,
    pub is_family_of_matrices: bool,
    pub properties: Option<Properties>,
    pub special: Vec<Special>,
    pub chance: Vec<Chance>,
    pub nature: Option<Nature>,
    pub random: Option<Random>,
    /// The conditions in which it occurs.
    pub conditions: Vector<(Expr, Source)>,
    /// Of its type, its properties and its randomness.
    pub sources: Vec<Source>,
}

#[derive(Clone, Default)]
pub struct Random {
    /// The sets of mutually independent variables that it belongs to.
    pub independent_sets: Vec<Vec<Symbol>>,
    /// For a named distribution: the sum or integral of its density over its own symbol.
    pub total: Option<Expr>,
}

impl Random {
    pub fn is_independent_of(&self, other: &Symbol) -> bool {
        self.independent_sets.iter().any(|set| set.contains(other))
    }
}

impl Scope {
    pub fn assume(&mut self, assumption: &Assumption) {
        let source = assumption.source;
        match assumption.proposition.clone() {
            Proposition::Defines(definition) => self.define(definition, source),
            Proposition::Holds(condition) => {
                for symbol in self
                    .with_wholes(mentioned(&condition))
                    .into_iter()
                    .chain(summed_out(&condition))
                    .unique()
                {
                    self.entry(&symbol)
                        .conditions
                        .push_back((condition.clone(), source));
                }
            }
            Proposition::Own(symbol) => self.entry(&symbol).is_own = true,
            Proposition::Sort(symbol, sort) => self.described(&symbol, source).sort = Some(sort),
            Proposition::Shape(symbol, shape) => {
                self.described(&symbol, source).shape = Some(shape)
            }
            Proposition::FamilyOfMatrices(symbol) => {
                self.described(&symbol, source).is_family_of_matrices = true
            }
            Proposition::Has(symbol, properties) => {
                let known = self
                    .described(&symbol, source)
                    .properties
                    .get_or_insert_default();
                *known = known.and(properties);
                if properties.is_complex() {
                    self.give_nature(&symbol, Nature::Operator, source);
                }
            }
            Proposition::Function(symbol) => self.described(&symbol, source).is_function = true,
            Proposition::Special(symbol, special) => {
                self.described(&symbol, source).special.push(special)
            }
            Proposition::Chance(symbol, chance) => {
                self.described(&symbol, source).chance.push(chance)
            }
            Proposition::Nature(symbol, nature) => self.give_nature(&symbol, nature, source),
            Proposition::Setting(setting) => {
                Arc::make_mut(&mut self.settings).take(setting, source)
            }
            Proposition::Random(symbol) => _ = self.randomised(&symbol, source),
            Proposition::Distributed(symbol, total) => {
                self.randomised(&symbol, source).total = Some(total)
            }
            Proposition::Independent(set) => {
                for symbol in &set {
                    self.randomised(symbol, source)
                        .independent_sets
                        .push(set.clone());
                }
            }
            Proposition::Varying(symbols) => self.varying = Some((symbols, source)),
            Proposition::Tends(trend) => self.trend = Some((trend, source)),
            Proposition::IsSize { symbol, size } => self.sizes.push((symbol, size)),
            Proposition::Everywhere(domain) => self.domain = domain,
            Proposition::Blanket(blanket) => self.blankets.push(blanket),
        }
    }

    fn define(&mut self, definition: Definition, source: Source) {
        let Some(symbol) = definition.head.head().symbol() else {
            return;
        };
        let declaration = self.entry(symbol);
        (declaration.is_own, declaration.is_function) = (true, false);
        let slot = if definition.head.is_indexed() {
            &mut declaration.family
        } else {
            &mut declaration.definition
        };
        *slot = Some((definition, source));
    }

    fn give_nature(&mut self, symbol: &Symbol, nature: Nature, source: Source) {
        let declaration = self.described(symbol, source);
        declaration.nature = Some(nature);
        match nature {
            Nature::ScalarField => {}
            Nature::VectorField => declaration.shape = Some(Shape::column(Expr::integer(3))),
            Nature::Operator => _ = declaration.sort.get_or_insert(Sort::Complex),
        }
        Arc::make_mut(&mut self.settings).has_fields |= nature != Nature::Operator;
    }

    fn entry(&mut self, symbol: &Symbol) -> &mut Declaration {
        Arc::make_mut(self.declarations.entry(symbol.clone()).or_default())
    }

    fn described(&mut self, symbol: &Symbol, source: Source) -> &mut Declaration {
        let declaration = self.entry(symbol);
        if declaration.sources.last() != Some(&source) {
            declaration.sources.push(source);
        }
        declaration
    }

    fn randomised(&mut self, symbol: &Symbol, source: Source) -> &mut Random {
        self.has_random_variables = true;
        self.described(symbol, source)
            .random
            .get_or_insert_default()
    }

    pub fn get(&self, symbol: &Symbol) -> Option<&Declaration> {
        self.declarations.get(symbol).map(Arc::as_ref)
    }

    fn is(&self, symbol: &Symbol, test: impl FnOnce(&Declaration) -> bool) -> bool {
        self.get(symbol).is_some_and(test)
    }

    pub fn is_own(&self, symbol: &Symbol) -> bool {
        self.is(symbol, |declaration| declaration.is_own)
    }

    pub fn is_function(&self, symbol: &Symbol) -> bool {
        self.is(symbol, |declaration| declaration.is_function)
    }

    pub fn is_family_of_matrices(&self, symbol: &Symbol) -> bool {
        self.is(symbol, |declaration| declaration.is_family_of_matrices)
    }

    pub fn is_varying(&self, symbol: &Symbol) -> bool {
        self.varying
            .as_ref()
            .is_some_and(|(symbols, _)| symbols.contains(symbol))
    }

    pub fn definition(&self, symbol: &Symbol) -> Option<&(Definition, Source)> {
        self.get(symbol)?.definition.as_ref()
    }

    pub fn family(&self, symbol: &Symbol) -> Option<&(Definition, Source)> {
        self.get(symbol)?.family.as_ref()
    }

    pub fn random(&self, symbol: &Symbol) -> Option<&Random> {
        self.get(symbol)?.random.as_ref()
    }

    pub fn nature(&self, symbol: &Symbol) -> Option<Nature> {
        self.get(symbol)?.nature
    }

    pub fn is_operator(&self, symbol: &Symbol) -> bool {
        self.nature(symbol) == Some(Nature::Operator)
    }

    /// Whether it is declared a field, or is written as a component of one.
    pub fn is_field(&self, symbol: &Symbol) -> bool {
        let is_declared = |symbol: &Symbol| {
            matches!(
                self.nature(symbol),
                Some(Nature::ScalarField | Nature::VectorField)
            )
        };
        self.settings.has_fields
            && (is_declared(symbol) || conventions::wholes_of(symbol).iter().any(is_declared))
    }

    /// The symbols, and the fields of which some of them are components.
    pub fn with_wholes(&self, mut symbols: Vec<Symbol>) -> Vec<Symbol> {
        let components = symbols.iter().filter(|symbol| self.is_field(symbol));
        let wholes: Vec<Symbol> = components
            .flat_map(conventions::wholes_of)
            .filter(|whole| self.nature(whole).is_some() && !symbols.contains(whole))
            .collect();
        symbols.extend(wholes);
        symbols
    }

    pub fn has_chance(&self, symbol: &Symbol, chance: &Chance) -> bool {
        self.is(symbol, |declaration| declaration.chance.contains(chance))
    }

    pub fn properties(&self, symbol: &Symbol) -> Option<Properties> {
        self.get(symbol)?.properties
    }

    pub fn declared_sort(&self, symbol: &Symbol) -> Option<Sort> {
        self.get(symbol)?.sort
    }

    pub fn sort(&self, symbol: &Symbol) -> Sort {
        let usual = if conventions::is_ket(symbol) {
            Sort::Complex
        } else {
            Sort::Real
        };
        self.declared_sort(symbol).unwrap_or(usual)
    }

    /// Whether the expression has `i` or a complex symbol.
    pub fn is_complex(&self, expr: &Expr) -> bool {
        expr.any(|part| match part.head() {
            Head::Symbol(symbol) | Head::Apply(symbol, _) => self.sort(symbol) == Sort::Complex,
            head => *head == Head::I,
        })
    }

    /// What the declarations, or else bold face, say of a symbol that is not a scalar.
    pub fn matrix(&self, symbol: &Symbol) -> Option<Known> {
        let shape = self
            .get(symbol)
            .and_then(|declaration| declaration.shape.clone());
        let layout = match &shape {
            _ if self.properties(symbol).is_some() || self.is_operator(symbol) => Layout::Square,
            None if conventions::is_ket(symbol) => Layout::Vector,
            Some(shape) if shape.is_scalar() => return None,
            Some(shape) if shape.columns.is_one() => Layout::Vector,
            Some(_) => Layout::Matrix,
            None if conventions::is_bold_symbol(symbol) => conventions::layout(symbol),
            None => return None,
        };
        Some(Known { layout, shape })
    }
}

/// The free symbols and the functions.
pub fn mentioned(expr: &Expr) -> Vec<Symbol> {
    let calls = expr.find(|part| matches!(part.head(), Head::Apply(..)));
    let functions = calls
        .iter()
        .filter_map(|call| call.head().symbol().cloned());
    expr.free_symbols().into_iter().chain(functions).collect()
}

/// A condition such as `H(X) = 0` has no free symbol, yet it speaks of distributions and their variables.
fn summed_out(condition: &Expr) -> Vec<Symbol> {
    let own = |probability: &Expr| {
        let distribution = probability.head().symbol().cloned();
        distribution
            .into_iter()
            .chain(probability.free_symbols())
            .collect_vec()
    };
    condition
        .find(Expr::is_probability)
        .iter()
        .flat_map(own)
        .collect()
}
