//! Reads Typst. Nothing is run: definitions are followed as far as they substitute, and the rest stays unknown.

mod calls;
mod code;
mod evaluator;
mod formulas;
mod lists;
mod markup;
mod math;
mod output;
mod physica;
mod statements;
mod value;

use std::path::Path;

use typst_syntax::SyntaxKind;

use self::evaluator::Evaluator;
use self::markup::Reader;
use super::builder::Builder;
use super::includes::normalized;
use super::limits::Limit;
use super::{Mapped, Project};
use crate::notation::Typst;
use crate::notation::typst_syntax::{Part, within_depth};
use crate::span::Span;

/// `file` is the text as it is stored.
pub fn read(file: &Mapped, home: Option<(&Project, &Path)>, builder: &mut Builder) {
    let offset = file.whole().start;
    let start = Span::new(offset, offset);
    let Some(tree) = within_depth(typst_syntax::parse(file.text())) else {
        return builder.error(Limit::Depth.at(start));
    };
    let mut evaluator = Evaluator::new(file.text().len(), offset);
    evaluator.built_in = Some(&physica::BUILT_IN);
    evaluator.uses_physica = uses_physica(Part::root(&tree));
    if let Some((project, path)) = home
        && let Err(limit) = enter(&mut evaluator, project, path, start)
    {
        builder.error(limit.at(start));
    }
    Reader::new(file, evaluator, builder).read(Part::root(&tree));
}

/// Gives a note the means to import, and the definitions that its `deriv.toml` names.
fn enter<'a>(
    evaluator: &mut Evaluator<'a>,
    project: &'a Project,
    path: &Path,
    start: Span,
) -> Result<(), Limit> {
    evaluator.library = Some(project.library());
    evaluator.open_files.push(normalized(path));
    for file in project.typst_macro_files(path) {
        let module = evaluator.file(&file, start)?;
        evaluator.import_all(&module)?;
    }
    Ok(())
}

fn uses_physica(markup: Part) -> bool {
    let mut is_used = false;
    markup.visit(&mut |part| {
        is_used |= part.kind() == SyntaxKind::MathIdent
            && physica::BUILT_IN.contains_key(part.text())
            && !Typst::is_standard(part.text());
    });
    is_used
}
