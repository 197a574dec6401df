#pragma once

#include <routh/sparse/detail/alpha_steps.hpp>

#include <cmath>

namespace routh::detail {

ROUTH_ENGINE
void AlphaSteps::step(double from, double to, double h) {
    if (h != step_) {
        factorise(h);
    }
    const SparseMatrices& matrices = SparseAccess::matrices(*system_);
    if (inertia_.size() == 0) {
        const Eigen::VectorXd first = system_->force(Segment<double>(from, to, {}).inside(from));
        state = balanced(from, to);
        massless_.drag(state, first);
        rate_ = state.v;
        inertia_ = first - *matrices.position_terms * state.q - *matrices.velocity_terms * state.v;
    }
    // By rows a product is faster, and each matrix is its own transpose, or the negative of it.
    const double lag = h * gamma_ / alpha_m_;
    ahead_ = state.q + alpha_f_ * (h * rate_ + lag * (state.v - rate_));
    Eigen::VectorXd load = force(from, to) - (1 - alpha_m_ / gamma_) * inertia_;
    load.noalias() -= system_->stiffness().transpose() * ahead_;
    if (system_->depends_on_velocity()) {
        load.noalias() -= system_->damping().transpose() * state.v;
    }
    if (!matrices.is_symmetric()) {
        load.noalias() += system_->circulatory().transpose() * ahead_;
        load.noalias() += system_->gyroscopic().transpose() * state.v;
    }
    // Δv/h.
    const Eigen::VectorXd change = solve_(load);
    state.q += (ahead_ - state.q) / alpha_f_ + lag * alpha_f_ * h * change;
    rate_ += (state.v + alpha_f_ * h * change - rate_) / alpha_m_;
    state.v += h * change;
    ahead_.noalias() = system_->mass().transpose() * change;
    inertia_ += (ahead_ - inertia_) / gamma_;
}

ROUTH_ENGINE
const State<double>& AlphaSteps::balanced(double time, double other) {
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

ROUTH_ENGINE
void AlphaSteps::factorise(double h) {
    const double by_velocity = alpha_f_ * h;
    const double by_position = by_velocity * by_velocity * gamma_ / alpha_m_;
    solve_ = nullptr;
    solve_ = SparseAccess::matrices(*system_).solver_of(
        alpha_m_ / gamma_ * system_->mass() + by_velocity * system_->damping() +
            by_position * system_->stiffness(),
        by_velocity * system_->gyroscopic() + by_position * system_->circulatory());
    if (!solve_) {
        fail("a step of ", h,
             " s cannot be solved: a motion grows too fast for it, or has neither mass, "
             "damping nor stiffness; shorten the step, or hold that motion");
    }
    step_ = h;
}

ROUTH_ENGINE
Eigen::VectorXd AlphaSteps::force(double from, double to) const {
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

} // namespace routh::detail
