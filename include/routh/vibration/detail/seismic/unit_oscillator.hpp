#pragma once

#include <routh/core/scalar.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace routh::detail {

/// The closed-form solutions of y'' + 2ζ y' + y = f, in the time τ = ω t, for any ζ ≥ 0.
template <class...>
class UnitOscillator {
public:
    /// The responses from rest at some τ. Each is the integral of the one before.
    struct Responses {
        double impulse_rate = 0;
        double impulse = 0;
        double step = 0;
        double ramp = 0;
    };

    explicit UnitOscillator(double ratio)
        : ratio_(ratio), root_(geometric_mean(1 - ratio, 1 + ratio)) {}

    double ratio() const { return ratio_; }

    /// Half the damped period. It is infinite from critical damping on.
    double half_period() const { return ratio_ < 1 ? std::numbers::pi / root_ : never; }

    /// The usual formulas cancel for a short τ, and for a large ζ, so those have their own.
    Responses responses(double time) const {
        if (time * (1 + 2 * ratio_) <= 1) {
            return series(time);
        }
        Responses at;
        if (ratio_ < 1) {
            const double decay = std::exp(-ratio_ * time);
            at.impulse = decay * sin(root_ * time) / root_;
            at.impulse_rate = decay * cos(root_ * time) - ratio_ * at.impulse;
        } else {
            const double fast = -(ratio_ + root_) * time;
            const double slow = -time / (ratio_ + root_);
            at.impulse = time * std::exp(slow) * phi1(-2 * root_ * time);
            at.impulse_rate = std::exp(fast) - at.impulse / (ratio_ + root_);
            if (ratio_ > 2) {
                at.step = time * (phi1(slow) - phi1(fast)) / (2 * root_);
                at.ramp = time * time * (phi2(slow) - phi2(fast)) / (2 * root_);
                return at;
            }
        }
        at.step = 1 - at.impulse_rate - 2 * ratio_ * at.impulse;
        at.ramp = time - at.impulse - 2 * ratio_ * at.step;
        return at;
    }

    /// The first τ ≥ 0 at which the free motion from this value and rate is zero, or infinity. The
    /// later zeros follow at intervals of `half_period`.
    double first_zero(double value, double rate) const {
        // The motion is e^(−ζτ) (value cos rτ + lead sin(rτ)/r), or the same with cosh and sinh.
        const double lead = (value < 0 ? -1 : 1) * (rate + ratio_ * value);
        if (ratio_ < 1) {
            return std::atan2(abs(value) * root_, -lead) / root_;
        }
        if (!(abs(value) * root_ < -lead)) {
            return never;
        }
        return root_ == 0 ? abs(value) / -lead : std::atanh(abs(value) * root_ / -lead) / root_;
    }

private:
    static constexpr double never = std::numeric_limits<double>::infinity();

    /// (eˣ − 1)/x.
    static double phi1(double x) { return x == 0 ? 1 : std::expm1(x) / x; }

    /// (eˣ − 1 − x)/x².
    static double phi2(double x) {
        if (abs(x) > 0.5) {
            return (phi1(x) - 1) / x;
        }
        double sum = 1;
        for (int k = 16; k > 2; --k) {
            sum = 1 + sum * x / k;
        }
        return sum / 2;
    }

    /// Taylor's series, from the recurrence of the impulse response's derivatives at 0.
    Responses series(double time) const {
        Responses at;
        double before = 0;
        double derivative = 1;
        double power = 1; // τᵏ/k!
        double bound = 1;
        for (int k = 0; bound > epsilon<double>() / 4; ++k) {
            const double next_power = power * time / (k + 1);
            const double step_term = derivative * next_power * time / (k + 2);
            at.impulse_rate += derivative * power;
            at.impulse += derivative * next_power;
            at.step += step_term;
            at.ramp += step_term * time / (k + 3);
            const double next = -2 * ratio_ * derivative - before;
            before = derivative;
            derivative = next;
            power = next_power;
            bound *= time * (1 + 2 * ratio_) / (k + 1);
        }
        return at;
    }

    double ratio_;
    /// r = √|1 − ζ²|.
    double root_;
};

} // namespace routh::detail
