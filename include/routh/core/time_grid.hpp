#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace routh {
namespace detail {

template <class T>
using AsReal = std::conditional_t<std::is_integral_v<T>, double, T>;

/// The type of a grid made from three numbers: their common type, and `double` for integers.
template <class... Numbers>
using GridScalar = AsReal<std::common_type_t<Numbers...>>;

template <Real Scalar>
void require_distinct_times(const Scalar& first, const Scalar& last, const Scalar& spacing) {
    constexpr double most_samples =
        std::min(1e15, static_cast<double>(std::numeric_limits<std::size_t>::max()) / 2);
    const Scalar reach = std::max<Scalar>(abs(first), abs(last));
    if (first != last && (abs(spacing) < 2 * epsilon<Scalar>() * reach ||
                          !(abs(last - first) / abs(spacing) <= most_samples))) {
        fail("the time grid's spacing ", abs(spacing), " is too small to count the samples from ",
             first, " to ", last, " and tell them apart; use a larger step or a shorter duration");
    }
}

/// A span within rounding of a whole number of spacings counts as that number.
template <Real Scalar>
std::size_t count_intervals(const Scalar& first, const Scalar& last, const Scalar& spacing) {
    if (first == last) {
        return 0;
    }
    const Scalar ratio = (last - first) / spacing;
    const Scalar nearest = round(ratio);
    const Scalar slack = 2 * epsilon<Scalar>() * (abs(first) + abs(last)) / abs(spacing) + 1e-9F;
    const Scalar count = abs(ratio - nearest) <= slack ? nearest : Scalar(ceil(ratio));
    return std::max<std::size_t>(1, static_cast<std::size_t>(count));
}

} // namespace detail

/// The instants at which a motion is sampled: t_i = first ± i·spacing, then `last` itself, in s.
/// Where the spacing does not divide the span, the final interval is the shorter one. The grid
/// runs backward if last < first. It stores no samples, so it may have billions.
template <Real Scalar = double>
class TimeGrid {
public:
    /// A backward grid takes its spacing with either sign. Throws `Error` if a number is not
    /// finite, or the spacing is zero, negative on a forward grid, or lost in rounding.
    template <std::convertible_to<Scalar> First, std::convertible_to<Scalar> Last,
              std::convertible_to<Scalar> Spacing>
    TimeGrid(const First& first, const Last& last, const Spacing& spacing)
        : first_(static_cast<Scalar>(first)), last_(static_cast<Scalar>(last)),
          step_(static_cast<Scalar>(spacing)) {
        detail::require_finite("the time grid's first time", first_);
        detail::require_finite("the time grid's last time", last_);
        detail::require_finite("the time grid's spacing", step_);
        if (step_ == 0 || (step_ < 0 && first_ < last_)) {
            detail::fail("the time grid's spacing is ", step_, "; give a positive step");
        }
        if (last_ < first_ && step_ > 0) {
            step_ = -step_;
        }
        detail::require_distinct_times(first_, last_, step_);
        intervals_ = detail::count_intervals(first_, last_, step_);
    }

    /// The same samples in another precision. Throws `Error` if that cannot hold them, or tell them
    /// apart.
    template <Real Other>
    explicit TimeGrid(const TimeGrid<Other>& other)
        : first_(static_cast<Scalar>(other.first())), last_(static_cast<Scalar>(other.last())),
          step_(static_cast<Scalar>(other.step())), intervals_(other.size() - 1) {
        detail::require_finite("the time grid's span in the system's scalar",
                               Scalar(last_ - first_));
        detail::require_distinct_times(first_, last_, step_);
    }

    /// The number of samples, both ends included.
    std::size_t size() const { return intervals_ + 1; }
    /// The first time.
    Scalar first() const { return first_; }
    /// The last time.
    Scalar last() const { return last_; }
    /// The spacing with the sign of the direction of travel.
    Scalar step() const { return step_; }

    /// The time of a sample, by one multiplication. Throws `Error` unless index < size().
    Scalar time(std::size_t index) const {
        if (index > intervals_) {
            detail::fail("sample ", index, " is past the time grid's end; use 0 to ", intervals_);
        }
        return index == intervals_ ? last_ : Scalar(first_ + static_cast<Scalar>(index) * step_);
    }

    bool operator==(const TimeGrid&) const = default;

private:
    Scalar first_;
    Scalar last_;
    Scalar step_;
    std::size_t intervals_ = 0;
};

namespace detail {

/// The time that has passed since a grid's first, which grows on a backward grid too.
template <Real Scalar>
Scalar elapsed_at(const TimeGrid<Scalar>& grid, const Scalar& time) {
    return abs(time - grid.first());
}

/// The inverse of `elapsed_at`. It is never past the grid's end.
template <Real Scalar>
Scalar time_at(const TimeGrid<Scalar>& grid, const Scalar& elapsed) {
    return grid.step() > 0 ? std::min<Scalar>(grid.first() + elapsed, grid.last())
                           : std::max<Scalar>(grid.first() - elapsed, grid.last());
}

} // namespace detail

template <class First, class Last, class Spacing>
TimeGrid(First, Last, Spacing) -> TimeGrid<detail::GridScalar<First, Last, Spacing>>;

} // namespace routh

#include <routh/detail/epilogue.hpp>
