//! Decides which commas stand inside a number and which part a list.

use super::numeral::Numeral;
use super::signs::Operator;
use super::tree::{Kind, Node, has_relation, span_of};

/// A numeral of this many characters takes no further group, which keeps the joining linear.
const LONGEST_JOINED: usize = 100;

/// Outside brackets, `240,000` is one number. So is `3,5`, in a calculation and apart from other commas.
pub(super) fn join_outside_brackets(nodes: Vec<Node>) -> Vec<Node> {
    if !nodes.iter().any(is_comma) {
        return nodes;
    }
    let nodes = join_where(nodes, TightComma::marks_thousands);
    let has_product = nodes
        .iter()
        .any(|node| node.operator() == Some(Operator::Dot));
    if has_product || has_relation(&nodes) {
        join_where(nodes, TightComma::marks_decimals)
    } else {
        nodes
    }
}

/// Brackets usually hold a list, so only thousands are joined there, and only in a calculation.
pub(super) fn join_inside_brackets(nodes: Vec<Node>) -> Vec<Node> {
    let is_calculation = nodes.iter().any(|node| node.operator().is_some())
        && !nodes.iter().any(|node| matches!(node.kind, Kind::Dots));
    if is_calculation && nodes.iter().any(is_comma) {
        join_where(nodes, TightComma::marks_thousands)
    } else {
        nodes
    }
}

fn is_comma(node: &Node) -> bool {
    matches!(node.kind, Kind::Comma)
}

/// A comma between two numerals, with no space around it.
struct TightComma {
    before: Numeral,
    after: Numeral,
    /// Whether another comma stands next to either numeral.
    is_in_list: bool,
}

impl TightComma {
    fn at_end_of(nodes: &[Node], next: Option<&Node>) -> Option<TightComma> {
        let [earlier @ .., first, comma, last] = nodes else {
            return None;
        };
        let (before, after) = (first.numeral()?, last.numeral()?);
        let is_tight = is_comma(comma)
            && first.span.end == comma.span.start
            && comma.span.end == last.span.start;
        let may_go_on =
            first.is_bare() && !before.has_point() && before.as_str().len() < LONGEST_JOINED;
        (is_tight && may_go_on).then(|| TightComma {
            before: before.clone(),
            after: after.clone(),
            is_in_list: earlier.last().is_some_and(is_comma) || next.is_some_and(is_comma),
        })
    }

    fn marks_thousands(&self) -> bool {
        self.before.takes_thousands(&self.after)
    }

    fn marks_decimals(&self) -> bool {
        !self.before.has_comma() && !self.after.has_point() && !self.is_in_list
    }
}

fn join_where(nodes: Vec<Node>, joins: fn(&TightComma) -> bool) -> Vec<Node> {
    let mut joined: Vec<Node> = Vec::with_capacity(nodes.len());
    let mut nodes = nodes.into_iter();
    while let Some(node) = nodes.next() {
        joined.push(node);
        if let Some(comma) = TightComma::at_end_of(&joined, nodes.as_slice().first())
            && joins(&comma)
        {
            let start = joined.len() - 3;
            let span = span_of(&joined[start..]);
            // The last of the three stays, since it holds the scripts.
            joined.drain(start..start + 2);
            let number = &mut joined[start];
            number.kind = Kind::Number(Numeral::joined(&comma.before, &comma.after));
            (number.span, number.core) = (span, span);
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use crate::notation::{Latex, Notation, walk};

    fn numerals(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        walk(&Latex.parse(text), &mut |row| {
            found.extend(
                row.iter()
                    .filter_map(|node| Some(node.numeral()?.as_str().to_owned())),
            );
        });
        found
    }

    #[test]
    fn a_tight_comma_joins_thousands_and_decimals() {
        assert_eq!(numerals("1,240,000"), ["1,240,000"]);
        assert_eq!(numerals("x = 3,5"), ["3,5"]);
        assert_eq!(numerals("(x + 1,000)"), ["1,000"]);
        assert_eq!(numerals(r"1\,000{,}5"), ["1000,5"]);
    }

    #[test]
    fn a_list_keeps_its_commas() {
        assert_eq!(numerals("x = 3, 5"), ["3", "5"]);
        assert_eq!(numerals("x = 1,2,3"), ["1", "2", "3"]);
        assert_eq!(numerals("x = (1,200)"), ["1", "200"]);
    }
}
