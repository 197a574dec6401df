#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/operation.hpp>

#include <Eigen/Core>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace routh {
namespace detail {

struct Term;
struct ExprAccess;

} // namespace detail

/// A real number that remembers how it was computed from coordinates, rates, time and parameters.
///
/// It is an immutable value that owns what it refers to: it cannot dangle, belongs to no recording
/// in particular, and may be shared between threads. It mixes with `double`, also inside Eigen's
/// vectors and matrices. Its value is not known while it is recorded, so `if` cannot test it; use
/// `select`.
class Expr {
public:
    /// A constant.
    Expr(double value = 0) : value_(value) {}

    // Inlined, the counting of references would be most of the code of a model.
    EIGEN_DONT_INLINE Expr(const Expr&) = default;
    Expr(Expr&&) noexcept = default;
    EIGEN_DONT_INLINE Expr& operator=(const Expr&) = default;
    EIGEN_DONT_INLINE Expr& operator=(Expr&&) noexcept = default;
    EIGEN_DONT_INLINE ~Expr() = default;

    /// The number, if this is a constant.
    std::optional<double> constant() const {
        return term_ ? std::nullopt : std::optional<double>(value_);
    }

private:
    friend struct detail::ExprAccess;
    friend struct detail::Term;

    std::shared_ptr<detail::Term> term_;
    double value_;
};

namespace detail {

struct Term {
    Term(Op kind, std::array<Expr, 3> parts) : op(kind), operands(std::move(parts)) {}
    Term(const Term&) = delete;
    Term& operator=(const Term&) = delete;

    /// Frees by a loop, since recursion would overflow the stack on a sum of very many terms.
    ROUTH_DECL ~Term();

    Op op;
    std::array<Expr, 3> operands;
    /// Of a coordinate, its rate, a multiplier or a `marker`.
    std::size_t index = 0;
    /// Of a parameter, whose first operand is its value, a `Mechanism`'s coordinate or a `marker`.
    std::string name;
};

struct ExprAccess {
    static const Term* term(const Expr& expr) { return expr.term_.get(); }

    ROUTH_ENGINE
    static Expr make(Op op, const std::array<Expr, 3>& operands, std::size_t index = 0,
                     const std::string& name = {});
};

ROUTH_ENGINE
Expr variable(Op kind, Index index = 0);

ROUTH_ENGINE
Expr operation(Op op, const Expr& a, const Expr& b = {}, const Expr& c = {});

} // namespace detail

/// A named number. A system that uses it prints its name, can differentiate by it, and takes
/// another value by `with_parameter`. Throws `Error` if the name is empty or the value not finite.
ROUTH_DECL Expr parameter(const std::string& name, double value);

/// The total time derivative Σ ∂x/∂q v + ∂x/∂t of a function of q and t. Building a system throws
/// `Error` if x depends on v.
inline Expr rate(const Expr& x) {
    return x.constant() ? Expr(0) : detail::operation(detail::Op::rate, x);
}

inline Expr operator+(const Expr& a, const Expr& b) {
    return detail::operation(detail::Op::add, a, b);
}
inline Expr operator*(const Expr& a, const Expr& b) {
    return detail::operation(detail::Op::multiply, a, b);
}
inline Expr operator+(const Expr& a) {
    return a;
}
inline Expr operator-(const Expr& a) {
    return -1 * a;
}
inline Expr operator-(const Expr& a, const Expr& b) {
    return a + -b;
}

inline Expr operator/(const Expr& a, const Expr& b) {
    if (a.constant() && b.constant()) {
        return *a.constant() / *b.constant();
    }
    return a * detail::operation(detail::Op::reciprocal, b);
}

inline Expr& operator+=(Expr& a, const Expr& b) {
    return a = a + b;
}
inline Expr& operator-=(Expr& a, const Expr& b) {
    return a = a - b;
}
inline Expr& operator*=(Expr& a, const Expr& b) {
    return a = a * b;
}
inline Expr& operator/=(Expr& a, const Expr& b) {
    return a = a / b;
}

/// A comparison of expressions, for `select`. Conditions combine by `&&`, `||` and `!`.
class Condition {
public:
    /// From an expression that is 1 where the condition holds, and 0 elsewhere.
    explicit Condition(Expr indicator) : indicator_(std::move(indicator)) {}

    /// 1 where the condition holds, and 0 elsewhere.
    const Expr& indicator() const { return indicator_; }

    /// Does not compile.
    template <std::same_as<bool> Bool>
    operator Bool() const {
        static_assert(
            !std::is_same_v<Bool, bool>,
            "routh: an Expr has no value yet, so if, ?: and std::max cannot test it; use "
            "routh::select(condition, a, b), max(a, b), or x / x.norm() for normalized()");
        return false;
    }

private:
    Expr indicator_;
};

inline Condition operator!(const Condition& a) {
    return Condition(1 - a.indicator());
}
inline Condition operator&&(const Condition& a, const Condition& b) {
    return Condition(a.indicator() * b.indicator());
}
inline Condition operator||(const Condition& a, const Condition& b) {
    return !(!a && !b);
}

inline Condition operator<(const Expr& a, const Expr& b) {
    return Condition(detail::operation(detail::Op::less, a, b));
}
inline Condition operator<=(const Expr& a, const Expr& b) {
    return Condition(detail::operation(detail::Op::less_equal, a, b));
}
inline Condition operator==(const Expr& a, const Expr& b) {
    return Condition(detail::operation(detail::Op::equal, a, b));
}
inline Condition operator>(const Expr& a, const Expr& b) {
    return b < a;
}
inline Condition operator>=(const Expr& a, const Expr& b) {
    return b <= a;
}
inline Condition operator!=(const Expr& a, const Expr& b) {
    return !(a == b);
}

/// `when` where the condition holds, and `otherwise` elsewhere. The branch not taken may be NaN
/// there, and so may its derivatives.
inline Expr select(const Condition& condition, const Expr& when, const Expr& otherwise) {
    return detail::operation(detail::Op::select, condition.indicator(), when, otherwise);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/expr.ipp>
#endif

#include <routh/detail/epilogue.hpp>
