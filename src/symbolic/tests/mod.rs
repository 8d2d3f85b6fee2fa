//! The sign prover and the ring, asked directly. `tests/soundness` puts whole steps to the other rules.

mod random;

use super::{Monomial, Normaliser, Polynomial, Sign, imaginary_unit, int, pi};
use crate::core::{
    Builtin, Comparator, Expr, Head, Premises, Purpose, Sort, Symbol, Type, Universal,
};
use crate::theory::normaliser;

fn typed(key: usize, sort: Sort) -> Symbol {
    Symbol::auxiliary(Purpose::Parameter, (key, sort)).with_type(Type::scalar(sort))
}

fn symbols<const N: usize>(sort: Sort) -> [Expr; N] {
    std::array::from_fn(|key| Expr::symbol(&typed(key, sort)))
}

fn assuming(conditions: impl Into<Vec<Expr>>) -> Premises {
    Premises {
        conditions: conditions.into(),
        ..Premises::default()
    }
}

fn below(smaller: &Expr, larger: &Expr) -> Expr {
    smaller.compare(Comparator::Less, larger)
}

fn sign(premises: &Premises, expr: &Expr) -> Sign {
    normaliser(premises, &[]).sign_of(expr)
}

#[test]
fn signs_that_need_no_premise() {
    let [x, y] = symbols(Sort::Real);
    let cases = [
        (x.powi(2), Sign::NotNegative),
        (x.powi(2) + int(1), Sign::Positive),
        ((&x - &y).powi(2) + pi(), Sign::Positive),
        (x.exp() * y.then(Builtin::Abs), Sign::NotNegative),
        (pi() - int(3), Sign::Positive),
        (pi() - Expr::ratio(22, 7), Sign::Unknown),
        (x.powi(3), Sign::Unknown),
        (x.pow(&y), Sign::Unknown),
        (x.then(Builtin::Cos), Sign::Unknown),
        (x.powi(2) + &x * &y * int(3) + y.powi(2), Sign::Unknown),
    ];
    for (expr, expected) in cases {
        assert_eq!(sign(&Premises::default(), &expr), expected, "{expr:?}");
    }
}

#[test]
fn inequalities_chain_and_keep_their_strictness() {
    let [a, b, c] = symbols(Sort::Real);
    let premises = assuming([
        below(&int(0), &a),
        below(&a, &b),
        b.compare(Comparator::LessOrEqual, &c),
    ]);
    assert_eq!(sign(&premises, &c), Sign::Positive);
    assert_eq!(sign(&premises, &(&c - &b)), Sign::NotNegative);
    assert_eq!(sign(&premises, &(a.powi(-1) - c.powi(-1))), Sign::Positive);
    assert_eq!(sign(&premises, &(&a - &c)), Sign::Unknown);
    assert_eq!(sign(&premises, &(&c - int(1))), Sign::Unknown);
}

#[test]
fn a_positive_whole_number_is_at_least_one() {
    for (sort, expected) in [
        (Sort::Integer, Sign::NotNegative),
        (Sort::Real, Sign::Unknown),
    ] {
        let [n] = symbols(sort);
        assert_eq!(
            sign(&assuming([below(&int(0), &n)]), &(&n - int(1))),
            expected
        );
    }
}

#[test]
fn a_conjunction_teaches_and_a_disjunction_does_not() {
    let [x, y] = symbols(Sort::Real);
    for (joint, expected) in [(Head::And, Sign::Positive), (Head::Or, Sign::Unknown)] {
        let condition = Expr::raw(joint, vec![below(&int(0), &x), below(&int(0), &y)]);
        assert_eq!(sign(&assuming([condition]), &x), expected);
    }
}

#[test]
fn no_premise_is_lost_among_many() {
    let many: [Expr; 300] = symbols(Sort::Real);
    let premises = assuming(many.each_ref().map(|x| below(&int(0), x)));
    assert_eq!(sign(&premises, &(&many[0] * &many[299])), Sign::Positive);
}

