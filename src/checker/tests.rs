//! Laws that hold of the whole checker.
