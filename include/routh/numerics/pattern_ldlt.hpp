#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/minimum_degree.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The LDLᵀ factorisation, without pivoting, of symmetric matrices that share a sparse pattern. The
/// object holds only the symbolic analysis, so threads can share it; the numbers are in an array
/// of `work_size` that the caller owns.
template <class...>
class PatternLdlt {
public:
    /// From the places of one triangle's nonzeros, and the order in which to eliminate.
    PatternLdlt(std::size_t size, const std::vector<MatrixPlace>& places,
                const std::vector<std::size_t>& order)
        : places_(places), order_(order), starts_{0}, row_starts_(size + 1) {
        std::vector<std::size_t> steps(size);
        for (std::size_t k = 0; k < size; ++k) {
            steps[order[k]] = k;
        }
        std::vector<MatrixPlace> lower = places;
        std::vector<std::vector<std::size_t>> columns(size);
        for (MatrixPlace& place : lower) {
            place = {std::max(steps[place.row], steps[place.column]),
                     std::min(steps[place.row], steps[place.column])};
            columns[place.column].push_back(place.row);
        }
        for (std::size_t j = 0; j < size; ++j) {
            std::vector<std::size_t> own;
            own.swap(columns[j]);
            own.push_back(j);
            std::sort(own.begin(), own.end());
            own.erase(std::unique(own.begin(), own.end()), own.end());
            rows_.insert(rows_.end(), own.begin(), own.end());
            starts_.push_back(rows_.size());
            // The column fills in that of its parent in the elimination tree.
            if (own.size() > 2) {
                columns[own[1]].insert(columns[own[1]].end(), own.begin() + 2, own.end());
            }
        }
        for (const auto& [row, column] : lower) {
            const std::size_t* const first = rows_.data();
            targets_.push_back(static_cast<std::size_t>(
                std::lower_bound(first + starts_[column], first + starts_[column + 1], row) -
                first));
        }
        index_rows();
    }

    const std::vector<MatrixPlace>& places() const { return places_; }
    std::size_t size() const { return order_.size(); }
    std::size_t work_size() const { return rows_.size() + size(); }

    /// Factorises the matrix with these values at its places. Returns whether each pivot is
    /// positive by more than its rounding.
    bool factor(const double* values, double* work) const {
        bool is_definite = true;
        factor(values, work, [&is_definite](std::size_t /*index*/, double pivot, double diagonal) {
            is_definite = is_definite && pivot > rounding<double>() * std::abs(diagonal);
            return 1 / pivot;
        });
        return is_definite;
    }

    /// The same, where `invert(index, pivot, diagonal entry)` gives each pivot's reciprocal. A zero
    /// leaves that row and column out, and their unknown zero.
    template <class Invert>
    void factor(const double* values, double* work, const Invert& invert) const {
        std::fill_n(work, work_size(), 0.0);
        for (std::size_t k = 0; k < targets_.size(); ++k) {
            work[targets_[k]] += values[k];
        }
        // Column j becomes 1/D_j and then D_j L_ij, by updates from the columns to its left.
        double* const updates = work + rows_.size();
        for (std::size_t j = 0; j < size(); ++j) {
            const double diagonal = work[starts_[j]];
            for (std::size_t k = row_starts_[j]; k < row_starts_[j + 1]; ++k) {
                const auto [place, column] = in_rows_[k];
                const double multiplier = work[place] * work[starts_[column]];
                for (std::size_t p = place; p < starts_[column + 1]; ++p) {
                    updates[rows_[p]] += multiplier * work[p];
                }
            }
            for (std::size_t p = starts_[j]; p < starts_[j + 1]; ++p) {
                work[p] -= updates[rows_[p]];
                updates[rows_[p]] = 0;
            }
            work[starts_[j]] = invert(order_[j], work[starts_[j]], diagonal);
        }
    }

    /// Overwrites b with A⁻¹ b, given what `factor` has left in `work`.
    void solve(double* work, double* b) const {
        double* const x = work + rows_.size();
        for (std::size_t j = 0; j < size(); ++j) {
            x[j] = b[order_[j]];
        }
        for (std::size_t j = 0; j < size(); ++j) {
            const double part = x[j] * work[starts_[j]];
            for (std::size_t p = starts_[j] + 1; p < starts_[j + 1]; ++p) {
                x[rows_[p]] -= work[p] * part;
            }
        }
        for (std::size_t j = size(); j-- > 0;) {
            double load = x[j];
            for (std::size_t p = starts_[j] + 1; p < starts_[j + 1]; ++p) {
                load -= work[p] * x[rows_[p]];
            }
            b[order_[j]] = x[j] = load * work[starts_[j]];
        }
    }

private:
    /// An entry of L: its place among the `rows_`, and its column.
    struct RowEntry {
        std::size_t place;
        std::size_t column;
    };

    void index_rows() {
        std::vector<std::vector<RowEntry>> rows(size());
        for (std::size_t j = 0; j < size(); ++j) {
            for (std::size_t p = starts_[j] + 1; p < starts_[j + 1]; ++p) {
                rows[rows_[p]].push_back({p, j});
            }
            in_rows_.insert(in_rows_.end(), rows[j].begin(), rows[j].end());
            row_starts_[j + 1] = in_rows_.size();
        }
    }

    std::vector<MatrixPlace> places_;
    std::vector<std::size_t> order_;
    /// L in compressed columns, each with its diagonal first.
    std::vector<std::size_t> starts_;
    std::vector<std::size_t> rows_;
    /// Its entries below the diagonal, in compressed rows.
    std::vector<std::size_t> row_starts_;
    std::vector<RowEntry> in_rows_;
    /// Where each of the given values belongs.
    std::vector<std::size_t> targets_;
};

} // namespace routh::detail
