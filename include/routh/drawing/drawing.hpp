#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/drawing/detail/draw.hpp>
#include <routh/drawing/drawing_options.hpp>
#include <routh/io/detail/svg/plot_data.hpp>
#include <routh/io/figures.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <concepts>

// Pictures of a system that a `Mechanism` built, made from its parts. Each function throws `Error`
// if no part has a position, a part's position is not finite, the state or the path is of another
// size than the system, or an option is bad.

namespace routh {

/// The mechanism at a state and a time (s).
template <int N, int M = N>
Animation drawing(const Lagrangian<N>& system, const State<double, M>& state, double time = 0,
                  const DrawingOptions& options = {}) {
    const State<double> at = detail::dynamic_state(system, state);
    return detail::sketch::draw(detail::dynamics_of(system), {at.q.data(), 1, &time, 1}, options);
}

/// The same at t = 0.
template <int N, int M = N>
Animation drawing(const Lagrangian<N>& system, const State<double, M>& state,
                  const DrawingOptions& options) {
    return drawing(system, state, 0, options);
}

/// The mechanism along a path, at up to 601 evenly chosen samples.
template <int N, int M>
Animation animation(const Lagrangian<N>& system, const Trajectory<double, M>& path,
                    const DrawingOptions& options = {}) {
    detail::require_plotted_size(system, path.coordinate_count());
    const Eigen::VectorXd times = path.times();
    return detail::sketch::draw(
        detail::dynamics_of(system),
        {path.positions().data(), path.positions().outerStride(), times.data(), path.size()},
        options);
}

/// Any other kind of system has no parts, so these two throw `Error`.
template <MechanicalSystem System, Real Scalar, int M>
Animation drawing(const System& /*system*/, const State<Scalar, M>& /*state*/) {
    detail::fail(detail::sketch::no_parts);
}

template <MechanicalSystem System, Real Scalar, int M>
Animation animation(const System& /*system*/, const Trajectory<Scalar, M>& /*path*/) {
    detail::fail(detail::sketch::no_parts);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
