//! 128-bit hashes that are the same in every run and on every thread.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

/// Room for an expression with a dozen arguments, so that most hashes allocate nothing.
const INLINE_BYTES: usize = 256;

/// Values with one fingerprint are taken to be equal: among a billion values, the chance that two
/// share one by accident is below 10⁻²⁰.
pub fn fingerprint(value: &impl Hash) -> u128 {
    let mut bytes = Bytes::default();
    value.hash(&mut bytes);
    xxh3_128(&bytes.0)
}

/// Collects its input, since XXH3 is far quicker on a short slice than as a stream.
#[derive(Default)]
struct Bytes(SmallVec<[u8; INLINE_BYTES]>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_128(&self.0) as u64
    }
}
