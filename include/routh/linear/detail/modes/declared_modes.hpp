#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/mode_rounding.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// The relative error of entries that are written with three digits, the fewest that are expected.
inline constexpr double coarsest_rounding = 5e-3;

inline void require_rigid_count(Index count, Index most) {
    if (count < 0 || count > most) {
        fail("the count of rigid modes is ", count, "; give 0 to ", most);
    }
}

[[noreturn]] inline void refuse_too_few_rigid(Index count) {
    fail("more modes than the ", count,
         " declared rigid have no stiffness within the digits of the matrix; declare more, or "
         "soften the stiffest parts, such as a very short element");
}

/// The `count` modes that a user means by rigid: the marginal ones first, then those nearest to
/// zero. Throws if one of them is plainly flexible, or another has no stiffness at all.
template <Real Scalar>
std::vector<Index> declared_modes(const ModeRounding<Scalar>& modes, Index count) {
    require_rigid_count(count, modes.size());
    Column<Scalar> heights = zeros<Scalar>(modes.size());
    Column<Scalar> shares = heights;
    for (Index j = 0; j < modes.size(); ++j) {
        heights[j] = abs(modes.square(j));
        shares[j] = modes.is_marginal(j) ? modes.share(j) : Scalar(1);
    }
    std::vector<Index> order = indices(modes.size());
    sort_by(order, heights);
    sort_by(order, shares);
    const auto kept = static_cast<std::size_t>(count);
    Scalar next_height = 0;
    if (kept < order.size()) {
        // A mode that is exactly rigid keeps only the square of its shape's error.
        if (modes.share(order[kept]) <= epsilon<Scalar>() / 1024) {
            refuse_too_few_rigid(count);
        }
        next_height = heights[order[kept]];
    }
    order.resize(kept);
    for (const Index j : order) {
        if (modes.share(j) > static_cast<Scalar>(coarsest_rounding) &&
            heights[j] > static_cast<Scalar>(tolerance::distinct) * next_height) {
            fail("of the ", count, " modes declared rigid, one has the squared frequency ",
                 modes.square(j), ", which no rounding of the stiffness explains; declare fewer");
        }
    }
    return order;
}

} // namespace routh::detail
