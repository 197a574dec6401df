#pragma once

#include <routh/numerics/heap.hpp>
#include <routh/numerics/minimum_degree.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// An entry of a column: its row, and its place among the matrix's values.
struct ColumnEntry {
    std::size_t row;
    std::size_t place;
};

template <class...>
std::vector<std::vector<ColumnEntry>> columns_of(std::size_t count,
                                                 const std::vector<MatrixPlace>& places) {
    std::vector<std::vector<ColumnEntry>> columns(count);
    for (std::size_t k = 0; k < places.size(); ++k) {
        columns[places[k].column].push_back({places[k].row, k});
    }
    return columns;
}

/// The LU factorisation of sparse matrices that share a pattern: left-looking, with the columns in
/// a fixed order and threshold pivoting among the rows (Gilbert and Peierls).
///
/// On a band of 2,000 rows Eigen's `SparseLU` takes three times as long for a factorisation and six
/// solves, and it adds 6 s to a compilation.
template <class...>
class SparseLu {
public:
    SparseLu() = default;

    SparseLu(std::size_t size, const std::vector<MatrixPlace>& places)
        : order_(minimum_degree_order(size, places)), given_(columns_of(size, places)), x_(size) {}

    /// Factorises the matrix with these values at its places; its rows must be of like size.
    /// Returns false if a column has no pivot.
    bool factor(const std::vector<double>& values) {
        steps_.assign(x_.size(), none);
        marks_.assign(x_.size(), none);
        columns_.clear();
        entries_.clear();
        // Doubling from here keeps the memory in proportion to the matrix, whatever its size.
        entries_.reserve(values.size());
        for (const std::size_t column : order_) {
            candidates_.clear();
            for (const auto& [row, place] : given_[column]) {
                add(row, values[place]);
            }
            const std::size_t upper = entries_.size();
            eliminate();
            const std::size_t pivot = pivot_for(column);
            if (pivot == none) {
                return false;
            }
            const std::size_t lower = entries_.size();
            for (const std::size_t row : candidates_) {
                if (row != pivot && x_[row] != 0) {
                    entries_.push_back({row, x_[row] / x_[pivot]});
                }
            }
            steps_[pivot] = columns_.size();
            columns_.push_back({pivot, 1 / x_[pivot], upper, lower, entries_.size()});
        }
        return true;
    }

    /// Overwrites b with A⁻¹ b, after `factor` has succeeded.
    void solve(std::vector<double>& b) {
        for (const Factors& column : columns_) {
            subtract(column.lower, column.end, b[column.pivot], b);
        }
        for (std::size_t step = columns_.size(); step-- > 0;) {
            const Factors& column = columns_[step];
            const double value = b[column.pivot] * column.reciprocal;
            subtract(column.upper, column.lower, value, b);
            x_[order_[step]] = value;
        }
        b.swap(x_);
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};
    /// The diagonal, for which the order was chosen, is the pivot if it is this part of the
    /// largest.
    static constexpr double threshold = 0.1;

    struct Entry {
        std::size_t row;
        double value;
    };

    /// One column: its pivot's row and reciprocal, and the ranges of U and of L in `entries_`.
    struct Factors {
        std::size_t pivot;
        double reciprocal;
        std::size_t upper;
        std::size_t lower;
        std::size_t end;
    };

    /// Adds to the column at hand. A row that is new to it is noted, as a pivot or a candidate.
    void add(std::size_t row, double value) {
        if (marks_[row] != columns_.size()) {
            marks_[row] = columns_.size();
            x_[row] = 0;
            if (steps_[row] == none) {
                candidates_.push_back(row);
            } else {
                waiting_.push(~std::uint64_t{steps_[row]});
            }
        }
        x_[row] += value;
    }

    /// Solves with L so far, which gives the column of U.
    void eliminate() {
        while (!waiting_.is_empty()) {
            const Factors& earlier = columns_[static_cast<std::size_t>(~waiting_.pop())];
            if (const double value = x_[earlier.pivot]; value != 0) {
                entries_.push_back({earlier.pivot, value});
                for (std::size_t k = earlier.lower; k < earlier.end; ++k) {
                    add(entries_[k].row, -value * entries_[k].value);
                }
            }
        }
    }

    std::size_t pivot_for(std::size_t column) const {
        std::size_t pivot = none;
        double largest = 0;
        for (const std::size_t row : candidates_) {
            const double size = std::abs(x_[row]) / (row == column ? threshold : 1);
            if (size > largest) {
                pivot = row;
                largest = size;
            }
        }
        return pivot;
    }

    void subtract(std::size_t first, std::size_t end, double factor, std::vector<double>& b) const {
        for (std::size_t k = first; k < end; ++k) {
            b[entries_[k].row] -= factor * entries_[k].value;
        }
    }

    std::vector<std::size_t> order_;
    /// The entries of each column of A.
    std::vector<std::vector<ColumnEntry>> given_;
    std::vector<Factors> columns_;
    std::vector<Entry> entries_;
    /// For each row, the step of which it is the pivot, and the last step that has met it.
    std::vector<std::size_t> steps_;
    std::vector<std::size_t> marks_;
    /// The column at hand, its rows that are no pivots yet, and the steps that it still needs.
    std::vector<double> x_;
    std::vector<std::size_t> candidates_;
    Heap waiting_;
};

} // namespace routh::detail
