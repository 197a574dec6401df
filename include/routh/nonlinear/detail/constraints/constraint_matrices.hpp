#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/pattern.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// A yes or no for each constraint or coordinate.
using Flags = Eigen::VectorX<bool>;

constexpr bool is_yielding(ConstraintKind kind) {
    return kind == ConstraintKind::one_sided || kind == ConstraintKind::slip;
}

/// part = whole[places].
template <class Value>
void gather(const Value* whole, const List<Index>& places, Eigen::VectorX<Value>& part) {
    part.resize(places.count());
    Value* next = part.data();
    for (const Index place : places) {
        *next++ = whole[place];
    }
}

/// whole[places] = part.
template <class Vector>
void scatter(const Vector& part, const List<Index>& places, Vector& whole) {
    const auto* next = part.data();
    for (const Index place : places) {
        whole[place] = *next++;
    }
}

/// The mass matrix M and the constraints' Jacobian G, by their nonzeros.
template <class...>
struct ConstraintMatrices {
    Index size() const { return layout->size(); }
    Index count() const { return layout->count(); }
    ConstraintKind kind(Index row) const { return layout->kinds[row]; }

    /// G x for one row.
    double along(Index row, const Eigen::VectorXd& x) const {
        const Pattern& g = layout->slopes;
        double sum = 0;
        for (Index k = g.begin(row); k < g.end(row); ++k) {
            sum += slopes[k] * x[g[k]];
        }
        return sum;
    }

    /// Adds a multiple of one row of G to a force.
    void add_row(Index row, double factor, Eigen::VectorXd& sum) const {
        const Pattern& g = layout->slopes;
        for (Index k = g.begin(row); k < g.end(row); ++k) {
            sum[g[k]] += factor * slopes[k];
        }
    }

    /// Gᵀλ.
    Eigen::VectorXd force_of(const Eigen::VectorXd& multipliers) const {
        Eigen::VectorXd sum = Eigen::VectorXd::Zero(size());
        for (Index i = 0; i < count(); ++i) {
            add_row(i, multipliers[i], sum);
        }
        return sum;
    }

    /// Calls `take(i, j, M_ij)` for the nonzeros of both triangles.
    template <class Take>
    void for_masses(const Take& take) const {
        const Pattern& lower = layout->mass;
        for (Index j = 0; j < size(); ++j) {
            take(j, j, masses[lower.begin(j)]);
            for (Index k = lower.begin(j) + 1; k < lower.end(j); ++k) {
                take(lower[k], j, masses[k]);
                take(j, lower[k], masses[k]);
            }
        }
    }

    /// Calls `take(i, j, G_ij)` for the nonzeros.
    template <class Take>
    void for_slopes(const Take& take) const {
        const Pattern& g = layout->slopes;
        for (Index i = 0; i < count(); ++i) {
            for (Index k = g.begin(i); k < g.end(i); ++k) {
                take(i, g[k], slopes[k]);
            }
        }
    }

    /// M x.
    Eigen::VectorXd mass_times(const double* x) const {
        Eigen::VectorXd sum = Eigen::VectorXd::Zero(size());
        for_masses([&](Index i, Index j, double mass) { sum[i] += mass * x[j]; });
        return sum;
    }

    void write_mass(Eigen::MatrixXd& dense) const {
        dense.setZero(size(), size());
        for_masses([&dense](Index i, Index j, double mass) { dense(i, j) = mass; });
    }

    SharedLayout layout;
    /// The entries of M and of G, in the layout's patterns.
    Eigen::VectorXd masses;
    Eigen::VectorXd slopes;
};

} // namespace routh::detail
