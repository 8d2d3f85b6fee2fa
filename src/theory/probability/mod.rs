//! Random variables, their expectations, and unspecified distributions.
