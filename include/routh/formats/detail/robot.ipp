#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/robot.hpp>

#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
const RobotLink& link_named(const Robot& robot, std::string_view name) {
    for (const RobotLink& link : robot.links) {
        if (link.name == name) {
            return link;
        }
    }
    for (const RobotJoint& joint : robot.joints) {
        if (joint.name == name) {
            fail(in_quotes(name), " is a joint of the robot, and no link; the link that it moves is ",
                 in_quotes(joint.child));
        }
    }
    fail("the robot has no link ", in_quotes(name), "; ", nearest_names(name, robot.links));
}

ROUTH_ENGINE
const RobotJoint& joint_named(const Robot& robot, std::string_view name) {
    for (const RobotJoint& joint : robot.joints) {
        if (joint.name == name) {
            return joint;
        }
    }
    fail("the robot has no joint ", in_quotes(name), "; ", nearest_names(name, robot.joints));
}

ROUTH_ENGINE
void write_link_pose(const Robot& robot, std::string_view link, const Eigen::VectorXd& q,
                     double* matrix) {
    const Frame<3>& frame = link_named(robot, link).frame;
    if (q.size() != robot.mechanism.size()) {
        fail("q has ", q.size(), " entries; give one for each of the robot's ",
             robot.mechanism.size(), " coordinates");
    }
    Recording recording;
    recording.size = static_cast<std::size_t>(q.size());
    Importer import_expr(recording);
    const Frame<3>::Rotation rotation = frame.rotation();
    const Frame<3>::Vector origin = frame.origin();
    std::vector<Id> entries;
    for (int j = 0; j < 4; ++j) {
        for (int i = 0; i < 3; ++i) {
            entries.push_back(import_expr(j < 3 ? rotation(i, j) : origin[i]));
        }
        entries.push_back(j < 3 ? Graph::zero : Graph::one);
    }
    const Point point{.q = q.data(), .parameters = recording.parameter_values.data()};
    for (const Measured& entry : Evaluator(recording.graph, entries)(point)) {
        if (!std::isfinite(entry.value)) {
            fail("the pose of the link ", in_quotes(link),
                 " is not finite; give finite positions, and no quaternion that is zero");
        }
        *matrix++ = entry.value;
    }
}

} // namespace routh::detail
