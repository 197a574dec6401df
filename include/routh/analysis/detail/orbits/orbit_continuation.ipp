#pragma once

#include <routh/analysis/detail/orbits/branch_starts.hpp>
#include <routh/analysis/detail/orbits/branch_switching.hpp>
#include <routh/analysis/detail/orbits/forcing_frequency.hpp>
#include <routh/analysis/orbit_continuation.hpp>

#include <algorithm>

namespace routh::detail {

ROUTH_ENGINE
OrbitBranch branch_from_guess(const Lagrangian<>& system, const State<double>& guess, double period,
                              const std::string& parameter, const ParameterRange& range,
                              const OrbitOptions& options) {
    system.parameter_index(parameter);
    OrbitEquations<double> equations(system, options, parameter);
    require_branch_options(equations, range);
    Column<double> state = to_phase_vector(guess);
    if (period == 0) {
        require_positive("the lowest frequency", std::min(range.from, range.to));
        if (options.cycles < 1 || options.cycles > 1000) {
            fail("options.cycles is ", options.cycles, "; give 1 to 1000");
        }
        equations.cycles = options.cycles;
        equations.is_in_hertz = unless_refused([&] {
                                    return is_in_hertz(equations, state, range.from);
                                }).value_or(false);
        period = equations.period_at(range.from);
        require_affordable_start(equations, state, range);
        choose_time_origin(equations, state, period, range.from);
        state = carried_to_origin(equations, state, period, range.from);
    }
    OrbitFollower<double> follower(equations, range);
    Orbit first;
    const Column<double> u =
        least_orbit<double>(equations, state, period, range, options.tolerance, first);
    require_isolated(equations, u, first);
    require_lasting_conservation(equations, first, range);
    require_lasting_period(equations, u, range);
    // What was held chose the first orbit. Its energy, or else its period, is kept from there on.
    equations.holds_energy = equations.is_conservative && !equations.holds_period;
    equations.take_energies(equations.node(u, 0));
    return follower.follow(follower.onward(u));
}

ROUTH_ENGINE
OrbitBranch branch_from_hopf(const Lagrangian<>& system, const Branch::Change& hopf,
                             const std::string& parameter, const ParameterRange& range,
                             const OrbitOptions& options) {
    system.parameter_index(parameter);
    OrbitEquations<double> equations(system, options, parameter);
    require_branch_options(equations, range);
    require_start(hopf.value, range, 1);
    return hopf_branch<double>(equations, dynamic_state(system, hopf.state), hopf.value, range);
}

ROUTH_ENGINE
OrbitBranch backbone_from_mode(const Lagrangian<>& system, const Eigen::VectorXd& guess, Index mode,
                               const ParameterRange& energies, const OrbitOptions& options) {
    OrbitEquations<double> equations(system, options, "");
    require_branch_options(equations, energies);
    return mode_backbone<double>(equations, guess, mode, energies);
}

ROUTH_ENGINE
OrbitBranch backbone_from_orbit(const Lagrangian<>& system, const Orbit& orbit,
                                const ParameterRange& energies, const OrbitOptions& options) {
    OrbitEquations<double> equations(system, options, "");
    require_branch_options(equations, energies);
    return orbit_backbone<double>(equations, to_phase_vector(dynamic_state(system, orbit.start)),
                                  orbit.period, energies);
}

ROUTH_ENGINE
OrbitBranch branch_from_bifurcation(const Lagrangian<>& system, const OrbitBranch& branch,
                                    const OrbitBranch::Point& at, const ParameterRange& range,
                                    int side, const OrbitOptions& options) {
    if (at.kind != Bifurcation::fork && at.kind != Bifurcation::period_doubling) {
        fail("no other branch of orbits passes through a point of the kind \"", to_string(at.kind),
             "\"; take a fork or a period doubling from the branch's bifurcations");
    }
    if (at.next == 0 || at.next >= branch.points.size() || branch.names != system.names()) {
        fail("the point is not one of this branch, or the branch not one of this system");
    }
    OrbitEquations<double> equations(system, options, branch.parameter);
    require_branch_options(equations, range);
    require_start(at.value, range, side);
    return crossing_branch(equations, branch, at, range, side);
}

} // namespace routh::detail
