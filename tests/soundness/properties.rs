//! Laws of the checker as a whole.

use deriv::{Format, Options, Step};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::checking::check;
use crate::latex::latex;
use crate::rewrite::{rewritten, spoiled};
use crate::term::Term;

/// A term, and the randomness to go on with. A failure shrinks towards shallow rational terms.
fn terms() -> impl Strategy<Value = (Term, Rng)> {
    (0..4_u32, any::<bool>(), any::<u64>().no_shrink()).prop_map(|(depth, has_functions, seed)| {
        let mut random = Rng::with_seed(seed);
        (
            Term::random(&['x', 'y'], depth, has_functions, &mut random),
            random,
        )
    })
}

fn equation(left: &str, right: &str) -> Step {
    let options = Options {
        details: true,
        ..Options::default()
    };
    let mut report = check(&format!("{left} = {right}"), Format::Deriv, options);
    assert_eq!(
        (report.steps.len(), &report.errors),
        (1, &Vec::new()),
        "in {left} = {right}"
    );
    report.steps.remove(0)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_expression_equals_its_rewriting((term, mut random) in terms()) {
        let other = rewritten(&term, &mut random);
        let step = equation(&latex(&term, &mut random), &latex(&other, &mut random));
        prop_assert!(step.verdict.holds(), "{step:?}");
    }

    #[test]
    fn an_edit_that_changes_the_value_is_never_passed((term, mut random) in terms()) {
        let other = spoiled(&term, &mut random);
        let step = equation(&latex(&term, &mut random), &latex(&other, &mut random));
        prop_assert!(!step.verdict.holds(), "{step:?}");
    }

    #[test]
    fn printing_then_parsing_is_the_identity((term, mut random) in terms()) {
        let written = latex(&term, &mut random);
        let printed = equation(&written, &written).left.reading.expect("details hold the reading");
        let step = equation(&printed, &written);
        prop_assert_eq!(step.left.reading.as_ref(), Some(&printed));
        prop_assert!(step.verdict.holds(), "{step:?}");
    }
}
