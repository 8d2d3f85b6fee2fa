//! What a function of one variable looks like at the current point: its constants, the scale of its
//! features, and its asymptotic expansions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evaluator;
use super::coefficients::COEFFICIENT_BITS;
use super::program::{Operation, Slot};
use crate::core::{Bound, Builtin, Expr, Head, Movement, Symbol};
use crate::expansion::{self, Expanded, Number, Obstacle, Path};
use crate::flint::{Ball, Bits};

/// Constants from 1/16 to 16 put every feature among the first terms or nodes.
const UNREMARKABLE_SCALE: Bits = 4;
/// Constants from 1/128 to 128 leave features wide enough for some node to touch them.
const MODERATE_SCALE: Bits = 7;
/// How many doublings past the product of two constants a function is still surveyed.
const HORIZON_MARGIN: Bits = 6;
/// Past this many doublings, only the expansion speaks for a function.
const FURTHEST_HORIZON: Bits = 512;

pub(super) struct Form {
    pub variable: Symbol,
    /// The largest parts that are free of the variable.
    pub constants: FxHashMap<Expr, Slot>,
    /// How many operations depend on the variable.
    pub varying_parts: usize,
    /// The constants inside functions and powers. Only those can place a peak or set its width.
    landmarks: Vec<Slot>,
    /// The size of the highest whole power.
    degree: Bits,
    /// Whether a function or a power is applied to a logarithm, which moves features exponentially.
    has_inner_logarithm: bool,
    /// Whether it has a bell curve or a factorial, whose peak may lie at the product of two constants.
    has_bell: bool,
}

impl Form {
    /// The form of a function of this one, in which every constant is a landmark.
    pub fn under_function(mut self) -> Form {
        self.landmarks = self.constants.values().copied().collect();
        self
    }
}

/// How far from 1 a function's constants are, and so where it may do something new.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The largest modulus of a landmark's base-2 logarithm.
    scale: Bits,
    /// The size of the furthest place at which a peak is to be expected.
    peak: Bits,
    /// Features lie at distances between two to the minus this and two to this.
    pub horizon: Bits,
}

impl Extent {
    pub fn is_moderate(self) -> bool {
        self.scale <= MODERATE_SCALE
    }

    /// How far to go term by term, before a pattern may be taken to have set in.
    pub fn reach(self) -> f64 {
        if self.peak > UNREMARKABLE_SCALE {
            (self.peak as f64 + 1.0).exp2()
        } else {
            0.0
        }
    }
}

/// The walk that gathers a [`Form`].
struct Gatherer<'a, 'b> {
    evaluator: &'a Evaluator<'b>,
    form: Form,
    variables: Vec<Symbol>,
    seen: FxHashSet<(Slot, bool)>,
}

impl Gatherer<'_, '_> {
    fn gather(&mut self, slot: Slot, is_inner: bool) {
        if !self.seen.insert((slot, is_inner)) {
            return;
        }
        let program = self.evaluator.program;
        let (source, operation) = (&program.sources[slot], &program.operations[slot]);
        if !self.variables.iter().any(|own| source.depends_on(own)) {
            self.form.constants.insert(source.clone(), slot);
            if is_inner {
                self.form.landmarks.push(slot);
            }
            return;
        }
        self.form.varying_parts += 1;
        match operation {
            Operation::Process(process) => self.variables.push(process.variable.clone()),
            Operation::WholePower(_, count) => {
                let size = count.unsigned_abs().checked_ilog2().unwrap_or(0);
                self.form.degree = self.form.degree.max(size.into());
            }
            Operation::Call(Builtin::Gamma, _) => self.form.has_bell = true,
            Operation::Exp(exponent) => {
                let is_curved = |part: &Expr| {
                    matches!(part.head(), Head::Pow | Head::Call(_))
                        && part.depends_on(&self.form.variable)
                };
                self.form.has_bell |= program.sources[*exponent].any(is_curved);
            }
            Operation::Call(Builtin::Ln, _) => self.form.has_inner_logarithm |= is_inner,
            _ => {}
        }
        let is_linear = matches!(
            operation,
            Operation::Add(_) | Operation::Mul(_) | Operation::Process(_)
        );
        for operand in operation.operands() {
            self.gather(operand, is_inner || !is_linear);
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn form(&self, variable: &Symbol, slots: &[Slot]) -> Form {
        let mut gatherer = Gatherer {
            evaluator: self,
            form: Form {
                variable: variable.clone(),
                constants: FxHashMap::default(),
                varying_parts: 0,
                landmarks: Vec::new(),
                degree: 0,
                has_inner_logarithm: false,
                has_bell: false,
            },
            variables: vec![variable.clone()],
            seen: FxHashSet::default(),
        };
        for slot in slots {
            gatherer.gather(*slot, false);
        }
        gatherer.form
    }

    pub(super) fn extent(&mut self, form: &Form, bits: Bits) -> Extent {
        let mut scale = form.degree;
        for landmark in &form.landmarks {
            match self.value(*landmark, bits) {
                Ok(value) if !value.contains_zero() => scale = scale.max(value.size().abs()),
                _ => {}
            }
        }
        let scale = scale.min(FURTHEST_HORIZON);
        let mut doublings = 2 * scale;
        if form.has_inner_logarithm {
            doublings = doublings.max((scale as f64 + 1.0).exp2() as Bits);
        }
        Extent {
            scale,
            peak: if form.has_bell { doublings } else { scale },
            horizon: doublings.min(FURTHEST_HORIZON) + HORIZON_MARGIN,
        }
    }

    /// The way to a point, or without one to infinity.
    pub(super) fn path(
        &self,
        form: &Form,
        target: Option<Number<Ball>>,
        direction: Number<Ball>,
        is_whole: bool,
    ) -> Path<Ball> {
        Path {
            variable: form.variable.clone(),
            is_whole: is_whole && target.is_none(),
            target,
            direction,
            is_complex: self.is_complex,
        }
    }

    /// Whether the remainder has the order of the gauge as an input goes to the target, or without
    /// one to infinity, on the side of this sign. If it has not, how their ratio moves.
    pub fn order_of_growth(
        &mut self,
        [remainder, gauge]: [Slot; 2],
        variable: &Symbol,
        target: Option<Slot>,
        sign: i64,
        is_whole: bool,
        bound: Bound,
    ) -> Expanded<Result<(), Movement>> {
        let form = self.form(variable, &[remainder, gauge]);
        let target = match target {
            Some(slot) => Some(
                self.number(slot, COEFFICIENT_BITS)
                    .ok_or(Obstacle::Unknown)?,
            ),
            None => None,
        };
        let path = self.path(&form, target, Number::integer(sign), is_whole);
        let sides = [remainder, gauge].map(|slot| &self.program.sources[slot]);
        self.expanding(&form, COEFFICIENT_BITS, |field| {
            expansion::order(field, &path, sides, bound)
        })
    }

    /// Whether the constants that shape these functions of an input are all near 1.
    pub fn has_unremarkable_constants(&mut self, slots: &[Slot], variable: &Symbol) -> bool {
        let form = self.form(variable, slots);
        self.extent(&form, COEFFICIENT_BITS).scale <= UNREMARKABLE_SCALE
    }
}
