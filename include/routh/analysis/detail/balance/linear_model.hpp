#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/mass_failure.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/detail/input_map.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <string>
#include <vector>

// The linear model about a balance of forces, from its exact derivatives.

namespace routh::detail {

/// factor · Zᵀ(A + sign Aᵀ) Z/2 of the block of `forces` that begins at the column `first`.
template <Real Scalar>
Dense<Scalar> part_of(const Forces<Scalar>& forces, Index first, int sign, int factor) {
    Dense<Scalar> part = zeros<Scalar>(forces.basis.cols(), forces.basis.cols());
    for (Index l = 0; l < part.cols(); ++l) {
        for (Index k = 0; k < part.rows(); ++k) {
            const auto own = forces.reduced(k, l, first);
            const auto mirror = forces.reduced(l, k, first);
            part(k, l) +=
                factor * unless_rounding<Scalar>(own[0] + sign * mirror[0], own[1] + mirror[1]) / 2;
        }
    }
    return part;
}

template <Real Scalar>
LinearLagrangian<Scalar> linear_model(const Forces<Scalar>& forces,
                                      const std::vector<std::string>& all_names) {
    std::vector<std::string> names;
    names.reserve(forces.free.size());
    for (const Index coordinate : forces.free) {
        names.push_back(name_of(all_names, coordinate));
    }
    const Dense<Scalar> mass = part_of(forces, forces.mass_column(0), 1, 1);
    const Column<Scalar> ones = filled<Column<Scalar>>(mass.rows(), 1, 1);
    if (const Elimination<Scalar> found(mass, ones, ones); !found.free_columns().empty()) {
        fail("the mass is singular in ", name_of(names, found.free_columns()[0]), "; ",
             singular_mass_remedy);
    }
    return LinearLagrangian<Scalar>(mass, part_of(forces, forces.position_column(0), 1, -1))
        .with_circulatory(part_of(forces, forces.position_column(0), -1, -1))
        .with_damping(part_of(forces, forces.velocity_column(0), 1, -1))
        .with_gyroscopic(part_of(forces, forces.velocity_column(0), -1, -1))
        .with_names(names);
}

/// The same, with the way in which a further force on its coordinates enters it.
template <Real Scalar>
LinearLagrangian<Scalar> linear_model_with_inputs(const Forces<Scalar>& forces,
                                                  const std::vector<std::string>& all_names) {
    LinearLagrangian<Scalar> model = linear_model(forces, all_names);
    if (forces.inputs.size() == 0) {
        return model;
    }
    const Dense<Scalar> map =
        clean_product(transposed(forces.basis), selected_columns(forces.inputs, forces.free));
    if (all_zero(moved(map, -1, identity<Scalar>(map.rows())))) {
        return model;
    }
    return LinearAccess::edited(model,
                                [&map](auto& terms) { terms.inputs = InputMap<Scalar>(map); });
}

} // namespace routh::detail
