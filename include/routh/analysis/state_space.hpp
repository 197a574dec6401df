#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/control/output_list.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/plant.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>
#include <string>
#include <vector>

namespace routh {

/// The inputs and outputs of a `Plant`.
struct Ports {
    /// The names of parameters.
    std::vector<std::string> inputs = {};
    /// Expressions of the coordinates, their rates and accelerations, the time, parameters and
    /// multipliers: a list of them and of Eigen vectors, or a function of (q, v, t) or (q, v, t,
    /// lambda) that is recorded as L is. If there are none, the outputs are the states.
    detail::OutputList outputs = {};
    /// A name for each output. By default a coordinate or its rate has its own, and the others are
    /// y0, y1, … by their places.
    std::vector<std::string> output_names = {};
};

namespace detail {

ROUTH_ENGINE
Plant plant_of(const Lagrangian<>& system, const State<double>& state, const Ports& ports,
               const Balance& balance);

} // namespace detail

/// x' = A x + B u and y = C x + D u for small changes from an equilibrium, or from the steady
/// motion q + v t, at the inputs' present values. The derivatives are exact.
///
/// The states are the coordinates of `linearize` and then their rates: (q, v) if there are no
/// constraints. About a steady motion each independent nonholonomic constraint removes a rate.
///
/// Throws as `linearize` does, and `Error` if an input is no parameter or is listed twice, its rate
/// would enter the equations or an output, there is a kink in an input or an output, B, C or D
/// would change with time, or an output needs multipliers that redundant constraints leave open.
template <int N, std::same_as<double> Scalar, int M>
Plant state_space(const Lagrangian<N>& system, const State<Scalar, M>& state,
                  const Ports& ports = {}, const Balance& balance = {}) {
    return detail::plant_of(detail::of_dynamic_size(system), detail::dynamic_state(system, state),
                            ports, balance);
}

/// The same about rest at q.
template <int N, class Derived>
Plant state_space(const Lagrangian<N>& system, const Eigen::MatrixBase<Derived>& q,
                  const Ports& ports = {}, const Balance& balance = {}) {
    return detail::plant_of(detail::of_dynamic_size(system),
                            {detail::checked_vector<double, Eigen::Dynamic>("q", q, system.size()),
                             detail::zeros<double>(system.size())},
                            ports, balance);
}

/// The same from a list of numbers.
template <int N>
Plant state_space(const Lagrangian<N>& system, std::initializer_list<double> q,
                  const Ports& ports = {}, const Balance& balance = {}) {
    return state_space(system, detail::as_vector(q), ports, balance);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/control/state_space.ipp>
#endif

#include <routh/detail/epilogue.hpp>
