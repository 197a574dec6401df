#pragma once

#include <routh/sparse/detail/sparse_modes.hpp>
#include <routh/sparse/normal_modes.hpp>

#include <utility>

namespace routh {

ROUTH_DECL NormalModes<double> normal_modes(const SparseLagrangian& system, Eigen::Index count) {
    detail::require_real_modes(system);
    detail::require_mode_count(count, (system.mass().diagonal().array() > 0).count());
    detail::require_room_for_modes(count, system.size());
    detail::SparseModes modes(system, count);
    if (modes.squares.size() < count) {
        detail::fail("only ", modes.squares.size(),
                     " modes were found; the others have no mass, so ask for no more");
    }
    modes.shapes.conservativeResize(Eigen::NoChange, count);
    return detail::ModesAccess::make<double>(modes.squares.head(count), std::move(modes.shapes),
                                             system.mass().diagonal().cwiseSqrt().cwiseInverse(),
                                             modes.doubtful_count);
}

ROUTH_DECL SparseLagrangian with_rigid_modes(const SparseLagrangian& system, Eigen::Index count) {
    const Eigen::Index massive = (system.mass().diagonal().array() > 0).count();
    detail::require_rigid_count(count, massive);
    SparseLagrangian declared = detail::SparseAccess::with_rigid_count(system, count);
    if (massive > 0) {
        // The search refuses a count that the modes do not bear out.
        normal_modes(detail::SparseAccess::symmetric_part(declared), 1);
    }
    return declared;
}

} // namespace routh
