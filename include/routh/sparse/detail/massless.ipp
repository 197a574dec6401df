#pragma once

#include <routh/sparse/detail/massless.hpp>

namespace routh::detail {

ROUTH_ENGINE
void MasslessCoordinates::place(State<double>& state, const Eigen::VectorXd& force,
                                const Eigen::VectorXd& rate) const {
    const Sparse& springs = *SparseAccess::matrices(*system_).position_terms;
    sprung_.relieve(force - springs * state.q, state.q);
    sprung_.relieve(rate - springs * state.v, state.v);
}

ROUTH_ENGINE
void MasslessCoordinates::drag(State<double>& state, const Eigen::VectorXd& force) const {
    const SparseMatrices& matrices = SparseAccess::matrices(*system_);
    damped_.relieve(force - *matrices.position_terms * state.q - *matrices.velocity_terms * state.v,
                    state.v);
}

ROUTH_ENGINE
MasslessCoordinates::Group::Group(const SparseLagrangian& system, bool is_damped) {
    const Eigen::ArrayX<bool> belongs =
        Eigen::ArrayXd(system.mass().diagonal()) == 0 &&
        (Eigen::ArrayXd(system.damping().diagonal()) != 0) == is_damped;
    for (Index i = 0; i < system.size() && !is_damped; ++i) {
        if (belongs[i] && system.gyroscopic().col(i).nonZeros() > 0) {
            fail("a gyroscopic force acts on ", name_of(system.names(), i),
                 ", which has neither mass nor damping; give it its inertia, or simulate a "
                 "projection, from truncate_modes");
        }
    }
    if (belongs.any()) {
        mask = belongs.cast<double>();
        const Sparse choice = sparse_diagonal(mask);
        solve = SparseAccess::matrices(system).solver_of(
            choice * (is_damped ? system.damping() : system.stiffness()) * choice +
                sparse_diagonal(1 - mask.array()),
            choice * (is_damped ? system.gyroscopic() : system.circulatory()) * choice);
    }
}

ROUTH_ENGINE
void MasslessCoordinates::Group::relieve(const Eigen::VectorXd& excess, Eigen::VectorXd& x) const {
    if (solve) {
        x += solve(excess.cwiseProduct(mask));
    }
}

} // namespace routh::detail
