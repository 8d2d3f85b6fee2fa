//! The notation of vectors, operators, indices and differentials.
//!
//! A side keeps these operations whole, so that the facts of a note can be put into them. Posing a
//! step writes them out, and so no claim has one.

/// The comments list the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Two vectors.
    Cross,
    /// A field.
    Nabla(Nabla),
    /// A direction and a field: `(a · ∇) f`.
    Along,
    /// None: the unit vector along this axis, counted from 0.
    Basis(Frame, usize),
    /// None: the vector from the origin.
    Position,
    /// Two operators.
    Commutator,
    Anticommutator,
    /// The symbol, the member or the call that names the state.
    Ket,
    /// None: the Pauli matrix along this axis, counted from 0.
    Pauli(usize),
    /// What changes.
    Differential,
    /// The symbol of a tensor, then its indices.
    Tensor,
    /// An index that is written above.
    Upper,
    /// An index and a field: `∂ᵢ f`.
    Partial,
    /// A product in which this kind of index is summed, then that index.
    Contraction(Indices),
    /// The indices of Kronecker's `δ`.
    Delta,
    /// The indices of Levi-Civita's `ε`.
    Permutation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nabla {
    Gradient,
    Divergence,
    Curl,
    Laplacian,
}

/// A system of coordinates in space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Frame {
    #[default]
    Cartesian,
    Spherical,
    Cylindrical,
}

/// What an index runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Indices {
    /// From 1 to 3.
    Space,
    /// From 0 to 3.
    Spacetime,
}
