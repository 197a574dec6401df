#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/detail/periodic/sensitivities.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// The derivatives of a motion x = (q, v), or of an output along it, by parameters and by the
/// start. Made by `sensitivities`.
///
/// It is an immutable value that is cheap to copy and safe to share between threads. Each member
/// throws `Error` for an index out of range. Those by the start are computed on first use, and may
/// then throw as `sensitivities` does.
class Sensitivities {
public:
    explicit Sensitivities(detail::SharedSlopes record) : record_(std::move(record)) {}

    // There is no move, so that none is ever left empty.
    Sensitivities(const Sensitivities&) = default;
    Sensitivities& operator=(const Sensitivities&) = default;
    ~Sensitivities() = default;

    /// The motion, with its `events()`.
    template <class...>
    const Trajectory<double>& path() const {
        return detail::path_of(*record_);
    }

    /// The number of samples.
    template <class...>
    std::size_t size() const {
        return path().size();
    }

    /// x at a sample: q and then v.
    template <class...>
    Eigen::VectorXd value(std::size_t sample) const {
        return detail::copy_as<Eigen::VectorXd>(read(detail::Slope::value, sample));
    }

    /// ∂x/∂p at a sample, with 2n rows and a column for each parameter, in the order of the names.
    template <class...>
    Eigen::MatrixXd by_parameter(std::size_t sample) const {
        return read(detail::Slope::by_parameter, sample);
    }

    /// ∂x/∂x₀ at a sample, with a column for each entry of the start's q and then of its v.
    template <class...>
    Eigen::MatrixXd by_start(std::size_t sample) const {
        return read(detail::Slope::by_start, sample);
    }

    /// The derivatives of the time of `path().events()[index]`, one for each parameter. Throws
    /// `Error` if that event only grazes.
    template <class...>
    Eigen::VectorXd event_time_by_parameter(std::size_t index) const {
        return detail::copy_as<Eigen::VectorXd>(
            detail::transposed(read(detail::Slope::time_by_parameter, index)));
    }

    /// The same for each entry of the start.
    template <class...>
    Eigen::VectorXd event_time_by_start(std::size_t index) const {
        return detail::copy_as<Eigen::VectorXd>(
            detail::transposed(read(detail::Slope::time_by_start, index)));
    }

    /// The same for an output y in place of x, with a row for each of its entries. It may hold
    /// accelerations, multipliers and the parameters themselves. Throws `Error` if it is of another
    /// system, or it or a derivative is not finite.
    template <class...>
    Sensitivities of(const Output& output) const {
        return Sensitivities(detail::record_slopes(record_, output));
    }

private:
    template <class...>
    Eigen::MatrixXd read(detail::Slope what, std::size_t index) const {
        return detail::read_slopes(*record_, what, index);
    }

    detail::SharedSlopes record_;
};

/// The motion that is at `start` at `grid.first()`, with its derivatives by the named parameters
/// and by the start. They solve the variational equations, and pass each impact, change of contact
/// and jump of a force by its saltation matrix. Under constraints the start counts as
/// `consistent_state` of itself, so a change of it or of a parameter is projected onto them. The
/// method gives the tolerance and the limits on the steps.
///
/// Throws as `simulate` and `acceleration_derivatives` do, `Error` for an unknown parameter, and
/// `SimulationError` where the motion grazes a contact or a jump, and so has no derivative.
template <int N, std::same_as<double> Scalar, int M, Real Time = double>
Sensitivities sensitivities(const Lagrangian<N>& system, const State<Scalar, M>& start,
                            const TimeGrid<Time>& grid,
                            const std::vector<std::string>& parameters = {},
                            const Adaptive& method = {}) {
    return Sensitivities(detail::record_slopes(
        detail::of_dynamic_size(system), detail::dynamic_state(system, start, "start.q", "start.v"),
        TimeGrid<double>(grid), parameters, {}, method));
}

/// The same with events. Their functions and resets are differentiated numerically, to about 1e-11.
/// If one stops the motion, the last sample is at that event, and moves with its time.
template <int N, std::same_as<double> Scalar, int M, Real Time = double>
Sensitivities sensitivities(const Lagrangian<N>& system, const State<Scalar, M>& start,
                            const TimeGrid<Time>& grid, const std::vector<std::string>& parameters,
                            const EventList<double>& events, const Adaptive& method = {}) {
    return Sensitivities(detail::record_slopes(
        detail::of_dynamic_size(system), detail::dynamic_state(system, start, "start.q", "start.v"),
        TimeGrid<double>(grid), parameters, {.events = events.all()}, method));
}

/// The same for events that depend on parameters. `events_of(system)` returns them as a
/// `std::vector<Event>`, and takes the values from `system.parameter`.
template <int N, std::same_as<double> Scalar, int M, std::convertible_to<detail::EventsOf> Function,
          Real Time = double>
Sensitivities sensitivities(const Lagrangian<N>& system, const State<Scalar, M>& start,
                            const TimeGrid<Time>& grid, const std::vector<std::string>& parameters,
                            const Function& events_of, const Adaptive& method = {}) {
    return Sensitivities(detail::record_slopes(
        detail::of_dynamic_size(system), detail::dynamic_state(system, start, "start.q", "start.v"),
        TimeGrid<double>(grid), parameters, {.events_of = events_of}, method));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
