//! The steps of `methods.txt` get the verdicts that their titles allow, and notes are read with the same notation.

use deriv::Verdict::{Agrees, Broken, Proved, Unchecked};
use deriv::{Format, Options, Verdict};

use crate::checking;

fn verdicts(text: &str, format: Format) -> Vec<Verdict> {
    let report = checking::check(text, format, Options::default());
    assert!(report.errors.is_empty(), "{text}: {:?}", report.errors);
    report.steps.iter().map(|step| step.verdict).collect()
}

#[test]
fn sums_congruences_transforms_and_special_functions_get_their_verdicts() {
    let mut wrong = Vec::new();
    for section in include_str!("methods.txt").split("\n# ").skip(1) {
        let (title, steps) = section.split_once('\n').expect("a title has steps");
        let allowed: &[Verdict] = match title {
            "true" => &[Proved, Agrees],
            "false" => &[Broken],
            "true, but hard" => &[Proved, Agrees, Unchecked],
            _ => panic!("an unknown title: {title}"),
        };
        for line in steps.lines() {
            let found = verdicts(&line.replace(" ;; ", "\n"), Format::Deriv);
            if found.is_empty() || !found.iter().all(|verdict| allowed.contains(verdict)) {
                wrong.push(format!("{title}, yet {found:?}: {line}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The verdict on the last step of a display that names its value first.
fn in_note(chain: &str) -> Verdict {
    let found = verdicts(&format!("$$Q = {chain}$$\n"), Format::Markdown);
    *found.last().expect("the chain has a step")
}

#[test]
fn a_note_needs_no_statements() {
    for chain in [
        r"\mathcal{L}\{e^{-2t} u(t)\} = \frac{1}{s + 2}",
        r"x(t) * \delta(t - 2) = x(t - 2)",
        r"f(t) * h(t) = \int_{-\infty}^\infty f(\tau) h(t - \tau) \, d\tau",
        r"\int_{-1}^1 P_2(x)^2 \, dx = \frac{2}{5}",
        r"\int_{-1/2}^{1/2} e^{-2\pi i f t} \, dt = \operatorname{sinc}(f)",
        r"7^2 \equiv 10 \pmod{13}",
        r"\iiint_V (a + b) \rho \, dV = a \iiint_V \rho \, dV + b \iiint_V \rho \, dV",
        r"\int \frac{d^3k}{(2\pi)^3} g(k) = \frac{1}{8\pi^3} \int d^3k \, g(k)",
        r"\sum_{i: y_i = 1} (a_i + b_i) = \sum_{i: y_i = 1} a_i + \sum_{i: y_i = 1} b_i",
        r"u^2(x) - u^2(-x) = (u(x) - u(-x)) (u(x) + u(-x))",
    ] {
        assert!(in_note(chain).holds(), "{chain}");
    }
}

#[test]
fn what_a_note_leaves_unknown_is_neither_passed_nor_flagged() {
    for chain in [
        r"\iiint_V \rho \, dV = \iiint_W \rho \, dV",
        r"\iint_D x \, dA = x \iint_D dA",
        r"\sum_{i \in A} x_i = \sum_{i \in B} x_i",
        r"\sum_{x \in A} f(x) = \sum_{x \in B} f(x)",
        r"\sum_{i: y_i = 1} a_i = \sum_{i: y_i = 0} a_i",
        r"x^2 + 1 \equiv 0 \pmod{5}",
        r"u^2(x) + u^2(-x) = 2 u^2(x)",
    ] {
        let verdict = in_note(chain);
        assert!(
            !verdict.holds() && verdict != Broken,
            "{chain}: {verdict:?}"
        );
    }
}

#[test]
fn a_slip_in_a_note_is_flagged() {
    for chain in [
        r"\mathcal{L}\{t e^{-2t}\} = \frac{1}{(s - 2)^2}",
        r"7^2 = 49 \equiv 11 \pmod{13}",
    ] {
        assert!(in_note(chain).is_flagged(), "{chain}");
    }
}
