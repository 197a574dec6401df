#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <optional>
#include <vector>

namespace routh::detail {

/// Gaussian elimination with complete pivoting, for the rank and the null spaces of A.
///
/// Eigen's rank-revealing decompositions compare each pivot with the largest one, and so take a
/// soft spring beside a stiff one for none. Here a pivot yᵀA x counts as zero only if it is the
/// rounding of its own terms, |y|ᵀ|A||x|, which no change of units can alter. The weights make
/// entries comparable, and serve only to choose the order of the pivots.
template <Real Scalar>
class Elimination {
public:
    /// `zero_level` is the fraction of its terms up to which a pivot counts as their rounding.
    Elimination(const Dense<Scalar>& matrix, const Column<Scalar>& row_weights,
                const Column<Scalar>& column_weights, const Scalar& zero_level = rounding<Scalar>())
        : zero_level_(zero_level), sizes_(absolute(matrix)), rest_(matrix),
          left_(identity<Scalar>(matrix.rows())), right_(identity<Scalar>(matrix.cols())),
          free_rows_(indices(matrix.rows())), free_columns_(indices(matrix.cols())),
          pivot_rows_(free_columns_) {
        Column<Scalar> reach = zeros<Scalar>(matrix.rows());
        while (const std::optional<Entry> pivot = largest_entry(row_weights, column_weights)) {
            find_reach(column_of(right_, pivot->column), reach);
            if (is_zero(rest_(pivot->row, pivot->column), terms_in(pivot->row, reach))) {
                drop_noise(reach);
            } else {
                eliminate(*pivot);
            }
        }
    }

    const Scalar& zero_level() const { return zero_level_; }

    /// Whether a number was taken for zero that is more than the last digit of its terms.
    bool has_close_call() const { return has_close_call_; }

    /// The columns that gave no pivot, ascending.
    const std::vector<Index>& free_columns() const { return free_columns_; }

    /// The other columns, ascending.
    std::vector<Index> pivot_columns() const {
        std::vector<Index> columns = indices(rest_.cols());
        for (const Index column : free_columns_) {
            remove(columns, column);
        }
        return columns;
    }

    /// A basis of A x = 0. Each vector is 1 at its own free column and 0 at the other free ones.
    Dense<Scalar> null_space() const { return selected_columns(right_, free_columns_); }

    /// The x that is 0 at the free columns and meets A x = b in the pivot rows.
    Column<Scalar> solve(const Column<Scalar>& b) const {
        Column<Scalar> x = zeros<Scalar>(right_.rows());
        for (const Index column : pivot_columns()) {
            const Index row = pivot_rows_[static_cast<std::size_t>(column)];
            add_scaled<Scalar>(combined(row, b) / rest_(row, column), column_of(right_, column),
                               x.size(), x.data());
        }
        return x;
    }

    /// A y with yᵀA = 0 and yᵀb > 0, if there is one; then A x = b has no solution.
    std::optional<Column<Scalar>> obstacle(const Column<Scalar>& b) const {
        Column<Scalar> reach(b.size());
        find_reach(solve(b).data(), reach);
        reach += b.cwiseAbs();
        for (const Index row : free_rows_) {
            const Scalar residual = combined(row, b);
            if (!is_rounding(residual, terms_in(row, reach))) {
                return left_.col(row) * Scalar(residual > 0 ? 1 : -1);
            }
        }
        return std::nullopt;
    }

private:
    struct Entry {
        Index row;
        Index column;
    };

    /// What the row operations have made of an entry of the right side b.
    Scalar combined(Index row, const Column<Scalar>& b) const {
        return std::inner_product(b.data(), b.data() + b.size(), column_of(left_, row), Scalar(0));
    }

    static void remove(std::vector<Index>& ascending, Index index) {
        ascending.erase(std::lower_bound(ascending.begin(), ascending.end(), index));
    }

    static void subtract(Scalar& from, const Scalar& term) {
        from = unless_rounding<Scalar>(from - term, abs(term));
    }

    static void subtract_column(Dense<Scalar>& matrix, Index target, const Scalar& factor,
                                Index source) {
        for (Index i = 0; i < matrix.rows(); ++i) {
            subtract(matrix(i, target), factor * matrix(i, source));
        }
    }

