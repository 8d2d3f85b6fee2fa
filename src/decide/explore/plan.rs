//! Which points to try, and how accurately.

use super::{Stage, Tally};
use crate::core::Symbol;
use crate::decide::Effort;
use crate::flint::Bits;
use crate::numeric::{Style, Value};

/// Enough to put each variable below 0, below 1 and above 1, and each pair in both orders.
pub const BASIC_STYLES: [Style; 6] = [
    Style::Rising,
    Style::Negative,
    Style::Falling,
    Style::Small,
    Style::Mixed,
    Style::Large,
];
/// Tried in turn when points have had to be passed over.
const SPARE_STYLES: [Style; 6] = [
    Style::Small,
    Style::Large,
    Style::Mixed,
    Style::Wide,
    Style::Positive,
    Style::Special,
];
/// How lengths and sizes are chosen, in turn.
const COUNT_STYLES: [Style; 7] = [
    Style::Rising,
    Style::Falling,
    Style::Mixed,
    Style::Small,
    Style::Large,
    Style::Least,
    Style::Positive,
];
/// Lowering costs more than a point, so each serves several.
const POINTS_PER_LOWERING: usize = 2;
/// Spare points are only worth their price until this many have held.
const ENOUGH_POINTS: usize = 4;
const SPARES: usize = 36;
const SCREEN_SPARES: usize = 3;
/// The bits asked of integrals, series and limits: 27 digits, and 9 when screening.
const TOLERANCE: Bits = 90;
const SCREEN_TOLERANCE: Bits = 30;
/// A failure at an edge is gross, but its estimates must still be good enough to be audited.
const EDGE_TOLERANCE: Bits = 60;
/// With one point only, more digits are affordable.
const CONSTANT_TOLERANCE: Bits = 110;

pub struct Plan {
    pub styles: Vec<Style>,
    /// How many further points may be drawn in place of those passed over.
    pub spares: usize,
    /// The accuracy of integrals, series and limits.
    pub tolerance: Bits,
    pub edges: Edges,
    /// Whether to try to decide the claim exactly once no random point fails.
    pub seeks_proof: bool,
}

/// What part the edges play, after the random points.
pub enum Edges {
    Skipped,
    /// They may refute what the random points support.
    Checked,
    /// They are the evidence, as they alone solve an equation. These values are tried first.
    Evidence(Vec<(Symbol, Value)>),
}

impl Plan {
    /// A screen takes one rough point, whatever the styles are.
    pub fn new(styles: impl IntoIterator<Item = Style>, effort: Effort) -> Plan {
        let (styles, spares, tolerance) = if effort.is_screen {
            (vec![Style::Rising], SCREEN_SPARES, SCREEN_TOLERANCE)
        } else {
            (styles.into_iter().collect(), SPARES, TOLERANCE)
        };
        Plan {
            styles,
            spares,
            tolerance,
            edges: Edges::Skipped,
            seeks_proof: false,
        }
    }

    /// The same, followed by the edges unless it is a screen.
    pub fn with_edges(styles: impl IntoIterator<Item = Style>, effort: Effort) -> Plan {
        Plan {
            edges: if effort.is_screen {
                Edges::Skipped
            } else {
                Edges::Checked
            },
            ..Plan::new(styles, effort)
        }
    }

    /// The same, with full accuracy even in a screen.
    pub fn accurate(self) -> Plan {
        Plan {
            tolerance: TOLERANCE,
            ..self
        }
    }

    /// The same, with every spare point but little accuracy: for finding any point at all.
    pub fn at_any_point(self) -> Plan {
        Plan {
            spares: SPARES,
            tolerance: SCREEN_TOLERANCE,
            ..self
        }
    }

    /// How many random points should hold.
    pub(super) fn enough(&self) -> usize {
        self.styles.len().min(ENOUGH_POINTS)
    }

    pub(super) fn goes_on(&self, turn: usize, tally: &Tally) -> bool {
        let spares = if tally.held < self.enough() {
            self.spares
        } else {
            0
        };
        turn < self.styles.len() + spares && !tally.is_settled() && !tally.is_exhausted()
    }

    pub(super) fn style(&self, turn: usize) -> Style {
        let spare = SPARE_STYLES[turn % SPARE_STYLES.len()];
        self.styles.get(turn).copied().unwrap_or(spare)
    }

    pub(super) fn count_style(&self, turn: usize, has_multiple_integral: bool) -> Style {
        match turn / POINTS_PER_LOWERING {
            0 if self.styles.len() == 1 => Style::Brief,
            0 if has_multiple_integral => Style::Falling,
            1 if has_multiple_integral && self.styles.len() > 1 => Style::Rising,
            _ if has_multiple_integral => Style::Small,
            lowering => COUNT_STYLES[lowering % COUNT_STYLES.len()],
        }
    }

    /// The turn at which lengths, sizes and models are next chosen.
    pub(super) fn next_lowering(turn: usize) -> usize {
        turn + POINTS_PER_LOWERING
    }

    pub(super) fn tolerance_at(&self, stage: Stage, is_constant: bool) -> Bits {
        if stage == Stage::Edge {
            self.tolerance.min(EDGE_TOLERANCE)
        } else if is_constant && self.tolerance >= TOLERANCE {
            self.tolerance.max(CONSTANT_TOLERANCE)
        } else {
            self.tolerance
        }
    }
}
