#pragma once
#include <routh/core/detail/stop.hpp>

#include <routh/core/error.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/massless.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

namespace routh {

/// The default method of `simulate` for a `SparseLagrangian`: generalized-α, of second order and
/// stable at any step. It has no error control, so take twenty steps or more in the shortest period
/// that matters. `simulate` throws `Error` if a member is out of range.
struct GeneralizedAlpha {
    /// ρ∞, from 0 to 1: what a step leaves of a mode far too fast for it. At 1 it is the
    /// trapezoidal rule, which keeps the energy.
    double spectral_radius = 0.9;
    /// The longest step, in s. Each interval of the grid is divided evenly.
    double max_step = std::numeric_limits<double>::infinity();
};

namespace detail {

/// The method in its first-order form (Jansen, Whiting and Hulbert, 2000), for x = (q, v). There
/// the acceleration is needed only as M v', so M is never factorised and may be singular.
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

    /// The state at a time, with the massless coordinates in their places. The force's rate is
    /// taken on the side of the `other` time.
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

    /// Across breakpoints it is the step's mean, so that a short pulse keeps its impulse.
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

template <>
struct Driver<GeneralizedAlpha> {
    static constexpr bool is_method = true;

    template <class Observer>
    static void run(const GeneralizedAlpha& method, const SparseLagrangian& system,
                    const State<double>& start, const TimeGrid<double>& grid, Observer& observer) {
        if (!(method.spectral_radius >= 0 && method.spectral_radius <= 1)) {
            fail("spectral_radius is ", method.spectral_radius, "; give 0 to 1");
        }
        if (!(method.max_step > 1e-9 * std::abs(grid.step()))) {
            fail("max_step is ", method.max_step, "; give more than 1e-9 of the grid's spacing");
        }
        AlphaSteps steps(system, start, method.spectral_radius);
        observer(steps.state, grid.first());
        for (std::size_t sample = 1; sample < grid.size(); ++sample) {
            const double from = grid.time(sample - 1);
            const double to = grid.time(sample);
            // Only a last interval that is really shorter needs a second factorisation.
            const bool is_short =
                sample + 1 == grid.size() && std::abs((to - from) / grid.step() - 1) > 1e-9;
            const double span = is_short ? to - from : grid.step();
            const int count = std::max(
                1, static_cast<int>(std::ceil(std::abs(span) / method.max_step * (1 - 1e-12))));
            for (int k = 0; k < count; ++k) {
                steps.step(from + span * k / count,
                           k + 1 == count ? to : from + span * (k + 1) / count, span / count);
            }
            const State<double>& state = steps.balanced(to, to - span / count);
            require_finite_sample(state, to, system.names());
            observer(state, to);
        }
    }

    template <class... Arguments>
    static Flow<double> flow(const Arguments&... /*arguments*/) {
        fail("GeneralizedAlpha does not watch for events; use Adaptive, or simulate a projection, "
             "from truncate_modes");
    }
};

} // namespace detail
} // namespace routh
