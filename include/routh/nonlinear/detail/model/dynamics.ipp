#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/mass_failure.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/sparse_mass.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
void accelerate_with_pivoting(const Dynamics& dynamics, const Point& point, double* result) {
    const double* const outputs = dynamics.forces_and_mass(point);
    for (Index i = 0; i < dynamics.size(); ++i) {
        result[i] += outputs[i];
    }
    solve_mass_or_stop(outputs + dynamics.size(), result, point.time, point.q, point.v,
                       dynamics.names);
}

template <int N>
void accelerate_unconstrained(const Dynamics& dynamics, const double* q, const double* v,
                              double time, double* result) {
    const Index count = N == Eigen::Dynamic ? dynamics.size() : N;
    std::fill_n(result, count, 0.0);
    if (!dynamics.callbacks.empty()) {
        dynamics.add_callbacks({q, v, time}, result);
    }
    double* const outputs = dynamics.own_tape().run(dynamics.own_numbers(), {q, v, time},
                                                    static_cast<std::size_t>(count));
    for (Index i = 0; i < count; ++i) {
        outputs[i] += result[i];
    }
    bool definite = false;
    if constexpr (N == Eigen::Dynamic) {
        definite = dynamics.route() == Route::sparse
                       ? solve_sparse_mass(*dynamics.model, outputs + count, outputs)
                       : solve_definite<N>(outputs + count, outputs, count);
    } else {
        definite = solve_definite<N>(outputs + count, outputs, count);
    }
    double sum = 0;
    for (Index i = 0; i < count; ++i) {
        sum += outputs[i];
    }
    if (definite && is_finite(sum)) {
        std::copy_n(outputs, count, result);
    } else {
        accelerate_with_pivoting(dynamics, {q, v, time}, result);
    }
}

ROUTH_ENGINE
Dynamics::Dynamics(BoundModel bound)
    : BoundModel(std::move(bound)), tape_(&model->dynamics), constraints_(&model->constraints),
      size_(static_cast<Index>(model->description.size)), inputs_(model->inputs),
      route_(model->route), has_contacts_(constraints_->has_contacts),
      numbers_(tape_->bind(parameters)),
      restitutions_(constraints_->checked_restitutions(model->description, parameters, names)),
      accelerate_(is_constrained() ? model->description.engine->accelerate : unconstrained) {
    if (model->route == Route::recursion) {
        accelerate_ = model->description.articulation->accelerate;
    }
    model->check(parameters, names);
}

ROUTH_ENGINE
const Description& Dynamics::description() const {
    return model->description;
}

ROUTH_ENGINE
const std::vector<std::string>& Dynamics::parameter_names() const {
    return model->recording.parameter_names;
}

ROUTH_ENGINE
std::size_t Dynamics::parameter_index(const std::string& name) const {
    const std::vector<std::string>& known = parameter_names();
    const auto found = std::find(known.begin(), known.end(), name);
    if (found == known.end()) {
        std::string list;
        for (const std::string& other : known) {
            list += " " + other;
        }
        fail("there is no parameter \"", name, "\"; make it by routh::parameter",
             known.empty() ? "" : ", or use one of:", list);
    }
    return static_cast<std::size_t>(found - known.begin());
}

ROUTH_ENGINE
const std::vector<char>& Dynamics::real_entries() const {
    return real_entries_.get([this] {
        return constraints().real_entries(model->recording.graph, model->description.size,
                                          parameters);
    });
}

ROUTH_ENGINE
const Dynamics::BoundTape& Dynamics::bound_tape(Outputs kind) const {
    return others_[static_cast<std::size_t>(kind)].get([&] {
        return BoundTape{&model->tape(kind), model->tape(kind).bind(parameters)};
    });
}

