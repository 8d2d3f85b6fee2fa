//! Scalar expressions compiled into numbered operations. A part that occurs twice is computed once, and a part
//! that does not depend on a bound variable is computed outside its loop.

use rustc_hash::FxHashMap;

use super::Evaluated;
use super::features::{Features, Turning, as_improper};
use crate::core::{
    Approach, Builtin, Comparator, Expr, Extreme, Head, NoValue, Sort, Sought, Symbol, Unsupported,
    Work, differentiate, written_out,
};
use crate::rational::Rational;

/// The position of an operation in its program.
pub type Slot = usize;

/// Binders nest no deeper than this.
const MOST_NESTING: usize = 60;
/// The cost of compiling one operation, in multiplications.
const OPERATION_COST: i64 = 5;

pub(super) enum Operation {
    Number(Rational),
    Pi,
    I,
    Infinity,
    Input(usize),
    /// The current value of the variable of this binder.
    Variable(usize),
    Add(Vec<Slot>),
    Mul(Vec<Slot>),
    WholePower(Slot, i64),
    /// Base, exponent, and the exponent's numerator and denominator where it is written as a fraction.
    Power(Slot, Slot, Option<(i64, i64)>),
    Exp(Slot),
    Call(Builtin, Vec<Slot>),
    Cases(Vec<Slot>),
    Compare(Comparator, Slot, Slot),
    All(Vec<Slot>),
    Any(Vec<Slot>),
    Process(Box<Process>),
}

impl Operation {
    pub fn operands(&self) -> Vec<Slot> {
        use Operation::*;
        match self {
            Number(_) | Pi | I | Infinity | Input(_) | Variable(_) => Vec::new(),
            Add(slots) | Mul(slots) | Call(_, slots) | Cases(slots) | All(slots) | Any(slots) => {
                slots.clone()
            }
            WholePower(slot, _) | Exp(slot) => vec![*slot],
            Power(left, right, _) | Compare(_, left, right) => vec![*left, *right],
            Process(process) => [&[process.body], process.ends.as_slice()].concat(),
        }
    }
}

/// A sum, product, integral or limit.
pub(super) struct Process {
    pub kind: ProcessKind,
    pub variable: Symbol,
    pub binder: usize,
    pub body: Slot,
    pub ends: Vec<Slot>,
    /// Functions of the variable at whose zeros the body is not smooth. For an extremum, its slope.
    pub critical: Vec<Slot>,
    /// Whether the body holds a sine or a Bessel function of the variable.
    pub oscillates: bool,
    pub turning: Option<Turning<Slot>>,
    /// Whether the body holds a sum, an integral or a limit that depends on the variable.
    pub is_costly: bool,
    /// Whether the variable of a limit runs through whole numbers.
    pub is_whole: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ProcessKind {
    Sum,
    Product,
    Integral,
    Limit(Approach),
    At(Approach),
    Extremum(Extreme, Sought),
}

#[derive(Default)]
pub struct Program {
    pub(super) operations: Vec<Operation>,
    /// The expression that each operation computes.
    pub(super) sources: Vec<Expr>,
    /// For each operation, the innermost binder on whose variable it depends. Binder 0 stands for the inputs.
    pub(super) owners: Vec<usize>,
    pub(super) binders: usize,
    pub inputs: Vec<Symbol>,
    /// For each operation, a bit for each depth of binder on whose variable it depends.
    depths: Vec<u64>,
    compiled: FxHashMap<Expr, Slot>,
    open: Vec<Open>,
}

struct Open {
    variable: Symbol,
    binder: usize,
    compiled: FxHashMap<Expr, Slot>,
}

impl Program {
    pub fn add(&mut self, expr: &Expr) -> Evaluated<Slot> {
        if let Some(plainer) = as_improper(expr).or_else(|| written_out(expr)) {
            return self.add(&plainer);
        }
        let depth = self
            .open
            .iter()
            .rposition(|open| expr.depends_on(&open.variable));
        let known = depth.map_or(&self.compiled, |depth| &self.open[depth].compiled);
        if let Some(slot) = known.get(expr) {
            return Ok(*slot);
        }
        let (operation, depths) = self.operation(expr, depth)?;
        self.owners.push(
            depths
                .checked_ilog2()
                .map_or(0, |depth| self.open[depth as usize].binder),
        );
        self.depths.push(depths);
        self.operations.push(operation);
        self.sources.push(expr.clone());
        let slot = self.operations.len() - 1;
        depth
            .map_or(&mut self.compiled, |depth| &mut self.open[depth].compiled)
            .insert(expr.clone(), slot);
        Ok(slot)
    }

    /// The work that compiling took.
    pub fn cost(&self) -> i64 {
        OPERATION_COST * self.operations.len() as i64
    }

    pub fn input(&self, symbol: &Symbol) -> Option<usize> {
        match self.operations[*self.compiled.get(&Expr::symbol(symbol))?] {
            Operation::Input(position) => Some(position),
            _ => None,
        }
    }

