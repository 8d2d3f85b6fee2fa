//! Shape inference. It settles what depends on shapes: bars, identity matrices, entries and vector densities.

use rustc_hash::FxHashMap;

use super::guess::Ranks;
use super::setting::Setting;
use crate::core::{Builtin, Expr, Head, Symbol as Name};

pub use crate::core::Shape;

/// Why shapes cannot be given.
pub struct Mismatch {
    pub message: String,
    /// Whether the shapes clash, as opposed to an operation that is not supported.
    pub is_clash: bool,
}

pub(super) type Inferred<T> = Result<T, Mismatch>;

/// Gives every matrix a shape, such that the sides, taken in pairs, have the same one. It completes the setting.
pub fn infer_shapes(sides: &[Expr], setting: &mut Setting, ranks: &Ranks) -> Inferred<Vec<Expr>> {
    let is_matrix = |part: &Expr| match part.head() {
        Head::Symbol(name) | Head::Apply(name, _) => {
            name.is_bold()
                || setting.shapes.contains_key(name)
                || setting.properties.contains_key(name)
                || ranks.is_matrix(name)
        }
        Head::Call(builtin) => builtin.native().is_none() && *builtin != Builtin::ByShape,
        head => matches!(head, Head::Matrix(_)),
    };
    let has_matrices = sides
        .iter()
        .chain(&setting.conditions)
        .any(|side| side.any(is_matrix))
        || !setting.shapes.is_empty();
    let mut inference = Inference {
        setting,
        ranks,
        solved: FxHashMap::default(),
        unknowns: 0,
        has_matrices,
        vectors: Vec::new(),
    };
    let is_plain = |side: &Expr| {
        !has_matrices
            && !side
                .any(|part| matches!(part.head(), Head::Call(Builtin::ByShape) | Head::Over(..)))
    };
    if sides.iter().all(is_plain) {
        setting.find_counts(sides);
        return Ok(sides.to_vec());
    }
    sides.iter().for_each(|side| {
        inference
            .vectors
            .extend(side.free_symbols().into_iter().filter(Name::is_bold))
    });
    let mut typed = Vec::new();
    for pair in sides.chunks(2) {
        typed.extend(inference.alike(pair, "the sides")?.0);
    }
    let conditions = std::mem::take(&mut inference.setting.conditions);
    let conditions = conditions
        .iter()
        .map(|condition| Ok(inference.infer(condition)?.0))
        .collect::<Inferred<Vec<_>>>()?;
    inference.size_loose_identities(&typed)?;
    let finish = |exprs: Vec<Expr>| {
        exprs
            .iter()
            .map(|expr| inference.resolved(expr))
            .collect::<Vec<_>>()
    };
    let (typed, conditions) = (finish(typed), finish(conditions));
    let shapes: FxHashMap<_, _> = inference
        .setting
        .shapes
        .iter()
        .map(|(name, shape)| (name.clone(), inference.current(shape)))
        .collect();
    if let Some(name) = shapes
        .iter()
        .filter(|(name, shape)| {
            shape.is_scalar() && !ranks.is_matrix(name) && inference.setting.shapes[name] != **shape
        })
        .map(|(name, _)| name.plain())
        .min()
    {
        return Err(Mismatch {
            message: format!("the shapes match only if {name} is a scalar"),
            is_clash: true,
        });
    }
    if shapes.values().any(|shape| {
        shapes
            .keys()
            .any(|name| shape.rows.depends_on(name) || shape.columns.depends_on(name))
    }) {
        return Err(Mismatch {
            message: "one letter serves both as a matrix and as a size".to_owned(),
            is_clash: false,
        });
    }
    (setting.shapes, setting.conditions) = (shapes, conditions);
    setting.find_counts(&typed);
    Ok(typed)
}

pub(super) struct Inference<'a> {
    pub setting: &'a mut Setting,
    pub ranks: &'a Ranks,
    pub solved: FxHashMap<Name, Expr>,
    pub unknowns: usize,
    pub has_matrices: bool,
    /// The bold names of the step, whose entries the plain letters are.
    pub vectors: Vec<Name>,
}

pub(super) fn is_unknown(name: &Name) -> bool {
    name.text().starts_with("#dim")
}

