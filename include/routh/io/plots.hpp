#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/io/detail/svg/plot_data.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/named_output.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <iomanip>
#include <iterator>
#include <numbers>
#include <string>
#include <vector>

// The usual figures of a motion and of a linear system. Each function throws `Error` if an index is
// out of range, or the sizes of its arguments disagree.

namespace routh {

/// Some coordinates against the time; all, if none is listed. The unit is theirs. The curves go
/// through the samples and the `events()`, so that a bounce has its corner.
template <MechanicalSystem System, int N>
Plot time_history(const System& system, const Trajectory<typename System::Scalar, N>& path,
                  const std::vector<Eigen::Index>& coordinates = {}, const std::string& unit = "") {
    detail::require_plotted_size(system, path.coordinate_count());
    Plot plot{"Time history", {"time", "s"}, {"coordinate", unit}};
    for (const Eigen::Index i : detail::shown_coordinates(coordinates, system.size())) {
        const auto corners = detail::corners_of(path, i);
        plot.curves.push_back({detail::name_of(system.names(), i), corners.row(0), corners.row(1)});
    }
    plot.y.name = plot.curves.size() == 1 ? plot.curves[0].name : plot.y.name;
    return plot;
}

/// The same for some entries of an output, such as one of `output` or `reaction`.
template <Real Scalar, int N, NamedOutput<State<Scalar, N>> Function>
Plot time_history(const Function& output, const Trajectory<Scalar, N>& path,
                  const std::vector<Eigen::Index>& entries = {}, const std::string& unit = "") {
    const std::vector<std::string>& names = output.names();
    for (const Eigen::Index i : entries) {
        if (i < 0 || i >= std::ssize(names)) {
            detail::fail("the output has no entry ", i, "; use an index below ", names.size());
        }
    }
    const auto corners = detail::output_corners(output, path);
    Plot plot{"Time history", {"time", "s"}, {"output", unit}};
    for (const Eigen::Index i : detail::shown_coordinates(entries, std::ssize(names))) {
        plot.curves.push_back({detail::name_of(names, i), corners.row(0), corners.row(1 + i)});
    }
    plot.y.name = plot.curves.size() == 1 ? plot.curves[0].name : plot.y.name;
    return plot;
}

/// All entries of an output, with the arguments of `write_csv`.
template <MechanicalSystem System, int N, NamedOutput<State<typename System::Scalar, N>> Function>
Plot time_history(const System& system, const Trajectory<typename System::Scalar, N>& path,
                  const Function& output, const std::string& unit = "") {
    detail::require_plotted_size(system, path.coordinate_count());
    return time_history(output, path, {}, unit);
}

/// The inputs that a `Controller` has applied, against the time. The unit is theirs. Throws `Error`
/// if there are none.
template <int N>
Plot input_history(const Trajectory<double, N>& path, const std::string& unit = "") {
    const std::vector<std::string>& names = path.input_names();
    if (names.empty()) {
        detail::fail("the path has no inputs; give one that was simulated with a Controller");
    }
    Plot plot{"Inputs", {"time", "s"}, {names.size() == 1 ? names[0] : "input", unit}};
    for (const std::string& name : names) {
        plot.curves.push_back({name, path.times(), path.inputs().col(std::ssize(plot.curves))});
    }
    return plot;
}

/// A coordinate's rate against the coordinate, whose unit this is.
template <MechanicalSystem System, int N>
Plot phase_portrait(const System& system, const Trajectory<typename System::Scalar, N>& path,
                    Eigen::Index coordinate, const std::string& unit = "") {
    detail::require_plotted_size(system, path.coordinate_count());
    detail::require_coordinate(coordinate, system.size());
    const std::string name = detail::name_of(system.names(), coordinate);
    const auto corners = detail::corners_of(path, coordinate);
    return {"Phase portrait",
            {name, unit},
            {name + "'", unit.empty() ? "" : unit + "/s"},
            {{"", corners.row(1), corners.row(2)}}};
}

/// The kinetic and the potential energy and their sum against the time, in J.
template <SystemWithEnergy System, int N>
Plot energy_plot(const System& system, const Trajectory<typename System::Scalar, N>& path) {
    detail::require_plotted_size(system, path.coordinate_count());
    const Eigen::VectorXd times = path.times().template cast<double>();
    detail::Deferred<Eigen::VectorXd, System> kinetic = times;
    Eigen::VectorXd potential = times;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const StateOf<System> state = detail::checked_state(system, path.state(i));
        const auto& driven = detail::at_sample(system, path, i);
        kinetic[static_cast<Eigen::Index>(i)] =
            static_cast<double>(kinetic_energy(driven, state, path.time(i)));
        potential[static_cast<Eigen::Index>(i)] =
            static_cast<double>(potential_energy(driven, state, path.time(i)));
    }
    return {"Energies",
            {"time", "s"},
            {"energy", "J"},
            {{"kinetic", times, kinetic},
             {"potential", times, potential},
             {"total", times, kinetic + potential, Stroke::solid, 6}}};
}

/// What `energy_balance` returns.
template <class Balance>
concept EnergyAccount = requires(const Balance& balance) {
    Eigen::VectorXd(balance.energy + balance.work + balance.supplied + balance.jumps +
                    balance.error);
};

