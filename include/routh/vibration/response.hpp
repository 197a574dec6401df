#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/io/figures.hpp>
#include <routh/linear/exact.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/signals.hpp>
#include <routh/vibration/detail/model/input_signal.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <concepts>
#include <filesystem>
#include <functional>
#include <limits>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

// The outputs of a `VibrationModel` in time.

namespace routh {
namespace detail {

struct ExcitationAccess;

} // namespace detail

/// An input of a model as a function of time (s): `{"road", Harmonic{0.01, 9.0}}`.
class Excitation {
public:
    /// List as `breakpoints` the times at which the signal or its slope jumps. An unbalance or a
    /// complex load takes only a `Harmonic`.
    template <TimeSignal<double> Signal>
    Excitation(std::string input, Signal signal, const std::vector<double>& breakpoints = {})
        : input_(std::move(input)), signal_(detail::input_signal(std::move(signal), breakpoints)) {}

private:
    friend struct detail::ExcitationAccess;

    std::string input_;
    detail::InputSignal signal_;
};

/// How `simulate` runs a model.
struct ResponseOptions {
    /// The absolute state of all coordinates at the first time; q or v is zero if it is empty. A
    /// support that is given by its velocity or acceleration starts from 0, the latter at rest. The
    /// entries that a support's displacement or the springs of a massless junction determine are
    /// not read.
    State<double> start = {};
    /// The longest step of a sparse model, in s. Each interval of the grid is divided evenly.
    double max_step = std::numeric_limits<double>::infinity();
    /// Is called with the time of each sample.
    std::function<void(double)> progress = {};
    /// How a dense model follows its signals.
    Exact exact = {};
};

/// Outputs against the time.
struct Response {
    /// In s.
    Eigen::VectorXd times;
    std::vector<std::string> names;
    /// A row for each time, and a column for each name.
    Eigen::MatrixXd values;

    /// One column. Throws `Error` if there is none of that name.
    ROUTH_ENGINE
    Eigen::VectorXd operator[](const std::string& name) const;
};

/// The outputs under the system's own forces and some excitations; all coordinates and then the
/// `output_names()`, if none is listed. Other supports are held. A dense model is solved as by
/// `Exact`, and a sparse one by `GeneralizedAlpha`. Where a signal jumps, a sample has the value
/// just after it, and the last sample that just before.
///
/// Throws `Error` if a name is unknown, the model has structural damping, the start is wrong, an
/// output needs the second derivative of a `SampledSignal`, or the result would take more than
/// `max_trajectory_bytes`; and `SimulationError` if the motion cannot be followed to the end.
ROUTH_ENGINE
Response simulate(const VibrationModel& model, const std::vector<Excitation>& excitations,
                  const std::vector<std::string>& outputs, const TimeGrid<double>& grid,
                  const ResponseOptions& options = {});

/// Some outputs against the time; all, if none is listed. The unit is theirs. Throws `Error` if the
/// response has no such name.
ROUTH_ENGINE
Plot time_history(const Response& response, const std::vector<std::string>& names = {},
                  const std::string& unit = "");

/// Writes a header, and a row for each sample: t, and then the outputs. Numbers read back exactly.
/// Throws `Error` if the sizes disagree, or the stream fails.
ROUTH_ENGINE
void write_csv(std::ostream& stream, const Response& response);

/// The same into a file, which a failure leaves as it was.
ROUTH_ENGINE
void write_csv(const std::filesystem::path& file, const Response& response);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/model/response.ipp>
#endif

#include <routh/detail/epilogue.hpp>
