#pragma once

#include <routh/formats/detail/urdf_tree.hpp>
#include <routh/formats/detail/xml_file.hpp>
#include <routh/formats/robot.hpp>
#include <routh/formats/urdf_options.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace routh::detail {

/// Adds the damping, friction and limits of a file's joints to its robot. Those of a joint that
/// mimics are passed to its leader, so that no coordinate has redundant constraints.
template <class...>
class UrdfResistance {
public:
    UrdfResistance(XmlFile<>& file, const UrdfTree<>& tree, Robot& robot)
        : file_(&file), tree_(&tree), robot_(&robot) {}

    void add(const UrdfOptions& options) {
        for (std::size_t i = 0; i < tree_->joints.size(); ++i) {
            const UrdfJoint<>& joint = tree_->joints[i];
            if (joint.freedoms() > 1) {
                warn_of(joint, "dynamics", options.damping || options.friction);
                warn_of(joint, "limit", options.limits);
            } else if (joint.freedoms() == 1 && tree_->gearings[i].leader == i) {
                add_to(i, options);
            }
        }
    }

private:
    void warn_of(const UrdfJoint<>& joint, const char* tag, bool is_wanted) {
        if (const XmlElement element = joint.element->first_node(tag);
            element != nullptr && is_wanted) {
            file_->warn(element, "is ignored, since that joint has several coordinates");
        }
    }

    void add_to(std::size_t leader, const UrdfOptions& options) {
        const RobotJoint& joint = robot_->joints[leader];
        const double damping = options.damping ? total(leader, &RobotJoint::damping, 2) : 0;
        const double friction = options.friction ? total(leader, &RobotJoint::friction, 1) : 0;
        if (damping > 0) {
            robot_->mechanism.add_damper(damping, joint.position).named(joint.name + " damping");
        }
        if (friction > 0) {
            robot_->mechanism.add_friction(rate(joint.position), friction, Friction{1})
                .named(joint.name + " friction");
        }
        if (options.limits) {
            add_stops(leader);
        }
    }

    /// By virtual work, a follower's coefficient counts with a power of its multiplier.
    double total(std::size_t leader, double RobotJoint::*coefficient, int power) const {
        double sum = 0;
        for (std::size_t i = 0; i < tree_->joints.size(); ++i) {
            const UrdfJoint<>& joint = tree_->joints[i];
            if (joint.*coefficient < 0) {
                file_->refuse(joint.element->first_node("dynamics"), "has ", joint.*coefficient,
                              "; give a damping and a friction that are not negative");
            }
            if (tree_->gearings[i].leader == leader) {
                sum +=
                    joint.*coefficient * std::pow(std::abs(tree_->gearings[i].multiplier), power);
            }
        }
        return sum;
    }

    void add_stops(std::size_t leader) {
        const RobotJoint& joint = robot_->joints[leader];
        double lower = joint.lower;
        double upper = joint.upper;
        for (std::size_t i = 0; i < tree_->joints.size(); ++i) {
            if (tree_->gearings[i].leader == leader) {
                require_range(tree_->joints[i]);
                narrow(i, lower, upper);
            }
        }
        Mechanism<>& parts = robot_->mechanism;
        if (lower == upper) {
            file_->warn(tree_->joints[leader].element->first_node("limit"), "holds it at ", lower,
                        ", since lower and upper are equal");
            parts.add_holonomic(joint.position - lower).named(joint.name + " limit");
            return;
        }
        if (std::isfinite(lower)) {
            parts.add_one_sided(joint.position - lower).named(joint.name + " lower limit");
        }
        if (std::isfinite(upper)) {
            parts.add_one_sided(upper - joint.position).named(joint.name + " upper limit");
        }
    }

    void require_range(const UrdfJoint<>& joint) const {
        if (!(joint.upper - joint.lower >= 0)) {
            file_->refuse(joint.element->first_node("limit"), "goes from ", joint.lower, " to ",
                          joint.upper, "; give a lower limit that is below the upper one");
        }
    }

    /// Narrows a leader's range to what one of its followers allows.
    void narrow(std::size_t follower, double& lower, double& upper) {
        const UrdfJoint<>& joint = tree_->joints[follower];
        const auto [leader, multiplier, offset] = tree_->gearings[follower];
        if (leader == follower || multiplier == 0 || lower == upper) {
            return;
        }
        const double from = ((multiplier > 0 ? joint.lower : joint.upper) - offset) / multiplier;
        const double to = ((multiplier > 0 ? joint.upper : joint.lower) - offset) / multiplier;
        if (std::max(lower, from) < std::min(upper, to)) {
            lower = std::max(lower, from);
            upper = std::min(upper, to);
        } else {
            file_->warn(joint.element->first_node("limit"), "is ignored, since it would leave ",
                        in_quotes(tree_->joints[leader].name), " no range");
        }
    }

    XmlFile<>* file_;
    const UrdfTree<>* tree_;
    Robot* robot_;
};

} // namespace routh::detail