ROUTH_ENGINE
double* Dynamics::run(Outputs kind, const Point& point) const {
    const bool is_own = (kind == Outputs::dense_terms && route_ == Route::dense) ||
                        (kind == Outputs::sparse_terms && route_ == Route::sparse);
    const BoundTape* const other = is_own ? nullptr : &bound_tape(kind);
    return (is_own ? tape_ : other->tape)
        ->run(is_own ? numbers_ : other->numbers, point, model->description.size);
}

ROUTH_ENGINE
double* Dynamics::forces_and_mass(const Point& point) const {
    return run(Outputs::dense_terms, point);
}

ROUTH_ENGINE
void Dynamics::add_callback_derivatives(const Point& point, double* columns) const {
    for (const Callback& callback : callbacks) {
        if (!callback.add_derivatives) {
            fail("a numeric force has no derivatives, and they are needed here; give them as the "
                 "second argument of with_numeric_force, or record the force by with_force");
        }
        callback.add_derivatives(point, columns);
    }
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_loads(const std::vector<Load>& loads) const {
    Description changed = description();
    changed.loads.insert(changed.loads.end(), loads.begin(), loads.end());
    return described_by(std::move(changed));
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_force(const std::vector<Expr>& force) const {
    if (std::ssize(force) != size()) {
        fail("the force has ", force.size(), " entries; return ", size(),
             ", one for each coordinate");
    }
    std::vector<Load> loads;
    loads.reserve(force.size());
    for (const Expr& entry : force) {
        loads.push_back({entry, variable(Op::velocity, std::ssize(loads))});
    }
    return with_loads(loads);
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_constraints(ConstraintKind kind, const std::vector<Expr>& values,
                                          const Expr& restitution) const {
    Description changed = description();
    changed.constrain(kind, values, restitution);
    return described_by(std::move(changed));
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_friction(const std::vector<Expr>& slip, const Expr& normal,
                                       const Friction& friction) const {
    Description changed = description();
    changed.add_friction(slip, normal, friction);
    return described_by(std::move(changed));
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_callback(Callback callback) const {
    BoundModel bound = *this;
    const AttitudeEngine* const attitudes = description().attitude_engine;
    bound.callbacks.push_back(attitudes == nullptr
                                  ? std::move(callback)
                                  : attitudes->tangential(description(), callback));
    return make_dynamics(std::move(bound));
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_breakpoints(const std::vector<double>& times) const {
    BoundModel bound = *this;
    add_breakpoints(times, bound.breakpoints);
    return make_dynamics(std::move(bound));
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_parameter(const std::string& name, double value) const {
    require_finite(name.c_str(), value);
    BoundModel bound = *this;
    bound.parameters[parameter_index(name)] = value;
    return make_dynamics(std::move(bound));
}

ROUTH_ENGINE
SharedDynamics Dynamics::with_names(const std::vector<std::string>& given) const {
    require_names(given, size());
    BoundModel bound = *this;
    bound.names = given;
    return make_dynamics(std::move(bound));
}

ROUTH_ENGINE
SharedDynamics Dynamics::described_by(Description description) const {
    if (description.attitude_engine != nullptr) {
        description.attitude_engine->on_units(description);
    }
    BoundModel bound = *this;
    bound.model = std::make_shared<Model>(std::move(description), model->recording);
    const std::vector<double>& recorded = bound.model->recording.parameter_values;
    bound.parameters.insert(bound.parameters.end(), recorded.begin() + std::ssize(bound.parameters),
                            recorded.end());
    return make_dynamics(std::move(bound));
}

ROUTH_ENGINE
SharedDynamics make_dynamics(BoundModel bound) {
    return std::make_shared<Dynamics>(std::move(bound));
}

ROUTH_ENGINE
SharedDynamics record_dynamics(Description description, std::vector<std::string> names,
                               Accelerate unconstrained) {
    const auto model = std::make_shared<Model>(std::move(description));
    return make_dynamics(
        {model, model->recording.parameter_values, std::move(names), {}, {}, unconstrained});
}

} // namespace routh::detail
