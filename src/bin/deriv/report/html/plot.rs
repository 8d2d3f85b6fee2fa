//! Draws a failed step against one variable.

use std::io::{self, Write};

use deriv::{ComplexPart, Plot, Plotted};
use itertools::Itertools;

use super::math::Typesetter;

const WIDTH: f64 = 290.0;
const HEIGHT: f64 = 160.0;
/// The edges of the frame that holds the curves.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 274.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 140.0;
/// The room between the lowest curve and the axis, which would hide it.
const CLEARANCE: f64 = 8.0;
/// The label of an end gives way to that of the counterexample when it is nearer than this.
const LABEL_WIDTH: f64 = 44.0;
/// The digits of a label that tell the ends of its axis apart.
const TELLING_DIGITS: f64 = 3.0;
const MOST_DIGITS: f64 = 15.0;
/// Outside these sizes, a label has an exponent.
const PLAIN_SIZES: std::ops::Range<f64> = 1e-3..1e6;

pub fn write(plot: &Plot, typesetter: &Typesetter, out: &mut dyn Write) -> io::Result<()> {
    let heights = plot.samples.iter().flat_map(|(_, heights)| heights);
    // A difference is read against 0, where it should be.
    let zero = (plot.plotted == Plotted::Difference).then_some(0.0);
    let across = Axis::over(plot.samples.iter().map(|(place, _)| *place), [LEFT, RIGHT]);
    let up = Axis::over(heights.copied().chain(zero), [BOTTOM - CLEARANCE, TOP]);
    let (Some(across), Some(up)) = (across, up) else {
        return Ok(());
    };
    let picture = Picture { plot, across, up };
    let names = picture.curves().iter().map(|(_, name)| name).join(" and ");
    write!(
        out,
        r#"<figure><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{names} around the counterexample">"#
    )?;
    picture.write_axes(out)?;
    if let Some(zero) = zero {
        write!(
            out,
            r#"<path class="guide" d="M{LEFT} {:.1}H{RIGHT}"/>"#,
            up.place(zero)
        )?;
    }
    for (number, (class, _)) in picture.curves().iter().enumerate() {
        write!(out, r#"<g class="{class}">"#)?;
        picture.write_curve(number, out)?;
        write!(out, "</g>")?;
    }
    writeln!(
        out,
        "</svg><figcaption>{}</figcaption></figure>",
        picture.caption(typesetter)
    )
}

struct Picture<'a> {
    plot: &'a Plot,
    across: Axis,
    up: Axis,
}

impl Picture<'_> {
    /// The class and the name of each.
    fn curves(&self) -> &'static [(&'static str, &'static str)] {
        match self.plot.plotted {
            Plotted::Sides => &[("left", "left"), ("right", "right")],
            Plotted::Difference => &[("left", "left − right")],
            Plotted::Ratio => &[("left", "left / right")],
        }
    }

    fn write_axes(&self, out: &mut dyn Write) -> io::Result<()> {
        let (across, up) = (self.across, self.up);
        let marked = across.place(self.plot.counterexample);
        write!(
            out,
            r#"<path class="axes" d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"/><path class="guide" d="M{marked:.1} {TOP}V{BOTTOM}"/>"#
        )?;
        let is_clear = |end: &f64| (across.place(*end) - marked).abs() >= LABEL_WIDTH;
        let ends = [across.low, across.high].into_iter().filter(is_clear);
        write!(out, r#"<g class="across">"#)?;
        for value in ends.chain([self.plot.counterexample]) {
            let (x, label) = (across.place(value), across.label(value));
            write!(
                out,
                r#"<text x="{x:.1}" y="{BOTTOM}" dy="14">{label}</text>"#
            )?;
        }
        write!(out, r#"</g><g class="up">"#)?;
        for value in [up.low, up.high] {
            let (y, label) = (up.place(value), up.label(value));
            write!(
                out,
                r#"<text x="{LEFT}" y="{y:.1}" dx="-5" dy="3">{label}</text>"#
            )?;
        }
        write!(out, "</g>")
    }

    /// A line with a dot at the counterexample or, for whole numbers, dots alone.
    fn write_curve(&self, number: usize, out: &mut dyn Write) -> io::Result<()> {
        let mut points = Vec::new();
        for (place, heights) in &self.plot.samples {
            let (x, y) = (self.across.place(*place), self.up.place(heights[number]));
            if self.plot.is_whole || *place == self.plot.counterexample {
                write!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3"/>"#)?;
            }
            points.push(format!("{x:.1},{y:.1}"));
        }
        if self.plot.is_whole {
            return Ok(());
        }
        write!(out, r#"<polyline points="{}"/>"#, points.join(" "))
    }

    fn caption(&self, typesetter: &Typesetter) -> String {
        let key = |(class, name): &(&str, &str)| format!(r#"<span class="{class}">{name}</span>"#);
        let keys = self.curves().iter().map(key).join(" and ");
        let entry = self
            .plot
            .entry
            .map(|entry| format!(", entry {}", entry + 1));
        let part = match self.plot.complex_part {
            Some(ComplexPart::Real) => ", real part",
            Some(ComplexPart::Imaginary) => ", imaginary part",
            None => "",
        };
        let variable = typesetter.html(&self.plot.variable);
        format!(
            "{keys} against {variable}{}{part}",
            entry.unwrap_or_default()
        )
    }
}

#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
    /// Where those two are in the picture.
    ends: [f64; 2],
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>, ends: [f64; 2]) -> Option<Axis> {
        let (low, high) = values.minmax().into_option()?;
        (high - low).is_normal().then_some(Axis { low, high, ends })
    }

    fn place(self, value: f64) -> f64 {
        let [from, to] = self.ends;
        from + (to - from) * ((value - self.low) / (self.high - self.low))
    }

    fn label(self, value: f64) -> String {
        let exponent = |number: f64| number.abs().log10().floor();
        let digits = exponent(value) - exponent(self.high - self.low) + TELLING_DIGITS;
        if digits < 0.0 {
            return "0".to_owned();
        }
        let places = digits.clamp(1.0, MOST_DIGITS) as usize - 1;
        let rounded: f64 = format!("{value:.places$e}").parse().unwrap_or(value);
        if PLAIN_SIZES.contains(&rounded.abs()) {
            rounded.to_string()
        } else {
            format!("{rounded:e}")
        }
    }
}
