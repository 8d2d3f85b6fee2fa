//! Hostile input costs its own step and nothing more. A missing bound shows as a test that does not end.

mod checking;

use deriv::{Format, Options, Report, Verdict};

/// The report on some lines, once the derivation after them is seen to be checked all the same.
#[track_caller]
fn report(lines: &str, format: Format) -> Report {
    let stored = |line: &str| match format {
        Format::Deriv => format!("{line}\n"),
        _ if line.starts_with("let ") || line.starts_with("assume ") => {
            format!("<!-- deriv: {line} -->\n\n")
        }
        _ => format!("$${line}$$\n\n"),
    };
    let text = format!(
        "# Hostile\n{}\n# Next\n{}",
        lines.lines().map(stored).collect::<String>(),
        stored("y + y = 2y")
    );
    let mut report = checking::check(&text, format, Options::default());
    let next = report
        .steps
        .pop()
        .map(|step| (step.derivation, step.verdict));
    assert_eq!(
        next,
        Some(("Next".to_owned(), Verdict::Proved)),
        "after {lines:.200}"
    );
    report
}

/// Nothing is decided, and in `.deriv` text a message names the bound.
#[track_caller]
fn assert_refused(lines: &str) {
    let (declared, note) = (
        report(lines, Format::Deriv),
        report(lines, Format::Markdown),
    );
    for step in declared.steps.iter().chain(&note.steps) {
        assert!(
            !step.verdict.holds() && !step.verdict.is_flagged(),
            "{} in {lines:.200}",
            step.reason
        );
    }
    let reasons = declared.steps.iter().map(|step| &step.reason);
    let messages: Vec<_> = reasons
        .chain(declared.errors.iter().map(|error| &error.message))
        .collect();
    let names_bound = |message: &&String| message.contains("limit") || message.contains("budget");
    assert!(
        messages.iter().any(names_bound),
        "{messages:?} for {lines:.200}"
    );
}

/// For false or malformed lines, which may be refuted or refused.
#[track_caller]
fn assert_not_passed(lines: &str) {
    for format in [Format::Deriv, Format::Markdown] {
        let report = report(lines, format);
        assert!(
            !report.steps.iter().any(|step| step.verdict.holds()),
            "{format:?} passes {lines:.200}"
        );
        assert!(
            format != Format::Deriv || report.steps.len() + report.errors.len() > 0,
            "{lines:.200} is dropped"
        );
    }
}

