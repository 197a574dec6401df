#pragma once

#include <routh/expression/detail/operation.hpp>
#include <routh/numerics/sine.hpp>

#include <cmath>

// The running error estimate of `Evaluator`, for a `Tape`.

namespace routh::detail {

/// A value whose rounding error is about ε √variance.
struct NoisyNumber {
    double value = 0;
    double variance = 0;
};

inline NoisyNumber operator+(const NoisyNumber& a, const NoisyNumber& b) {
    const double sum = a.value + b.value;
    return {sum, sum * sum + a.variance + b.variance};
}

inline NoisyNumber operator*(double factor, const NoisyNumber& a) {
    return {factor * a.value, factor * factor * a.variance};
}

inline NoisyNumber operator*(const NoisyNumber& a, const NoisyNumber& b) {
    const double product = a.value * b.value;
    return {product,
            product * product + a.value * a.value * b.variance + b.value * b.value * a.variance};
}

inline SineAndCosine<NoisyNumber> sine_and_cosine(const NoisyNumber& angle) {
    const auto [s, c] = sine_and_cosine(angle.value);
    return {{s, s * s + c * c * angle.variance}, {c, c * c + s * s * angle.variance}};
}

/// The operands' errors are propagated by finite differences, so none may be near a jump.
inline NoisyNumber apply(Op op, const NoisyNumber& a, const NoisyNumber& b, const NoisyNumber& c) {
    constexpr double nudge = 0x1p-44;
    const double value = apply(op, a.value, b.value, c.value);
    if (op == Op::select) {
        return {value, a.value != 0 ? b.variance : c.variance};
    }
    const double first =
        (apply(op, a.value + nudge * std::sqrt(a.variance), b.value, 0) - value) / nudge;
    const double second =
        (apply(op, a.value, b.value + nudge * std::sqrt(b.variance), 0) - value) / nudge;
    return {value, value * value + first * first + second * second};
}

} // namespace routh::detail