impl Inference<'_> {
    pub(super) fn unknown(&mut self) -> Expr {
        self.unknowns += 1;
        Expr::symbol(&Name::new(&format!("#dim{}", self.unknowns)))
    }

    pub(super) fn resolved(&self, expr: &Expr) -> Expr {
        match expr.as_symbol() {
            Some(name) => self
                .solved
                .get(name)
                .map_or_else(|| expr.clone(), |value| self.resolved(value)),
            None if expr.is_constant() || self.solved.is_empty() => expr.clone(),
            None => expr.map(|arg| self.resolved(arg)),
        }
    }

    pub(super) fn current(&self, shape: &Shape) -> Shape {
        Shape {
            rows: self.resolved(&shape.rows),
            columns: self.resolved(&shape.columns),
        }
    }

    /// An identity that no product or sum gives a size takes the step's one dimension.
    fn size_loose_identities(&mut self, sides: &[Expr]) -> Inferred<()> {
        let shapes = self
            .setting
            .shapes
            .values()
            .map(|shape| self.current(shape));
        let mut sizes: Vec<Expr> = shapes
            .flat_map(|shape| [shape.rows, shape.columns])
            .filter(|size| !size.is_one())
            .collect();
        sizes.sort();
        sizes.dedup();
        let identities = sides
            .iter()
            .flat_map(|side| side.find(|part| *part.head() == Head::Call(Builtin::Identity)));
        for size in identities.map(|identity| identity.args()[0].clone()) {
            let size = self.resolved(&size);
            let is_measured = |part: &Expr| {
                matches!(
                    part.head(),
                    Head::Call(Builtin::Trace | Builtin::Determinant | Builtin::Norm)
                )
            };
            match (
                size.as_symbol().filter(|name| {
                    is_unknown(name) && !sizes.iter().any(|other| other.depends_on(name))
                }),
                sizes.as_slice(),
            ) {
                (Some(name), [only]) => drop(self.solved.insert(name.clone(), only.clone())),
                (Some(_), _) if sides.iter().any(|side| side.any(is_measured)) => {
                    return Err(Mismatch {
                        message: "the size of an identity matrix is not clear: write it as `\\mathbf{I}_n`".to_owned(),
                        is_clash: false,
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn describe(&self, shape: &Shape) -> String {
        let Shape { rows, columns } = self.current(shape);
        let size = |size: &Expr| size.plain().replace("dim", "n");
        if rows.is_one() && columns.is_one() {
            "a scalar".to_owned()
        } else {
            format!("{} × {}", size(&rows), size(&columns))
        }
    }

    pub(super) fn unify(&mut self, a: &Expr, b: &Expr) -> bool {
        let (a, b) = (self.resolved(a), self.resolved(b));
        let sorted = |size: &Expr| {
            let mut args = size.args().to_vec();
            args.sort();
            Expr::raw(size.head().clone(), args)
        };
        for (unknown, value) in [(&a, &b), (&b, &a)] {
            if let Some(name) = unknown
                .as_symbol()
                .filter(|name| is_unknown(name) && !value.depends_on(name))
            {
                self.solved.insert(name.clone(), value.clone());
                return true;
            }
        }
        let has_unknown = |size: &Expr| size.free_symbols().iter().any(is_unknown);
        if sorted(&a) == sorted(&b) {
            return true;
        }
        if (has_unknown(&a) || has_unknown(&b))
            && a.head() == b.head()
            && a.args().len() == b.args().len()
        {
            return a.args().iter().zip(b.args()).all(|(a, b)| self.unify(a, b));
        }
        // Sizes that are assumed equal, or are sums of unknowns, are compared again when they are numbers.
        let is_assumed = |condition: &Expr| {
            *condition.head() == Head::Compare(crate::core::Comparator::Equal)
                && condition.contains(&a)
                && condition.contains(&b)
        };
        !a.is_one()
            && !b.is_one()
            && (has_unknown(&a)
                || has_unknown(&b)
                || self.setting.conditions.iter().any(is_assumed))
    }

    pub(super) fn require(&mut self, a: &Shape, b: &Shape, what: &str) -> Inferred<()> {
        let message = format!(
            "the shapes of {what} cannot match: {} and {}",
            self.describe(a),
            self.describe(b)
        );
        if self.unify(&a.rows, &b.rows) && self.unify(&a.columns, &b.columns) {
            Ok(())
        } else {
            Err(Mismatch {
                message,
                is_clash: true,
            })
        }
    }

    pub(super) fn square(&mut self, shape: &Shape, what: &str) -> Inferred<()> {
        let message = format!(
            "{what} needs a square matrix, and this one is {}",
            self.describe(shape)
        );
        if self.unify(&shape.rows, &shape.columns) {
            Ok(())
        } else {
            Err(Mismatch {
                message,
                is_clash: true,
            })
        }
    }

    pub(super) fn scalar(&mut self, expr: &Expr) -> Inferred<Expr> {
        let (typed, shape) = self.infer(expr)?;
        if self.unify(&shape.rows, &Expr::integer(1))
            && self.unify(&shape.columns, &Expr::integer(1))
        {
            return Ok(typed);
        }
        Err(Mismatch {
            message: format!(
                "a function of a matrix ({}) is not understood",
                self.describe(&shape)
            ),
            is_clash: false,
        })
    }

    /// Expressions of one shape. A plain zero, a remainder or a constant takes any.
    pub(super) fn alike(&mut self, exprs: &[Expr], what: &str) -> Inferred<(Vec<Expr>, Shape)> {
        let (mut typed, mut common): (Vec<Expr>, Option<Shape>) = (Vec::new(), None);
        for expr in exprs {
            let (expr, shape) = self.infer(expr)?;
            match &common {
                _ if expr.is_zero() || matches!(expr.head(), Head::Constant | Head::Order(_)) => {}
                Some(common) if *common != shape => self.require(&common.clone(), &shape, what)?,
                _ => common = Some(shape),
            }
            typed.push(expr);
        }
        Ok((
            typed,
            common.map_or_else(Shape::scalar, |shape| self.current(&shape)),
        ))
    }

    pub(super) fn shape_of(&mut self, name: &Name) -> Inferred<Shape> {
        let has_properties = self.setting.properties.contains_key(name);
        if !self.setting.shapes.contains_key(name)
            && (name.is_bold() || has_properties || self.ranks.is_matrix(name))
        {
            let rows = self.unknown();
            let columns = if name.letter().is_uppercase() || has_properties {
                self.unknown()
            } else {
                Expr::integer(1)
            };
            self.setting
                .shapes
                .insert(name.clone(), Shape { rows, columns });
        }
        let shape = self
            .setting
            .shapes
            .get(name)
            .map_or_else(Shape::scalar, |shape| self.current(shape));
        if has_properties {
            self.square(&shape, &format!("what is assumed of {}", name.plain()))?;
        }
        Ok(self.current(&shape))
    }
}
