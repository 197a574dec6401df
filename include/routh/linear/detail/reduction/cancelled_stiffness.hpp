#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/reduction/deflation.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/dense.hpp>

#include <iterator>
#include <vector>

namespace routh::detail {

/// A system whose K is BᵀK B of a larger one, with the rigid modes that rounding has cost it. A
/// stiff spring whose ends B moves together cancels, and leaves its rounding behind. `sizes` is the
/// diagonal of |B|ᵀ|K| |B|.
template <Real Scalar>
LinearLagrangian<Scalar> without_cancelled_stiffness(const LinearLagrangian<Scalar>& system,
                                                     Column<Scalar> sizes) {
    const Dense<Scalar>& stiffness = terms_of(system).stiffness;
    for (Index i = 0; i < sizes.size(); ++i) {
        sizes[i] = sizes[i] > 8 * abs(stiffness(i, i)) ? sizes[i] : Scalar(0);
    }
    if (all_zero(sizes)) {
        return system;
    }
    // A mode is rigid if its ω² is no more than the rounding of the terms that have cancelled.
    const auto modes = normal_modes(LinearLagrangian<Scalar>(system.mass(), stiffness));
    const Column<Scalar> squares = modes.squared_angular_frequencies();
    const Dense<Scalar> shapes = modes.shapes();
    std::vector<Index> rigid;
    for (Index j = 0; j < squares.size(); ++j) {
        Scalar terms = 0;
        for (Index i = 0; i < squares.size(); ++i) {
            terms += sizes[i] * shapes(i, j) * shapes(i, j);
        }
        if (abs(squares[j]) <= 2 * epsilon<Scalar>() * terms) {
            rigid.push_back(j);
        }
    }
    if (std::ssize(rigid) == modes.rigid_count()) {
        return system;
    }
    return LinearAccess::edited(system, [&](auto& terms) {
        terms.stiffness = deflated(terms.stiffness, selected_columns(shapes, rigid), terms.mass);
    });
}

} // namespace routh::detail
