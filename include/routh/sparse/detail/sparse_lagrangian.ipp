#pragma once

#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <memory>
#include <optional>

namespace routh {
namespace detail {

ROUTH_ENGINE
const std::shared_ptr<const EliminationTree>& SparseMatrices::tree() const {
    return ordering.get([this] {
        // Eigen's ordering takes a row without a diagonal entry for a dense one.
        return std::make_shared<EliminationTree>(
            *mass + *position_terms + *velocity_terms +
            sparse_diagonal(Eigen::VectorXd::Ones(mass->rows())));
    });
}

ROUTH_ENGINE
Eigen::VectorXd SparseMatrices::term_sizes(double rate) const {
    Eigen::VectorXd own = stiffness->diagonal().cwiseAbs() + rate * rate * mass->diagonal() +
                          rate * damping->diagonal().cwiseAbs();
    if (is_symmetric()) {
        return own;
    }
    // A skew entry is brought to its row's unit by the ratio of the two diagonals.
    const Eigen::VectorXd roots = own.cwiseSqrt();
    const Eigen::VectorXd inverses = (roots.array() > 0).select(roots.cwiseInverse(), 0);
    const Sparse skew = circulatory->cwiseAbs() + rate * gyroscopic->cwiseAbs();
    return own + roots.cwiseProduct(skew * inverses);
}

ROUTH_ENGINE
SparseSolver SparseMatrices::solver_of(const Sparse& symmetric, const Sparse& skew) const {
    std::optional<Cholesky> definite = factorise(symmetric);
    if (!definite) {
        return nullptr;
    }
    if (skew.cwiseAbs().sum() == 0) {
        return [factor = *definite](const Eigen::VectorXd& b) { return factor.solve(b); };
    }
    definite.reset();
    const auto factors = std::make_shared<SparseLdlt<double>>(
        tree(), symmetric + skew, Eigen::VectorXd::Zero(skew.rows()), true, false);
    return [factors](const Eigen::VectorXd& b) { return factors->solve(b); };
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
    result = factor->solve(force(time) - *matrices_->position_terms * q -
                           *matrices_->velocity_terms * v);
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
