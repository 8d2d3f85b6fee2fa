//! Expressions as LaTeX that reads back as the same expression, and as plain text for messages.

use crate::core::{Approach, Bound, Builtin, Expr, Head, Region, Symbol as Name};
use crate::elaborate::old_name::{small, subscript};

/// Larger expressions are not written out.
const MOST_NODES: u32 = 4000;

impl Expr {
    pub fn latex(&self) -> String {
        Printer { is_latex: true }.whole(self)
    }

    /// Plain Unicode where that is clear, such as `λβμ₀²`, and LaTeX elsewhere.
    pub fn plain(&self) -> String {
        Printer { is_latex: false }.whole(self)
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

#[derive(Clone, Copy)]
struct Printer {
    is_latex: bool,
}

impl Printer {
    fn whole(self, expr: &Expr) -> String {
        if expr.size() > MOST_NODES {
            r"\ldots".to_owned()
        } else {
            self.at(expr, Binding::Sum)
        }
    }

    fn either(self, latex: &'static str, plain: &'static str) -> &'static str {
        if self.is_latex { latex } else { plain }
    }

    fn name(self, name: &Name) -> String {
        if self.is_latex {
            name.latex()
        } else {
            name.plain()
        }
    }

    fn at(self, expr: &Expr, needed: Binding) -> String {
        let (text, binding) = self.print(expr);
        if binding < needed {
            format!("({text})")
        } else {
            text
        }
    }

    fn list(self, exprs: &[Expr], separator: &str) -> String {
        exprs
            .iter()
            .map(|expr| self.whole(expr))
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn print(self, expr: &Expr) -> (String, Binding) {
        let show = |expr: &Expr| self.whole(expr);
        let factor = |expr: &Expr| self.at(expr, Binding::Product);
        let open = |text: String| (text, Binding::Sum);
        let atom = |text: String| (text, Binding::Atom);
        match expr.parts() {
            (Head::Number(number), _) if number.is_negative() => open(format!("-{}", show(&-expr))),
            (Head::Number(number), _) => match number.to_string().split_once('/') {
                Some((top, bottom)) if self.is_latex => {
                    (format!(r"\frac{{{top}}}{{{bottom}}}"), Binding::Power)
                }
                Some(_) => open(number.to_string()),
                None => atom(number.to_string()),
            },
            (Head::Pi, _) => atom(self.either(r"\pi", "π").to_owned()),
            (Head::E, _) => atom("e".to_owned()),
            (Head::I, _) => atom("i".to_owned()),
            (Head::Infinity, _) => atom(self.either(r"\infty", "∞").to_owned()),
            (Head::Constant, _) => atom(self.either(r"\mathrm{const}", "const").to_owned()),
            (Head::Symbol(name), []) => atom(self.name(name)),
            (Head::Symbol(name), indices) if self.is_latex => {
                atom(format!("{}_{{{}}}", name.latex(), self.list(indices, ",")))
            }
            (Head::Symbol(name), indices) => {
                atom(name.plain() + &subscript(&self.list(indices, ",")))
            }
            (Head::Add, terms) => {
                let term = |term: &Expr| {
                    if term.head().bound_variable().is_some() {
                        factor(term)
                    } else {
                        show(term)
                    }
                };
                open(
                    terms
                        .iter()
                        .map(term)
                        .collect::<Vec<_>>()
                        .join(" + ")
                        .replace("+ -", "- "),
                )
            }
            (Head::Mul, factors) => self.product(factors),
            (Head::Pow, [base, exponent]) => (self.power(base, exponent), Binding::Power),
            (Head::Call(builtin), args) => self.call(*builtin, args),
            (Head::Apply(name, positions), args) => {
                let marks: Vec<_> = positions
                    .iter()
                    .map(|position| (position + 1).to_string())
                    .collect();
                let marks = if args.len() == 1 || marks.is_empty() {
                    "'".repeat(marks.len())
                } else {
                    format!("^{{({})}}", marks.join(","))
                };
                atom(format!(
                    "{}{marks}({})",
                    self.name(name),
                    self.list(args, ", ")
                ))
            }
            (Head::Sum(index) | Head::Product(index), [body, first, last]) => {
                let sign = if matches!(expr.head(), Head::Sum(_)) {
                    self.either(r"\sum", "Σ")
                } else {
                    self.either(r"\prod", "Π")
                };
                open(format!(
                    "{sign}_{{{}={}}}^{{{}}} {}",
                    self.name(index),
                    show(first),
                    show(last),
                    factor(body)
                ))
            }
            (
                Head::Integral(name) | Head::Over(name, _) | Head::Antiderivative(name),
                [body, ends @ ..],
            ) => {
                let range = match (expr.head(), ends) {
                    (_, [lower, upper]) => format!("_{{{}}}^{{{}}}", show(lower), show(upper)),
                    (Head::Over(_, Region::PositiveDefinite), _) => {
                        format!(r"_{{{} \succ 0}}", self.name(name))
                    }
                    (Head::Over(_, Region::Space), _) => r"_{-\infty}^{\infty}".to_owned(),
                    _ => String::new(),
                };
                open(format!(
                    "{}{range} {} {}{}",
                    self.either(r"\int", "∫"),
                    factor(body),
                    self.either(r"\, d", "d"),
                    self.name(name)
                ))
            }
            (Head::Limit(name, approach), [body, target]) => {
                let target = match approach {
                    Approach::BothSides => show(target),
                    Approach::FromAbove => self.at(target, Binding::Atom) + "^+",
                    Approach::FromBelow => self.at(target, Binding::Atom) + "^-",
                };
                open(format!(
                    r"\lim_{{{} \to {target}}} {}",
                    self.name(name),
                    factor(body)
                ))
            }
            (Head::At(name, _), [body, point]) => (
                format!(
                    r"\left. {} \right|_{{{} = {}}}",
                    show(body),
                    self.name(name),
                    show(point)
                ),
                Binding::Power,
            ),
            (Head::Derivative, [body, variable, order]) => {
                let order = if order.is_one() {
                    String::new()
                } else {
                    format!("^{{{}}}", show(order))
                };
                open(format!(
                    r"\frac{{\partial{order}}}{{\partial {}{order}}} {}",
                    show(variable),
                    factor(body)
                ))
            }
            (Head::Matrix(columns), entries) => {
                let rows: Vec<_> = entries
                    .chunks(*columns)
                    .map(|row| self.list(row, " & "))
                    .collect();
                atom(format!(
                    r"\begin{{pmatrix}} {} \end{{pmatrix}}",
                    rows.join(r" \\ ")
                ))
            }
            (Head::Cases, branches) => {
                let rows: Vec<_> = branches
                    .chunks(2)
                    .map(|pair| format!("{} & {}", show(&pair[1]), show(&pair[0])))
                    .collect();
                atom(format!(
                    r"\begin{{cases}} {} \end{{cases}}",
                    rows.join(r" \\ ")
                ))
            }
            (Head::Compare(comparator), sides) => {
                use super::Relation as R;
                let relation = [
                    R::Equal,
                    R::Unequal,
                    R::Less,
                    R::LessOrEqual,
                    R::Greater,
                    R::GreaterOrEqual,
                ][*comparator as usize];
                let plain = relation
                    .latex()
                    .replace(r"\le", "≤")
                    .replace(r"\ge", "≥")
                    .replace(r"\ne", "≠");
                open(self.list(
                    sides,
                    &format!(
                        " {} ",
                        if self.is_latex {
                            relation.latex()
                        } else {
                            &plain
                        }
                    ),
                ))
            }
            (Head::And, []) => atom(self.either(r"\text{otherwise}", "otherwise").to_owned()),
            (Head::And, parts) => open(self.list(parts, self.either(r" \land ", " and "))),
            (Head::Or, parts) => open(self.list(parts, self.either(r" \lor ", " or "))),
            (Head::Expectation, args) => atom(format!(
                "{}[{}]",
                self.either(r"\mathbb{E}", "E"),
                self.list(args, ", ")
            )),
            (Head::Probability(name, count), args) => {
                let (events, given) = args.split_at(*count);
                let bar = if given.is_empty() {
                    ""
                } else {
                    self.either(r" \mid ", " | ")
                };
                atom(format!(
                    "{}({}{bar}{})",
                    self.name(name),
                    self.list(events, ", "),
                    self.list(given, ", ")
                ))
            }
            (Head::Order(bound), args) => {
                let sign = match bound {
                    Bound::BigO => "O",
                    Bound::LittleO => "o",
                    Bound::Theta => self.either(r"\Theta", "Θ"),
                    Bound::Omega => self.either(r"\Omega", "Ω"),
                };
                atom(format!("{sign}({})", self.list(args, ", ")))
            }
            (head, args) => atom(format!("{head:?}({})", self.list(args, ", "))),
        }
    }

    fn product(self, factors: &[Expr]) -> (String, Binding) {
        if factors[0]
            .as_number()
            .is_some_and(|number| number.is_negative())
        {
            let positive = -Expr::product(factors.iter().cloned());
            return (
                format!("-{}", self.at(&positive, Binding::Product)),
                Binding::Sum,
            );
        }
        let join = |factors: &[Expr]| {
            let texts = factors.iter().map(|factor| self.at(factor, Binding::Power));
            texts.fold(String::new(), |joined, text| {
                let needs_sign = text.starts_with(|first: char| {
                    first.is_ascii_digit() || self.is_latex && first == '('
                });
                let is_word = text.chars().take_while(char::is_ascii_alphabetic).count() > 1;
                let separator = match () {
                    () if joined.is_empty() => "",
                    () if needs_sign || text.starts_with(r"\frac") => self.either(r" \cdot ", "·"),
                    () => self.either(" ", if is_word { " " } else { "" }),
                };
                joined + separator + &text
            })
        };
        if self.is_latex {
            return (join(factors), Binding::Product);
        }
        let (mut top, mut bottom) = (Vec::new(), Vec::new());
        for factor in factors {
            match factor.parts() {
                (Head::Number(number), _) => {
                    let denominator = Expr::number(number.denominator());
                    top.push(factor * &denominator);
                    bottom.push(denominator);
                }
                (Head::Pow, [base, exponent])
                    if exponent
                        .as_number()
                        .is_some_and(|number| number.is_negative()) =>
                {
                    bottom.push(base.pow(&-exponent));
                }
                _ => top.push(factor.clone()),
            }
        }
        let (top, bottom) = (join(Expr::product(top).factors()), Expr::product(bottom));
        (
            if bottom.is_one() {
                top
            } else {
                format!("{top}/{}", self.at(&bottom, Binding::Power))
            },
            Binding::Product,
        )
    }

    fn power(self, base: &Expr, exponent: &Expr) -> String {
        let (base_text, exponent_text) = (self.at(base, Binding::Atom), self.whole(exponent));
        match small(&exponent_text, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻") {
            _ if *exponent == Expr::ratio(1, 2) && self.is_latex => {
                format!(r"\sqrt{{{}}}", self.whole(base))
            }
            _ if *exponent == Expr::ratio(1, 2) => format!("√{base_text}"),
            _ if self.is_latex => format!("{base_text}^{{{exponent_text}}}"),
            _ if exponent.as_integer() == Some(-1) => format!("1/{base_text}"),
            Some(raised) => base_text + &raised,
            None => format!("{base_text}^{}", self.at(exponent, Binding::Atom)),
        }
    }

    fn call(self, builtin: Builtin, args: &[Expr]) -> (String, Binding) {
        let tight = |expr: &Expr| self.at(expr, Binding::Atom);
        let text = match (builtin, args) {
            (Builtin::Abs, [inner]) if self.is_latex => {
                format!(r"\left|{}\right|", self.whole(inner))
            }
            (Builtin::Abs, [inner]) => format!("|{}|", self.whole(inner)),
            (Builtin::Transpose, [inner]) => {
                return (tight(inner) + self.either(r"^{\top}", "ᵀ"), Binding::Power);
            }
            (Builtin::Delta, _) => format!(
                "{}_{{{}}}",
                self.either(r"\delta", "δ"),
                self.list(args, ",")
            ),
            (Builtin::Where, [_, value])
            | (Builtin::Rounded, [value, _])
            | (Builtin::ByShape, [_, _, value]) => {
                return self.print(value);
            }
            (Builtin::Kronecker, [a, b]) => format!(r"({} \otimes {})", tight(a), tight(b)),
            (Builtin::Hadamard, [a, b]) => format!(r"({} \odot {})", tight(a), tight(b)),
            (Builtin::Dot, [a, b]) => format!(r"({} \cdot {})", tight(a), tight(b)),
            (Builtin::Inner, _) => format!(r"\langle {} \rangle", self.list(args, ", ")),
            (Builtin::Entry, [matrix, indices @ ..]) => {
                format!("({})_{{{}}}", self.whole(matrix), self.list(indices, ","))
            }
            (Builtin::Identity, _) => self.either(r"\mathbf{I}", "I").to_owned(),
            (Builtin::Filled, [value, ..]) => format!(r"\mathbf{{{}}}", self.whole(value)),
            _ => match builtin.name().unwrap_or_default() {
                name if name.ends_with('_') => format!(
                    "{name}{{{}}}({})",
                    self.whole(&args[0]),
                    self.whole(&args[1])
                ),
                name if name.is_ascii() && self.is_latex => {
                    format!(r"\operatorname{{{name}}}({})", self.list(args, ", "))
                }
                name => format!("{}({})", self.name(&Name::new(name)), self.list(args, ", ")),
            },
        };
        (text, Binding::Atom)
    }
}
