#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// Directions in the space of the coordinates. Each is 1 at a coordinate of its own, at which the
/// others are 0.
struct Directions {
    Eigen::MatrixXd columns;
    /// Those coordinates, ascending.
    std::vector<Index> own;

    Index count() const { return columns.cols(); }
    bool is_one_coordinate(Index k) const {
        const double* const first = columns.data() + k * columns.rows();
        return std::count(first, first + columns.rows(), 0.0) + 1 == columns.rows();
    }
};

} // namespace routh::detail
