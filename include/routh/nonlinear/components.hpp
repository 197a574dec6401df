#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>
#include <vector>

namespace routh {

/// A position or a force as a `Mechanism` takes it: `{x, y}`, `{x, y, z}`, one number for a motion
/// along a line, or an Eigen vector of up to three `Expr` or `double`. What is left out is zero.
class Components {
public:
    Components(const Expr& x, const Expr& y, const Expr& z) : entries_{x, y, z}, size_(3) {}
    Components(const Expr& x, const Expr& y) : entries_{x, y, 0}, size_(2) {}
    Components(const Expr& x) : entries_{x, 0, 0}, size_(1), is_number_(true) {}
    Components(double x) : Components(Expr(x)) {}

    /// Throws `Error` if the vector has more than three entries.
    template <class Derived>
    Components(const Eigen::MatrixBase<Derived>& vector)
        : size_(static_cast<std::size_t>(vector.size())) {
        const std::vector<Expr> given = detail::as_expressions(vector);
        if (given.size() > entries_.size()) {
            detail::fail("a position or a force has ", given.size(),
                         " components; give up to three");
        }
        for (std::size_t i = 0; i < given.size(); ++i) {
            entries_[i] = given[i];
        }
    }

    /// x, y and z.
    const std::array<Expr, 3>& entries() const { return entries_; }
    /// How many of them were given.
    std::size_t size() const { return size_; }
    /// Whether it was given as one number.
    bool is_number() const { return is_number_; }

private:
    std::array<Expr, 3> entries_;
    std::size_t size_;
    bool is_number_ = false;
};

namespace detail {

inline Expr dot(const Components& a, const Components& b) {
    const auto& [x, y, z] = a.entries();
    return x * b.entries()[0] + y * b.entries()[1] + z * b.entries()[2];
}

inline bool has_component(const Components& vector, std::size_t axis) {
    return vector.entries()[axis].constant() != 0.0;
}

/// One number has a direction only on a line.
inline void require_direction(const char* name, const Components& vector,
                              const Components& position) {
    if (vector.is_number() && has_component(vector, 0) && !position.is_number()) {
        fail(name, " is one number, where the position has several; give its components, as in {0, "
                   "-9.81}");
    }
    if (position.is_number() && (has_component(vector, 1) || has_component(vector, 2))) {
        fail(name, " has several components, where a position is one number; give the position's "
                   "too, as in {x, 0} or {0, y}");
    }
}

inline std::vector<Expr> given_entries(const Components& vector) {
    return {vector.entries().begin(), vector.entries().begin() + std::ssize(vector)};
}

inline Components velocity_of(const Components& position) {
    const auto& [x, y, z] = position.entries();
    return {rate(x), rate(y), rate(z)};
}

inline Expr distance(const Components& a, const Components& b) {
    const auto& [x, y, z] = a.entries();
    return hypot(x - b.entries()[0], y - b.entries()[1], z - b.entries()[2]);
}

/// A length whose rate is that of the distance, up to a sign. On a line it stays smooth where the
/// two points pass each other.
inline Expr separation(const Components& a, const Components& b) {
    return a.is_number() && b.is_number() ? b.entries()[0] - a.entries()[0] : distance(a, b);
}

} // namespace detail
} // namespace routh
