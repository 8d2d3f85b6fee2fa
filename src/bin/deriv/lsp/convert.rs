//! Verdicts in the protocol's terms.

use std::collections::HashMap;

use deriv::Span;
use lsp_types as lsp;

use super::part::{Verdicts, View};
use crate::checked::{
    CheckedFile, Diagnostic, Policy, Selection, Severity, explanation, extent, sides,
};

/// Those of each buffer.
pub fn diagnostics(verdicts: &Verdicts) -> Vec<lsp::PublishDiagnosticsParams> {
    let empty = |view: View| {
        lsp::PublishDiagnosticsParams::new(
            view.part.uri.clone(),
            Vec::new(),
            Some(view.part.version),
        )
    };
    let mut buffers: Vec<_> = verdicts.views().map(|view| (view, empty(view))).collect();
    for diagnostic in shown(&verdicts.file) {
        if let Some((view, buffer)) = buffers.get_mut(verdicts.part_at(diagnostic.span)) {
            buffer.diagnostics.push(convert(*view, &diagnostic));
        }
    }
    buffers.into_iter().map(|(_, buffer)| buffer).collect()
}

pub fn hover(view: View, parameters: lsp::HoverParams) -> Option<lsp::Hover> {
    let file = view.file;
    let step = file.step_at(view.offset(parameters.text_document_position_params.position))?;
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
        range: Some(view.range(extent(step))),
    })
}

/// The fixes of the steps that the selection touches.
pub fn quick_fixes(
    view: View,
    parameters: lsp::CodeActionParams,
) -> Option<lsp::CodeActionResponse> {
    let uri = &parameters.text_document.uri;
    let (start, end) = (
        view.offset(parameters.range.start),
        view.offset(parameters.range.end),
    );
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic.fix()?;
        let reach = extent(diagnostic.step?).join(fix.span);
        if end < reach.start || reach.end < start {
            return None;
        }
        let edit = lsp::TextEdit::new(view.range(fix.span), view.replacement(&fix.new)?);
        Some(lsp::CodeActionOrCommand::CodeAction(lsp::CodeAction {
            title: fix.message.clone(),
            kind: Some(lsp::CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![convert(view, diagnostic)]),
            edit: Some(lsp::WorkspaceEdit::new(HashMap::from([(
                uri.clone(),
                vec![edit],
            )]))),
            is_preferred: Some(fix.is_only),
            ..lsp::CodeAction::default()
        }))
    };
    Some(shown(view.file).iter().filter_map(action).collect())
}

fn shown(file: &CheckedFile) -> Vec<Diagnostic<'_>> {
    file.diagnostics(Policy::default(), Selection::All)
}

fn convert(view: View, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let related = |(name, span)| lsp::DiagnosticRelatedInformation {
        location: lsp::Location::new(view.part.uri.clone(), view.range(span)),
        message: format!("the {name} side"),
    };
    lsp::Diagnostic {
        range: view.range(underlined(diagnostic)),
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
