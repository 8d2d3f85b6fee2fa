//! The hash by which GitHub knows an alert again when its line has moved. It must be the one that GitHub's upload
//! action computes, which warns of any other.

use std::collections::HashMap;
use std::iter::{once, repeat};

/// A line is known by so many UTF-16 units from its start, without spaces and tabs.
const UNITS: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// For each line, its hash and how often that has occurred so far.
pub fn line_hashes(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace([' ', '\t'], "");
    let starts = once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1));
    let mut occurrences: HashMap<u64, usize> = HashMap::new();
    let numbered = |hash| {
        let count = occurrences.entry(hash).or_default();
        *count += 1;
        format!("{hash:x}:{count}")
    };
    starts
        .map(|start| hash(&text[start..]))
        .map(numbered)
        .collect()
}

fn hash(rest: &str) -> u64 {
    let units = rest.encode_utf16().chain([END_OF_FILE]).chain(repeat(0));
    units.take(UNITS).fold(0, |hash: u64, unit| {
        hash.wrapping_mul(BASE).wrapping_add(unit.into())
    })
}
