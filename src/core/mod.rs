//! Symbols, expressions, claims and reasons, in no notation.

mod builtin;
mod claim;
mod comparator;
mod expr;
mod fingerprint;
mod legend;
mod operation;
mod reason;
mod spelling;
mod symbol;
mod types;

pub use builtin::{Behaviour, Builtin, Cost, Recurrence, power_modulo, written_out};
pub use claim::{Claim, Domain, Goal, Premises, Properties, Quantity, Trend, Universal};
pub use comparator::{Arrow, Comparator};
pub use expr::{
    Approach, Bound, Expr, Extreme, Head, Region, Sought, differentiate, isolate, solve_linear,
};
pub use fingerprint::fingerprint;
pub use legend::Legend;
pub use operation::{Frame, Level, Metric, Nabla, Operation, Range};
pub use reason::{
    Agreement, FailureKind, Hand, Movement, NoValue, Points, Unsettled, Unsupported, Work,
};
pub use spelling::{Accent, Font, Letter, Spelling, Stem};
pub use symbol::{Origin, Purpose, Symbol};
pub use types::{Kind, Shape, Sort, Type};

/// A map that keeps its order of insertion, so that no result depends on a hash.
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// A set that keeps its order of insertion.
pub type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
