#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// A yes or no for each constraint or coordinate.
using Flags = Eigen::VectorX<bool>;

/// The terms of M a = F + Gᵀλ and s' = G a + b at one state, where s is the constraints' speed, and
/// the scales for their tolerances. Coordinates are weighted by their masses, so that no decision
/// depends on the units.
struct ConstraintTerms {
    /// Takes a state, which `evaluate` then reads.
    void place(const Dynamics& system, const double* positions, const double* rates, double when) {
        dynamics = &system;
        q.resize(system.size());
        v.resize(system.size());
        std::copy_n(positions, q.size(), q.data());
        std::copy_n(rates, v.size(), v.data());
        time = when;
    }

    Index size() const { return q.size(); }
    Index count() const { return dynamics->constraints().size(); }
    ConstraintKind kind(Index row) const { return dynamics->constraints().kind(row); }

    void evaluate() {
        const Index n = size();
        const double* next = dynamics->run(Outputs::constrained, {q.data(), v.data(), time});
        const auto take = [&next](Eigen::VectorXd& target, Index length) {
            target.resize(length);
            std::copy_n(next, length, target.data());
            next += length;
        };
        take(force, n);
        mass.resize(n, n);
        for (Index j = 0; j < n; ++j) {
            for (Index i = j; i < n; ++i) {
                mass(i, j) = mass(j, i) = *next++;
            }
        }
        for (Eigen::VectorXd* target : {&gaps, &speeds, &biases, &extents}) {
            take(*target, count());
        }
        weigh_coordinates();
        read_jacobian(next);
    }

    /// Whether a constraint is identically zero, apart from rounding.
    bool is_void(Index row) const {
        return dynamics->real_entries()[dynamics->constraints().entries.size() +
                                        static_cast<std::size_t>(row)] == 0;
    }

    /// The rounding in a gap.
    double noise(Index row) const { return 4e-16 * extents[row]; }

    /// G x for one row.
    double along(Index row, const Eigen::VectorXd& x) const {
        double sum = 0;
        for (Index j = 0; j < size(); ++j) {
            sum += gradients(j, row) * x[j];
        }
        return sum;
    }

    /// A mass-weighted speed, Σ √M_jj |v_j| ≈ √(2T), plus the largest |s_i| / row_sizes[i], which
    /// covers driven constraints. A typical s_i is this scale times row_sizes[i].
    double speed_scale() const {
        double scale = 0;
        for (Index j = 0; j < size(); ++j) {
            scale += weights[j] > 0 ? std::abs(v[j]) / weights[j] : 0;
        }
        return scale + largest_by_row(speeds);
    }

    /// A mass-weighted force, Σ (|F_j| + |further_j|)/√M_jj, plus the largest |b_i| / row_sizes[i].
    /// A typical multiplier λ_i is this scale divided by row_sizes[i].
    double force_scale(const Eigen::VectorXd& further) const {
        double scale = 0;
        for (Index j = 0; j < size(); ++j) {
            scale += (std::abs(force[j]) + std::abs(further[j])) * weights[j];
        }
        return scale + largest_by_row(biases);
    }

    const Dynamics* dynamics = nullptr;
    Eigen::VectorXd q;
    Eigen::VectorXd v;
    double time = 0;
    /// Coordinates that no correction may move.
    std::vector<Index> held;

    /// F, without the callbacks.
    Eigen::VectorXd force;
    Eigen::MatrixXd mass;
    /// Gᵀ.
    Eigen::MatrixXd gradients;
    /// For each constraint: c (zero if it is on velocities), s and b.
    Eigen::VectorXd gaps;
    Eigen::VectorXd speeds;
    Eigen::VectorXd biases;
    /// The magnitude of the terms that cancel in each gap, which sets its rounding.
    Eigen::VectorXd extents;
    /// 1/√M_jj, or zero if the coordinate is held.
    Eigen::VectorXd weights;
    /// The norm of each row of G, scaled by `weights`. It includes a curvature term, so that a row
    /// that vanishes at this position keeps the size that it has nearby.
    Eigen::VectorXd row_sizes;

private:
    double largest_by_row(const Eigen::VectorXd& values) const {
        double largest = 0;
        for (Index i = 0; i < count(); ++i) {
            largest = std::max(largest, std::abs(values[i]) / row_sizes[i]);
        }
        return largest;
    }

    /// Sets `weights`. A massless coordinate gets the weight of the lightest one that has a mass.
    void weigh_coordinates() {
        weights.resize(size());
        double heaviest = 0;
        for (Index j = 0; j < size(); ++j) {
            heaviest = std::max(heaviest, mass(j, j));
        }
        double largest = heaviest > 0 ? 0 : 1;
        for (Index j = 0; j < size(); ++j) {
            weights[j] = mass(j, j) > 1e-24 * heaviest ? 1 / std::sqrt(mass(j, j)) : 0;
            largest = std::max(largest, weights[j]);
        }
        for (Index j = 0; j < size(); ++j) {
            weights[j] = weights[j] > 0 ? weights[j] : largest;
        }
        for (const Index j : held) {
            weights[j] = 0;
        }
    }

    /// Reads G and the curvatures ∂²c/∂q_j², and from them sets `row_sizes` and adds to `extents`.
    void read_jacobian(const double* values) {
        const auto& entries = dynamics->constraints().entries;
        const std::vector<char>& real = dynamics->real_entries();
        gradients.setZero(size(), count());
        row_sizes.setZero(count());
        for (std::size_t k = 0; k < entries.size(); ++k) {
            const auto [i, j, unused] = entries[k];
            const double slope = real[k] != 0 && !is_void(i) ? values[k] : 0;
            const double bend = std::abs(values[entries.size() + k]) * extents[i];
            gradients(j, i) = slope;
            row_sizes[i] += (slope * slope + (is_finite(bend) && !is_void(i) ? bend : 0)) *
                            weights[j] * weights[j];
        }
        for (const auto& [i, j, unused] : entries) {
            extents[i] += std::abs(gradients(j, i)) * (std::abs(q[j]) + 1e-4);
        }
        for (Index i = 0; i < count(); ++i) {
            row_sizes[i] = row_sizes[i] > 0 ? std::sqrt(row_sizes[i]) : 1;
            if (is_void(i)) {
                gaps[i] = speeds[i] = biases[i] = 0;
            }
        }
    }
};

} // namespace routh::detail
