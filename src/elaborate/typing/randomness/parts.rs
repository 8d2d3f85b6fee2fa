//! A step and its conditions, which are written out together.

use itertools::Itertools;

use crate::core::Expr;
use crate::elaborate::typing::Untypable;
use crate::elaborate::typing::gather::Gathered;

/// The sides of a step with the conditions that bear on it.
pub(super) struct Parts<'a> {
    pub sides: &'a mut [Expr; 2],
    pub gathered: &'a mut Gathered,
}

impl Parts<'_> {
    fn all(&self) -> impl Iterator<Item = &Expr> {
        self.sides.iter().chain(&self.gathered.conditions)
    }

    pub fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.all().any(|expr| expr.any(&test))
    }

    pub fn find(&self, test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
        self.all()
            .flat_map(|expr| expr.find(&test))
            .unique()
            .collect()
    }

    /// Changes each part that passes the test, the inner ones first.
    pub fn change(
        &mut self,
        test: impl Fn(&Expr) -> bool,
        mut change: impl FnMut(Expr) -> Option<Expr>,
    ) -> Result<(), Untypable> {
        let mut changed =
            |expr: &Expr| inside_out(expr, &test, &mut change).ok_or(Untypable::JointDistribution);
        *self.sides = [changed(&self.sides[0])?, changed(&self.sides[1])?];
        self.gathered.conditions = self
            .gathered
            .conditions
            .iter()
            .map(changed)
            .collect::<Result<_, _>>()?;
        Ok(())
    }
}

fn inside_out(
    expr: &Expr,
    test: &dyn Fn(&Expr) -> bool,
    change: &mut dyn FnMut(Expr) -> Option<Expr>,
) -> Option<Expr> {
    if !expr.any(test) {
        return Some(expr.clone());
    }
    let expr = expr
        .try_map(|arg| inside_out(arg, test, change).ok_or(()))
        .ok()?;
    if test(&expr) {
        change(expr)
    } else {
        Some(expr)
    }
}
