//! Which environments and headings begin a new derivation.

/// Parts of the names of environments that pose a task or a claim, as in `Mquestion` or `prf:theorem`.
const STATEMENT_STEMS: &[&str] = &[
    "exercise",
    "problem",
    "question",
    "example",
    "theorem",
    "lemma",
    "proposition",
    "corollary",
    "claim",
    "aufgabe",
    "beispiel",
    "satz",
    "exercice",
    "exemple",
    "ejercicio",
    "ejemplo",
    "esercizio",
    "teorema",
];
const STATEMENT_ABBREVIATIONS: &[&str] = &[
    "eg", "ex", "exa", "exm", "exr", "exer", "exo", "prob", "task", "thm", "lem", "prop", "prp",
    "cor",
];
const RESPONSES: &[&str] = &["solution", "proof", "answer", "hint"];

pub fn environment_starts_section(name: &str) -> bool {
    let name = name.trim_end_matches('*').to_lowercase();
    // The German "Ansatz" is a step of a solution.
    let continues = name.starts_with("sub")
        || name == "ansatz"
        || RESPONSES.iter().any(|word| name.contains(word));
    !continues
        && (STATEMENT_ABBREVIATIONS.contains(&&*name)
            || STATEMENT_STEMS.iter().any(|stem| name.contains(stem)))
}

/// A heading that says only "Solution" or the like belongs to the exercise above it.
pub fn heading_starts_section(title: &str) -> bool {
    let title = title.trim_matches(|character: char| !character.is_alphanumeric());
    !RESPONSES
        .iter()
        .any(|word| title.eq_ignore_ascii_case(word))
}
