#pragma once

#include <routh/core/state.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <optional>

namespace routh::detail {

/// The coordinates without mass, whose equations of motion are algebraic or of first order. The
/// time steps meet those only on average, and would let the coordinates oscillate from step to
/// step.
class MasslessCoordinates {
public:
    explicit MasslessCoordinates(const SparseLagrangian& system)
        : system_(&system), sprung_(system, false), damped_(system, true) {}

    /// Whether some have no damper either, so that static equilibrium determines them.
    bool follow() const { return sprung_.factor.has_value(); }

    /// Solves for the q and v of the undamped ones, given the force and its rate.
    void place(State<double>& state, const Eigen::VectorXd& force,
               const Eigen::VectorXd& rate) const {
        sprung_.relieve(force - system_->stiffness() * state.q, state.q);
        sprung_.relieve(rate - system_->stiffness() * state.v, state.v);
    }

    /// Sets the v of the damped ones.
    void drag(State<double>& state, const Eigen::VectorXd& force) const {
        damped_.relieve(force - system_->stiffness() * state.q - system_->damping() * state.v,
                        state.v);
    }

private:
    /// The massless coordinates with dampers, or those without, and their factorised block of C or
    /// K.
    struct Group {
        Group(const SparseLagrangian& system, bool is_damped) {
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

        void relieve(const Eigen::VectorXd& excess, Eigen::VectorXd& x) const {
            if (factor) {
                x += factor->solve(excess.cwiseProduct(mask));
            }
        }

        Eigen::VectorXd mask;
        std::optional<Cholesky> factor;
    };

    const SparseLagrangian* system_;
    Group sprung_;
    Group damped_;
};

} // namespace routh::detail
