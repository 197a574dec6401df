#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// A basis of directions in the space of the coordinates, in reduced echelon form: each column is 1
/// at its pivot coordinate, where the others are 0.
struct Directions {
    Eigen::MatrixXd columns;
    /// The pivot coordinates, ascending.
    std::vector<Index> own;
    /// For each column, whether it is proved from the expressions, or supported by samples only.
    std::vector<bool> is_proved = {};

    bool are_proved() const { return std::count(is_proved.begin(), is_proved.end(), false) == 0; }
    Index count() const { return columns.cols(); }
    bool is_one_coordinate(Index k) const {
        const double* const first = columns.data() + k * columns.rows();
        return std::count(first, first + columns.rows(), 0.0) + 1 == columns.rows();
    }
};

} // namespace routh::detail
