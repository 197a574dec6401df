#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/detail/substitution.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/detail/geometry/strings.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The common tangent of two waypoints.
struct Strand {
    Expr length;
    /// Its direction, as a unit vector.
    Expr x;
    Expr y;
    /// The same as an angle that does not jump, and that differs from the last strand's by the
    /// wrap.
    Expr heading = 0;
};

/// The geometry of a string along its route, at any positions.
///
/// A pulley's wrap is the angle by which the string turns on it. Where that would be negative the
/// string has left the pulley, and takes the shortest way that passes every pulley on its own side.
template <class...>
class StringPath {
public:
    StringPath(const std::vector<Waypoint>& route, const Eigen::VectorXd& taut_at)
        : route_(&route), taut_at_(&taut_at), can_leave_(route.size()) {
        double heading = 0;
        for (std::size_t i = 0; i + 1 < route.size(); ++i) {
            Strand strand = strand_along_an_axis(i).value_or(strand_between(i, i + 1));
            if (!(number(strand.length) > 0)) {
                fail("waypoints ", i, " and ", i + 1,
                     " of the string's route overlap where it is "
                     "said to be taut; give positions at which every strand has a length");
            }
            const Strand first{0, at_positions(strand.x, taut_at), at_positions(strand.y, taut_at)};
            heading += i > 0 ? first_turn(i, strand) : 0;
            // The first direction may depend on parameters, so only its whole turns are a number.
            const Expr reference =
                i == 0 ? Expr(0) : heading + angle_from(turned(first_, heading), first);
            first_ = i == 0 ? first : first_;
            // atan2 would jump unnoticed at half a turn, so a swing close to that gives NaN.
            strand.heading = reference + select(first.x * strand.x + first.y * strand.y > -0.9,
                                                angle_from(first, strand), not_a_number);
            strands_.push_back(strand);
        }
    }

    /// Whether the string may leave a waypoint and meet it again.
    bool can_leave(std::size_t waypoint) const { return can_leave_[waypoint]; }

    /// The length between material points on the rims of two waypoints, up to a constant. The
    /// string may leave all that lie between them.
    Expr length(std::size_t from, std::size_t to) const {
        // The shortest way to each waypoint, by dynamic programming.
        std::vector<Expr> shortest{0};
        for (std::size_t j = from + 1; j <= to; ++j) {
            Expr best = shortest.back() + length_of(j - 1, j, strands_[j - 1]);
            for (std::size_t i = from; i + 1 < j; ++i) {
                const Expr direct = shortest[i - from] + length_of(i, j, strand(i, j));
                best = select(
                    leaves_any(i, j),
                    select(passes_all(i, j), j == from + 2 ? direct : min(best, direct), best),
                    best);
            }
            shortest.push_back(best);
        }
        return shortest.back();
    }

    /// Zero while the string presses on a pulley that it cannot leave, and then NaN.
    Expr while_wrapped(std::size_t waypoint) const {
        const bool is_inside = waypoint > 0 && waypoint < strands_.size();
        return is_inside && sense(waypoint) != 0
                   ? select(wrap(waypoint - 1, waypoint, waypoint + 1) < 0, not_a_number, 0)
                   : Expr(0);
    }

private:
    static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
    static constexpr double full_turn = 2 * std::numbers::pi;
    /// How far a strand may swing, and so the most that a pulley is taken to unwrap.
    static constexpr double most_swing = full_turn * 150 / 360;

