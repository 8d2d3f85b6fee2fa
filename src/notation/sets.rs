//! The signs of sets. No arithmetic has them, so they stay faults in the tree, and only events are read with them.

use super::{Fault, Kind, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetSign {
    Union,
    Intersection,
    Difference,
    /// What stands above an event.
    Complement,
    /// What stands before one.
    Not,
    Empty,
}

const SPELLINGS: [(SetSign, &str); 6] = [
    (SetSign::Union, r"\cup ∪"),
    (SetSign::Intersection, r"\cap ∩"),
    (
        SetSign::Difference,
        r"\setminus \smallsetminus \backslash ∖",
    ),
    (SetSign::Complement, r"\complement ∁"),
    (SetSign::Not, r"\neg \lnot ¬"),
    (SetSign::Empty, r"\emptyset \varnothing \empty ∅"),
];

pub fn set_sign(node: &Node) -> Option<SetSign> {
    let typed = match &node.kind {
        Kind::Error(Fault::Declined { command, .. }) => command.to_string(),
        Kind::Error(Fault::UnknownCharacter { character }) => character.to_string(),
        _ => return None,
    };
    let is_typed = |(_, spellings): &&(SetSign, &str)| spellings.split(' ').any(|own| own == typed);
    SPELLINGS.iter().find(is_typed).map(|(sign, _)| *sign)
}
