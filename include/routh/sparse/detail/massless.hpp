#pragma once

#include <routh/core/state.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The coordinates without mass, whose equations of motion are algebraic or of first order. The
/// time steps meet those only on average, and would let the coordinates oscillate from step to
/// step.
class MasslessCoordinates {
public:
    explicit MasslessCoordinates(const SparseLagrangian& system)
        : system_(&system), sprung_(system, false), damped_(system, true) {}

    /// Whether some have no damper either, so that static equilibrium determines them.
    bool follow() const { return sprung_.solve != nullptr; }

    /// Solves for the q and v of the undamped ones, given the force and its rate.
    ROUTH_ENGINE
    void place(State<double>& state, const Eigen::VectorXd& force,
               const Eigen::VectorXd& rate) const;

    /// Sets the v of the damped ones.
    ROUTH_ENGINE
    void drag(State<double>& state, const Eigen::VectorXd& force) const;

private:
    /// The massless coordinates with dampers, or those without, and their factorised block of
    /// C + G or K + N.
    struct Group {
        ROUTH_ENGINE
        Group(const SparseLagrangian& system, bool is_damped);

        ROUTH_ENGINE
        void relieve(const Eigen::VectorXd& excess, Eigen::VectorXd& x) const;

        Eigen::VectorXd mask;
        SparseSolver solve;
    };

    const SparseLagrangian* system_;
    Group sprung_;
    Group damped_;
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/massless.ipp>
#endif
