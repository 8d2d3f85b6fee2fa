//! Readings that depend on the other formulas of a derivation.

mod checking;
#[allow(dead_code)]
mod formulas;

use deriv::Verdict;
use formulas::{all_hold, none_holds, note};

#[test]
fn dots_make_a_family_of_the_letters_that_they_run_through() {
    all_hold(&[
        r"3 (b_1 + \dots + b_K) = 3 b_1 + 3 b_2 + \dots + 3 b_K",
        r"e^{y_1} e^{y_2} \cdots e^{y_n} = \exp(y_1 + \dots + y_n)",
    ]);
    none_holds(&[r"(b_1 + \dots + b_n)^2 = b_1^2 + \dots + b_n^2"]);
}

#[test]
fn a_series_with_dots_may_stand_on_either_side() {
    all_hold(&[
        r"x + \frac{x^3}{3} + \dots = \tan x",
        r"1 - \frac{t^2}{2} + \dots \approx 1 - \frac{t^2}{2}",
    ]);
    none_holds(&[r"x + \frac{x^3}{2} + \dots = \tan x"]);
}

#[test]
fn e_and_i_are_variables_where_the_text_gives_them_values() {
    for formula in [r"a = e = 0", r"e^2 / 4 \pi = 0.007", r"i = 3"] {
        let steps = note(formula).steps;
        assert!(
            steps.iter().all(|step| step.verdict == Verdict::Given),
            "{formula}"
        );
    }
    all_hold(&[r"\ln e = 1", r"e = 2.718"]);
}
