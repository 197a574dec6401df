#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace routh::detail {

/// What a node of an expression does, ordered by its number of operands.
enum class Op : std::uint8_t {
    // clang-format off
    constant, position, velocity, acceleration, time, multiplier, parameter,
    // One operand. `scale` multiplies it by a number, and `rate` is its total time derivative.
    scale, rate, reciprocal, sqrt, cbrt, abs, sign, exp, expm1, log, log1p, erf,
    sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, sech, asinh, acosh, atanh,
    // Two. `quotient` is a/b, but 0 if a is, so that a norm has derivatives at zero.
    add, multiply, quotient, pow, atan2, less, less_equal, equal,
    // Three.
    select,
    // clang-format on
};

constexpr std::size_t operand_count(Op op) {
    if (op <= Op::parameter) {
        return 0;
    }
    if (op == Op::select) {
        return 3;
    }
    return op < Op::add ? 1 : 2;
}

/// Whether the result is constant between jumps.
constexpr bool is_stepwise(Op op) {
    return op == Op::sign || op == Op::less || op == Op::less_equal || op == Op::equal;
}

/// The name of a function that is written as name(arguments).
constexpr const char* function_name(Op op) {
    constexpr std::array names{"sqrt", "cbrt", "abs",  "sign",  "exp",   "expm1", "log",  "log1p",
                               "erf",  "sin",  "cos",  "tan",   "asin",  "acos",  "atan", "sinh",
                               "cosh", "tanh", "sech", "asinh", "acosh", "atanh"};
    if (op >= Op::sqrt && op <= Op::atanh) {
        return names[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::sqrt)];
    }
    if (op == Op::select) {
        return "select";
    }
    return op == Op::pow ? "pow" : "atan2";
}

/// 1 or 0 for a comparison, and NaN if that met one, so that no branch can hide it.
inline double truth(bool holds, double a, double b) {
    return std::isunordered(a, b) ? a + b : static_cast<double>(holds);
}

/// The value of any operation but the leaves, `scale` and `rate`.
inline double apply(Op op, double a, double b, double c) {
    switch (op) {
    case Op::reciprocal: return 1 / a;
    case Op::sqrt: return std::sqrt(a);
    case Op::cbrt: return std::cbrt(a);
    case Op::abs: return std::abs(a);
    case Op::sign: return truth(a > 0, a, 0) - truth(a < 0, a, 0);
    case Op::exp: return std::exp(a);
    case Op::expm1: return std::expm1(a);
    case Op::log: return std::log(a);
    case Op::log1p: return std::log1p(a);
    case Op::erf: return std::erf(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::sech: return 1 / std::cosh(a);
    case Op::asinh: return std::asinh(a);
    case Op::acosh: return std::acosh(a);
    case Op::atanh: return std::atanh(a);
    case Op::add: return a + b;
    case Op::multiply: return a * b;
    case Op::quotient: return a == 0 ? 0 : a / b;
    case Op::pow: return std::pow(a, b);
    case Op::atan2: return std::atan2(a, b);
    case Op::less: return truth(a < b, a, b);
    case Op::less_equal: return truth(a <= b, a, b);
    case Op::equal: return truth(a == b, a, b);
    case Op::select:
        if (std::isnan(a)) {
            return a;
        }
        return a != 0 ? b : c;
    default: return std::numeric_limits<double>::quiet_NaN();
    }
}

} // namespace routh::detail
