#pragma once

#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/integrate/detail/event_loop.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/controller.hpp>
#include <routh/nonlinear/detail/control/feedback.hpp>
#include <routh/nonlinear/detail/control/input_model.hpp>
#include <routh/nonlinear/detail/control/sampling_instants.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
void stream_controlled(ControlledRun run, const Outlet<double>& outlet, Eigen::VectorXd& inputs) {
    Controller& controller = run.controller;
    if (controller.inputs.empty()) {
        fail("the controller has no inputs; list the parameters that it sets as .inputs");
    }
    if (!controller.law) {
        fail("the controller has no law; give it a function of (state, time) as .law");
    }
    const std::vector<std::size_t> places =
        input_places(dynamics_of(run.system), controller.inputs);
    std::optional<SamplingInstants<>> instants;
    if (controller.period) {
        instants.emplace(run.grid, *controller.period, max_controller_calls);
    }
    require_no_input_rates(dynamics_of(run.system), places);

    // A continuous law runs as a callback that adds no force, since callbacks precede each tape.
    std::optional<Feedback<>> feedback;
    SharedDynamics& own = NonlinearAccess::shared(run.system);
    BoundModel bound = *own;
    if (!instants) {
        bound.callbacks.push_back(
            {[&](const Point& point, double* /*sum*/) { feedback->apply(point); },
             [&](const Point& point, double* sum) { feedback->add_derivatives(point, sum); }});
    }
    own = make_dynamics(std::move(bound));
    Rules<double> rules = RulesOf<Lagrangian<>>::adopt(run.system, run.grid);
    // Nothing outside this run sees that copy, and it was not made const.
    feedback.emplace(const_cast<Dynamics&>(*own), places, std::move(controller.law), run.grid);
    if (instants) {
        rules.steer = [&](const State<double>& state) {
            feedback->apply(state, instants->time());
            return instants->advance();
        };
    }

    inputs.resize(std::ssize(places));
    const auto sample = [&](const State<double>& state, const double& time) {
        if (!instants) {
            feedback->apply(state, time);
        }
        std::copy_n(feedback->values().data(), inputs.size(), inputs.data());
        outlet.sample(state, time);
    };
    supervise<double>(run.flow(run), std::move(rules), run.events, run.grid, run.system.names(),
                      run.start, {sample, outlet.occurrence});
}

ROUTH_ENGINE
Trajectory<double> record_controlled(ControlledRun run) {
    Recorder<double, Eigen::Dynamic> recorder(run.grid, run.system.size());
    recorder.name_inputs(run.controller.inputs);
    Eigen::VectorXd inputs;
    const auto sample = [&](const State<double>& state, const double& time) {
        recorder(state, time);
        recorder.note_inputs(inputs.data());
    };
    try {
        stream_controlled(std::move(run), {sample, listener_of<double>(recorder)}, inputs);
    } catch (const SimulationError& error) {
        throw error.with_path(recorder.so_far());
    }
    return recorder.finish();
}

} // namespace routh::detail
