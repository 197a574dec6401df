#pragma once

#include <routh/drawing/detail/interval.hpp>
#include <routh/drawing/detail/shapes/blueprint.hpp>
#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/numerics/space_vector.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

// Rods that show only in a motion, since a constraint or a square root keeps their length.

namespace routh::detail::sketch {

/// Where a point is at each of some times.
using Track = std::vector<SpaceVector>;

/// Whether the line between two points turns, and keeps its length.
template <class...>
bool keep_distance(const Track& a, const Track& b) {
    const SpaceVector first = a[0] - b[0];
    Interval length;
    double swing = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        length.include((a[k] - b[k]).norm());
        swing = std::max(swing, (a[k] - b[k] - first).norm());
    }
    // Were the line to move straight across itself, its length would change by this much.
    const double sag = swing * swing / (8 * length.high);
    return a.size() > 5 && swing > 10 * tolerance::distinct * length.high &&
           length.width() < tolerance::negligible * sag;
}

/// The centre of the circle, or else of the sphere, on which a point moves, if there is one.
template <class...>
std::optional<SpaceVector> centre_of(const Track& track) {
    // Each step goes to the sample that is farthest from the line or plane of those before, and
    // moves the centre along that new direction until it is as far from there as from the first.
    std::vector<SpaceVector> directions;
    SpaceVector centre;
    for (int step = 0; step < 3; ++step) {
        SpaceVector chord;
        SpaceVector across;
        for (const SpaceVector& point : track) {
            SpaceVector rest = point - track[0];
            for (const SpaceVector& direction : directions) {
                rest = rest.normal_to(direction);
            }
            if (rest.norm() > across.norm()) {
                chord = point - track[0];
                across = rest;
            }
        }
        if (!(across.norm() > tolerance::distinct * centre.norm())) {
            break;
        }
        directions.push_back(across.unit_or_zero());
        centre = centre + (chord.dot(0.5 * chord - centre) / across.norm()) * across.unit_or_zero();
        if (step > 0 && keep_distance(track, Track(track.size(), track[0] + centre))) {
            return track[0] + centre;
        }
    }
    return std::nullopt;
}

/// Joins points that nothing is seen to hold to other points, or to a fixed pivot, where the motion
/// keeps their distance and the model gives a reason: a shared coordinate, or a constraint that is
/// written as an equation. So a planet on a circle gets no rod.
template <class...>
class RodSearch {
public:
    RodSearch(const Description& description, PointGraph<>& points,
              const std::vector<std::size_t>& frames)
        : points_(&points), frames_(&frames) {
        for (std::size_t row = 0; row < description.constraints.size(); ++row) {
            const Part* const part = part_with_constraint(description, row);
            if (description.constraints[row].kind == ConstraintKind::holonomic &&
                (part == nullptr || part->kind == std::string_view("constraint"))) {
                equations_.push_back(
                    points.coordinates_of({points.enter(description.constraints[row].value)}));
            }
        }
    }

    void add_rods(const std::vector<Spot>& loose, std::vector<Blueprint>& blueprints) {
        for (const Blueprint& shape : blueprints) {
            note(shape);
        }
        for (const Spot& spot : loose) {
            knot(spot);
        }
        std::multimap<double, std::pair<Knot*, Knot*>> pairs;
        for (const Spot& spot : loose) {
            Knot& a = knot(spot);
            for (auto& [other, b] : knots_) {
                if (&a != &b && is_related(a, b) && keep_distance(track(a), track(b))) {
                    pairs.emplace((a.track[0] - b.track[0]).norm(), std::pair(&a, &b));
                }
            }
        }
        // Kruskal's algorithm keeps the shortest rods that join all.
        for (const auto& [length, pair] : pairs) {
            if (join(*pair.first, *pair.second)) {
                blueprints.push_back({Form::link, {pair.first->spot, pair.second->spot}});
            }
        }
        for (const Spot& spot : loose) {
            add_pivot(knot(spot), blueprints);
        }
    }

private:
    struct Knot {
        Spot spot;
        std::set<std::size_t> coordinates;
        /// The next knot on the way to the one that stands for all that links join to it.
        Knot* leader = nullptr;
        /// Whether a link leads from it to a fixed point.
        bool is_pivoted = false;
        /// Empty until it is needed.
        Track track = {};
    };

    Knot& knot(const Spot& spot) {
        const auto found = knots_.find(spot);
        return found != knots_.end()
                   ? found->second
                   : knots_.emplace(spot, Knot{spot, points_->coordinates_of(spot)}).first->second;
    }

    void note(const Blueprint& shape) {
        if (shape.form == Form::link) {
            Knot& a = knot(shape.points[0]);
            Knot& b = knot(shape.points[1]);
            join(a, b);
            a.is_pivoted = a.is_pivoted || points_->is_fixed(b.spot);
            b.is_pivoted = b.is_pivoted || points_->is_fixed(a.spot);
        } else if (shape.form == Form::particle) {
            knot(shape.points[0]);
        }
    }

    const Track& track(Knot& point) const {
        if (point.track.empty()) {
            const std::vector<Id> nodes = points_->nodes_of(point.spot);
            for (const std::size_t k : evenly_chosen(frames_->size(), 40)) {
                point.track.push_back(points_->values(nodes, (*frames_)[k])(point.spot));
            }
        }
        return point.track;
    }

    /// Returns whether they were apart.
    static bool join(Knot& a, Knot& b) {
        const auto head = [](Knot* next) {
            while (next->leader != nullptr) {
                next = next->leader;
            }
            return next;
        };
        Knot* const first = head(&a);
        Knot* const second = head(&b);
        second->leader = first == second ? nullptr : first;
        return first != second;
    }

    static bool meet(const std::set<std::size_t>& a, const std::set<std::size_t>& b) {
        return std::any_of(a.begin(), a.end(), [&b](std::size_t i) { return b.contains(i); });
    }

    bool share_equation(const Knot& a, const Knot& b) const {
        return std::any_of(equations_.begin(), equations_.end(), [&](const auto& equation) {
            return meet(equation, a.coordinates) && meet(equation, b.coordinates);
        });
    }

    bool is_related(const Knot& a, const Knot& b) const {
        return meet(a.coordinates, b.coordinates) || share_equation(a, b);
    }

    void add_pivot(Knot& point, std::vector<Blueprint>& blueprints) {
        if (point.is_pivoted || !(point.coordinates.size() == 1 || share_equation(point, point))) {
            return;
        }
        if (const std::optional<SpaceVector> centre = centre_of(track(point))) {
            const Spot pivot = points_->enter(Triple{centre->x, centre->y, centre->z});
            blueprints.push_back({Form::link, {pivot, point.spot}});
            blueprints.push_back({Form::support, {pivot}});
            blueprints.push_back({Form::pivot, {pivot}});
        }
    }

    PointGraph<>* points_;
    const std::vector<std::size_t>* frames_;
    /// The coordinates of each constraint that is written as an equation.
    std::vector<std::set<std::size_t>> equations_;
    std::map<Spot, Knot> knots_;
};

} // namespace routh::detail::sketch
