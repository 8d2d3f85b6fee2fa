//! Tells sentences from formulas by their shape alone, to decide whether two dollar signs belong together.

use super::tex;

/// The most words that follow one another outside braces. A word is two or more letters that stand by themselves.
/// In a script that is written without spaces, each character counts as a word.
pub fn longest_phrase(text: &str) -> usize {
    let (mut longest, mut phrase, mut depth) = (0, 0, 0_usize);
    for chunk in text.split_whitespace() {
        let word = chunk
            .trim_start_matches('(')
            .trim_end_matches([',', '.', ':', ';', '!', '?', ')']);
        let is_word =
            depth == 0 && word.chars().nth(1).is_some() && word.chars().all(char::is_alphabetic);
        phrase = if is_word { phrase + 1 } else { 0 };
        let mut unspaced = 0;
        for (_, token) in tex::tokens(chunk) {
            match token {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {
                    unspaced +=
                        usize::from(depth == 0 && token.starts_with(is_written_without_spaces))
                }
            }
        }
        longest = longest.max(phrase).max(unspaced);
    }
    longest
}

/// Whether a text holds a character that sentences do without.
pub fn has_math_sign(text: &str) -> bool {
    text.contains(['\\', '=', '^', '_', '+', '<', '>', '&', '{', '}'])
}

/// Thai, the ideographic full stop, kana and Han.
pub fn is_written_without_spaces(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{e7f}' | '。' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}
