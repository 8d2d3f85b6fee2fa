//! A file cut down to what it offers to others.

use std::path::Path;

use super::Include;
use crate::document::builder::Builder;
use crate::document::conditionals::{Branches, Mark};
use crate::document::directive::holds_relation;
use crate::document::discovery::{Language, Syntax, script_entries, settings_entries};
use crate::document::latex::{Event, Scanner};
use crate::document::macros::{Definition, Macros};
use crate::document::markdown::{self, Dialect};
use crate::document::{Format, Item, Mapped, Source, delimiters, limits, rst};

#[derive(Default)]
pub struct Outline {
    pub entries: Vec<Entry>,
    /// Whether it has a class of its own, and so is no chapter.
    pub has_class: bool,
    /// Whether it is typeset by itself.
    pub is_document: bool,
    /// Whether it has mathematics of its own, and so is more than a file of macros.
    pub has_content: bool,
    pub bytes: usize,
}

#[derive(Clone, Hash)]
pub enum Entry {
    Definitions(Vec<Definition>),
    Includes(Vec<Include>),
    /// A command with its arguments, which may stand for includes.
    Call(String),
    Condition(Mark),
    BeginDocument,
    EndInput,
}

impl Outline {
    pub fn of(path: &Path, text: &str) -> Outline {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let outline = match &*extension.to_ascii_lowercase() {
            "yml" | "yaml" => settings_entries(text, Syntax::Yaml).into(),
            "toml" => settings_entries(text, Syntax::Toml).into(),
            "js" | "mjs" | "cjs" | "ts" | "mts" | "json" => {
                script_entries(text, Language::JavaScript).into()
            }
            "py" => script_entries(text, Language::Python).into(),
            "tex" | "sty" | "cls" => Outline::of_tex(text),
            "md" | "markdown" | "qmd" | "rmd" => Outline::of_page(text, Dialect::of(path)),
            "rst" | "rest" => Outline::of_read(text, |file, builder| {
                rst::read(file, rst::Settings::default(), builder)
            }),
            "typ" => Outline::default(),
            "html" | "htm" | "liquid" if text.len() > limits::SETTINGS_BYTES => Outline::default(),
            "html" | "htm" | "liquid" => Outline::of_page(text, Dialect::PlainText),
            _ => Outline::of_header(text),
        };
        Outline {
            bytes: text.len(),
            ..outline
        }
    }

    /// Text for the head of a page, which is HTML, or of a LaTeX document.
    pub fn of_header(text: &str) -> Outline {
        if ["</", "```"].iter().any(|markup| text.contains(markup)) {
            // After a line break, no front matter can hold yet another header.
            Outline::of_page(&format!("\n{text}"), Dialect::PlainText)
        } else {
            Outline::of_tex(text)
        }
    }

    pub fn of_tex(text: &str) -> Outline {
        let (mut scanner, mut outline) = (Scanner::new(text), Outline::default());
        let (mut branches, no_macros) = (Branches::default(), Macros::default());
        while let Some(event) = scanner.next(None) {
            match event {
                Event::Entry(entry, _) => {
                    if let Entry::Condition(mark) = &entry {
                        branches.follow(mark, &no_macros);
                        branches.pass_hidden(&mut scanner.cursor);
                    }
                    outline.is_document |= matches!(entry, Entry::BeginDocument);
                    outline.entries.push(entry);
                }
                Event::Class {
                    file,
                    can_be_included,
                    ..
                } => {
                    outline.is_document = true;
                    outline.has_class |= !can_be_included;
                    outline.entries.push(Entry::Includes(vec![file]));
                }
                Event::EndDocument => {
                    outline.is_document = true;
                    break;
                }
                Event::Begin(name) => outline.has_content |= delimiters::is_display_only(name),
                Event::Other("\\[") => outline.has_content = true,
                Event::Other("$") => outline.has_content |= scanner.cursor.eat("$"),
                _ => {}
            }
        }
        outline
    }

    fn of_page(text: &str, dialect: Dialect) -> Outline {
        Outline::of_read(text, |file, builder| markdown::read(file, dialect, builder))
    }

    fn of_read(text: &str, read: impl FnOnce(&Mapped, &mut Builder)) -> Outline {
        let mut builder = Builder::new(&Source {
            text,
            format: Format::Markdown,
            home: None,
        });
        read(&Mapped::verbatim(text, 0), &mut builder);
        let entries = builder.take_entries();
        let has_step = |item: &Item| matches!(item, Item::Formula(formula) if holds_relation(formula.text.text()));
        let sections = builder.finish().sections;
        Outline {
            has_content: sections
                .iter()
                .flat_map(|section| &section.items)
                .any(has_step),
            ..entries.into()
        }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.entries.iter().flat_map(|entry| match entry {
            Entry::Definitions(definitions) => &definitions[..],
            _ => &[],
        })
    }
}

impl From<Vec<Entry>> for Outline {
    fn from(entries: Vec<Entry>) -> Outline {
        Outline {
            entries,
            ..Outline::default()
        }
    }
}