    std::optional<Entry> largest_entry(const Column<Scalar>& row_weights,
                                       const Column<Scalar>& column_weights) const {
        std::optional<Entry> found;
        Scalar best = -1;
        for (const Index column : free_columns_) {
            for (const Index row : free_rows_) {
                if (rest_(row, column) == 0) {
                    continue;
                }
                const Scalar size =
                    abs(rest_(row, column)) * row_weights[row] * column_weights[column];
                if (clearly_larger(size, best)) {
                    best = size;
                    found = Entry{row, column};
                }
            }
        }
        return found;
    }

    /// reach = |A||x|.
    void find_reach(const Scalar* x, Column<Scalar>& reach) const {
        std::fill_n(reach.data(), reach.size(), Scalar(0));
        for (Index j = 0; j < sizes_.cols(); ++j) {
            if (x[j] != 0) {
                add_scaled<Scalar>(abs(x[j]), column_of(sizes_, j), reach.size(), reach.data());
            }
        }
    }

    /// |y|ᵀ reach, for the combination y of A's rows that this row has become.
    Scalar terms_in(Index row, const Column<Scalar>& reach) const {
        Scalar magnitude = 0;
        for (Index i = 0; i < reach.size(); ++i) {
            magnitude += abs(left_(i, row)) * reach[i];
        }
        return magnitude;
    }

    bool is_zero(const Scalar& value, const Scalar& magnitude) const {
        return abs(value) <= zero_level_ * magnitude;
    }

    void drop_if_zero(Scalar& value, const Scalar& magnitude) {
        if (is_zero(value, magnitude)) {
            has_close_call_ = has_close_call_ || abs(value) > epsilon<Scalar>() * magnitude;
            value = 0;
        }
    }

    void drop_noise(Column<Scalar>& reach) {
        for (const Index column : free_columns_) {
            find_reach(column_of(right_, column), reach);
            for (const Index row : free_rows_) {
                if (rest_(row, column) != 0) {
                    drop_if_zero(rest_(row, column), terms_in(row, reach));
                }
            }
        }
    }

    void eliminate(const Entry& pivot) {
        pivot_rows_[static_cast<std::size_t>(pivot.column)] = pivot.row;
        remove(free_rows_, pivot.row);
        remove(free_columns_, pivot.column);
        const Scalar value = rest_(pivot.row, pivot.column);
        for (const Index row : free_rows_) {
            if (rest_(row, pivot.column) != 0) {
                subtract_column(left_, row, rest_(row, pivot.column) / value, pivot.row);
            }
        }
        for (const Index column : free_columns_) {
            const Scalar factor = rest_(pivot.row, column) / value;
            if (factor == 0) {
                continue;
            }
            subtract_column(right_, column, factor, pivot.column);
            for (const Index row : free_rows_) {
                const Scalar term = factor * rest_(row, pivot.column);
                if (Scalar& entry = rest_(row, column); is_finite(entry -= term)) {
                    drop_if_zero(entry, abs(term));
                }
            }
        }
    }

    Scalar zero_level_;
    bool has_close_call_ = false;
    // On the pivots and the free rows and columns, rest_ = left_ᵀ A right_.
    Dense<Scalar> sizes_;
    Dense<Scalar> rest_;
    Dense<Scalar> left_;
    Dense<Scalar> right_;
    std::vector<Index> free_rows_;
    std::vector<Index> free_columns_;
    /// For each column that gave a pivot, its row.
    std::vector<Index> pivot_rows_;
};

/// The elimination of a square matrix at a zero level that leaves `nullity` free columns, or else
/// at the level that comes nearest. The search halves or doubles a `start`.
template <Real Scalar>
Elimination<Scalar> with_nullity(const Dense<Scalar>& matrix, const Column<Scalar>& weights,
                                 Index nullity, const Scalar& start) {
    // So many halvings take `rounding` to a thousandth of the last digit.
    constexpr int most_steps = 16;
    Elimination<Scalar> found(matrix, weights, weights, start);
    const auto excess = [&] { return std::ssize(found.free_columns()) - nullity; };
    const Index first = excess();
    for (int step = 0; step < most_steps && first * excess() > 0; ++step) {
        const Scalar level = found.zero_level() * static_cast<Scalar>(first > 0 ? 0.5 : 2);
        found = Elimination<Scalar>(matrix, weights, weights, level);
    }
    return found;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template class Elimination<double>;
} // namespace routh::detail
#endif
