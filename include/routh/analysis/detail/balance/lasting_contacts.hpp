#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace routh::detail {

/// A time at which a contact of the balance z would have to pull, or a friction to exceed its
/// limit. From each of its `other_times` it looks ever later while the loads change, since one that
/// grows shows no time scale.
template <Real Scalar>
std::optional<Scalar> time_of_release(const BalanceEquations<Scalar>& equations,
                                      const Column<Scalar>& z,
                                      LaterSwitches switches = LaterSwitches::sought) {
    if (!equations.dynamics().has_contacts()) {
        return std::nullopt;
    }
    // Together these magnify a `negligible` change beyond its own scale.
    constexpr int looks = 7;
    constexpr Scalar stretch = 32;
    const std::vector<Measured> now = equations.reserves(z, equations.time());
    for (Scalar time : equations.other_times(equations.forces(z, equations.time()), switches)) {
        bool has_changed = true;
        for (int look = 0; look < looks && has_changed; ++look) {
            has_changed = false;
            for (std::size_t k = 0; const auto [reserve, scale] : equations.reserves(z, time)) {
                const Scalar change = reserve - now[k++].value;
                if (std::abs(change) > tolerance::negligible * scale) {
                    if (reserve < -tolerance::negligible * scale) {
                        return time;
                    }
                    has_changed = true;
                }
            }
            time = equations.time() + stretch * (time - equations.time());
        }
    }
    return std::nullopt;
}

/// Throws if there is a `time_of_release`.
template <Real Scalar>
void require_lasting_contacts(const BalanceEquations<Scalar>& equations, const Column<Scalar>& z,
                              LaterSwitches switches = LaterSwitches::sought) {
    if (const auto time = time_of_release(equations, z, switches)) {
        const State<double> state{equations.positions(z), equations.rates()};
        throw SimulationError(
            text("the balance at t = ", equations.time(), " does not last: by t = ", *time,
                 " a contact opens or a friction slips; ",
                 equations.is_moving() ? "give other rates, or seek an equilibrium"
                                       : "set Balance::time to freeze the system at one instant"),
            *time, state, {});
    }
}

} // namespace routh::detail
