#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

namespace routh::detail {

/// The method `RungeKutta4`, as one of Odeint's plain steppers for x = (q, v). Odeint's own
/// includes uBLAS and Fusion, which would cost every program a fifth of its memory to compile.
template <Real Scalar, int N>
class ClassicalRungeKutta {
public:
    using state_type = PhaseVector<Scalar, N>;
    using time_type = Scalar;
    using stepper_category = boost::numeric::odeint::stepper_tag;

    void adjust_size(const state_type& x) { trial_ = rate_ = sum_ = x; }

    template <class Equations>
    EIGEN_ALWAYS_INLINE void do_step(const Equations& equations, state_type& x, const Scalar& time,
                                     const Scalar& step) {
        const Scalar half = step / 2;
        const Scalar sixth = step / 6;
        const Scalar third = step / 3;
        equations(x, rate_, time);
        advance(x, x, sixth, half);
        equations(trial_, rate_, Scalar(time + half));
        advance(x, sum_, third, half);
        equations(trial_, rate_, Scalar(time + half));
        advance(x, sum_, third, step);
        equations(trial_, rate_, Scalar(time + step));
        for (Index i = 0; i < x.size(); ++i) {
            x[i] = sum_[i] + sixth * rate_[i];
        }
    }

private:
    /// Adds a stage's share to the step's end so far, and places the next stage.
    EIGEN_ALWAYS_INLINE void advance(const state_type& x, const state_type& so_far,
                                     const Scalar& weight, const Scalar& reach) {
        for (Index i = 0; i < x.size(); ++i) {
            sum_[i] = so_far[i] + weight * rate_[i];
            trial_[i] = x[i] + reach * rate_[i];
        }
    }

    state_type trial_;
    state_type rate_;
    state_type sum_;
};

} // namespace routh::detail
