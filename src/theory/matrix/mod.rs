//! Vectors and matrices.
