#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>

#include <Eigen/Core>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// A motion that cannot be followed further: it overflowed, its equations turned singular or NaN,
/// or the steps became too small or too many. An observer has by then had every earlier sample.
class SimulationError : public Error {
public:
    SimulationError(const std::string& message, double time, State<double> state = {},
                    std::vector<Eigen::Index> coordinates = {})
        : Error(message), time_(time),
          details_(std::make_shared<Details>(Details{std::move(state), std::move(coordinates)})) {}

    /// Where the simulation stopped, in s.
    double time() const { return time_; }
    /// The state there. It is empty if the fault is a forcing's.
    const State<double>& state() const { return details_->state; }
    /// The indices of the coordinates at fault.
    const std::vector<Eigen::Index>& coordinates() const { return details_->coordinates; }

    /// The samples before the fault. Throws `Error` if they went to an observer instead.
    const Trajectory<double>& path() const {
        if (!path_) {
            detail::fail("this error has no path; only the storing form of simulate keeps one");
        }
        return *path_;
    }

    /// A copy that carries these samples.
    [[nodiscard]] SimulationError with_path(Trajectory<double> path) const {
        SimulationError copy = *this;
        copy.path_ = std::make_shared<Trajectory<double>>(std::move(path));
        return copy;
    }

private:
    struct Details {
        State<double> state;
        std::vector<Eigen::Index> coordinates;
    };

    double time_;
    std::shared_ptr<const Details> details_;
    std::shared_ptr<const Trajectory<double>> path_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
