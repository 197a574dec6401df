#pragma once

#include <routh/numerics/minimum_degree.hpp>

#include <cstddef>
#include <memory>
#include <vector>

// A system's equations, linearised in their implicit form. The Jacobian of q'' is dense wherever
// M⁻¹ is or there are constraints, but theirs is not.

namespace routh::detail {

/// Where the derivatives are not zero, for n coordinates and m constraints.
///
/// - The rows are F + Gᵀλ − M a, then the constraints' s' = G a + b, their speeds s and their gaps
/// c.
/// - The columns are q, v, a, λ and t.
struct SlopePattern {
    std::size_t first_speed() const { return n + m; }
    std::size_t row_count() const { return n + 3 * m; }
    std::size_t time_column() const { return 3 * n + m; }

    std::size_t n = 0;
    std::size_t m = 0;
    std::vector<MatrixPlace> places;
    /// The number of places in the rows of s and c, which come first.
    std::size_t manifold_count = 0;
};

/// The constraints at a state, as the solver has found them.
struct ActiveSet {
    /// For each constraint, whether it holds and is not redundant.
    std::vector<char> holds;
    std::vector<double> multipliers;
    /// 1/√M_jj, and the size of each row of G with those weights.
    std::vector<double> weights;
    std::vector<double> row_sizes;
    /// Whether the rows that hold decide all the multipliers, as they do unless a friction slides.
    bool is_determinate = true;
};

/// The derivatives at a state.
struct SparseSlopes {
    std::shared_ptr<const SlopePattern> pattern;
    std::vector<double> values;
    /// For each row, whether its equation holds.
    std::vector<char> is_active;
    /// Empty without constraints.
    ActiveSet constraints;
    /// The constants of the tapes of the derivatives and of (s, c), and their parameters.
    std::vector<double> numbers;
    std::vector<double> departure_numbers;
    std::vector<double> parameters;
};

} // namespace routh::detail
