//! What a sentence says its letters are, as in "for every real x" and "let X and Y be independent".

use super::lexicon::Cue;
use super::sentence::Token;

/// So many words may stand between a quality and the letters after it, as in "independent random variables X and Y".
const MOST_WORDS_BEFORE: usize = 2;
/// So many between the letters and a quality after them, as in "A is a square matrix".
const MOST_WORDS_AFTER: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    Independent,
    Dependent,
    Symmetric,
    Asymmetric,
    Positive,
    Negative,
    /// It may be any real number.
    Real,
    Integer,
    Matrix,
    Random,
}

/// Each quality that a sentence names, with the positions of the formulas that it describes.
pub(super) fn descriptions(tokens: &[Token]) -> Vec<(Quality, Vec<usize>)> {
    let description = |place: usize| {
        let (before, after) = (&tokens[..place], &tokens[place + 1..]);
        let is_negated = before.last().and_then(Token::cue) == Some(Cue::Negates);
        let quality = quality(tokens[place].cue()?, is_negated)?;
        let mut subjects = list(after.iter(), MOST_WORDS_BEFORE);
        let preceding = list(before.iter().rev(), MOST_WORDS_AFTER);
        // In "X is independent of Y" both are meant, but in "x is positive if y" only the first.
        if quality == Quality::Independent || quality == Quality::Dependent {
            subjects.extend(preceding);
        } else if subjects.is_empty() || (!preceding.is_empty() && after[0].words() > 0) {
            subjects = preceding;
        }
        Some((quality, subjects))
    };
    (0..tokens.len()).filter_map(description).collect()
}

fn quality(cue: Cue, is_negated: bool) -> Option<Quality> {
    Some(match (cue, is_negated) {
        (Cue::Independent, false) => Quality::Independent,
        (Cue::Independent, true) | (Cue::Dependent, false) => Quality::Dependent,
        (Cue::Symmetric, false) => Quality::Symmetric,
        (Cue::Symmetric, true) | (Cue::Asymmetric, false) => Quality::Asymmetric,
        (Cue::Positive, false) => Quality::Positive,
        (Cue::Negative, false) => Quality::Negative,
        (Cue::Real, false) => Quality::Real,
        (Cue::Integer, false) => Quality::Integer,
        (Cue::Matrix, false) => Quality::Matrix,
        (Cue::Random, false) => Quality::Random,
        _ => return None,
    })
}

/// The inline formulas that come first, after at most so many words of the same clause.
fn list<'a>(tokens: impl Iterator<Item = &'a Token>, most_words: usize) -> Vec<usize> {
    let (mut listed, mut words) = (Vec::new(), 0);
    for token in tokens {
        words += token.words();
        let begins_clause = token.is_joint() || token.cue().is_some_and(is_about_a_formula);
        match token {
            Token::Formula {
                position,
                is_display: false,
            } => listed.push(*position),
            _ if !listed.is_empty() && token.is_joint() => {}
            _ if !listed.is_empty()
                || begins_clause
                || token.is_display()
                || words > most_words =>
            {
                break;
            }
            _ => {}
        }
    }
    listed
}

fn is_about_a_formula(cue: Cue) -> bool {
    matches!(
        cue,
        Cue::Defines | Cue::Poses | Cue::Introduces | Cue::Derives | Cue::States
    )
}
