#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>
#include <routh/nonlinear/detail/symmetry/reduced_model.hpp>
#include <routh/nonlinear/detail/symmetry/routhian.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
ReducedModel::ReducedModel(const Lagrangian<>& full, const State<double>& first, double time,
                           const std::vector<Index>& untouched)
    : reduced(full), full_(full), start_time_(time) {
    for (const Index coordinate : untouched) {
        require_coordinate(coordinate, full.size());
    }
    symmetries = symmetries_of(dynamics_of(full), untouched);
    // Called for its check: it throws, naming the coordinates, if the mass matrix is singular.
    accelerations(full, first, time);
    kept = other_coordinates(symmetries.own, full.size());
    record(RouthianWriter<>(dynamics_of(full), symmetries, kept));
    start = {relative(first.q), relative(first.v)};
    offset_ = selected_entries(first.q, symmetries.own);
    set_momenta(checked_vector<double, Eigen::Dynamic>(
        "momenta",
        product<double>(transposed(symmetries.columns), routh::momenta(full, first, time)),
        symmetries.count()));
}

ROUTH_ENGINE
void ReducedModel::record(RouthianWriter<> writer) {
    reduced = NonlinearAccess::make(make_dynamics(writer.write()));
    is_proved = symmetries.are_proved() && writer.is_proved();
    const Model& model = *dynamics_of(reduced).model;
    Recording recording = model.recording;
    Importer import_expr(recording);
    std::vector<Id> outputs;
    for (const Expr& rate : writer.rates()) {
        outputs.push_back(import_expr(rate));
    }
    rates_ = Evaluator(recording.graph, outputs);
    outputs.clear();
    ForwardSweeps sweeps(recording.graph, model.momenta);
    for (std::size_t j = 0; j < kept.size(); ++j) {
        outputs = concatenated(outputs, sweeps.by(Op::position, j));
    }
    slopes_ = Evaluator(recording.graph, outputs);
}

ROUTH_ENGINE
Eigen::VectorXd ReducedModel::momenta() const {
    const std::vector<double>& all = dynamics_of(reduced).parameters;
    return Eigen::Map<const Eigen::VectorXd>(all.data() + all.size() - symmetries.count(),
                                             symmetries.count());
}

ROUTH_ENGINE
void ReducedModel::set_momenta(const Eigen::VectorXd& values) {
    BoundModel bound = dynamics_of(reduced);
    std::copy_n(values.data(), values.size(), bound.parameters.end() - values.size());
    reduced = NonlinearAccess::make(make_dynamics(std::move(bound)));
}

ROUTH_ENGINE
Eigen::MatrixXd ReducedModel::gyroscopic(const State<double>& state, double time) const {
    Dense<double> slopes = evaluate(slopes_, state, time, "the gyroscopic matrix");
    slopes.resize(reduced.size(), reduced.size());
    return plus(slopes, scaled(-1.0, transposed(slopes)));
}

ROUTH_ENGINE
State<double> ReducedModel::lift(const State<double>& state, double time) const {
    return joined(state, offset_, time);
}

ROUTH_ENGINE
Trajectory<double> ReducedModel::lift(const Trajectory<double>& path) const {
    if (full_.depends_on_time() && path.time(0) != start_time_) {
        fail("path begins at t = ", path.time(0),
             ", and the momenta are those at t = ", start_time_,
             "; give reduce the time of the start");
    }
    Recorder<double, Eigen::Dynamic> recorder(path.grid(), full_.size());
    const double step = path.grid().step();
    const double direction = path.grid().last() < path.grid().first() ? -1 : 1;
    State<double> last = lift(checked_state(reduced, path.front()), path.time(0));
    double time = path.time(0);
    const auto move_on = [&](const State<double>& state, double until) {
        if (until != time) {
            last = simulate(full_, last, TimeGrid<double>{time, until, step},
                            Adaptive{.tolerance = tolerance::solved, .max_step = std::abs(step)})
                       .back();
        }
        time = until;
        last = joined(state, selected_entries(last.q, symmetries.own), time);
        return State<double>{last.q, last.v};
    };
    auto event = path.events().begin();
    for (std::size_t i = 0; i < path.size(); ++i) {
        for (;
             i > 0 && event != path.events().end() && (path.time(i) - event->time) * direction >= 0;
             ++event) {
            if (event->kind == Happening::event &&
                (event->before.q != event->after.q || event->before.v != event->after.v)) {
                fail("path is reset at t = ", event->time,
                     ", and what that does to the momenta is unknown; simulate the full system");
            }
            recorder.on_event({event->time, event->kind, event->index,
                               move_on(event->before, event->time),
                               move_on(event->after, event->time)});
        }
        move_on(checked_state(reduced, path.state(i)), path.time(i));
        recorder(last, time);
    }
    return recorder.finish();
}

ROUTH_ENGINE
Eigen::VectorXd ReducedModel::evaluate(const Evaluator& outputs, const State<double>& state,
                                       double time, const char* name) const {
    const std::vector<Measured> values = outputs(
        {state.q.data(), state.v.data(), time, nullptr, dynamics_of(reduced).parameters.data()});
    Eigen::VectorXd result(values.size());
    std::transform(values.begin(), values.end(), result.data(),
                   [name](const Measured& entry) { return checked_result(name, entry.value); });
    return result;
}

ROUTH_ENGINE
State<double> ReducedModel::joined(const State<double>& y, const Eigen::VectorXd& z,
                                   double time) const {
    State<double> state{zeros<double>(full_.size()), zeros<double>(full_.size())};
    add_product(symmetries.columns, z.data(), state.q.data());
    add_product(symmetries.columns, evaluate(rates_, y, time, "a removed coordinate's rate").data(),
                state.v.data());
    Index k = 0;
    for (const Index coordinate : kept) {
        state.q[coordinate] += y.q[k];
        state.v[coordinate] += y.v[k++];
    }
    return state;
}

ROUTH_ENGINE
Eigen::VectorXd ReducedModel::relative(const Eigen::VectorXd& q) const {
    Eigen::VectorXd y = q;
    add_product(scaled(-1.0, symmetries.columns), selected_entries(q, symmetries.own).data(),
                y.data());
    return selected_entries(y, kept);
}

} // namespace routh::detail