    static Expr angle_from(const Strand& from, const Strand& to) {
        return atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);
    }

    static Strand turned(const Strand& strand, double angle) {
        return {0, std::cos(angle) * strand.x - std::sin(angle) * strand.y,
                std::sin(angle) * strand.x + std::cos(angle) * strand.y};
    }

    double number(const Expr& expr) const { return probe(at_positions(expr, *taut_at_)); }
    const Expr& radius(std::size_t waypoint) const { return (*route_)[waypoint].signed_radius(); }

    /// 1 for an anticlockwise pulley, −1 for a clockwise one, and 0 for a point.
    double sense(std::size_t waypoint) const { return number(sign(radius(waypoint))); }

    Strand strand_between(std::size_t from, std::size_t to) const {
        const Eigen::Vector2<Expr> d =
            (*route_)[to].frame().origin() - (*route_)[from].frame().origin();
        const Expr step = radius(to) - radius(from);
        const Expr square = d[0] * d[0] + d[1] * d[1];
        const Expr tangent = sqrt(square - step * step);
        return {tangent, (tangent * d[0] + step * d[1]) / square,
                (tangent * d[1] - step * d[0]) / square};
    }

    /// The strand from a waypoint to the next, if it is parallel to an axis at any positions, as a
    /// hanging one is. Its length then needs no root, and the printed equations are a textbook's.
    std::optional<Strand> strand_along_an_axis(std::size_t from) const {
        const Eigen::Vector2<Expr> d =
            (*route_)[from + 1].frame().origin() - (*route_)[from].frame().origin();
        const Expr step = radius(from + 1) - radius(from);
        const double rounding = tolerance::solved * std::abs(number(radius(from + 1))) +
                                tolerance::solved * std::abs(number(radius(from)));
        for (const auto& [x, y] : {std::pair(1.0, 0.0), {-1.0, 0.0}, {0.0, 1.0}, {0.0, -1.0}}) {
            const Expr along = x * d[0] + y * d[1];
            const Expr miss = x * d[1] - y * d[0] - step;
            if (number(along) > 0 && folds_to_number(miss) && std::abs(probe(miss)) <= rounding) {
                return Strand{along + select(along > 0, 0, not_a_number), x, y};
            }
        }
        return std::nullopt;
    }

    /// The anticlockwise turn at a waypoint where the string is said to be taut, which the geometry
    /// gives only up to whole turns. The wrap is the least, but a pulley that grips has some. An
    /// ideal one is not touched yet if its two strands would have to cross to go round it.
    double first_turn(std::size_t waypoint, const Strand& next) {
        const double turn = number(angle_from(strands_.back(), next));
        if (sense(waypoint) == 0) {
            return turn;
        }
        const double wrap = sense(waypoint) * turn;
        const bool grips = (*route_)[waypoint].grips();
        const double to_crossing = std::abs(number(radius(waypoint)) * std::tan(turn / 2));
        const bool is_untouched =
            wrap > -most_swing && (1 + tolerance::distinct) * to_crossing <
                                      std::min(number(strands_.back().length), number(next.length));
        const bool is_least = grips ? wrap > tolerance::distinct : wrap >= 0 || is_untouched;
        can_leave_[waypoint] = !grips && is_least && wrap < most_swing;
        return is_least ? turn : turn + sense(waypoint) * full_turn;
    }

    Strand strand(std::size_t from, std::size_t to) const {
        if (to == from + 1) {
            return strands_[from];
        }
        Strand direct = strand_between(from, to);
        direct.heading = strands_[from].heading + angle_from(strands_[from], direct);
        return direct;
    }

    /// The wrap of a pulley, if the string came straight from one waypoint and went on to another.
    Expr wrap(std::size_t from, std::size_t pulley, std::size_t to) const {
        return sense(pulley) * (strand(pulley, to).heading - strand(from, pulley).heading);
    }

    /// Whether a pulley between two waypoints would have a negative wrap, with the string on all.
    Condition leaves_any(std::size_t from, std::size_t to) const {
        Condition any = wrap(from, from + 1, from + 2) < 0;
        for (std::size_t pulley = from + 2; pulley < to; ++pulley) {
            any = any || wrap(pulley - 1, pulley, pulley + 1) < 0;
        }
        return any;
    }

    /// Whether the strand between two waypoints passes all between them on their free sides.
    Condition passes_all(std::size_t from, std::size_t to) const {
        Condition all = wrap(from, from + 1, to) < 0;
        for (std::size_t pulley = from + 2; pulley < to; ++pulley) {
            all = all && wrap(from, pulley, to) < 0;
        }
        return all;
    }

    /// A strand, and the arcs from its ends to material points on the rims.
    Expr length_of(std::size_t from, std::size_t to, const Strand& strand) const {
        const auto arc = [&](std::size_t waypoint) {
            return radius(waypoint) * (*route_)[waypoint].frame().angle();
        };
        return strand.length - (radius(to) - radius(from)) * strand.heading + arc(to) - arc(from);
    }

    const std::vector<Waypoint>* route_;
    const Eigen::VectorXd* taut_at_;
    /// From each waypoint to the next.
    std::vector<Strand> strands_;
    /// The first strand's direction where the string is said to be taut. Headings count from it.
    Strand first_;
    std::vector<bool> can_leave_;
};

ROUTH_ENGINE
std::vector<Expr> string_constraints(const std::vector<Waypoint>& route, const Eigen::VectorXd& q) {
    if (route.size() < 2) {
        fail("the string's route has ", route.size(), " waypoints; give at least its two ends");
    }
    const StringPath<> path(route, q);
    std::vector<Expr> constraints;
    Expr length;
    for (std::size_t from = 0, to = 1; to < route.size(); ++to) {
        if (path.can_leave(to)) {
            continue;
        }
        length += path.length(std::exchange(from, to), to) + path.while_wrapped(to);
        if (route[to].grips() || to + 1 == route.size()) {
            constraints.push_back(at_positions(length, q) - length);
            length = 0;
        }
    }
    return constraints;
}

} // namespace routh::detail
