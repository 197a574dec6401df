#pragma once

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/sparse/detail/massless.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The generalized-α method in its first-order form (Jansen, Whiting and Hulbert, 2000), for
/// x = (q, v). There the acceleration is needed only as M v', so M is never factorised and may be
/// singular.
class AlphaSteps {
public:
    AlphaSteps(const SparseLagrangian& system, const State<double>& start, double radius)
        : state(start), system_(&system), massless_(system),
          alpha_m_((3 - radius) / (2 + 2 * radius)), alpha_f_(1 / (1 + radius)),
          gamma_(0.5 + alpha_m_ - alpha_f_) {}

    ROUTH_ENGINE
    void step(double from, double to, double h);

    /// The state at a time, with the undamped massless coordinates in static equilibrium. The
    /// force's rate is a one-sided difference toward the `other` time.
    ROUTH_ENGINE
    const State<double>& balanced(double time, double other);

    State<double> state;

private:
    ROUTH_ENGINE
    void factorise(double h);

    /// The force for a step, at t + α_f h. Across breakpoints it is the step's mean, so that a
    /// short pulse keeps its impulse.
    ROUTH_ENGINE
    Eigen::VectorXd force(double from, double to) const;

    const SparseLagrangian* system_;
    MasslessCoordinates massless_;
    State<double> shown_;
    double alpha_m_;
    double alpha_f_;
    double gamma_;
    /// The method's own q' and M v'.
    Eigen::VectorXd rate_;
    Eigen::VectorXd inertia_;
    Eigen::VectorXd ahead_;
    double step_ = 0;
    SparseSolver solve_;
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/alpha_steps.ipp>
#endif
