//! SARIF 2.1.0, which code-scanning services import.

mod line_hash;

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::Path;

use deriv::Span;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

use self::line_hash::line_hashes;
use super::{Run, write_json};
use crate::checked::{CheckedFile, Diagnostic, Selection, Unit};

#[derive(Deserialize)]
struct Rules {
    rule: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    id: String,
    level: String,
    summary: String,
    description: String,
    help: String,
}

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let rules: Rules = toml::from_str(include_str!("rules.toml")).map_err(io::Error::other)?;
    let rules: Vec<Value> = rules.rule.iter().map(descriptor).collect();
    let results: Vec<Value> = run
        .files
        .iter()
        .flat_map(|file| results(run, file))
        .collect();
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

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.help, "markdown": rule.help},
        "defaultConfiguration": {"level": rule.level},
    })
}

fn results(run: &Run, file: &CheckedFile) -> Vec<Value> {
    // A service takes a finding that is left out for one that was mended.
    let diagnostics = file.diagnostics(run.policy, Selection::All);
    let hashes = LazyCell::new(|| line_hashes(file.text.as_str()));
    let with_hash = |diagnostic: &Diagnostic| {
        let line = file.position(diagnostic.span).line;
        result(file, diagnostic, &hashes[line - 1])
    };
    diagnostics.iter().map(with_hash).collect()
}

fn result(file: &CheckedFile, diagnostic: &Diagnostic, line_hash: &str) -> Value {
    let artifact = json!({"uri": uri(&file.name)});
    let mut result = json!({
        "ruleId": diagnostic.kind,
        "level": diagnostic.severity.name(),
        "message": message(&diagnostic.full_message("\n")),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region(file, diagnostic.span)}}],
        "partialFingerprints": {"primaryLocationLineHash": line_hash},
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
