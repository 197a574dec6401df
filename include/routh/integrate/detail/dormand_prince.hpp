#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/error_control.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/integrate/stepping.hpp>
#include <routh/numerics/error_norm.hpp>

#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace routh::detail {

/// The coefficients of Dormand and Prince's pair 5(4) and of its continuous extension (Hairer,
/// Nørsett and Wanner, Solving Ordinary Differential Equations I, II.5 and II.6).
template <Real Scalar>
struct DormandPrinceTableau {
    static Scalar over(long long numerator, long long denominator) {
        return static_cast<Scalar>(numerator) / static_cast<Scalar>(denominator);
    }

    using Weights = std::array<Scalar, 7>;
    /// Stage i + 1 is taken at t + c_i h and x + h Σ a_ij k_j. The last is at the step's end.
    std::array<Scalar, 6> c{over(1, 5), over(3, 10), over(4, 5), over(8, 9), 1, 1};
    // clang-format off
    std::array<Weights, 6> a{{
        {over(1, 5)},
        {over(3, 40), over(9, 40)},
        {over(44, 45), over(-56, 15), over(32, 9)},
        {over(19372, 6561), over(-25360, 2187), over(64448, 6561), over(-212, 729)},
        {over(9017, 3168), over(-355, 33), over(46732, 5247), over(49, 176), over(-5103, 18656)},
        {over(35, 384), 0, over(500, 1113), over(125, 192), over(-2187, 6784), over(11, 84)}}};
    /// The weights of order 5 less those of order 4.
    Weights error{over(71, 57600), 0, over(-71, 16695), over(71, 1920), over(-17253, 339200),
                  over(22, 525), over(-1, 40)};
    /// What the continuous extension adds to Hermite's cubic is θ²(1 − θ)² h Σ dense_j k_j.
    Weights dense{over(-12715105075, 11282082432), 0, over(87487479700, 32700410799),
                  over(-10690763975, 1880347072), over(701980252875, 199316789632),
                  over(-1453857185, 822651844), over(69997945, 29380423)};
    // clang-format on
};

/// The continuous extension of one entry at a part θ of a step, from its values and its derivatives
/// by θ at both ends, and h Σ dense_j k_j.
template <Real Scalar>
Scalar dormand_prince_extension(const Scalar& part, const Scalar& start, const Scalar& end,
                                const Scalar& start_slope, const Scalar& end_slope,
                                const Scalar& quartic) {
    const Scalar rest = 1 - part;
    const Scalar change = end - start;
    const Scalar bend = start_slope - change;
    const Scalar twist = change - end_slope - bend;
    return start + part * (change + rest * (bend + part * (twist + rest * quartic)));
}

/// How `Adaptive` judges its steps and chooses their lengths.
template <Real Scalar>
struct DormandPrinceControl {
    /// Throws `Error` if the tolerance is bad.
    static ErrorControl<Scalar> of(const Adaptive& method) {
        const Scalar tolerance =
            method.tolerance ? static_cast<Scalar>(*method.tolerance)
                             : std::max<Scalar>(static_cast<Scalar>(1e-10), 10 * epsilon<Scalar>());
        require_positive("tolerance", tolerance);
        if (tolerance < epsilon<Scalar>()) {
            fail("tolerance is ", tolerance, ", below the rounding of the scalar type; give ",
                 epsilon<Scalar>(), " or more, or use a wider type");
        }
        // A little above the sum of the error weights' sizes, which is 0.16.
        constexpr float noise_gain = 0.25F;
        return {tolerance, 5, noise_gain};
    }

    /// The factor by which to change a step that had this error, relative to what is allowed.
    static Scalar factor(const Scalar& error) {
        using std::pow;
        if (error > 1) {
            return std::max<Scalar>(Scalar(9) / 10 * pow(error, Scalar(-1) / 3), Scalar(1) / 5);
        }
        if (2 * error < 1) {
            return Scalar(9) / 10 * pow(std::max<Scalar>(error, Scalar(1) / 3125), Scalar(-1) / 5);
        }
        return 1;
    }

    /// The change of a velocity that a unit of acceleration makes in some time.
    static constexpr auto gain = [](std::size_t /*coordinate*/, const Scalar& duration) {
        return duration;
    };
};

