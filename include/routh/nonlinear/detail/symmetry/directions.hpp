#pragma once
#include <Eigen/Core>
#include <routh/core/scalar.hpp>

namespace routh::detail {

/// Directions in the space of the coordinates. Each is 1 at a coordinate of its own, at which the
/// others are 0.
struct Directions {
    Eigen::MatrixXd columns;
    /// Those coordinates, ascending.
    std::vector<Index> own;

    Index count() const { return columns.cols(); }
    bool is_one_coordinate(Index k) const { return (columns.col(k).array() != 0).count() == 1; }
};

} // namespace routh::detail
