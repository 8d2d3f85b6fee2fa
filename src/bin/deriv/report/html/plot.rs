//! Draws both sides of a step against one variable.

use deriv::Plot;
use html_escape::encode_safe as escape;

/// The edges of the frame that holds the curves, inside a picture of 260 by 140.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 254.0;
const TOP: f64 = 18.0;
const BOTTOM: f64 = 122.0;

/// The picture, unless there is nothing to draw.
pub fn svg(plot: &Plot) -> Option<String> {
    let left = plot.samples.iter().map(|&(x, left, _)| (x, left));
    let right = plot.samples.iter().map(|&(x, _, right)| (x, right));
    let across = Axis::over(plot.samples.iter().map(|sample| sample.0))?;
    let up = Axis::over(left.clone().chain(right.clone()).filter_map(|(_, y)| y))?;
    let (left, right) = (curve(left, across, up), curve(right, across, up));
    let variable = escape(&plot.variable);
    let [x_low, x_high, y_low, y_high] = [across.low, across.high, up.low, up.high].map(tick_label);
    let (middle, beside, above, below) =
        ((LEFT + RIGHT) / 2.0, LEFT - 4.0, TOP - 6.0, BOTTOM + 13.0);
    Some(format!(
        r#"<svg viewBox="0 0 260 140" role="img" aria-label="both sides against {variable}">
<path class="axes" d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"/>
<path class="left" d="{left}"/><path class="right" d="{right}"/>
<text x="{LEFT}" y="{below}">{x_low}</text><text x="{middle}" y="{below}" text-anchor="middle">{variable}</text>
<g text-anchor="end"><text x="{RIGHT}" y="{below}">{x_high}</text>
<text x="{beside}" y="{BOTTOM}">{y_low}</text><text x="{beside}" y="{TOP}" dy="7">{y_high}</text>
<text x="{RIGHT}" y="{above}"><tspan class="left">— left</tspan> <tspan class="right" dx="6">- - right</tspan></text></g>
</svg>"#
    ))
}

#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone) -> Option<Axis> {
        let finite = values.filter(|value| value.is_finite());
        let (low, high) = (finite.clone().reduce(f64::min)?, finite.reduce(f64::max)?);
        (low < high && (high - low).is_finite()).then_some(Axis { low, high })
    }

    fn place(self, value: f64, from: f64, to: f64) -> f64 {
        from + (to - from) * ((value - self.low) / (self.high - self.low))
    }
}

/// The commands of a path, which has a gap wherever the side is undefined.
fn curve(samples: impl Iterator<Item = (f64, Option<f64>)>, across: Axis, up: Axis) -> String {
    let mut path = String::new();
    let mut command = 'M';
    for (x, y) in samples {
        match y.filter(|y| y.is_finite() && x.is_finite()) {
            Some(y) => {
                path += &format!(
                    "{command}{:.1} {:.1}",
                    across.place(x, LEFT, RIGHT),
                    up.place(y, BOTTOM, TOP)
                );
                command = 'L';
            }
            None => command = 'M',
        }
    }
    path
}

fn tick_label(value: f64) -> String {
    if value == 0.0 || (0.01..10_000.0).contains(&value.abs()) {
        ((value * 100.0).round() / 100.0).to_string()
    } else {
        format!("{value:.1e}")
    }
}