#[test]
fn only_a_written_divisor_is_nonzero() {
    let [x] = symbols(Sort::Real);
    let premises = Premises::default();
    assert!(!normaliser(&premises, &[]).is_nonzero(&x.powi(-1)));
    let mut dividing = normaliser(&premises, &[(x.powi(2) - &x).powi(-1)]);
    assert!(dividing.is_nonzero(&(&x - int(1))) && !dividing.is_nonzero(&(&x + int(1))));
    assert_eq!(dividing.sign_of(&x.powi(2)), Sign::Positive);
}

#[test]
fn a_complex_value_has_no_sign_but_its_modulus_has() {
    let ([z], [x]) = (symbols(Sort::Complex), symbols(Sort::Real));
    let premises = Premises {
        is_complex: true,
        ..Premises::default()
    };
    for expr in [z.powi(2), z.exp(), x.sqrt(), (imaginary_unit() * &x).exp()] {
        assert_eq!(sign(&premises, &expr), Sign::Unknown, "{expr:?}");
    }
    assert_eq!(
        sign(&premises, &(z.then(Builtin::Abs) + int(1))),
        Sign::Positive
    );
    assert_eq!(
        normaliser(&premises, &[x.then(Builtin::Ln)]).sign_of(&x),
        Sign::Unknown
    );
}

#[test]
fn a_condition_on_the_diagonal_says_nothing_of_the_rest() {
    let (family, index) = (typed(0, Sort::Real), typed(0, Sort::Integer));
    let member =
        |row: Expr, column: Expr| Expr::raw(Head::Symbol(family.clone()), vec![row, column]);
    let condition = below(&int(0), &member(Expr::symbol(&index), Expr::symbol(&index)));
    let premises = Premises {
        universal: vec![Universal {
            indices: vec![index],
            condition,
        }],
        ..Premises::default()
    };
    assert_eq!(sign(&premises, &member(int(2), int(2))), Sign::Positive);
    assert_eq!(sign(&premises, &member(int(1), int(2))), Sign::Unknown);
}

#[test]
fn a_range_that_may_be_empty_says_nothing_of_its_ends() {
    let [index, last] = [0, 1].map(|key| typed(key, Sort::Integer));
    let last = Expr::symbol(&last);
    let sum = Expr::raw(
        Head::Sum(index.clone()),
        vec![Expr::symbol(&index).sqrt(), int(1), last.clone()],
    );
    let premises = Premises::default();
    let mut normaliser = normaliser(&premises, &[]);
    assert_eq!(normaliser.sign_of(&sum), Sign::NotNegative);
    assert_eq!(normaliser.sign_of(&last), Sign::Unknown);
}

#[test]
fn the_ring_and_the_termwise_product_agree() {
    let [x, y, n] = symbols(Sort::Real);
    let sum = Expr::sum([
        x.powi(-2),
        y.pow(&n),
        int(2).sqrt(),
        imaginary_unit() / int(3),
        (&x + &y).sqrt(),
        x.exp(),
        int(5),
    ]);
    let premises = Premises {
        is_complex: true,
        ..Premises::default()
    };
    let mut normaliser = normaliser(&premises, &[]);
    let sum = normaliser.normal(&sum).unwrap();
    let by_terms = |normaliser: &mut Normaliser, monomial: &Monomial| {
        normaliser.multiply(&Polynomial::monomial(monomial.clone()), &sum)
    };
    let termwise = normaliser.termwise(&sum, by_terms).unwrap();
    assert_eq!(normaliser.multiply(&sum, &sum), Some(termwise));
}

#[test]
fn a_fraction_is_brought_to_lowest_terms() {
    let [x, y] = symbols(Sort::Real);
    let premises = Premises::default();
    let mut normaliser = normaliser(&premises, &[]);
    let cancelled = normaliser.expanded(&((x.powi(2) - y.powi(2)) / (int(2) * &x - int(2) * &y)));
    assert_eq!(
        cancelled,
        Some(normaliser.expanded(&((&x + &y) / int(2))).unwrap())
    );
}

#[test]
fn a_vast_expansion_runs_out_of_work() {
    let sum = Expr::sum(symbols::<12>(Sort::Real));
    let premises = Premises::default();
    assert_eq!(normaliser(&premises, &[]).expanded(&sum.powi(1000)), None);
}
