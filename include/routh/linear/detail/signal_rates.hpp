#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/exact/signal_fit.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The derivatives of any signal, from a Chebyshev interpolant over the longest window on one side
/// of a time that it fits to rounding. At a breakpoint they are those just after it, and at the end
/// of the grid those just before. The signal is never read outside the grid.
template <Real Scalar>
class SignalRates {
public:
    /// The `breakpoints` are ascending.
    SignalRates(std::function<Scalar(const Scalar&)> signal, std::vector<Scalar> breakpoints,
                const TimeGrid<Scalar>& grid)
        : forcing_(forcing_of(Dense<Scalar>(), std::move(signal))),
          fit_({forcing_}, 2, rounding<Scalar>()), breakpoints_(std::move(breakpoints)),
          first_(grid.first()),
          last_(grid.size() > 1 ? grid.last() : Scalar(grid.first() + grid.step())),
          step_(abs(grid.step())) {
        // This shows the fit the signal's size, by which it judges rounding.
        fit_.fit(first_, last_ - first_, Segment<Scalar>(first_, last_, {}));
    }

    /// The signal and its next `count` − 1 derivatives.
    Column<Scalar> at(Scalar time, Index count) {
        // Samples of a load and of the motion often differ only by the rounding of the time.
        const Scalar blur = 4 * epsilon<Scalar>() * (abs(first_) + abs(time));
        const bool is_last = abs(last_ - time) <= blur;
        const auto nearest =
            std::lower_bound(breakpoints_.begin(), breakpoints_.end(), time - blur);
        const bool is_breakpoint = nearest != breakpoints_.end() && *nearest <= time + blur;
        time = is_breakpoint ? *nearest : time;
        Segment<Scalar> side(time, is_last ? first_ : last_, breakpoints_);

        Column<Scalar> rates = zeros<Scalar>(count);
        forcing_.signals(side.inside(time), rates.data());
        if (count == 1) {
            return rates;
        }
        Scalar length = window(time, side);
        if (!is_last && !is_breakpoint && 8 * abs(length) < abs(time - first_)) {
            const Segment<Scalar> before(time, first_, breakpoints_);
            if (const Scalar other = window(time, before); abs(other) > 8 * abs(length)) {
                side = before;
                length = other;
            }
        }
        if (length == 0) {
            fail("the rate of a signal is needed at t = ", time,
                 ", where it is noisy or not smooth; give it as a SampledSignal");
        }
        fit_.fit(time, length, side);
        Scalar scale = 1;
        for (Index k = 1; k < std::min<Index>(count, fit_.degree()); ++k) {
            scale *= static_cast<Scalar>(k) / length;
            rates[k] = scale * fit_.coefficients()(1, k);
        }
        return rates;
    }

private:
    /// The signed length of a window from `time` into a segment, or 0 if none fits. The longer it
    /// is, the less rounding is magnified.
    Scalar window(const Scalar& time, const Segment<Scalar>& side) {
        constexpr int most_halvings = 24;
        const Scalar room = side.end() - time;
        Scalar length = abs(room) <= step_ ? room : Scalar(room < 0 ? -step_ : step_);
        const auto fits = [&](const Scalar& span) { return fit_.fit(time, span, side) == 0; };
        int halvings = 0;
        for (; length != 0 && !fits(length); ++halvings) {
            length = halvings < most_halvings ? Scalar(length / 2) : Scalar(0);
        }
        while (halvings == 0 && length != 0 && 4 * abs(length) <= abs(room) && fits(4 * length)) {
            length *= 4;
        }
        return length;
    }

    Forcing<Scalar> forcing_;
    SignalFit<Scalar> fit_;
    std::vector<Scalar> breakpoints_;
    Scalar first_;
    Scalar last_;
    Scalar step_;
};

} // namespace routh::detail
