#pragma once


#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace routh {

/// A function of (q, v, t) that takes Eigen vectors of `double` and a `double`.
template <class Function, int N>
concept Numeric = std::copy_constructible<Function> && std::invocable < const Function&,
        const Eigen::Vector<double, N>
&, const Eigen::Vector<double, N>&, double > ;

} // namespace routh
