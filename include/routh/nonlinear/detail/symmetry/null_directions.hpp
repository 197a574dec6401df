#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/identities/evidence.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

namespace routh::detail {

/// The null space of many rows c, c·z = 0, whose entries carry rounding estimates. These are
/// propagated through the elimination, so that a row counts however small it is, unless it is only
/// rounding.
template <class...>
class NullDirections {
public:
    using Row = std::vector<Measured>;

    /// z has the weights of the columns of `basis`, which has a row for each coordinate.
    NullDirections(std::vector<Row> rows, const Eigen::MatrixXd& basis)
        : rows_(std::move(rows)), size_(static_cast<std::size_t>(basis.cols())), left_(size_) {
        // Append the basis, whose columns the column operations turn into the null space.
        const std::size_t conditions = rows_.size();
        for (Index i = 0; i < basis.rows(); ++i) {
            Row& row = rows_.emplace_back();
            for (Index j = 0; j < basis.cols(); ++j) {
                row.push_back({basis(i, j), basis(i, j) == 1 ? 0 : std::abs(basis(i, j))});
            }
        }
        std::iota(left_.begin(), left_.end(), 0);
        while (true) {
            const auto [row, column] = surest_entry(0, conditions, left_);
            if (column == size_) {
                break;
            }
            std::erase(left_, column);
            clear(row, column, true);
        }
        rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(conditions));
    }

    /// The basis in reduced echelon form, with its pivots at the last coordinates possible.
    Directions directions() {
        std::vector<std::size_t> waiting = left_;
        Directions found{{}, {}};
        std::vector<std::size_t> order;
        for (std::size_t i = rows_.size(); i-- > 0;) {
            if (const std::size_t column = surest_entry(i, i + 1, waiting).second;
                column != size_) {
                std::erase(waiting, column);
                clear(i, column, false);
                order.insert(order.begin(), column);
                found.own.insert(found.own.begin(), static_cast<Index>(i));
            }
        }
        found.columns.resize(std::ssize(rows_), std::ssize(order));
        for (std::size_t k = 0; k < order.size(); ++k) {
            const Measured unit = rows_[static_cast<std::size_t>(found.own[k])][order[k]];
            for (std::size_t i = 0; i < rows_.size(); ++i) {
                found.columns(static_cast<Index>(i), static_cast<Index>(k)) =
                    plain(quotient(rows_[i][order[k]], unit));
            }
        }
        return found;
    }

private:
    static Measured quotient(const Measured& a, const Measured& b) {
        const double value = a.value / b.value;
        return {value, std::hypot(value, a.magnitude / b.value, value * b.magnitude / b.value)};
    }

    /// Rounds to zero if the number is only rounding, or to a fraction with a denominator up to 12
    /// if one lies within its rounding. If that is wide enough to hold one by chance, only the
    /// number's own last digits count.
    static double plain(const Measured& number) {
        if (is_noise(number)) {
            return 0;
        }
        const bool is_sharp = rounding<double>() * number.magnitude < tolerance::rank;
        const double magnitude = is_sharp ? number.magnitude : std::abs(number.value);
        for (int denominator = 1; denominator <= 12; ++denominator) {
            const double near = std::round(number.value * denominator) / denominator;
            if (is_noise({number.value - near, magnitude})) {
                return near;
            }
        }
        return number.value;
    }

    /// The pivot, in the rows from `first` to `end`: the entry with the most digits, in the row
    /// whose worst entry has the most. Its column is `size_` if all are only rounding.
    std::pair<std::size_t, std::size_t>
    surest_entry(std::size_t first, std::size_t end,
                 const std::vector<std::size_t>& columns) const {
        std::pair<std::size_t, std::size_t> found{0, size_};
        double best_row = 0;
        for (std::size_t i = first; i < end; ++i) {
            std::size_t column = size_;
            double best = 0;
            double worst = 1;
            for (const std::size_t j : columns) {
                const auto [value, magnitude] = rows_[i][j];
                if (is_finite(value + magnitude) && !is_noise(rows_[i][j])) {
                    const double share = std::abs(value) / std::max(magnitude, std::abs(value));
                    column = share > best ? j : column;
                    best = std::max(best, share);
                    worst = std::min(worst, share);
                }
            }
            if (column != size_ && worst > best_row) {
                best_row = worst;
                found = {i, column};
            }
        }
        return found;
    }

    /// Eliminates a row's entries from the remaining columns, by column operations. An entry that
    /// is only rounding counts as zero. In a condition it may still outweigh the pivot, as the
    /// middle one of (a, −a − b, b) does for a tiny b, so there its rounding is passed on.
    void clear(std::size_t row, std::size_t column, bool is_condition) {
        const Row pivots = rows_[row];
        for (const std::size_t j : left_) {
            const bool is_zero = is_noise(pivots[j]);
            if (j == column || pivots[j].magnitude + std::abs(pivots[j].value) == 0 ||
                (is_zero && !is_condition)) {
                continue;
            }
            const Measured factor =
                quotient({is_zero ? 0 : pivots[j].value, pivots[j].magnitude}, pivots[column]);
            for (Row& other : rows_) {
                const Measured source = other[column];
                const double reach = std::abs(source.value) + epsilon<double>() * source.magnitude;
                other[j] = {other[j].value - factor.value * source.value,
                            std::hypot(other[j].magnitude, factor.magnitude * reach,
                                       factor.value * source.magnitude)};
            }
        }
    }

    std::vector<Row> rows_;
    std::size_t size_;
    /// The columns that have given no pivot.
    std::vector<std::size_t> left_;
};

} // namespace routh::detail
