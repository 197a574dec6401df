#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>

namespace routh {

/// The exact derivatives of q'' = a(q, v, t), with a row for each acceleration.
template <int N = Eigen::Dynamic>
struct AccelerationDerivatives {
    /// ∂a/∂q, in 1/s².
    Eigen::Matrix<double, N, N> by_position;
    /// ∂a/∂v, in 1/s.
    Eigen::Matrix<double, N, N> by_velocity;
    /// ∂a/∂t.
    Eigen::Vector<double, N> by_time;
};

namespace detail {

inline void add_callback_derivatives(const Dynamics& dynamics, const Point& point,
                                     double* columns) {
    for (const Callback& callback : dynamics.callbacks) {
        if (!callback.add_derivatives) {
            fail("a numeric force has no derivatives, and they are needed here; give them as the "
                 "second argument of with_numeric_force, or record the force by with_force");
        }
        callback.add_derivatives(point, columns);
    }
}

/// Fills `columns` for a constrained system, in the contact state that it has at the point.
inline void differentiate_constrained(const Dynamics& dynamics, Model::Outputs by,
                                      const Point& point, Eigen::MatrixXd& columns) {
    columns.setZero();
    if (by == Model::Outputs::by_state) {
        add_callback_derivatives(dynamics, point, columns.data());
    }
    Solved& solved = solved_at(dynamics, point);
    ConstrainedMotion& at = solved.motion;
    if (!at.factor_coupling(*solved.contacts)) {
        at.refuse_paradox();
    }
    Eigen::Map<Eigen::MatrixXd> residuals(
        dynamics.run(
            by, {at.q.data(), at.v.data(), at.time, at.x.data(), nullptr, at.multipliers.data()}),
        dynamics.model->whole_size(), columns.cols());
    residuals.topRows(at.size()) += columns;
    Eigen::VectorXd change;
    Eigen::VectorXd unused;
    for (Index j = 0; j < columns.cols(); ++j) {
        at.differentiate(*solved.contacts, &residuals(0, j), change, unused);
        columns.col(j) = change;
    }
}

/// Fills `columns`, which has the right size, with M⁻¹ ∂(F − M a)/∂…, for a point that has its a.
template <int N>
void differentiate(const Lagrangian<N>& system, Model::Outputs by, const Point& point,
                   MassSolver<double>& solver, Eigen::MatrixXd& columns) {
    const Dynamics& dynamics = dynamics_of(system);
    if (dynamics.is_constrained()) {
        differentiate_constrained(dynamics, by, point, columns);
        return;
    }
    const Index size = system.size();
    std::copy_n(dynamics.run(by, point), columns.size(), columns.data());
    if (by == Model::Outputs::by_state) {
        add_callback_derivatives(dynamics, point, columns.data());
    }
    solver.set(dynamics.run_dynamics(point, size) + size, size);
    for (Index j = 0; j < columns.cols(); ++j) {
        solver.solve(columns.data() + j * size, point.time, point.q, point.v, system.names());
    }
}

template <int N, int M>
Eigen::MatrixXd derivatives_at(const Lagrangian<N>& system, const State<double, M>& state,
                               double time, Model::Outputs by, Index count) {
    const State<double, N> at = checked_state(system, state);
    const Eigen::Vector<double, N> a = accelerations(system, at, time);
    Eigen::MatrixXd columns(system.size(), count);
    MassSolver<double> solver;
    differentiate(system, by, {at.q.data(), at.v.data(), time, a.data()}, solver, columns);
    return columns;
}

template <int N>
struct StepperTerms<Lagrangian<N>> {
    static void canonical(const Lagrangian<N>& system, const double* q, const double* v,
                          double time, CanonicalTerms<double>& terms) {
        const Index size = system.size();
        if (dynamics_of(system).is_constrained()) {
            // In (q, v) the constraints' rates are integrals of the motion, which p would hide.
            std::copy_n(v, size, terms.momenta.data());
            accelerate(system, q, v, time, terms.forces.data());
            terms.mass.set(nullptr, 0);
            return;
        }
        const double* const outputs =
            dynamics_of(system).run(Model::Outputs::canonical, {q, v, time});
        std::copy_n(outputs, size, terms.momenta.data());
        std::copy_n(outputs + size, size, terms.forces.data());
        terms.mass.set(outputs + 2 * size, size);
        dynamics_of(system).add_callbacks({q, v, time}, terms.forces.data());
    }

    static void slopes(const Lagrangian<N>& system, const double* q, const double* v, double time,
                       const double* a, Slopes<double>& terms) {
        differentiate(system, Model::Outputs::by_state, {q, v, time, a}, terms.mass, terms.columns);
    }
};

} // namespace detail

/// ∂a/∂q, ∂a/∂v and ∂a/∂t at a state and a time (s). Under constraints they hold for changes that
/// keep them, and the contacts as they are. Throws as `accelerations` does, and `Error` if a
/// numeric force was given without its derivatives.
template <int N, int M = N>
AccelerationDerivatives<N> acceleration_derivatives(const Lagrangian<N>& system,
                                                    const State<double, M>& state,
                                                    double time = 0) {
    const Eigen::Index size = system.size();
    const Eigen::MatrixXd columns =
        detail::derivatives_at(system, state, time, detail::Model::Outputs::by_state, 2 * size + 1);
    return {columns.leftCols(size), columns.middleCols(size, size), columns.rightCols(1)};
}

/// ∂a/∂parameter, with a column for each of `system.parameter_names()`. Throws as `accelerations`
/// does.
template <int N, int M = N>
Eigen::Matrix<double, N, Eigen::Dynamic>
parameter_derivatives(const Lagrangian<N>& system, const State<double, M>& state, double time = 0) {
    return detail::derivatives_at(system, state, time, detail::Model::Outputs::by_parameter,
                                  std::ssize(system.parameter_names()));
}

} // namespace routh
