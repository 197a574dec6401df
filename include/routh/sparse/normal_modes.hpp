#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/sparse/detail/mode_search.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <utility>

namespace routh {

/// The most numbers in the shapes of a sparse system's modes. The search needs four times as many.
inline constexpr Eigen::Index max_mode_entries = 250'000'000;

/// The lowest `count` solutions of K w = ω² M w, with none missed; rigid ones are exactly 0. Throws
/// `Error` if fewer have mass, a massless motion has no stiffness, or the shapes would have more
/// than `max_mode_entries`.
inline NormalModes<double> normal_modes(const SparseLagrangian& system, Eigen::Index count) {
    detail::require_mode_count(count, (system.mass().diagonal().array() > 0).count());
    if (count > max_mode_entries / system.size()) {
        detail::fail(count, " modes of ", system.size(),
                     " coordinates are too many to store; ask for ",
                     max_mode_entries / system.size(), " or fewer");
    }
    auto found = detail::SparseModeSearch(system).lowest(count);
    Eigen::VectorXd squares(count);
    Eigen::MatrixXd shapes(system.size(), count);
    for (Eigen::Index j = 0; j < count; ++j) {
        const auto mode = std::move(found[static_cast<std::size_t>(j)]);
        squares[j] = mode.square;
        shapes.col(j) = mode.shape;
    }
    return detail::ModesAccess::make<double>(squares, std::move(shapes),
                                             system.mass().diagonal().cwiseSqrt().cwiseInverse());
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
