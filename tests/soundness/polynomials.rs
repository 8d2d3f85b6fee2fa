//! Random arrows between polynomial conditions, against a search of a grid in whole numbers.

use deriv::{Format, Options, Verdict};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

use crate::{checking, setting};

/// The grid has the multiples of one sixth, up to 4 in size.
const DENOMINATOR: i64 = 6;
const REACH: i64 = 4 * DENOMINATOR;
/// Without such a floor, a checker that proves nothing would pass.
const LEAST_EXACT_PERCENT: usize = 95;

#[test]
fn arrows_between_polynomial_conditions_are_decided_exactly() {
    let mut random = Rng::with_seed(setting("DERIV_SOUNDNESS_SEED", 0) as u64);
    let count = setting("DERIV_SOUNDNESS_STEPS", 200);
    let mut exact = 0;
    for _ in 0..count {
        let premises = [(); 2].map(|()| Condition::random(&mut random));
        let conclusion = Condition::random(&mut random);
        let [first, second] = premises.each_ref().map(Condition::text);
        let text = format!(
            r"{first} \text{{ and }} {second} \implies {}",
            conclusion.text()
        );
        let is_refuted = iproduct!(-REACH..=REACH, -REACH..=REACH).any(|point| {
            premises.iter().all(|premise| premise.holds(point)) && !conclusion.holds(point)
        });
        let verdict = checking::check(&text, Format::Deriv, Options::default()).steps[0].verdict;
        assert!(
            !is_refuted || verdict == Verdict::Broken,
            "{verdict:?}: {text}"
        );
        exact += usize::from(matches!(verdict, Verdict::Proved | Verdict::Broken));
    }
    assert!(
        100 * exact >= LEAST_EXACT_PERCENT * count,
        "{exact} of {count}"
    );
}

/// A polynomial of degree 2 in `x` and `y`, compared with zero.
struct Condition {
    /// Each term as a coefficient and the two exponents.
    terms: Vec<(i64, u32, u32)>,
    sign: &'static str,
}

impl Condition {
    fn random(random: &mut Rng) -> Condition {
        let exponents = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)];
        let length = random.usize(2..=3);
        let mut terms = Vec::new();
        for (x, y) in random.choose_multiple(exponents, length) {
            terms.push(([-2, -1, 1, 2][random.usize(..4)], x, y));
        }
        let signs = ["=", "=", "=", r"\ne", ">", r"\ge"];
        Condition {
            terms,
            sign: signs[random.usize(..signs.len())],
        }
    }

    fn text(&self) -> String {
        let term = |(coefficient, x, y): &(i64, u32, u32)| {
            format!(
                "({coefficient}){}{}",
                " x".repeat(*x as usize),
                " y".repeat(*y as usize)
            )
        };
        format!(
            "{} {} 0",
            self.terms.iter().map(term).join(" + "),
            self.sign
        )
    }

    fn holds(&self, (x, y): (i64, i64)) -> bool {
        let scaled = |(coefficient, m, n): &(i64, u32, u32)| {
            coefficient * x.pow(*m) * y.pow(*n) * DENOMINATOR.pow(2 - m - n)
        };
        let value: i64 = self.terms.iter().map(scaled).sum();
        match self.sign {
            "=" => value == 0,
            ">" => value > 0,
            r"\ge" => value >= 0,
            _ => value != 0,
        }
    }
}