/// The method `Adaptive`, as one of Odeint's dense-output steppers for x = (q, v). Odeint's own
/// includes uBLAS, which would cost every linear program a quarter of its time to compile.
template <Real Scalar, int N>
class DormandPrince {
public:
    using state_type = PhaseVector<Scalar, N>;
    using time_type = Scalar;
    using stepper_category = odeint::dense_output_stepper_tag;

    DormandPrince(const Adaptive& method, const State<Scalar, N>& start)
        : control_(Control::of(method)), x_(to_stepper_state<state_type>(start)), before_(x_),
          trial_(x_), error_(x_), k_{x_, x_, x_, x_, x_, x_, x_} {}

    void initialize(const state_type& x, const Scalar& time, const Scalar& step) {
        x_ = x;
        time_ = time;
        step_ = step;
        has_end_rate_ = false;
    }

    /// Takes one step, which is shortened until it passes the error test. Returns without advancing
    /// if the step falls below the rounding of the time.
    template <class Equations>
    void do_step(const Equations& equations) {
        if (has_end_rate_) {
            k_.front() = k_.back();
        } else {
            equations(x_, k_.front(), time_);
        }
        has_end_rate_ = false;
        Scalar error = try_step(equations);
        while (error > 1) {
            step_ *= Control::factor(error);
            if (!(time_ + step_ > time_)) {
                return;
            }
            error = try_step(equations);
        }
        before_ = x_;
        x_ = trial_;
        began_ = time_;
        time_ += step_;
        has_end_rate_ = true;
        step_ *= Control::factor(error);
    }

    /// x at a time within the last step, to order 4.
    void calc_state(const Scalar& time, state_type& x) const {
        const Scalar h = time_ - began_;
        const Scalar part = (time - began_) / h;
        for (Index i = 0; i < x.size(); ++i) {
            x[i] = dormand_prince_extension<Scalar>(part, before_[i], x_[i], h * k_.front()[i],
                                                    h * k_.back()[i],
                                                    h * weighted<7>(tableau_.dense, i));
        }
    }

    const state_type& current_state() const { return x_; }
    const Scalar& current_time() const { return time_; }
    const Scalar& current_time_step() const { return step_; }

private:
    friend ControlAccess;
    using Control = DormandPrinceControl<Scalar>;

    /// Entry i of Σ weights_j k_j, over the first `Count` stages.
    template <std::size_t Count>
    Scalar weighted(const std::array<Scalar, 7>& weights, Index i) const {
        Scalar sum = weights[0] * k_[0][i];
        for (std::size_t j = 1; j < Count; ++j) {
            sum += weights[j] * k_[j][i];
        }
        return sum;
    }

    template <std::size_t Stage = 1, class Equations>
    void take_stages(const Equations& equations) {
        for (Index i = 0; i < x_.size(); ++i) {
            trial_[i] = x_[i] + step_ * weighted<Stage>(tableau_.a[Stage - 1], i);
        }
        equations(trial_, k_[Stage], Scalar(time_ + tableau_.c[Stage - 1] * step_));
        if constexpr (Stage < 6) {
            take_stages<Stage + 1>(equations);
        }
    }

    /// Leaves the step's end in `trial_`, and returns its error estimate relative to the tolerance.
    template <class Equations>
    Scalar try_step(const Equations& equations) {
        take_stages(equations);
        for (Index i = 0; i < x_.size(); ++i) {
            error_[i] = step_ * weighted<7>(tableau_.error, i);
        }
        return control_(
            equations,
            {x_.data(), k_[0].data() + x_.size() / 2, trial_.data(), error_.data(), time_, step_},
            Control::gain);
    }

    DormandPrinceTableau<Scalar> tableau_;
    ErrorControl<Scalar> control_;
    /// The end of the last step, and its start.
    state_type x_;
    state_type before_;
    state_type trial_;
    state_type error_;
    /// x' at each stage.
    std::array<state_type, 7> k_;
    Scalar time_ = 0;
    Scalar began_ = 0;
    Scalar step_ = 0;
    /// Whether the last stage is x' at `x_`, and so the next step's first (first same as last).
    bool has_end_rate_ = false;
};

} // namespace routh::detail