/// For true lines within the limits. A note may leave a long formula unread.
#[track_caller]
fn assert_holds(lines: &str, steps: usize) {
    let held = report(lines, Format::Deriv)
        .steps
        .iter()
        .filter(|step| step.verdict.holds())
        .count();
    assert_eq!(held, steps, "in {lines:.200}");
    assert!(
        !report(lines, Format::Markdown)
            .steps
            .iter()
            .any(|step| step.verdict.is_flagged()),
        "in {lines:.200}"
    );
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

/// Copies of a pattern, with 1, 2, 3... for `#` and the number before for `@`.
fn numbered(pattern: &str, separator: &str, count: usize) -> String {
    let copy = |number: usize| {
        pattern
            .replace('#', &number.to_string())
            .replace('@', &(number - 1).to_string())
    };
    (1..=count).map(copy).collect::<Vec<_>>().join(separator)
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused(&(nested("(", "x", ")", 50_000) + " = x"));
    let pairs = [
        ("(", ""),
        ("{", "}"),
        (r"\left(", r"\right)"),
        (r"\left(", ""),
        ("x_{", "}"),
        ("x^{", "}"),
        ("|", "|"),
    ];
    let prefixes = [
        r"\sin ",
        r"\hat",
        r"\frac",
        r"\nabla ",
        r"\text{",
        r"\begin{cases}",
        r"\frac{d}{dx}",
    ];
    for (open, close) in pairs.into_iter().chain(prefixes.map(|prefix| (prefix, ""))) {
        assert_refused(&(nested(open, " x", close, 4000) + " = x"));
    }
}

#[test]
fn nesting_within_the_limit_is_read() {
    assert_holds(&(nested("|", "x", "|", 60) + " = |x|"), 1);
    assert_holds(&(nested("(", "x", "+1)", 90) + " = x + 90"), 1);
    for (open, close) in [
        ("|x+", "|"),
        (r"\frac{1}{x+", "}"),
        (r"\sqrt{1+", "}"),
        ("x^{", "}"),
        (r"\tanh(", ")"),
    ] {
        assert_not_passed(&(nested(open, "x", close, 60) + " = x - 7"));
    }
}

#[test]
fn a_flood_of_one_token_is_not_passed() {
    let tokens = [
        ")", "|x", r"\|x", "^2", "_1", "'", "!", "**2", "/x", r"\foo ", r"\over x", r"\sum_k ",
        r"\int ",
    ];
    for token in tokens
        .into_iter()
        .chain([r"\pm x", r"\sin x", r"+ \dots + 2"])
    {
        assert_not_passed(&format!("x{} = x - 7", token.repeat(5001)));
    }
}

#[test]
fn long_flat_formulas_are_decided() {
    assert_holds(&format!("{}x = 10001 x", "x+".repeat(10_000)), 1);
    assert_holds(&format!("{} = x^{{20000}}", "x".repeat(20_000)), 1);
    assert_holds(&format!("{}x = x", "-".repeat(20_000)), 1);
    assert_holds(&format!("x {}= x", "&".repeat(60_000)), 1);
    for (term, separator) in [
        ("x_{#}", "+"),
        ("x^{#}", "+"),
        (r"\frac{1}{x+#}", "+"),
        ("(x+#)", ""),
        ("1/2x", "+"),
    ] {
        assert_not_passed(&(numbered(term, separator, 3000) + " = x - 7"));
    }
    assert_refused(&format!("{}x = x", "x+".repeat(1_000_000)));
}

#[test]
fn long_chains_and_files_are_decided() {
    assert_holds(&format!("{}x", "x = ".repeat(10_000)), 10_000);
    assert_holds(&format!("x{}", "\n= x".repeat(10_000)), 10_000);
    assert_holds(&format!("{}x = 1", r"x = 1 \iff ".repeat(3000)), 3000);
    assert_holds(&numbered("x + # = # + x", "\n", 10_000), 10_000);
    assert_holds(
        &(numbered("let a_{#} = x + #", "\n", 10_000) + "\na_{7} = x + 7"),
        1,
    );
    assert_holds(
        &(numbered("assume a_{#} > a_{@}", "\n", 5000) + "\na_{9} > a_{7}"),
        1,
    );
    assert_not_passed(&numbered("x + #", " = ", 2000));
}

#[test]
fn huge_numbers_are_not_passed() {
    assert_refused("9^{9^{9^9}} = 1");
    assert_refused(&format!("{} = 1", "9".repeat(60_000)));
    let sides = [
        "(10^{12})!",
        "((100!)!)!",
        "x^{9^{9^9}}",
        "e^{e^{e^{e^{e^{e^x}}}}}",
        "x^{9223372036854775807} x^{9223372036854775807} x^2",
        "(x^{4294967296})^{4294967296}",
        "2^{-9223372036854775808}",
        r"\sqrt[10^{30}]{2}",
        r"\binom{10^{18}}{10^{17}}",
        r"\Gamma(x + 10^9) / \Gamma(x)",
        r"\Gamma_{10^9}(x)",
        r"\zeta(1/2 + 10^{15} i)",
        r"\zeta(10^9)",
        "J_{10^9}(10^9)",
        "K_{10^6}(10^6)",
        r"\operatorname{polygamma}(10^9, 2)",
        r"\sin(10^{10^9})",
        r"\lfloor e^{10^{12}} \rfloor",
        r"\gcd(2^{10^{12}}, 6^{10^{12}})",
    ];
    sides
        .iter()
        .for_each(|side| assert_not_passed(&format!("{side} = 1")));
}

#[test]
fn zero_divisors_are_not_passed() {
    for side in [
        r"\frac{1}{0}",
        "0^{-1}",
        r"\frac{x}{x - x}",
        r"\sqrt[0]{x}",
        r"1 / \gcd(0, 0)",
        "(-1)!",
    ] {
        assert_not_passed(&format!("{side} = 1"));
    }
}

#[test]
fn a_high_power_is_decided_without_expanding_it() {
    let sum = "(a + b + c + d + f + g)";
    assert_holds(
        &format!("{sum}^{{400}} = {sum}^{{399}} (a + b + c + d + f) + g {sum}^{{399}}"),
        1,
    );
    assert_not_passed(&format!("{sum}^{{400}} = {sum}^{{399}}"));
}

#[test]
fn endless_sums_and_integrals_are_refused() {
    assert_refused(r"\sum_{k=1}^{10^{15}} \sin(k^2) = 1");
    assert_refused(r"\prod_{k=1}^{10^{15}} (x + \sin k) = 1");
    assert_refused(&(numbered(r"\sum_{k_{#}=1}^{30}", " ", 12) + r" \sin(k_{1} k_{5} k_{12}) = 1"));
    assert_refused(
        &(r"\int_0^1".repeat(6) + r" \sin(u v w x y z) \, du \, dv \, dw \, dx \, dy \, dz = 1"),
    );
    assert_not_passed(&(nested(r"\int_0^x ", "e^{x^2}", r" \, dx", 50) + " = 1"));
    assert_not_passed(r"\int_0^{10^9} \lfloor x^2 \rfloor \, dx = 1");
    assert_not_passed(r"\lim_{n \to \infty} \sum_{k=1}^{n^n} \sin k = 1");
}

#[test]
fn nested_series_share_one_budget() {
    let sums: String = "jklmn"
        .chars()
        .map(|index| format!(r"\sum_{{{index}=1}}^\infty "))
        .collect();
    assert_not_passed(&(sums + r"\frac{1}{(j + k + l + m + n)^9} = 1"));
}

#[test]
fn huge_matrices_are_not_passed() {
    assert_refused("assume A \\in \\mathbb{R}^{100000 \\times 100000}\n\\det(A) = 1");
    assert_refused(&format!(
        r"\det \begin{{pmatrix}} {} \end{{pmatrix}} = 1",
        numbered(&numbered("1", "&", 150), r"\\", 150)
    ));
    assert_not_passed(&(numbered(r"\mathbf{A}", r" \otimes ", 30) + r" = \mathbf{A}"));
    assert_not_passed(r"\mathbf{A}^{1000000000} = \mathbf{A}");
}

#[test]
fn derivatives_of_high_order_are_not_passed() {
    assert_not_passed(r"\frac{d^{1000000000}}{dx^{1000000000}} e^{x^2} = 1");
    assert_not_passed(r"\frac{d^{60}}{dx^{60}} \tan(x^x) = 1");
    assert_not_passed(&(r"\frac{d}{dx}".repeat(40) + r" \tan(x^x) = 1"));
    assert_not_passed(&format!(
        "let f(x) = \\tan(x^x)\nf{}(x) = 1",
        "'".repeat(200)
    ));
    assert_not_passed(&format!(
        "assume f is a function\nf{}(x) = 1",
        "'".repeat(10_000)
    ));
}

#[test]
fn definitions_that_double_or_recurse_are_not_passed() {
    let tower = |first: &str, next: &str, last: &str| {
        format!("let {first}\n{}\n{last} = 1", numbered(next, "\n", 200))
    };
    assert_refused(&tower(
        "a_{0} = x",
        r"let a_{#} = a_{@} + \sin(a_{@})",
        "a_{200}",
    ));
    assert_refused(&tower(
        "f_{0}(x) = x^2 + 1",
        "let f_{#}(x) = f_{@}(f_{@}(x))",
        "f_{200}(x)",
    ));
    assert_refused(&tower("a = x", "let a = a^2 + a", "a"));
    assert_not_passed(&tower("a_{0} = 3", "let a_{#} = a_{@} a_{@}", "a_{200}"));
    assert_not_passed("let f(x) = f(x + 1) + f(x - 1)\nf(1) = 1");
}

#[test]
fn macros_that_double_or_recurse_cost_their_formula() {
    for definition in [
        r"\def\a{\a}",
        r"\def\a#1{\a{#1#1}}",
        r"\def\a{\b\b} \def\b{\a\a}",
    ] {
        let text = format!(r"{definition} \[ \a x = x \] \[ y + y = 2y \]");
        let steps = checking::check(&text, Format::Latex, Options::default()).steps;
        assert_eq!(
            steps.iter().map(|step| step.verdict).collect::<Vec<_>>(),
            [Verdict::Unchecked, Verdict::Proved]
        );
        assert!(steps[0].reason.contains("macros"), "{}", steps[0].reason);
    }
}

#[test]
fn a_megabyte_of_unclosed_dollars_spares_the_rest() {
    for flood in ["$", "$a ", "$ {"] {
        let text = format!(
            "$$y + y = 2y$$\n\n{}",
            flood.repeat((1 << 20) / flood.len())
        );
        for format in [Format::Markdown, Format::Latex] {
            let steps = checking::check(&text, format, Options::default()).steps;
            assert_eq!(
                steps.first().map(|step| step.verdict),
                Some(Verdict::Proved),
                "{flood:?} in {format:?}"
            );
        }
    }
}
