#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <concepts>

namespace routh {

/// A function of (q, v, t) that takes Eigen vectors of `double` and a `double`.
template <class Function, int N>
concept Numeric = std::copy_constructible<Function> && std::invocable < const Function&,
        const Eigen::Vector<double, N>
&, const Eigen::Vector<double, N>&, double > ;

} // namespace routh

#include <routh/detail/epilogue.hpp>
