//! Substitution, and solving for what occurs once.

use rustc_hash::FxHashMap;

use super::{Approach, Builtin, Expr, Head, Name};

impl Expr {
    /// Puts values for free symbols, renaming any bound variable that would capture a part of one.
    pub fn substitute(&self, values: &[(Name, Expr)]) -> Expr {
        Substitution::new(values, false).apply(self)
    }

    pub fn with(&self, name: &Name, value: &Expr) -> Expr {
        self.substitute(&[(name.clone(), value.clone())])
    }

    /// Puts a definition for a name as a reader would: `y = x^2` under `d/dx` or `∫ dx` depends on that `x`.
    pub fn unfold(&self, name: &Name, definition: &Expr) -> Expr {
        Substitution::new(&[(name.clone(), definition.clone())], true).apply(self)
    }

    /// Replaces the outermost parts for which `rule` has a replacement.
    pub fn rewrite(&self, rule: &mut impl FnMut(&Expr) -> Option<Expr>) -> Expr {
        rule(self).unwrap_or_else(|| self.map(|arg| arg.rewrite(rule)))
    }

    /// Renames variables and families everywhere, bound or free.
    pub fn renamed(&self, rename: &impl Fn(&Name) -> Name) -> Expr {
        let head = match self.head() {
            Head::Symbol(name) => Head::Symbol(rename(name)),
            Head::Antiderivative(name) => Head::Antiderivative(rename(name)),
            head => head
                .bound_variable()
                .map_or_else(|| head.clone(), |name| head.binding(rename(name))),
        };
        Expr::raw(
            head,
            self.args().iter().map(|arg| arg.renamed(rename)).collect(),
        )
    }

    pub fn replace(&self, old: &Expr, new: &Expr) -> Expr {
        self.rewrite(&mut |part| (part == old).then(|| new.clone()))
    }

    /// The derivative of a function with these parameters by those at `positions`, at `arguments`.
    pub fn instantiate(&self, parameters: &[Name], positions: &[u8], arguments: &[Expr]) -> Expr {
        let derive = |body: Expr, position: &u8| {
            body.derivative(
                &Expr::symbol(&parameters[usize::from(*position)]),
                Expr::integer(1),
            )
        };
        let values: Vec<_> = parameters
            .iter()
            .cloned()
            .zip(arguments.iter().cloned())
            .collect();
        positions
            .iter()
            .fold(self.clone(), derive)
            .substitute(&values)
    }
}

struct Substitution<'a> {
    values: &'a [(Name, Expr)],
    names: u64,
    captures: bool,
    done: FxHashMap<Expr, Expr>,
}

