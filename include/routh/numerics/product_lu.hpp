#pragma once

#include <routh/numerics/minimum_degree.hpp>
#include <routh/numerics/sparse_lu.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// Solves with the square product A B of two sparse matrices of fixed patterns, or with the part of
/// it in some rows and the same columns. B's columns must be of like size; the rows are scaled.
template <class... None>
class ProductLu {
public:
    ProductLu() = default;

    /// A is size × inner, and B is inner × size.
    ProductLu(std::size_t size, std::size_t inner, const std::vector<MatrixPlace>& left,
              const std::vector<MatrixPlace>& right)
        : left_(columns_of(inner, left)), right_(columns_of(size, right)), sums_(size) {
        std::vector<std::size_t> marks(size, size);
        for (std::size_t j = 0; j < size; ++j) {
            marks[j] = j;
            places_.push_back({j, j});
            for (const ColumnEntry& b : right_[j]) {
                for (const ColumnEntry& a : left_[b.row]) {
                    if (marks[a.row] != j) {
                        marks[a.row] = j;
                        places_.push_back({a.row, j});
                    }
                }
            }
        }
        lu_ = SparseLu<None...>(size, places_);
    }

    /// From the values of A and B, and a flag for each row that takes part. Returns false if the
    /// matrix is singular.
    bool factor(const double* left, const double* right, const char* is_active) {
        values_.resize(places_.size());
        scales_.assign(sums_.size(), 0);
        for (std::size_t k = 0; k < places_.size(); ++k) {
            const auto [row, column] = places_[k];
            // Each column begins with its diagonal.
            if (row == column && is_active[column] != 0) {
                multiply(column, left, right);
            }
            values_[k] = is_active[row] != 0 ? sums_[row] : 0;
            sums_[row] = 0;
            scales_[row] = std::max(scales_[row], std::abs(values_[k]));
        }
        for (double& scale : scales_) {
            scale = scale > 0 ? 1 / scale : 0;
        }
        for (std::size_t k = 0; k < places_.size(); ++k) {
            const auto [row, column] = places_[k];
            values_[k] = row == column && is_active[row] == 0 ? 1 : values_[k] * scales_[row];
        }
        return lu_.factor(values_);
    }

    /// Overwrites b with (A B)⁻¹ b, which is zero in the rows that take no part.
    void solve(std::vector<double>& b) {
        for (std::size_t i = 0; i < b.size(); ++i) {
            b[i] = scales_[i] > 0 ? b[i] * scales_[i] : 0;
        }
        lu_.solve(b);
    }

private:
    void multiply(std::size_t column, const double* left, const double* right) {
        for (const ColumnEntry& b : right_[column]) {
            for (const ColumnEntry& a : left_[b.row]) {
                sums_[a.row] += left[a.place] * right[b.place];
            }
        }
    }

    std::vector<std::vector<ColumnEntry>> left_;
    std::vector<std::vector<ColumnEntry>> right_;
    /// The product, by columns.
    std::vector<MatrixPlace> places_;
    std::vector<double> values_;
    std::vector<double> sums_;
    std::vector<double> scales_;
    SparseLu<None...> lu_;
};

/// Adds factor · A x to a sum.
inline void add_sparse_product(const std::vector<MatrixPlace>& places, const double* values,
                               double factor, const double* x, double* sum) {
    for (std::size_t k = 0; k < places.size(); ++k) {
        sum[places[k].row] += factor * values[k] * x[places[k].column];
    }
}

} // namespace routh::detail
