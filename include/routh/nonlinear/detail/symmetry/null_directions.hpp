#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// The null space of many rows c, c·z = 0, whose entries carry rounding estimates. These are
/// propagated through the elimination, so that a row counts however small it is, unless it is only
/// rounding.
class NullDirections {
public:
    using Row = std::vector<Measured>;

    NullDirections(std::vector<Row> rows, std::size_t size) : rows_(std::move(rows)), size_(size) {
        // Append the identity, whose columns the column operations turn into the null space.
        const std::size_t conditions = rows_.size();
        for (std::size_t j = 0; j < size; ++j) {
            rows_.emplace_back(size)[j] = {1, 0};
            left_.push_back(j);
        }
        while (true) {
            const auto [row, column] = surest_entry(0, conditions, left_);
            if (column == size_) {
                break;
            }
            std::erase(left_, column);
            clear(row, column);
        }
        rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(conditions));
    }

    /// The basis in reduced echelon form, with its pivots at the last coordinates possible.
    Directions directions() {
        std::vector<std::size_t> waiting = left_;
        Directions found{{}, {}};
        std::vector<std::size_t> order;
        for (std::size_t i = size_; i-- > 0;) {
            if (const std::size_t column = surest_entry(i, i + 1, waiting).second;
                column != size_) {
                std::erase(waiting, column);
                clear(i, column);
                order.insert(order.begin(), column);
                found.own.insert(found.own.begin(), static_cast<Index>(i));
            }
        }
        found.columns.resize(static_cast<Index>(size_), std::ssize(order));
        for (std::size_t k = 0; k < order.size(); ++k) {
            const Measured unit = rows_[static_cast<std::size_t>(found.own[k])][order[k]];
            for (std::size_t i = 0; i < size_; ++i) {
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

    /// Rounds to a fraction with a denominator up to 12, if one lies within the number's rounding.
    static double plain(const Measured& number) {
        for (int denominator = 1; denominator <= 12; ++denominator) {
            const double near = std::round(number.value * denominator) / denominator;
            if (is_noise({number.value - near, number.magnitude})) {
                return near + 0;
            }
        }
        return number.value;
    }

    /// The pivot: the entry with the largest ratio to its rounding, in the rows from `first` to
    /// `end`. Its column is `size_` if all are only rounding.
    std::pair<std::size_t, std::size_t>
    surest_entry(std::size_t first, std::size_t end,
                 const std::vector<std::size_t>& columns) const {
        std::pair<std::size_t, std::size_t> found{0, size_};
        double best = 0;
        for (std::size_t i = first; i < end; ++i) {
            for (const std::size_t j : columns) {
                const Measured& entry = rows_[i][j];
                if (!is_noise(entry) && std::abs(entry.value) > best * entry.magnitude) {
                    best = std::abs(entry.value) / std::max(entry.magnitude, std::abs(entry.value));
                    found = {i, j};
                }
            }
        }
        return found;
    }

    /// Eliminates a row's entries from the remaining columns, by column operations.
    void clear(std::size_t row, std::size_t column) {
        const Row pivots = rows_[row];
        for (const std::size_t j : left_) {
            if (j == column || is_noise(pivots[j])) {
                continue;
            }
            const Measured factor = quotient(pivots[j], pivots[column]);
            for (Row& other : rows_) {
                const Measured source = other[column];
                other[j] = {other[j].value - factor.value * source.value,
                            std::hypot(other[j].magnitude, factor.magnitude * source.value,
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
