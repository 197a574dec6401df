#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>

#include <string>
#include <vector>

namespace routh::detail {

/// Projects a state onto the two-sided constraints, and closes every gap that is negative.
ROUTH_ENGINE
void make_consistent(ConstrainedMotion<>& at) {
    Flags holds = at.two_sided();
    for (bool has_sunk = true; has_sunk;) {
        at.project_positions(holds);
        has_sunk = false;
        for (Index i = 0; i < at.count(); ++i) {
            if (at.kind(i) == ConstraintKind::one_sided && !holds[i] && at.gaps[i] < -at.noise(i)) {
                holds[i] = has_sunk = true;
            }
        }
    }
    at.project_velocities(at.two_sided());
    if (const std::string breach = Breaches<>(at, tolerance::given).first(); !breach.empty()) {
        fail("no consistent state was found near the guess: ", breach,
             "; try another guess, hold fewer coordinates, or check that the constraints agree");
    }
}

ROUTH_ENGINE
Reactions reactions_at(const Dynamics& dynamics, const State<double>& state, double time) {
    require_finite("time", time);
    const ConstrainedMotion<>& motion =
        solved_at(dynamics, {state.q.data(), state.v.data(), time}).motion;
    return {motion.multipliers, motion.force_of(motion.multipliers),
            motion.factorisation().redundant_rows().empty()};
}

ROUTH_ENGINE
Eigen::VectorXd residuals_at(const Dynamics& dynamics, const State<double>& state, double time) {
    require_finite("time", time);
    ConstraintTerms<> terms;
    terms.place(dynamics, state.q.data(), state.v.data(), time);
    terms.evaluate();
    for (Index i = 0; i < terms.count(); ++i) {
        terms.gaps[i] = checked_result(
            "a constraint", binds_positions(terms.kind(i)) ? terms.gaps[i] : terms.speeds[i]);
    }
    return terms.gaps;
}

ROUTH_ENGINE
State<double> projected_state(const Dynamics& dynamics, const State<double>& state, double time,
                              const std::vector<Index>& held) {
    require_finite("time", time);
    for (const Index coordinate : held) {
        require_coordinate(coordinate, dynamics.size());
    }
    ConstrainedMotion<> motion;
    motion.held = held;
    State<double> found = state;
    normalise_attitudes(dynamics.description(), found);
    motion.begin(dynamics, {found.q.data(), found.v.data(), time});
    make_consistent(motion);
    found = {motion.q, motion.v};
    normalise_attitudes(dynamics.description(), found);
    return found;
}

ROUTH_ENGINE
void add_coupled_forces(const Dynamics& dynamics, const Point& point, double* sum) {
    if (!dynamics.constraints().used.empty()) {
        const ConstrainedMotion<>& motion = solved_at(dynamics, point).motion;
        for (Index i = 0; i < dynamics.size(); ++i) {
            sum[i] += motion.coupled_force(i);
        }
    }
}

} // namespace routh::detail
