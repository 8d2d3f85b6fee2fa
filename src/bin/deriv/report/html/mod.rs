//! One page that needs no network and runs no script.

mod filter;
mod finding;
mod math;
mod plot;
mod section;

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use deriv::Verdict;
use html_escape::encode_safe as escape;

use self::math::Typesetter;
use self::section::Section;
use super::{Run, summary};

/// Radicals and brackets stretch only in a font with a MATH table, which many systems lack.
/// `scripts/subset_font.py` makes this one.
const FONT: &[u8] = include_bytes!("math.woff2");

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let typesetter = Typesetter::default();
    let section = |(number, file)| Section {
        file,
        number,
        typesetter: &typesetter,
    };
    let sections: Vec<Section> = run.files.iter().enumerate().map(section).collect();
    let summary = summary(run.files);
    write_head(&summary, out)?;
    writeln!(out, "<body>\n<header><h1>deriv</h1><p>{summary}</p>")?;
    filter::write_controls(run.files, out)?;
    writeln!(out, "</header>\n<main>")?;
    write_contents(&sections, out)?;
    for section in &sections {
        section.write(out)?;
    }
    writeln!(out, "</main>\n</body>\n</html>")
}

fn write_head(summary: &str, out: &mut dyn Write) -> io::Result<()> {
    let (style, filter) = (include_str!("style.css"), filter::style());
    let font = BASE64_STANDARD.encode(FONT);
    writeln!(
        out,
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; font-src data:">
<title>deriv: {summary}</title>
<style>
{style}{filter}
/* A modified copy of Latin Modern Math (gust.org.pl), copyright 2012-2014 B. Jackowski, P. Strzelczyk and
   P. Pianowski, under the GUST Font License. */
@font-face {{ font-family: "Deriv Math"; src: url(data:font/woff2;base64,{font}); }}
</style>
</head>"#
    )
}

/// Links to the flagged steps, which a long page would bury.
fn write_contents(sections: &[Section], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<nav>")?;
    for section in sections {
        let file = section.file;
        for (index, step) in file.report.steps.iter().enumerate() {
            if step.verdict.is_flagged() && !file.is_echo(index) {
                writeln!(
                    out,
                    r##"<a class="{}" {} href="#{}">{} {}</a>"##,
                    step.verdict.name(),
                    filter::attribute([step]),
                    section.anchor(index),
                    mark(step.verdict),
                    escape(&file.place(step.sign))
                )?;
            }
        }
    }
    writeln!(out, "</nav>")
}

fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Proved => '✓',
        Verdict::Agrees => '≈',
        Verdict::Conditional => '◐',
        Verdict::Broken => '✗',
        Verdict::Suspect => '!',
        Verdict::Unchecked => '?',
        Verdict::Given => '•',
    }
}
