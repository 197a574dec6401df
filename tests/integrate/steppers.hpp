#pragma once

#include "support/checks.hpp"

#include <boost/numeric/odeint.hpp>

#include <utility>

namespace test {

namespace odeint = boost::numeric::odeint;

using RungeKutta = odeint::runge_kutta4<Vector>;
using Dopri = odeint::runge_kutta_dopri5<Vector>;
using Verlet = odeint::velocity_verlet<Vector>;
using Nystrom = odeint::symplectic_rkn_sb3a_mclachlan<Vector>;

inline auto controlled_dopri() {
    return odeint::make_controlled(1e-11, 1e-11, Dopri());
}

inline auto dense_dopri() {
    return odeint::make_dense_output(1e-11, 1e-11, Dopri());
}

/// Calls `check` with one method of every kind, each good to about 1e-8 at steps of 0.1.
template <class Check>
void for_each_method(const Check& check) {
    const auto with = [&check](const std::string& name, const auto& method) {
        INFO(name);
        check(method);
    };
    with("Exact", routh::Exact{});
    with("ExactStepper", routh::ExactStepper<double>());
    with("Adaptive", routh::Adaptive{});
    with("RK4", routh::Stepping{RungeKutta(), 0.002});
    with("fixed dopri5", routh::Stepping{Dopri(), 0.01});
    with("controlled dopri5", controlled_dopri());
    with("dense dopri5", dense_dopri());
    with("Bulirsch-Stoer", odeint::bulirsch_stoer<Vector>(1e-11, 1e-11));
    with("dense Bulirsch-Stoer",
         odeint::bulirsch_stoer_dense_out<Vector>(1e-12, 1e-12, 1, 1, 0, true));
}

/// Any function of one number as a forcing on a system with one coordinate.
inline System driven(const System& system, std::function<double(double)> signal,
                     const std::vector<double>& breakpoints = {}) {
    return system.with_forcing(column({1}), std::move(signal), breakpoints);
}

} // namespace test
