#pragma once

#include <routh/integrate/detail/slope_pattern.hpp>
#include <routh/numerics/minimum_degree.hpp>
#include <routh/numerics/product_lu.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

namespace routh::detail {

/// The linear algebra of one step of a Rosenbrock method, for a system that is large and sparse or
/// has constraints.
///
/// Under constraints the step is taken in a chart: states that differ by the directions
/// W = diag(M)⁻¹Gᵀ of the step's start are the same, and each is moved along W onto the constraints
/// before it is evaluated (tangent space parametrisation). The method so sees an equation in
/// independent coordinates. In all the coordinates it would see stiff directions that turn beside
/// soft ones, and its steps would shorten with the stiffness.
///
/// With g = γ h and a stage's right side (l_q, l_v), the linearised equations are solved for y, δλ,
/// ν and μ in
///
///     δq = g (l_q + y + W μ),    δv = y,    δa = (y + W ν)/g − l_v.
template <class... None>
class SparseStages {
public:
    /// After `slopes` has been filled.
    void factorise(double g) {
        if (pattern_ != slopes.pattern) {
            analyse();
        }
        g_ = g;
        read_diagonals();
        // The unknowns are scaled to one unit, that of a velocity times the root of a mass.
        const ActiveSet& constraints = slopes.constraints;
        changes_.clear();
        for (std::size_t j = 0; j < pattern_->n; ++j) {
            const double own = mass(j) > 0 ? 1 / std::sqrt(mass(j)) : 1;
            const double weight = pattern_->m > 0 ? constraints.weights[j] : own;
            changes_.insert(changes_.end(), {g * weight, weight, weight / g});
        }
        for (std::size_t i = 0; i < pattern_->m; ++i) {
            changes_.push_back(constraints.holds[i] != 0 ? 1 / (g * constraints.row_sizes[i]) : 0);
        }
        shifts_.clear();
        for (const std::size_t k : normals_) {
            const std::size_t i = pattern_->places[k].row - pattern_->first_speed();
            const double weight = constraints.weights[pattern_->places[k].column - pattern_->n];
            const double normal = constraints.holds[i] != 0 ? weight * weight * slopes.values[k] /
                                                                  constraints.row_sizes[i]
                                                            : 0;
            changes_.insert(changes_.end(), {normal / g, g * normal});
            shifts_.insert(shifts_.end(), {normal, normal});
        }
        const char* const is_active = slopes.is_active.data();
        is_regular_ = stages_.factor(slopes.values.data(), changes_.data(), is_active) &&
                      manifold_.factor(slopes.values.data(), shifts_.data(),
                                       is_active + pattern_->first_speed());
    }

    /// Writes (δq, δv) from (l_q, l_v) and δt. They are NaN if the matrix is singular.
    void solve(const double* load, double delay, double* change) {
        const std::size_t n = pattern_->n;
        if (!is_regular_) {
            std::fill_n(change, 2 * n, std::numeric_limits<double>::quiet_NaN());
            return;
        }
        known_.assign(pattern_->time_column() + 1, 0);
        for (std::size_t j = 0; j < n; ++j) {
            known_[j] = g_ * load[j];
            known_[2 * n + j] = -load[n + j];
        }
        known_.back() = delay;
        right_.assign(pattern_->row_count(), 0);
        add_sparse_product(pattern_->places, slopes.values.data(), -1, known_.data(),
                           right_.data());
        stages_.solve(right_);
        add_sparse_product(change_places_, changes_.data(), 1, right_.data(), known_.data());
        std::copy_n(known_.data(), 2 * n, change);
    }

    bool has_constraints() const { return pattern_->m > 0; }

    /// Adds to x = (q, v) the step along W that takes out a departure of (s, c), by the derivatives
    /// at the step's start. The departure is overwritten.
    void add_correction(std::vector<double>& departure, double* x) {
        if (is_regular_) {
            manifold_.solve(departure);
            add_sparse_product(shift_places_, shifts_.data(), -1, departure.data(), x);
        }
    }

    /// Estimates of |∂a_j/∂q_j| and |∂a_j/∂v_j|, from the diagonals alone.
    double stiffness(std::size_t j) const { return mass(j) > 0 ? diagonals_[j] / mass(j) : 0; }
    double damping(std::size_t j) const {
        return mass(j) > 0 ? diagonals_[pattern_->n + j] / mass(j) : 0;
    }

    SparseSlopes slopes;

private:
    void analyse() {
        pattern_ = slopes.pattern;
        const std::size_t n = pattern_->n;
        const std::size_t m = pattern_->m;
        change_places_.clear();
        for (std::size_t j = 0; j < n; ++j) {
            change_places_.insert(change_places_.end(), {{j, j}, {n + j, j}, {2 * n + j, j}});
        }
        for (std::size_t i = 0; i < m; ++i) {
            change_places_.push_back({3 * n + i, n + i});
        }
        normals_.clear();
        shift_places_.clear();
        std::vector<MatrixPlace> manifold;
        for (std::size_t k = 0; k < pattern_->manifold_count; ++k) {
            const auto [row, column] = pattern_->places[k];
            const std::size_t i = row - pattern_->first_speed();
            manifold.push_back({i, column});
            // G is ∂s/∂v, and no gap has a velocity.
            if (column >= n && column < 2 * n) {
                normals_.push_back(k);
                change_places_.insert(change_places_.end(),
                                      {{n + column, row}, {column - n, row + m}});
                shift_places_.insert(shift_places_.end(), {{column, i}, {column - n, m + i}});
            }
        }
        const std::size_t inner = pattern_->time_column() + 1;
        stages_ = {pattern_->row_count(), inner, pattern_->places, change_places_};
        manifold_ = {2 * m, inner, manifold, shift_places_};
    }

    void read_diagonals() {
        const std::size_t n = pattern_->n;
        diagonals_.assign(3 * n, 0);
        for (std::size_t k = pattern_->manifold_count; k < slopes.values.size(); ++k) {
            const auto [row, column] = pattern_->places[k];
            if (row < n && (column == row || column == n + row || column == 2 * n + row)) {
                diagonals_[column] = std::abs(slopes.values[k]);
            }
        }
    }

    double mass(std::size_t j) const { return diagonals_[2 * pattern_->n + j]; }

    std::shared_ptr<const SlopePattern> pattern_;
    /// The entries of G among the slopes.
    std::vector<std::size_t> normals_;
    /// The matrix from a stage's unknowns to (δq, δv, δa, δλ), and the equations for those
    /// unknowns.
    std::vector<MatrixPlace> change_places_;
    std::vector<double> changes_;
    ProductLu<None...> stages_;
    /// The matrix from (ν, μ) to (δq, δv) = (W μ, W ν), and the changes of (s, c) that it makes.
    std::vector<MatrixPlace> shift_places_;
    std::vector<double> shifts_;
    ProductLu<None...> manifold_;
    bool is_regular_ = false;
    double g_ = 0;
    /// The size of the derivative of each coordinate's equation by its own q, v and a.
    std::vector<double> diagonals_;
    std::vector<double> known_;
    std::vector<double> right_;
};

} // namespace routh::detail
