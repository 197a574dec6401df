#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/detail/geometry/vectors.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
PartList::PartList(const std::vector<std::string>& given_names) {
    for (const std::string& name : given_names) {
        add_coordinate(name);
    }
}

ROUTH_ENGINE
Expr PartList::add_coordinate(const std::string& name) {
    names.push_back(name);
    coordinates.push_back(ExprAccess::make(Op::position, {}, description.size++, name));
    return coordinates.back();
}

ROUTH_ENGINE
void PartList::note(const std::vector<Expr>& numbers) {
    for (const Expr& number : numbers) {
        description.parts.back().numbers.push_back(number);
    }
}

ROUTH_ENGINE
void PartList::note_point(const Components& point) {
    description.parts.back().points.push_back(point.entries());
}

ROUTH_ENGINE
void PartList::begin(const char* kind, const Components& place, const char* remark) {
    description.parts.push_back({kind,
                                 {},
                                 given_entries(place),
                                 description.constraints.size(),
                                 description.limits.size(),
                                 remark});
    earlier_sums.push_back(description.lagrangian);
}

ROUTH_ENGINE
void PartList::name_last(const std::string& name) {
    if (description.parts.empty() || name.empty()) {
        fail(name.empty() ? "a part's name is empty; give it one"
                          : "there is no part to name; call named after the part is added");
    }
    description.parts.back().name = name;
}

ROUTH_ENGINE
Expr PartList::limited(const char* name, const Expr& value) {
    description.limits.push_back({name, value});
    return value;
}

ROUTH_ENGINE
void PartList::add_mass(const Expr& mass, const Components& position) {
    const Components velocity = velocity_of(position);
    masses.emplace_back(mass, position);
    description.lagrangian += limited("mass", mass) * dot(velocity, velocity) / 2;
}

ROUTH_ENGINE
void PartList::add_spin(const char* name, const Expr& inertia, const Expr& spin) {
    description.lagrangian += limited(name, inertia) * (spin * spin) / 2;
    description.parts.back().places.push_back(spin);
}

ROUTH_ENGINE
void PartList::add_moments(const Components& moments, const Eigen::Vector3<Expr>& spin) {
    if (!moments.is_number() && moments.size() != 3) {
        fail("the body has ", moments.size(), " moments of inertia; give three, or one for all");
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        add_spin("a moment of inertia", moments.entries()[moments.is_number() ? 0 : axis],
                 spin[static_cast<Index>(axis)]);
    }
}

ROUTH_ENGINE
void PartList::add_tensor(const Eigen::Matrix3<Expr>& tensor, const Eigen::Vector3<Expr>& spin) {
    // A thin rod's tensor, typed to a few digits, may have a moment that is slightly negative.
    const Expr trace = abs(tensor(0, 0) + tensor(1, 1) + tensor(2, 2));
    const auto moment = [&](int i) { return tensor(i, i) + tolerance::distinct * trace; };
    Expr minors;
    Expr determinant =
        2 * tensor(0, 1) * tensor(1, 2) * tensor(2, 0) + moment(0) * moment(1) * moment(2);
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        if (probe(abs(tensor(i, j) - tensor(j, i)) - tolerance::given * trace) > 0) {
            fail("the inertia tensor has ", probe(tensor(i, j)), " at (", i, ", ", j, ") and ",
                 probe(tensor(j, i)), " at (", j, ", ", i,
                 "); give a symmetric matrix, with both of its triangles");
        }
        description.lagrangian += (tensor(i, j) + tensor(j, i)) * (spin[i] * spin[j]) / 2;
        minors += moment(i) * moment(j) - tensor(i, j) * tensor(i, j);
        determinant -= moment((j + 1) % 3) * tensor(i, j) * tensor(i, j);
    }
    add_moments({tensor(0, 0), tensor(1, 1), tensor(2, 2)}, spin);
    limited("the product of the inertia tensor's principal moments", determinant);
    limited("the sum of the products of two of the inertia tensor's principal moments", minors);
}

ROUTH_ENGINE
void refuse_massless(const Description& description, std::size_t coordinate,
                     const std::string& name) {
    for (const Part& part : description.parts) {
        for (const Expr& own : part.places) {
            if (part.is_joint && ExprAccess::term(own)->index == coordinate) {
                fail("no mass moves with ", name, " of the ", part.kind, " \"", part.name,
                     "\"; add a body beyond it");
            }
        }
    }
    fail("no mass moves with ", name,
         "; add a particle, a body or an inertia whose position contains it");
}

ROUTH_ENGINE
SharedDynamics PartList::record(Accelerate unconstrained) const {
    const std::vector<std::size_t> in_gravity = Ingredients(given_entries(gravity)).coordinates;
    if (!in_gravity.empty() && in_gravity[0] < names.size()) {
        fail("gravity depends on ", names[in_gravity[0]].c_str(),
             "; give a field that is not uniform by add_potential");
    }
    for (const Expr& component : gravity.entries()) {
        require_finite("a component of gravity", component.constant().value_or(0));
    }
    const auto is_spatial = [](const auto& part) { return part.second.size() == 3; };
    if (has_component(gravity, 2) && !masses.empty() &&
        std::none_of(masses.begin(), masses.end(), is_spatial)) {
        fail("gravity has a z component, and no mass has one in its position; in the "
             "plane give {0, -9.81}, or no gravity if the plane is level");
    }

    if (!why_massless.empty() && description.lagrangian.constant()) {
        fail(why_massless);
    }
    if (names.empty()) {
        fail("the mechanism has no coordinates; give it a joint, or their names");
    }

    Description whole = description;
    whole.gravity = gravity.entries();
    whole.parts.push_back({nullptr, {}, {}, whole.constraints.size(), whole.limits.size()});
    for (const auto& [mass, position] : masses) {
        require_direction("gravity", gravity, position);
        whole.lagrangian += mass * dot(gravity, position);
    }
    if (finish != nullptr) {
        finish(whole, *this);
    }
    SharedDynamics dynamics = record_dynamics(std::move(whole), names, unconstrained);
    const Model& model = *dynamics->model;
    const auto& entries = model.constraints.entries;
    const std::vector<std::string>& used = model.recording.coordinate_names;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i < used.size() && !used[i].empty() && used[i] != names[i]) {
            fail("a part uses the coordinate ", used[i].c_str(),
                 " of another mechanism, where this one has ", names[i].c_str(),
                 "; use only its own");
        }
        const auto binds = [i](const auto& entry) { return std::cmp_equal(entry.column, i); };
        if (model.momenta[i] == Graph::zero &&
            std::none_of(entries.begin(), entries.end(), binds)) {
            refuse_massless(description, i, names[i]);
        }
    }
    return dynamics;
}

} // namespace routh::detail