    fn each(&mut self, exprs: &[Expr]) -> Evaluated<(Vec<Slot>, u64)> {
        let slots = exprs
            .iter()
            .map(|expr| self.add(expr))
            .collect::<Evaluated<Vec<_>>>()?;
        let depths = slots
            .iter()
            .fold(0, |depths, slot| depths | self.depths[*slot]);
        Ok((slots, depths))
    }

    fn operation(&mut self, expr: &Expr, depth: Option<usize>) -> Evaluated<(Operation, u64)> {
        match (expr.parts(), depth) {
            ((Head::Symbol(_), []), Some(depth)) => {
                return Ok((Operation::Variable(self.open[depth].binder), 1 << depth));
            }
            ((Head::Symbol(symbol), []), None) => {
                self.inputs.push(symbol.clone());
                return Ok((Operation::Input(self.inputs.len() - 1), 0));
            }
            ((Head::Pow, [base, exponent]), _) if *base.head() == Head::E => {
                return self
                    .add(exponent)
                    .map(|slot| (Operation::Exp(slot), self.depths[slot]));
            }
            ((Head::Pow, [base, exponent]), _) if let Some(count) = exponent.as_integer() => {
                return self
                    .add(base)
                    .map(|slot| (Operation::WholePower(slot, count), self.depths[slot]));
            }
            ((head, _), _) if let Some(variable) = head.bound_variable() => {
                return self.process(expr, variable);
            }
            _ => {}
        }
        let (slots, depths) = self.each(expr.args())?;
        let operation = match expr.head() {
            Head::Number(number) => Operation::Number(number.clone()),
            Head::Pi => Operation::Pi,
            Head::E => Operation::Exp(self.add(&Expr::integer(1))?),
            Head::I => Operation::I,
            Head::Infinity => Operation::Infinity,
            Head::Add => Operation::Add(slots),
            Head::Mul => Operation::Mul(slots),
            Head::Pow => Operation::Power(
                slots[0],
                slots[1],
                expr.args()[1].as_number().and_then(Rational::parts),
            ),
            Head::Call(builtin) if builtin.native().is_some() => Operation::Call(*builtin, slots),
            Head::Cases => Operation::Cases(slots),
            Head::Compare(comparator) => Operation::Compare(*comparator, slots[0], slots[1]),
            Head::And => Operation::All(slots),
            Head::Or => Operation::Any(slots),
            Head::Antiderivative(_) => {
                return Err(NoValue::Unsupported(Unsupported::InnerAntiderivative));
            }
            _ => {
                return Err(NoValue::Unsupported(Unsupported::StrayRemainder));
            }
        };
        Ok((operation, depths))
    }

    fn process(&mut self, expr: &Expr, variable: &Symbol) -> Evaluated<(Operation, u64)> {
        let kind = match expr.head() {
            Head::Sum(_) => ProcessKind::Sum,
            Head::Product(_) => ProcessKind::Product,
            Head::Limit(_, approach) => ProcessKind::Limit(*approach),
            Head::At(_, approach) => ProcessKind::At(*approach),
            Head::Extremum(_, extreme, sought) => ProcessKind::Extremum(*extreme, *sought),
            _ => ProcessKind::Integral,
        };
        if self.open.len() >= MOST_NESTING {
            return Err(NoValue::Exhausted(Work::Nesting));
        }
        let (ends, outer_depths) = self.each(&expr.args()[1..])?;
        let body = &expr.args()[0];
        let features = Features::of(body, variable);
        let (zeros, turning) = match kind {
            ProcessKind::Integral => (features.breaks(), features.turning()),
            ProcessKind::Extremum(..) => {
                let unknown = NoValue::Unsupported(Unsupported::ExtremumForm);
                (
                    vec![differentiate(body, variable).ok_or(unknown)?],
                    Default::default(),
                )
            }
            _ => (Vec::new(), None),
        };

        self.binders += 1;
        let binder = self.binders;
        self.open.push(Open {
            variable: variable.clone(),
            binder,
            compiled: FxHashMap::default(),
        });
        let inside = self
            .add(body)
            .and_then(|body| Ok((body, self.each(&zeros)?.0)));
        let turning = turning.and_then(|turning| turning.try_map(|part| self.add(part)).ok());
        self.open.pop();
        let (body, critical) = inside?;

        let process = Process {
            kind,
            variable: variable.clone(),
            binder,
            body,
            ends,
            critical,
            oscillates: features.oscillates(),
            turning,
            is_costly: features.is_costly,
            is_whole: variable.sort() == Sort::Integer || features.bounds_a_sum,
        };
        let inner_depths = self.depths[body] & !(1 << self.open.len());
        Ok((
            Operation::Process(Box::new(process)),
            outer_depths | inner_depths,
        ))
    }
}
