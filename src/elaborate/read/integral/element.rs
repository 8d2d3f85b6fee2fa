//! Integrals of a note over a region, by an element such as `dV`, `d𝐒` or `d³x`.
//!
//! Neither the region nor its coordinates are known. So the integral runs along an unknown path with an unknown weight:
//! what holds of every such integral holds of this one, and a failure shows nothing.

use crate::core::{Approach, Expr, Font, Head, Purpose, Spelling, Stem, Symbol};
use crate::elaborate::conventions;
use crate::elaborate::read::Reader;
use crate::elaborate::read::nodes::{
    Rest, bare, is_differential, is_sign, mentions, one, term_length,
};
use crate::elaborate::unread::Read;
use crate::notation::{Big, Kind, Node, Operator, plain_text};

/// The letters that, after a `d`, are a piece of a curve, a surface or a volume, and no coordinate.
const ELEMENTS: &str = "VSAΩτΣal";

/// The letters that change over a region, whatever its element is called.
const COORDINATES: &str = "xyzrθϕφ";

/// In nodes. Each integral searches the rest of its row, so a longer one would take quadratic time.
const LONGEST_SEARCHED_ROW: usize = 500;

/// Where an element stands in a term.
struct Element<'a> {
    /// The term with the element as one node, or 1 in its place.
    integrand: Vec<Node>,
    mark: &'a Node,
    variable: &'a Node,
}

impl Reader<'_> {
    /// `None` for an integral with limits, or with an ordinary differential for each of its `count` signs.
    pub(super) fn over_element(
        &mut self,
        count: usize,
        sign: &Node,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        if sign.superscript.is_some() || rest.len() > LONGEST_SEARCHED_ROW {
            return Ok(None);
        }
        let (term, after) = rest.split_at(extent(rest));
        let Some(Element {
            integrand,
            mark,
            variable,
        }) = only_element(term)
        else {
            return Ok(None);
        };
        // A letter that the integrand has is an ordinary variable.
        let is_piece = variable
            .letter()
            .is_some_and(|letter| ELEMENTS.contains(letter.glyph) && !mentions(&integrand, letter));
        let is_beside_product = term
            .windows(2)
            .any(|pair| is_mark(&pair[1]) && pair[0].operator().is_some_and(Operator::is_product));
        let is_of_numbers = sign.subscript.as_deref().is_some_and(|region| {
            region
                .iter()
                .filter_map(Node::letter)
                .any(|letter| letter.font == Font::Blackboard)
        });
        let is_directed = variable.letter().is_some_and(conventions::is_bold) && is_beside_product;
        let has_dimension = mark.superscript.is_some();
        if count == 1
            && !has_dimension
            && !(sign.subscript.is_some() && !is_of_numbers && (is_piece || is_directed))
        {
            return Ok(None);
        }
        *rest = after;
        self.guess_in_note();
        let named = self.named(variable)?;
        let body = self.binding(std::slice::from_ref(&named.symbol), |reader| {
            reader.expression(&integrand)
        })?;
        let [region, dimension] = [&sign.subscript, &mark.superscript]
            .map(|script| script.as_deref().map(plain_text).unwrap_or_default());
        // The name of a coordinate means nothing outside its integral, but that of a piece tells its kind.
        let piece = if has_dimension {
            dimension
        } else {
            plain_text(&[bare(variable)])
        };
        let measure = Spelling {
            subscript: Some(region.into()),
            ..Stem::Phrase(format!("{}{piece}", conventions::DIFFERENTIAL.glyph).into()).into()
        };
        let place = Symbol::auxiliary(Purpose::Bound, &body);
        let along = |function: Symbol| Expr::call(&function, vec![Expr::symbol(&place)]);
        let moves = |symbol: &Symbol| {
            let is_coordinate = symbol.spelling().is_some_and(|own| {
                own.subscript.is_none()
                    && own.primes == variable.primes
                    && own
                        .letter()
                        .is_some_and(|letter| COORDINATES.contains(letter.glyph))
            });
            is_coordinate
                || ((has_dimension || !is_piece)
                    && conventions::unbolded(&named.symbol) == conventions::unbolded(symbol))
        };
        let moved =
            body.free_symbols()
                .into_iter()
                .filter(moves)
                .fold(body.clone(), |body, coordinate| {
                    let path = along(coordinate.copy(&measure));
                    match self.scope.matrix(&coordinate) {
                        Some(_) => body.with(&coordinate, &path),
                        // Bound in this way, it is also the coordinate of what is put into the integrand later.
                        None => {
                            Expr::raw(Head::At(coordinate, Approach::BothSides), vec![body, path])
                        }
                    }
                });
        let weight = along(Symbol::written(measure));
        Ok(Some(Expr::raw(
            Head::Integral(place),
            vec![weight * moved, Expr::integer(0), Expr::integer(1)],
        )))
    }
}

/// The length of the integrand with its element, which may come first, as in `∫ d³x f`.
fn extent(row: &[Node]) -> usize {
    let first_mark = row.iter().position(is_mark).unwrap_or(0);
    let has_own_terms = row[..first_mark]
        .iter()
        .any(|node| matches!(node.kind, Kind::Big(Big::Integral(_))));
    let start = if has_own_terms || !row[..first_mark].iter().any(is_sign) {
        0
    } else {
        first_mark
    };
    start + term_length(&row[start..])
}

fn is_mark(node: &Node) -> bool {
    node.letter().is_some() && is_differential(node)
}

/// The one element of a term without other integrals. It may stand on a fraction, as in `d³k / (2π)³`.
fn only_element(term: &[Node]) -> Option<Element<'_>> {
    if term
        .iter()
        .any(|node| matches!(node.kind, Kind::Big(Big::Integral(_))))
    {
        return None;
    }
    let Some(position) = term.iter().position(is_mark) else {
        return term.iter().enumerate().find_map(|(position, node)| {
            let Kind::Fraction(top, bottom) = &node.kind else {
                return None;
            };
            let inner = only_element(top).filter(|_| !bottom.iter().any(is_differential))?;
            let mut integrand = term.to_vec();
            integrand[position].kind = Kind::Fraction(inner.integrand.into(), bottom.clone());
            Some(Element { integrand, ..inner })
        });
    };
    let [mark, variable, after @ ..] = &term[position..] else {
        return None;
    };
    let is_dimension = mark.superscript.is_none()
        || mark
            .superscript
            .as_deref()
            .is_some_and(|script| script.len() == 1);
    if after.iter().any(is_mark)
        || variable.letter().is_none()
        || variable.superscript.is_some()
        || !is_dimension
    {
        return None;
    }
    // A bold element is the direction of its piece, which the products around it need.
    let is_directed =
        mark.superscript.is_none() && variable.letter().is_some_and(conventions::is_bold);
    let factor = if is_directed {
        direction(variable)
    } else {
        one(mark.span)
    };
    let is_needed = is_directed
        || (term[..position].last().is_none_or(Node::is_infix)
            && after.first().is_none_or(Node::is_infix));
    let integrand = term[..position]
        .iter()
        .cloned()
        .chain(is_needed.then_some(factor))
        .chain(after.iter().cloned())
        .collect();
    Some(Element {
        integrand,
        mark,
        variable,
    })
}

/// The letter with a mark that keeps it apart from a field or a position of the same letter.
fn direction(variable: &Node) -> Node {
    let mark = Node::new(
        Kind::Word(conventions::DIFFERENTIAL.glyph.to_string().into()),
        variable.span,
    );
    Node {
        subscript: Some([mark].into()),
        primes: 0,
        ..variable.clone()
    }
}
