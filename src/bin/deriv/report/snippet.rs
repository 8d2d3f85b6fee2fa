//! Draws a message with the source lines that it is about.

use annotate_snippets::renderer::DEFAULT_TERM_WIDTH;
use annotate_snippets::{Annotation, AnnotationKind, Level, Message, Origin, Renderer, Snippet};
use deriv::{Span, Step};

use crate::checked::{CheckedFile, Diagnostic, Severity, Text, Unit, sides};
use crate::terminal::{is_terminal_control, printable};

/// How many bytes of a line are kept on each side of the marks, so that a huge line costs no more than a short one.
const MARGIN: usize = 400;

/// It follows the title, the place and an empty gutter.
const DIVIDER_LINE: usize = 3;

pub struct Snippets {
    renderer: Renderer,
}

struct Mark<'a> {
    kind: AnnotationKind,
    span: Span,
    label: Option<&'a str>,
}

impl Snippets {
    /// In colour if standard output is a terminal and `NO_COLOR` is not set.
    pub fn for_stdout() -> Snippets {
        let renderer = if console::colors_enabled() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let width = console::Term::stdout()
            .size_checked()
            .map_or(DEFAULT_TERM_WIDTH, |(_, columns)| columns.into());
        Snippets {
            renderer: renderer.term_width(width),
        }
    }

    pub fn diagnostic(&self, file: &CheckedFile, diagnostic: &Diagnostic) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let (marks, reason) = match diagnostic.step {
            Some(step) => (fault_marks(step), Some(diagnostic.message)),
            None => (
                vec![Mark {
                    kind: AnnotationKind::Primary,
                    span: diagnostic.span,
                    label: None,
                }],
                None,
            ),
        };
        let notes = reason
            .into_iter()
            .chain(diagnostic.notes.iter().map(String::as_str));
        let notes = notes.map(|note| Level::NOTE.no_name().message(printable(note)));
        let advice = diagnostic
            .advice
            .iter()
            .map(|advice| Level::HELP.message(printable(advice)));
        self.render(level, file, diagnostic, &marks, notes.chain(advice))
    }

    /// A step with both sides marked, above sentences that each have a heading.
    pub fn explanation(
        &self,
        file: &CheckedFile,
        step: &Step,
        entries: &[(&str, String)],
    ) -> String {
        let entries = entries
            .iter()
            .map(|(heading, text)| Level::NOTE.with_name(*heading).message(printable(text)));
        let marks = side_marks(step, AnnotationKind::Primary);
        self.render(
            Level::INFO.no_name(),
            file,
            &Diagnostic::of_step(step),
            &marks,
            entries,
        )
    }

    fn render<'a>(
        &self,
        level: Level<'a>,
        file: &CheckedFile,
        diagnostic: &Diagnostic,
        marks: &[Mark],
        footer: impl Iterator<Item = Message<'a>>,
    ) -> String {
        let title = level.primary_title(printable(&diagnostic.title()));
        let origin = Origin::path(printable(&file.name.to_string_lossy()));
        if diagnostic.span == Span::default() {
            return self
                .renderer
                .render(&[title.element(origin).elements(footer)]);
        }
        // Given the path, the renderer would name the first mark, by its column in the excerpt. So the place is
        // stated apart, and the divider that the renderer then draws as if before another file is taken out.
        let position = file.position(diagnostic.span);
        let group = title.element(origin.line(position.line).char_column(position.column));
        let cell = file
            .cell(diagnostic.span)
            .map(|cell| Level::NOTE.no_name().message(format!("in {cell}")));
        let group = group
            .element(excerpt(&file.text, marks, diagnostic.span))
            .elements(cell)
            .elements(footer);
        let rendered = self.renderer.render(&[group]);
        let lines = rendered
            .lines()
            .enumerate()
            .filter(|&(index, line)| !(index == DIVIDER_LINE && line.contains(":::")));
        lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
    }
}

/// The smallest parts that are known to be at fault, or else both sides.
fn fault_marks(step: &Step) -> Vec<Mark<'_>> {
    let primary = |span, label| Mark {
        kind: AnnotationKind::Primary,
        span,
        label,
    };
    let mut marks: Vec<Mark> = match &step.fix {
        Some(fix) => vec![primary(fix.span, Some(fix.label.as_str()))],
        None => step
            .differences
            .iter()
            .map(|&span| primary(span, None))
            .collect(),
    };
    if marks.is_empty() {
        return side_marks(step, AnnotationKind::Primary);
    }
    marks.extend(side_marks(step, AnnotationKind::Visible));
    marks
}

fn side_marks(step: &Step, kind: AnnotationKind) -> Vec<Mark<'_>> {
    let mark = |(name, span)| Mark {
        kind,
        span,
        label: (kind == AnnotationKind::Primary).then_some(name),
    };
    let mut marks: Vec<Mark> = sides(step).map(mark).collect();
    let kind = if marks.is_empty() {
        kind
    } else {
        AnnotationKind::Visible
    };
    marks.push(Mark {
        kind,
        span: step.sign,
        label: None,
    });
    marks
}

fn excerpt<'a>(text: &Text, marks: &[Mark], anchor: Span) -> Snippet<'a, Annotation<'a>> {
    let marked = marks.iter().fold(text.clamp(anchor), |marked, mark| {
        marked.join(text.clamp(mark.span))
    });
    let [first_line, last_line] =
        [marked.start, marked.end].map(|offset| text.position(offset, Unit::Character).line);
    let start = text
        .line(first_line)
        .start
        .max(marked.start.saturating_sub(MARGIN));
    let window = text
        .clamp(Span::new(
            start,
            text.line(last_line).end.min(marked.end + MARGIN),
        ))
        .join(marked);
    let annotations = marks.iter().map(|mark| {
        let span = text.clamp(mark.span);
        mark.kind
            .span(span.start - window.start..span.end - window.start)
            .label(mark.label.map(printable))
    });
    Snippet::source(displayable(text.slice(window)))
        .line_start(first_line)
        .annotations(annotations)
}

/// Mends what the renderer would pass on to the terminal, a lone CR and the C1 controls, and moves no offset.
fn displayable(source: &str) -> String {
    let replace = |(index, character): (usize, char)| match character {
        '\r' if !source[index..].starts_with("\r\n") => '\n',
        _ if is_terminal_control(character) && character.len_utf8() == '¿'.len_utf8() => '¿',
        _ => character,
    };
    source.char_indices().map(replace).collect()
}
