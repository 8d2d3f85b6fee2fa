use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Fixture;
use crate::document::{Files, Format, Project, Source, read};

#[test]
fn a_chapter_has_the_macros_in_force_where_it_is_included() {
    let fixture = Fixture::new(&[
        (
            "book.tex",
            r"\documentclass{book} \usepackage{amsmath, own} \input parts/all \def\a{late}",
        ),
        ("own.sty", r"\def\a{1} \RequirePackage{own}"),
        (
            "parts/all.tex",
            r"\include{parts/one} \input{parts/two.tex}",
        ),
        ("parts/one.tex", r"$\a \b$ \def\b{2}"),
        ("parts/two.tex", r"\input{book} $\a + \b$"),
    ]);
    assert_eq!(fixture.read("parts/one.tex").summary(), [r"1 \b"]);
    assert_eq!(fixture.read("parts/two.tex").summary(), ["1 + 2"]);
    let mut reads = fixture.disk.reads.lock().unwrap().clone();
    reads.sort();
    assert!(
        reads.windows(2).all(|pair| pair[0] != pair[1]),
        "a file was read twice: {reads:?}"
    );
}

#[test]
fn a_note_has_the_macros_of_what_it_includes() {
    let fixture = Fixture::new(&[
        (
            "a/note.tex",
            r"\documentclass{article} $\x$ \input{../common} \input{note} \input{missing} $\x \y$",
        ),
        (
            "common.tex",
            "\\def\\x{1} $unread$ % \\def\\x{2}\n \\input{a/note}",
        ),
        ("a/unloaded.sty", r"\def\y{+3}"),
        ("post.qmd", r"{{< include _macros.qmd >}} $\z$"),
        ("_macros.qmd", r"$$\newcommand{\z}{4}$$"),
    ]);
    assert_eq!(fixture.read("a/note.tex").summary(), [r"\x", "1 +3"]);
    assert_eq!(fixture.read("post.qmd").summary(), ["4"]);
}

#[test]
fn nothing_outside_the_project_is_asked_for() {
    let fixture = Fixture::new(&[
        ("note.tex", r"\input{../other} \input{/other} $\x$"),
        ("/other.tex", r"\def\x{1}"),
    ]);
    assert_eq!(fixture.read("note.tex").summary(), [r"\x"]);
    assert!(
        fixture
            .disk
            .reads
            .lock()
            .unwrap()
            .iter()
            .all(|path| path.starts_with("/notes"))
    );
}

#[test]
fn includes_that_go_too_deep_are_an_error() {
    let files: Vec<_> = (0..50)
        .map(|index| {
            (
                format!("{index}.tex"),
                format!(r"\input{{{}}} $a$", index + 1),
            )
        })
        .collect();
    let document = Fixture::new(&files).read("0.tex");
    assert_eq!(
        document.errors[0].message,
        "files include one another more than 32 deep here"
    );
    assert_eq!(document.summary(), ["a"]);
}

/// What two links from a folder to itself amount to.
#[test]
fn a_file_with_endlessly_many_names_is_not_followed_for_ever() {
    const TEXT: &str = r"\subfile{a/note} \subfile{b/note} $a$";
    struct Looped;
    impl Files for Looped {
        fn read(&self, path: &Path) -> Option<String> {
            Some(if path.ends_with("main.tex") {
                format!(r"\documentclass{{book}} {TEXT}")
            } else {
                TEXT.to_owned()
            })
        }

        fn list(&self, folder: &Path) -> Vec<PathBuf> {
            vec![folder.join("main.tex")]
        }
    }
    let (project, path) = (
        Project::new(PathBuf::from("/notes"), Arc::new(Looped)),
        Fixture::path("note.tex"),
    );
    let document = read(&Source {
        text: TEXT,
        format: Format::Latex,
        home: Some((&project, &path)),
    });
    assert_eq!(
        document.errors[0].message,
        "files include one another more than 32 deep here"
    );
    assert_eq!(document.summary(), ["a"]);
}

#[test]
fn the_nearest_settings_apply() {
    let fixture = Fixture::new(&[
        (
            "deriv.toml",
            "exclude = ['drafts/', '*.txt']\nmacros = ['tex/m.tex']\nstatements = ['assume \\h > 0']",
        ),
        ("tex/m.tex", r"\newcommand{\h}{\hbar}"),
        ("week/one.md", r"$\h$"),
        ("other/deriv.toml", ""),
    ]);
    let document = fixture.read("week/one.md");
    assert_eq!(document.summary(), [r"\hbar"]);
    assert_eq!(document.project_statements, [r"assume \hbar > 0"]);
    for (name, is_excluded) in [
        ("drafts/a/b.md", true),
        ("week/a.txt", true),
        ("week/one.md", false),
        ("other/a.txt", false),
    ] {
        assert_eq!(
            fixture.project.excludes(&Fixture::path(name)),
            Ok(is_excluded),
            "{name}"
        );
    }
}

#[test]
fn bad_settings_are_explained() {
    for (settings, expected) in [
        ("\nexcludes = []", "line 2: unknown field `excludes`"),
        ("exclude = [", "line 1: "),
        ("exclude = ['a[']", "in `exclude`: "),
        ("macros = ['../m.tex']", "there is no file `../m.tex`"),
        (
            "statements = ['x > 0']",
            "does not start with `let` or `assume`",
        ),
    ] {
        let error = Fixture::new(&[("deriv.toml", settings)])
            .project
            .excludes(&Fixture::path("a.md"))
            .unwrap_err();
        assert!(
            error.contains("deriv.toml: ") && error.contains(expected),
            "{error}"
        );
    }
}
