#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/robot.hpp>

#include <string_view>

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
            fail(in_quotes(name),
                 " is a joint of the robot, and no link; the link that it moves is ",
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

} // namespace routh::detail
