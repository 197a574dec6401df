#pragma once

#include <routh/core/scalar.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace routh::detail {

/// A function's value at a point.
template <Real Scalar>
struct Ordinate {
    Scalar x;
    Scalar y;
};

/// Chandrupatla's method (1997): narrows a bracket, whose ends have opposite signs, to the width
/// `resolution`, and returns its ends in ascending order. It takes inverse quadratic interpolation
/// where that is monotonic over the last three points, and bisects elsewhere. The function must
/// never be zero.
template <Real Scalar, class Function>
std::pair<Scalar, Scalar> narrowed_bracket(const Function& function, Ordinate<Scalar> newest,
                                           Ordinate<Scalar> opposite, const Scalar& resolution) {
    // The first point is that of the secant.
    Scalar share = newest.y / (newest.y - opposite.y);
    for (int step = 0; step < 8 * std::numeric_limits<Scalar>::digits; ++step) {
        const Scalar width = abs(opposite.x - newest.x);
        if (!(width > resolution)) {
            break;
        }
        // A step of at least half the resolution brings in the far end, once the near one is there.
        const Scalar margin = resolution / (2 * width);
        share = std::clamp<Scalar>(is_finite(share) ? share : Scalar(0.5), margin, 1 - margin);
        const Scalar x = newest.x + share * (opposite.x - newest.x);
        Ordinate<Scalar> dropped = std::exchange(newest, {x, function(x)});
        if ((newest.y < 0) != (dropped.y < 0)) {
            std::swap(dropped, opposite);
        }
        const auto& [a, fa] = newest;
        const auto& [b, fb] = opposite;
        const auto& [c, fc] = dropped;
        const Scalar run = (a - b) / (c - b);
        const Scalar rise = (fa - fb) / (fc - fb);
        share = Scalar(0.5);
        if (rise * rise < run && (1 - rise) * (1 - rise) < 1 - run) {
            share = fa / (fb - fa) * (fc / (fb - fc)) +
                    (c - a) / (b - a) * (fa / (fc - fa)) * (fb / (fc - fb));
        }
    }
    return std::minmax(newest.x, opposite.x);
}

} // namespace routh::detail
