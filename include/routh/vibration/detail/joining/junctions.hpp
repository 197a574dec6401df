#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/join_options.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// Primal assembly of substructures. The components' coordinates, one after another, are q = L y,
// where each row of L has at most one entry, and each matrix A becomes Lᵀ A L.

namespace routh::detail {

/// A row of L: the coordinate is `factor` times y[`leader`]. The factor of a held one is zero.
struct Follower {
    Index leader;
    double factor;
};

/// Some components, and how their coordinates follow those of the whole.
struct Junctions {
    std::vector<ListedSystem> components;
    /// Where each component begins in q, and then the length of q.
    std::vector<std::size_t> starts;
    std::vector<Follower> followers;
    /// For each y, its place in q, and its name.
    std::vector<std::size_t> kept;
    std::vector<std::string> names;
};

/// Throws as `join` does.
ROUTH_ENGINE
Junctions junctions_of(std::vector<ListedSystem> components, const JoinOptions& options);

/// The system of y.
ROUTH_ENGINE
ListedSystem assembled_system(const Junctions& junctions);

/// The same as a dense system, whose rigid modes are exact even if a tie has cancelled a stiff
/// spring.
ROUTH_ENGINE
LinearLagrangian<double> assembled_dense_system(const Junctions& junctions);

/// The places in q of one component, or of all. Throws if there is no such component.
ROUTH_ENGINE
IndexSpan places_of(const Junctions& junctions, std::optional<std::size_t> component);

/// The rows `places` of L y, for a plain matrix with a row for each y.
template <class Plain>
Plain followed(const Junctions& junctions, IndexSpan places, const Plain& y) {
    using Number = typename Plain::Scalar;
    Plain q;
    q.resize(places.end - places.first, y.cols());
    for (Index j = 0; j < q.cols(); ++j) {
        for (Index i = 0; i < q.rows(); ++i) {
            const auto [leader, factor] =
                junctions.followers[static_cast<std::size_t>(places.first + i)];
            q(i, j) = factor == 0 ? Number(0) : Number(factor * y(leader, j));
        }
    }
    return q;
}

/// The y with L y = q. Throws, with the argument's `name`, if there is none.
ROUTH_ENGINE
Eigen::VectorXd leading_values(const Junctions& junctions, const char* name,
                               const Eigen::VectorXd& q);

/// The rows `places` of the components' residuals M q'' + (C + G) q' + (K + N) q − f(t), for a
/// state of y and its accelerations.
ROUTH_ENGINE
Eigen::VectorXd junction_forces(const Junctions& junctions, IndexSpan places,
                                const State<double>& state, const Eigen::VectorXd& accelerations,
                                double time);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/joining/assembling.ipp>
#include <routh/vibration/detail/joining/connecting.ipp>
#endif
