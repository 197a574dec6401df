#pragma once

#include <routh/sparse/sparse_lagrangian.hpp>

#include <memory>

namespace routh {
namespace detail {

ROUTH_ENGINE
const std::shared_ptr<const EliminationTree>& SparseMatrices::tree() const {
    return ordering.get([this] {
        // Eigen's ordering takes a row without a diagonal entry for a dense one.
        return std::make_shared<EliminationTree>(
            *mass + *stiffness + *damping + sparse_diagonal(Eigen::VectorXd::Ones(mass->rows())));
    });
}

} // namespace detail

ROUTH_DECL void SparseLagrangian::accelerate(const Eigen::Map<const Vector>& q,
                                             const Eigen::Map<const Vector>& v, double time,
                                             Eigen::Map<Vector> result) const {
    const auto& factor = matrices_->mass_factor.get([this] {
        return detail::cholesky_of(std::make_shared<detail::EliminationTree>(mass()), mass());
    });
    if (!factor) {
        detail::fail(
            "mass is singular, so there are no accelerations; simulate by GeneralizedAlpha");
    }
    result = factor->solve(force(time) - stiffness() * q - damping() * v);
}

ROUTH_DECL double kinetic_energy(const SparseLagrangian& system, const State<double>& state,
                                 double /*time*/) {
    const State<double> at = detail::checked_state(system, state);
    return detail::checked_result("the kinetic energy", at.v.dot(system.mass() * at.v) / 2);
}

ROUTH_DECL double potential_energy(const SparseLagrangian& system, const State<double>& state,
                                   double /*time*/) {
    const State<double> at = detail::checked_state(system, state);
    return detail::checked_result("the potential energy",
                                  at.q.dot(system.stiffness() * at.q / 2 - system.force()));
}

} // namespace routh
