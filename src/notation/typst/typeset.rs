//! A row as LaTeX, for those who typeset formulas and know no Typst.

use itertools::Itertools;

use crate::notation::latex::building::accent_command;
use crate::notation::print::{Enclosure, Style};
use crate::notation::{
    Big, Bracket, Facing, Kind, Latex, Node, Notation, Relation, Row, plain_text,
};

pub(super) fn latex(row: &[Node]) -> String {
    row.iter().map(scripted).join(" ")
}

fn scripted(node: &Node) -> String {
    let mut text = core(node) + &"'".repeat(node.primes.into());
    let [lower, upper] = [&node.subscript, &node.superscript].map(Option::as_deref);
    text.extend(lower.map(|script| Latex.subscript(&latex(script))));
    text.extend(upper.map(|script| Latex.superscript(&latex(script))));
    text
}

fn core(node: &Node) -> String {
    let plain = || plain_text(&[Node::new(node.kind.clone(), node.core)]);
    match &node.kind {
        Kind::Letter {
            letter,
            is_upright: true,
        } => format!(r"\mathrm{{{}}}", Latex.letter(*letter)),
        Kind::Letter { letter, .. } => Latex.letter(*letter),
        Kind::Word(word) => Latex.function(word),
        Kind::Text(_) | Kind::Unit(_) | Kind::Error(_) => {
            Latex.prose(&plain().replace(['\\', '{', '}', '$', '%', '#', '&'], ""))
        }
        Kind::Relation(Relation::Other(_)) => plain(),
        Kind::Relation(relation) => Latex.relation(*relation),
        Kind::Arrow(arrow) => Latex.arrow_sign(*arrow).to_owned(),
        Kind::Big(Big::Limit) => r"\lim".to_owned(),
        Kind::Group(Bracket::Invisible, Bracket::Invisible, row) => format!("{{{}}}", latex(row)),
        Kind::Group(open, close, row) => {
            format!(
                r"\left{} {} \right{}",
                fence(*open, 0),
                latex(row),
                fence(*close, 1)
            )
        }
        Kind::Fence(bracket, facing) => {
            fence(*bracket, usize::from(*facing == Facing::Closes)).to_owned()
        }
        Kind::Fraction(top, bottom) => Latex.fraction(&latex(top), &latex(bottom)).0,
        Kind::Binomial(top, bottom) => format!(r"\binom{{{}}}{{{}}}", latex(top), latex(bottom)),
        Kind::Root(None, row) => format!(r"\sqrt{{{}}}", latex(row)),
        Kind::Root(Some(degree), row) => format!(r"\sqrt[{}]{{{}}}", latex(degree), latex(row)),
        Kind::Accent(accent, row) => format!(r"\{}{{{}}}", accent_command(*accent), latex(row)),
        Kind::Cancelled(row) => format!(r"\cancel{{{}}}", latex(row)),
        Kind::Grid(rows) => Latex.enclosed(Enclosure::Matrix, &grid(rows)),
        Kind::Cases(rows) => Latex.enclosed(Enclosure::Cases, &grid(rows)),
        Kind::Gap => r"\quad".to_owned(),
        _ => plain().replace('%', r"\%"),
    }
}

fn fence(bracket: Bracket, side: usize) -> &'static str {
    match bracket {
        Bracket::Invisible => ".",
        _ => Latex.bracket_signs(bracket)[side],
    }
}

fn grid(rows: &[Vec<Row>]) -> String {
    let [between_cells, between_rows] = Latex.grid_separators();
    let line = |cells: &Vec<Row>| cells.iter().map(|cell| latex(cell)).join(between_cells);
    rows.iter().map(line).join(between_rows)
}
