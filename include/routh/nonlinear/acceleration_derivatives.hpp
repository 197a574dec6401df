#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <iterator>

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

/// ∂a/∂q, ∂a/∂v and ∂a/∂t at a state and a time (s). Under constraints they hold for changes that
/// keep them, and the contacts as they are. Throws as `accelerations` does, and `Error` if a
/// numeric force was given without its derivatives.
template <int N, int M = N>
AccelerationDerivatives<N> acceleration_derivatives(const Lagrangian<N>& system,
                                                    const State<double, M>& state,
                                                    double time = 0) {
    const Eigen::Index size = system.size();
    const Eigen::MatrixXd columns =
        detail::derivatives_at(detail::dynamics_of(system), detail::dynamic_state(system, state),
                               time, detail::Outputs::by_state, 2 * size + 1);
    return {columns.leftCols(size), columns.middleCols(size, size), columns.rightCols(1)};
}

/// ∂a/∂parameter, with a column for each of `system.parameter_names()`. Throws as `accelerations`
/// does.
template <int N, int M = N>
Eigen::Matrix<double, N, Eigen::Dynamic>
parameter_derivatives(const Lagrangian<N>& system, const State<double, M>& state, double time = 0) {
    return detail::derivatives_at(detail::dynamics_of(system), detail::dynamic_state(system, state),
                                  time, detail::Outputs::by_parameter,
                                  std::ssize(system.parameter_names()));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
