//! Puts a numbered symbol, with its type, for each written one.

use super::counts::Counts;
use crate::core::{
    Comparator, Expr, Head, IndexMap, Kind, Legend, Premises, Properties, Purpose, Shape, Sort,
    Symbol, Trend, Type, Universal,
};
use crate::elaborate::{Scope, conventions};

pub(super) struct Numbering<'a> {
    pub scope: &'a Scope,
    pub shapes: &'a IndexMap<Symbol, Shape>,
    pub counts: &'a Counts,
    /// For a value of a random variable, the value that comes before it.
    pub values: &'a IndexMap<Symbol, Symbol>,
    pub legend: Legend,
}

/// Why a written symbol needs a second number.
#[derive(Hash)]
enum Use {
    /// As the variable of a sequence.
    Sequence,
    /// As a density of these many events, with arguments about these variables.
    Density(usize, Vec<Label>),
}

/// The variable that an argument of a probability is about, and whether it is only bounded.
type Label = (Option<char>, bool);

impl Numbering<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Expr {
        let (head, args) = match expr.parts() {
            (head, []) if head.symbol().is_none() => return expr.clone(),
            (Head::Probability(symbol, events), args) => self.probability(symbol, *events, args),
            (Head::Limit(variable, approach), [body, target])
                if self.is_sequence(variable, target) =>
            {
                let counter = variable.copy(Use::Sequence);
                let head = Head::Limit(
                    self.legend.introduce(&counter, Type::scalar(Sort::Integer)),
                    *approach,
                );
                (
                    head,
                    vec![body.with(variable, &Expr::symbol(&counter)), target.clone()],
                )
            }
            (head, args) => (
                head.symbol().map_or_else(
                    || head.clone(),
                    |symbol| head.with_symbol(self.symbol(symbol)),
                ),
                args.to_vec(),
            ),
        };
        Expr::raw(head, args.iter().map(|arg| self.expr(arg)).collect())
    }

    pub fn trend(&mut self, trend: &Trend) -> Trend {
        Trend {
            variable: self.symbol(&trend.variable),
            target: self.expr(&trend.target),
            approach: trend.approach,
        }
    }

    /// To be called last, since it lists every symbol that has been numbered.
    pub fn premises(
        &mut self,
        random_groups: &[Vec<Symbol>],
        properties: &IndexMap<Symbol, Properties>,
    ) -> Premises {
        let counts = self.counts;
        let conditions = counts
            .conditions
            .iter()
            .map(|condition| self.expr(condition))
            .collect();
        let universal = counts
            .universal
            .iter()
            .map(|Universal { indices, condition }| Universal {
                condition: self.expr(condition),
                indices: self.symbols(indices),
            })
            .collect();
        Premises {
            conditions,
            universal,
            counts: self.symbols(&counts.all()),
            random_groups: random_groups
                .iter()
                .map(|group| self.symbols(group))
                .collect(),
            properties: properties
                .iter()
                .map(|(symbol, properties)| (self.symbol(symbol), *properties))
                .collect(),
            symbols: self.legend.symbols().cloned().collect(),
            ..Premises::default()
        }
    }

    fn symbols<'s>(&mut self, written: impl IntoIterator<Item = &'s Symbol>) -> Vec<Symbol> {
        written
            .into_iter()
            .map(|symbol| self.symbol(symbol))
            .collect()
    }

    fn symbol(&mut self, written: &Symbol) -> Symbol {
        if let Some(known) = self.legend.typed(written) {
            return known.clone();
        }
        if let Some(variable) = self.values.get(written) {
            return self.symbol(variable).twin();
        }
        let ty = self.type_of(written);
        self.legend.introduce(written, ty)
    }

    fn type_of(&mut self, written: &Symbol) -> Type {
        let kind = if let Some(shape) = self.shapes.get(written) {
            Kind::Matrix(shape.map(|size| self.expr(size)))
        } else if self.counts.dimensions.contains(written) {
            Kind::Dimension
        } else if self.counts.length_families.contains(written) {
            Kind::Lengths
        } else if matches!(written.purpose(), Some(Purpose::Factor | Purpose::Unit)) {
            Kind::Positive
        } else {
            Kind::Scalar
        };
        let sort = if self.counts.contains(written) {
            Sort::Integer
        } else {
            self.scope.sort(written)
        };
        Type { sort, kind }
    }

    /// Whether the variable of a limit runs through whole numbers.
    fn is_sequence(&self, variable: &Symbol, target: &Expr) -> bool {
        let is_whole = match self.scope.declared_sort(variable) {
            Some(sort) => sort == Sort::Integer,
            None => !self.scope.is_own(variable) && conventions::counts(variable),
        };
        is_whole && target.infinite_sign().is_some()
    }

    /// Unless they are parts of one joint distribution, `p(x)` and `p(y)` are different functions.
    fn probability(&mut self, written: &Symbol, events: usize, args: &[Expr]) -> (Head, Vec<Expr>) {
        let mut args = args.to_vec();
        let (distribution, kind) = if *written.kind() == Kind::JointDistribution {
            (written.clone(), Kind::JointDistribution)
        } else {
            // The order of the variables on either side of the bar means nothing.
            args[..events].sort_by_key(label);
            args[events..].sort_by_key(label);
            (
                written.copy(Use::Density(events, args.iter().map(label).collect())),
                Kind::Density,
            )
        };
        let symbol = self.legend.introduce(
            &distribution,
            Type {
                sort: Sort::Real,
                kind,
            },
        );
        (Head::Probability(symbol, events), args)
    }
}

fn label(argument: &Expr) -> Label {
    let (subject, is_bounded) = match argument.parts() {
        (Head::Compare(comparator), [subject, _]) => (subject, *comparator != Comparator::Equal),
        _ => (argument, false),
    };
    match subject.head() {
        Head::Symbol(symbol) => (conventions::variable_label(symbol), is_bounded),
        _ => (None, is_bounded),
    }
}
