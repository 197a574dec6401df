#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>

namespace routh {

/// Evenly spaced values of a parameter, in its own unit, rising or falling. Functions that take one
/// throw `Error` unless the ends are finite and differ, and there are 1 to 1,000,000 steps.
struct ParameterRange {
    double from;
    double to;
    int steps = 100;

    /// The value after some steps, which need not be whole.
    double at(double step) const { return step == steps ? to : from + (to - from) * step / steps; }
};

namespace detail {

inline void require_range(const ParameterRange& range) {
    require_finite("range.from", range.from);
    require_finite("range.to", range.to);
    require_finite("the range's width", range.to - range.from);
    if (range.from == range.to) {
        fail("the range begins and ends at ", range.to, "; give two different values");
    }
    if (range.steps < 1 || range.steps > 1'000'000) {
        fail("range.steps is ", range.steps, "; give 1 to 1000000");
    }
}

} // namespace detail
} // namespace routh

#include <routh/detail/epilogue.hpp>
