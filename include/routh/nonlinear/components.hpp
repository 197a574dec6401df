#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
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

} // namespace routh

#include <routh/detail/epilogue.hpp>
