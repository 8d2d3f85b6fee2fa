//! The alarm policy. The first rule that fits a failure decides it; docs/notes.md lists the rules by name.

use itertools::Itertools;

use self::Sentence::{Broken, Given, Spared, Suspect};
use super::Feature::{self, *};
use super::case::Case;
use crate::outcome::Verdict;

pub struct Rule {
    pub name: &'static str,
    pub sentence: Sentence,
    pub with: &'static [Feature],
    pub without: &'static [Feature],
}

/// What becomes of a failure, from the mildest to the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sentence {
    /// The step keeps the verdict that it has without the failure.
    Spared,
    /// The step turns out to be no claim.
    Given,
    Suspect,
    Broken,
}

impl Sentence {
    pub(super) fn alarm(self) -> Option<Verdict> {
        match self {
            Sentence::Spared | Sentence::Given => None,
            Sentence::Suspect => Some(Verdict::Suspect),
            Sentence::Broken => Some(Verdict::Broken),
        }
    }
}

const fn rule(
    name: &'static str,
    sentence: Sentence,
    with: &'static [Feature],
    without: &'static [Feature],
) -> Rule {
    Rule {
        name,
        sentence,
        with,
        without,
    }
}

/// Each rule has its name, its sentence, the features that a failure must have, and those that it must lack.
#[rustfmt::skip]
static POLICY: &[Rule] = &[
    rule("unclear", Spared, &[Unclear], &[]),
    rule("carried", Spared, &[Carried], &[]),
    rule("held-before", Broken, &[HeldBefore, FewStrays], &[HoldsByGuess]),
    rule("quoted", Given, &[Quoted], &[OddOneOut]),
    rule("loose-numbers", Spared, &[LooseNumbers], &[]),
    rule("leftover-variable", Broken, &[LeftoverVariable, Display], &[]),
    rule("cited-solution", Suspect, &[Cited, SolvedForm, Facts, Display], &[ShakyFact, Opaque, Posed, Matrices]),
    rule("unrelated", Spared, &[], &[FewStrays]),
    rule("guess-hides-typo", Suspect, &[HoldsByGuess, Display, Identity, Typo], &[]),
    rule("guess", Spared, &[HoldsByGuess], &[]),
    rule("own-conditions", Given, &[OwnConditions], &[]),
    rule("condition", Spared, &[Inequality, Lone], &[InWorking]),
    rule("arithmetic", Broken, &[Row, Arithmetic, BestFit], &[Facts, Rival, Strange, Hindered, Linked]),
    rule("inequality", Spared, &[Inequality], &[InWorking]),
    rule("odd-line-typo", Broken, &[Row, OddOneOut, Typo],
        &[Linked, ChainOfNames, ShakyFact, Rival, Opaque, HiddenDependence]),
    rule("odd-line", Broken, &[Long, OddOneOut, SameSymbols],
        &[Opaque, Rival, Linked, Strange, ChainOfNames, ShakyFact, FarFact, HiddenDependence, Incomplete]),
    rule("odd-probability", Suspect, &[OddOneOut, Joint], &[Facts, Incomplete]),
    rule("pen-slip", Broken, &[Row, Display, PenSlip, Long],
        &[ShakyFact, FarFact, Rival, Solved, Opaque, HiddenDependence]),
    rule("doubtful-pen-slip", Suspect, &[Row, Display, Typo, Long], &[ShakyFact]),
    rule("second-value", Suspect, &[SecondValue, Display, SameSymbols, Long, SimpleRatio],
        &[Facts, Opaque, Concluded, Posed]),
    rule("hindered", Spared, &[Hindered], &[Linked]),
    rule("strange", Spared, &[Strange], &[]),
    rule("rival", Spared, &[Rival], &[]),
    rule("far-solution", Suspect, &[Adjacent, SolvedForm, SameSymbols, Display, Concluded, Long, FarFact],
        &[Above, HiddenDependence, ShakyFact, Opaque]),
    rule("far", Spared, &[FarFact], &[]),
    rule("stated-order", Suspect, &[Remainder, General, Identity], &[Facts, NamesFunction]),
    rule("remainder", Spared, &[Remainder], &[]),
    rule("names", Given, &[ChainOfNames, Row], &[Linked]),
    rule("shaky", Spared, &[ShakyFact], &[]),
    rule("row-typo", Broken, &[Row, Display, Typo, SameSymbols], &[Posed, Facts, Opaque, HiddenDependence, Solved]),
    rule("row-typo-after-facts", Broken, &[Row, Display, Typo, SameSymbols, NeighbourHolds, Long],
        &[Opaque, HiddenDependence, Solved]),
    rule("doubtful-row-typo", Suspect, &[Row, Display, Typo], &[]),
    rule("long-typo", Broken, &[Display, Typo, Long, SameSymbols],
        &[NamesFunction, HiddenDependence, Linked, Posed, Opaque, Solved]),
    rule("doubtful-typo", Suspect, &[Display, Typo, Long], &[Linked, Posed, Opaque, Solved]),
    rule("row", Suspect, &[Row, Display, SameSymbols, BestFit, Algebraic],
        &[Opaque, Matrices, Restricted, Solved, ArbitraryConstant, Expansion, SimpleRelation, Proportional]),
    rule("row-in-range", Suspect, &[Row, Display, General, NeighbourHolds, SameSymbols, HoldsInPart],
        &[Facts, Opaque, Matrices, Restricted]),
    rule("arrow-typo", Broken, &[Arrow, Display, SameSymbols, Typo], &[Opaque, OneWay, ArbitraryConstant]),
    rule("arrow", Suspect, &[Arrow, Display, SameSymbols], &[Opaque, OneWay, ArbitraryConstant, Facts]),
    rule("system", Spared, &[System], &[]),
    rule("transformed", Spared, &[Transformed], &[]),
    rule("posed", Spared, &[Posed], &[]),
    rule("opaque", Spared, &[Opaque], &[Identity]),
    rule("working-typo", Broken, &[Adjacent, InWorking, Display, SameSymbols, Typo], &[Renaming, Inequality]),
    rule("working", Broken, &[Above, InWorking, SameSymbols], &[Renaming, Facts, Inequality, Matrices]),
    rule("solution-typo", Broken, &[Adjacent, Display, SolvedForm, SameSymbols, Typo], &[]),
    rule("solution", Broken, &[Adjacent, Display, Concluded, SolvedForm, SameSymbols],
        &[Facts, Matrices, HiddenDependence, Above]),
    rule("anchored-solution", Broken, &[Anchored, SolvedForm, SameSymbols], &[Matrices, HiddenDependence]),
    rule("anchored-typo", Broken, &[Anchored, SameSymbols, Typo, Display], &[]),
    rule("anchored-number", Broken, &[Anchored, Arithmetic, SameSymbols, Facts], &[Renaming]),
    rule("anchored", Suspect, &[Anchored, SameSymbols], &[Arithmetic]),
    rule("cited-number", Suspect, &[Cited, GivesNumber, Facts, Renaming], &[]),
    rule("result-typo", Suspect, &[Adjacent, Display, Typo, SameSymbols], &[Inequality]),
    rule("solved", Given, &[Identity, Solved], &[]),
    rule("law-of-moments", Suspect, &[Identity, Moments], &[Linked, Facts, Restricted, Long]),
    rule("function", Given, &[Identity, NamesFunction], &[]),
    rule("general-identity", Broken, &[Identity, General, HoldsInPart], &[Linked, Facts, Restricted, Opaque]),
    rule("identity", Broken, &[Identity, HoldsInPart, SameSymbols], &[Long, Linked, Facts, Restricted, Opaque]),
    rule("matrix-identity", Broken, &[Identity, Matrices, SameSymbols], &[Linked, Facts, Restricted, Opaque]),
    rule("no-evidence", Spared, &[], &[]),
];

impl Rule {
    pub(super) fn deciding(case: &Case) -> &'static Rule {
        let fitting = POLICY.iter().find(|rule| rule.fits(case));
        fitting.expect("the last rule asks for nothing")
    }

    fn fits(&self, case: &Case) -> bool {
        let wanted = self.with.iter().map(|feature| (*feature, true));
        let unwanted = self.without.iter().map(|feature| (*feature, false));
        let mut cheapest_first = wanted.chain(unwanted).sorted();
        cheapest_first.all(|(feature, is_wanted)| case.has(feature) == is_wanted)
    }
}
