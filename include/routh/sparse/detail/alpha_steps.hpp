#pragma once

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/sparse/detail/massless.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <cmath>
#include <optional>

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

    void step(double from, double to, double h) {
        if (h != step_) {
            factorise(h);
        }
        if (inertia_.size() == 0) {
            const Eigen::VectorXd first =
                system_->force(Segment<double>(from, to, {}).inside(from));
            state = balanced(from, to);
            massless_.drag(state, first);
            rate_ = state.v;
            inertia_ = first - system_->stiffness() * state.q - system_->damping() * state.v;
        }
        // All three matrices are symmetric, and by rows a product is faster.
        const double lag = h * gamma_ / alpha_m_;
        ahead_ = state.q + alpha_f_ * (h * rate_ + lag * (state.v - rate_));
        Eigen::VectorXd load = force(from, to) - (1 - alpha_m_ / gamma_) * inertia_;
        load.noalias() -= system_->stiffness().transpose() * ahead_;
        if (system_->depends_on_velocity()) {
            load.noalias() -= system_->damping().transpose() * state.v;
        }
        // Δv/h.
        const Eigen::VectorXd change = factor_->solve(load);
        state.q += (ahead_ - state.q) / alpha_f_ + lag * alpha_f_ * h * change;
        rate_ += (state.v + alpha_f_ * h * change - rate_) / alpha_m_;
        state.v += h * change;
        ahead_.noalias() = system_->mass().transpose() * change;
        inertia_ += (ahead_ - inertia_) / gamma_;
    }

    /// The state at a time, with the undamped massless coordinates in static equilibrium. The
    /// force's rate is a one-sided difference toward the `other` time.
    const State<double>& balanced(double time, double other) {
        if (!massless_.follow()) {
            return state;
        }
        const Segment<double> near(time, other, system_->breakpoints());
        const double own = near.inside(time);
        const double beside = near.inside(time + 1e-3 * (near.end() - time));
        const Eigen::VectorXd now = system_->force(own);
        shown_ = state;
        massless_.place(shown_, now,
                        (system_->force(beside) - now) / (beside == own ? 1 : beside - own));
        return shown_;
    }

    State<double> state;

private:
    void factorise(double h) {
        factor_.reset();
        factor_ = SparseAccess::matrices(*system_).factorise(
            alpha_m_ / gamma_ * system_->mass() + alpha_f_ * h * system_->damping() +
            std::pow(alpha_f_ * h, 2) * gamma_ / alpha_m_ * system_->stiffness());
        if (!factor_) {
            fail("a step of ", h,
                 " s cannot be solved: a motion grows too fast for it, or has neither mass, "
                 "damping nor stiffness; shorten the step, or hold that motion");
        }
        step_ = h;
    }

    /// The force for a step, at t + α_f h. Across breakpoints it is the step's mean, so that a
    /// short pulse keeps its impulse.
    Eigen::VectorXd force(double from, double to) const {
        const double blur = 1e-9 * (to - from);
        if (Segment<double>(from + blur, to - blur, system_->breakpoints()).end() == to - blur) {
            return system_->force(
                Segment<double>(from + blur, to - blur, {}).inside(from + alpha_f_ * (to - from)));
        }
        Eigen::VectorXd mean = Eigen::VectorXd::Zero(system_->size());
        for (double time = from; time != to;) {
            const double end = Segment<double>(time, to, system_->breakpoints()).end();
            mean += (end - time) / (to - from) * system_->force((time + end) / 2);
            time = end;
        }
        return mean;
    }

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
    std::optional<Cholesky> factor_;
};

} // namespace routh::detail
