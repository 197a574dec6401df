#pragma once

#include <routh/drawing/detail/shapes/arms.hpp>
#include <routh/drawing/detail/shapes/blueprint.hpp>
#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// The links, pivots and supports that hold the points of a mechanism's parts.
template <class...>
class Skeleton {
public:
    Skeleton(const Description& description, PointGraph<>& points)
        : description_(&description), points_(&points), arms_(points, quaternions_of(description)) {
    }

    /// The joint on whose frame alone a point is built, or null.
    const Part* carrier_of(const Triple& point) const {
        std::set<const Part*> joints;
        Replacement<> visit([&](const Expr& expr, const Term& term) -> std::optional<Expr> {
            const std::vector<Part>& parts = description_->parts;
            if (!is_marker(term) || term.index >= parts.size() || !parts[term.index].is_joint) {
                return std::nullopt;
            }
            joints.insert(&parts[term.index]);
            return expr;
        });
        for (const Expr& component : point) {
            visit(component);
        }
        return joints.size() == 1 ? *joints.begin() : nullptr;
    }

    /// The angles that turn a frame.
    std::set<Id> angles_of(const Pose& pose) {
        std::set<Id> angles;
        for (const Spot& axis : points_->axes_of(pose)) {
            angles.merge(arms_.angles_of(axis));
        }
        return angles;
    }

    /// Notes a point of a part that something must be seen to hold, and returns it.
    Spot hold(const Triple& point, const Part& part) {
        held_.push_back({points_->enter(point), carrier_of(point), &part});
        if (held_.back().carrier == nullptr) {
            arms_.count(held_.back().spot);
        }
        return held_.back().spot;
    }

    /// What holds all those points: each one's chain of arms, and then a link to the joint that
    /// carries it, or a support if it is fixed.
    std::vector<Blueprint> blueprints() {
        std::vector<Blueprint> found;
        std::set<std::pair<Spot, const Part*>> done;
        for (auto [spot, carrier, part] : held_) {
            const auto add = [&found, part = part](Form form, std::vector<Spot> points) {
                found.push_back({.form = form, .points = std::move(points), .part = part});
            };
            const std::set<Id> barred =
                carrier == nullptr ? std::set<Id>() : angles_behind(*carrier);
            while (done.emplace(spot, carrier).second) {
                if (const std::optional<Arm> arm = arms_.arm_to(spot, barred)) {
                    add(arms_.is_rigid(*arm) ? Form::link : Form::radius, {arm->pivot, spot});
                    spot = arm->pivot;
                    if (carrier == nullptr) {
                        add(Form::pivot, {spot});
                    }
                } else if (carrier != nullptr) {
                    add(Form::link, {points_->enter(carrier->poses[0].origin), spot});
                } else if (points_->is_fixed(spot)) {
                    add(Form::support, {spot});
                } else {
                    loose_.push_back(spot);
                }
            }
        }
        return found;
    }

    /// The moving points at which `blueprints` has found a chain to end.
    const std::vector<Spot>& loose() const { return loose_; }

private:
    struct Held {
        Spot spot;
        const Part* carrier;
        const Part* part;
    };

    static std::set<std::size_t> quaternions_of(const Description& description) {
        std::set<std::size_t> coordinates;
        for (const Attitude& attitude : description.attitudes) {
            for (Index k = 0; k < 4; ++k) {
                coordinates.insert(static_cast<std::size_t>(attitude.first + k));
            }
        }
        return coordinates;
    }

    /// The angles that move a joint's own frame.
    std::set<Id> angles_behind(const Part& joint) {
        std::set<Id> angles = angles_of(joint.poses[0]);
        angles.merge(arms_.angles_of(points_->enter(joint.poses[0].origin)));
        return angles;
    }

    const Description* description_;
    PointGraph<>* points_;
    ArmSearch<> arms_;
    std::vector<Held> held_;
    std::vector<Spot> loose_;
};

} // namespace routh::detail::sketch
