#pragma once

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/io/figures.hpp>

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

/// t, q and v of one coordinate, as rows: the samples, and between them both sides of each event.
template <Real Scalar, int N>
Eigen::Matrix3Xd corners_of(const Trajectory<Scalar, N>& path, Index coordinate) {
    Eigen::Matrix3Xd corners(3, path.size() + 2 * path.events().size());
    Index count = 0;
    const auto add = [&](const Scalar& time, const Scalar& q, const Scalar& v) {
        corners.col(count++) << static_cast<double>(time), static_cast<double>(q),
            static_cast<double>(v);
    };
    auto event = path.events().begin();
    for (std::size_t i = 0; i < path.size(); ++i) {
        const Scalar time = path.time(i);
        for (; event != path.events().end() && (time - event->time) * path.grid().step() > 0;
             ++event) {
            add(event->time, event->before.q[coordinate], event->before.v[coordinate]);
            add(event->time, event->after.q[coordinate], event->after.v[coordinate]);
        }
        const auto row = static_cast<Index>(i);
        add(time, path.positions()(row, coordinate), path.velocities()(row, coordinate));
    }
    return corners.leftCols(count);
}

} // namespace routh::detail
