#pragma once

#include <routh/core/error.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>

#include <Eigen/Core>

#include <algorithm>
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

namespace detail {

/// "x = 1, x' = 0, …", for the culprits or, in a small system, for all coordinates.
inline std::string describe_state(const State<double>& state, const std::vector<std::string>& names,
                                  const std::vector<Index>& culprits) {
    constexpr Index most = 6;
    std::string values;
    Index shown = 0;
    for (Index i = 0; i < state.q.size() && shown < most; ++i) {
        if (state.q.size() <= most || std::count(culprits.begin(), culprits.end(), i) > 0) {
            const char* const name = name_of(names, i).c_str();
            values += text(shown++ == 0 ? "" : ", ", name, " = ", state.q[i], ", ", name,
                           "' = ", state.v[i]);
        }
    }
    return values;
}

/// "x, y".
inline std::string list_names(const std::vector<std::string>& names,
                              const std::vector<Index>& coordinates) {
    std::string list;
    for (const Index coordinate : coordinates) {
        list += (list.empty() ? "" : ", ") + name_of(names, coordinate);
    }
    return list;
}

/// Throws "at t = …, where …, <message>".
template <Real Scalar>
[[noreturn]] void stop_with(const Scalar& time, const Scalar* q, const Scalar* v,
                            const std::vector<std::string>& names,
                            const std::vector<Index>& culprits, const std::string& message) {
    State<double> state;
    state.q.resize(std::ssize(names));
    state.v.resize(std::ssize(names));
    for (Index i = 0; i < state.q.size(); ++i) {
        state.q[i] = static_cast<double>(q[i]);
        state.v[i] = static_cast<double>(v[i]);
    }
    const std::string values = describe_state(state, names, culprits);
    throw SimulationError(
        text("at t = ", time, values.empty() ? "" : ", where ", values, ", ", message),
        static_cast<double>(time), state, culprits);
}

/// Throws "at t = …, where …, <fault> <culprits>; <remedy>".
template <Real Scalar>
[[noreturn]] void stop_at(const Scalar& time, const Scalar* q, const Scalar* v,
                          const std::vector<std::string>& names, const std::vector<Index>& culprits,
                          const std::string& fault, const char* remedy) {
    stop_with(time, q, v, names, culprits,
              text(fault, " ", list_names(names, culprits), "; ", remedy));
}

/// The indices at which either array is not finite.
template <Real Scalar>
std::vector<Index> non_finite(const Scalar* first, const Scalar* second, Index size) {
    std::vector<Index> found;
    for (Index i = 0; i < size; ++i) {
        if (!is_finite(first[i]) || !is_finite(second[i])) {
            found.push_back(i);
        }
    }
    return found;
}

/// Every sample passes this on its way to the user.
template <Real Scalar, int N>
void require_finite_sample(const State<Scalar, N>& state, const Scalar& time,
                           const std::vector<std::string>& names) {
    for (Index i = 0; i < state.q.size(); ++i) {
        if (!is_finite(state.q[i]) || !is_finite(state.v[i])) {
            stop_at(time, state.q.data(), state.v.data(), names,
                    non_finite(state.q.data(), state.v.data(), state.q.size()),
                    "the motion is no longer finite in",
                    "shorten the run if the system is unstable, or take smaller steps if the "
                    "stepper is");
        }
    }
}

} // namespace detail
} // namespace routh
