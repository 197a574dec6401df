#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

// The generators of an attitude's rotations.

namespace routh::detail {

/// In whose axes a turn is given.
enum class TurnAxes { parent, body };

/// A vector field δq(q).
struct Field {
    /// Those that are not zero, with their coordinates.
    std::vector<std::pair<Index, Expr>> entries;
    /// The attitude that it turns, if any, and about which axis.
    const Attitude* attitude = nullptr;
    TurnAxes axes = TurnAxes::parent;
    std::size_t axis = 0;
};

/// A turn of the attitude alone, by one radian about the axis x, y or z: δq = e q/2, or q e/2.
template <class...>
Field turn_field(const Attitude& attitude, TurnAxes axes, std::size_t axis) {
    Quaternion<Expr> q;
    for (std::size_t i = 0; i < 4; ++i) {
        q[i] = variable(Op::position, attitude.first + static_cast<Index>(i));
    }
    Quaternion<Expr> half;
    half[1 + axis] = 0.5;
    Field field{{}, &attitude, axes, axis};
    for (const Expr& entry : axes == TurnAxes::parent ? times(half, q) : times(q, half)) {
        field.entries.emplace_back(attitude.first + std::ssize(field.entries), entry);
    }
    return field;
}

/// Adds δr = e × arm to a field, for a free joint's travel r and the parent's axis e.
template <class...>
void add_swing(const Attitude& attitude, std::size_t axis, const Triple& arm, Field& field) {
    const std::size_t j = (axis + 1) % 3;
    const std::size_t k = (axis + 2) % 3;
    field.entries.emplace_back(attitude.first - 3 + static_cast<Index>(j), -arm[k]);
    field.entries.emplace_back(attitude.first - 3 + static_cast<Index>(k), arm[j]);
}

/// A free joint's travel.
template <class...>
Triple travel_of(const Attitude& attitude) {
    return {variable(Op::position, attitude.first - 3), variable(Op::position, attitude.first - 2),
            variable(Op::position, attitude.first - 1)};
}

} // namespace routh::detail
