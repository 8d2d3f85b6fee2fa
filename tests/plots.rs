//! Where a failed step is plotted, and what is drawn of it.

use deriv::{Checker, ComplexPart, Format, Options, Plot, Plotted, Source};

fn plot_in(format: Format, text: &str) -> Option<Plot> {
    let options = Options {
        plots: true,
        ..Options::default()
    };
    let report = Checker::new(options).check(&Source {
        text,
        format,
        home: None,
    });
    let flagged = report
        .steps
        .into_iter()
        .find(|step| step.verdict.is_flagged());
    flagged
        .unwrap_or_else(|| panic!("nothing fails in {text}"))
        .plot
}

fn plot(text: &str) -> Plot {
    plot_in(Format::Deriv, text).unwrap_or_else(|| panic!("no plot of {text}"))
}

fn assert_within(plot: &Plot, [least, most]: [f64; 2]) {
    let (low, high) = (plot.samples[0].0, plot.samples[plot.samples.len() - 1].0);
    assert!(
        least <= low && low < high && high <= most,
        "from {low} to {high}"
    );
}

fn at_counterexample(plot: &Plot) -> &[f64] {
    let sample = plot
        .samples
        .iter()
        .find(|(place, _)| *place == plot.counterexample);
    &sample.unwrap().1
}

/// The gap at the counterexample, as a share of the height of the picture.
fn visible_gap(plot: &Plot) -> f64 {
    let (gap, baseline) = match *at_counterexample(plot) {
        [left, right] => (left - right, left),
        [difference] => (difference, 0.0),
        _ => panic!("{plot:?}"),
    };
    let heights = || plot.samples.iter().flat_map(|(_, heights)| heights.clone());
    gap.abs() / (heights().fold(baseline, f64::max) - heights().fold(baseline, f64::min))
}

#[test]
fn the_curves_are_the_sides() {
    let plot = plot(r"(t + 3)^2 = t^2 + 9");
    assert_eq!(
        (plot.variable.as_str(), plot.plotted),
        ("t", Plotted::Sides)
    );
    assert!(plot.samples.len() > 50);
    for (t, heights) in &plot.samples {
        assert!((heights[0] - (t + 3.0).powi(2)).abs() < 1e-9);
        assert!((heights[1] - (t * t + 9.0)).abs() < 1e-9);
    }
}

#[test]
fn a_plot_keeps_to_the_assumptions_and_to_where_the_sides_are_defined() {
    assert_within(&plot("assume 0 < q < 1\nq(1 - q) = q - q^3"), [0.0, 1.0]);
    assert_within(&plot("assume 5 < q < 5.01\nq^2 = 2q"), [5.0, 5.01]);
    assert_within(&plot(r"\ln(u^3) = (\ln u)^3"), [0.0, f64::INFINITY]);
    assert_within(&plot(r"\sqrt{1 - u^2} = 1 - u"), [-1.0, 1.0]);
}

#[test]
fn an_assumed_equation_holds_all_along() {
    let plot = plot("assume c^2 + s^2 = 1\nc^4 - s^4 = c^2 + s^2");
    for (_, heights) in &plot.samples {
        assert!((heights[1] - 1.0).abs() < 1e-9);
    }
}

#[test]
fn no_pole_is_crossed() {
    for pole in [-0.7, -0.013, 0.31, 0.77, 1.003, 1.3, 1.52, 2.9] {
        for (residue, order) in [(1.0, 1), (0.02, 1), (1.0, 2), (0.002, 2)] {
            let term = format!(r"\frac{{{residue}}}{{(x - ({pole}))^{order}}}");
            let plot = plot(&format!("{term} + x = {term} + 2x"));
            if plot.plotted == Plotted::Sides {
                let side = (plot.counterexample - pole).signum();
                let is_on_that_side = |(x, _): &(f64, _)| (x - pole).signum() == side;
                assert!(plot.samples.iter().all(is_on_that_side), "{term}");
            }
            assert!(visible_gap(&plot) >= 0.1, "{term}");
        }
    }
    assert_within(
        &plot(r"\Gamma(z + 1) = (z + 1) \Gamma(z)"),
        [0.0, f64::INFINITY],
    );
}

#[test]
fn a_letter_of_a_note_keeps_its_sign() {
    let note = r"$$\begin{aligned} \tau (y + 1)^2 &= \tau (y^2 + 2y + 1) \\
        &= \tau y^2 - 2 \tau y + \tau \\ &= \tau y (y + 2) + \tau \end{aligned}$$";
    let plot = plot_in(Format::Markdown, note).unwrap();
    assert_eq!(plot.variable, r"\tau");
    assert_within(&plot, [0.0, f64::INFINITY]);
}

#[test]
fn the_gap_can_be_seen_at_any_scale() {
    for (text, plotted) in [
        (r"e^{10 x} + 1 = e^{10 x} + x^2 + 1", Plotted::Difference),
        (
            r"(x + 2)^2 + 10^{-70} x = x^2 + 4x + 4",
            Plotted::Difference,
        ),
        (
            "assume x > 0\n\\ln(1 + x) \\le x - 0.00001",
            Plotted::Difference,
        ),
        (r"e^{8 x} = 2 e^{8 x}", Plotted::Sides),
        (r"10^{-30} x = 10^{-31} x", Plotted::Sides),
    ] {
        let plot = plot(text);
        assert_eq!(plot.plotted, plotted, "{text}");
        assert!(visible_gap(&plot) >= 0.1, "{text}");
    }
}

#[test]
fn a_wave_is_not_sampled_too_thinly() {
    assert_within(&plot("assume x > 500\n\\sin x = \\cos x"), [500.0, 550.0]);
}

#[test]
fn the_variable_is_one_on_which_the_gap_depends() {
    assert_eq!(plot("a + (b + 1)^2 = a + b^2 + 1").variable, "b");
}

#[test]
fn the_entry_and_the_part_are_those_that_fail() {
    let matrix = plot(
        r"\begin{pmatrix} 1 & 0 \\ c & 1 \end{pmatrix}^3 = \begin{pmatrix} 1 & 0 \\ c & 1 \end{pmatrix}",
    );
    assert_eq!(matrix.entry, Some(2));
    let complex = plot(r"e^{i t} = \cos t - i \sin t");
    assert_eq!(complex.complex_part, Some(ComplexPart::Imaginary));
}

#[test]
fn a_sum_is_plotted_at_whole_lengths() {
    let plot = plot(r"\sum_{j=1}^m j = \frac{m^2}{2}");
    assert!(plot.is_whole && plot.samples.len() > 5);
    for (m, heights) in &plot.samples {
        assert_eq!(*heights, [m * (m + 1.0) / 2.0, m * m / 2.0]);
    }
}

#[test]
fn a_proportion_shows_its_ratio_against_a_variable_of_interest() {
    let plot = plot("assume y varies\nk e^{2y} \\propto e^y");
    assert_eq!(
        (plot.variable.as_str(), plot.plotted),
        ("y", Plotted::Ratio)
    );
}

#[test]
fn arithmetic_and_arrows_have_no_plot() {
    for text in ["6 \\cdot 7 = 48", r"x^2 = 9 \iff x = 3"] {
        assert_eq!(plot_in(Format::Deriv, text), None);
    }
}
