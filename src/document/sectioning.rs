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
const HINT: &str = "hint";
/// Parts of the names of what responds to a task or a claim. Each row is one kind.
const RESPONSES: &[&[&str]] = &[
    &["solution", "lösung", "loesung", "solucion", "soluzione"],
    &["proof", "beweis", "preuve", "demostracion", "dimostrazione"],
    &["answer", "antwort", "reponse"],
    &["response"],
    &[HINT],
];
const RESPONSE_ABBREVIATIONS: &[(&str, &str)] = &[
    ("sol", "solution"),
    ("soln", "solution"),
    ("pf", "proof"),
    ("ans", "answer"),
];

/// What an environment, a directive or a heading begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A topic, a task or a claim.
    Statement,
    /// A further part of the task, which may have a response of its own.
    Part,
    /// A task may have any number of hints.
    Hint,
    Response(Response),
}

/// A kind of response. One task may have one of each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Response(&'static str);

impl Response {
    fn find(matches: impl Fn(&str) -> bool) -> Option<Role> {
        let kind = RESPONSES
            .iter()
            .find(|words| words.iter().any(|word| matches(word)))?;
        Some(if kind[0] == HINT {
            Role::Hint
        } else {
            Role::Response(Response(kind[0]))
        })
    }
}

impl Role {
    pub fn of_environment(name: &str) -> Option<Role> {
        let name = name.trim_end_matches('*').to_lowercase();
        let abbreviated = RESPONSE_ABBREVIATIONS
            .iter()
            .find(|(short, _)| *short == name);
        let name = abbreviated.map_or(&*name, |(_, long)| long);
        // The German "Ansatz" is a step of a solution.
        let is_statement = name != "ansatz"
            && (STATEMENT_ABBREVIATIONS.contains(&name)
                || STATEMENT_STEMS.iter().any(|stem| name.contains(stem)));
        if name.ends_with("parts") || (is_statement && name.starts_with("sub")) {
            return Some(Role::Part);
        }
        Response::find(|word| name.contains(word)).or(is_statement.then_some(Role::Statement))
    }

    /// A heading that says only "Solution" or the like belongs to the exercise above it.
    pub fn of_heading(title: &str) -> Role {
        let title = title
            .trim_matches(|character: char| !character.is_alphanumeric())
            .to_lowercase();
        Response::find(|word| title == word).unwrap_or(Role::Statement)
    }
}
