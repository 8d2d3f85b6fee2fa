//! SARIF 2.1.0, which code-scanning services import.

use std::io::{self, Write};
use std::path::Path;

use deriv::Span;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{Run, write_json};
use crate::checked::{CheckedFile, Diagnostic, Selection, Unit};

/// Each kind of diagnostic, with its description.
const RULES: [(&str, &str); 6] = [
    ("broken", "A step is false."),
    (
        "suspect",
        "A step seems false, though something unstated could explain it.",
    ),
    ("unchecked", "A step could not be decided."),
    (
        "conditional",
        "A step holds only under an assumption that the note does not give.",
    ),
    ("error", "A file or a formula could not be read."),
    ("warning", "The text has a flaw that changes no verdict."),
];

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let rules =
        RULES.map(|(id, description)| json!({"id": id, "shortDescription": {"text": description}}));
    let mut results = Vec::new();
    for file in run.files {
        // A service takes a finding that is left out for one that was mended.
        let diagnostics = file.diagnostics(run.policy, Selection::All);
        results.extend(
            diagnostics
                .iter()
                .map(|diagnostic| result(file, diagnostic)),
        );
    }
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "deriv", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    write_json(&log, out)
}

fn result(file: &CheckedFile, diagnostic: &Diagnostic) -> Value {
    let artifact = json!({"uri": uri(&file.name)});
    let mut result = json!({
        "ruleId": diagnostic.kind,
        "level": diagnostic.severity.name(),
        "message": message(&diagnostic.full_message("\n")),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region(file, diagnostic.span)}}],
    });
    if let Some(fix) = diagnostic.fix() {
        let replacement =
            json!({"deletedRegion": region(file, fix.span), "insertedContent": {"text": fix.new}});
        result["fixes"] = json!([{
            "description": message(&fix.message),
            "artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}],
        }]);
    }
    result
}

/// In a message, single braces would mark a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn region(file: &CheckedFile, span: Span) -> Value {
    let [start, end] =
        [span.start, span.end].map(|offset| file.text.position(offset, Unit::Character));
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn uri(path: &Path) -> String {
    let scheme = if path.is_absolute() { "file://" } else { "" };
    format!(
        "{scheme}{}",
        percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATHS)
    )
}
