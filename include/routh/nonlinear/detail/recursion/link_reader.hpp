#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/recursion/links.hpp>
#include <routh/nonlinear/detail/recursion/placements.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// Whether a part is a particle or a body, whose kinetic energy and weight the recursion accounts
/// for.
inline bool is_mass(const Part& part) {
    return part.kind != nullptr &&
           (part.kind == std::string_view("body") || part.kind == std::string_view("particle"));
}

/// Makes a link of each joint, particle and body of a description.
template <class...>
class LinkReader {
public:
    /// The arguments must outlive it.
    LinkReader(const Description& description, Recording& recording, Importer& importer)
        : description_(&description), recording_(&recording), importer_(&importer),
          finder_(description, recording.graph, importer), links_(1),
          link_of_(description.parts.size()) {}

    /// Nothing, if a part is not placed on one joint's frame, or in space is turned by more than
    /// its joints.
    std::optional<std::vector<TreeLink>> read() {
        for (std::size_t i = 0; i < link_of_.size(); ++i) {
            const Part& part = description_->parts[i];
            if (part.is_joint ? !add_joint(i) : is_mass(part) && !add_mass(part)) {
                return std::nullopt;
            }
            link_of_[i] = links_.size() - 1;
        }
        return are_mounts_rotations() ? std::optional(std::move(links_)) : std::nullopt;
    }

private:
    Symbol enter(const Expr& expr) { return {&recording_->graph, (*importer_)(expr)}; }
    SymbolMatrix no_turn() const { return isotropic({&recording_->graph, Graph::one}); }

    static SpaceVector axis_at(const Expr* first) {
        return {*first[0].constant(), *first[1].constant(), *first[2].constant()};
    }

    TreeLink& add_link(const Placement& place) {
        return links_.emplace_back(
            TreeLink{place.carrier ? link_of_[*place.carrier] : 0, place.offset, no_turn()});
    }

    void add_planar(const Placement& place) {
        TreeLink& link = add_link(place);
        if (!place.angle.is_zero()) {
            link.axis = SpaceVector::axis(2);
            link.angle = place.angle;
        }
    }

    bool add_mass(const Part& part) {
        // A part that was refused half way has no numbers.
        if (part.numbers.empty()) {
            return false;
        }
        std::optional<Placement> place =
            part.poses.empty() ? finder_.of_point(part.points[0]) : finder_.of_pose(part.poses[0]);
        if (!place) {
            return false;
        }
        // In the plane a body's inertia is the same at any fixed angle.
        place->angle = place->angle.moves() ? place->angle : Symbol{};
        add_planar(*place);
        RigidInertia& inertia = links_.back().inertia;
        inertia.mass = enter(part.numbers[0]);
        if (part.numbers.size() == 2) {
            inertia.tensor[2][2] = enter(part.numbers[1]);
        } else if (!part.poses.empty()) {
            links_.back().mount = place->axes;
            for (std::size_t k = 0; k < 9; ++k) {
                inertia.tensor[k % 3][k / 3] = enter(part.numbers[1 + k]);
            }
            const SymbolMatrix twice = inertia.tensor + transpose(inertia.tensor);
            inertia.tensor = {0.5 * twice[0], 0.5 * twice[1], 0.5 * twice[2]};
        }
        const auto& [x, y, z] = inertia.tensor;
        return !inertia.mass.moves() && !moves(x) && !moves(y) && !moves(z);
    }

    /// The expression for which a joint's marker stands.
    static Expr unmarked(const Expr& marker) {
        return marker.constant() ? marker : ExprAccess::term(marker)->operands[0];
    }

    bool add_joint(std::size_t index) {
        const Part& joint = description_->parts[index];
        // The origin of the moving frame, with the axes of the parent or the angle of that frame.
        Pose pose = joint.poses[1];
        std::transform(joint.poses[0].origin.begin(), joint.poses[0].origin.end(),
                       pose.origin.begin(), unmarked);
        pose.angle = unmarked(joint.poses[0].angle);
        const std::optional<Placement> place = finder_.of_pose(pose);
        if (!place) {
            return false;
        }
        if (pose.dimension == 2) {
            add_planar(*place);
            return true;
        }
        TreeLink& link = add_link(*place);
        link.mount = place->axes;
        const std::string_view kind = joint.kind;
        if (kind == "revolute joint") {
            link.axis = axis_at(joint.numbers.data());
            link.angle = enter(joint.numbers[3]);
        } else if (kind == "universal joint") {
            link.axis = axis_at(joint.numbers.data());
            link.angle = enter(joint.places[0]);
            links_.push_back({links_.size() - 1,
                              {},
                              no_turn(),
                              axis_at(&joint.numbers[3]),
                              enter(joint.places[1])});
        } else if (kind == "ball joint" || kind == "free joint") {
            link.attitude = attitude_of(index);
            return link.attitude.has_value();
        } else {
            return kind == "prismatic joint";
        }
        return true;
    }

    std::optional<LinkAttitude> attitude_of(std::size_t joint) {
        for (const Attitude& attitude : description_->attitudes) {
            const auto first = static_cast<std::size_t>(attitude.first);
            if (ExprAccess::term(attitude.swelling)->index == joint) {
                LinkAttitude found{
                    first, attitude.travel_count == 3, {}, {}, enter(attitude.swelling)};
                for (std::size_t k = 0; k < 9; ++k) {
                    found.rotation[k % 3][k / 3] = enter(attitude.turn.axes[k]);
                    found.spin[k % 3] = enter(attitude.turn.spin[k % 3]);
                }
                return found;
            }
        }
        return std::nullopt;
    }

    /// Whether each mount is fixed, and orthonormal to rounding. A `Frame` admits a matrix that is
    /// typed to fewer digits.
    bool are_mounts_rotations() const {
        std::vector<Id> misfits;
        for (const TreeLink& link : links_) {
            const SymbolMatrix overlaps = link.mount * transpose(link.mount);
            for (std::size_t i = 0; i < 3 && &link != links_.data(); ++i) {
                if (moves(link.mount[i])) {
                    return false;
                }
                for (const Symbol misfit : overlaps[i] - no_turn()[i]) {
                    misfits.push_back(misfit.id);
                }
            }
        }
        const std::vector<Measured> values = Evaluator(recording_->graph, misfits)(
            {.parameters = recording_->parameter_values.data()});
        return std::all_of(values.begin(), values.end(),
                           [](const Measured& misfit) { return is_rounding(misfit.value, 1.0); });
    }

    const Description* description_;
    Recording* recording_;
    Importer* importer_;
    PlacementFinder<> finder_;
    std::vector<TreeLink> links_;
    /// For each joint among the parts, the link that is its moving frame.
    std::vector<std::size_t> link_of_;
};

} // namespace routh::detail
