//! Typesets formulas as MathML.

use html_escape::encode_safe as escape;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use similar::{Algorithm, ChangeTag, utils::diff_slices};

/// Longer formulas are shown as text. This also bounds how deep the converter can recurse.
const MOST_BYTES: usize = 4000;

/// Commands that mean nothing outside an alignment, and one that would make the author's text a link.
const MACROS: [(&str, &str); 3] = [("nonumber", ""), ("notag", ""), ("href", "#2")];

pub struct Typesetter {
    converter: LatexToMathML,
}

impl Default for Typesetter {
    fn default() -> Typesetter {
        let macros = MACROS
            .map(|(name, body)| (name.to_owned(), body.to_owned()))
            .to_vec();
        let converter = LatexToMathML::new(MathCoreConfig {
            macros,
            // Such as wide accents, which not every browser stretches.
            allow_unreliable_rendering: true,
            ..MathCoreConfig::default()
        });
        Typesetter {
            converter: converter.unwrap_or_default(),
        }
    }
}

impl Typesetter {
    /// The formula as MathML or, if it cannot be typeset, as its source.
    pub fn html(&self, latex: &str) -> String {
        let convert = || {
            let formula = format!(r"\displaystyle {}", without_alignment(latex));
            self.converter
                .convert_with_local_state(&formula, MathDisplay::Inline)
                .ok()
        };
        match (latex.len() <= MOST_BYTES).then(convert).flatten() {
            Some(converted) => converted.mathml,
            None => format!("<code>{}</code>", escape(latex.trim_start_matches("{}"))),
        }
    }

    /// A sentence with its formulas between `\(` and `\)`.
    pub fn sentence(&self, text: &str) -> String {
        let (mut html, mut rest) = (String::new(), text);
        while let Some((before, opened)) = rest.split_once(r"\(")
            && let Some((formula, after)) = opened.split_once(r"\)")
        {
            html += &message(before);
            html += &self.html(formula);
            rest = after;
        }
        html + &message(rest)
    }
}

/// Escapes a message, and sets what it quotes in backticks as code.
pub fn message(text: &str) -> String {
    let piece = |(index, piece)| match index % 2 {
        0 => escape(piece).into_owned(),
        _ => format!("<code>{}</code>", escape(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}

/// The new MathML, in which each element that the old one lacks is marked. Marking the LaTeX instead could change
/// how it is grouped.
pub fn with_changes_marked(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|mathml| mathml.split('<').collect::<Vec<_>>());
    let runs = diff_slices(Algorithm::Myers, &old, &new);
    let kept = runs
        .iter()
        .filter(|(change, _)| *change != ChangeTag::Delete);
    let tags = kept.flat_map(|(change, tags)| {
        tags.iter().map(move |tag| match change {
            ChangeTag::Insert if is_drawn(tag) => tag.replacen('>', " data-changed>", 1),
            _ => (*tag).to_owned(),
        })
    });
    tags.collect::<Vec<_>>().join("<")
}

/// Whether a tag opens an element that has ink of its own.
fn is_drawn(tag: &str) -> bool {
    let name = tag.split([' ', '>']).next().unwrap_or_default();
    ["mi", "mn", "mo", "mtext", "msqrt", "mroot", "mfrac"].contains(&name)
}

/// Drops the `&` and `\\` of the alignment around a side, and keeps those of the matrices inside it.
fn without_alignment(latex: &str) -> String {
    let mut kept = String::new();
    let (mut environments, mut groups) = (0_usize, 0_usize);
    let mut characters = latex.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let is_outside = environments + groups == 0;
        match character {
            '&' if is_outside => continue,
            '\\' if is_outside && rest.starts_with('\\') => {
                characters.next();
                kept.push(' ');
                continue;
            }
            '\\' if rest.starts_with("begin{") => environments += 1,
            '\\' if rest.starts_with("end{") => environments = environments.saturating_sub(1),
            '{' => groups += 1,
            '}' => groups = groups.saturating_sub(1),
            _ => {}
        }
        kept.push(character);
        if character == '\\' {
            kept.extend(characters.next());
        }
    }
    kept
}