impl<'a> Substitution<'a> {
    fn new(values: &'a [(Name, Expr)], captures: bool) -> Substitution<'a> {
        let names = values.iter().fold(0, |names, (name, _)| names | name.bit());
        Substitution {
            values,
            names,
            captures,
            done: FxHashMap::default(),
        }
    }

    fn value(&self, name: &Name) -> Option<&'a Expr> {
        self.values
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value)
    }

    fn apply(&mut self, expr: &Expr) -> Expr {
        if expr.0.names & self.names == 0 {
            return expr.clone();
        }
        if expr.size() < 16 {
            return self.change(expr);
        }
        if let Some(done) = self.done.get(expr) {
            return done.clone();
        }
        let changed = self.change(expr);
        self.done.insert(expr.clone(), changed.clone());
        changed
    }

    fn change(&mut self, expr: &Expr) -> Expr {
        match expr.parts() {
            (Head::Symbol(name), []) => self.value(name).unwrap_or(expr).clone(),
            (Head::Derivative, [body, variable, order]) if let Some(name) = variable.as_name() => {
                let is_touched = |(own, value): &(Name, Expr)| {
                    if own == name {
                        value != variable
                    } else {
                        !self.captures && value.depends_on(name) && body.depends_on(own)
                    }
                };
                if !self.values.iter().any(is_touched) {
                    return expr.map(|arg| self.apply(arg));
                }
                // The variable is bound in the body and free in the result, so the two uses are told apart.
                let inner = fresh(name, expr);
                let body = self.apply(&body.with(name, &Expr::symbol(&inner)));
                let (point, order) = (self.apply(variable), self.apply(order));
                match point.as_name() {
                    Some(other) if !body.depends_on(other) => {
                        body.with(&inner, &point).derivative(&point, order)
                    }
                    _ => {
                        let derivative = body.derivative(&Expr::symbol(&inner), order);
                        Expr::raw(
                            Head::At(inner, Approach::BothSides),
                            vec![derivative, point],
                        )
                    }
                }
            }
            (Head::Antiderivative(name), [body]) if let Some(value) = self.value(name) => {
                match value
                    .free_names()
                    .iter()
                    .max_by_key(|free| ["x", "t", "θ"].contains(&free.text()))
                {
                    Some(free) => {
                        let slope = value.derivative(&Expr::symbol(free), Expr::integer(1));
                        Expr::raw(
                            Head::Antiderivative(free.clone()),
                            vec![self.apply(body) * slope],
                        )
                    }
                    None => Expr::raw(
                        Head::At(name.clone(), Approach::BothSides),
                        vec![expr.clone(), value.clone()],
                    ),
                }
            }
            (head, [body, ends @ ..]) if let Some(variable) = head.bound_variable() => {
                let inside: Vec<_> = self
                    .values
                    .iter()
                    .filter(|(name, _)| name != variable && body.depends_on(name))
                    .cloned()
                    .collect();
                let (mut head, mut body) = (head.clone(), body.clone());
                if !self.captures && inside.iter().any(|(_, value)| value.depends_on(variable)) {
                    let renamed = fresh(variable, expr);
                    (body, head) = (
                        body.with(variable, &Expr::symbol(&renamed)),
                        head.binding(renamed),
                    );
                }
                let body = Substitution::new(&inside, self.captures).apply(&body);
                Expr::raw(
                    head,
                    [body]
                        .into_iter()
                        .chain(ends.iter().map(|end| self.apply(end)))
                        .collect(),
                )
            }
            _ => expr.map(|arg| self.apply(arg)),
        }
    }
}

/// A name like `name` that does not occur in `scope`.
fn fresh(name: &Name, scope: &Expr) -> Name {
    Name::new(&format!(
        "#{}_{{{}}}",
        name.text().trim_start_matches('#'),
        scope.fingerprint() % 100_000_000
    ))
}

/// Solves `side = other` for `unknown`, which must occur once. Even roots are taken to be positive.
pub fn isolate(side: &Expr, other: &Expr, unknown: &Expr) -> Option<Expr> {
    if other.contains(unknown) {
        return None;
    }
    if side == unknown {
        return Some(other.clone());
    }
    let mut holders = side
        .args()
        .iter()
        .enumerate()
        .filter(|(_, arg)| arg.contains(unknown));
    let ((position, inner), None) = (holders.next()?, holders.next()) else {
        return None;
    };
    let (before, after) = (&side.args()[..position], &side.args()[position + 1..]);
    let inverse =
        |factors: &[Expr]| Expr::product(factors.iter().rev().map(|factor| factor.powi(-1)));
    let undone = match (side.head(), position) {
        (Head::Add, _) => other - Expr::sum(before.iter().chain(after).cloned()),
        (Head::Mul, _) => inverse(before) * other * inverse(after),
        (Head::Pow, 0) => other.pow(&after[0].powi(-1)),
        (Head::Pow, _) => other.then(Builtin::Ln) / before[0].then(Builtin::Ln),
        (Head::Call(Builtin::Ln), _) => other.exp(),
        (Head::Call(Builtin::Sin), _) => other.then(Builtin::Asin),
        (Head::Call(Builtin::Asin), _) => other.then(Builtin::Sin),
        (Head::Call(Builtin::Atan), _) => other.then(Builtin::Sin) / other.then(Builtin::Cos),
        (Head::Call(Builtin::Transpose), _) => other.then(Builtin::Transpose),
        _ => return None,
    };
    isolate(inner, &undone, unknown)
}
