//! TeX's lengths, such as `2pt` and `1em plus 1fil`.

/// Each unit in points, at a type size of ten. `fil` and its like only stretch.
#[rustfmt::skip]
const UNITS: [(&str, f64); 16] = [
    ("pt", 1.0), ("bp", 1.0), ("px", 1.0), ("dd", 1.07), ("pc", 12.0), ("cc", 12.8), ("sp", 0.0), ("in", 72.3),
    ("cm", 28.5), ("mm", 2.85), ("em", 10.0), ("ex", 4.3), ("mu", 0.56), ("filll", 0.0), ("fill", 0.0), ("fil", 0.0),
];
/// Up to this width in points, which is about that of `\;`, a space parts nothing.
const WIDEST_THIN_SPACE: f64 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Length {
    Negative,
    Zero,
    Thin,
    Wide,
    /// It depends on a register, such as `\parindent`.
    Unknown,
}

impl Length {
    /// The length that starts the text, and the text after it.
    pub fn read(text: &str) -> Option<(Length, &str)> {
        let (length, mut rest) = dimension(text)?;
        for keyword in ["plus", "minus"] {
            let stretch = rest.trim_start().strip_prefix(keyword).and_then(dimension);
            rest = stretch.map_or(rest, |(_, after)| after);
        }
        Some((length, rest))
    }
}

fn dimension(text: &str) -> Option<(Length, &str)> {
    let unsigned = text.trim_start_matches(['+', '-', ' ', '\n', '\t']);
    let is_negative = text[..text.len() - unsigned.len()].matches('-').count() % 2 == 1;
    let is_numeric = |character: char| character.is_ascii_digit() || matches!(character, '.' | ',');
    let after_factor = unsigned.trim_start_matches(is_numeric);
    let factor = &unsigned[..unsigned.len() - after_factor.len()];
    let unit = after_factor.trim_start();
    if unit.starts_with('\\') {
        let length = if is_negative {
            Length::Negative
        } else {
            Length::Unknown
        };
        return Some((length, &unit[super::first_token(unit).len()..]));
    }
    let unit = unit.strip_prefix("true").unwrap_or(unit).trim_start();
    let (name, points) = UNITS.iter().find(|(name, _)| unit.starts_with(name))?;
    let length = match factor.replace(',', ".").parse::<f64>().ok()? * points {
        0.0 => Length::Zero,
        _ if is_negative => Length::Negative,
        ..=WIDEST_THIN_SPACE => Length::Thin,
        _ => Length::Wide,
    };
    Some((length, &unit[name.len()..]))
}
