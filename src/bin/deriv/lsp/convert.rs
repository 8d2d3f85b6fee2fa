//! Verdicts in the protocol's terms. Its lines count from 0, and its columns count UTF-16 units from 0.

use std::collections::HashMap;

use deriv::Span;
use lsp_types as lsp;

use crate::checked::{
    CheckedFile, Diagnostic, Policy, Position, Selection, Severity, Unit, explanation, extent,
    sides,
};

pub fn diagnostics(uri: &lsp::Url, file: &CheckedFile) -> Vec<lsp::Diagnostic> {
    shown(file)
        .iter()
        .map(|diagnostic| convert(uri, file, diagnostic))
        .collect()
}

pub fn hover(file: &CheckedFile, parameters: lsp::HoverParams) -> Option<lsp::Hover> {
    let step = file.step_at(offset(
        file,
        parameters.text_document_position_params.position,
    ))?;
    let lines: Vec<String> = explanation(file, step)
        .iter()
        .map(|(heading, text)| format!("{heading}: {text}"))
        .collect();
    // As Markdown, the underscores and backslashes of LaTeX would be taken for markup.
    let contents = lsp::MarkupContent {
        kind: lsp::MarkupKind::PlainText,
        value: lines.join("\n"),
    };
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(contents),
        range: Some(range(file, extent(step))),
    })
}

/// The fixes of the steps that the selection touches.
pub fn quick_fixes(
    file: &CheckedFile,
    parameters: lsp::CodeActionParams,
) -> Option<lsp::CodeActionResponse> {
    let uri = &parameters.text_document.uri;
    let (start, end) = (
        offset(file, parameters.range.start),
        offset(file, parameters.range.end),
    );
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic.fix()?;
        let reach = extent(diagnostic.step?).join(fix.span);
        if end < reach.start || reach.end < start {
            return None;
        }
        let edit = lsp::TextEdit::new(range(file, fix.span), fix.new.clone());
        Some(lsp::CodeActionOrCommand::CodeAction(lsp::CodeAction {
            title: fix.message.clone(),
            kind: Some(lsp::CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![convert(uri, file, diagnostic)]),
            edit: Some(lsp::WorkspaceEdit::new(HashMap::from([(
                uri.clone(),
                vec![edit],
            )]))),
            is_preferred: Some(fix.is_only),
            ..lsp::CodeAction::default()
        }))
    };
    Some(shown(file).iter().filter_map(action).collect())
}

fn shown(file: &CheckedFile) -> Vec<Diagnostic<'_>> {
    file.diagnostics(Policy::default(), Selection::All)
}

fn convert(uri: &lsp::Url, file: &CheckedFile, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let related = |(name, span)| lsp::DiagnosticRelatedInformation {
        location: lsp::Location::new(uri.clone(), range(file, span)),
        message: format!("the {name} side"),
    };
    lsp::Diagnostic {
        range: range(file, underlined(diagnostic)),
        severity: Some(match diagnostic.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.kind.to_owned())),
        source: Some("deriv".to_owned()),
        message: diagnostic.full_message("\n"),
        related_information: diagnostic
            .step
            .map(|step| sides(step).map(related).collect()),
        ..lsp::Diagnostic::default()
    }
}

/// The text that a fix would replace, or else the step from its sign on.
fn underlined(diagnostic: &Diagnostic) -> Span {
    let replaced = diagnostic
        .fix()
        .map(|fix| fix.span)
        .filter(|span| span.start < span.end);
    let from_sign = diagnostic
        .step
        .map(|step| Span::new(step.sign.start, extent(step).end));
    replaced.or(from_sign).unwrap_or(diagnostic.span)
}

fn range(file: &CheckedFile, span: Span) -> lsp::Range {
    let [start, end] = [span.start, span.end].map(|offset| {
        let Position { line, column } = file.text.position(offset, Unit::Utf16);
        lsp::Position::new(line as u32 - 1, column as u32 - 1)
    });
    lsp::Range::new(start, end)
}

fn offset(file: &CheckedFile, position: lsp::Position) -> usize {
    file.text.offset(
        Position {
            line: position.line as usize + 1,
            column: position.character as usize + 1,
        },
        Unit::Utf16,
    )
}
