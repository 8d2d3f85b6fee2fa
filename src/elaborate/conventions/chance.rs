//! What letters and words usually mean in probability, information and optimisation.

use super::{bare_letter, is_among, is_distribution, subscripted_letters, with_letter};
use crate::core::{Extreme, Letter, Sought, Stem, Symbol};

/// The symbol for the values of a random variable: `x` for `X`.
pub fn value_of_variable(symbol: &Symbol) -> Option<Symbol> {
    with_case(symbol, char::is_ascii_uppercase, char::to_ascii_lowercase)
}

/// The random variable of which a symbol is a value: `X` for `x`.
pub fn variable_of_value(symbol: &Symbol) -> Option<Symbol> {
    with_case(symbol, char::is_ascii_lowercase, char::to_ascii_uppercase)
}

fn with_case(
    symbol: &Symbol,
    has_case: fn(&char) -> bool,
    change: fn(&char) -> char,
) -> Option<Symbol> {
    with_letter(symbol, |mut letter| {
        letter.glyph = has_case(&letter.glyph).then(|| change(&letter.glyph))?;
        Some(letter)
    })
}

/// What a function with a random variable for its subscript is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OfVariable {
    Density,
    Distribution,
    /// Of the moments.
    Generating,
}

pub fn function_of_variable(function: &Symbol) -> Option<(OfVariable, Symbol)> {
    let (letter, subscripts) = subscripted_letters(function)?;
    let meaning = match bare_letter(&letter)?.as_plain()? {
        'f' => OfVariable::Density,
        'F' => OfVariable::Distribution,
        'M' => OfVariable::Generating,
        _ => return None,
    };
    match subscripts.as_slice() {
        [variable] if value_of_variable(variable).is_some() => Some((meaning, variable.clone())),
        _ => None,
    }
}

/// Whether the symbol is a part of a sequence, such as `x₁:T`, which other symbols may overlap.
pub fn is_block(symbol: &Symbol) -> bool {
    let subscript = symbol.spelling().and_then(|own| own.subscript.as_deref());
    subscript.is_some_and(|own| own.contains([':', '<', '≤']) || own.starts_with('-'))
}

/// The distribution from which the probabilities of random variables come.
pub fn usual_distribution() -> Symbol {
    Symbol::written(Letter::plain('p'))
}

/// Whether the letter names a distribution where one is expected, as in a divergence.
pub fn may_be_distribution(letter: Letter) -> bool {
    is_among(letter, "pqPQ")
}

/// Whether the stem names the probability of an event.
pub fn is_probability(stem: &Stem) -> bool {
    is_distribution(stem) && !matches!(stem, Stem::Letter(letter) if is_among(*letter, "pq"))
}

/// Whether the letter names an indicator, before or above an event.
pub fn is_indicator(letter: Letter) -> bool {
    matches!(letter.glyph, '1' | 'I') && letter.accents().next().is_none()
}

/// Whether a superscript makes an event its complement.
pub fn is_complement_mark(letter: Letter) -> bool {
    matches!(letter.glyph, 'c' | 'C')
}

/// Whether the letter names the event that is certain.
pub fn is_sample_space(letter: Letter) -> bool {
    is_among(letter, "ΩS")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Information {
    Entropy,
    /// An entropy whose letter is more often a function.
    DifferentialEntropy,
    Mutual,
    Divergence,
}

/// What a name with this subscript may measure.
pub fn information(stem: &Stem, subscript: Option<&str>) -> Option<Information> {
    let glyph = match stem {
        Stem::Letter(letter) if letter.accents().next().is_none() => Some(letter.glyph),
        _ => None,
    };
    let is_divergence = |name: &str| {
        name.trim_matches(|own: char| !own.is_alphabetic())
            .replace(' ', "")
            .eq_ignore_ascii_case("KL")
    };
    match (glyph, stem, subscript) {
        (Some('H'), _, None) => Some(Information::Entropy),
        (Some('h'), _, None) => Some(Information::DifferentialEntropy),
        (Some('I'), _, None) => Some(Information::Mutual),
        (Some('D'), _, name) if name.is_none_or(is_divergence) => Some(Information::Divergence),
        (_, Stem::Word(name) | Stem::Phrase(name), None) if is_divergence(name) => {
            Some(Information::Divergence)
        }
        _ => None,
    }
}

/// The extremum that a word names, and whether it names its place.
pub fn extremum(word: &str) -> Option<(Extreme, Sought)> {
    let word = word.replace(char::is_whitespace, "");
    let (word, sought) = match word.strip_prefix("arg") {
        Some(rest) => (rest, Sought::Place),
        None => (word.as_str(), Sought::Value),
    };
    match word {
        "max" => Some((Extreme::Greatest, sought)),
        "min" => Some((Extreme::Least, sought)),
        _ => None,
    }
}
