#pragma once

#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/geometry/vectors.hpp>
#include <routh/nonlinear/detail/model/mechanism_recording.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
SharedDynamics record_mechanism(Description description,
                                const std::vector<std::pair<Expr, Components>>& masses,
                                const Components& gravity, const std::vector<std::string>& names,
                                Accelerate unconstrained) {

    const auto is_spatial = [](const auto& part) { return part.second.size() == 3; };
    if (has_component(gravity, 2) && !masses.empty() &&
        std::none_of(masses.begin(), masses.end(), is_spatial)) {
        fail("gravity has a z component, and no mass has one in its position; in the "
             "plane give {0, -9.81}, or no gravity if the plane is level");
    }

    for (const auto& [mass, position] : masses) {
        require_direction("gravity", gravity, position);
        description.lagrangian += mass * dot(gravity, position);
    }
    SharedDynamics dynamics = record_dynamics(std::move(description), names, unconstrained);
    const Model& model = *dynamics->model;
    const auto& entries = model.constraints.entries;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto binds = [i](const auto& entry) { return std::cmp_equal(entry.column, i); };
        if (model.momenta[i] == Graph::zero &&
            std::none_of(entries.begin(), entries.end(), binds)) {
            fail("no mass moves with ", names[i],
                 "; add a particle, a body or an inertia whose position contains it");
        }
    }
    return dynamics;
}

} // namespace routh::detail
