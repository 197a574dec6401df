#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/detail/stepper_fit.hpp>
#include <routh/numerics/split_mix.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Measures by finite differences how the accelerations at one state respond to small changes.
/// `Wrapped` is what Odeint hands to a stepper, and times are the stepper's.
template <class Wrapped, Real Scalar>
class Sensitivity {
public:
    using Numbers = std::vector<Scalar>;

    /// At x = (q, v). The seed chooses the signs of the changes.
    Sensitivity(const Wrapped& wrapped, const Scalar* x, const Scalar& time, std::uint64_t seed)
        : wrapped_(&wrapped), size_(static_cast<std::size_t>(unwrapped(wrapped).size())),
          x_(x, x + 2 * size_), time_(time), seed_(seed), acceleration_(at(x_, time)) {}

    const Numbers& acceleration() const { return acceleration_; }

    /// The size of the change of each acceleration, when each entry of x and the time change by the
    /// given amounts. It is the median of three successive differences, so that a force that
    /// happens to jump there does not count.
    Numbers to(const Numbers& changes, const Scalar& delay) const {
        std::array<Numbers, 3> differences;
        Numbers x = x_;
        Scalar time = time_;
        Numbers last = acceleration_;
        for (Numbers& difference : differences) {
            for (std::size_t j = 0; j < x.size(); ++j) {
                x[j] += split_mix(seed_, j) % 2 == 0 ? changes[j] : Scalar(-changes[j]);
            }
            time += delay;
            difference = std::exchange(last, at(x, time));
            for (std::size_t i = 0; i < size_; ++i) {
                difference[i] = size_of(last[i] - difference[i]);
            }
        }
        auto& [a, b, c] = differences;
        for (std::size_t i = 0; i < size_; ++i) {
            a[i] = std::clamp(c[i], std::min(a[i], b[i]), std::max(a[i], b[i]));
        }
        return a;
    }

    /// The rounding error of each acceleration: that which the last digits of the state and the
    /// time cause, and that of its own terms if the system knows them.
    Numbers to_rounding() const {
        Numbers changes = x_;
        for (Scalar& change : changes) {
            change = epsilon<Scalar>() * abs(change);
        }
        const Scalar now = system_time(*wrapped_, time_);
        Numbers errors = to(changes, epsilon<Scalar>() * std::max<Scalar>(abs(now), abs(time_)));
        using Hints = HintsOf<std::remove_cvref_t<decltype(unwrapped(*wrapped_))>>;
        if constexpr (requires { &Hints::add_rounding; }) {
            Hints::add_rounding(unwrapped(*wrapped_), x_.data(), x_.data() + size_, now,
                                acceleration_.data(), errors.data());
        }
        for (Scalar& error : errors) {
            error = size_of(error);
        }
        return errors;
    }

private:
    /// What is not finite tells nothing.
    static Scalar size_of(const Scalar& change) {
        return is_finite(change) ? Scalar(abs(change)) : Scalar(0);
    }

    /// The accelerations, or NaN where the equations fail, though they hold on the motion.
    Numbers at(const Numbers& x, const Scalar& time) const {
        Numbers result(size_);
        try {
            accelerate(unwrapped(*wrapped_), x.data(), x.data() + size_,
                       system_time(*wrapped_, time), result.data());
        } catch (const SimulationError&) {
            result.assign(size_, std::numeric_limits<Scalar>::quiet_NaN());
        }
        return result;
    }

    const Wrapped* wrapped_;
    std::size_t size_;
    Numbers x_;
    Scalar time_;
    std::uint64_t seed_;
    Numbers acceleration_;
};

} // namespace routh::detail
