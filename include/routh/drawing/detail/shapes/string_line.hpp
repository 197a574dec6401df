#pragma once

#include <routh/numerics/space_vector.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// The line of a taut string in the plane, at one time after another: tangents, and arcs of a fixed
/// number of points. A wrap is followed through time, so that a string can leave a pulley.
template <class...>
class StringLine {
public:
    /// A radius is negative for a clockwise pulley, and zero for a point.
    explicit StringLine(std::vector<double> radii)
        : radii_(std::move(radii)), wraps_(radii_.size()) {}

    std::vector<SpaceVector> through(const std::vector<SpaceVector>& centres) {
        centres_ = centres;
        std::vector<std::size_t> touched{0};
        for (std::size_t i = 1; i + 1 < radii_.size(); ++i) {
            wraps_[i] = has_begun_ ? wrap(i - 1, i, i + 1, wraps_[i]) : first_wrap(i);
            if (wraps_[i] >= 0) {
                touched.push_back(i);
            }
        }
        touched.push_back(radii_.size() - 1);
        has_begun_ = true;

        std::vector<SpaceVector> line{rim(0, heading(0, touched[1]))};
        for (std::size_t k = 1; k < touched.size(); ++k) {
            const std::size_t i = touched[k];
            const double arrival = heading(touched[k - 1], i);
            // A pulley that is not touched still has its points, so that their number stays the
            // same.
            line.insert(line.end(), (i - touched[k - 1] - 1) * (arc_steps + 1), rim(i, arrival));
            const bool has_arc = k + 1 < touched.size() && radii_[i] != 0;
            const double arc =
                has_arc ? std::max(0.0, wrap(touched[k - 1], i, touched[k + 1], wraps_[i])) : 0;
            for (std::size_t step = 0; step <= (has_arc ? arc_steps : 0); ++step) {
                line.push_back(
                    rim(i, arrival + sense(i) * arc * static_cast<double>(step) / arc_steps));
            }
        }
        return line;
    }

private:
    static constexpr std::size_t arc_steps = 12;
    static constexpr double full_turn = 2 * std::numbers::pi;

    double sense(std::size_t i) const { return radii_[i] == 0 ? 0 : std::copysign(1.0, radii_[i]); }

    /// The direction of the strand between two waypoints.
    double heading(std::size_t from, std::size_t to) const {
        const SpaceVector d = centres_[to] - centres_[from];
        const double step = radii_[to] - radii_[from];
        return std::atan2(d.y, d.x) -
               std::atan2(step, std::sqrt(std::max(0.0, d.dot(d) - step * step)));
    }

    /// Where a strand of this direction touches a waypoint.
    SpaceVector rim(std::size_t i, double direction) const {
        return centres_[i] + radii_[i] * SpaceVector{std::sin(direction), -std::cos(direction), 0};
    }

    /// The angle by which the string turns on a pulley, with the whole turns that bring it nearest
    /// to another.
    double wrap(std::size_t from, std::size_t i, std::size_t to, double near) const {
        return near +
               std::remainder(sense(i) * (heading(i, to) - heading(from, i)) - near, full_turn);
    }

    /// A pulley is not touched yet if its two strands would have to cross to go round it.
    double first_wrap(std::size_t i) const {
        const double least = wrap(i - 1, i, i + 1, 0);
        const auto strand = [&](std::size_t from) {
            const double direction = heading(from, from + 1);
            return (rim(from + 1, direction) - rim(from, direction)).norm();
        };
        const bool crosses =
            std::abs(radii_[i] * std::tan(least / 2)) < std::min(strand(i - 1), strand(i));
        return least >= 0 || (crosses && least > -0.4 * full_turn) ? least : least + full_turn;
    }

    std::vector<double> radii_;
    std::vector<double> wraps_;
    std::vector<SpaceVector> centres_;
    bool has_begun_ = false;
};

} // namespace routh::detail::sketch
