//! Typesets the sides of steps as MathML.

use html_escape::encode_safe as escape;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// Longer formulas are shown as text. This also bounds how deep the converter can recurse.
const MOST_BYTES: usize = 4000;

/// Commands that place a formula in an alignment and mean nothing outside it.
const LAYOUT_COMMANDS: [&str; 2] = ["nonumber", "notag"];

pub struct Typesetter {
    converter: LatexToMathML,
}

impl Default for Typesetter {
    fn default() -> Typesetter {
        let macros = LAYOUT_COMMANDS
            .map(|name| (name.to_owned(), String::new()))
            .to_vec();
        let converter = LatexToMathML::new(MathCoreConfig {
            macros,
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
