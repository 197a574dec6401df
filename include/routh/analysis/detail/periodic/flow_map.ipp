#pragma once

#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/detail/periodic/flow_run.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

namespace routh::detail {

/// x as a state, which is projected onto the constraints if that is asked for.
ROUTH_ENGINE
State<double> start_of(const Dynamics& dynamics, const Eigen::VectorXd& x, double time,
                       bool is_projected) {
    const Index n = dynamics.size();
    if (x.size() != 2 * n || !all_finite(x)) {
        fail("the start is not ", 2 * n, " finite numbers; give q and v for each coordinate");
    }
    State<double> state{zeros<double>(n), zeros<double>(n)};
    std::copy_n(x.data(), n, state.q.data());
    std::copy_n(x.data() + n, n, state.v.data());
    if (is_projected && dynamics.is_constrained()) {
        return projected_state(dynamics, state, time, {});
    }
    if (is_projected) {
        normalise_attitudes(dynamics.description(), state);
    }
    return state;
}

ROUTH_ENGINE
FlowResult flow_map(const Lagrangian<>& system, const FlowRequest& request) {
    require_finite("time", request.time);
    require_finite("the duration", request.duration);
    require_positive("tolerance", request.tolerance);
    if (request.tolerance < epsilon<double>()) {
        fail("tolerance is ", request.tolerance, ", below the rounding of a double; give ",
             epsilon<double>(), " or more");
    }
    if (!(request.max_step > 0)) {
        fail("max_step is ", request.max_step, "; give a positive number");
    }
    if (request.directions.cols() > 0 && request.directions.rows() != 2 * system.size()) {
        fail("a direction has ", request.directions.rows(), " entries; give ", 2 * system.size());
    }
    for (const auto& [index, value] : dynamics_of(system).description().pinned) {
        if (std::count(request.parameters.begin(), request.parameters.end(), index) > 0) {
            fail("the symmetry that was removed holds only for ", system.parameter_names()[index],
                 " = ", value, "; take the derivatives by that in the full system");
        }
    }
    const double way = request.duration < 0 ? -1 : 1;
    const double last = request.time + request.duration;
    // The last time may be past the end by the rounding of the sum.
    const double slack = 4 * epsilon<double>() * (std::abs(request.time) + std::abs(last));
    for (double earlier = request.time; const double time : request.times) {
        if (!(way * (time - earlier) >= 0 && way * (time - last) <= slack)) {
            fail("the time ", time, " is out of order, or outside the run from ", request.time,
                 " to ", last, "; give the times in the order of the motion");
        }
        earlier = time;
    }
    try {
        return FlowRun<>(system, request)
            .run(
                start_of(dynamics_of(system), request.start, request.time, request.projects_start));
    } catch (const FinalError& carried) {
        std::rethrow_exception(carried.error);
    }
}

ROUTH_ENGINE
bool may_jump(const Lagrangian<>& system) {
    const Dynamics& dynamics = dynamics_of(system);
    return dynamics.has_contacts() || !FlowTapes<>::of(dynamics.model, {})->switches.empty();
}

ROUTH_ENGINE
TangentSpace tangent_space(const Lagrangian<>& system, const Eigen::VectorXd& x, double time) {
    const Dynamics& dynamics = dynamics_of(system);
    const State<double> state = start_of(dynamics, x, time, true);
    const Index n = dynamics.size();
    const ConstraintModel& constraints = dynamics.constraints();
    const std::vector<Attitude>& attitudes = dynamics.description().attitudes;

    // The linearised constraints: the rows c with c·(δq, δv) = 0.
    Dense<double> rows = zeros<double>(2 * (constraints.size() + std::ssize(attitudes)), 2 * n);
    for (Index i = 2 * constraints.size(); const Attitude& attitude : attitudes) {
        // A quaternion keeps q·q = 1 and q·v = 0.
        for (Index j = attitude.first; attitude.has(j); ++j) {
            rows(i, j) = rows(i + 1, n + j) = state.q[j];
            rows(i + 1, j) = state.v[j];
        }
        i += 2;
    }
    if (dynamics.is_constrained()) {
        const std::vector<Measured> entries =
            FlowTapes<>::of(dynamics.model, {})
                ->gradients()(
                    {state.q.data(), state.v.data(), time, nullptr, dynamics.parameters.data()});
        const Measured* entry = entries.data();
        for (Index j = 0; j < 2 * n; ++j) {
            for (Index i = 0; i < 2 * constraints.size(); ++i, ++entry) {
                if (!is_yielding(constraints.kind(i % constraints.size()))) {
                    rows(i, j) = unless_rounding(entry->value, entry->magnitude);
                }
            }
        }
    }
    const Elimination<double> found(rows, filled<Column<double>>(rows.rows(), 1, 1),
                                    filled<Column<double>>(2 * n, 1, 1));
    TangentSpace space{x, found.null_space(), found.free_columns(), {}};
    std::copy_n(state.v.data(), n, std::copy_n(state.q.data(), n, space.x.data()));
    for (const Index k : space.free) {
        space.variables.push_back(name_of(dynamics.names, k % n) + (k < n ? "" : "'"));
    }
    return space;
}

} // namespace routh::detail