/// Where the energy went, by the `energy_balance` of the path, in J. Terms that are zero are left
/// out.
template <int N, EnergyAccount Balance>
Plot energy_plot(const Trajectory<double, N>& path, const Balance& balance) {
    if (balance.energy.size() != static_cast<Eigen::Index>(path.size()) || path.size() == 0) {
        detail::fail("the balance has ", balance.energy.size(), " samples; give that of this path");
    }
    const Eigen::VectorXd times = path.times();
    Plot plot{"Energy balance",
              {"time", "s"},
              {"energy", "J"},
              {{"change of energy", times, balance.energy.array() - balance.energy[0]},
               {"work of forces", times, balance.work, Stroke::dashed},
               {"supplied by drives", times, balance.supplied, Stroke::dashed},
               {"impacts", times, balance.jumps, Stroke::dashed}}};
    std::erase_if(plot.curves, [](const Curve& curve) {
        return curve.stroke == Stroke::dashed && curve.y.isZero(0);
    });
    plot.curves.push_back({"error", times, balance.error, Stroke::dotted, 6});
    return plot;
}

/// What `normal_modes` returns.
template <class Modes>
concept ModeSet = requires(const Modes& modes) {
    modes.shapes().cols();
    modes.squared_angular_frequencies()[0];
};

/// The lowest `count` shapes, or as many as there are, against the indices of some coordinates,
/// such as a beam's deflections; of all, if none is listed. Each is scaled to a largest entry of 1.
template <ModeSet Modes>
Plot mode_shape_plot(const Modes& modes, Eigen::Index count = 4,
                     const std::vector<Eigen::Index>& coordinates = {}) {
    using Matrix = detail::Deferred<Eigen::MatrixXd, Modes>;
    const Matrix whole = modes.shapes().template cast<double>();
    const std::vector<Eigen::Index> shown = detail::shown_coordinates(coordinates, whole.rows());
    Matrix shapes(shown.size(), whole.cols());
    Eigen::VectorXd places(shown.size());
    for (Eigen::Index row = 0; const Eigen::Index i : shown) {

        shapes.row(row) = whole.row(i);
        places[row++] = static_cast<double>(i);
    }
    const Eigen::VectorXd squares = modes.squared_angular_frequencies().template cast<double>();
    Plot plot{"Mode shapes", {.name = "coordinate", .is_whole = true}, {"amplitude"}};
    for (Eigen::Index j = 0; j < std::min(count, shapes.cols()); ++j) {
        const std::string pitch =
            squares[j] < 0 ? "diverges"
                           : detail::text(std::setprecision(4),
                                          std::sqrt(squares[j]) / (2 * std::numbers::pi), " Hz");
        // Coordinates that take no part in a mode hold only its rounding.
        const double peak = std::max(shapes.col(j).cwiseAbs().maxCoeff(),
                                     1e-9 * whole.col(j).cwiseAbs().maxCoeff());
        plot.curves.push_back({detail::text("mode ", j + 1, ": ", pitch), places,
                               shapes.col(j) / peak,
                               shapes.rows() <= 40 ? Stroke::line_and_points : Stroke::solid});
    }
    return plot;
}

/// The amplitudes of a `frequency_response` at its angular frequencies (rad/s), against Hz and on a
/// logarithmic axis. The names are its columns'.
ROUTH_DECL Plot amplitude_plot(const Eigen::VectorXd& rates, const Eigen::MatrixXcd& response,
                               const std::vector<std::string>& names = {},
                               const std::string& unit = "");

/// Its lags behind the force, in degrees. Each curve begins between −90 and 270, and has no jump of
/// a whole turn.
ROUTH_DECL Plot phase_lag_plot(const Eigen::VectorXd& rates, const Eigen::MatrixXcd& response,
                               const std::vector<std::string>& names = {});

/// A function of (state, t) that gives a mechanism's points in a plane.
template <class Function, class State>
concept PointsFunction = requires(const Function& function, const State& state, double time) {
    { function(state, time) } -> std::convertible_to<std::vector<Eigen::Vector2d>>;
};

/// The links between the points `points_of(state, t)`, at up to 601 evenly chosen samples.
template <Real Scalar, int N, PointsFunction<State<Scalar, N>> Function>
Animation animation(const Trajectory<Scalar, N>& path, const Function& points_of,
                    const std::vector<Link>& links) {
    Animation result{"Motion", links};
    const std::size_t count = std::min<std::size_t>(path.size(), 601);
    for (std::size_t k = 0; k < count; ++k) {
        const std::size_t sample = k == 0 ? 0 : k * (path.size() - 1) / (count - 1);
        const auto time = static_cast<double>(path.time(sample));
        const detail::Deferred<std::vector<Eigen::Vector2d>, Function> points =
            points_of(path.state(sample), time);
        auto& frame = result.frames.emplace_back(2, std::ssize(points));
        Eigen::Index column = 0;
        for (const auto& point : points) {
            frame.col(column++) = point;
        }
        result.times.push_back(time);
    }
    return result;
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/svg/plots.ipp>
#endif

#include <routh/detail/epilogue.hpp>
