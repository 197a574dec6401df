#pragma once

#include <routh/nonlinear/detail/geometry/vectors.hpp>

#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
Expr dot(const Components& a, const Components& b) {
    const auto& [x, y, z] = a.entries();
    return x * b.entries()[0] + y * b.entries()[1] + z * b.entries()[2];
}

ROUTH_ENGINE
bool has_component(const Components& vector, std::size_t axis) {
    return vector.entries()[axis].constant() != 0.0;
}

ROUTH_ENGINE
void require_direction(const char* name, const Components& vector, const Components& position) {
    if (vector.is_number() && has_component(vector, 0) && !position.is_number()) {
        fail(name, " is one number, where the position has several; give its components, as in {0, "
                   "-9.81}");
    }
    if (position.is_number() && (has_component(vector, 1) || has_component(vector, 2))) {
        fail(name, " has several components, where a position is one number; give the position's "
                   "too, as in {x, 0} or {0, y}");
    }
}

ROUTH_ENGINE
std::vector<Expr> given_entries(const Components& vector) {
    return {vector.entries().begin(), vector.entries().begin() + std::ssize(vector)};
}

ROUTH_ENGINE
Components velocity_of(const Components& position) {
    const auto& [x, y, z] = position.entries();
    return {rate(x), rate(y), rate(z)};
}

ROUTH_ENGINE
Expr distance(const Components& a, const Components& b) {
    const auto& [x, y, z] = a.entries();
    return hypot(x - b.entries()[0], y - b.entries()[1], z - b.entries()[2]);
}

ROUTH_ENGINE
Expr separation(const Components& a, const Components& b) {
    return a.is_number() && b.is_number() ? b.entries()[0] - a.entries()[0] : distance(a, b);
}

} // namespace routh::detail
