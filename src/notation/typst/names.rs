//! The table in `names.txt`, and the symbols of Typst.

use std::sync::LazyLock;

use codex::{Def, ModifierSet, SYM};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// The headings of `names.txt`.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Role {
    Sign,
    Word,
    Ignored,
    EndMark,
    Declined,
    Font,
    Accent,
    Between,
    Shown,
    Struck,
    Under,
    Over,
    Fraction,
    Binomial,
    Root,
    Sized,
    Attach,
    AnyAccent,
    Column,
    Matrix,
    Cases,
}

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub role: Role,
    pub target: &'static str,
}

type Table = FxHashMap<&'static str, Meaning>;

/// What names mean by themselves, and what they mean before arguments.
static TABLES: LazyLock<[Table; 2]> = LazyLock::new(|| {
    let (mut tables, mut role) = (<[Table; 2]>::default(), Role::Sign);
    let lines = include_str!("names.txt").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        if let Some(heading) = line
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            let heading = StrDeserializer::<Error>::new(heading);
            role = Role::deserialize(heading).expect("each heading is a role");
            continue;
        }
        for entry in line.split_whitespace() {
            let (name, target) = entry.split_once('=').unwrap_or((entry, entry));
            tables[usize::from(role.takes_arguments())].insert(name, Meaning { role, target });
        }
    }
    tables
});

impl Role {
    fn takes_arguments(self) -> bool {
        use Role::{Declined, EndMark, Ignored, Sign, Word};
        !matches!(self, Sign | Word | Ignored | EndMark | Declined)
    }
}

/// What a name or a glyph means by itself.
pub(super) fn sign(name: &str) -> Option<Meaning> {
    TABLES[0].get(name).copied()
}

/// What a name, or the glyph that it stands for, does with arguments.
pub(super) fn function(name: &str) -> Option<Meaning> {
    let functions = &TABLES[1];
    let by_glyph = || functions.get(glyph(name)?);
    functions.get(name).or_else(by_glyph).copied()
}

/// The glyph of a symbol with its modifiers, such as `arrow.r.double`.
pub(super) fn glyph(name: &str) -> Option<&'static str> {
    const PRESENTATIONS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];
    let (stem, modifiers) = name.split_once('.').unwrap_or((name, ""));
    let Def::Symbol(symbol) = SYM.get(stem)?.def else {
        return None;
    };
    let (glyph, _) = symbol.get(ModifierSet::from_raw_dotted(modifiers))?;
    Some(glyph.trim_end_matches(PRESENTATIONS))
}

/// The shortest name of each symbol's glyph.
static NAMES: LazyLock<FxHashMap<char, String>> = LazyLock::new(|| {
    let mut names: Vec<String> = Vec::new();
    for (stem, binding) in SYM.iter() {
        let (Def::Symbol(symbol), None) = (binding.def, binding.deprecation) else {
            continue;
        };
        let variants = symbol
            .variants()
            .filter(|(.., outdated)| outdated.is_none());
        names.push(stem.to_owned());
        names.extend(variants.map(|(modifiers, ..)| format!("{stem}.{}", modifiers.as_str())));
    }
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let with_glyph = |name: String| Some((glyph(&name)?.parse().ok()?, name));
    names.into_iter().filter_map(with_glyph).collect()
});

/// How a glyph is typed on any keyboard, or else the glyph.
pub(super) fn typed(glyph: char) -> String {
    let glyph = if glyph == 'ℏ' { 'ħ' } else { glyph };
    let name = NAMES.get(&glyph).filter(|_| !glyph.is_ascii());
    name.cloned().unwrap_or_else(|| glyph.to_string())
}

/// Every name, without modifiers.
pub(super) fn all() -> impl Iterator<Item = &'static str> {
    let own = TABLES.iter().flat_map(|table| table.keys().copied());
    own.chain(SYM.iter().map(|(name, _)| name))
}
