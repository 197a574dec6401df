#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>

#include <Eigen/Core>

#include <vector>

// The arguments and results of a user's function while it is recorded.

namespace routh::detail {

inline Eigen::VectorX<Expr> multiplier_variables(Index count) {
    Eigen::VectorX<Expr> multipliers(count);
    for (Index i = 0; i < count; ++i) {
        multipliers[i] = variable(Op::multiplier, i);
    }
    return multipliers;
}

/// The arguments with which a user's function is recorded.
template <int N>
struct Variables {
    explicit Variables(Index size) {
        if (size < 1 || (N != Eigen::Dynamic && size != N)) {
            fail("size is ", size, "; give the number of coordinates");
        }
        q.resize(size);
        v.resize(size);
        for (Index i = 0; i < size; ++i) {
            q[i] = variable(Op::position, i);
            v[i] = variable(Op::velocity, i);
        }
    }

    Eigen::Vector<Expr, N> q;
    Eigen::Vector<Expr, N> v;
    Expr t = variable(Op::time);
};

/// The entries of a number or an Eigen vector, of `Expr` or `double`.
template <class Value>
std::vector<Expr> as_expressions(const Value& value) {
    if constexpr (requires { value.eval(); }) {
        const auto& plain = value.eval();
        return {plain.data(), plain.data() + plain.size()};
    } else {
        return {Expr(value)};
    }
}

template <class Value>
Expr as_expression(const char* name, const Value& value) {
    const std::vector<Expr> entries = as_expressions(value);
    if (entries.size() != 1) {
        fail(name, " has ", entries.size(), " entries; return one number");
    }
    return entries[0];
}

} // namespace routh::detail
