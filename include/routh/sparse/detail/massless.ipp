#pragma once

#include <routh/sparse/detail/massless.hpp>

namespace routh::detail {

ROUTH_ENGINE
void MasslessCoordinates::place(State<double>& state, const Eigen::VectorXd& force,
                                const Eigen::VectorXd& rate) const {
    sprung_.relieve(force - system_->stiffness() * state.q, state.q);
    sprung_.relieve(rate - system_->stiffness() * state.v, state.v);
}

ROUTH_ENGINE
void MasslessCoordinates::drag(State<double>& state, const Eigen::VectorXd& force) const {
    damped_.relieve(force - system_->stiffness() * state.q - system_->damping() * state.v, state.v);
}

ROUTH_ENGINE
MasslessCoordinates::Group::Group(const SparseLagrangian& system, bool is_damped) {
    const Eigen::ArrayX<bool> belongs =
        Eigen::ArrayXd(system.mass().diagonal()) == 0 &&
        (Eigen::ArrayXd(system.damping().diagonal()) != 0) == is_damped;
    if (belongs.any()) {
        mask = belongs.cast<double>();
        const Sparse choice = sparse_diagonal(mask);
        factor = SparseAccess::matrices(system).factorise(
            choice * (is_damped ? system.damping() : system.stiffness()) * choice +
            sparse_diagonal(1 - mask.array()));
    }
}

ROUTH_ENGINE
void MasslessCoordinates::Group::relieve(const Eigen::VectorXd& excess, Eigen::VectorXd& x) const {
    if (factor) {
        x += factor->solve(excess.cwiseProduct(mask));
    }
}

} // namespace routh::detail
