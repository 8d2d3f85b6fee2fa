//! Symbols, expressions, claims and reasons, in no notation.

mod builtin;
mod expr;
pub mod name;
mod spelling;

pub use builtin::Builtin;
pub use expr::{Approach, Bound, Expr, Fingerprinter, Head, Region, differentiate, isolate};
pub use name::Name;
pub use spelling::{Accent, Font, Letter, Spelling, Stem};
