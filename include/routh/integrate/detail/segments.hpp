#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// Merges a user's times into an ascending list.
template <Real Scalar>
void add_breakpoints(const std::vector<Scalar>& times, std::vector<Scalar>& breakpoints) {
    for (const Scalar& time : times) {
        require_finite("a breakpoint", time);
        breakpoints.push_back(time);
    }
    std::sort(breakpoints.begin(), breakpoints.end());
}

/// A system's breakpoints in ascending order, which a user's own system may not keep.
template <class System>
std::vector<typename System::Scalar> breakpoints_of(const System& system) {
    std::vector<typename System::Scalar> sorted;
    add_breakpoints<typename System::Scalar>(system.breakpoints(), sorted);
    return sorted;
}

/// A stretch of time, forward or backward, with no breakpoint inside it.
template <Real Scalar>
class Segment {
public:
    /// From `from` to the first of the ascending `breakpoints` on the way to `to`, or to `to`.
    Segment(const Scalar& from, const Scalar& to, const std::vector<Scalar>& breakpoints)
        : end_(to) {
        if (from < to) {
            const auto next = std::upper_bound(breakpoints.begin(), breakpoints.end(), from);
            if (next != breakpoints.end() && *next < to) {
                end_ = *next;
            }
        } else {
            const auto next = std::lower_bound(breakpoints.begin(), breakpoints.end(), from);
            if (next != breakpoints.begin() && *(next - 1) > to) {
                end_ = *(next - 1);
            }
        }
        const Scalar low = std::min(from, end_);
        const Scalar high = std::max(from, end_);
        const Scalar half = (high - low) / 2;
        earliest_ = low + std::min(margin(low, half), half);
        latest_ = high - std::min(margin(high, half), half);
    }

    const Scalar& end() const { return end_; }

    /// The time at which to evaluate forces: a rounding step inside the ends, so that a force is
    /// never called past the end, and one that jumps there is taken from this side of its jump.
    Scalar inside(const Scalar& time) const { return std::min(std::max(time, earliest_), latest_); }

private:
    static Scalar margin(const Scalar& end, const Scalar& half) {
        return epsilon<Scalar>() * (end == 0 ? Scalar(epsilon<Scalar>() * half) : Scalar(abs(end)));
    }

    Scalar end_;
    Scalar earliest_{};
    Scalar latest_{};
};

} // namespace routh::detail
