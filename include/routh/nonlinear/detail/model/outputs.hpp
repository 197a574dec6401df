#pragma once

#include <cstddef>

namespace routh::detail {

/// routh::compiled instantiates `accelerate_unconstrained` for each size up to this, beyond which
/// unrolling gains little.
inline constexpr int most_unrolled_coordinates = 12;

/// How a model without constraints finds q'', and so what its own tape gives.
enum class Route {
    /// From `Outputs::dense_terms`, by a packed LDLᵀ.
    dense,
    /// From `Outputs::sparse_terms`, by a sparse one.
    sparse,
    /// By the recursion over a tree of joints; see `Articulation`.
    recursion,
};

/// The tapes that a `Model` compiles on first use.
enum class Outputs {
    /// p, then ∂L/∂q + Q, then M.
    canonical,
    /// The same with only the nonzeros of M, on the sparse route.
    sparse_canonical,
    /// L, then ∂L/∂t, then p, then Q.
    energies,
    /// For the `whole_residuals` R, the columns ∂R/∂q, then ∂R/∂v, then ∂R/∂t.
    by_state,
    /// The columns ∂R/∂parameter.
    by_parameter,
    /// F, then M, then the constraints' `terms`.
    constrained,
    /// `ConstraintModel::laws_and_slopes`.
    laws,
    /// `ConstraintModel::jerks`.
    jerks,
    /// F, then the whole lower triangle of M.
    dense_terms,
    /// F, then the nonzeros of that triangle.
    sparse_terms,
    /// For `Route::recursion`, the columns of `by_state`, and then those of M, with zeros below its
    /// diagonal.
    tree_slopes,
};

inline constexpr std::size_t output_kinds = static_cast<std::size_t>(Outputs::tree_slopes) + 1;

} // namespace routh::detail
