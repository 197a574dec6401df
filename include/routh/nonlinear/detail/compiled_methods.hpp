#pragma once

#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/simulation.hpp>
#include <routh/integrate/gauss_legendre.hpp>
#include <routh/integrate/runge_kutta4.hpp>
#include <routh/integrate/stiff.hpp>
#include <routh/nonlinear/lagrangian.hpp>

// routh::compiled holds each of routh's own methods for a `Lagrangian`, of any size.

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template struct Simulation<Lagrangian<>, Adaptive>;
extern template struct Simulation<Lagrangian<>, RungeKutta4>;
extern template struct Simulation<Lagrangian<>, Stiff<>>;
extern template struct Simulation<Lagrangian<>, GaussLegendre<2>>;
extern template struct Simulation<Lagrangian<>, GaussLegendre<4>>;
extern template struct Simulation<Lagrangian<>, GaussLegendre<6>>;
} // namespace routh::detail
#endif
