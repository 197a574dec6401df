#pragma once

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/named_output.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

// What the usual plots take from a system and its motion.

namespace routh::detail {

template <class System>
void require_plotted_size(const System& system, Index size) {
    if (size != system.size()) {
        fail("what is to be drawn has ", size, " coordinates and the system ", system.size(),
             "; give the system that made it, or lift a reduced path first");
    }
}

/// The listed coordinates, or all if none is listed. Throws `Error` if one is out of range.
inline std::vector<Index> shown_coordinates(const std::vector<Index>& listed, Index size) {
    for (const Index coordinate : listed) {
        require_coordinate(coordinate, size);
    }
    return listed.empty() ? other_coordinates({}, size) : listed;
}

/// Calls `visit(time, state)` for the samples, and between them for both sides of each event.
template <Real Scalar, int N, class Visit>
void visit_corners(const Trajectory<Scalar, N>& path, const Visit& visit) {
    auto event = path.events().begin();
    State<Scalar, N> state;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const Scalar time = path.time(i);
        for (; event != path.events().end() && (time - event->time) * path.grid().step() > 0;
             ++event) {
            for (const auto* side : {&event->before, &event->after}) {
                copy_state(*side, state);
                visit(static_cast<double>(event->time), state);
            }
        }
        visit(static_cast<double>(time), path.state(i));
    }
}

/// t and an output's entries at those corners, as rows.
template <Real Scalar, int N, class Function>
Eigen::MatrixXd output_corners(const Function& output, const Trajectory<Scalar, N>& path) {
    Deferred<Eigen::MatrixXd, Scalar> corners(1 + output.names().size(),
                                              path.size() + 2 * path.events().size());
    Index count = 0;
    if (path.input_names().empty()) {
        visit_corners(path, [&](double time, const State<Scalar, N>& state) {
            corners.col(count++) << time, entries_of(output, state, time);
        });
        return corners.leftCols(count);
    }
    // A controller's inputs are known at the samples only.
    for (std::size_t i = 0; i < path.size(); ++i) {
        corners.col(count++) << static_cast<double>(path.time(i)),
            entries_at(output, path, i, path.state(i));
    }
    return corners.leftCols(count);
}

/// The same for t, q and v of one coordinate.
template <Real Scalar, int N>
Deferred<Eigen::Matrix3Xd, Scalar> corners_of(const Trajectory<Scalar, N>& path, Index coordinate) {
    Deferred<Eigen::Matrix3Xd, Scalar> corners(3, path.size() + 2 * path.events().size());
    Index count = 0;
    visit_corners(path, [&](double time, const State<Scalar, N>& state) {
        corners.col(count++) << time, static_cast<double>(state.q[coordinate]),
            static_cast<double>(state.v[coordinate]);
    });
    return corners.leftCols(count);
}

} // namespace routh::detail
