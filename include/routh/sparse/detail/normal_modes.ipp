#pragma once

#include <routh/sparse/detail/mode_search.hpp>
#include <routh/sparse/normal_modes.hpp>

#include <cstddef>
#include <utility>

namespace routh {

ROUTH_DECL NormalModes<double> normal_modes(const SparseLagrangian& system, Eigen::Index count) {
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
