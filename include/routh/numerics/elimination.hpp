#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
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
          left_(zeros<Scalar>(std::min(matrix.rows(), matrix.cols()), matrix.rows())),
          right_(zeros<Scalar>(left_.rows(), matrix.cols())), free_rows_(indices(matrix.rows())),
          free_columns_(indices(matrix.cols())), pivots_(static_cast<std::size_t>(left_.rows())),
          ceilings_(zeros<Scalar>(matrix.cols())) {
        for (const Index column : free_columns_) {
            ceilings_[column] = height(column, row_weights);
        }
        const Column<Scalar> heights = ceilings_;
        Column<Scalar> reach = zeros<Scalar>(matrix.rows());
        while (const std::optional<Entry> next = largest_entry(row_weights, column_weights)) {
            if (is_noise(*next, heights, row_weights, reach)) {
                drop_noise(reach);
            } else {
                eliminate(*next, row_weights);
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
    Dense<Scalar> null_space() const {
        Dense<Scalar> basis = zeros<Scalar>(rest_.cols(), std::ssize(free_columns_));
        Scalar* x = basis.data();
        for (const Index column : free_columns_) {
            x[column] = 1;
            add_pivot_columns(Scalar(1), column, x);
            x += basis.rows();
        }
        return basis;
    }

    /// The x that is 0 at the free columns and meets A x = b in the pivot rows.
    Column<Scalar> solve(const Column<Scalar>& b) const {
        Column<Scalar> x = zeros<Scalar>(rest_.cols());
        for (Index k = 0; k < rank_; ++k) {
            const auto [row, column] = pivot(k);
            if (const Scalar load = from_pivot_rows(row, b); load != 0) {
                add_pivot_columns(load / rest_(row, column), column, x.data());
            }
        }
        return x;
    }

    /// A⁻¹, if A is regular.
    Dense<Scalar> inverse() const {
        Dense<Scalar> solutions = zeros<Scalar>(rank_, rank_);
        Column<Scalar> sum = zeros<Scalar>(rank_);
        for (Index j = 0; j < rank_; ++j) {
            std::fill_n(sum.data(), rank_, Scalar(0));
            for (Index k = j; k < rank_; ++k) {
                const auto [row, column] = pivot(k);
                add_scaled<Scalar>(left_(j, row) / rest_(row, column), column_of(right_, column),
                                   k + 1, sum.data());
            }
            for (Index k = 0; k < rank_; ++k) {
                solutions(pivot(k).column, pivot(j).row) = sum[k];
            }
        }
        return solutions;
    }

    /// A y with yᵀA = 0 and yᵀb > 0, if there is one; then A x = b has no solution.
    std::optional<Column<Scalar>> obstacle(const Column<Scalar>& b) const {
        Column<Scalar> reach = times_vector<Scalar>(sizes_, solve(b).cwiseAbs());
        reach += b.cwiseAbs();
        for (const Index row : free_rows_) {
            const Scalar residual = from_pivot_rows(row, b) + b[row];
            if (!is_rounding(residual, terms_in(row, reach))) {
                Column<Scalar> y = zeros<Scalar>(b.size());
                y[row] = residual > 0 ? 1 : -1;
                for (Index k = 0; k < rank_; ++k) {
                    y[pivot(k).row] = y[row] * left_(k, row);
                }
                return y;
            }
        }
        return std::nullopt;
    }

private:
    struct Entry {
        Index row;
        Index column;
    };

    Entry pivot(Index k) const { return pivots_[static_cast<std::size_t>(k)]; }

    /// What the row operations have brought into a row from the pivots' entries of b.
    Scalar from_pivot_rows(Index row, const Column<Scalar>& b) const {
        Scalar sum = 0;
        for (Index k = 0; k < rank_; ++k) {
            sum += left_(k, row) * b[pivot(k).row];
        }
        return sum;
    }

    /// x += factor · the combination of the pivots' columns that this column holds.
    void add_pivot_columns(const Scalar& factor, Index column, Scalar* x) const {
        for (Index k = 0; k < rank_; ++k) {
            x[pivot(k).column] += factor * right_(k, column);
        }
    }

    static void remove(std::vector<Index>& ascending, Index index) {
        ascending.erase(std::lower_bound(ascending.begin(), ascending.end(), index));
    }

    /// Column `target` −= factor · column `source`, whose entries outside `span` are zero. What
    /// cancels to `level` of its terms becomes zero. Returns whether that was more than their last
    /// digit. The loop has no branch, so that it is vectorised.
    static bool subtract_column(Dense<Scalar>& matrix, Index target, Scalar factor, Index source,
                                IndexSpan span, Scalar level) {
        Scalar* const to = column_of(matrix, target);
        const Scalar* const from = column_of(matrix, source);
        const Scalar largest = (std::numeric_limits<Scalar>::max)();
        const Scalar last_digit = epsilon<Scalar>();
        Index close_calls = 0;
        for (Index i = span.first; i < span.end; ++i) {
            const Scalar term = factor * from[i];
            const Scalar entry = to[i] - term;
            const Scalar size = abs(entry);
            const Scalar magnitude = abs(term) < largest ? Scalar(abs(term)) : largest;
            const Index is_dropped = size <= level * magnitude ? 1 : 0;
            close_calls += is_dropped & (size > last_digit * magnitude ? 1 : 0);
            to[i] = is_dropped != 0 ? Scalar(0) : entry;
        }
        return close_calls > 0;
    }

    /// The first entry that no later one is `clearly_larger` than. A column whose ceiling shows
    /// that it holds no such entry is not read.
    std::optional<Entry> largest_entry(const Column<Scalar>& row_weights,
                                       const Column<Scalar>& column_weights) {
        std::optional<Entry> found;
        Scalar best = -1;
        for (const Index column : free_columns_) {
            const Scalar weight = column_weights[column];
            if (is_finite(ceilings_[column]) &&
                !clearly_larger<Scalar>(ceilings_[column] * weight, best)) {
                continue;
            }
            ceilings_[column] = height(column, row_weights);
            if (!clearly_larger<Scalar>(ceilings_[column] * weight, best)) {
                continue;
            }
            for (const Index row : free_rows_) {
                const Scalar size = abs(rest_(row, column)) * row_weights[row] * weight;
                if (rest_(row, column) != 0 && clearly_larger(size, best)) {
                    best = size;
                    found = Entry{row, column};
                }
            }
        }
        return found;
    }

    /// The largest weighted entry of a column in the free rows.
    Scalar height(Index column, const Column<Scalar>& row_weights) const {
        const Scalar* const entries = column_of(rest_, column);
        Scalar largest = 0;
        for (const Index row : free_rows_) {
            largest = std::max<Scalar>(largest, abs(entries[row]) * row_weights[row]);
        }
        return largest;
    }

    /// reach = |A||x|, for the combination x of A's columns that this free column has become.
    void find_reach(Index column, Column<Scalar>& reach) const {
        std::copy_n(column_of(sizes_, column), reach.size(), reach.data());
        for (Index k = 0; k < rank_; ++k) {
            if (right_(k, column) != 0) {
                add_scaled<Scalar>(abs(right_(k, column)), column_of(sizes_, pivot(k).column),
                                   reach.size(), reach.data());
            }
        }
    }

    /// |y|ᵀ reach, for the combination y of A's rows that this free row has become.
    Scalar terms_in(Index row, const Column<Scalar>& reach) const {
        Scalar magnitude = reach[row];
        for (Index k = 0; k < rank_; ++k) {
            magnitude += abs(left_(k, row)) * reach[pivot(k).row];
        }
        return magnitude;
    }

    bool is_zero(const Scalar& value, const Scalar& magnitude) const {
        return abs(value) <= zero_level_ * magnitude;
    }

    /// Whether an entry is only the rounding of its terms. Their sum takes n² steps, so a bound
    /// goes first: |A_ij| is at most column j's initial height over row i's weight.
    bool is_noise(const Entry& entry, const Column<Scalar>& heights,
                  const Column<Scalar>& row_weights, Column<Scalar>& reach) const {
        Scalar in_rows = 1 / row_weights[entry.row];
        Scalar in_columns = heights[entry.column];
        for (Index k = 0; k < rank_; ++k) {
            in_rows += abs(left_(k, entry.row)) / row_weights[pivot(k).row];
            in_columns += abs(right_(k, entry.column)) * heights[pivot(k).column];
        }
        const Scalar& value = rest_(entry.row, entry.column);
        if (const Scalar bound = 2 * in_rows * in_columns; bound > 0 && !is_zero(value, bound)) {
            return false;
        }
        find_reach(entry.column, reach);
        return is_zero(value, terms_in(entry.row, reach));
    }

    void drop_if_zero(Scalar& value, const Scalar& magnitude) {
        if (is_zero(value, magnitude)) {
            has_close_call_ = has_close_call_ || abs(value) > epsilon<Scalar>() * magnitude;
            value = 0;
        }
    }

    void drop_noise(Column<Scalar>& reach) {
        for (const Index column : free_columns_) {
            find_reach(column, reach);
            for (const Index row : free_rows_) {
                if (rest_(row, column) != 0) {
                    drop_if_zero(rest_(row, column), terms_in(row, reach));
                }
            }
        }
    }

    void eliminate(const Entry& next, const Column<Scalar>& row_weights) {
        left_(rank_, next.row) = 1;
        right_(rank_, next.column) = 1;
        pivots_[static_cast<std::size_t>(rank_++)] = next;
        remove(free_rows_, next.row);
        remove(free_columns_, next.column);
        const Scalar value = rest_(next.row, next.column);
        const IndexSpan in_left = nonzero_span(column_of(left_, next.row), rank_);
        for (const Index row : free_rows_) {
            if (rest_(row, next.column) != 0) {
                subtract_column(left_, row, rest_(row, next.column) / value, next.row, in_left,
                                rounding<Scalar>());
            }
        }
        rest_(next.row, next.column) = 0;
        const Scalar rise = height(next.column, row_weights);
        const IndexSpan in_right = nonzero_span(column_of(right_, next.column), rank_);
        const IndexSpan in_rest = nonzero_span(column_of(rest_, next.column), rest_.rows());
        for (const Index column : free_columns_) {
            const Scalar factor = rest_(next.row, column) / value;
            rest_(next.row, column) = 0;
            if (factor != 0) {
                ceilings_[column] += abs(factor) * rise;
                subtract_column(right_, column, factor, next.column, in_right, rounding<Scalar>());
                has_close_call_ |=
                    subtract_column(rest_, column, factor, next.column, in_rest, zero_level_);
            }
        }
        rest_(next.row, next.column) = value;
    }

    Scalar zero_level_;
    bool has_close_call_ = false;
    /// |A|.
    Dense<Scalar> sizes_;
    /// A after the row and column operations, at the pivots and in the free rows and columns. A
    /// free column is zero in the pivots' rows, so that loops need not skip those.
    Dense<Scalar> rest_;
    /// Entry (k, i) is the multiple of pivot k's row of A that row i holds. A free row also holds
    /// its own once.
    Dense<Scalar> left_;
    /// The same for the columns.
    Dense<Scalar> right_;
    std::vector<Index> free_rows_;
    std::vector<Index> free_columns_;
    /// The first `rank_` are the pivots, in their order.
    std::vector<Entry> pivots_;
    /// For each free column, a bound on its `height`.
    Column<Scalar> ceilings_;
    Index rank_ = 0;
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
