#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

namespace routh {

/// The most numbers in the shapes of a sparse system's modes. The search needs four times as many.
inline constexpr Eigen::Index max_mode_entries = 250'000'000;

namespace detail {

/// Throws unless `count` modes fit, with `each` numbers for a coordinate.
inline void require_room_for_modes(Index count, Index size, Index each = 1) {
    if (size > 0 && count > max_mode_entries / size / each) {
        fail(count, " modes of ", size, " coordinates are too many to store; ask for ",
             max_mode_entries / size / each, " or fewer");
    }
}

inline void require_real_modes(const SparseLagrangian& system) {
    if (!SparseAccess::matrices(system).is_symmetric()) {
        fail("a system with gyroscopic or circulatory terms has no real normal modes; use "
             "complex_modes, or take the modes of SparseLagrangian{mass, stiffness}");
    }
}

} // namespace detail

/// The lowest `count` solutions of K w = ω² M w, with none missed; rigid ones are exactly 0. Throws
/// `Error` if G or N is not zero, fewer have mass, a massless motion has no stiffness, or the
/// shapes would have more than `max_mode_entries`.
ROUTH_DECL NormalModes<double> normal_modes(const SparseLagrangian& system, Eigen::Index count);

/// A copy with exactly `count` rigid modes, for matrices whose rounding leaves that in doubt. They
/// are the modes nearest to ω = 0. The matrices stay as they are, and so does `simulate`. Throws as
/// `normal_modes` does, and `Error` if no rounding explains the stiffness of so many modes, or more
/// have none at all.
ROUTH_DECL SparseLagrangian with_rigid_modes(const SparseLagrangian& system, Eigen::Index count);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/normal_modes.ipp>
#endif

#include <routh/detail/epilogue.hpp>
