#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/detail/link_check.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>

namespace routh {

/// A floating-point type: `float`, `double`, `long double` or one from Boost.Multiprecision.
template <class T>
concept Real = std::numeric_limits<T>::is_specialized && !std::numeric_limits<T>::is_integer;

namespace detail {

using Eigen::Index;

// Unqualified calls in routh::detail find these for built-in types, and others' by ADL.
using std::abs;
using std::acos;
using std::ceil;
using std::cos;
using std::cosh;
using std::hypot;
using std::round;
using std::sin;
using std::sinh;
using std::sqrt;

template <Real Scalar>
Scalar epsilon() {
    return std::numeric_limits<Scalar>::epsilon();
}

/// The relative error that a handful of operations may leave: 1.2e-14 for `double`. `float` has no
/// digits to spare for such a margin, and gets 5e-7.
template <Real Scalar>
Scalar rounding() {
    constexpr int digits = std::numeric_limits<Scalar>::digits;
    return epsilon<Scalar>() * (digits < 32 ? 4 : std::min(digits, 64));
}

template <Real Scalar>
Scalar pi() {
    return acos(Scalar(-1));
}

template <Real Scalar>
bool is_finite(const Scalar& value) {
    return abs(value) <= (std::numeric_limits<Scalar>::max)();
}

/// √|a b|, even where the product would overflow.
template <Real Scalar>
Scalar geometric_mean(const Scalar& a, const Scalar& b) {
    return sqrt(abs(a)) * sqrt(abs(b));
}

/// Whether `sum` is only the rounding left by terms whose sizes add up to `magnitude`. Comparing
/// a number with its own terms, never with other entries, is what keeps results free of units.
template <Real Scalar>
bool is_rounding(const Scalar& sum, const Scalar& magnitude) {
    return abs(sum) <= rounding<Scalar>() * magnitude;
}

/// `sum`, or exactly zero where its terms have cancelled to rounding.
template <Real Scalar>
Scalar unless_rounding(const Scalar& sum, const Scalar& magnitude) {
    return is_rounding(sum, magnitude) && is_finite(sum) ? Scalar(0) : sum;
}

/// Whether `candidate` beats `best` by more than rounding could explain, so that a search for the
/// largest of several equal numbers picks the first one in any units and on any machine.
template <Real Scalar>
bool clearly_larger(const Scalar& candidate, const Scalar& best) {
    return candidate > best + best / 1024;
}

/// Compile-time length of (q, v) for N coordinates.
constexpr int twice(int size) {
    return size == Eigen::Dynamic ? Eigen::Dynamic : 2 * size;
}

} // namespace detail
} // namespace routh

#include <routh/detail/epilogue.hpp>
