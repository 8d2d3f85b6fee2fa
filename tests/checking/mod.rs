//! The one door through which tests reach the library.

use std::sync::LazyLock;

use deriv::{Checker, Format, Options, Report, Source};
use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .stack_size(Checker::STACK_SIZE)
        .build()
        .expect("threads can be started")
});

/// Checks a text, and fails the test if the checker had to catch a panic of its own.
pub fn check(text: &str, format: Format, options: Options) -> Report {
    let report = POOL.install(|| {
        Checker::new(options).check(&Source {
            text,
            format,
            home: None,
        })
    });
    for step in &report.steps {
        assert!(
            !step.reason.contains("the checker failed"),
            "a panic at {:.500}",
            step.left.latex
        );
    }
    report
}
