#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
#include <routh/nonlinear/detail/model/sparse_mass.hpp>

#include <algorithm>

namespace routh::detail {

ROUTH_ENGINE
void differentiate(const Dynamics& dynamics, Outputs by, const Point& point,
                   MassSolver<double>& solver, Eigen::MatrixXd& columns) {
    if (dynamics.is_constrained()) {
        dynamics.description().engine->differentiate(dynamics, by, point, columns);
        return;
    }
    if (by == Outputs::by_state && dynamics.model->route == Route::recursion &&
        dynamics.description().articulation->differentiate(dynamics, point, columns.data())) {
        return;
    }
    std::copy_n(dynamics.run(by, point), columns.size(), columns.data());
    if (by == Outputs::by_state) {
        dynamics.add_callback_derivatives(point, columns.data());
    }
    if (dynamics.model->route == Route::sparse) {
        solver.set(sparse_mass_of(*dynamics.model),
                   dynamics.run(Outputs::sparse_terms, point) + dynamics.size());
    } else {
        solver.set(dynamics.forces_and_mass(point) + dynamics.size(), dynamics.size());
    }
    solver.solve_columns(columns, point.time, point.q, point.v, dynamics.names);
}

ROUTH_ENGINE
Eigen::MatrixXd derivatives_at(const Dynamics& dynamics, const State<double>& state, double time,
                               Outputs by, Index count) {
    require_finite("time", time);
    Eigen::VectorXd a(dynamics.size());
    dynamics.accelerate(state.q.data(), state.v.data(), time, a.data());
    Eigen::MatrixXd columns(dynamics.size(), count);
    MassSolver<double> solver;
    differentiate(dynamics, by, {state.q.data(), state.v.data(), time, a.data()}, solver, columns);
    return columns;
}

ROUTH_ENGINE
void canonical_terms(const Dynamics& dynamics, const Point& point, CanonicalTerms<double>& terms) {
    const Index size = dynamics.size();
    if (dynamics.is_constrained()) {
        std::copy_n(point.v, size, terms.momenta.data());
        dynamics.accelerate(point.q, point.v, point.time, terms.forces.data());
        terms.mass.set(nullptr, 0);
        return;
    }
    // The callbacks come first, since a controller's sets the inputs.
    std::fill_n(terms.forces.data(), size, 0.0);
    dynamics.add_callbacks(point, terms.forces.data());
    const bool is_sparse = dynamics.model->route == Route::sparse;
    const double* const outputs =
        dynamics.run(is_sparse ? Outputs::sparse_canonical : Outputs::canonical, point);
    std::copy_n(outputs, size, terms.momenta.data());
    for (Index i = 0; i < size; ++i) {
        terms.forces[i] += outputs[size + i];
    }
    if (is_sparse) {
        terms.mass.set(sparse_mass_of(*dynamics.model), outputs + 2 * size);
    } else {
        terms.mass.set(outputs + 2 * size, size);
    }
}

} // namespace routh::detail
